//! Integer arithmetic off the compiled fast path: exact, then checked against 64 bits in a game.

use mexlab_lang::BinaryOp;
use mexlab_model::{Int, floor_div, floor_mod};
use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::fault::OVERFLOW;
use super::{Context, Fault, Kind, Run, V, fail};

pub const DIVISION_BY_ZERO: &str = "division by zero";
pub const MODULO_BY_ZERO: &str = "division (modulo) by zero";
pub const NEGATIVE_SHIFT: &str = "negative shift count";
const MOST_BITS: u64 = 1 << 24;

pub fn int(value: V) -> Run<Int> {
    match value.kind() {
        Kind::Int | Kind::Bool => Ok(Int::Small(value.bits())),
        Kind::Big => Ok(big(value).into()),
        _ => fail!("an integer is needed, not {}", value.described()),
    }
}

fn big(value: V) -> BigInt {
    let sign = if value.words()[0] == 1 { Sign::Minus } else { Sign::Plus };
    BigInt::new(sign, value.bytes()[8..].as_chunks().0.iter().map(|&digit| u32::from_le_bytes(digit)).collect())
}

/// The value of an integer that fits in 128 bits.
#[inline]
fn wide(value: V) -> Option<i128> {
    let (sign, magnitude) = match value.small() {
        Some(n) => return Some(n.into()),
        None => match *value.is(Kind::Big).then(|| value.words())? {
            [sign, low] => (sign, u128::from(low)),
            [sign, low, high] => (sign, u128::from(high) << 64 | u128::from(low)),
            _ => return None,
        },
    };
    i128::try_from(magnitude).ok().map(|n| if sign == 1 { -n } else { n })
}

pub fn from_wide(cx: &mut Context, n: i128) -> Run<V> {
    if let Ok(n) = i64::try_from(n) {
        return Ok(V::int(n));
    } else if !cx.engine.unbounded {
        return Err(too_large(cx));
    }
    let words = [u64::from(n < 0), n.unsigned_abs() as u64, (n.unsigned_abs() >> 64) as u64];
    cx.heap.words(Kind::Big, if words[2] == 0 { 2 } else { 3 }, |i| words[i])
}

#[inline]
pub fn small(value: V) -> Run<i64> {
    match value.small() {
        Some(n) => Ok(n),
        None => int(value).and_then(|_| Err(Fault::too_large("a count, an index or a bound is beyond 64 bits"))),
    }
}

/// The nearest 64-bit integer.
#[inline]
pub fn clamped(value: V) -> Run<i64> {
    if let Some(n) = value.small() {
        return Ok(n);
    }
    let n = int(value)?;
    Ok(n.to_i64().unwrap_or(if n.is_negative() { i64::MIN } else { i64::MAX }))
}

/// A count that may not be negative.
pub fn natural(value: V, of: &str) -> Run<usize> {
    usize::try_from(small(value)?)
        .or_else(|_| fail!("`{of}` needs a number that is not negative, not {}", value.bits()))
}

fn too_large(cx: &Context) -> Fault {
    if cx.engine.unbounded { Fault::too_large("an integer has millions of digits") } else { Fault::mistake(OVERFLOW) }
}

pub fn value(cx: &mut Context, n: Int) -> Run<V> {
    match n {
        Int::Small(n) => Ok(V::int(n)),
        Int::Big(n) if cx.engine.unbounded && n.bits() <= MOST_BITS => {
            let words = n.bits() as usize / 64;
            cx.spend(50 + words * (4 + words.isqrt()))?;
            cx.heap.big(&n)
        }
        Int::Big(_) => Err(too_large(cx)),
    }
}

/// The result, if both operands are plain integers and it surely fits in 64 bits.
#[inline]
pub fn quick(op: BinaryOp, a: V, b: V) -> Option<V> {
    let (x, y) = (a.is(Kind::Int) && b.is(Kind::Int)).then_some((a.bits(), b.bits()))?;
    let result = match op {
        BinaryOp::Add => x.checked_add(y),
        BinaryOp::Sub => x.checked_sub(y),
        BinaryOp::Mul => x.checked_mul(y),
        BinaryOp::FloorDiv => floor_div(x, y),
        BinaryOp::Mod => floor_mod(x, y),
        BinaryOp::Pow => x.checked_pow(y.try_into().ok()?),
        BinaryOp::ShiftLeft => x.checked_mul((0..63).contains(&y).then(|| 1 << y)?),
        BinaryOp::ShiftRight => (y >= 0).then(|| x >> y.min(63)),
        BinaryOp::BitAnd => Some(x & y),
        BinaryOp::BitOr => Some(x | y),
        BinaryOp::BitXor => Some(x ^ y),
    };
    result.map(V::int)
}

