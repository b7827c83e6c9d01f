//! Laws through measures: a law of one measure, or a weighted sum of `n` and two measures.

use mexlab_model::Int;
use mexlab_model::law::Expr;
use rustc_hash::FxHashMap;

use super::evidence::{exceptions, table_bits};
use super::field::Field;
use super::linear::{Combination, Span, sparse_combinations};
use super::measure::{Measure, Range};
use super::phrase::{lookup, n, product, raised};
use super::search::Search;
use super::sketch::{exception_bits, law, nest};
use super::terms::{SMALL, Terms, spread};
use crate::draft::Draft;

/// The values as a function of something else, with the rows that are exceptions to it.
/// `None` unless most rows repeat a key, so that the function is confirmed and not just defined.
pub fn through(terms: &Terms, key: impl Fn(usize) -> i64) -> Option<(Terms, Vec<usize>)> {
    let mut last_rows = FxHashMap::default();
    let agrees =
        |rows: &mut FxHashMap<i64, usize>, row| terms.values[*rows.entry(key(row)).or_insert(row)] == terms.values[row];
    // The early rows meet many keys soon, and so refute most measures at little cost.
    let start = (terms.len() / 12).min(40);
    let glance = start..terms.len().min(start + 200);
    if terms.len() > 600 && glance.filter(|&row| !agrees(&mut last_rows, row)).nth(24).is_some() {
        return None;
    }
    last_rows.clear();
    let wrong = exceptions(terms, |row| agrees(&mut last_rows, row))?;
    if 3 * last_rows.len() > 2 * terms.len() || last_rows.keys().any(|key| key.abs() >= SMALL) {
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
        if measure.range() == Range::Digit
            && terms.len() >= 4 * inner.len()
            && inner.is_dense()
            && inner.first() <= 1
            && inner.last() == measure.base - 1
        {
            let unseen_zero = (inner.first() == 1).then_some(Int::ZERO);
            let table: Vec<Int> = unseen_zero.into_iter().chain(inner.values.iter().cloned()).collect();
            let body = |draft: &mut Draft| lookup(&table, measure.expr(draft), terms.boolean);
            search.offer(measure.bits + table_bits(&table), &wrong, || law(terms.boolean, body));
        }
        if let Some(fit) = search.part(&inner, measure.bits + exception_bits(terms, &wrong), search.tier_below()) {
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
    Parity(Measure),
    /// `n` and the measure, each to its power.
    Product(usize, Measure, usize),
}

impl Column {
    fn residue(self, field: Field, key: i64) -> u64 {
        match self {
            Column::Power(exponent) => field.power(field.of(key), exponent as u64),
            Column::Remainder(modulus) => key.rem_euclid(modulus) as u64,
            Column::Parity(measure) => measure.value(key).rem_euclid(2) as u64,
            Column::Product(i, measure, j) => {
                field.mul(Column::Power(i).residue(field, key), field.power(field.of(measure.value(key)), j as u64))
            }
        }
    }

    fn expr(self, draft: &mut Draft) -> Expr {
        match self {
            Column::Power(exponent) => raised(n(), exponent),
            Column::Remainder(modulus) => n() % modulus,
            Column::Parity(measure) => measure.expr(draft) % 2,
            Column::Product(i, measure, j) => product(raised(n(), i), raised(measure.expr(draft), j)),
        }
    }

    fn bits(self) -> f64 {
        match self {
            Column::Power(exponent) => 2.0 + exponent as f64,
            Column::Remainder(modulus) => 3.0 + modulus as f64,
            Column::Parity(measure) => measure.bits + 2.5,
            Column::Product(i, measure, j) => measure.bits + 3.0 * (i + j) as f64 - 2.0,
        }
    }
}

pub fn fit_sum(search: &mut Search) {
    let terms = search.terms;
    if terms.len() < 12 || terms.boolean || terms.small().is_none() || !search.wants(6.0) {
        return;
    }
    let rows = spread(terms.len(), 36);
    let cells = |columns: &[Column]| -> Vec<Vec<u64>> {
        columns
            .iter()
            .map(|column| rows.iter().map(|&row| column.residue(terms.field, terms.keys[row])).collect())
            .collect()
    };
    let target: Vec<u64> = rows.iter().map(|&row| terms.residues()[row]).collect();
    let measures = Measure::affordable(search, 12_000);
    let is_common = |measure: &&Measure| measure.bits < 9.0 && matches!(measure.range(), Range::Count | Range::Size);

    let mut columns: Vec<Column> = (0..3).map(Column::Power).chain((2..=4).map(Column::Remainder)).collect();
    columns.extend(measures.iter().map(|&measure| Column::Product(0, measure, 1)));
    for &measure in measures.iter().filter(is_common) {
        columns.extend([Column::Parity(measure), Column::Product(1, measure, 1)]);
    }
    columns[2..].sort_by(|a, b| a.bits().total_cmp(&b.bits()));
    search.work.spend(columns.len() * (80 * rows.len() + 1000));
    let table = cells(&columns);
    for sum in
        sparse_combinations(terms.field, &table, &[0, 1], &target).into_iter().filter(|sum| sum.is_confirmed(&table))
    {
        offer_sum(search, &columns, &sum, sum.bits(|number| columns[number].bits()));
    }

    // A polynomial in `n` and one measure.
    for &measure in measures.iter().filter(is_common) {
        if !search.wants(measure.bits + 10.0) || !search.work.spend(500 * rows.len()) {
            return;
        }
        let products = [(0, 1), (1, 1), (0, 2), (0, 3)].map(|(i, j)| Column::Product(i, measure, j));
        let columns: Vec<Column> = (0..3).map(Column::Power).chain(products).collect();
        let table = cells(&columns);
        if let Some(sum) =
            Span::of(terms.field, rows.len(), &table).express(&target).filter(|sum| sum.is_confirmed(&table))
        {
            offer_sum(search, &columns, &sum, measure.bits + 4.0 + sum.bits(|_| 3.0));
        }
    }
}

fn offer_sum(search: &mut Search, columns: &[Column], sum: &Combination, bits: f64) {
    let terms = search.terms;
    if !search.wants(bits) || sum.weights.iter().all(|&(number, _)| matches!(columns[number], Column::Power(_))) {
        return;
    }
    let right =
        |row: usize| sum.holds(|number| columns[number].residue(terms.field, terms.keys[row]), terms.residues()[row]);
    if let Some(wrong) = exceptions(terms, right) {
        search.work.spend(100 * terms.len());
        search.offer(bits, &wrong, || law(false, |draft| sum.expr(|number| columns[number].expr(draft))));
    }
}
