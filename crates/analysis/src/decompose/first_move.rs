//! Games whose law is plain only once a move has been made: the positions that a move can reach have a law,
//! and any other is won if some first move leads to a loss.

use mexlab_model::Work;
use mexlab_model::column::WIN;
use mexlab_model::law::{Expr, LAW, Law};

use crate::draft::Draft;
use crate::problem::Problem;

/// If more of the rows than this can be reached, narrowing to them gains nothing.
const MOST_REACHED: f64 = 0.6;
const FEWEST_REACHED: usize = 30;

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let moves = problem.moves.as_ref().filter(|_| *problem.target.name == *WIN && problem.hints.is_empty())?;
    let mut body = moves.to_a_loss.clone()?;
    let mut reached = Vec::from_iter(moves.pairs.iter().map(|&(_, to)| to as usize));
    reached.sort_unstable();
    reached.dedup();
    let listed = moves.pairs.last()?.0 as f64;
    (reached.len() >= FEWEST_REACHED && (reached.len() as f64) < MOST_REACHED * listed).then_some(())?;
    let mut draft = Draft::new(problem);
    let name = draft.adopt("wins_later", &problem.select(&reached).solve(work)?);
    body.rewrite(&mut |e| {
        if let Expr::Call(callee, _) = e
            && **callee == *LAW
        {
            *callee = name.clone();
        }
    });
    Some(draft.finish(body))
}