pub fn binary(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    if let Some(result) = quick(op, a, b) {
        return Ok(result);
    }
    // A product on its way to a modulus is the commonest large number, and needs no library.
    let in_128_bits = wide(a).zip(wide(b)).and_then(|(x, y)| match op {
        BinaryOp::Add => x.checked_add(y),
        BinaryOp::Sub => x.checked_sub(y),
        BinaryOp::Mul => x.checked_mul(y),
        BinaryOp::FloorDiv if y > 0 => Some(x.div_euclid(y)),
        BinaryOp::Mod if y > 0 => Some(x.rem_euclid(y)),
        _ => None,
    });
    if let Some(result) = in_128_bits {
        return from_wide(cx, result);
    }
    let (x, y) = (int(a)?, int(b)?);
    let (words, other) = (a.size() / 8, b.size() / 8);
    cx.spend(words + other + if matches!(op, BinaryOp::FloorDiv | BinaryOp::Mod) { words * other } else { 0 })?;
    let result = match op {
        BinaryOp::Add => Some(&x + &y),
        BinaryOp::Sub => Some(&x - &y),
        BinaryOp::Mul => Some(&x * &y),
        BinaryOp::FloorDiv => Some(x.floor_div(&y).ok_or_else(|| Fault::mistake(DIVISION_BY_ZERO))?),
        BinaryOp::Mod => Some(x.floor_mod(&y).ok_or_else(|| Fault::mistake(MODULO_BY_ZERO))?),
        BinaryOp::Pow if y.is_negative() && cx.engine.has_floats() => return super::float::binary(cx, op, a, b),
        BinaryOp::Pow if y.is_negative() => {
            let help = if cx.engine.unbounded { "write Fraction(a) ** n" } else { "divide with //" };
            return Err(Fault::mistake("a negative exponent gives a float").help(help));
        }
        BinaryOp::Pow if !cx.engine.unbounded && x.bit_length() > 1 && y > Int::Small(64) => None,
        BinaryOp::Pow => x.pow(&y),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if y.is_negative() => fail!("{NEGATIVE_SHIFT}"),
        BinaryOp::ShiftLeft => x.shift_left(&Int::Small(clamped(b)?)),
        BinaryOp::ShiftRight => x.shift_right(&Int::Small(clamped(b)?)),
        BinaryOp::BitAnd => Some(&x & &y),
        BinaryOp::BitOr => Some(&x | &y),
        BinaryOp::BitXor => Some(&x ^ &y),
    };
    let result = value(cx, result.ok_or_else(|| too_large(cx))?)?;
    let logical = matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
    Ok(if logical && a.is(Kind::Bool) && b.is(Kind::Bool) { V::bool(result.bits() == 1) } else { result })
}

/// The greatest common divisor, if there are two arguments and they and it fit in 64 bits.
#[inline]
pub fn small_gcd(cx: &mut Context, arguments: &[V]) -> Option<V> {
    let [a, b] = arguments else { return None };
    let common = gcd(a.small()?.unsigned_abs(), b.small()?.unsigned_abs());
    cx.fuel -= 16;
    common.try_into().ok().map(V::int)
}

/// Stein's algorithm, with no branch but the loop's own.
#[inline]
pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

