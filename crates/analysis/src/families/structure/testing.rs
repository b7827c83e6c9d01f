//! Running expressions over the bank on all of a problem's rows, in exact arithmetic.

use mexlab_model::Value;
use mexlab_model::law::{Binary, Evaluator, Expr, Law, Type};
use rustc_hash::FxHashSet;

use super::bank::Bank;
use super::grammar::len;
use super::sample::is_empty_list;
use crate::cost::law_bits;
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

/// Whether a law for some features is short enough to be believed.
///
/// A table of tuples has many rows but few values of any one feature, and its unseen rows add only one
/// or two more. So the values that each feature takes are the evidence, and the rows are not.
pub fn is_supported(law: &Law, inputs: &[Variable]) -> bool {
    const FREE_BITS: f64 = 25.0;
    const BITS_FOR_VALUE: f64 = 4.0;
    let is_read = |input: &&Variable| law.main.expressions().iter().any(|e| e.mentions(&input.name));
    let values = |input: &Variable| (0..input.rows()).map(|row| input.get(row)).collect::<FxHashSet<_>>().len();
    let fewest = inputs.iter().filter(is_read).map(values).filter(|&count| count > 2).min();
    fewest.is_none_or(|count| law_bits(law) <= FREE_BITS + BITS_FOR_VALUE * count as f64)
}

/// The first rows, the last, and as many of those between as suit the work that is left.
pub fn spread(problem: &Problem, work: &Work) -> impl Iterator<Item = usize> + use<> {
    let (rows, count) = (problem.rows(), (work.left() / 8000).clamp(1000, 1 << 16) as usize);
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
