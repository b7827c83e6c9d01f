//! Recurrences that take out the smallest or the largest prime factor `p`: `a(n)` from `a(n / p)`.
//!
//! With a second rule for when `p` divides `n` twice, these are the usual additive and multiplicative functions.

use mexlab_model::law::{Binary, Expr, Fold, LAW, Unary};

use super::evidence::exceptions;
use super::linear::{Combination, combinations};
use super::measure::factors;
use super::phrase::{cases, equals, n, product, raised};
use super::search::Search;
use super::sketch::law;
use super::terms::Terms;

/// What multiplies a power of `p` in one part of a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    One,
    /// `n / p`
    Cofactor,
    /// The term at `n / p`.
    Once,
    /// The term at `n / p^2`.
    Twice,
}

const PARTS: [(Base, usize); 14] = {
    use Base::{Cofactor, Once, One, Twice};
    [
        (One, 0),
        (Once, 0),
        (Once, 1),
        (One, 1),
        (Cofactor, 0),
        (Cofactor, 1),
        (Once, 2),
        (One, 2),
        (Once, 3),
        (Once, 4),
        (Twice, 0),
        (Twice, 1),
        (Twice, 2),
        (Twice, 3),
    ]
};

/// Which numbers share a rule.
#[derive(Clone, Copy)]
struct Class {
    /// Whether `p` divides `n` twice.
    repeated: Option<bool>,
    /// A modulus, and the remainder of `p`.
    prime: Option<(i64, i64)>,
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    if !terms.is_dense() || !(0..=2).contains(&terms.first()) || terms.len() < 16 || !search.wants(10.0) {
        return;
    }
    let sample = terms.len().min(300);
    for largest in [false, true] {
        let prime = |row: usize| {
            let mut factors = factors(terms.keys[row]);
            if largest { factors.next_back() } else { factors.next() }
        };
        search.work.spend(150 * sample);
        let primes: Vec<(usize, i64)> = (0..sample).filter_map(|row| Some((row, prime(row)?))).collect();
        for modulus in [1, 2, 4, 3] {
            let Some(rules) = rules(search, &primes, modulus) else { continue };
            let right = |row: usize| {
                let rule = |p: i64| Some((p, &rules.iter().find(|(class, _)| class.has(terms.keys[row], p))?.1));
                prime(row).and_then(rule).is_some_and(|(p, sum)| gives(terms, row, p, sum))
            };
            search.work.spend(200 * terms.len());
            if let Some(wrong) = exceptions(terms, right) {
                let bits = rules.iter().map(|(_, sum)| 2.0 + sum.bits(|part| 2.0 + 0.3 * part as f64)).sum::<f64>();
                search.offer(bits + 5.0, &wrong, || recursion(terms.boolean, largest, &rules));
                break;
            }
        }
    }
}

/// A rule for each remainder of `p`, or else two.
fn rules(search: &mut Search, primes: &[(usize, i64)], modulus: i64) -> Option<Vec<(Class, Combination)>> {
    let mut rules = Vec::new();
    for remainder in (0..modulus).rev().filter(|remainder| modulus != 4 || *remainder != 0) {
        let class = |repeated| Class { repeated, prime: (modulus > 1).then_some((modulus, remainder)) };
        let mut solve = |repeated| Some((class(repeated), rule(search, primes, class(repeated))?));
        match solve(None) {
            Some(rule) => rules.push(rule),
            None => rules.extend([solve(Some(true))?, solve(Some(false))?]),
        }
    }
    Some(rules)
}

fn rule(search: &mut Search, primes: &[(usize, i64)], class: Class) -> Option<Combination> {
    let terms = search.terms;
    let usable = |&&(row, p): &&(usize, i64)| class.has(terms.keys[row], p) && terms.keys[row] / p >= terms.first();
    let mut rows: Vec<(usize, i64)> = primes.iter().filter(usable).copied().collect();
    rows.drain(..rows.len() / 12);
    let parts = &PARTS[..if class.repeated == Some(true) { 14 } else { 10 }];
    search.work.spend(parts.len() * (60 * rows.len() + 2000));
    let column = |&part: &(Base, usize)| rows.iter().map(|&(row, p)| cell(terms, row, p, part).unwrap_or(0)).collect();
    let target: Vec<u64> = rows.iter().map(|&(row, _)| terms.residues()[row]).collect();
    let found = combinations(terms.field, &parts.iter().map(column).collect::<Vec<_>>(), 0, &target);
    found.into_iter().min_by(|a, b| a.bits(|part| part as f64).total_cmp(&b.bits(|part| part as f64)))
}

impl Class {
    fn has(self, key: i64, p: i64) -> bool {
        self.repeated.is_none_or(|repeated| repeated == (key / p % p == 0))
            && self.prime.is_none_or(|(modulus, remainder)| p % modulus == remainder)
    }
}

fn cell(terms: &Terms, row: usize, p: i64, (base, exponent): (Base, usize)) -> Option<u64> {
    let cofactor = terms.keys[row] / p;
    let value = match base {
        Base::One => 1,
        Base::Cofactor => terms.field.of(cofactor),
        Base::Once => terms.residues()[terms.row_of(cofactor)?],
        Base::Twice => terms.residues()[terms.row_of(cofactor / p)?],
    };
    Some(terms.field.mul(value, terms.field.power(terms.field.of(p), exponent as u64)))
}

fn gives(terms: &Terms, row: usize, p: i64, sum: &Combination) -> bool {
    sum.weights.iter().all(|&(part, _)| cell(terms, row, p, PARTS[part]).is_some())
        && sum.holds(|part| cell(terms, row, p, PARTS[part]).unwrap_or(0), terms.residues()[row])
}

fn recursion(boolean: bool, largest: bool, rules: &[(Class, Combination)]) -> mexlab_model::law::Law {
    law(boolean, |draft| {
        let (which, fold) = if largest { ("largest", Fold::Max) } else { ("smallest", Fold::Min) };
        let p = draft.feature("p", format!("the {which} prime factor of n"), n().unary(Unary::PrimeFactors).fold(fold));
        let part = |number: usize| match PARTS[number] {
            (Base::One, exponent) => raised(p.clone(), exponent),
            (Base::Cofactor, exponent) => {
                if exponent == 0 {
                    n() / p.clone()
                } else {
                    n()
                }
            }
            (base, exponent) => {
                let divisor = raised(p.clone(), if base == Base::Once { 1 } else { 2 });
                product(raised(p.clone(), exponent), Expr::call(LAW, [n() / divisor]))
            }
        };
        let condition = |class: &Class| {
            let prime = class.prime.map(|(modulus, remainder)| equals(p.clone() % modulus, remainder));
            // The rule for a repeated prime comes just before the other.
            let repeated = (class.repeated == Some(true)).then(|| equals(n() % raised(p.clone(), 2), 0));
            prime.into_iter().chain(repeated).reduce(|a, b| a.binary(Binary::And, b)).unwrap_or(Expr::Bool(true))
        };
        cases(rules.iter().map(|(class, sum)| (condition(class), sum.expr(part))))
    })
}
