//! The field in which every fitter does its algebra: the integers modulo a prime.
//!
//! A table of residues brings its own prime. Rational numbers stand in by their images modulo a large one: a
//! relation that holds there holds exactly, but for a chance of about 2^-61 a row, and whole laws are tested in
//! exact arithmetic afterwards. Either way, coefficients are read back as small fractions.

use mexlab_model::law::is_prime;
use mexlab_model::{Int, Value};
use num_integer::Integer;

/// A safe prime, so that no small number has powers that soon repeat, as 2 has modulo 2^61 - 1.
const LARGE_PRIME: u64 = (1 << 61) - 2373;
/// Below this range too many relations hold by chance, and above it the reduction of products would overflow.
const USABLE_PRIMES: std::ops::Range<u64> = 1 << 12..1 << 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub prime: u64,
    /// `2^(64 + log2(prime)) / prime`, for Barrett's reduction.
    reciprocal: u64,
}

impl Field {
    pub const RATIONALS: Field = Field::new(LARGE_PRIME);

    const fn new(prime: u64) -> Field {
        Field { prime, reciprocal: ((1u128 << (64 + prime.ilog2())) / prime as u128) as u64 }
    }

    /// The field of these residues. If they form none that is of use, they are taken for integers.
    pub fn modulo(modulus: Option<&Int>) -> Field {
        let modulus = modulus.and_then(Int::to_i64).map(|modulus| modulus as u64);
        modulus.filter(|&p| USABLE_PRIMES.contains(&p) && is_prime(p)).map_or(Field::RATIONALS, Field::new)
    }

    pub fn is_modular(self) -> bool {
        self != Field::RATIONALS
    }

    #[inline]
    pub fn of(self, n: i64) -> u64 {
        n.rem_euclid(self.prime as i64) as u64
    }

    pub fn of_int(self, n: &Int) -> u64 {
        self.of(n.to_i64().or_else(|| n.floor_mod(&Int::Small(self.prime as i64))?.to_i64()).unwrap_or(0))
    }

    pub fn of_value(self, number: &Value) -> Option<u64> {
        Some(self.of_int(&number.residue(&Int::Small(self.prime as i64))?))
    }

    /// The representative nearest to zero.
    pub fn signed(self, a: u64) -> i64 {
        if a > self.prime / 2 { a as i64 - self.prime as i64 } else { a as i64 }
    }

    #[inline]
    pub fn add(self, a: u64, b: u64) -> u64 {
        let sum = a + b;
        if sum >= self.prime { sum - self.prime } else { sum }
    }

    #[inline]
    pub fn sub(self, a: u64, b: u64) -> u64 {
        self.add(a, self.prime - b)
    }

    #[inline]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        let product = u128::from(a) * u128::from(b);
        let quotient = (u128::from((product >> self.prime.ilog2()) as u64) * u128::from(self.reciprocal)) >> 64;
        // The estimate is short by 2 at most.
        let rest = (product as u64).wrapping_sub((quotient as u64).wrapping_mul(self.prime));
        self.add(self.add(rest, 0), 0)
    }

    pub fn dot(self, left: &[u64], right: &[u64]) -> u64 {
        left.iter().zip(right).fold(0, |sum, (&a, &b)| self.add(sum, self.mul(a, b)))
    }

    pub fn power(self, base: u64, exponent: u64) -> u64 {
        let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
        bits.fold(1, |x, bit| self.mul(self.mul(x, x), if exponent >> bit & 1 == 1 { base } else { 1 }))
    }

    /// 0 for 0.
    pub fn inverse(self, a: u64) -> u64 {
        self.of(self.signed(a).extended_gcd(&(self.prime as i64)).x)
    }

    /// The inverse of each, at the price of one.
    pub fn inverses(self, values: &[u64]) -> Vec<u64> {
        let mut product = 1;
        let extend = |&a: &u64| {
            let next = self.mul(product, a.max(1));
            std::mem::replace(&mut product, next)
        };
        let mut inverses: Vec<u64> = values.iter().map(extend).collect();
        let mut rest = self.inverse(product);
        for (before, &a) in inverses.iter_mut().zip(values).rev() {
            (*before, rest) = if a == 0 { (0, rest) } else { (self.mul(*before, rest), self.mul(rest, a)) };
        }
        inverses
    }

    /// The simplest fraction with this image, if it is `margin` bits shorter than the prime.
    pub fn fraction(self, a: u64, margin: u32) -> Option<(i64, i64)> {
        let size = |(above, below): (i64, i64)| (i128::from(above) * i128::from(below)).unsigned_abs();
        let (mut older, mut newer) = ((self.prime as i64, 0i64), (a as i64, 1i64));
        let mut best = newer;
        while newer.0 != 0 && u128::from(newer.1.unsigned_abs()) <= size(best) {
            best = if size(newer) < size(best) { newer } else { best };
            let quotient = older.0 / newer.0;
            (older, newer) = (newer, (older.0 - quotient * newer.0, older.1 - quotient * newer.1));
        }
        (size(best) <= u128::from(self.prime >> margin)).then(|| (best.0 * best.1.signum(), best.1.abs()))
    }

    /// Small fractions with these images, as numerators over one positive denominator.
    /// Residues that are no such fractions stand for themselves.
    pub fn lift(self, images: &[u64]) -> Option<(Vec<i64>, i64)> {
        const MARGIN: u32 = 7;
        let widen = |common: i64, &a: &u64| common.checked_mul(self.fraction(self.mul(a, self.of(common)), MARGIN)?.1);
        let is_small = |n: i64| n.unsigned_abs() <= self.prime >> MARGIN;
        let over = |common: i64| images.iter().map(|&a| self.signed(self.mul(a, self.of(common)))).collect::<Vec<_>>();
        let lifted = images.iter().try_fold(1, widen).map(|common| (over(common), common));
        let lifted = lifted.filter(|(above, below)| above.iter().chain([below]).all(|&n| is_small(n)));
        lifted.or_else(|| self.is_modular().then(|| (over(1), 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_inverses_and_fractions_are_right_in_every_field() {
        let mut random = fastrand::Rng::with_seed(1);
        for field in [10_007, 998_244_353, LARGE_PRIME, (1 << 62) - 57].map(Field::new) {
            let values: Vec<u64> = (0..500).map(|_| random.u64(1..field.prime)).chain([field.prime - 1]).collect();
            for (&a, inverse) in values.iter().zip(field.inverses(&values)) {
                assert_eq!(u128::from(field.mul(a, a)), u128::from(a).pow(2) % u128::from(field.prime));
                assert_eq!(field.mul(a, inverse), 1);
            }
            let images = [field.mul(field.of(-3), field.inverse(4)), 0, field.inverse(6)];
            assert_eq!(field.lift(&images), Some((vec![-9, 0, 2], 12)));
        }
    }
}
