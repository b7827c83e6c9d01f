//! Laws through measures: a law of one measure, or a weighted sum of `n` and two measures.

use mexlab_model::Int;
use mexlab_model::law::Expr;
use rustc_hash::FxHashMap;

use super::Tier;
use super::evidence::{exceptions, table_bits};
use super::measure::{Measure, Range};
use super::modular::{mul, reduce, sparse_combinations};
use super::phrase::{lookup, n, raised};
use super::search::Search;
use super::sketch::{exception_bits, law, nest};
use super::terms::{SMALL, Terms, spread};
use crate::draft::Draft;

/// The values as a function of something else, with the rows that are exceptions to it.
/// `None` unless most rows repeat a key, so that the function is confirmed and not just defined.
pub fn through(terms: &Terms, key: impl Fn(usize) -> i64) -> Option<(Terms, Vec<usize>)> {
    let mut last_rows = FxHashMap::default();
    let mut agrees = |row: usize| terms.values[*last_rows.entry(key(row)).or_insert(row)] == terms.values[row];
    // The early rows meet many keys soon, and so refute most measures at little cost.
    let start = (terms.len() / 12).min(40);
    let glance = start..terms.len().min(start + 200);
    if terms.len() > 600 && glance.filter(|&row| !agrees(row)).nth(24).is_some() {
        return None;
    }
    last_rows.clear();
    let mut seen = 0;
    let wrong = exceptions(terms, |row| {
        seen += 1;
        terms.values[*last_rows.entry(key(row)).or_insert(row)] == terms.values[row]
    })?;
    if 3 * last_rows.len() > 2 * seen || last_rows.keys().any(|key| key.abs() >= SMALL) {
        return None;
    }
    let mut rows: Vec<(i64, usize)> = last_rows.into_iter().collect();
    rows.sort_unstable();
    let (keys, values) = rows.into_iter().map(|(key, row)| (key, terms.values[row].clone())).unzip();
    Some((Terms::new(keys, values, terms.boolean, 1.0), wrong))
}

pub fn fit_function(search: &mut Search) {
    let terms = search.terms;
    for measure in Measure::affordable(search, 3000) {
        if !search.wants(measure.bits + 2.0) || !search.work.spend(2000) {
            return;
        }
        let count = std::cell::Cell::new(0);
        let found = through(terms, |row| {
            count.set(count.get() + 1);
            measure.value(terms.keys[row])
        });
        search.work.spend(60 * count.get());
        let Some((inner, wrong)) = found else { continue };
        if measure.range() == Range::Digit && inner.is_dense() && inner.first() <= 1 && inner.last() == measure.base - 1
        {
            let unseen_zero = (inner.first() == 1).then_some(Int::ZERO);
            let table: Vec<Int> = unseen_zero.into_iter().chain(inner.values.iter().cloned()).collect();
            let body = |draft: &mut Draft| lookup(&table, measure.expr(draft), terms.boolean);
            search.offer(measure.bits + table_bits(&table), &wrong, || law(terms.boolean, body));
        }
        if let Some(fit) = search.part(&inner, measure.bits + exception_bits(terms, &wrong), Tier::Plain) {
            let body = |draft: &mut Draft| {
                let argument = measure.expr(draft);
                nest(draft, &fit.law, argument)
            };
            search.offer(measure.bits + fit.bits, &wrong, || law(terms.boolean, body));
        }
    }
}

/// One term of a weighted sum.
#[derive(Clone, Copy)]
enum Column {
    Power(usize),
    Remainder(i64),
    Itself(Measure),
    Parity(Measure),
    TimesN(Measure),
    Squared(Measure),
}

impl Column {
    fn residue(self, key: i64) -> u64 {
        match self {
            Column::Power(exponent) => (0..exponent).fold(1, |so_far, _| mul(so_far, reduce(key))),
            Column::Remainder(modulus) => key.rem_euclid(modulus) as u64,
            Column::Itself(measure) => reduce(measure.value(key)),
            Column::Parity(measure) => (measure.value(key) % 2) as u64,
            Column::TimesN(measure) => mul(reduce(key), reduce(measure.value(key))),
            Column::Squared(measure) => mul(reduce(measure.value(key)), reduce(measure.value(key))),
        }
    }

    fn expr(self, draft: &mut Draft) -> Expr {
        match self {
            Column::Power(exponent) => raised(n(), exponent),
            Column::Remainder(modulus) => n() % modulus,
            Column::Itself(measure) => measure.expr(draft),
            Column::Parity(measure) => measure.expr(draft) % 2,
            Column::TimesN(measure) => n() * measure.expr(draft),
            Column::Squared(measure) => raised(measure.expr(draft), 2),
        }
    }

    fn bits(self) -> f64 {
        match self {
            Column::Power(exponent) => 2.0 + exponent as f64,
            Column::Remainder(modulus) => 3.0 + modulus as f64,
            Column::Itself(measure) => measure.bits + 1.0,
            Column::Parity(measure) => measure.bits + 2.5,
            Column::TimesN(measure) | Column::Squared(measure) => measure.bits + 4.0,
        }
    }
}

pub fn fit_sum(search: &mut Search) {
    let terms = search.terms;
    if terms.len() < 12 || terms.boolean || terms.small().is_none() || !search.wants(6.0) {
        return;
    }
    let rows = spread(terms.len(), 36);
    let mut columns: Vec<Column> = (0..3).map(Column::Power).chain((2..=4).map(Column::Remainder)).collect();
    for measure in Measure::affordable(search, 8000) {
        columns.push(Column::Itself(measure));
        if measure.range() == Range::Count && measure.bits < 9.0 {
            columns.extend([Column::Parity(measure), Column::TimesN(measure), Column::Squared(measure)]);
        } else if measure.range() == Range::Size && measure.bits < 7.5 {
            columns.extend([Column::TimesN(measure), Column::Squared(measure)]);
        }
    }
    columns[2..].sort_by(|a, b| a.bits().total_cmp(&b.bits()));
    search.work.spend(columns.len() * (80 * rows.len() + 1000));
    let cells = |column: &Column| rows.iter().map(|&row| column.residue(terms.keys[row])).collect();
    let target: Vec<u64> = rows.iter().map(|&row| terms.residues()[row]).collect();
    let mut found = sparse_combinations(&columns.iter().map(cells).collect::<Vec<_>>(), 2, &target);
    let bits = |combination: &super::modular::Combination| combination.bits(|number| columns[number].bits());
    found.sort_by(|a, b| bits(a).total_cmp(&bits(b)));
    for combination in found {
        if !search.wants(bits(&combination)) || combination.weights.iter().all(|&(number, _)| number < 2) {
            return;
        }
        let right = |row: usize| combination.holds(|at| columns[at].residue(terms.keys[row]), terms.residues()[row]);
        if let Some(wrong) = exceptions(terms, right) {
            search.work.spend(100 * terms.len());
            let body = |draft: &mut Draft| combination.expr(|number| columns[number].expr(draft));
            search.offer(bits(&combination), &wrong, || law(false, body));
        }
    }
}
