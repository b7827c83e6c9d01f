//! The ways to look for a law. A new one is a function and an entry in [`METHODS`].

use mexlab_model::Work;
use mexlab_model::law::{Expr, Law, Type};

use crate::cost::plain_law_bits;
use crate::decompose::{self, Frame};
use crate::problem::{Problem, Variable};
use crate::simplify::simplify;
use crate::{decision_list, fit};

/// The schedule calls `search` in rounds with a growing budget, and again after a counterexample. So it
/// does the cheap things first, returns as soon as something convincing fits, and stops when the work is out.
pub struct Method {
    /// Completes "tried: ...".
    pub name: &'static str,
    /// Its share of the work, against the other methods. 1 is usual, and 0 means that it does not apply.
    pub weight: fn(&Problem) -> f64,
    /// A few candidates, with [`Problem::variables`] as their parameters. The caller tests, simplifies
    /// and ranks them, so one that is wrong on a few rows does no harm, and may be shown as a near miss.
    pub search: fn(&Problem, &mut Work) -> Vec<Law>,
}

/// A sub-problem's search ends at a law this short.
const SHORT_BITS: f64 = 75.0;
/// On a shorter or calmer sequence, an enumerated formula is too likely to fit by chance.
const FEWEST_TERMS: usize = 200;
const FEWEST_CHANGES: usize = 12;
/// Sub-problems are decomposed only down to this depth, and by the dearest methods only to the second.
const DEEPEST: u32 = 3;
const SHALLOW: u32 = 1;

/// The quick and exact ones come first, since a sub-problem stops at the first short law.
pub const METHODS: &[Method] = &[
    Method {
        name: "periods, polynomials, recurrences, factorials, digits, Beatty sequences and prime factors",
        weight: fit::weight,
        search: |problem, work| Vec::from_iter(fit::solve(problem, work)),
    },
    Method {
        name: "the items of fixed-length tuples as separate numbers",
        weight: |problem| when(problem.inputs.iter().any(|input| decompose::fields::width(input).is_some()), 4.0),
        search: decompose::fields::search,
    },
    Method {
        name: "formulas and cases over features of lists, trees, graphs and grids",
        weight: |problem| when(has_lists(problem), 5.0),
        search: |problem, work| Vec::from_iter(decision_list::over_features(problem, work)),
    },
    Method {
        name: "sums over the items of a list",
        weight: |problem| when(has_lists(problem) && problem.target.kind == Type::Int, 1.6),
        search: |problem, work| decompose::items::search(problem, work).unwrap_or_default(),
    },
    Method {
        name: "functions of a few sufficient features",
        weight: |problem| when(has_lists(problem) && problem.depth <= SHALLOW, 1.6),
        search: |problem, work| Vec::from_iter(decompose::sufficient::search(problem, work)),
    },
    Method {
        name: "folds over a tree's children",
        weight: |problem| when(has_lists(problem) && problem.depth == 0, 0.4),
        search: |problem, work| Vec::from_iter(decompose::subtrees::search(problem, work)),
    },
    Method {
        name: "scans",
        weight: |problem| when(has_lists(problem) && problem.depth <= SHALLOW, 0.6),
        search: |problem, work| Vec::from_iter(decompose::scan::search(problem, work)),
    },
    Method {
        name: "rules that shorten a list",
        weight: |problem| when(has_lists(problem) && problem.depth == 0, 0.6),
        search: |problem, work| Vec::from_iter(decompose::rewriting::search(problem, work)),
    },
    Method {
        name: "laws of short tuples, lifted to any length",
        weight: |problem| when(has_lists(problem) && problem.depth == 0, 0.3),
        search: |problem, work| Vec::from_iter(decompose::short_tuples::search(problem, work)),
    },
    Method {
        name: "laws that read the items digit by digit",
        weight: |problem| when(has_lists(problem) && problem.depth == 0, 0.4),
        search: |problem, work| Vec::from_iter(decompose::digits::search(problem, work)),
    },
    Method {
        name: "a law after the first move",
        weight: |problem| when(problem.moves.as_ref().is_some_and(|moves| moves.to_a_loss.is_some()), 0.6),
        search: |problem, work| Vec::from_iter(decompose::first_move::search(problem, work)),
    },
    Method {
        name: "automata",
        weight: |problem| when(has_lists(problem) && problem.inputs.len() == 1, 0.2),
        search: decompose::automaton::search,
    },
    Method {
        name: "weighted automata",
        weight: |problem| when(fit::weighted::applies(problem), 0.5),
        search: fit::weighted::search,
    },
    Method {
        name: "functions of one derived quantity",
        weight: |problem| when(has_several(problem), 0.8),
        search: |problem, work| Frame::sorted(problem, work).run_on_several(decompose::quantity::search, work),
    },
    Method {
        name: "thresholds",
        weight: |problem| when(is_outcome(problem), 0.5),
        search: |problem, work| Frame::sorted(problem, work).run_on_several(decompose::threshold::search, work),
    },
    Method {
        name: "sparse losing positions",
        weight: |problem| when(is_outcome(problem), 0.8),
        search: |problem, work| Frame::sorted(problem, work).run_on_several(decompose::roots::search, work),
    },
    Method {
        name: "sums and products of independent parts",
        weight: |problem| when(has_several(problem) && !is_outcome(problem), 0.7),
        search: |problem, work| Frame::unsorted(problem, work).run_on_several(decompose::parts::search, work),
    },
    Method {
        name: "formulas and lists of cases",
        weight: |problem| when(has_several(problem), 4.5),
        search: decompose::symmetric,
    },
    Method {
        name: "formulas over digits, factors and classical sequences",
        weight: |problem| when(has_several(problem), 1.5),
        search: |problem, work| Vec::from_iter(decision_list::over_features(problem, work)),
    },
    Method {
        name: "periods that depend on parameters",
        weight: |problem| when(has_several(problem), 0.5),
        search: |problem, work| Frame::unsorted(problem, work).run_on_several(decompose::periods::search, work),
    },
    Method {
        name: "recurrences like Euclid's",
        weight: |problem| when(has_several(problem), 0.3),
        search: |problem, work| Frame::sorted(problem, work).run_on_several(decompose::descent::search, work),
    },
    Method {
        name: "values that come back",
        weight: |problem| when(is_plain(problem) && problem.depth == 0 && problem.target.kind == Type::Int, 0.6),
        search: |problem, work| Frame::unsorted(problem, work).run(decompose::repeats::search, work),
    },
    Method {
        name: "one law for each value of a parameter",
        weight: |problem| when(has_several(problem) && problem.depth <= SHALLOW, 0.4),
        search: |problem, work| Frame::unsorted(problem, work).run_on_several(decompose::lifting::search, work),
    },
    Method {
        name: "cases with a law of another kind in each",
        weight: |problem| when(has_several(problem) && problem.depth <= SHALLOW, 2.0),
        search: |problem, work| Frame::sorted(problem, work).run_on_several(decompose::cases::search, work),
    },
    Method {
        name: "short formulas",
        weight: |problem| when(is_lively_sequence(problem), 0.7),
        search: decision_list::over_inputs,
    },
    Method {
        name: "formulas over digits, factors and classical sequences",
        weight: |problem| when(is_lively_sequence(problem), 0.7),
        search: |problem, work| Vec::from_iter(decision_list::over_features(problem, work)),
    },
    Method {
        name: "laws of the derived columns",
        weight: |problem| when(!problem.hints.is_empty(), 4.0),
        search: decompose::hinted,
    },
];

