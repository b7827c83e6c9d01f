//! Where a few features settle the target, its law is one of so many integers, and the whole miner knows those.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mexlab_model::law::{Binary, Expr, Law};
use mexlab_model::{Value, Work};
use rustc_hash::FxHashMap;

use crate::columns::{Column, UNDEFINED};
use crate::cost::law_bits;
use crate::draft::Draft;
use crate::enumerate::{Data, Features, Rows, reference};
use crate::problem::{Problem, Variable};
use crate::vocabulary::Sort;

/// The cost of the dearest feature, and the most that the levels of a set may add up to.
const DEAREST: u32 = 5;
const DEAREST_SET: usize = 12;
const LARGEST_SET: usize = 3;
/// The counts of each of a list's items make a set of this level, plus the cost of the list, if there are few items.
const TALLY_LEVELS: usize = 4;
const MOST_CLASSES: usize = 4;
const SAMPLED_MOVES: usize = 32;
/// How many sets of features are handed on.
const MOST_TRIED: usize = 3;
/// More than the rows of a sample, and a power of two.
const SLOTS: usize = 1024;

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let rows = Rows::of(problem, work)?;
    let mut features = Features::new(problem, rows.select(&rows.sample(&[], work)?));
    work.share(0.15, |work| features.grow_to(DEAREST, work));
    let data = by_promise(features.data(), problem, &rows, &features, work);
    // The integers of the position come first, and all of them together count as one feature.
    let given = Vec::from_iter(0..problem.variables().filter(|variable| variable.small().is_some()).count());
    let starts = if given.len() > 1 { vec![Vec::new(), given.clone()] } else { vec![Vec::new()] };
    let (mut tried, mut tries): (Vec<Vec<Expr>>, usize) = (Vec::new(), 0);
    for (levels, start) in (2..=DEAREST_SET).flat_map(|levels| starts.iter().map(move |start| (levels, start))) {
        let mut sets = Vec::new();
        work.share(0.3, |work| extend(&data, &mut start.clone(), levels, start.len() + LARGEST_SET, &mut sets, work));
        let mut sets =
            Vec::from_iter(sets.iter().map(|set| Vec::from_iter(set.iter().map(|&feature| data.var(feature)))));
        if start.is_empty() && levels >= TALLY_LEVELS {
            let given = Vec::from_iter(given.iter().map(|&feature| data.var(feature)));
            sets.extend(
                tallies(&features, (levels - TALLY_LEVELS) as u32, work)
                    .into_iter()
                    .map(|counts| [counts, given.clone()].concat()),
            );
        }
        for set in sets {
            let is_new =
                !work.is_out() && !tried.iter().any(|earlier| earlier.iter().all(|feature| set.contains(feature)));
            let Some(inner) = is_new.then(|| restate(problem, &rows, &features, &set, work)).flatten() else {
                continue;
            };
            let law = work.share(0.5, |work| inner.solve(work));
            if let Some(law) = law.filter(|law| is_supported(law, &inner, set.len())) {
                let mut draft = Draft::new(problem);
                let body = draft.embed(&law, &set);
                return Some(features.law(problem, draft, body));
            }
            tried.push(set);
            tries += 1;
            (tries < MOST_TRIED).then_some(())?;
        }
    }
    None
}

/// The features in the order of search. One that every move keeps, flips or changes by at most 1 comes earlier.
fn by_promise(mut data: Data, problem: &Problem, rows: &Rows, features: &Features, work: &mut Work) -> Data {
    let Some(pairs) = problem.moves.as_ref().map(|moves| &moves.pairs) else { return data };
    let ends = pairs.iter().rev().step_by((pairs.len() / SAMPLED_MOVES) | 1).flat_map(|&(from, to)| [from, to]);
    let values = work.share(0.1, |work| features.on(&rows.select(&Vec::from_iter(ends)), work));
    for (name, level) in data.names.iter().zip(&mut data.levels) {
        let Some(cells) = values.get(name).and_then(Column::numbers) else { continue };
        let changes = || cells.chunks(2).map(|pair| pair[0].abs_diff(pair[1]));
        let is_steady = changes().all(|change| change == 0) || changes().all(|change| change % 2 == 1);
        *level = (*level - if is_steady { 2 } else { usize::from(changes().all(|change| change <= 1)) }).max(2);
    }
    let mut order = Vec::from_iter(0..data.columns.len());
    order.sort_by_key(|&column| data.levels[column]);
    data.only(&order)
}

/// For each list of this cost that has few different items, how often it holds each, if those numbers are sufficient.
fn tallies(features: &Features, cost: u32, work: &mut Work) -> Vec<Vec<Expr>> {
    let (sample, mut found) = (&features.sample, Vec::new());
    for (index, term) in features.terms.iter().enumerate().filter(|(_, term)| term.is(Sort::Items) && term.cost == cost)
    {
        let lists = || (0..sample.len()).filter_map(|row| term.column.list(row));
        let mut classes = BTreeSet::new();
        work.spend(2_000);
        if lists().flatten().all(|item| (classes.insert(*item), classes.len() <= MOST_CLASSES).1) {
            let count =
                |class: &i64| lists().map(|items| items.iter().filter(|item| *item == class).count() as i64).collect();
            let given = sample.columns.iter().filter_map(|column| column.numbers().cloned());
            let columns: Vec<Arc<[i64]>> = classes.iter().map(count).chain(given).collect();
            let letter = |class: i64| char::from_u32(class as u32).filter(|_| !term.is_numeric(Sort::Items));
            let counted = |&class: &i64| {
                Expr::Var(reference(index)).binary(Binary::Count, letter(class).map_or(class.into(), Expr::Char))
            };
            found.extend(
                settles(&Vec::from_iter(&columns), &sample.target, work).then(|| classes.iter().map(counted).collect()),
            );
        }
    }
    found
}

