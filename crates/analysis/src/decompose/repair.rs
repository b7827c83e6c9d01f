//! Completing a law that fails only at a few small positions, or for the least values of one input.

use mexlab_model::law::{Binary, Expr, Law};

use super::{bounds, embed_here};
use crate::draft::Draft;
use crate::enumerate::Data;
use crate::problem::Problem;
use mexlab_model::Work;

const MOST_LISTED: usize = 6;
/// An input's first values, up to so many, may follow laws of their own.
const MOST_SPECIAL: i64 = 3;
const MOST_MISTAKES: usize = 400;

/// The law with cases for its mistakes, or else as it was.
pub fn repair(problem: &Problem, data: &Data, law: Law, work: &mut Work) -> Law {
    let wrong = problem.mistakes(&law, MOST_MISTAKES, work);
    let Some(&last) = wrong.last() else { return law };
    let mut draft = Draft::new(problem);
    let usual = embed_here(&mut draft, &law);
    if wrong.len() <= MOST_LISTED && last * 12 < problem.rows() {
        let at = |row: usize| {
            let equalities = data.point(row).into_iter().enumerate().map(|(i, x)| data.var(i).binary(Binary::Eq, x));
            equalities.reduce(|a, b| a.binary(Binary::And, b)).unwrap_or(Expr::Bool(true))
        };
        let mut wrong = wrong;
        wrong.sort_by_key(|&row| data.target[row]);
        let body = wrong.iter().rev().fold(usual, |rest, &row| at(row).choose(data.constant(data.target[row]), rest));
        return draft.finish(body);
    }
    for (input, cells) in data.columns.iter().enumerate().filter(|_| data.inputs > 1) {
        let (least, most) = bounds(cells);
        let special = wrong.iter().map(|&row| cells[row]).max().unwrap_or(least);
        if special.abs_diff(least) >= MOST_SPECIAL as u64 || most.abs_diff(special) < 4 {
            continue;
        }
        let mut body = Some(usual.clone());
        for value in (least..=special).rev().filter(|&value| wrong.iter().any(|&row| cells[row] == value)) {
            let rows: Vec<usize> = (0..cells.len()).filter(|&row| cells[row] == value).collect();
            body = body.and_then(|rest| {
                let own = work.share(0.6, |work| problem.select(&rows).solve(work))?;
                Some(data.var(input).binary(Binary::Eq, value).choose(embed_here(&mut draft, &own), rest))
            });
        }
        if let Some(body) = body {
            return draft.finish(body);
        }
    }
    law
}
