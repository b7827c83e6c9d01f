//! A split of the rows by one plain condition, with every method free to explain each side.

use std::cmp::Reverse;

use mexlab_model::law::{Binary, Expr, Law};

use super::{bounds, embed_here};
use crate::decision_list;
use crate::draft::Draft;
use crate::enumerate::Data;
use crate::problem::Problem;
use crate::simplify::negate;
use mexlab_model::Work;

/// A side is fitted on so many of its first rows, and on its last few, which hold the counterexamples.
const FIRST_ROWS: usize = 6_000;
const LAST_ROWS: usize = 32;
const MOST_RULES: usize = 3;
const MOST_SPLITS: usize = 12;
/// With less work than this for each side, no method gets anywhere.
const LEAST_WORK: u64 = 12 * Work::MILLISECOND;

struct Split {
    condition: Expr,
    /// The value where the condition holds, if it is known.
    value: Option<Expr>,
}

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    if work.left() < LEAST_WORK {
        return Vec::new();
    }
    let rows = data.all_rows();
    let rules = work.share(0.06, |work| decision_list::rules(data, work)).into_iter().take(MOST_RULES);
    let rules = rules.map(|(rule, _)| Split { condition: rule.condition(), value: Some(rule.value) });
    let mut splits: Vec<(usize, Split, [Problem; 2])> = Vec::new();
    for split in rules.chain(conditions(data).into_iter().map(|condition| Split { condition, value: None })) {
        let holds = data.eval(&split.condition, &rows, work);
        let sides = [1, 0].map(|side| {
            let rows: Vec<usize> = rows.iter().copied().filter(|&row| holds[row] == side).collect();
            work.spend(rows.len() * 4 * data.inputs);
            let whole = problem.select(&rows);
            // Without an idle input the rows are few, and a law of the rest needs every one.
            let is_telling = loses_an_input(&whole, work);
            let is_kept = |&row: &usize| is_telling || row < FIRST_ROWS || row + LAST_ROWS >= rows.len();
            let kept: Vec<usize> = (0..rows.len()).filter(is_kept).collect();
            (is_telling, Problem { depth: whole.depth, ..whole.select(&kept) })
        });
        if sides.iter().all(|(_, side)| side.rows() > 0) {
            let [inside, outside] = [0, 1].map(|side| 2 * usize::from(sides[side].0));
            let promise = outside + if split.value.is_some() { 1 } else { inside };
            splits.push((promise, split, sides.map(|(_, side)| side)));
        }
    }
    splits.sort_by_key(|(promise, ..)| Reverse(*promise));
    splits.truncate(MOST_SPLITS);
    let count = splits.len();
    for (index, (promise, split, sides)) in splits.into_iter().enumerate() {
        // With both sides simpler than the whole, the split is very likely the right one.
        let share = if promise > 2 { 0.8 } else { 2.0 / (count - index) as f64 };
        let share = share.max(LEAST_WORK as f64 / work.left() as f64).min(1.0);
        if let Some(law) = work.share(share, |work| join(problem, split, &sides, work)) {
            return vec![law];
        }
    }
    Vec::new()
}

fn conditions(data: &Data) -> Vec<Expr> {
    let integers: Vec<usize> = (0..data.inputs).filter(|&input| !data.booleans[input]).rev().collect();
    let pairs = || integers.iter().flat_map(|&a| integers.iter().filter(move |&&b| b < a).map(move |&b| (b, a)));
    let divides = |value: Expr, divisor: i64| (value % divisor).binary(Binary::Eq, 0);
    let mut all: Vec<Expr> =
        (0..data.inputs).filter(|&input| data.booleans[input]).map(|input| data.var(input)).collect();
    all.extend(integers.iter().map(|&input| divides(data.var(input), 2)));
    all.extend(integers.iter().map(|&input| data.var(input).binary(Binary::Eq, bounds(&data.columns[input]).0)));
    all.extend(pairs().take(3).map(|(a, b)| data.var(a).binary(Binary::Eq, data.var(b))));
    all.extend(pairs().take(3).map(|(a, b)| data.var(a).binary(Binary::Le, data.var(b))));
    all.extend(pairs().take(3).map(|(a, b)| divides(data.var(a) + data.var(b), 2)));
    all.extend(integers.iter().map(|&input| divides(data.var(input), 3)));
    all
}

/// Whether an input that varies on these rows plays no part there.
fn loses_an_input(side: &Problem, work: &mut Work) -> bool {
    work.spend(side.rows() * 4);
    let fewer = |input: usize| side.derive(super::without(side, input), side.target.clone());
    (0..side.inputs.len()).filter_map(fewer).any(|fewer| fewer.rows() * 2 <= side.rows())
}

fn join(problem: &Problem, split: Split, [inside, outside]: &[Problem; 2], work: &mut Work) -> Option<Law> {
    let mut draft = Draft::new(problem);
    let mut explain =
        |side: &Problem, share: f64| Some(embed_here(&mut draft, &work.share(share, |work| side.solve(work))?));
    Some(match split.value {
        Some(value) => {
            let rest = explain(outside, 1.0)?;
            draft.finish(split.condition.choose(value, rest))
        }
        None => {
            let (rest, value) = (explain(outside, 0.75)?, explain(inside, 1.0)?);
            // The shorter case is stated first.
            let is_turned = value.nodes() > rest.nodes() && !matches!(split.condition, Expr::Var(_));
            draft.finish(if is_turned {
                negate(split.condition).choose(rest, value)
            } else {
                split.condition.choose(value, rest)
            })
        }
    })
}
