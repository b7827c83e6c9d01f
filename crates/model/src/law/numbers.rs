//! The number theory behind a law's operators.

pub use num_prime::nt_funcs::is_prime64 as is_prime;

use crate::Int;

/// Ascending, with repeats; none below 2.
pub fn prime_factors(n: u64) -> Vec<u64> {
    let powers = num_prime::nt_funcs::factorize64(n.max(1));
    powers.into_iter().flat_map(|(prime, count)| std::iter::repeat_n(prime, count)).collect()
}

/// The Fibonacci numbers of the greedy sum, ascending.
pub(super) fn zeckendorf(n: &Int) -> Vec<Int> {
    let (mut small, mut large) = (Int::ONE, Int::Small(2));
    while large <= *n {
        (small, large) = (large.clone(), &small + &large);
    }
    let (mut rest, mut terms) = (n.clone(), Vec::new());
    while rest > Int::ZERO {
        if small <= rest {
            rest = &rest - &small;
            terms.push(small.clone());
        }
        (small, large) = (&large - &small, small);
    }
    terms.reverse();
    terms
}

/// Lowest first. `None` for a base below 2.
pub(super) fn digits(n: &Int, base: &Int) -> Option<Vec<Int>> {
    (*base > Int::ONE).then_some(())?;
    let (mut rest, mut digits) = (n.abs(), Vec::new());
    while !rest.is_zero() {
        digits.push(rest.floor_mod(base)?);
        rest = rest.floor_div(base)?;
    }
    Some(digits)
}

/// `None` for a base below 2.
pub(super) fn valuation(n: &Int, base: &Int) -> Option<Int> {
    (*base > Int::ONE).then_some(())?;
    let (mut rest, mut count) = (n.clone(), 0);
    while !rest.is_zero() && rest.floor_mod(base)?.is_zero() {
        rest = rest.floor_div(base)?;
        count += 1;
    }
    Some(Int::Small(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_multiply_back_and_are_prime() {
        let large = [3_215_031_751, 999_999_999_999_999_989, 1_000_000_007 * 998_244_353, 211 * 211, 211 * 211 * 211];
        for n in (1..3000).chain(large) {
            let factors = prime_factors(n);
            assert_eq!(factors.iter().product::<u64>(), n);
            assert!(factors.iter().all(|&p| is_prime(p)), "{n}: {factors:?}");
        }
        for n in 0..3000_u64 {
            assert_eq!(is_prime(n), n >= 2 && (2..n).all(|d| n % d != 0), "{n}");
        }
        assert!(!is_prime(3_215_031_751));
    }
}
