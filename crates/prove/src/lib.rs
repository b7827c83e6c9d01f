//! Internal to mexlab, with no stable API: proofs by automata and periodicity theorems.
#![allow(dead_code)]

mod verdict;

use mexlab_form::Form;
use mexlab_lang::{Claim, Program};
use mexlab_model::law::Law;
use mexlab_model::{Budget, Evidence};

pub use verdict::{Period, Proof, Verdict};

/// Decides a claim for every row of every size. `lemmas` are laws that may help; none is trusted.
pub fn prove_claim(_claim: &Claim, _solver: &dyn Evidence, _lemmas: &[Law], _budget: Budget) -> Verdict {
    Verdict::Undecided { reason: "no method applies".into() }
}

/// Decides whether a law gives its column on every row of every size. `lemmas` are the game's other laws.
pub fn prove_law(_game: &Program, _solver: &dyn Evidence, _law: &Law, _lemmas: &[Law], _budget: Budget) -> Verdict {
    Verdict::Undecided { reason: "no method applies".into() }
}

/// The period of a result column of an octal or a finite subtraction game, if `budget.rows` heaps prove one.
pub fn find_period(_form: &Form, _solver: &dyn Evidence, _target: &str, _budget: Budget) -> Option<Period> {
    None
}
