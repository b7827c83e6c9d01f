//! Sequences that are told by their generating function: one that is algebraic, an infinite product, or the
//! reciprocal of a simpler one.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr, Fold, Source};

use super::linear::{Combination, Span};
use super::phrase::{N, cases, counting, equals, function, n, plus, product, raised, sum};
use super::search::{Fit, Search};
use super::terms::Terms;
use super::{Tier, named};
use crate::draft::Draft;

/// The choice of one of these fitters.
const BITS: f64 = 6.0;
const MOST_TERMS: usize = 60;
const NAME: &str = "coefficient";

fn coefficient(index: Expr) -> Expr {
    Expr::call(NAME, [index])
}

/// The terms are the coefficients of `x, x^2, ...` in a series `A` that is a polynomial in `x` and itself.
/// Such an equation has far fewer constants than the recurrence that follows from it.
pub fn fit_algebraic(search: &mut Search) {
    let (terms, field) = (search.terms, search.terms.field);
    if !terms.is_dense() || !terms.is_whole() {
        return;
    }
    // The equation is in the usable form only once the series starts late enough.
    for skipped in 0..3.min(terms.len() / 4) {
        let series: Vec<u64> = [0].iter().chain(&terms.residues()[skipped..]).take(MOST_TERMS).copied().collect();
        let times = |other: &[u64]| -> Vec<u64> {
            let term = |i: usize| (0..=i).fold(0, |total, j| field.add(total, field.mul(series[j], other[i - j])));
            (0..series.len()).map(term).collect()
        };
        let one: Vec<u64> = (0..series.len()).map(|i| u64::from(i == 0)).collect();
        let powers = [one, series.clone(), times(&series), times(&times(&series))];
        for (degree, most) in (0..=8).flat_map(|most| [(2, most), (3, most)]) {
            // The powers of `x` and of `A`.
            let parts = (0..=most + 1).flat_map(|shift| (0..=degree).map(move |power| (shift, power)));
            let parts: Vec<(usize, usize)> = parts
                .filter(|&(shift, power)| shift + power > 0 && (shift, power) != (0, 1))
                .filter(|&(shift, power)| shift <= most || power < 2)
                .collect();
            if parts.len() + 3 > series.len() || !search.work.spend(4 * parts.len().pow(2) * series.len()) {
                continue;
            }
            let column =
                |&(shift, power): &(usize, usize)| [&vec![0; shift], &powers[power][..series.len() - shift]].concat();
            let Some(sum) = Span::of(field, series.len(), &Vec::from_iter(parts.iter().map(column))).express(&series)
            else {
                continue;
            };
            let bits = BITS + sum.bits(|_| 3.0);
            if search.propose(bits, |draft| algebraic(draft, &parts, &sum, terms.keys[skipped])) {
                return;
            }
        }
    }
}

fn algebraic(draft: &mut Draft, parts: &[(usize, usize)], equation: &Combination, first: i64) -> Expr {
    fn of_power(power: usize, index: Expr) -> Expr {
        let name = ["", "", "i", "j"][power];
        match power {
            0 => equals(index, 0).choose(1, 0),
            1 => coefficient(index),
            _ => {
                let item = coefficient(Expr::var(name)) * of_power(power - 1, index.clone() - Expr::var(name));
                item.each(counting(name, 1, plus(index, -1)), None).fold(Fold::Sum)
            }
        }
    }
    // The sums come first, since they reach the earlier terms from below and so keep the recursion shallow.
    let mut weights = equation.weights.clone();
    weights.sort_by_key(|&(number, _)| std::cmp::Reverse(parts[number].1));
    let side = |part: &dyn Fn(usize, usize) -> Expr| {
        let above =
            sum(weights.iter().map(|&(number, weight)| (weight.into(), part(parts[number].0, parts[number].1))));
        if equation.divisor == 1 { above } else { above.binary(Binary::ExactDiv, equation.divisor) }
    };
    let shown = side(&|shift, power| product(raised(Expr::var("x"), shift), raised(Expr::var("A"), power)));
    let rule = side(&|shift, power| of_power(power, plus(n(), -(shift as i64))));
    let meaning = format!("the coefficient of x^n in the series A with A(0) = 0 and A = {shown}");
    let helper = function(NAME, &[N], meaning, n().binary(Binary::Lt, 1).choose(0, rule));
    Expr::call(draft.helper(helper), [plus(n(), 1 - first)])
}