/// Finds the sufficient sets that add later features, whose levels make `left`, to this one.
fn extend(data: &Data, set: &mut Vec<usize>, left: usize, most: usize, found: &mut Vec<Vec<usize>>, work: &mut Work) {
    if left == 0 {
        return found.extend(
            settles(&Vec::from_iter(set.iter().map(|&f| &data.columns[f])), &data.target, work).then(|| set.clone()),
        );
    }
    let first = set.last().map_or(0, |last| last + 1);
    let last_ones =
        data.levels.partition_point(|&level| level < left)..data.levels.partition_point(|&level| level <= left);
    let earlier = 0..if set.len() + 1 < most { data.levels.partition_point(|&level| 2 * level <= left) } else { 0 };
    for feature in last_ones.chain(earlier).filter(|&feature| feature >= first) {
        if work.is_out() || found.len() > 4 * MOST_TRIED {
            return;
        }
        set.push(feature);
        extend(data, set, left - data.levels[feature], most, found, work);
        set.pop();
    }
}

/// Whether rows that agree in these features agree in the target, and there are many such rows.
fn settles(set: &[&Arc<[i64]>], target: &[i64], work: &mut Work) -> bool {
    let same = |x: usize, y: usize| set.iter().all(|cells| cells[x] == cells[y]);
    let mut slots = [u16::MAX; SLOTS];
    let mut repeats = 0;
    for row in 0..target.len() {
        let mix = |hash: u32, cells: &&Arc<[i64]>| (hash ^ cells[row] as u32).wrapping_mul(0x9E37_79B1);
        let mut slot = (set.iter().fold(0, mix) >> 16) as usize % SLOTS;
        while slots[slot] != u16::MAX && !same(slots[slot].into(), row) {
            slot = (slot + 1) % SLOTS;
        }
        match slots[slot] {
            u16::MAX => slots[slot] = row as u16,
            earlier if target[usize::from(earlier)] == target[row] => repeats += 1,
            _ => {
                work.spend(100 + 12 * row);
                return false;
            }
        }
    }
    work.spend(12 * target.len());
    4 * repeats >= target.len()
}

/// The problem with these features as its inputs, unless they do not settle the target after all.
fn restate(problem: &Problem, rows: &Rows, features: &Features, exprs: &[Expr], work: &mut Work) -> Option<Problem> {
    let draft = Draft::new(problem);
    let column = |(place, expr): (usize, &Expr)| {
        let cells = rows.run(&features.law(problem, draft.clone(), expr.clone()), work)?.numbers()?.clone();
        (!cells.contains(&UNDEFINED)).then(|| Variable::integers(draft.fresh(&format!("f{place}")), cells))
    };
    let inputs = exprs.iter().enumerate().map(column).collect::<Option<_>>()?;
    work.spend(30 * problem.rows());
    problem.derive(inputs, problem.target.clone())
}

/// Whether the law of a problem whose first `count` inputs are features is short enough to be believed.
///
/// A table of tuples has many rows but few values of any one feature, and its unseen rows add only one
/// or two more. So the evidence is what the target shows along each feature, and not the number of rows.
pub fn is_supported(law: &Law, problem: &Problem, count: usize) -> bool {
    // A law of one integer has been weighed already by those who found it.
    let free_bits = if problem.inputs.len() == 1 { 48.0 } else { 28.0 };
    let is_read = |&input: &usize| law.main.expressions().iter().any(|e| e.mentions(&problem.inputs[input].name));
    (0..count).filter(is_read).all(|input| law_bits(law) <= free_bits + bits_along(problem, input))
}

/// The bits that it takes to say, for each value of an input, which of the ways seen the target behaves in.
fn bits_along(problem: &Problem, input: usize) -> f64 {
    const PLENTY_OF_VALUES: usize = 100;
    type Behaviour = FxHashMap<Vec<Value>, Value>;
    let mut slices: BTreeMap<Value, Behaviour> = BTreeMap::new();
    for row in 0..problem.rows() {
        let mut others = problem.arguments(row);
        slices.entry(others.remove(input)).or_default().insert(others, problem.target.get(row));
    }
    // A yes or a no has no further values to go wrong at.
    let values = slices.len();
    if values <= 2 || values >= PLENTY_OF_VALUES {
        return f64::INFINITY;
    }
    let mut ways: Vec<Behaviour> = Vec::new();
    for slice in slices.into_values() {
        let agrees = |way: &Behaviour| slice.iter().all(|(key, value)| way.get(key).is_none_or(|own| own == value));
        match ways.iter().position(agrees) {
            Some(way) => ways[way].extend(slice),
            None => ways.push(slice),
        }
    }
    values as f64 * (ways.len() as f64).log2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_that_only_switches_items_on_and_off_shows_one_bit_for_each_value() {
        let (indices, items): (Vec<i64>, Vec<i64>) = (0..9).flat_map(|i| (1..11 - i).map(move |x| (i, x))).unzip();
        let values: Vec<i64> = indices.iter().zip(&items).map(|(i, x)| if i % 3 == 1 { *x } else { 0 }).collect();
        let inputs = vec![Variable::integers("i", indices), Variable::integers("x", items)];
        let problem = Problem::new(inputs, Variable::integers("g", values));
        assert_eq!(bits_along(&problem, 0), 9.0);
        let plain = (Expr::var("i") % 3).binary(Binary::Eq, 1) * Expr::var("x");
        assert!(is_supported(&problem.law(plain.clone()), &problem, 2));
        assert!(!is_supported(&problem.law(plain * (Expr::int(1) - Expr::var("i") / 9)), &problem, 2));
    }
}
