//! Laws for positions that hold tuples or strings.
//!
//! The [`grammar`] says how lists and features are made, and the [`bank`] makes them all up to a cost,
//! on a [`sample`] of the rows. Each family then looks for its own kind of law over the bank.

mod automata;
mod bank;
mod cases;
mod column;
mod conditions;
mod fields;
mod grammar;
mod invention;
mod octal;
mod parts;
mod sample;
mod scans;
mod summaries;
mod testing;
mod values;

use mexlab_model::law::{Law, Type};

use super::Family;
use crate::problem::Problem;
use crate::work::Work;

/// A round with less work than this leaves out the laws that are hard to read.
const WORK_FOR_FALLBACKS: u64 = 100 * Work::MILLISECOND;

pub const FAMILIES: &[Family] = &[
    Family {
        name: "the items of fixed-length tuples as separate numbers",
        weight: 4.0,
        applies: |problem| problem.inputs.iter().any(|input| fields::width(input).is_some()),
        search: fields::search,
    },
    Family {
        name: "invented features of tuples and strings, scans and automata",
        weight: 4.0,
        applies: has_lists,
        search: plainest,
    },
    Family {
        name: "sums of parts",
        weight: 2.0,
        applies: |problem| has_lists(problem) && problem.target.kind == Type::Int,
        search: parts::search,
    },
];

/// Cases over features read best, so the other kinds count only where those fail, however short they are.
fn plainest(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let has_time = work.left() >= WORK_FOR_FALLBACKS;
    let (mut first, mut second) = (work.fork(1.0), work.fork(0.5));
    let fallbacks = |work: &mut Work| {
        let automata = work.share(0.2, |work| automata::search(problem, work));
        [automata, summaries::search(problem, work)].concat()
    };
    let (plain, others) =
        rayon::join(|| invention::search(problem, &mut first), || has_time.then(|| fallbacks(&mut second)));
    work.spend(first.spent().max(second.spent()) as usize);
    plain.map_or_else(|| others.unwrap_or_default(), |law| vec![law])
}

fn has_lists(problem: &Problem) -> bool {
    problem.variables().any(|variable| matches!(variable.kind, Type::Seq(_)))
}
