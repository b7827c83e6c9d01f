use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use mexlab_model::{Error, Limits, Result};
use mexlab_store::ReadOptions;

use super::options::settings;
use super::query::Origin;
use super::rules::Native;
use super::{Law, Options, Query, Rules, Table, Verdict};
use crate::engine::{Playable, Script, catalogue, reading};

/// Rules that are ready to be solved: an impartial game, a partisan one, or a brute force that defines `answer`.
/// It remembers what it has solved.
///
/// Its own methods ask the usual questions, and [`Game::query`] asks any other.
#[derive(Clone)]
pub struct Game {
    pub(super) playable: Arc<Playable>,
    pub(super) limits: Limits,
    time: Option<Duration>,
}

impl Game {
    fn compile(script: Script, limits: Limits) -> Result<Game> {
        Ok(Game { playable: Arc::new(Playable::compile(script, &settings(&limits))?), limits, time: None })
    }

    /// A game file's path, a built-in name such as `nim`, `octal:0.77` or `subtraction:1,3,4`, or the path of a
    /// Parquet table that carries its rules.
    pub fn open(name: &str) -> Result<Game> {
        Game::open_with(name, &Options::default())
    }

    /// [`Game::open`] with other constants, a modulus or other limits.
    pub fn open_with(name: &str, options: &Options) -> Result<Game> {
        let limits = options.limits()?;
        let no_rules = || Error::input(format!("{name} is only a table, and has no rules"));
        let script = match catalogue::find(name, &limits)? {
            Some(script) => script,
            None if !Path::new(name).is_file() => return Err(no_rules()),
            None => {
                let stored = mexlab_store::read_path(name, &ReadOptions::default(), &limits);
                let stored = stored.map_err(|error| no_rules().with_note(error))?;
                reading::stored_script(name, &stored, &limits)?.ok_or_else(no_rules)?
            }
        };
        Game::compile(options.applied_to(script)?, limits)
    }

    /// The text of a game file.
    pub fn from_source(text: &str) -> Result<Game> {
        Game::from_source_with("game.py", text, &Options::default())
    }

    /// The text of a game file, which errors call `name`.
    pub fn from_source_with(name: &str, text: &str, options: &Options) -> Result<Game> {
        Game::compile(options.applied_to(Script::new(name, text))?, options.limits()?)
    }

    /// A game written in Rust.
    pub fn from_rules(title: &str, rules: impl Rules) -> Game {
        let playable = Arc::new(Playable::native(Arc::new(Native::new(title, rules))));
        Game { playable, limits: Limits::default(), time: None }
    }

    /// The same game, with nothing solved yet.
    pub fn restarted(&self) -> Result<Game> {
        let playable = match self.playable.script() {
            Some(script) => Playable::compile(script.clone(), &settings(&self.limits))?,
            None => Playable::native(self.playable.game.clone()),
        };
        Ok(Game { playable: Arc::new(playable), ..self.clone() })
    }

    /// Scales the budgets of work for each later call, as `--time` does. The default is ten seconds.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Game {
        Game { time: Some(time), ..self }
    }

    /// Its name in laws and reports.
    pub fn title(&self) -> &str {
        &self.playable.title
    }

    /// The text of its game file, unless it is written in Rust.
    pub fn source(&self) -> Option<&str> {
        self.playable.script().map(|script| script.text.as_str())
    }

    /// A question about it, which can be narrowed before it is asked.
    pub fn query(&self) -> Query {
        self.time.into_iter().fold(Query::new(Origin::Game(self.clone())), Query::time)
    }

    /// Solves the rows of one size.
    pub fn table(&self, size: u64) -> Result<Table> {
        self.query().size(size).table()
    }

    /// The laws that can be found, at most one for each result column.
    pub fn discover(&self) -> Result<Vec<Law>> {
        self.query().laws()
    }

    /// The law of one result column, if one can be found.
    pub fn law(&self, target: &str) -> Result<Option<Law>> {
        Ok(self.query().target(target).laws()?.pop())
    }

    /// Tests a Python expression over a row's columns on ever larger tables.
    pub fn check(&self, claim: &str) -> Result<Verdict> {
        self.query().check(claim)
    }

    /// Decides such a claim for every size, where it can.
    pub fn prove(&self, claim: &str) -> Result<Verdict> {
        self.query().prove(claim)
    }

    /// Writes charts, tables, a summary and `index.html` into a folder.
    pub fn report(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.query().report(Some(folder.as_ref()), None).map(drop)
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Game").field(&self.playable.title).finish()
    }
}
