//! Deciding a claim for every size: a table first, then the prover, then the prover with discovered laws.

use mexlab_model::column::SCORE;
use mexlab_model::law::Law;
use mexlab_model::{Play, Result};
use mexlab_prove::{Proof, Prover, Verdict};

use super::check::{Row, test, test_growing};
use super::discover::{Request, discover};
use super::theorems::{beyond_proof, with_prover};
use super::view::compile_claim;
use super::{Effort, Subject};

/// Rows that a proof may ask of the solver. A period can take millions.
const PROOF_ROWS: usize = 6_000_000;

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

/// The claim is about the rows that pass the subject's filter, and it reads the same columns as in `check`.
pub fn prove(subject: &Subject, claim: &str, effort: Effort) -> Result<Decided> {
    subject.rules("prove")?;
    let quick = test_growing(subject, claim, effort.part(0.01))?;
    let decided = |rows, decision| Ok(Decided { rows, decision });
    if let Some(row) = quick.counterexample {
        return decided(quick.rows, Decision::Refuted(row, Vec::new()));
    }
    let mut decision = attempt(subject, claim, &[], effort)?;
    if matches!(decision, Decision::Undecided(_)) && beyond_proof(subject).is_none() {
        let mut unfiltered = subject.growing();
        unfiltered.view.filter = None;
        // In a scoring game only the scores can carry an induction.
        let is_scoring = subject.game().is_some_and(|game| game.info().play == Play::Scoring);
        let request = Request { target: is_scoring.then_some(SCORE), ..Request::default() };
        let lemmas: Vec<Law> = discover(&unfiltered, request, effort.part(0.5))?.laws().cloned().collect();
        if !lemmas.is_empty() {
            decision = attempt(subject, claim, &lemmas, effort)?;
        }
    }
    if !matches!(decision, Decision::Undecided(_)) || effort.is_over() {
        return decided(quick.rows, decision);
    }
    let long = test_growing(subject, claim, effort.part(0.3))?;
    decided(long.rows, long.counterexample.map_or(decision, |row| Decision::Refuted(row, Vec::new())))
}

fn attempt(subject: &Subject, claim: &str, lemmas: &[Law], effort: Effort) -> Result<Decision> {
    let (seen, budget) = (subject.see(effort.budget(0.0, 0))?, effort.budget(0.25, PROOF_ROWS));
    let formula = compile_claim(claim, &seen.viewed, subject.game(), &subject.limits)?;
    let filter = seen.formulas.filter.as_ref().map(|filter| filter.claim());
    let holds = || test(subject, &seen, &formula, budget).is_ok_and(|tested| tested.is_whole_and_true());
    let decide = |prover: Prover| match prover.claim_by_table(formula.claim(), filter, &seen.whole, holds, budget) {
        Some(proof) => Verdict::Proved(proof),
        None if let Some(reason) = beyond_proof(subject) => Verdict::Undecided { reason },
        None => prover.claim(formula.claim(), filter, lemmas, budget),
    };
    Ok(match with_prover(subject, &seen, decide) {
        None => Decision::Undecided(beyond_proof(subject).unwrap_or_default()),
        Some(Verdict::Proved(proof)) => Decision::Proved(proof),
        Some(Verdict::Undecided { reason }) => Decision::Undecided(reason),
        Some(Verdict::Refuted { position, results, argument }) => {
            let inputs = seen.whole.inputs().map(|column| column.name.clone());
            Decision::Refuted(inputs.zip(position).chain(results).collect(), argument)
        }
    })
}
