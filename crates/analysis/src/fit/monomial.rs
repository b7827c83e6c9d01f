//! Polynomials with integer coefficients in the variables of a table, and the way to write one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mexlab_model::Int;
use mexlab_model::law::Expr;

use super::field::Field;
use super::phrase::{product, raised, sum, times};
use super::terms::{MOST_VARIABLES, Point};

/// The exponent of each variable.
pub type Monomial = [usize; 4];
pub const CONSTANT: Monomial = [0; MOST_VARIABLES];

/// One variable to a power.
pub fn power_of(axis: usize, exponent: usize) -> Monomial {
    std::array::from_fn(|other| if other == axis { exponent } else { 0 })
}

pub fn degree(monomial: &Monomial) -> usize {
    monomial.iter().sum()
}

/// All up to a total degree, lowest first.
pub fn monomials(arity: usize, most: usize) -> Vec<Monomial> {
    let mut all = vec![CONSTANT];
    for axis in 0..arity {
        let raise = |lower: Monomial| (0..=most - degree(&lower)).map(move |e| joined(&lower, &power_of(axis, e)));
        all = all.into_iter().flat_map(raise).collect();
    }
    all.sort_by_key(|monomial| (degree(monomial), Reverse(*monomial)));
    all
}

fn joined(left: &Monomial, right: &Monomial) -> Monomial {
    std::array::from_fn(|axis| left[axis] + right[axis])
}

pub fn image(field: Field, monomial: &Monomial, point: &Point) -> u64 {
    let powers = monomial.iter().zip(point).filter(|(exponent, _)| **exponent > 0);
    powers.fold(1, |so_far, (&exponent, &x)| field.mul(so_far, field.power(field.of(x), exponent as u64)))
}

/// No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(pub BTreeMap<Monomial, Int>);

impl<C: Into<Int>> FromIterator<(Monomial, C)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Monomial, C)>>(terms: I) -> Polynomial {
        let mut whole = Polynomial::default();
        terms.into_iter().for_each(|(monomial, coefficient)| whole.add(monomial, &coefficient.into()));
        whole
    }
}

impl Polynomial {
    /// In the first variable, with the constant first.
    pub fn of(coefficients: impl IntoIterator<Item = impl Into<Int>>) -> Polynomial {
        (0..).map(|exponent| power_of(0, exponent)).zip(coefficients).collect()
    }

    pub fn linear(slopes: &Point, offset: i64) -> Polynomial {
        (0..).map(|axis| power_of(axis, 1)).zip(*slopes).chain([(CONSTANT, offset)]).collect()
    }

    pub fn add(&mut self, monomial: Monomial, coefficient: &Int) {
        let total = coefficient + &self.0.remove(&monomial).unwrap_or(Int::ZERO);
        self.0.extend((!total.is_zero()).then_some((monomial, total)));
    }

    pub fn degree(&self) -> usize {
        self.0.keys().map(degree).max().unwrap_or(0)
    }

    pub fn value(&self, point: &Point) -> Int {
        let term = |(monomial, coefficient): (&Monomial, &Int)| {
            let factors = monomial.iter().zip(point).flat_map(|(&exponent, &x)| std::iter::repeat_n(x, exponent));
            factors.fold(coefficient.clone(), |so_far, x| &so_far * &x.into())
        };
        self.0.iter().map(term).fold(Int::ZERO, |total, term| &total + &term)
    }

    /// The sign of its highest term, and the polynomial in which that term is positive.
    pub fn signed(&self) -> (Int, Polynomial) {
        let highest = self.0.iter().max_by_key(|(monomial, _)| degree(monomial));
        let sign = Int::Small(if highest.is_some_and(|(_, c)| c.is_negative()) { -1 } else { 1 });
        (sign.clone(), self.0.iter().map(|(monomial, c)| (*monomial, c * &sign)).collect())
    }

    /// The quotient, if it is exact.
    pub fn divided(&self, by: &Polynomial) -> Option<Polynomial> {
        let (top, lead) = by.0.last_key_value()?;
        let (mut rest, mut quotient) = (self.clone(), Polynomial::default());
        while let Some((highest, coefficient)) = rest.0.last_key_value() {
            (highest.iter().zip(top).all(|(a, b)| a >= b) && coefficient.floor_mod(lead)?.is_zero()).then_some(())?;
            let (monomial, factor) = (std::array::from_fn(|i| highest[i] - top[i]), coefficient.floor_div(lead)?);
            by.0.iter().for_each(|(other, c)| rest.add(joined(other, &monomial), &-&(c * &factor)));
            quotient.add(monomial, &factor);
        }
        Some(quotient)
    }

