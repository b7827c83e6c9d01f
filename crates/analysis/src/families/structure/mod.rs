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

use mexlab_model::law::Type;

use super::Family;
use crate::problem::Problem;

pub const FAMILIES: &[Family] = &[
    Family {
        name: "the items of fixed-length tuples as separate numbers",
        weight: 3.0,
        applies: |problem| problem.inputs.iter().any(|input| fields::width(input).is_some()),
        search: fields::search,
    },
    Family {
        name: "cases and scans over invented features",
        weight: 4.0,
        applies: has_lists,
        search: invention::search,
    },
    Family {
        name: "sums of parts",
        weight: 1.0,
        applies: |problem| has_lists(problem) && problem.target.kind == Type::Int,
        search: parts::search,
    },
    Family { name: "laws of a few invented numbers", weight: 1.0, applies: has_lists, search: summaries::search },
    Family { name: "small automata", weight: 0.1, applies: automata::applies, search: automata::search },
];

fn has_lists(problem: &Problem) -> bool {
    problem.variables().any(|variable| matches!(variable.kind, Type::Seq(_)))
}
