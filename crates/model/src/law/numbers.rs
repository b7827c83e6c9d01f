//! The number theory behind a law's operators.

use num_integer::Integer;

use crate::Int;

/// These witnesses make the Miller-Rabin test exact for every 64-bit number.
const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

fn times(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..=exponent.ilog2()).rev().fold(1, |result, bit| {
        let square = times(result, result, modulus);
        if exponent >> bit & 1 == 1 { times(square, base, modulus) } else { square }
    })
}

pub fn is_prime(n: u64) -> bool {
    if n < 2 || WITNESSES.iter().any(|&p| n.is_multiple_of(p)) {
        return WITNESSES.contains(&n);
    }
    let twos = (n - 1).trailing_zeros();
    // The first four witnesses suffice below 3,215,031,751.
    let needed = if n < 3_215_031_751 { 4 } else { WITNESSES.len() };
    WITNESSES[..needed].iter().all(|&witness| {
        let first = power(witness, (n - 1) >> twos, n);
        let mut squares = std::iter::successors(Some(first), |&x| Some(times(x, x, n))).take(twos as usize);
        first == 1 || squares.any(|x| x == n - 1)
    })
}

/// Ascending, with repeats; none below 2.
pub fn prime_factors(mut n: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    let mut trial = 2;
    while trial < 200 && trial * trial <= n {
        if n.is_multiple_of(trial) {
            factors.push(trial);
            n /= trial;
        } else {
            trial += 1 + trial % 2;
        }
    }
    let mut open = vec![n];
    while let Some(n) = open.pop() {
        if n >= trial * trial && !is_prime(n) {
            let divisor = proper_divisor(n);
            open.extend([divisor, n / divisor]);
        } else if n > 1 {
            factors.push(n);
        }
    }
    factors.sort_unstable();
    factors
}

/// Pollard's rho, for an odd composite.
fn proper_divisor(n: u64) -> u64 {
    let mut shift = 0;
    loop {
        shift += 1;
        let next = |x: u64| ((u128::from(x) * u128::from(x) + shift) % u128::from(n)) as u64;
        let (mut slow, mut fast, mut divisor) = (2, 2, 1);
        while divisor == 1 {
            (slow, fast) = (next(slow), next(next(fast)));
            divisor = slow.abs_diff(fast).gcd(&n);
        }
        if divisor != n {
            return divisor;
        }
    }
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
