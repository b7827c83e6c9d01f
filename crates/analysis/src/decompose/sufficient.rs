//! Where a few features settle the target, its law is one of so many integers, and the whole miner knows those.

use std::collections::BTreeMap;

use mexlab_model::law::{Expr, Law};
use mexlab_model::{Value, Work};
use rustc_hash::FxHashMap;

use crate::columns::UNDEFINED;
use crate::cost::law_bits;
use crate::draft::Draft;
use crate::enumerate::{Data, Features, Rows};
use crate::problem::{Problem, Variable};

/// The cost of the dearest feature, and the most that the levels of a set may add up to.
const DEAREST: u32 = 5;
const DEAREST_SET: usize = 12;
const LARGEST_SET: usize = 3;
/// How many sets of features are handed on.
const MOST_TRIED: usize = 3;
/// More than the rows of a sample, and a power of two.
const SLOTS: usize = 1024;

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let rows = Rows::of(problem, work)?;
    let mut features = Features::new(problem, rows.select(&rows.sample(&[], work)?));
    work.share(0.15, |work| features.grow_to(DEAREST, work));
    let data = features.data();
    // The integers of the position come first, and all of them together count as one feature.
    let given = problem.variables().filter(|variable| variable.small().is_some()).count();
    let starts = if given > 1 { vec![Vec::new(), Vec::from_iter(0..given)] } else { vec![Vec::new()] };
    let (mut tried, mut handed_on): (Vec<Vec<usize>>, usize) = (Vec::new(), 0);
    for (levels, start) in (2..=DEAREST_SET).flat_map(|levels| starts.iter().map(move |start| (levels, start))) {
        let mut sets = Vec::new();
        let most = start.len() + LARGEST_SET;
        work.share(0.3, |work| extend(&data, &mut start.clone(), levels, most, &mut sets, work));
        for set in sets {
            let is_new = !tried.iter().any(|earlier| earlier.iter().all(|feature| set.contains(feature)));
            let exprs = Vec::from_iter(set.iter().map(|&feature| data.var(feature)));
            let Some(inner) =
                (is_new && !work.is_out()).then(|| restate(problem, &rows, &features, &exprs, work)).flatten()
            else {
                continue;
            };
            if let Some(law) =
                work.share(0.6, |work| inner.solve(work)).filter(|law| is_supported(law, &inner, set.len()))
            {
                let mut draft = Draft::new(problem);
                let body = draft.embed(&law, &exprs);
                return Some(features.law(problem, draft, body));
            }
            tried.push(set);
            handed_on += 1;
            (handed_on < MOST_TRIED).then_some(())?;
        }
    }
    None
}

/// Finds the sufficient sets that add later features, whose levels make `left`, to this one.
fn extend(data: &Data, set: &mut Vec<usize>, left: usize, most: usize, found: &mut Vec<Vec<usize>>, work: &mut Work) {
    if left == 0 {
        return found.extend(settles(data, set, work).then(|| set.clone()));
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
fn settles(data: &Data, set: &[usize], work: &mut Work) -> bool {
    let same = |x: usize, y: usize| set.iter().all(|&f| data.columns[f][x] == data.columns[f][y]);
    let mut slots = [u16::MAX; SLOTS];
    let mut repeats = 0;
    for row in 0..data.target.len() {
        let mix = |hash: u32, &f: &usize| (hash ^ data.columns[f][row] as u32).wrapping_mul(0x9E37_79B1);
        let mut slot = (set.iter().fold(0, mix) >> 16) as usize % SLOTS;
        while slots[slot] != u16::MAX && !same(slots[slot].into(), row) {
            slot = (slot + 1) % SLOTS;
        }
        match slots[slot] {
            u16::MAX => slots[slot] = row as u16,
            earlier if data.target[usize::from(earlier)] == data.target[row] => repeats += 1,
            _ => {
                work.spend(100 + 12 * row);
                return false;
            }
        }
    }
    work.spend(12 * data.target.len());
    4 * repeats >= data.target.len()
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
    use mexlab_model::law::Binary;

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
