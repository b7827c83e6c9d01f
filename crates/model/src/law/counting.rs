//! Factorials, binomials and linear recurrences: exactly, and modulo a number without forming the large value.

use std::collections::HashMap;

use num_bigint::BigInt;

use super::Binary;
use super::datum::{Datum, binary};
use crate::Int;

/// An exact value that would be longer than this is undefined, as it would take seconds.
const MOST_BITS: u64 = 1 << 20;
/// The longest table of factorials modulo a number.
const MOST_FACTORIALS: usize = 1 << 24;
/// A binomial with no more factors than this is multiplied out, however large its upper index.
const FEW_FACTORS: i64 = 64;
/// A recurrence steps forward to an index that is this near to the terms that it already has.
const NEAR: usize = 256;

/// The product of so many consecutive integers.
fn rising(from: &BigInt, count: u64) -> BigInt {
    match count {
        0 => 1.into(),
        1 => from.clone(),
        _ => rising(from, count / 2) * rising(&(from + count / 2), count - count / 2),
    }
}

pub(super) fn factorial(n: &Int) -> Option<Int> {
    let count = u64::try_from(n.to_i64()?).ok().filter(|count| count.saturating_mul(n.bit_length()) <= MOST_BITS)?;
    Some(rising(&1.into(), count).into())
}

pub(super) fn binomial(n: &Int, k: &Int) -> Option<Int> {
    let k = k.clone().min(n - k);
    if k.is_negative() {
        return Some(Int::ZERO);
    }
    let count = k.to_i64().map(|k| k as u64).filter(|count| count.saturating_mul(n.bit_length()) <= MOST_BITS)?;
    let small = |n: i64| (0..count as i128).try_fold(1_i128, |c, i| Some(c.checked_mul(i128::from(n) - i)? / (i + 1)));
    let large = || (rising(&((n - &k).to_big() + 1), count) / rising(&1.into(), count)).into();
    Some(n.to_i64().and_then(small).map_or_else(large, Int::from))
}

/// What one evaluator keeps between positions.
#[derive(Default)]
pub(super) struct Tables {
    /// By modulus.
    factorials: HashMap<i64, Vec<i64>>,
    /// The last recurrences that were used, each with its first terms.
    recurrences: Vec<(Recurrence, Vec<Datum>)>,
}

impl Tables {
    pub fn factorials_kept(&self) -> u64 {
        self.factorials.values().map(|table| table.len() as u64).sum()
    }

    pub fn factorial_mod(&mut self, n: i64, modulus: i64) -> Option<Int> {
        if n >= modulus {
            return Some(Int::ZERO);
        }
        let n = usize::try_from(n).ok().filter(|&n| n < MOST_FACTORIALS)?;
        let table = self.factorials.entry(modulus).or_insert_with(|| vec![1]);
        for i in table.len()..=n {
            table.push((i128::from(table[i - 1]) * i as i128 % i128::from(modulus)) as i64);
        }
        Some(table[n].into())
    }

    /// By Lucas's theorem, one digit in base `prime` at a time.
    pub fn binomial_mod(&mut self, n: i64, k: i64, prime: i64) -> Option<Int> {
        let modulus = Int::Small(prime);
        let whole = if k < 0 || k > n {
            Int::ZERO
        } else if n >= prime {
            &self.binomial_mod(n / prime, k / prime, prime)? * &self.binomial_mod(n % prime, k % prime, prime)?
        } else if k.min(n - k) <= FEW_FACTORS {
            binomial(&n.into(), &k.into())?
        } else {
            let below = &self.factorial_mod(k, prime)? * &self.factorial_mod(n - k, prime)?;
            &self.factorial_mod(n, prime)? * &below.inverse(&modulus)?
        };
        whole.floor_mod(&modulus)
    }

    /// The term, and how many multiplications it took.
    pub fn term(&mut self, recurrence: Recurrence, index: &Int) -> Option<(Datum, u64)> {
        const KEPT: usize = 8;
        let (coefficients, initial) = (recurrence.coefficients.items()?, recurrence.initial.items()?);
        (!index.is_negative() && initial.len() >= coefficients.len()).then_some(())?;
        let place = self.recurrences.iter().position(|(known, _)| *known == recurrence).unwrap_or_else(|| {
            self.recurrences.truncate(KEPT);
            self.recurrences.insert(0, (recurrence.clone(), initial.to_vec()));
            0
        });
        let terms = &mut self.recurrences[place].1;
        let Some(index) = index.to_i64().map(|index| index as usize).filter(|&index| index < terms.len() + NEAR) else {
            let cost = 2 * (initial.len() as u64).pow(2) * index.bit_length();
            return Some((recurrence.far_term(index)?, cost));
        };
        let cost = (index + 1).saturating_sub(terms.len()) * coefficients.len();
        while terms.len() <= index {
            terms.push(recurrence.dot(coefficients.iter().zip(terms.iter().rev()))?);
        }
        Some((recurrence.reduced(terms[index].clone())?, cost as u64))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Recurrence {
    pub coefficients: Datum,
    pub initial: Datum,
    pub modulus: Option<i64>,
}

impl Recurrence {
    fn reduced(&self, x: Datum) -> Option<Datum> {
        match self.modulus {
            Some(modulus) => binary(Binary::Mod, &x, &Datum::Number(modulus.into())),
            None => (x.bits() <= MOST_BITS).then_some(x),
        }
    }

    fn dot<'a>(&self, mut pairs: impl Iterator<Item = (&'a Datum, &'a Datum)>) -> Option<Datum> {
        pairs
            .try_fold(false.into(), |sum, (a, b)| self.reduced(binary(Binary::Add, &sum, &binary(Binary::Mul, a, b)?)?))
    }

    /// Some coefficients of the product of two polynomials.
    fn product(&self, a: &[Datum], b: &[Datum], powers: impl Iterator<Item = usize>) -> Option<Vec<Datum>> {
        let pairs =
            |power: usize| a.iter().enumerate().filter_map(move |(i, x)| Some((x, b.get(power.checked_sub(i)?)?)));
        powers.map(|power| self.dot(pairs(power))).collect()
    }

    /// Bostan and Mori's method: the generating function's even or odd part, once for each bit of the index.
    fn far_term(&self, index: &Int) -> Option<Datum> {
        let negated = |x: &Datum| binary(Binary::Sub, &false.into(), x);
        let lower = self.coefficients.items()?.iter().map(negated);
        let mut below: Vec<Datum> = [Some(true.into())].into_iter().chain(lower).collect::<Option<_>>()?;
        let initial = self.initial.items()?;
        let mut above = self.product(initial, &below, 0..initial.len())?;
        let index = index.to_big();
        for bit in 0..index.bits() {
            let mirrored = below.iter().enumerate().map(|(i, x)| if i % 2 == 1 { negated(x) } else { Some(x.clone()) });
            let mirrored: Vec<Datum> = mirrored.collect::<Option<_>>()?;
            let powers = usize::from(index.bit(bit))..above.len() + below.len() - 1;
            above = self.product(&above, &mirrored, powers.step_by(2))?;
            below = self.product(&below, &mirrored, (0..2 * below.len()).step_by(2))?;
        }
        Some(above.first().cloned().unwrap_or(false.into()))
    }
}
