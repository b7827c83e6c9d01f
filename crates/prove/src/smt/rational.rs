//! Fractions of 128-bit integers. Whatever would overflow stops the attempt.

use crate::work::{Attempt, Stop};

/// In lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rational(i128, i128);

pub(super) fn fits<T>(result: Option<T>) -> Attempt<T> {
    result.ok_or_else(|| Stop::Because("a number in the proof passes 128 bits".into()))
}

pub(super) fn gcd(a: i128, b: i128) -> i128 {
    num_integer::gcd(a, b)
}

impl From<i128> for Rational {
    fn from(n: i128) -> Rational {
        Rational(n, 1)
    }
}

impl Rational {
    pub const ZERO: Rational = Rational(0, 1);

    fn new(numerator: Option<i128>, denominator: Option<i128>) -> Attempt<Rational> {
        // The least integer has no negative.
        let (n, d) = fits(numerator.zip(denominator).filter(|&(n, d)| n != i128::MIN && d != i128::MIN))?;
        let divisor = if d == 1 { return Ok(Rational(n, 1)) } else { gcd(n, d) * d.signum() };
        Ok(Rational(n / divisor, d / divisor))
    }

    pub fn plus(self, other: Rational) -> Attempt<Rational> {
        if self.1 == other.1 {
            return Rational::new(self.0.checked_add(other.0), Some(self.1));
        }
        let (a, b) = fits(self.0.checked_mul(other.1).zip(other.0.checked_mul(self.1)))?;
        Rational::new(a.checked_add(b), self.1.checked_mul(other.1))
    }

    pub fn times(self, other: Rational) -> Attempt<Rational> {
        Rational::new(self.0.checked_mul(other.0), self.1.checked_mul(other.1))
    }

    pub fn negated(self) -> Rational {
        Rational(-self.0, self.1)
    }

    /// Of anything but 0.
    pub fn inverse(self) -> Rational {
        Rational(self.1 * self.0.signum(), self.0.abs())
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    pub fn is_whole(self) -> bool {
        self.1 == 1
    }

    pub fn floor(self) -> i128 {
        if self.1 == 1 { self.0 } else { self.0.div_euclid(self.1) }
    }

    pub fn is_below(self, bound: i128) -> bool {
        self.floor() < bound
    }

    pub fn is_above(self, bound: i128) -> bool {
        self.negated().floor() < -bound
    }
}
