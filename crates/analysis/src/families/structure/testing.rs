//! Running expressions over the bank on all of a problem's rows, in exact arithmetic.

use mexlab_model::Value;
use mexlab_model::law::{Binary, Evaluator, Expr, Law, Type};

use super::bank::Bank;
use super::grammar::len;
use super::sample::is_empty_list;
use crate::draft::Draft;
use crate::problem::{Problem, Variable};
use crate::work::Work;

const MOST_MISTAKES: usize = 24;

/// Evaluates an expression over the bank at the arguments of a row.
pub fn reader(problem: &Problem, bank: &Bank, body: Expr, returns: Type) -> Evaluator {
    let mut law = bank.law(&Draft::new(problem), body);
    law.main.returns = returns;
    law.evaluator()
}

/// The first rows, the last, and about `count` of those between.
pub fn spread(problem: &Problem, count: usize) -> impl Iterator<Item = usize> {
    let rows = problem.rows();
    let stride = (rows / count) | 1;
    (0..rows).filter(move |&row| row < count / 2 || row % stride == 0 || row + count / 2 >= rows)
}

/// The law with this body if it fits every row, and otherwise some rows where it fails.
/// If only rows with an empty list fail, they get a case of their own.
pub fn test(problem: &Problem, bank: &Bank, draft: &Draft, body: Expr, work: &mut Work) -> Result<Law, Vec<usize>> {
    let mut law = bank.law(draft, body);
    let wrong = mistakes(problem, &law, work);
    let Some(&first) = wrong.first() else { return Ok(law) };
    let is_culprit = |list: &&Variable| wrong.iter().all(|&row| is_empty_list(&list.get(row)));
    let Some(list) = problem.variables().find(is_culprit) else { return Err(wrong) };
    let value = match problem.target.get(first) {
        Value::Bool(truth) => Expr::Bool(truth),
        number => number.to_int().map_or(Expr::int(0), Expr::Int),
    };
    law.main.body = len(list.expr()).binary(Binary::Eq, 0).choose(value, law.main.body);
    if mistakes(problem, &law, work).is_empty() { Ok(law) } else { Err(wrong) }
}

/// Visits the rows in a scattered order, so that a wrong law fails early and on rows of many kinds.
fn mistakes(problem: &Problem, law: &Law, work: &mut Work) -> Vec<usize> {
    const STRIDE: usize = 61;
    let mut evaluator = law.evaluator();
    let mut mistakes = Vec::new();
    let rows = (0..STRIDE).flat_map(|start| (0..problem.rows()).rev().skip(start).step_by(STRIDE));
    let mut stop = usize::MAX;
    for (done, row) in rows.enumerate() {
        let steps = evaluator.steps();
        if evaluator.eval(&problem.arguments(row)) != Some(problem.target.get(row)) {
            mistakes.push(row);
            stop = stop.min(4 * done + 2000);
        }
        // The caller of the family tests the rest.
        let has_work = work.spend(200 + 30 * (evaluator.steps() - steps) as usize);
        if mistakes.len() == MOST_MISTAKES || done == stop || !has_work && done > 5000 {
            break;
        }
    }
    mistakes
}
