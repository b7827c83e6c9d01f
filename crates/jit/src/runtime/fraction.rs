//! `fractions.Fraction`, and infinity. A fraction is the record `[numerator, denominator]` in lowest terms. As in
//! Python it stays a fraction when it is whole, which is what lets `/` divide it.

use std::cmp::Ordering;

use mexlab_lang::BinaryOp;
use mexlab_model::Int;
use num_integer::Integer;
use num_rational::{BigRational, Ratio};

use super::number::{self, DIVISION_BY_ZERO};
use super::{Context, Fault, Kind, Run, V, fail, format, operator};

pub const INFINITY: V = V::plain(Kind::Infinite, 1);

/// The numerator and the denominator of a fraction or an integer.
pub fn parts(value: V) -> Run<[V; 2]> {
    match value.kind() {
        Kind::Fraction => Ok([value.get(0), value.get(1)]),
        Kind::Int | Kind::Big => Ok([value, V::int(1)]),
        Kind::Bool => Ok([V::int(value.bits), V::int(1)]),
        _ => fail!("an integer or a fraction is needed, not {}", value.described()),
    }
}

/// The integer that a whole fraction equals. Anything else stays as it is.
pub fn simplified(value: V) -> V {
    if value.is(Kind::Fraction) && value.get(1).small() == Some(1) { value.get(0) } else { value }
}

pub fn ratio(cx: &mut Context, value: V) -> Run<BigRational> {
    let [top, bottom] = parts(value)?;
    // Reducing a result costs the square of its length.
    cx.spend(100 + (top.size() + bottom.size()).pow(2))?;
    Ok(Ratio::new_raw(number::int(top)?.to_big(), number::int(bottom)?.to_big()))
}

pub fn value(cx: &mut Context, ratio: BigRational) -> Run<V> {
    let (top, bottom) = ratio.into_raw();
    let parts = [number::value(cx, top.into())?, number::value(cx, bottom.into())?];
    cx.heap.record(Kind::Fraction, &parts)
}

/// The parts of two operands, if all four fit in 64 bits. Then no sum of two products overflows.
fn small_parts(a: V, b: V) -> Run<Option<[i128; 4]>> {
    let ([p, q], [r, s]) = (parts(a)?, parts(b)?);
    Ok((|| Some([p.small()?, q.small()?, r.small()?, s.small()?].map(i128::from)))())
}

fn reduced(cx: &mut Context, top: i128, bottom: i128) -> Run<V> {
    cx.spend(32)?;
    let common = match (u64::try_from(top.unsigned_abs()), u64::try_from(bottom.unsigned_abs())) {
        (Ok(top), Ok(bottom)) => top.gcd(&bottom).into(),
        _ => top.gcd(&bottom),
    } * bottom.signum();
    let parts = [number::value(cx, (top / common).into())?, number::value(cx, (bottom / common).into())?];
    cx.heap.record(Kind::Fraction, &parts)
}

/// `Fraction(a, b)`
pub fn quotient(cx: &mut Context, a: V, b: V) -> Run<V> {
    if parts(b)?[0].small() == Some(0) {
        fail!("{DIVISION_BY_ZERO}");
    }
    match small_parts(a, b)? {
        Some([p, q, r, s]) => reduced(cx, p * s, q * r),
        None => {
            let quotient = ratio(cx, a)? / ratio(cx, b)?;
            value(cx, quotient)
        }
    }
}

/// `a / b`. Python gives a float for two integers, which only a claim may take as exact.
pub fn divide(cx: &mut Context, a: V, b: V) -> Run<V> {
    if a.is_number() && b.is_number() && !cx.engine.divides_integers() {
        let fault = Fault::mistake("`/` of two integers gives a float");
        return Err(fault.help("write Fraction(a, b) for the exact quotient, or a // b to round down"));
    }
    quotient(cx, a, b)
}

/// `Fraction("3/4")`
pub fn parse(cx: &mut Context, text: &str) -> Run<V> {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    let (top, bottom) = (number::parse(cx, top, 10)?, number::parse(cx, bottom, 10)?);
    quotient(cx, top, bottom)
}

/// Of two real numbers, not both integers.
pub fn binary(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    use BinaryOp::{Add, FloorDiv, Mod, Mul, Pow, Sub};
    if a.is(Kind::Infinite) || b.is(Kind::Infinite) {
        return infinite(cx, op, a, b);
    }
    match (op, small_parts(a, b)?) {
        (Add, Some([p, q, r, s])) => reduced(cx, p * s + r * q, q * s),
        (Sub, Some([p, q, r, s])) => reduced(cx, p * s - r * q, q * s),
        (Mul, Some([p, q, r, s])) => reduced(cx, p * r, q * s),
        (Add | Sub | Mul, None) => {
            let (x, y) = (ratio(cx, a)?, ratio(cx, b)?);
            value(cx, [|x, y| x + y, |x, y| x - y, |x, y| x * y][op as usize](x, y))
        }
        (FloorDiv, _) => quotient(cx, a, b).and_then(|exact| floor(cx, exact)),
        (Mod, _) => {
            let times = binary(cx, FloorDiv, a, b)?;
            operator::binary(cx, Mul, b, times).and_then(|taken| binary(cx, Sub, a, taken))
        }
        (Pow, _) => power(cx, a, simplified(b)),
        _ => Err(operator::mismatch(op, a, b)),
    }
}

