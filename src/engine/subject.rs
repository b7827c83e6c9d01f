//! What a command works on: a game, a fixed table, or a stored table with its game; seen through a view.

use std::sync::{Arc, Mutex, PoisonError};

use mexlab_model::{Budget, Error, Evidence, Genre, Int, Limits, Provenance, Result, Table, Value, column};
use mexlab_tablegen::{Solved, Solver};

use super::game::narrowed;
use super::lookup::Lookup;
use super::steering::InputFilter;
use super::view::Compiled;
use super::{Playable, View};

pub struct Subject {
    pub title: String,
    pub game: Option<Arc<Playable>>,
    /// The rows, unless the game gives them.
    pub stored: Option<Arc<Table>>,
    /// The one size to solve. Without it the table grows.
    pub size: Option<u64>,
    pub view: View,
    /// Where the stored rows came from.
    pub provenance: Option<Provenance>,
    pub limits: Limits,
    /// The results are residues modulo this, from `--mod` or `MOD`.
    pub modulus: Option<Int>,
    /// Grows only the rows that the filter keeps: see [`Subject::steered`].
    steered: Option<Solver>,
    last: Mutex<Option<Seen>>,
}

/// One table, before and after the view.
#[derive(Clone)]
pub struct Seen {
    pub whole: Arc<Table>,
    pub formulas: Arc<Compiled>,
    pub viewed: Arc<Table>,
}

impl Subject {
    fn new(title: String, game: Option<Arc<Playable>>, view: View, limits: Limits) -> Subject {
        let modulus = game.as_ref().and_then(|game| game.modulus.clone());
        let (stored, size, provenance, steered, last) = Default::default();
        Subject { title, game, stored, size, view, provenance, limits, modulus, steered, last }
    }

    pub fn of_game(game: Arc<Playable>, size: Option<u64>, view: View, limits: Limits) -> Subject {
        let view = view.with_features(Some(&game));
        Subject { size, ..Subject::new(game.title.clone(), Some(game), view, limits) }
    }

    pub fn of_table(mut table: Table, game: Option<Arc<Playable>>, view: View, limits: Limits) -> Subject {
        // The game's `FEATURES` are computed again, so that laws can use them.
        let features = game.as_deref().and_then(Playable::code).map(|code| code.features()).unwrap_or_default();
        table.columns.retain(|column| !features.contains(&column.name));
        let view = view.with_features(game.as_deref());
        let subject = Subject::new(table.title.clone(), game, view, limits);
        Subject { stored: Some(Arc::new(table)), ..subject }
    }

    /// Takes the results of a stored table modulo `--mod`. A game gets that through its [`super::Script`].
    pub fn with_modulus(mut self, wanted: Option<u64>) -> Result<Subject> {
        let stored = self.provenance.as_ref().and_then(|provenance| provenance.modulus);
        self.modulus = narrowed(narrowed(self.modulus, stored)?, wanted)?;
        if let (Some(table), Some(modulus), Some(_)) = (&mut self.stored, &self.modulus, wanted) {
            Arc::make_mut(table).reduce(modulus)?;
        }
        self.provenance.iter_mut().for_each(|provenance| provenance.modulus = wanted.or(stored));
        Ok(self)
    }

    /// Spends no budget on rows that the filter drops for their inputs alone. They are then missing from
    /// [`Seen::whole`] too, so this does not suit a claim that calls for the results of other rows.
    #[must_use]
    pub fn steered(self) -> Subject {
        let game = self.game().filter(|_| self.stored.is_none() && self.size.is_none() && self.view.filter.is_some());
        let filter = game.and_then(|game| InputFilter::of(&self.view, game, &self.limits));
        Subject { steered: game.zip(filter).map(|(game, filter)| game.solver.keeping(Arc::new(filter))), ..self }
    }

    /// The same game and view, with no fixed size.
    pub fn growing(&self) -> Subject {
        Subject::new(self.title.clone(), self.game.clone(), self.view.clone(), self.limits.clone())
    }

    /// What grows the table.
    fn solver(&self) -> Option<&Solver> {
        self.steered.as_ref().or(self.game().map(|game| &game.solver))
    }

    /// The limit or the doubt that stopped the table's growth, if one did.
    pub fn stopped_by(&self) -> Option<Error> {
        self.solver()?.stopped_by()
    }

    pub fn game(&self) -> Option<&Playable> {
        self.game.as_deref()
    }

