//! The way in: solve a size, grow a table, or ask about a position.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use mexlab_form::Form;
use mexlab_model::column::{ANSWER, WIN};
use mexlab_model::{
    Budget, Error, ErrorKind, Evidence, Game, Result, Table, Value, counted, describe_position, packed,
};

use crate::capacity::Capacity;
use crate::engine::{Engine, plain_shape};
use crate::fast::Rereading;
use crate::halt::Halt;
use crate::ladder::Ladder;
use crate::listing::{Listing, default_count, default_low};
use crate::meter::Meter;
use crate::questions::{Answers, Memo, Question};
use crate::storage::Nodes;
use crate::{Detail, Method, Outcome, Reader, RowFilter, Settings, Solved, function, growth, head_start};

/// How far the table has grown. Rules use one of the two ways, and the other stays empty.
#[derive(Default)]
struct Growth {
    by_sizes: growth::Growth,
    by_rows: function::Growth,
}

impl Growth {
    fn grow(&mut self, engine: &Engine, budget: Budget) -> Result<(u64, Arc<Table>)> {
        if engine.is_function() { self.by_rows.grow(engine, budget) } else { self.by_sizes.grow(engine, budget) }
    }

    fn rows(&self) -> usize {
        self.by_sizes.rows() + self.by_rows.rows()
    }
}

/// Solves one game or function. Long work runs on the current rayon pool; short work never touches it.
pub struct Solver {
    engine: Engine,
    growth: Mutex<Growth>,
    answers: Arc<Answers>,
    memo: Memo,
}

impl Solver {
    /// The form, if given, must be that of the game. Fast paths are chosen from it.
    pub fn new(game: Arc<dyn Game>, form: Option<Arc<Form>>, settings: Settings) -> Solver {
        let (growth, answers, memo) = Default::default();
        Solver { engine: Engine::new(game, form, settings), growth, answers, memo }
    }

    /// Lets rules that have no form be read again for the rows of each size, which may give them a fast path.
    #[must_use]
    pub fn with_reader(mut self, reader: Arc<dyn Reader>) -> Solver {
        let is_of_use = self.engine.settings.method == Method::Auto;
        self.engine.rereading = is_of_use.then(|| Arc::new(Rereading::new(reader)));
        self
    }

    /// A solver of the same rules whose tables have only the rows that pass the filter, and so reach further.
    pub fn keeping(&self, filter: Arc<dyn RowFilter>) -> Solver {
        let (growth, memo) = Default::default();
        Solver { engine: self.engine.keeping(filter), growth, answers: Arc::clone(&self.answers), memo }
    }

    /// A solver of the same partisan game whose tables have other columns.
    pub fn with_detail(&self, detail: Detail) -> Solver {
        Solver::new(Arc::clone(&self.engine.game), None, Settings { detail, ..self.engine.settings.clone() })
    }

    /// The rows of one size. A size with none is an error.
    pub fn solve(&self, size: u64) -> Result<Solved> {
        Ok(self.list_and_solve(size, Capacity::to_stream(&self.engine))?.1)
    }

    /// Like [`Solver::solve`], where only `win` is wanted. The rows may lack `sg` if that saves work.
    pub fn solve_for_wins(&self, size: u64) -> Result<Solved> {
        let (growth, answers, memo) = Default::default();
        let mut engine = self.engine.apart();
        engine.wins_suffice = true;
        Solver { engine, growth, answers, memo }.solve(size)
    }

    fn list_and_solve(&self, size: u64, capacity: Capacity) -> Result<(Listing, Solved)> {
        let meter = Meter::unlimited(&self.engine.settings);
        let explain = |halt| capacity.explain(halt, size, &meter);
        let (listing, early) = head_start::list(&self.engine, capacity, size, &meter).map_err(|halt| match halt {
            Halt::OutOfMemory => self.early_mistake().unwrap_or_else(|| explain(halt)),
            _ => explain(halt),
        })?;
        if listing.offered == 0 {
            return Err(Error::input(format!("positions({size}) yields no rows; try a larger --size")));
        }
        let solved = self.engine.solve(&listing, early.as_ref(), &meter);
        drop(early);
        let solved = solved.map_err(explain)?;
        meter.report(solved.len(), solved.len());
        self.answers.remember(&solved.positions, solved.len());
        Ok((listing, solved))
    }

