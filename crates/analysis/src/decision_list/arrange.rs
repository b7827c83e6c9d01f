//! Putting the conditions and formulas of a list of cases into their shortest order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mexlab_model::law::{Binary, Expr};
use rustc_hash::FxHashSet;

use super::rules::Rule;
use crate::columns::UNDEFINED;
use crate::cost::OPERATOR_BITS;
use crate::enumerate::Data;
use crate::simplify::{negate, tidy};
use mexlab_model::Work;

const MOST_TESTS: usize = 12;
const MOST_CONDITIONS: usize = 3;
/// A plain list draws on so many of the commonest results, and as many differences from each column.
const PLAIN_CONSTANTS: usize = 6;

/// Rows that no condition or formula of the list tells apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind {
    /// A bit for each literal that holds, and for each that is undefined.
    holds: u32,
    undefined: u32,
    /// A bit for each formula that is right.
    right: u32,
}

struct Arranger<'a> {
    data: &'a Data,
    literals: Vec<Expr>,
    values: Vec<Expr>,
    /// Sets of literals, each with its bits, shortest first.
    conjunctions: Vec<(u32, f64)>,
    best: (f64, Option<Expr>),
}

pub fn chain(rules: &[Rule], otherwise: Expr) -> Expr {
    let mut expr = rules.iter().rev().fold(otherwise, |rest, rule| rule.condition().choose(rule.value.clone(), rest));
    tidy(&mut expr);
    expr
}

/// The shortest list of the same parts that is right on all rows.
pub fn shortest(data: &Data, rules: &[Rule], otherwise: &Expr, work: &mut Work) -> Expr {
    let given = chain(rules, otherwise.clone());
    let mut literals: Vec<Expr> = Vec::new();
    for condition in rules.iter().flat_map(|rule| &rule.conditions) {
        if !literals.contains(condition) {
            literals.extend([condition.clone(), negate(condition.clone())]);
        }
    }
    let mut values: Vec<Expr> = Vec::new();
    let constants = [false, true].map(Expr::Bool).into_iter().filter(|_| data.is_boolean);
    for value in rules.iter().map(|rule| rule.value.clone()).chain([otherwise.clone()]).chain(constants) {
        if !values.contains(&value) {
            if data.is_boolean && !matches!(value, Expr::Bool(_)) && !literals.contains(&value) {
                literals.extend([value.clone(), negate(value.clone())]);
            }
            values.push(value);
        }
    }
    if rules.is_empty() || literals.len() > 2 * MOST_TESTS {
        return given;
    }
    arranged(data, literals, values, data.bits(&given), work).unwrap_or(given)
}