    /// The game, for a command that cannot do without one.
    pub fn rules(&self, command: &str) -> Result<&Playable> {
        if command == "move" && self.game().is_some_and(|game| game.info().genre == Genre::Function) {
            return Err(Error::input(format!("move needs a game, and {} is a brute force with no moves", self.title)));
        }
        self.game().ok_or_else(|| {
            Error::input(format!(
                "{command} needs the rules of a game, and {} is only a table; give it a game file",
                self.title
            ))
        })
    }

    /// Whether a law for the rows is meant for all of the game's rows.
    pub fn is_unfiltered(&self) -> bool {
        self.view.filter.is_none() && !self.is_excerpt()
    }

    /// Whether a filter chose the stored rows.
    fn is_excerpt(&self) -> bool {
        self.provenance.as_ref().is_some_and(|provenance| provenance.filter.is_some())
    }

    /// Uses the rows before the view.
    fn with_source<T>(&self, with: impl FnOnce(&dyn Evidence) -> T) -> T {
        match (&self.stored, self.solver(), self.size) {
            (Some(table), ..) => with(table),
            (None, Some(solver), Some(size)) => with(&solver.at_size(size)),
            (None, Some(solver), None) => with(solver),
            (None, None, _) => with(&Arc::new(Table::default())),
        }
    }

    pub fn last(&self) -> Option<Seen> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The largest table within the budget.
    pub fn see(&self, budget: Budget) -> Result<Seen> {
        let last = self.last();
        if let Some(last) = last.as_ref().filter(|_| !self.can_grow()) {
            return Ok(last.clone());
        }
        let whole = self.with_source(|source| source.table(budget))?;
        if let Some(last) = last.filter(|last| last.whole.len() == whole.len() && last.whole.names() == whole.names()) {
            return Ok(last);
        }
        let formulas = Arc::new(self.view.compile(&whole, self.game(), &self.limits)?);
        let viewed = match self.view.is_empty() {
            true => whole.clone(),
            false => Arc::new(formulas.apply(Table::clone(&whole), &Lookup::new(&whole, self.game()))?),
        };
        let seen = Seen { whole, formulas, viewed };
        *self.last.lock().unwrap_or_else(PoisonError::into_inner) = Some(seen.clone());
        Ok(seen)
    }

    /// The game's rows of one size, of which only the `target` is wanted if there is one.
    pub fn solve(&self, game: &Playable, size: u64, target: Option<&str>) -> Result<Solved> {
        let wins_suffice = target == Some(column::WIN) && self.view.is_empty();
        if wins_suffice { game.solver.solve_for_wins(size) } else { game.solver.solve(size) }
    }

    /// Hands the rows of one size to `take` in parts, so that a huge table is never held whole.
    pub fn stream(&self, solved: &Solved, mut take: impl FnMut(Table) -> Result<()>) -> Result<()> {
        let formulas = self.view.compile(&solved.table(0..0), self.game(), &self.limits)?;
        let step = if formulas.calls_columns() { solved.len().max(1) } else { 1 << 18 };
        for start in (0..solved.len()).step_by(step) {
            let part = Table { title: self.title.clone(), ..solved.table(start..solved.len().min(start + step)) };
            take(if self.view.is_empty() {
                part
            } else {
                formulas.apply(part.clone(), &Lookup::new(&part, self.game()))?
            })?;
        }
        Ok(())
    }
}

impl Evidence for Subject {
    fn table(&self, budget: Budget) -> Result<Arc<Table>> {
        Ok(self.see(budget)?.viewed)
    }

    fn can_grow(&self) -> bool {
        self.with_source(|source| source.can_grow())
    }

    fn sample(&self, size: u64, count: usize, budget: Budget) -> Option<(Vec<Vec<Value>>, usize)> {
        self.solver().filter(|_| !self.is_excerpt())?.sample(size, count, budget)
    }

    /// A position that the filter would drop has no value.
    fn probe(&self, column: &str, position: &[Value], budget: Budget) -> Option<Value> {
        let game = self.game().filter(|_| !self.is_excerpt())?;
        if self.view.filter.is_none() && self.view.columns.iter().all(|(derived, _)| derived != column) {
            return game.solver.probe(column, position, budget);
        }
        let seen = self.last().filter(|seen| !seen.formulas.calls_columns())?;
        let row = Lookup::row_at(&seen.whole, &game.solver, position, budget)?;
        let viewed = seen.formulas.apply(row.clone(), &Lookup::new(&row, None)).ok()?;
        viewed.find(column).filter(|_| !viewed.is_empty()).map(|column| column.data.get(0))
    }
}