    /// A mistake that the smallest sizes show. It is of more use than the news that a large one will not fit.
    fn early_mistake(&self) -> Option<Error> {
        let budget = Budget { rows: 1000, work: 20_000_000, deadline: None };
        Growth::default().grow(&self.engine, budget).err().filter(|error| error.kind() != ErrorKind::Budget)
    }

    /// The largest size within the budget, and its table. The work of earlier calls counts towards the budget.
    /// The smallest size that has rows is solved whatever it takes.
    /// The table of a function also has the cheap rows of larger sizes.
    pub fn grow(&self, budget: Budget) -> Result<(u64, Arc<Table>)> {
        // No lock is held while the pool works, since one of its threads may come here too. That one starts afresh.
        let mut growth = std::mem::take(&mut *self.growth());
        let grown = growth.grow(&self.engine, budget)?;
        if let Some(solved) = &growth.by_sizes.solved {
            self.answers.remember(&solved.positions, solved.len());
        }
        let mut kept = self.growth();
        if kept.rows() <= growth.rows() {
            *kept = growth;
        }
        Ok(grown)
    }

    fn growth(&self) -> MutexGuard<'_, Growth> {
        self.growth.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The overflow or limit at a larger size that ended growth, if one did.
    pub fn stopped_by(&self) -> Option<Error> {
        let growth = self.growth();
        growth.by_sizes.stopped_by.clone().or_else(|| growth.by_rows.stopped_by.clone())
    }

    /// Evidence whose table has this size, whatever the budget.
    pub fn at_size(&self, size: u64) -> AtSize<'_> {
        AtSize { solver: self, size, table: OnceLock::new() }
    }

    /// What best play gives from a sum of rows. The search is remembered, and runs on the calling thread.
    pub fn outcome(&self, sum: &[Vec<Value>], budget: Budget) -> Result<Outcome> {
        self.outcome_with(&self.memo, sum, budget)
    }

    /// Like [`Solver::outcome`], for a sum of packed positions, such as a move leaves.
    pub fn outcome_of_positions(&self, sum: &[Vec<u8>], budget: Budget) -> Result<Outcome> {
        self.question(&self.memo, budget).outcome(sum, &[])
    }

    /// The value of a sum of packed positions of a partisan game, as a form in [`Solver::values`].
    pub fn partisan_value(&self, sum: &[Vec<u8>], budget: Budget) -> Result<mexlab_partisan::Game> {
        self.question(&self.memo, budget).game(sum)
    }

    /// Who wins such a sum. For one position that can be far cheaper than its value.
    pub fn partisan_outcome(&self, sum: &[Vec<u8>], budget: Budget) -> Result<mexlab_partisan::Outcome> {
        self.question(&self.memo, budget).class(sum)
    }

    pub fn values(&self) -> &mexlab_partisan::Store {
        &self.engine.values
    }

    fn question<'a>(&'a self, memo: &'a Memo, budget: Budget) -> Question<'a> {
        Question { engine: &self.engine, answers: &self.answers, memo, budget }
    }

    /// The packed position that is played for a row.
    pub fn position(&self, row: &[Value]) -> Result<Vec<u8>> {
        let info = self.engine.game.info();
        if row.len() != info.inputs().len() {
            let (wanted, names) = (counted(info.inputs().len(), "part"), info.inputs().join(", "));
            return Err(Error::input(format!("a position has {wanted} ({names}), not {}", row.len())));
        }
        let mut position = packed::pack_like(row, self.answers.example_row(&self.engine))?;
        if info.start.is_some() {
            self.engine.game.worker().start(&position.clone(), &mut position)?;
        }
        Ok(position)
    }

    /// What a table would hold in a result column of this row.
    pub fn value(&self, column: &str, row: &[Value], budget: Budget) -> Result<Value> {
        self.value_with(&self.memo, column, row, budget)
    }

    fn value_with(&self, memo: &Memo, column: &str, row: &[Value], budget: Budget) -> Result<Value> {
        if self.engine.is_function() && column == ANSWER {
            return function::answer(&self.engine, &self.position(row)?, budget);
        }
        if self.engine.valuation().is_partisan() {
            return self.question(memo, budget).cell(column, self.position(row)?);
        }
        let value = self.outcome_with(memo, &[row], budget)?.column(column).ok_or_else(|| {
            let row = describe_position(self.engine.game.info().inputs(), row);
            Error::input(format!("there is no {column} at {row}, since play from there repeats"))
        })?;
        self.engine.reduced(value)
    }

    fn outcome_with(&self, memo: &Memo, sum: &[impl AsRef<[Value]>], budget: Budget) -> Result<Outcome> {
        let positions = sum.iter().map(|row| self.position(row.as_ref())).collect::<Result<Vec<_>>>()?;
        let parts = sum.first().filter(|_| self.engine.game.info().start.is_none()).into_iter().flat_map(AsRef::as_ref);
        let booleans: Vec<bool> = parts.map(|part| matches!(part, Value::Bool(_))).collect();
        self.question(memo, budget).outcome(&positions, &booleans)
    }
}

