//! Proofs for the laws that were found, and laws that come from a theorem.

use mexlab_analysis::{Finding, periodic_law};
use mexlab_model::column::{DRAW, WIN};
use mexlab_model::law::Law;
use mexlab_model::{Result, Value, describe_position};
use mexlab_prove::{Proof, Prover, Verdict, find_period};

use super::discover::Entry;
use super::subject::Seen;
use super::{Effort, Subject};

/// Heaps that the search for a provable period may solve in the default time.
const PERIOD_ROWS: usize = 6_000_000;
/// Rows that any other proof may ask of the solver.
const PROOF_ROWS: usize = 1 << 16;
/// The share of the time for proving a column's law, and for each other law that fits as well.
const LAW_SHARE: f64 = 0.15;
const RUNNER_UP_SHARE: f64 = 0.02;

/// Hands `prove` the subject's rules, with each derived column as the table computes it.
/// `None` if there is no game file.
pub fn with_prover<T>(subject: &Subject, seen: &Seen, prove: impl FnOnce(Prover) -> T) -> Option<T> {
    let game = subject.game()?;
    let derived: Vec<_> = seen.formulas.columns.iter().map(|column| (&*column.name, column.formula.claim())).collect();
    Some(prove(Prover { rules: game.code()?.program(), solver: &game.solver, derived: &derived }))
}

/// Why no reasoning from the moves leads to the subject's table, if none does.
pub fn beyond_proof(subject: &Subject) -> Option<String> {
    let reduced = subject.modulus.as_ref().map(|_| "the prover does not work modulo a number");
    subject.game()?.beyond_proof().or(reduced).map(str::to_owned)
}

/// Whether the game is an octal or a subtraction game.
pub fn may_have_a_period(subject: &Subject) -> bool {
    let form = subject.game().and_then(|game| game.form.as_ref()).filter(|_| beyond_proof(subject).is_none());
    form.is_some_and(|form| form.octal().is_some() || form.subtraction().is_some())
}

/// The proved laws of an octal or a subtraction game, if there is one for every column asked for.
pub fn periodic_laws(subject: &Subject, target: Option<&str>, effort: Effort) -> Result<Option<Vec<Entry>>> {
    let Some((game, form)) = subject.game().and_then(|game| Some((game, game.form.as_ref()?))) else { return Ok(None) };
    if !may_have_a_period(subject) {
        return Ok(None);
    }
    let (seen, budget) = (subject.see(effort.budget(0.001, 0))?, effort.budget(0.4, PERIOD_ROWS));
    let entry = |column: &str| {
        let found = find_period(form, &game.solver, column, budget)?;
        let cell = |&value: &i64| if matches!(column, WIN | DRAW) { (value != 0).into() } else { value.into() };
        let values: Vec<Value> = found.values.iter().map(cell).collect();
        let law = periodic_law(column, &game.info().parameters[0], 0, &values, found.preperiod as i64, found.period);
        // The period only suggests the law. What is proved is the law itself.
        let Verdict::Proved(proof) = with_prover(subject, &seen, |prover| prover.law(&law, &[], budget))? else {
            return None;
        };
        let finding = Finding { target: column.into(), ..Finding::default() };
        Some(Entry { proof: Some(proof), period: Some((found.preperiod, found.period)), ..Entry::from(finding) })
    };
    let columns = seen.whole.results().map(|column| column.name.as_str());
    let entries: Option<Vec<Entry>> = columns.filter(|name| target.is_none_or(|own| own == *name)).map(entry).collect();
    Ok(entries.filter(|entries| !entries.is_empty()))
}

/// Proves what it can of the laws, and withdraws those that it refutes. Where a column's law is not proved but another
/// is, among its runners-up or in `theorems`, that one takes its place.
pub fn prove_laws(subject: &Subject, seen: &Seen, entries: &mut [Entry], theorems: Vec<Entry>, effort: Effort) {
    for theorem in theorems {
        let entry = entries.iter_mut().find(|entry| entry.target() == theorem.target());
        if let Some((entry, proof)) = entry.zip(theorem.proof) {
            entry.period = theorem.period;
            entry.adopt(proof, seen);
        }
    }
    let laws: Vec<Law> = entries.iter().filter_map(Entry::law).cloned().collect();
    with_prover(subject, seen, |prover| {
        for entry in entries {
            let others: Vec<Law> = laws.iter().filter(|law| law.target != entry.target()).cloned().collect();
            prove_entry(prover, subject, seen, entry, &others, effort);
        }
    });
}

fn prove_entry(prover: Prover, subject: &Subject, seen: &Seen, entry: &mut Entry, others: &[Law], effort: Effort) {
    let decide = |law: &Law, lemmas: &[Law], share: f64| {
        let budget = effort.budget(share, PROOF_ROWS);
        let is_whole = subject.stored.is_none() && subject.is_unfiltered();
        match is_whole.then(|| prover.law_by_table(law, &seen.viewed, budget)).flatten() {
            Some(proof) => Verdict::Proved(proof),
            None if let Some(reason) = beyond_proof(subject) => Verdict::Undecided { reason },
            None => prover.law(law, lemmas, budget),
        }
    };
    let proof_of = |law: &Law, lemmas: &[Law], share: f64| -> Option<Proof> {
        if let Verdict::Proved(proof) = decide(law, lemmas, share) { Some(proof) } else { None }
    };
    let Some(law) = entry.finding.law.as_ref().map(|found| found.law.clone()) else { return };
    match decide(&law, others, LAW_SHARE) {
        Verdict::Proved(proof) => entry.adopt(proof, seen),
        Verdict::Refuted { position, .. } if subject.is_unfiltered() => {
            let inputs: Vec<_> = seen.whole.inputs().map(|column| &column.name).collect();
            entry.withdraw(&describe_position(&inputs, &position));
        }
        Verdict::Undecided { .. } if entry.proof.is_none() => {
            let mut runners_up = entry.finding.runners_up.iter().enumerate();
            let proved = runners_up.find_map(|(at, other)| Some((at, proof_of(&other.law, others, RUNNER_UP_SHARE)?)));
            let Some((at, proof)) = proved else { return };
            let own = proof_of(&law, proof.law().map(std::slice::from_ref).unwrap_or_default(), LAW_SHARE);
            if let (None, Some(found)) = (&own, &mut entry.finding.law) {
                std::mem::swap(found, &mut entry.finding.runners_up[at]);
            }
            entry.adopt(own.unwrap_or(proof), seen);
        }
        Verdict::Refuted { .. } | Verdict::Undecided { .. } => {}
    }
}
