//! Ways to turn a problem into smaller ones, which go back to the whole miner through [`Problem::solve`].

pub mod automaton;
pub mod cases;
pub mod descent;
pub mod digits;
pub mod fields;
pub mod first_move;
mod frame;
pub mod items;
pub mod lifting;
mod octal;
pub mod parts;
pub mod periods;
mod product;
pub mod quantity;
mod repair;
pub mod repeats;
pub mod rewriting;
pub mod roots;
pub mod scan;
pub mod short_tuples;
pub mod subtrees;
pub mod sufficient;
pub mod threshold;

pub use frame::Frame;
use mexlab_model::Work;
use mexlab_model::law::{Expr, Law};

use crate::cost::penalty;
use crate::decision_list;
use crate::draft::Draft;
use crate::enumerate::Data;
use crate::problem::{Problem, Variable};

/// A formula that treats sorted parts alike is preferred if it has at most so many nodes.
const SYMMETRIC_NODES: usize = 11;

/// Formulas and lists of cases, with the inputs that can be exchanged put in order.
pub fn symmetric(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let frame = Frame::sorted(problem, work);
    if frame.sorts_several()
        && let Some(data) = Data::of(problem)
    {
        let share = (3.0 * Work::MILLISECOND as f64 / work.left() as f64).min(0.1);
        let bodies = work.share(share, |work| decision_list::single(&data, &data.all_rows(), work));
        if bodies.first().is_some_and(|body| body.nodes() <= SYMMETRIC_NODES && penalty(body) == 0.0) {
            return bodies.into_iter().take(2).map(|body| problem.law(body)).collect();
        }
    }
    // With one input left, the other methods stand aside, and this one's large share goes to the sequence.
    let search = |problem: &Problem, data: &Data, work: &mut Work| match data.inputs {
        1 => problem.solve(work).into_iter().collect(),
        _ => decision_list::over_inputs(problem, work),
    };
    frame.run(search, work)
}

/// Takes hints for inputs: first the hints alone, and then with the inputs that are integers.
pub fn hinted(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let integers = problem.variables().filter(|variable| variable.small().is_some());
    let choices: [Vec<Variable>; 2] = [problem.hints.clone(), integers.cloned().collect()];
    let mut laws = Vec::new();
    for (inputs, share) in choices.into_iter().zip([0.4, 1.0]) {
        let arguments: Vec<Expr> = inputs.iter().map(Variable::expr).collect();
        work.spend(problem.rows() * 30);
        let Some(inner) = problem.derive(inputs, problem.target.clone()).filter(|_| !arguments.is_empty()) else {
            continue;
        };
        let law = work.share(share, |work| Problem { depth: problem.depth, ..inner }.solve(work));
        laws.extend(law.map(|law| Draft::new(problem).compose(&law, &arguments)));
        // A hint with few values leaves few distinct rows, but the repeats are evidence too.
        if laws.is_empty() && share == 1.0 {
            let inputs = problem.variables().filter(|variable| variable.small().is_some()).cloned().collect();
            let data = Data::of(&Problem::new(inputs, problem.target.clone()));
            laws.extend(data.iter().flat_map(|data| decision_list::search(data, work)).map(|body| problem.law(body)));
        }
    }
    laws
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