fn when(applies: bool, weight: f64) -> f64 {
    if applies { weight } else { 0.0 }
}

fn has_lists(problem: &Problem) -> bool {
    problem.variables().any(|variable| matches!(variable.kind, Type::Seq(_)))
}

fn is_plain(problem: &Problem) -> bool {
    let is_small = |variable: &Variable| variable.small().is_some();
    problem.hints.is_empty() && problem.depth <= DEEPEST && problem.inputs.iter().chain([&problem.target]).all(is_small)
}

fn has_several(problem: &Problem) -> bool {
    problem.inputs.len() > 1 && is_plain(problem)
}

fn is_outcome(problem: &Problem) -> bool {
    has_several(problem) && problem.target.kind == Type::Bool
}

fn is_lively_sequence(problem: &Problem) -> bool {
    let changes = |cells: &[i64]| cells.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let is_lively = problem.target.small().is_some_and(|cells| changes(cells) >= FEWEST_CHANGES);
    is_plain(problem) && problem.inputs.len() == 1 && problem.rows() >= FEWEST_TERMS && is_lively
}

/// The methods that apply, in order, each with its weight.
pub fn applicable(problem: &Problem) -> Vec<(&'static Method, f64)> {
    METHODS.iter().map(|method| (method, (method.weight)(problem))).filter(|(_, weight)| *weight > 0.0).collect()
}

/// Whether the method's laws count only where those of the exact fitters, which come first, are far longer.
/// For one integer the fitters state their laws better.
pub fn is_last_resort(method: &Method, problem: &Problem) -> bool {
    is_lively_sequence(problem) && method.name != METHODS[0].name
}

/// The shortest law that the methods find for a sub-problem, right on all its rows.
pub fn solve(problem: &Problem, work: &mut Work) -> Option<Law> {
    let first = (problem.rows() > 0).then(|| problem.target.get(0))?;
    if (1..problem.rows()).all(|row| problem.target.get(row) == first) {
        return Some(problem.law(Expr::number(&first)?));
    }
    let methods = applicable(problem);
    let mut weight_left: f64 = methods.iter().map(|(_, weight)| weight).sum();
    let mut best: Option<(f64, Law)> = None;
    for (method, weight) in methods {
        if work.is_out()
            || best.as_ref().is_some_and(|(bits, _)| *bits <= SHORT_BITS || is_last_resort(method, problem))
        {
            break;
        }
        for mut law in work.share((weight / weight_left).min(1.0), |work| (method.search)(problem, work)) {
            simplify(&mut law);
            let bits = plain_law_bits(&law);
            if best.as_ref().is_none_or(|(least, _)| bits < *least) && problem.fits(&law, work) {
                best = Some((bits, law));
            }
        }
        weight_left -= weight;
    }
    best.map(|(_, law)| law)
}
