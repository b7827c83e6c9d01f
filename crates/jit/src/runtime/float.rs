//! Floats, which a brute force may use on its way to an exact result: `int(n ** 0.5)`, `ceil(a / b)`, `inf`.

use std::cmp::Ordering;

use mexlab_lang::{BinaryOp, Builtin};
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::number::DIVISION_BY_ZERO;
use super::{Context, Kind, Run, V, fail, format, fraction, number};

/// Every integer of at most this size is a float.
const EXACT_TO: u64 = 1 << f64::MANTISSA_DIGITS;

/// The float that equals `value`, if that is plain to see.
#[inline]
fn exactly(value: V) -> Option<f64> {
    value.as_float().or_else(|| value.small().filter(|n| n.unsigned_abs() <= EXACT_TO).map(|n| n as f64))
}

/// `float(value)`
pub fn nearest(cx: &mut Context, value: V) -> Run<f64> {
    if let Some(x) = exactly(value) {
        return Ok(x);
    } else if let Some(text) = value.text() {
        return parse(text).map_or_else(|| fail!("{} is not a number", format::brief(cx, value)), Ok);
    }
    match fraction::ratio(cx, value)?.to_f64().filter(|x| x.is_finite()) {
        Some(x) => Ok(x),
        None => fail!("{} is too large for a float", value.described()),
    }
}

pub fn parse(text: &str) -> Option<f64> {
    text.trim().replace('_', "").parse().ok()
}

fn number(cx: &mut Context, value: V) -> Run<f64> {
    if value.is_real() { nearest(cx, value) } else { fail!("a number is needed, not {}", value.described()) }
}

/// A float as the fraction that it equals. Anything else stays as it is.
pub fn as_fraction(cx: &mut Context, value: V) -> Run<V> {
    let Some(x) = value.as_float() else { return Ok(value) };
    match BigRational::from_float(x) {
        Some(exact) => fraction::value(cx, exact),
        None => fail!("{} is no integer or fraction", repr(x)),
    }
}

/// The integer that a float equals, if no rounding can be seen in it.
pub fn whole(x: f64) -> Option<i64> {
    (x.fract() == 0.0 && x.abs() <= EXACT_TO as f64).then_some(x as i64)
}

/// `floor`, `ceil`, `trunc` or `round` of a float, which gives an integer.
pub fn rounded(cx: &mut Context, x: f64, rounding: fn(f64) -> f64) -> Run<V> {
    match whole(rounding(x)) {
        Some(n) => Ok(V::int(n)),
        None => as_fraction(cx, V::float(x)).map(fraction::simplified),
    }
}

/// `round(x, digits)`
pub fn to_digits(cx: &mut Context, x: f64, digits: V) -> Run<V> {
    /// No float has a digit further than this from its point.
    const FARTHEST: i64 = 1_100;
    let digits = V::int(number::clamped(digits)?.clamp(-FARTHEST, FARTHEST));
    if !x.is_finite() {
        return Ok(V::float(x));
    }
    let exact = as_fraction(cx, V::float(x)).and_then(|exact| fraction::round(cx, exact, Some(digits)))?;
    nearest(cx, exact).map(|rounded| V::float(rounded.copysign(x)))
}

/// `a / b`, which is exact only if one is a fraction and neither is a float.
pub fn divide(cx: &mut Context, a: V, b: V) -> Run<V> {
    let (x, y) = match exactly(a).zip(exactly(b)) {
        Some(both) => both,
        None if a.is(Kind::Float) || b.is(Kind::Float) => (number(cx, a)?, number(cx, b)?),
        None => {
            let exact = fraction::quotient(cx, a, b)?;
            return if a.is_number() && b.is_number() { nearest(cx, exact).map(V::float) } else { Ok(exact) };
        }
    };
    if y == 0.0 { fail!("{DIVISION_BY_ZERO}") } else { Ok(V::float(x / y)) }
}

