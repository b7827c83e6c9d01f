//! `fractions.Fraction`. A fraction is the record `[numerator, denominator]` in lowest terms. As in
//! Python it stays a fraction when it is whole, which is what lets `/` divide it.

use std::cmp::Ordering;

use mexlab_lang::BinaryOp;
use mexlab_model::Int;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::{BigRational, Ratio};
use num_traits::Signed;

use super::number::{self, DIVISION_BY_ZERO};
use super::{Context, Kind, Run, V, fail, float, format, operator};

/// The numerator and the denominator of a fraction or an integer.
pub fn parts(value: V) -> Run<[V; 2]> {
    match value.kind() {
        Kind::Fraction => Ok([value.get(0), value.get(1)]),
        Kind::Int | Kind::Big => Ok([value, V::int(1)]),
        Kind::Bool => Ok([V::int(value.bits()), V::int(1)]),
        _ => fail!("an integer or a fraction is needed, not {}", value.described()),
    }
}

/// The integer that a whole fraction equals, or a whole float within 64 bits. Anything else stays as it is.
pub fn simplified(value: V) -> V {
    match value.as_float() {
        Some(x) if x.fract() == 0.0 && (i64::MIN as f64..i64::MAX as f64).contains(&x) => V::int(x as i64),
        None if value.is(Kind::Fraction) && value.get(1).small() == Some(1) => value.get(0),
        _ => value,
    }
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
    if let (Ok(top), Ok(bottom @ 1..)) = (i64::try_from(top), i64::try_from(bottom)) {
        let common = number::gcd(top.unsigned_abs(), bottom.unsigned_abs()) as i64;
        return cx.heap.record(Kind::Fraction, &[top / common, bottom / common].map(V::int));
    }
    let common = top.gcd(&bottom) * bottom.signum();
    let parts = [number::from_wide(cx, top / common)?, number::from_wide(cx, bottom / common)?];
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

/// `Fraction("3/4")`
pub fn parse(cx: &mut Context, text: &str) -> Run<V> {
    if let Some((whole, decimals)) = text.trim().split_once('.') {
        return parse(cx, &format!("{whole}{}/1{}", decimals.replace('.', "?"), "0".repeat(decimals.len())));
    }
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    let (top, bottom) = (number::parse(cx, top, 10)?, number::parse(cx, bottom, 10)?);
    quotient(cx, top, bottom)
}

/// Of two real numbers, not both integers.
pub fn binary(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    use BinaryOp::{Add, FloorDiv, Mod, Mul, Pow, Sub};
    if a.is(Kind::Float) || b.is(Kind::Float) {
        return float::binary(cx, op, a, b);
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
    if !exponent.is_number() && cx.engine.has_floats() {
        return float::binary(cx, BinaryOp::Pow, base, exponent);
    } else if !exponent.is_number() {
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

/// Of two integers or fractions. Each has one form, once a whole fraction is taken for its integer.
pub fn equal(a: V, b: V) -> bool {
    let (a, b) = (simplified(a), simplified(b));
    match (a.kind(), b.kind()) {
        (Kind::Fraction, Kind::Fraction) => equal(a.get(0), b.get(0)) && equal(a.get(1), b.get(1)),
        (Kind::Big, Kind::Big) => a.words() == b.words(),
        _ => a.small().is_some() && a.small() == b.small(),
    }
}

/// Of two integers or fractions.
pub fn order(cx: &mut Context, a: V, b: V) -> Run<Ordering> {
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
    if let Some(x) = value.as_float() {
        return Ok(V::float(x.abs()));
    }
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

/// The nearest fraction whose denominator is at most `most`: a convergent, or else the semiconvergent before it.
pub fn limit_denominator(cx: &mut Context, fraction: V, most: V) -> Run<V> {
    let (exact, most) = (ratio(cx, fraction)?, number::int(most)?.to_big());
    if most < 1.into() {
        fail!("`limit_denominator` needs a denominator of at least 1");
    } else if *exact.denom() <= most {
        return Ok(fraction);
    }
    let ((mut top, mut bottom), [mut p0, mut q0, mut p1, mut q1]) =
        (exact.clone().into_raw(), [0, 1, 1, 0].map(BigInt::from));
    loop {
        cx.spend(100 + fraction.get(1).size())?;
        let (term, rest) = top.div_mod_floor(&bottom);
        if &q0 + &term * &q1 > most {
            break;
        }
        (p0, q0, p1, q1, top, bottom) = (p1.clone(), q1.clone(), p0 + &term * p1, q0 + term * q1, bottom, rest);
    }
    let times = (most - &q0) / &q1;
    let (before, convergent) = (Ratio::new(p0 + &times * &p1, q0 + times * &q1), Ratio::new(p1, q1));
    let is_nearer = (&convergent - &exact).abs() <= (&before - &exact).abs();
    value(cx, if is_nearer { convergent } else { before })
}

/// The fraction's residue modulo CPython's prime for hashes, without its sign.
pub fn hash(fraction: V, modulus: i64) -> Run<Option<i64>> {
    let (top, bottom, modulus) = (number::int(fraction.get(0))?, number::int(fraction.get(1))?, Int::Small(modulus));
    Ok(bottom.inverse(&modulus).and_then(|inverse| (&top.abs() * &inverse).floor_mod(&modulus)?.to_i64()))
}