    /// Divides by the factor as often as it goes, and says how often that was.
    pub fn take_out(&mut self, factor: &Polynomial) -> usize {
        let mut count = 0;
        while let Some(quotient) = self.divided(factor).filter(|_| self.degree() > 0) {
            (*self, count) = (quotient, count + 1);
        }
        count
    }

    fn expanded(&self, variables: &[Expr]) -> Expr {
        let mut terms: Vec<_> = self.0.iter().collect();
        terms.sort_by_key(|(monomial, _)| Reverse((degree(monomial), **monomial)));
        let powers = |monomial: &Monomial| {
            variables.iter().zip(monomial).map(|(x, &e)| raised(x.clone(), e)).fold(Expr::int(1), product)
        };
        sum(terms.into_iter().map(|(monomial, coefficient)| (coefficient.clone(), powers(monomial))))
    }

    /// With its small linear factors taken out, if that is no longer.
    pub fn expr(&self, variables: &[Expr]) -> Expr {
        /// A factor's value here divides the polynomial's, which rules out nearly all others.
        const PROBE: Point = [1_009, 10_007, 503, 4_001];
        let plain = self.expanded(variables);
        if self.degree() < 2 {
            return plain;
        }
        let (mut rest, mut lines, at_probe) = (self.clone(), Vec::new(), self.value(&PROBE));
        let alone = (0..variables.len()).flat_map(|axis| (1..=6).map(move |a| power_of(axis, a).map(|a| a as i64)));
        let mixed = directions(variables.len(), 2).into_iter().filter(|d| d.iter().filter(|&&a| a != 0).count() > 1);
        for (slopes, offset) in alone.chain(mixed).flat_map(|slopes| (-12..=12).map(move |offset| (slopes, offset))) {
            if at_probe.floor_mod(&(inner(&slopes, &PROBE) + offset).into()).is_some_and(|rest| rest.is_zero()) {
                let line = Polynomial::linear(&slopes, offset);
                let count = rest.take_out(&line);
                lines.extend((count > 0).then_some((line, count)));
            }
        }
        // A difference that is turned round takes the sign.
        let is_difference = |line: &Polynomial| line.0.values().any(Int::is_negative);
        let turned = lines.iter_mut().rfind(|(line, count)| count % 2 == 1 && is_difference(line));
        if let Some((line, _)) = turned.filter(|_| rest.degree() == 0 && rest.signed().0.is_negative()) {
            [line, &mut rest].into_iter().flat_map(|negated| negated.0.values_mut()).for_each(|c| *c = -&*c);
        }
        let mut factors = Vec::from_iter(lines.iter().map(|(line, count)| raised(line.expanded(variables), *count)));
        factors.sort_by_key(Expr::nodes);
        let factored = match (rest.expanded(variables), factors.into_iter().reduce(product)) {
            (Expr::Int(lead), Some(factors)) => times(lead, factors),
            (last, factors) => product(factors.unwrap_or(Expr::int(1)), last),
        };
        if factored.nodes() <= plain.nodes() { factored } else { plain }
    }
}

pub fn inner(slopes: &Point, point: &Point) -> i64 {
    slopes.iter().zip(point).map(|(a, x)| a * x).sum()
}

/// The slopes of linear forms, each at most `steepest` in size and one of them positive.
pub fn directions(arity: usize, steepest: i64) -> Vec<Point> {
    let width = 2 * steepest + 1;
    let slope =
        |code: i64, axis: usize| if axis < arity { code / width.pow(axis as u32) % width - steepest } else { 0 };
    let all = (0..width.pow(arity as u32)).map(|code| -> Point { std::array::from_fn(|axis| slope(code, axis)) });
    let mut all: Vec<Point> = all.filter(|slopes| slopes.iter().any(|&a| a > 0)).collect();
    all.sort_by_key(|slopes| (slopes.iter().map(|a| a.abs()).sum::<i64>(), Reverse(*slopes)));
    all
}