/// Of two real numbers, whose result is a float.
pub fn binary(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    let (x, y) = (number(cx, a)?, number(cx, b)?);
    Ok(V::float(match op {
        BinaryOp::Add => x + y,
        BinaryOp::Sub => x - y,
        BinaryOp::Mul => x * y,
        BinaryOp::FloorDiv | BinaryOp::Mod if y == 0.0 => fail!("{DIVISION_BY_ZERO}"),
        BinaryOp::FloorDiv | BinaryOp::Mod => {
            let (mut quotient, mut rest) = ((x - x % y) / y, x % y);
            if rest != 0.0 && (rest < 0.0) != (y < 0.0) {
                (quotient, rest) = (quotient - 1.0, rest + y);
            }
            let floor = quotient.floor() + f64::from(quotient - quotient.floor() > 0.5);
            if op == BinaryOp::Mod { rest.copysign(y) } else { floor }
        }
        BinaryOp::Pow => defined("**", &[x, y], x.powf(y))?,
        _ => return Err(super::operator::mismatch(op, a, b)),
    }))
}

/// Python raises an error where ordinary arguments give an infinity or no real number.
fn defined(name: &str, arguments: &[f64], result: f64) -> Run<f64> {
    let is_new = |test: fn(f64) -> bool| test(result) && !arguments.iter().any(|&x| test(x));
    if is_new(f64::is_nan) || is_new(|x| !x.is_finite()) {
        let shown: Vec<String> = arguments.iter().map(|&x| repr(x)).collect();
        fail!("`{name}` of {} is no finite float", shown.join(" and "));
    }
    Ok(result)
}

/// An integer too large for a float still has a logarithm.
fn logarithm(cx: &mut Context, value: V, log: fn(f64) -> f64) -> Run<f64> {
    let bits = if value.is(Kind::Big) { number::int(value)?.bit_length() as i64 } else { 0 };
    if bits < f64::MAX_EXP.into() {
        return number(cx, value).and_then(|x| defined("log", &[x], log(x)));
    }
    let scale = number::binary(cx, BinaryOp::ShiftLeft, V::int(1), V::int(bits))?;
    let mantissa = divide(cx, value, scale).and_then(|mantissa| number(cx, mantissa))?;
    defined("log", &[mantissa], log(mantissa) + log(2.0) * bits as f64)
}

/// The functions of `math` that give floats.
pub fn function(cx: &mut Context, builtin: Builtin, arguments: &[V]) -> Run<V> {
    let of_one: fn(f64) -> f64 = match (builtin, arguments) {
        (Builtin::FloatPow, &[base, exponent]) => return binary(cx, BinaryOp::Pow, base, exponent),
        (Builtin::Log, &[value, base]) => {
            let logarithms = [logarithm(cx, value, f64::ln)?, logarithm(cx, base, f64::ln)?].map(V::float);
            return divide(cx, logarithms[0], logarithms[1]);
        }
        (Builtin::Log, _) => return logarithm(cx, arguments[0], f64::ln).map(V::float),
        (Builtin::Log2, _) => return logarithm(cx, arguments[0], f64::log2).map(V::float),
        (Builtin::Log10, _) => return logarithm(cx, arguments[0], f64::log10).map(V::float),
        (Builtin::Sqrt, _) => f64::sqrt,
        (Builtin::Exp, _) => f64::exp,
        (Builtin::Sin, _) => f64::sin,
        (Builtin::Cos, _) => f64::cos,
        _ => f64::abs,
    };
    number(cx, arguments[0]).and_then(|x| defined(builtin.name(), &[x], of_one(x))).map(V::float)
}

/// Of two real numbers, one of them a float. The comparison is exact.
pub fn order(cx: &mut Context, a: V, b: V) -> Run<Option<Ordering>> {
    let infinite = |value: V| value.as_float().filter(|x| !x.is_finite());
    match (exactly(a).zip(exactly(b)), infinite(a), infinite(b)) {
        (Some((x, y)), ..) => Ok(x.partial_cmp(&y)),
        (None, None, None) => {
            let (a, b) = (as_fraction(cx, a)?, as_fraction(cx, b)?);
            fraction::order(cx, a, b).map(Some)
        }
        (None, x, y) => Ok(x.unwrap_or(0.0).partial_cmp(&y.unwrap_or(0.0))),
    }
}

pub fn repr(x: f64) -> String {
    // Rust's debug form has Python's digits and turns to an exponent at the same sizes, but spells that another way.
    let text = format!("{x:?}").to_lowercase();
    match text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}
