//! Formulas without cases that give an integer target on a set of rows: sums, xors, maxima and minima
//! of a few features.

use mexlab_model::law::{Binary, Expr, Type};
use rustc_hash::FxHashMap;

use super::bank::Bank;
use super::sample::Rows;
use crate::work::Work;

/// How many rows a fingerprint looks at. A match is then tested on all.
const FINGERPRINT_ROWS: usize = 28;

/// An expression over the bank, with what it adds to a law's cost and the features that it reads.
#[derive(Clone, Debug)]
pub struct Value {
    pub expr: Expr,
    pub cost: u32,
    pub features: Vec<usize>,
}

/// Addition or xor. A fingerprint respects it, so the fingerprint of a missing term can be looked up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Sum,
    Xor,
}

impl Group {
    fn without(self, total: i32, factor: i32, value: i32) -> i32 {
        match self {
            Group::Sum => total.wrapping_sub(factor.wrapping_mul(value)),
            Group::Xor => total ^ value,
        }
    }

    /// Ignores a constant term.
    fn fingerprint(self, values: &[i32], rows: &[usize]) -> u64 {
        let base = values[rows[0]];
        let differences = rows[1..].iter().map(|&row| self.without(values[row], 1, base));
        match self {
            Group::Sum => {
                differences.fold(0, |print: u64, d| print.wrapping_add(d as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
            }
            Group::Xor => differences.fold(0, |print: u64, d| print.rotate_left(7) ^ print >> 3 ^ u64::from(d as u32)),
        }
    }

    fn print_without(self, total: u64, factor: i32, print: u64) -> u64 {
        match self {
            Group::Sum => total.wrapping_sub(print.wrapping_mul(factor as u64)),
            Group::Xor => total ^ print,
        }
    }

    fn factors(self) -> &'static [i32] {
        if self == Group::Sum { &[1, -1, 2, -2] } else { &[1] }
    }
}

fn constant_cost(constant: i32) -> u32 {
    super::column::bit_length(constant) as u32
}

pub struct Values<'a> {
    pub bank: &'a Bank,
    pub target: &'a [i32],
    /// Features that the law has already paid for.
    pub used: &'a [usize],
}