fn power(cx: &mut Context, base: V, exponent: V) -> Run<V> {
    if !exponent.is_number() {
        fail!("the exponent {} gives a float", format::brief(cx, exponent));
    }
    let times = number::int(exponent)?;
    let count = number::value(cx, times.abs())?;
    let [top, bottom] = parts(base)?.map(|part| number::binary(cx, BinaryOp::Pow, part, count));
    match times.is_negative() {
        true => quotient(cx, bottom?, top?),
        false if base.is_number() => top,
        false => cx.heap.record(Kind::Fraction, &[top?, bottom?]),
    }
}

/// Infinity stands for "no way yet" in a minimum, so it takes sums and products, and nothing that gives a float.
fn infinite(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    let beyond = |value: V| if value.is(Kind::Infinite) { value.bits } else { 0 };
    let sign = match op {
        BinaryOp::Add => beyond(a) + beyond(b),
        BinaryOp::Sub => beyond(a) - beyond(b),
        BinaryOp::Mul => order(cx, a, V::ZERO)? as i64 * order(cx, b, V::ZERO)? as i64,
        _ => 0,
    };
    if sign == 0 {
        fail!("{} {} {} gives a float", format::brief(cx, a), op.symbol(), format::brief(cx, b));
    }
    Ok(V::plain(Kind::Infinite, sign.signum()))
}

/// Of two real numbers.
pub fn order(cx: &mut Context, a: V, b: V) -> Run<Ordering> {
    if a.is(Kind::Infinite) || b.is(Kind::Infinite) {
        let [a, b] = [a, b].map(|value| if value.is(Kind::Infinite) { value.bits } else { 0 });
        return Ok(a.cmp(&b));
    }
    Ok(match small_parts(a, b)? {
        Some([p, q, r, s]) => (p * s).cmp(&(r * q)),
        None if a.is_number() && b.is_number() => number::int(a)?.cmp(&number::int(b)?),
        None => {
            let ((p, q), (r, s)) = (ratio(cx, a)?.into_raw(), ratio(cx, b)?.into_raw());
            (p * s).cmp(&(r * q))
        }
    })
}

pub fn negated(cx: &mut Context, value: V) -> Run<V> {
    operator::binary(cx, BinaryOp::Sub, V::ZERO, value)
}

pub fn abs(cx: &mut Context, value: V) -> Run<V> {
    let op = if order(cx, value, V::ZERO)?.is_lt() { BinaryOp::Sub } else { BinaryOp::Add };
    operator::binary(cx, op, V::ZERO, value)
}

pub fn floor(cx: &mut Context, value: V) -> Run<V> {
    let [top, bottom] = parts(value)?;
    number::binary(cx, BinaryOp::FloorDiv, top, bottom)
}

pub fn ceil(cx: &mut Context, value: V) -> Run<V> {
    if value.is_number() {
        return floor(cx, value);
    }
    let below = negated(cx, value).and_then(|negative| floor(cx, negative))?;
    negated(cx, below)
}

pub fn trunc(cx: &mut Context, value: V) -> Run<V> {
    if order(cx, value, V::ZERO)?.is_lt() { ceil(cx, value) } else { floor(cx, value) }
}

/// To the nearest multiple of a power of ten, and to the even multiple from half way.
pub fn round(cx: &mut Context, fraction: V, digits: Option<V>) -> Run<V> {
    let ten = quotient(cx, V::int(10), V::int(1))?;
    let scale = power(cx, ten, digits.unwrap_or(V::ZERO))?;
    let (top, bottom) = binary(cx, BinaryOp::Mul, fraction, scale).and_then(|scaled| ratio(cx, scaled))?.into_raw();
    let nearest = number::value(cx, number::nearest(&top, &bottom).into())?;
    if digits.is_some() { quotient(cx, nearest, scale) } else { Ok(nearest) }
}

/// The fraction's residue modulo CPython's prime for hashes, without its sign.
pub fn hash(fraction: V, modulus: i64) -> Run<Option<i64>> {
    let (top, bottom, modulus) = (number::int(fraction.get(0))?, number::int(fraction.get(1))?, Int::Small(modulus));
    Ok(bottom.inverse(&modulus).and_then(|inverse| (&top.abs() * &inverse).floor_mod(&modulus)?.to_i64()))
}