impl Evidence for Solver {
    fn table(&self, budget: Budget) -> Result<Arc<Table>> {
        Ok(self.grow(budget)?.1)
    }

    fn first_copied(&self) -> Option<usize> {
        self.engine.plan()?.first_copied()
    }

    fn can_grow(&self) -> bool {
        let growth = self.growth();
        !growth.by_sizes.has_ended && !growth.by_rows.has_ended()
    }

    fn sample(&self, size: u64, count: usize, budget: Budget) -> Option<(Vec<Vec<Value>>, usize)> {
        let (engine, info) = (&self.engine, self.engine.game.info());
        let spread = |rows: usize| {
            let count = count.min(rows) as u128;
            (0..count).map(move |i| ((2 * i + 1) * rows as u128 / (2 * count)) as usize)
        };
        if !engine.lists_rows() {
            let (arity, low) = (info.inputs().len() as u32, default_low(info) as usize);
            let base = usize::try_from(size).ok()?.checked_add(1)? - low;
            (default_count(info, size) < 2f64.powi(63)).then_some(())?;
            let part = |row: usize, axis: u32| Value::from((low + row / base.pow(axis) % base) as i64);
            let row = |row: usize| (0..arity).rev().map(|axis| part(row, axis)).collect();
            return Some((spread(base.pow(arity)).map(row).collect(), base.pow(arity)));
        }
        let meter = engine.meter(budget);
        let mut check = |listing: &Listing| match listing.count > budget.rows || listing.work > budget.work {
            true => Err(Halt::OutOfMemory),
            false => Capacity::to_stream(engine).check(listing).and_then(|()| Ok(meter.spend(0)?)),
        };
        let listing = Listing::of(engine, size, &mut check).ok()?;
        let nodes = Nodes::new(engine.valuation(), plain_shape(&listing), &engine.memory).ok()?;
        let rows = listing.place(&nodes, &meter.aside()).ok()?;
        let chosen = spread(rows.len()).flat_map(|row| rows.range(row..row + 1));
        let position = |row| packed::unpack(nodes.key(row, &mut Vec::new()), &listing.booleans);
        Some((chosen.map(position).collect(), rows.len()))
    }

    /// Each probe searches from nothing but the tables, so its budget does not depend on other probes.
    fn probe(&self, column: &str, position: &[Value], budget: Budget) -> Option<Value> {
        self.value_with(&if column == WIN { Memo::for_win() } else { Memo::default() }, column, position, budget).ok()
    }
}

/// A game at one size. It cannot grow, but it can be probed.
pub struct AtSize<'a> {
    solver: &'a Solver,
    size: u64,
    table: OnceLock<(Arc<Table>, String)>,
}

impl AtSize<'_> {
    /// How the table was solved, once it has been.
    pub fn method(&self) -> Option<String> {
        self.table.get().map(|(_, method)| method.clone())
    }
}

impl Evidence for AtSize<'_> {
    fn table(&self, _: Budget) -> Result<Arc<Table>> {
        if let Some((table, _)) = self.table.get() {
            return Ok(Arc::clone(table));
        }
        let engine = &self.solver.engine;
        let (listing, solved) = self.solver.list_and_solve(self.size, Capacity::to_hold(engine))?;
        let explain = |halt| Capacity::to_hold(engine).explain(halt, self.size, &Meter::unlimited(&engine.settings));
        let table = Ladder::up_to(engine, self.size, listing).table(&solved).map_err(explain)?;
        Ok(Arc::clone(&self.table.get_or_init(|| (Arc::new(table), solved.method())).0))
    }

    fn sample(&self, size: u64, count: usize, budget: Budget) -> Option<(Vec<Vec<Value>>, usize)> {
        self.solver.sample(size, count, budget)
    }

    fn probe(&self, column: &str, position: &[Value], budget: Budget) -> Option<Value> {
        self.solver.probe(column, position, budget)
    }
}