impl Values<'_> {
    fn cost(&self, feature: usize) -> u32 {
        if self.used.contains(&feature) { 1 } else { self.bank.features[feature].cost }
    }

    fn numbers(&self, breadth: usize) -> impl Iterator<Item = (usize, &[i32])> {
        let features = self.bank.features.iter().enumerate().take(breadth);
        features.filter(|(_, feature)| feature.kind != Type::Char).map(|(index, feature)| (index, &feature.values[..]))
    }

    /// The cheapest formula over the first `breadth` features that is right on `rows`.
    /// Up to `thirds` of the cheapest may be a third term.
    pub fn exact(&self, rows: Rows, breadth: usize, thirds: usize, work: &mut Work) -> Option<Value> {
        let rows: Vec<usize> = rows.iter().collect();
        if let Some(constant) = self.fit(Group::Sum, &[], &rows) {
            return Some(constant);
        }
        let found = [
            self.terms(Group::Sum, &rows, breadth, thirds, work),
            self.terms(Group::Xor, &rows, breadth, thirds, work),
            self.extreme(Binary::Max, &rows, breadth, work),
            self.extreme(Binary::Min, &rows, breadth, work),
        ];
        found.into_iter().flatten().min_by_key(|value| value.cost)
    }

    fn terms(&self, group: Group, rows: &[usize], breadth: usize, thirds: usize, work: &mut Work) -> Option<Value> {
        let some = &rows[..rows.len().min(FINGERPRINT_ROWS)];
        let prints: Vec<(usize, u64)> =
            self.numbers(breadth).map(|(index, values)| (index, group.fingerprint(values, some))).collect();
        work.spend(100 * prints.len());
        // Features that share a fingerprint form a chain, cheapest first.
        let mut first = FxHashMap::with_capacity_and_hasher(prints.len(), Default::default());
        let mut next = vec![None; self.bank.features.len().min(breadth)];
        prints.iter().rev().for_each(|&(index, print)| next[index] = first.insert(print, index));

        let mut best: Option<Value> = None;
        let mut complete = |missing: u64, terms: &[(i32, usize)], work: &mut Work| {
            for &sign in &group.factors()[..group.factors().len().min(2)] {
                let head = first.get(&missing.wrapping_mul(sign as u64)).copied();
                for last in
                    std::iter::successors(head, |&index| next[index]).take(if terms.is_empty() { 200 } else { 4 })
                {
                    let terms = [terms, &[(sign, last)]].concat();
                    let least: u32 = terms.iter().map(|&(_, feature)| self.cost(feature)).sum();
                    work.spend(100);
                    if best.as_ref().is_none_or(|best| least < best.cost)
                        && let Some(value) = self.fit(group, &terms, rows)
                        && best.as_ref().is_none_or(|best| value.cost < best.cost)
                    {
                        best = Some(value);
                    }
                }
            }
        };
        let goal = group.fingerprint(self.target, some);
        complete(goal, &[], work);
        for &(second, print) in &prints {
            for &factor in group.factors() {
                let missing = group.print_without(goal, factor, print);
                if missing == 0 {
                    // The lookup would not try a factor of 2.
                    let alone = self.fit(group, &[(factor, second)], rows);
                    if alone.is_some() && factor.abs() == 2 {
                        return alone.into_iter().chain(best).min_by_key(|value| value.cost);
                    }
                }
                complete(missing, &[(factor, second)], work);
            }
        }
        work.spend(20 * prints.len() * group.factors().len());
        for &(third, third_print) in prints.iter().take(thirds) {
            for &factor in group.factors() {
                let goal = group.print_without(goal, factor, third_print);
                for &(second, print) in prints.iter().take(4000).filter(|(second, _)| *second > third) {
                    for &other in group.factors().iter().take(3) {
                        complete(group.print_without(goal, other, print), &[(factor, third), (other, second)], work);
                    }
                }
            }
            work.spend(15 * prints.len().min(4000) * group.factors().len().pow(2));
        }
        best
    }

    /// These terms and a constant, if that is right on all the rows.
    fn fit(&self, group: Group, terms: &[(i32, usize)], rows: &[usize]) -> Option<Value> {
        let rest = |row: usize| {
            let values = terms.iter().map(|&(factor, feature)| (factor, self.bank.features[feature].values[row]));
            values.fold(self.target[row], |rest, (factor, value)| group.without(rest, factor, value))
        };
        let constant = rest(*rows.first()?);
        rows.iter().all(|&row| rest(row) == constant).then(|| self.written(group, terms, constant))
    }

    fn written(&self, group: Group, terms: &[(i32, usize)], constant: i32) -> Value {
        let scaled = |&(factor, feature): &(i32, usize)| {
            let expr = self.bank.features[feature].expr();
            (factor > 0, if factor.abs() == 1 { expr } else { Expr::int(factor.abs().into()) * expr })
        };
        let mut parts: Vec<(bool, Expr)> = terms.iter().map(scaled).collect();
        match group {
            _ if constant == 0 => {}
            Group::Sum if !terms.is_empty() => parts.push((constant > 0, Expr::int(i64::from(constant).abs()))),
            _ => parts.push((true, Expr::int(constant.into()))),
        }
        parts.sort_by_key(|(is_added, _)| !is_added);
        let expr = parts.into_iter().fold(None, |sum: Option<Expr>, (is_added, part)| {
            Some(match (sum, is_added) {
                (None, true) => part,
                (None, false) => -part,
                (Some(sum), true) if group == Group::Xor => sum ^ part,
                (Some(sum), true) => sum + part,
                (Some(sum), false) => sum - part,
            })
        });
        let factors: u32 = terms.iter().map(|&(factor, feature)| self.cost(feature) + factor.unsigned_abs()).sum();
        let cost = (factors + constant_cost(constant) + u32::from(group == Group::Xor)).saturating_sub(1).max(1);
        Value { expr: expr.unwrap_or(Expr::int(0)), cost, features: terms.iter().map(|term| term.1).collect() }
    }

    /// The larger, or the smaller, of two bounds on the target.
    fn extreme(&self, op: Binary, rows: &[usize], breadth: usize, work: &mut Work) -> Option<Value> {
        let mut bounds: Vec<(Rows, Value)> = Vec::new();
        let mut consider = |value: &dyn Fn(usize) -> i32, write: &dyn Fn() -> Value| {
            let is_bound = |&row: &usize| {
                if op == Binary::Max { value(row) <= self.target[row] } else { value(row) >= self.target[row] }
            };
            if bounds.len() < 400 && rows.iter().all(is_bound) {
                let gaps = Rows::of(rows.iter().map(|&row| value(row) != self.target[row]));
                if (gaps.count() as usize) < rows.len() * 19 / 20 {
                    bounds.push((gaps, write()));
                }
            }
        };
        (0..2).for_each(|constant| consider(&|_| constant, &|| self.written(Group::Sum, &[], constant)));
        for (index, values) in self.numbers(breadth) {
            for factor in [1, -1] {
                consider(&|row| values[row].wrapping_mul(factor), &|| self.written(Group::Sum, &[(factor, index)], 0));
            }
        }
        work.spend(120 * self.bank.features.len().min(breadth) + bounds.len().pow(2));
        let pairs = bounds.iter().enumerate().flat_map(|(i, x)| bounds[i + 1..].iter().map(move |y| (x, y)));
        let (x, y) = pairs.filter(|(x, y)| (x.0 & y.0).is_empty()).min_by_key(|(x, y)| x.1.cost + y.1.cost)?;
        let (x, y) = (x.1.clone(), y.1.clone());
        Some(Value {
            expr: x.expr.binary(op, y.expr),
            cost: x.cost + y.cost + 1,
            features: [x.features, y.features].concat(),
        })
    }

    /// A few formulas of one feature that between them are right on many of `rows`, each with where it is right.
    pub fn partial(&self, rows: Rows, breadth: usize, work: &mut Work) -> Vec<(Value, Rows)> {
        const OFFSETS: i32 = 3;
        let mut found: Vec<(Value, Rows)> = Vec::new();
        let mut open = rows;
        while found.len() < 4 && open.count() >= 4 && work.spend(250 * self.bank.features.len().min(breadth)) {
            let some: Vec<usize> = open.iter().take(64).collect();
            // A row is worth more where few are left, and so cost matters less.
            let worth = |hits: usize, cost: u32| 40 * hits as i64 - (some.len() as i64 + 16) * i64::from(cost);
            let mut best = (i64::MIN, None, 0);
            let mut consider = |term: Option<(i32, usize)>, rest: &dyn Fn(usize) -> i32| {
                let mut hits = [0; 2 * OFFSETS as usize + 2];
                some.iter().for_each(|&row| {
                    hits[(rest(row).wrapping_add(OFFSETS) as usize).min(2 * OFFSETS as usize + 1)] += 1
                });
                for (constant, &hits) in (-OFFSETS..=OFFSETS).zip(&hits) {
                    let cost = constant_cost(constant) + term.map_or(0, |(_, feature)| self.cost(feature));
                    if hits > 0 && worth(hits, cost) > best.0 {
                        best = (worth(hits, cost), term, constant);
                    }
                }
            };
            consider(None, &|row| self.target[row]);
            for (index, values) in self.numbers(breadth) {
                for factor in [1, -1] {
                    consider(Some((factor, index)), &|row| Group::Sum.without(self.target[row], factor, values[row]));
                }
            }
            let (_, term, constant) = best;
            let value =
                |row: usize| term.map_or(0, |(factor, f)| self.bank.features[f].values[row].wrapping_mul(factor));
            let right = Rows::of(self.target.iter().enumerate().map(|(row, t)| t.wrapping_sub(value(row)) == constant));
            if (right & open).is_empty() {
                break;
            }
            open = open & !right;
            found.push((self.written(Group::Sum, term.as_slice(), constant), right));
        }
        found
    }
}
