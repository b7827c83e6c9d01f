//! Unbounded integers with Python's arithmetic. Small ones never allocate.

use std::cmp::Ordering;
use std::sync::Arc;
use std::{fmt, ops};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::{floor_div, floor_mod};

/// `Big` holds only what `Small` cannot, so equal numbers have one form. Build it with `from`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Int {
    Small(i64),
    Big(Arc<BigInt>),
}

/// Powers and shifts refuse a result longer than this, rather than exhaust memory.
const MOST_BITS: u64 = 1 << 24;

impl Int {
    pub const ZERO: Int = Int::Small(0);
    pub const ONE: Int = Int::Small(1);

    pub fn to_i64(&self) -> Option<i64> {
        match self {
            Int::Small(n) => Some(*n),
            Int::Big(_) => None,
        }
    }

    pub fn to_big(&self) -> BigInt {
        match self {
            Int::Small(n) => BigInt::from(*n),
            Int::Big(n) => (**n).clone(),
        }
    }

    /// The nearest float, infinite beyond its range.
    pub fn to_f64(&self) -> f64 {
        match self {
            Int::Small(n) => *n as f64,
            Int::Big(n) => n.to_f64().unwrap_or(f64::NAN),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Int::Small(0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Int::Small(n) => *n < 0,
            Int::Big(n) => n.is_negative(),
        }
    }

    pub fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// Python's `//`; `None` for a zero divisor.
    pub fn floor_div(&self, by: &Int) -> Option<Int> {
        match (self, by) {
            (_, Int::Small(0)) => None,
            (_, Int::Small(-1)) => Some(-self),
            (Int::Small(a), Int::Small(b)) => floor_div(*a, *b).map(Int::Small),
            _ => Some(self.to_big().div_floor(&by.to_big()).into()),
        }
    }

    /// Python's `%`; `None` for a zero divisor.
    pub fn floor_mod(&self, by: &Int) -> Option<Int> {
        match (self, by) {
            (_, Int::Small(0)) => None,
            (Int::Small(a), Int::Small(b)) => floor_mod(*a, *b).map(Int::Small),
            _ => Some(self.to_big().mod_floor(&by.to_big()).into()),
        }
    }

    /// `None` for a negative exponent or an enormous result.
    pub fn pow(&self, exponent: &Int) -> Option<Int> {
        if exponent.is_negative() {
            return None;
        }
        if self.bit_length() <= 1 && !exponent.is_zero() {
            let odd = !(exponent & &Int::ONE).is_zero();
            return Some(if odd { self.clone() } else { self.abs() });
        }
        let exponent = u32::try_from(exponent.to_i64()?).ok()?;
        if let Some(small) = self.to_i64().and_then(|n| n.checked_pow(exponent)) {
            return Some(Int::Small(small));
        }
        (self.bit_length() * u64::from(exponent) <= MOST_BITS).then(|| self.to_big().pow(exponent).into())
    }

    /// Python's `pow(self, exponent, modulus)`; `None` for a negative exponent or a modulus below 1.
    pub fn pow_mod(&self, exponent: &Int, modulus: &Int) -> Option<Int> {
        (!exponent.is_negative() && *modulus > Int::ZERO).then_some(())?;
        Some(match (self.floor_mod(modulus)?, exponent, modulus) {
            (Int::Small(base), &Int::Small(bits), &Int::Small(m)) => {
                let times = |a: i64, b: i64| (i128::from(a) * i128::from(b) % i128::from(m)) as i64;
                let step = |x: i64, bit: u64| times(times(x, x), if bits >> bit & 1 == 1 { base } else { 1 });
                (0..exponent.bit_length()).rev().fold(1 % m, step).into()
            }
            (base, ..) => base.to_big().modpow(&exponent.to_big(), &modulus.to_big()).into(),
        })
    }

    /// Python's `pow(self, -1, modulus)`; `None` if there is no inverse, or for a modulus below 1.
    pub fn inverse(&self, modulus: &Int) -> Option<Int> {
        (*modulus > Int::ZERO).then_some(())?;
        match (self.floor_mod(modulus)?, modulus) {
            (Int::Small(a), &Int::Small(m)) => {
                let euclid = a.extended_gcd(&m);
                (euclid.gcd == 1).then(|| euclid.x.rem_euclid(m).into())
            }
            (a, _) => a.to_big().modinv(&modulus.to_big()).map(Int::from),
        }
    }

    /// `None` for a negative count or an enormous result.
    pub fn shift_left(&self, count: &Int) -> Option<Int> {
        let count = u64::try_from(count.to_i64()?).ok()?;
        match self {
            Int::Small(0) => Some(Int::ZERO),
            Int::Small(n) if count < 64 => Some((i128::from(*n) << count).into()),
            _ => (count <= MOST_BITS).then(|| (self.to_big() << count).into()),
        }
    }

    /// `None` for a negative count.
    pub fn shift_right(&self, count: &Int) -> Option<Int> {
        let count = u64::try_from(count.to_i64()?).ok()?;
        Some(match self {
            Int::Small(n) => Int::Small(n >> count.min(63)),
            Int::Big(n) => (&**n >> count).into(),
        })
    }

    /// `None` for a negative number.
    pub fn isqrt(&self) -> Option<Int> {
        match self {
            Int::Small(n) => n.checked_isqrt().map(Int::Small),
            Int::Big(n) => (!n.is_negative()).then(|| n.sqrt().into()),
        }
    }

    #[inline]
    pub fn gcd(&self, other: &Int) -> Int {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) => i128::from(a.unsigned_abs().gcd(&b.unsigned_abs())).into(),
            _ => self.to_big().gcd(&other.to_big()).into(),
        }
    }

    /// Of the absolute value, as in Python.
    pub fn bit_length(&self) -> u64 {
        match self {
            Int::Small(n) => u64::from(64 - n.unsigned_abs().leading_zeros()),
            Int::Big(n) => n.bits(),
        }
    }

    /// Of the absolute value, as in Python.
    pub fn bit_count(&self) -> u64 {
        match self {
            Int::Small(n) => u64::from(n.unsigned_abs().count_ones()),
            Int::Big(n) => n.magnitude().count_ones(),
        }
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $small:expr) => {
        impl ops::$trait for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                if let (Int::Small(a), Int::Small(b)) = (self, other)
                    && let Some(small) = $small(*a, *b)
                {
                    return Int::Small(small);
                }
                ops::$trait::$method(self.to_big(), other.to_big()).into()
            }
        }
    };
}

operator!(Add, add, i64::checked_add);
operator!(Sub, sub, i64::checked_sub);
operator!(Mul, mul, i64::checked_mul);
operator!(BitAnd, bitand, |a: i64, b: i64| Some(a & b));
operator!(BitOr, bitor, |a: i64, b: i64| Some(a | b));
operator!(BitXor, bitxor, |a: i64, b: i64| Some(a ^ b));

impl ops::Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) => a.cmp(b),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i64> for Int {
    fn from(n: i64) -> Int {
        Int::Small(n)
    }
}

impl From<i128> for Int {
    fn from(n: i128) -> Int {
        i64::try_from(n).map_or_else(|_| Int::Big(Arc::new(n.into())), Int::Small)
    }
}

impl From<BigInt> for Int {
    fn from(n: BigInt) -> Int {
        n.to_i64().map_or_else(|| Int::Big(Arc::new(n)), Int::Small)
    }
}

impl std::str::FromStr for Int {
    type Err = num_bigint::ParseBigIntError;
    fn from_str(text: &str) -> Result<Int, Self::Err> {
        text.parse().map(Int::Small).or_else(|_| text.parse::<BigInt>().map(Int::from))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Int::Small(n) => n.fmt(f),
            Int::Big(n) => n.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
