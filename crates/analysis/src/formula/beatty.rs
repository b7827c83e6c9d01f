//! The pairs of Wythoff's game and its relatives, in which the larger pile gains on the smaller by a step.
//!
//! Two Beatty sequences that share out the integers and differ by `step * m` are fixed by the step
//! alone: the smaller is `floor(m * (2 - step + sqrt(step^2 + 4)) / 2)`.

use mexlab_model::law::{Binary, Expr, Unary};

use super::bank::Bank;
use super::lanes::{LANES, Lanes};
use crate::simplify::plus;
use crate::work::Work;

const STEP_LEVEL: usize = 5;
const MOST_STEPS: usize = 20;
const INDEX_LEVEL: usize = 8;

/// Formulas that give the target on the sample as either sequence, with terms for the index and the step.
pub fn formulas(bank: &Bank, work: &mut Work) -> Vec<Expr> {
    let constants = (1..=3).map(|step| (Expr::int(step.into()), [step; LANES]));
    let terms = (0..bank.up_to(STEP_LEVEL)).filter(|&term| bank.terms[term].range.0 > 0);
    let slope = |step: i32| (2.0 - f64::from(step) + (f64::from(step).powi(2) + 4.0).sqrt()) / 2.0;
    let steps = constants.chain(terms.take(MOST_STEPS).map(|term| (bank.expr(term), bank.values[term])));
    let steps: Vec<_> = steps.map(|(step, values)| (step, values, values.map(slope))).collect();
    let mut found = Vec::new();
    for index in (0..bank.up_to(INDEX_LEVEL)).filter(|&term| bank.terms[term].range.0 >= 0) {
        for (step, values, slopes) in &steps {
            for is_larger in [false, true] {
                if let Some(shift) = shift(&bank.values[index], values, slopes, is_larger, &bank.target) {
                    found.push(plus(formula(bank.expr(index), step.clone(), is_larger), shift));
                }
            }
        }
        if !work.spend(6 * steps.len()) || found.len() > 8 {
            break;
        }
    }
    found
}

fn shift(indices: &Lanes, steps: &Lanes, slopes: &[f64; LANES], is_larger: bool, target: &Lanes) -> Option<i64> {
    let gap = |lane: usize| {
        let gain = if is_larger { i64::from(indices[lane]) * i64::from(steps[lane]) } else { 0 };
        i64::from(target[lane]) - (f64::from(indices[lane]) * slopes[lane]) as i64 - gain
    };
    Some(gap(0)).filter(|first| first.abs() <= 3 && (1..LANES).all(|lane| gap(lane) == *first))
}

fn formula(index: Expr, step: Expr, is_larger: bool) -> Expr {
    let square = index.clone().binary(Binary::Pow, 2);
    let (slope, radicand) = match step.as_i64() {
        Some(step) => (Expr::int(if is_larger { 2 + step } else { 2 - step }), Expr::int(step * step + 4)),
        None => {
            (if is_larger { step.clone() + 2 } else { Expr::int(2) - step.clone() }, step.binary(Binary::Pow, 2) + 4)
        }
    };
    (slope * index + (radicand * square).unary(Unary::Isqrt)) / 2
}