pub fn power_modulo(cx: &mut Context, base: V, exponent: V, modulus: V) -> Run<V> {
    if let (Some(base), Some(mut exponent @ 0..), Some(modulus @ 1..)) =
        (base.small(), exponent.small(), modulus.small())
    {
        let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % modulus as u128) as u64;
        let (mut result, mut square) = (times(1, 1), base.rem_euclid(modulus) as u64);
        while exponent > 0 {
            cx.fuel -= 4;
            result = if exponent & 1 == 1 { times(result, square) } else { result };
            (square, exponent) = (times(square, square), exponent >> 1);
        }
        return Ok(V::int(result as i64));
    }
    let (mut base, exponent, modulus) = (int(base)?.to_big(), int(exponent)?, int(modulus)?);
    if modulus.is_zero() {
        fail!("{MODULO_BY_ZERO}");
    }
    cx.spend((exponent.bit_length() + 64).saturating_mul((modulus.bit_length() / 64 + 2).pow(2)) as usize)?;
    if exponent.is_negative() {
        let Some(inverse) = base.modinv(&modulus.abs().to_big()) else {
            fail!("the base has no inverse for this modulus")
        };
        base = inverse;
    }
    value(cx, base.modpow(&exponent.abs().to_big(), &modulus.to_big()).into())
}

/// `n (n - 1) ... (n - k + 1)`, divided by `k!` if `unordered`.
pub fn selections(cx: &mut Context, n: V, k: V, unordered: bool) -> Run<V> {
    let (n, mut k) = (int(n)?, int(k)?);
    if n.is_negative() || k.is_negative() {
        fail!("factorial, comb and perm need numbers that are not negative");
    }
    if k > n {
        return Ok(V::ZERO);
    }
    if unordered {
        k = k.clone().min(&n - &k);
    }
    let mut result = Int::ONE;
    for i in 0..k.to_i64().unwrap_or(i64::MAX) {
        cx.spend(8 + result.bit_length() as usize / 16)?;
        result = &result * &(&n - &Int::Small(i));
        result = if unordered { result.floor_div(&Int::Small(i + 1)).unwrap_or(result) } else { result };
        if result.bit_length() > if cx.engine.unbounded { MOST_BITS } else { 63 } {
            return Err(too_large(cx));
        }
    }
    value(cx, result)
}

/// To the nearest multiple of a power of ten, and to the even multiple from half way.
pub fn round(cx: &mut Context, n: V, digits: i64) -> Run<V> {
    let n = int(n)?;
    if digits >= 0 || digits.unsigned_abs() > n.bit_length() {
        return value(cx, if digits >= 0 { n } else { Int::ZERO });
    }
    let unit = BigInt::from(10).pow(digits.unsigned_abs() as u32);
    value(cx, (nearest(&n.to_big(), &unit) * unit).into())
}

/// The integer nearest to `n / by`, and the even one from half way. `by` is positive.
pub fn nearest(n: &BigInt, by: &BigInt) -> BigInt {
    let (quotient, rest) = n.div_mod_floor(by);
    let up = (&(rest * 2u8), quotient.is_odd()) > (by, false);
    quotient + u8::from(up)
}

/// `int(text, base)`
pub fn parse(cx: &mut Context, text: &str, base: i64) -> Run<V> {
    if let ([digit @ b'0'..=b'9'], 10) = (text.as_bytes(), base) {
        return Ok(V::int(i64::from(digit - b'0')));
    }
    if base != 0 && !(2..=36).contains(&base) {
        fail!("the base of `int` must be from 2 to 36, not {base}");
    }
    cx.spend(text.len() * (1 + text.len() / 256))?;
    let trimmed = text.trim();
    let mut digits = trimmed.strip_prefix(['+', '-']).unwrap_or(trimmed);
    let mut radix = if base == 0 { 10 } else { base as u32 };
    for (prefix, implied) in [("0b", 2), ("0o", 8), ("0x", 16)] {
        if (base == 0 || base == implied) && digits.get(..2).is_some_and(|start| start.eq_ignore_ascii_case(prefix)) {
            (digits, radix) = (digits[2..].strip_prefix('_').unwrap_or(&digits[2..]), implied as u32);
            break;
        }
    }
    let well_formed = digits.split('_').all(|group| !group.is_empty() && group.chars().all(|c| c.is_digit(radix)));
    let parsed = || {
        let small = i64::from_str_radix(digits, radix).ok().map(Int::Small);
        small.or_else(|| BigInt::parse_bytes(digits.as_bytes(), radix).map(Int::from))
    };
    match well_formed.then(parsed).flatten() {
        Some(n) => value(cx, if trimmed.starts_with('-') { -&n } else { n }),
        None => {
            fail!("{} is not an integer in base {radix}", super::format::shortened(super::unicode::quoted(text), 80))
        }
    }
}