/// The Euler transform: the terms count multisets, and the number of kinds of each size has a law.
pub fn fit_euler(search: &mut Search) {
    let (terms, field) = (search.terms, search.terms.field);
    let Some(zeros) = terms.values.iter().position(|value| !value.is_zero()) else { return };
    if search.has_fit() || !terms.is_dense() || !terms.is_whole() || terms.boolean || terms.len() < zeros + 8 {
        return;
    }
    // The series starts with 1, which a table may leave out.
    for is_given in [true, false].into_iter().filter(|&is_given| !is_given || terms.values[zeros] == Int::ONE) {
        let first = zeros + usize::from(is_given);
        let mut series: Vec<u64> = [1].iter().chain(&terms.residues()[first..]).take(3 * MOST_TERMS).copied().collect();
        search.work.spend(20 * series.len().pow(2));
        // Each turn divides the series by the factor for one size.
        let mut kinds = Vec::new();
        for size in 1..series.len() {
            kinds.push(field.signed(series[size]));
            let count = series[size];
            let factor = (0..series.len().div_ceil(size) as u64).scan(1, |c, i| {
                let next = field.mul(field.mul(*c, field.sub(field.of(i as i64), count)), field.inverse(i + 1));
                Some(std::mem::replace(c, next))
            });
            let factor: Vec<u64> = factor.collect();
            for i in (size..series.len()).rev() {
                series[i] = field.dot(&factor, &Vec::from_iter(series[..=i].iter().rev().step_by(size).copied()));
            }
        }
        let Some(fit) = law_of_kinds(search, kinds, first) else { continue };
        search.propose(BITS + fit.bits, |draft| {
            let (d, i) = (Expr::var("d"), Expr::var("i"));
            let kinds = draft.embed(&fit.law, std::slice::from_ref(&d));
            let divisors = Source::Items("d".into(), named::call(draft, "divisors", &[n() - i.clone()]));
            let weight = product(d, kinds.clone()).each(divisors, None).fold(Fold::Sum);
            let total = (coefficient(i) * weight).each(counting("i", 0, n() - 1), None).fold(Fold::Sum);
            let start = [(n().binary(Binary::Lt, 0), Expr::int(0)), (equals(n(), 0), Expr::int(1))];
            let body = cases(start.into_iter().chain([(Expr::Bool(true), total.binary(Binary::ExactDiv, n()))]));
            let meaning = format!("the coefficient of x^n in the product over d >= 1 of 1 / (1 - x^d)^({kinds})");
            Expr::call(draft.helper(function(NAME, &[N], meaning, body)), [plus(n(), 1 - terms.first() - first as i64)])
        });
    }
}

/// The terms count compositions, and the number of kinds of parts of each size has a law.
pub fn fit_compositions(search: &mut Search) {
    let (terms, field) = (search.terms, search.terms.field);
    if !terms.is_dense() || !terms.is_whole() || terms.len() < 8 {
        return;
    }
    for first in (0..=usize::from(terms.values[0] == Int::ONE)).rev() {
        let series: Vec<u64> = terms.residues()[first..].iter().take(3 * MOST_TERMS).copied().collect();
        search.work.spend(10 * series.len().pow(2));
        let mut kinds = Vec::new();
        for (size, &all) in series.iter().enumerate() {
            let with_several_parts = field.dot(&kinds, &Vec::from_iter(series[..size].iter().rev().copied()));
            kinds.push(field.sub(all, with_several_parts));
        }
        let kinds = kinds.into_iter().map(|count| field.signed(count)).collect();
        let Some(fit) = law_of_kinds(search, kinds, first) else { continue };
        search.propose(BITS + fit.bits, |draft| {
            let kinds = draft.embed(&fit.law, &[n() - Expr::var("i")]);
            let total = product(coefficient(Expr::var("i")), kinds).each(counting("i", 0, n() - 1), None);
            let body = n().binary(Binary::Le, 0).choose(1, total.fold(Fold::Sum));
            Expr::call(draft.helper(function(NAME, &[N], "", body)), [plus(n(), 1 - terms.first() - first as i64)])
        });
    }
}

/// A law for the numbers of kinds of size 1, 2, ..., if they stay smaller than the terms from the row `first` on.
fn law_of_kinds(search: &mut Search, kinds: Vec<i64>, first: usize) -> Option<Fit> {
    let (terms, mut kinds) = (search.terms, Terms::list(1, kinds));
    kinds.reach = terms.reach;
    let largest = |values: &[Int]| values.iter().map(Int::abs).max();
    let is_simpler = largest(&kinds.values) < largest(&terms.values[first..first + kinds.len()]);
    (is_simpler || !terms.is_counting()).then(|| search.part_with(&kinds, BITS, Tier::Digits, 0.3))?
}
