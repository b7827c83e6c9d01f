//! Deciding a claim for every size: a table first, then the prover, then the prover with discovered laws.

use mexlab_model::law::Law;
use mexlab_model::{Result, Role};
use mexlab_prove::{Proof, Verdict, prove_claim};

use super::check::{Row, check};
use super::discover::{Request, discover};
use super::view::compile_claim;
use super::{Effort, Subject};

pub struct Decided {
    /// The rows of the table on which the claim was tested first.
    pub rows: usize,
    pub decision: Decision,
}

pub enum Decision {
    Proved(Proof),
    /// With the reasoning, if the row lies beyond the table.
    Refuted(Row, Vec<String>),
    Undecided(String),
}

pub fn prove(subject: &Subject, claim: &str, effort: Effort) -> Result<Decided> {
    let game = subject.rules("prove")?;
    let quick = check(subject, claim, effort.part(0.01))?;
    let decided = |rows, decision| Ok(Decided { rows, decision });
    if let Some(row) = quick.counterexample {
        return decided(quick.rows, Decision::Refuted(row, Vec::new()));
    }
    let mut columns = subject.see(effort.budget(0.0, 0))?.whole.select(&[]);
    columns.columns.retain(|column| column.role != Role::Derived);
    let attempt = |lemmas: &[Law], share: f64| match compile_claim(claim, &columns, Some(game), &subject.limits) {
        _ if let Some(reason) = game.beyond_proof() => Decision::Undecided(reason.into()),
        Err(_) => Decision::Undecided("the claim uses a derived column; call its helper instead".into()),
        Ok(formula) => match prove_claim(formula.claim(), &game.solver, lemmas, effort.budget(share, 6_000_000)) {
            Verdict::Proved(proof) => Decision::Proved(proof),
            Verdict::Undecided { reason } => Decision::Undecided(reason),
            Verdict::Refuted { position, results, argument } => {
                let inputs = game.info().parameters.iter().cloned().zip(position);
                Decision::Refuted(inputs.chain(results).collect(), argument)
            }
        },
    };
    let mut decision = attempt(&[], 0.25);
    if matches!(decision, Decision::Undecided(_)) && game.form.is_some() {
        let lemmas: Vec<Law> = discover(subject, Request::default(), effort.part(0.35))?.laws().cloned().collect();
        if !lemmas.is_empty() {
            decision = attempt(&lemmas, 0.25);
        }
    }
    if !matches!(decision, Decision::Undecided(_)) || effort.is_over() {
        return decided(quick.rows, decision);
    }
    let long = check(subject, claim, effort.part(0.3))?;
    decided(long.rows, long.counterexample.map_or(decision, |row| Decision::Refuted(row, Vec::new())))
}
