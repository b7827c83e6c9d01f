//! Where one, two or three features settle the target, its law is one of so many integers, and the
//! other families know those.

use mexlab_model::Value;
use mexlab_model::law::{Expr, Law, Type};

use super::bank::Bank;
use super::sample::Sample;
use super::testing::{is_supported, reader, spread, test};
use crate::draft::Draft;
use crate::families;
use crate::problem::{Problem, Variable};
use crate::work::Work;

const LEVEL: u32 = 4;
/// How many sets of features are handed on.
const MOST_TRIED: usize = 3;
const SLOTS: usize = 1024;

pub fn search(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let Some(sample) = Sample::choose(problem, &[], work) else { return Vec::new() };
    let mut bank = Bank::new(problem, &sample);
    while bank.level < LEVEL && bank.grow(work) {}
    let pairs = |costs: std::ops::RangeInclusive<u32>| costs.flat_map(|cost| bank.pairs_costing(cost));
    let singles = (0..bank.features.len()).map(|only| vec![only]);
    let triples = pairs(2..=4).flat_map(|(x, y)| (0..bank.costing(3).end).map(move |z| vec![x, y, z]));
    let mut tried: Vec<Vec<usize>> = Vec::new();
    let mut handed_on = 0;
    for features in singles.chain(pairs(2..=6).map(|(x, y)| vec![x, y])).chain(triples) {
        if work.is_out() || handed_on == MOST_TRIED {
            break;
        }
        let is_new = || !tried.iter().any(|earlier| earlier.iter().all(|feature| features.contains(feature)));
        if !settle(&bank, &features, &sample.target, work) || !is_new() {
            continue;
        }
        let Some(inner) = restate(problem, &bank, &features, work) else { continue };
        handed_on += 1;
        let law = work.share(0.6, |work| families::solve(&inner, work));
        if let Some(law) = law.filter(|law| is_supported(law, &inner, features.len())) {
            let mut draft = Draft::new(problem);
            let body = draft.embed(&law, &Vec::from_iter(features.iter().map(|&f| bank.features[f].expr())));
            if let Ok(law) = test(problem, &bank, &draft, body, work) {
                return vec![law];
            }
        }
        tried.push(features);
    }
    Vec::new()
}

/// Whether rows that agree in these features agree in the target, and there are many such rows.
fn settle(bank: &Bank, features: &[usize], target: &[i32], work: &mut Work) -> bool {
    if features.iter().any(|&feature| bank.features[feature].kind == Type::Char || bank.features[feature].is_nimber) {
        return false;
    }
    let same = |x: usize, y: usize| features.iter().all(|&f| bank.features[f].values[x] == bank.features[f].values[y]);
    let mut slots = [u16::MAX; SLOTS];
    let mut repeats = 0;
    for row in 0..target.len() {
        let mix = |hash: u32, &f: &usize| (hash ^ bank.features[f].values[row] as u32).wrapping_mul(0x9E37_79B1);
        let mut slot = (features.iter().fold(0, mix) >> 16) as usize % SLOTS;
        while slots[slot] != u16::MAX && !same(slots[slot].into(), row) {
            slot = (slot + 1) % SLOTS;
        }
        match slots[slot] {
            u16::MAX => slots[slot] = row as u16,
            earlier if target[usize::from(earlier)] == target[row] => repeats += 1,
            _ => {
                work.spend(150 + 12 * row);
                return false;
            }
        }
    }
    4 * repeats >= target.len()
}

/// The problem with these features as its inputs, unless they do not settle the target after all.
fn restate(problem: &Problem, bank: &Bank, features: &[usize], work: &mut Work) -> Option<Problem> {
    let exprs = features.iter().map(|&feature| bank.features[feature].expr());
    let mut evaluator = reader(problem, bank, Expr::List(exprs.collect()), Type::integers());
    let rows: Vec<usize> = spread(problem, work).collect();
    work.spend(1000 * rows.len());
    let cells: Vec<Value> = rows.iter().map(|&row| evaluator.eval(&problem.arguments(row))).collect::<Option<_>>()?;
    let draft = Draft::new(problem);
    let column = |(place, wish): (usize, &&str)| {
        let numbers: Option<Vec<i64>> = cells.iter().map(|cell| cell.as_tuple()?[place].to_i64()).collect();
        Some(Variable::integers(draft.fresh(wish), numbers?))
    };
    let inputs = ["p", "q", "r"][..features.len()].iter().enumerate().map(column).collect::<Option<_>>()?;
    problem.derive(inputs, problem.target.select(&rows))
}