/// A list of fewer bits than `bound` in which each condition tests one column against 0 or 1, and each formula is a
/// constant, or a column plus a constant. Such a list reads best, and a search that can also do arithmetic may pass it by.
pub fn plainest(data: &Data, bound: f64, work: &mut Work) -> Option<Expr> {
    let (mut literals, mut values) = (Vec::new(), Vec::new());
    let commonest = |cells: &mut dyn Iterator<Item = i64>| {
        let mut counts = BTreeMap::<i64, usize>::new();
        cells.for_each(|cell| *counts.entry(cell).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts.into_iter().map(|(cell, _)| cell).take(PLAIN_CONSTANTS)
    };
    values.extend(commonest(&mut data.target.iter().copied()).map(|value| data.constant(value)));
    for (column, cells) in data.columns.iter().enumerate() {
        let own = || data.var(column);
        let tests = [own().binary(Binary::Eq, 0), own().binary(Binary::Le, 1), (own() % 2).binary(Binary::Eq, 0)];
        let count = if cells.iter().all(|cell| (0..=1).contains(cell)) { 1 } else { tests.len() };
        literals.extend(tests.into_iter().take(count).flat_map(|test| [test.clone(), negate(test)]));
        if !data.is_boolean && count > 1 {
            let gaps = commonest(&mut data.target.iter().zip(&**cells).map(|(value, cell)| value.wrapping_sub(*cell)));
            values.extend(gaps.map(|gap| own() + gap).map(|mut value| (tidy(&mut value), value).1));
        }
    }
    (literals.len() <= 2 * MOST_TESTS && values.len() <= u32::BITS as usize).then_some(())?;
    arranged(data, literals, values, bound, work)
}

/// The shortest list of these conditions and formulas, if it has fewer bits than `bound`.
fn arranged(data: &Data, literals: Vec<Expr>, mut values: Vec<Expr>, bound: f64, work: &mut Work) -> Option<Expr> {
    if data.is_boolean {
        values.extend(literals.iter().filter(|literal| !values.contains(literal)).cloned().collect::<Vec<_>>());
    }

    let rows = data.all_rows();
    let mut kinds = vec![Kind { holds: 0, undefined: 0, right: 0 }; rows.len()];
    let mut free = Work::new(u64::MAX, None);
    for (index, literal) in literals.iter().enumerate() {
        for (kind, value) in kinds.iter_mut().zip(data.eval(literal, &rows, &mut free)) {
            kind.holds |= u32::from(value != 0) << index;
            kind.undefined |= u32::from(value == UNDEFINED) << index;
        }
    }
    for (index, value) in values.iter().enumerate() {
        for ((kind, value), target) in kinds.iter_mut().zip(data.eval(value, &rows, &mut free)).zip(&*data.target) {
            kind.right |= u32::from(value == *target) << index;
        }
    }
    let mut seen = FxHashSet::default();
    kinds.retain(|kind| seen.insert(*kind));

    let mut conjunctions: Vec<(u32, f64)> = vec![(0, 0.0)];
    for (index, literal) in literals.iter().enumerate() {
        let open = conjunctions.iter().filter(|(set, _)| (set.count_ones() as usize) < MOST_CONDITIONS);
        let grown: Vec<_> =
            open.map(|(set, bits)| (set | 1 << index, bits + OPERATOR_BITS + data.bits(literal))).collect();
        conjunctions.extend(grown);
    }
    conjunctions.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut arranger = Arranger { data, literals, values, conjunctions, best: (bound, None) };
    arranger.extend(&mut Vec::new(), 0.0, &kinds, &mut work.fork(1.0));
    work.spend(free.spent() as usize);
    arranger.best.1
}

impl Arranger<'_> {
    fn shortest_value(&self, right: u32) -> Option<Expr> {
        let values =
            self.values.iter().enumerate().filter(|(index, _)| right >> index & 1 == 1).map(|(_, value)| value);
        values.min_by(|a, b| self.data.bits(a).total_cmp(&self.data.bits(b))).cloned()
    }

    fn extend(&mut self, rules: &mut Vec<Rule>, bits: f64, kinds: &[Kind], work: &mut Work) {
        if let Some(otherwise) = self.shortest_value(kinds.iter().fold(u32::MAX, |right, kind| right & kind.right)) {
            let list = chain(rules, otherwise);
            work.spend(5_000);
            if self.data.bits(&list) < self.best.0 {
                self.best = (self.data.bits(&list), Some(list));
            }
            return;
        }
        let undefined = kinds.iter().fold(0, |set, kind| set | kind.undefined);
        let mut pure: Vec<u32> = Vec::new();
        for index in 1..self.conjunctions.len() {
            let (set, own_bits) = self.conjunctions[index];
            if bits + own_bits >= self.best.0 || !work.spend(10 + kinds.len()) {
                break;
            }
            let mut covered = kinds.iter().filter(|kind| kind.holds & set == set).peekable();
            if set & undefined != 0 || covered.peek().is_none() || pure.iter().any(|other| set & other == *other) {
                continue;
            }
            let right = covered.fold(u32::MAX, |right, kind| right & kind.right);
            let Some(value) = self.shortest_value(right) else { continue };
            pure.push(set);
            let rest: Vec<Kind> = kinds.iter().copied().filter(|kind| kind.holds & set != set).collect();
            let conditions = (0..self.literals.len()).filter(|i| set >> i & 1 == 1).map(|i| self.literals[i].clone());
            let bits = bits + own_bits + if matches!(value, Expr::Bool(_)) { 0.0 } else { self.data.bits(&value) };
            rules.push(Rule { conditions: conditions.collect(), value });
            work.share(0.5, |work| self.extend(rules, bits, &rest, work));
            rules.pop();
        }
    }
}
