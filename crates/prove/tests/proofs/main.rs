//! The prover on whole games, with the real compiler and solver.

mod any_length;
mod claims;
mod laws;
mod periods;
mod random;

use std::sync::Arc;

use mexlab_form::Form;
use mexlab_jit::CompiledGame;
use mexlab_model::law::Law;
use mexlab_model::{Budget, Game, Limits, RESULT_COLUMNS};
use mexlab_prove::{Prover, Verdict};
use mexlab_tablegen::{Settings, Solver};

const BUDGET: Budget = Budget { rows: 1 << 14, work: 3_000_000_000, deadline: None };

struct Subject {
    game: Arc<CompiledGame>,
    solver: Solver,
}

impl Subject {
    fn new(rules: &str) -> Subject {
        let game = Arc::new(CompiledGame::compile("game.py", rules, &[], &Limits::default()).unwrap());
        let form = Form::of(game.program()).ok().map(Arc::new);
        Subject { solver: Solver::new(game.clone(), form, Settings::default()), game }
    }

    /// The claim is a file if it defines a function.
    fn decide(&self, claim: &str, lemmas: &[Law], budget: Budget) -> Verdict {
        let columns = self.columns();
        let read = if claim.contains("def ") { mexlab_lang::Program::claim_file } else { mexlab_lang::Program::claim };
        let claim = read(self.game.program(), "claim", claim, &columns, &RESULT_COLUMNS, &Limits::default()).unwrap();
        self.prover().claim(&claim, None, lemmas, budget)
    }

    fn columns(&self) -> Vec<&str> {
        self.game.info().parameters.iter().map(String::as_str).chain(RESULT_COLUMNS).collect()
    }

    fn prover(&self) -> Prover<'_> {
        Prover { rules: self.game.program(), solver: &self.solver, derived: &[] }
    }
}

/// `proved`, `refuted at [...]`, or the reason.
fn outcome(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Proved(_) => "proved".into(),
        Verdict::Refuted { position, .. } => format!("refuted at {position:?}"),
        Verdict::Undecided { reason } => reason.clone(),
    }
}

const BOX: &str =
    "def moves(n):\n for k in range(1, n // 2 + 1): yield n - k\ndef positions(size):\n return range(1, size + 1)";
const MARK: &str = "def moves(n):\n if n > 0:\n  yield n - 1\n  yield n // 2";
const NIM: &str = "def moves(a, b, c):\n for x in range(a): yield x, b, c\n for x in range(b): yield a, x, c\n for x in range(c): yield a, b, x";
const LASKER: &str = "def moves(n):\n yield from range(n)\n for k in range(1, n // 2 + 1): yield [k, n - k]";
const KAYLES: &str = "def moves(n):\n for k in (1, 2):\n  for i in range(n - k + 1): yield [i, n - k - i]";
