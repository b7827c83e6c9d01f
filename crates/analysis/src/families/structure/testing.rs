//! Running expressions over the bank on all of a problem's rows, in exact arithmetic.

use std::collections::BTreeMap;

use mexlab_model::Value;
use mexlab_model::law::{Binary, Evaluator, Expr, Law, Type};
use rustc_hash::FxHashMap;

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

#[cfg(test)]
mod tests {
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
