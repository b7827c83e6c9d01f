//! Laws for positions of several integers and booleans.

mod cases;
mod descent;
mod fraction;
mod frame;
mod lifting;
mod mend;
mod parts;
mod periods;
mod product;
mod quantity;
mod roots;
mod threshold;

use mexlab_model::law::{Expr, Law, Type};

use super::Family;
use crate::draft::Draft;
use crate::formula::{self, Data};
use crate::problem::{Problem, Variable};
use crate::work::Work;
use frame::Frame;

/// On a shorter sequence, an enumerated formula is too likely to fit by chance.
const FEWEST_TERMS: usize = 200;
const FEWEST_CHANGES: usize = 12;
const DEEPEST: u32 = 3;

/// The last resort for one integer: the families made for sequences state their laws better.
pub const ENUMERATED_SEQUENCE: &str = "short formulas";

/// The quick and exact ones come first, since a sub-problem stops at the first short law.
pub const FAMILIES: &[Family] = &[
    Family {
        name: "functions of one derived quantity",
        weight: 0.8,
        applies: has_several,
        search: |problem, work| Frame::sorted(problem, work).run_on_several(quantity::search, work),
    },
    Family {
        name: "thresholds",
        weight: 0.5,
        applies: is_outcome,
        search: |problem, work| Frame::sorted(problem, work).run_on_several(threshold::search, work),
    },
    Family {
        name: "sparse losing positions",
        weight: 0.8,
        applies: is_outcome,
        search: |problem, work| Frame::sorted(problem, work).run_on_several(roots::search, work),
    },
    Family {
        name: "sums and products of independent parts",
        weight: 0.7,
        applies: |problem| has_several(problem) && !is_outcome(problem),
        search: |problem, work| Frame::unsorted(problem, work).run_on_several(parts::search, work),
    },
    Family { name: "formulas and lists of cases", weight: 4.5, applies: has_several, search: formulas },
    Family {
        name: "periods that depend on parameters",
        weight: 0.5,
        applies: has_several,
        search: |problem, work| Frame::unsorted(problem, work).run_on_several(periods::search, work),
    },
    Family {
        name: "recurrences like Euclid's",
        weight: 0.3,
        applies: has_several,
        search: |problem, work| Frame::sorted(problem, work).run_on_several(descent::search, work),
    },
    Family {
        name: "one law for each value of a parameter",
        weight: 0.4,
        applies: |problem| has_several(problem) && problem.depth <= 1,
        search: |problem, work| Frame::unsorted(problem, work).run_on_several(lifting::search, work),
    },
    Family {
        name: "cases with a law of another kind in each",
        weight: 2.0,
        applies: |problem| has_several(problem) && problem.depth <= 1,
        search: |problem, work| Frame::sorted(problem, work).run_on_several(cases::search, work),
    },
    Family {
        name: ENUMERATED_SEQUENCE,
        weight: 0.7,
        applies: |problem| is_plain(problem) && problem.inputs.len() == 1 && is_lively(problem),
        search: enumerated,
    },
    Family {
        name: "laws of the derived columns",
        weight: 4.0,
        applies: |problem| !problem.hints.is_empty(),
        search: hinted,
    },
];

fn is_plain(problem: &Problem) -> bool {
    problem.hints.is_empty()
        && problem.depth <= DEEPEST
        && problem.inputs.iter().chain([&problem.target]).all(|variable| variable.small().is_some())
}

/// Whether a sequence is long, and changes often enough that a formula which fits is no accident.
fn is_lively(problem: &Problem) -> bool {
    let changes = |cells: &[i64]| cells.windows(2).filter(|pair| pair[0] != pair[1]).count();
    problem.rows() >= FEWEST_TERMS && problem.target.small().is_some_and(|cells| changes(cells) >= FEWEST_CHANGES)
}

fn has_several(problem: &Problem) -> bool {
    problem.inputs.len() > 1 && is_plain(problem)
}

fn is_outcome(problem: &Problem) -> bool {
    has_several(problem) && problem.target.kind == Type::Bool
}

fn enumerated(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let bodies = Data::of(problem).map(|data| formula::search(&data, work));
    bodies.into_iter().flatten().map(|body| problem.law(body)).collect()
}

fn formulas(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let frame = Frame::sorted(problem, work);
    if frame.sorts_several()
        && let Some(data) = Data::of(problem)
    {
        // A formula that treats the parts alike reads better than one in their sorted order.
        let share = (3.0 * Work::MILLISECOND as f64 / work.left() as f64).min(0.1);
        let bodies = work.share(share, |work| formula::single(&data, &data.all_rows(), work));
        if bodies.first().is_some_and(|body| body.nodes() <= 11 && formula::strain(body) == 0.0) {
            return bodies.into_iter().take(2).map(|body| problem.law(body)).collect();
        }
    }
    // With one input left, the other families stand aside, and this one's large share goes to the sequence.
    let search = |problem: &Problem, data: &Data, work: &mut Work| match data.inputs {
        1 => super::solve(problem, work).into_iter().collect(),
        _ => enumerated(problem, work),
    };
    frame.run(search, work)
}

/// Takes hints for inputs: first the hints alone, and then with the inputs that are integers.
fn hinted(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let integers = problem.variables().filter(|variable| variable.small().is_some());
    let choices: [Vec<Variable>; 2] = [problem.hints.clone(), integers.cloned().collect()];
    let mut laws = Vec::new();
    for (inputs, share) in choices.into_iter().zip([0.4, 1.0]) {
        let arguments: Vec<Expr> = inputs.iter().map(Variable::expr).collect();
        work.spend(problem.rows() * 30);
        let Some(inner) = problem.derive(inputs, problem.target.clone()).filter(|_| !arguments.is_empty()) else {
            continue;
        };
        let law = work.share(share, |work| super::solve(&Problem { depth: problem.depth, ..inner }, work));
        laws.extend(law.map(|law| Draft::new(problem).compose(&law, &arguments)));
        // A hint with few values leaves few distinct rows, but the repeats are evidence too.
        if laws.is_empty() && share == 1.0 {
            let inputs = problem.variables().filter(|variable| variable.small().is_some()).cloned().collect();
            let data = Data::of(&Problem::new(inputs, problem.target.clone()));
            laws.extend(data.iter().flat_map(|data| formula::search(data, work)).map(|body| problem.law(body)));
        }
    }
    laws
}

/// Conditions, each with a law that is right on every row that meets it. The most telling come first.
pub fn partial_laws(problem: &Problem, work: &mut Work) -> Vec<(Law, Law)> {
    let rules = Data::of(problem).filter(|data| data.inputs > 0).map(|data| formula::rules(&data, work));
    rules.into_iter().flatten().map(|(rule, _)| (problem.law(rule.condition()), problem.law(rule.value))).collect()
}

/// A sub-problem's law at the same inputs, as an expression in the draft.
fn embed_here(draft: &mut Draft, law: &Law) -> Expr {
    let arguments: Vec<Expr> = law.main.parameters.iter().map(|(name, _)| Expr::Var(name.clone())).collect();
    draft.embed(law, &arguments)
}

/// The inputs but one.
fn without(problem: &Problem, input: usize) -> Vec<Variable> {
    [&problem.inputs[..input], &problem.inputs[input + 1..]].concat()
}

fn bounds(cells: &[i64]) -> (i64, i64) {
    cells.iter().fold((i64::MAX, i64::MIN), |(least, most), &cell| (least.min(cell), most.max(cell)))
}
