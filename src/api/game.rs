use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use mexlab_model::{Error, Limits, Result};
use mexlab_tablegen::Settings;

use super::rules::Native;
use super::{Law, Rules, Table, Value};
use crate::engine::check::{Row, check};
use crate::engine::discover::Request;
use crate::engine::prove::{Decision, prove};
use crate::engine::{Effort, Playable, Script, Subject, View, catalogue, publish};

/// Rules that are ready to be solved. It remembers what it has solved.
#[derive(Clone)]
pub struct Game {
    playable: Arc<Playable>,
    seconds: f64,
}

/// The answer to a claim.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// True on every row that was tried. That is no proof.
    #[non_exhaustive]
    Holds {
        /// How many rows were tried.
        rows: usize,
    },
    /// True on every row of every size.
    #[non_exhaustive]
    Proved {
        /// The steps of the proof, for a reader.
        argument: Vec<String>,
    },
    /// Certainly false.
    #[non_exhaustive]
    Refuted {
        /// The columns of a row on which it fails.
        counterexample: Vec<(String, Value)>,
    },
    /// Neither proved nor refuted.
    #[non_exhaustive]
    Undecided {
        /// What stopped the prover.
        reason: String,
    },
}

impl Game {
    fn new(playable: Playable) -> Game {
        Game { playable: Arc::new(playable), seconds: Effort::DEFAULT_SECONDS }
    }

    /// A game file's path, a built-in name such as `nim`, `octal:0.77` or `subtraction:1,3,4`.
    pub fn open(name: &str) -> Result<Game> {
        let script = catalogue::find(name, &Limits::default())?;
        let script =
            script.ok_or_else(|| Error::input(format!("{name} is a table, not a game; Table::read opens it")))?;
        Playable::compile(script, &Settings::default()).map(Game::new)
    }

    /// The text of a game file.
    pub fn from_source(text: &str) -> Result<Game> {
        Playable::compile(Script::new("game.py", text), &Settings::default()).map(Game::new)
    }

    /// A game written in Rust.
    pub fn from_rules(title: &str, rules: impl Rules) -> Game {
        Game::new(Playable::native(Arc::new(Native::new(title, rules))))
    }

    /// Scales the budgets of work for each later call, as `--time` does. The default is ten seconds.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Game {
        Game { seconds: time.as_secs_f64(), ..self }
    }

    fn subject(&self, size: Option<u64>) -> Subject {
        Subject::of_game(self.playable.clone(), size, View::default(), Limits::default())
    }

    /// Solves the rows of one size.
    pub fn table(&self, size: u64) -> Result<Table> {
        let budget = mexlab_model::Budget { rows: usize::MAX, work: u64::MAX, deadline: None };
        Ok(Table(self.subject(Some(size)).see(budget)?.viewed))
    }

    /// The laws that can be found, at most one for each result column.
    pub fn discover(&self) -> Result<Vec<Law>> {
        Law::discover(&self.subject(None), None, Effort::of(self.seconds))
    }

    /// The law of one result column, if one can be found.
    pub fn law(&self, target: &str) -> Result<Option<Law>> {
        Ok(Law::discover(&self.subject(None), Some(target), Effort::of(self.seconds))?.pop())
    }

    /// Tests a Python expression over a row's columns on ever larger tables.
    pub fn check(&self, claim: &str) -> Result<Verdict> {
        let checked = check(&self.subject(None), claim, Effort::of(self.seconds))?;
        Ok(checked.counterexample.map_or(Verdict::Holds { rows: checked.rows }, refuted))
    }

    /// Decides such a claim for every size, where it can.
    pub fn prove(&self, claim: &str) -> Result<Verdict> {
        Ok(match prove(&self.subject(None), claim, Effort::of(self.seconds))?.decision {
            Decision::Proved(proof) => Verdict::Proved { argument: proof.argument() },
            Decision::Refuted(row, _) => refuted(row),
            Decision::Undecided(reason) => Verdict::Undecided { reason },
        })
    }

    /// Writes charts, tables, a summary and `index.html` into a folder.
    pub fn report(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = publish::open_folder(folder.as_ref(), Default::default())?;
        publish::report(
            &self.subject(None),
            Request::default(),
            None,
            Default::default(),
            &folder,
            Effort::of(self.seconds),
        )
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Game").field(&self.playable.title).finish()
    }
}

fn refuted(row: Row) -> Verdict {
    Verdict::Refuted { counterexample: row.into_iter().map(|(name, value)| (name, Value(value))).collect() }
}
