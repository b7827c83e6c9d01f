//! Grows the table of a function within a budget, cheap rows first.
//!
//! Rows are tried in waves, and a wave is cut into batches that each have a fresh worker and a share of the
//! work. So every row's cost, and with it the table, is the same on each run and for any number of threads.

use std::sync::Arc;

use mexlab_model::{Budget, Error, ErrorKind, Result, Table, Value, describe_position, grouped, packed};
use rayon::prelude::*;

use super::queue::Queue;
use super::{Caller, METHOD, cost};
use crate::Solved;
use crate::capacity::Capacity;
use crate::engine::Engine;
use crate::forecast::largest_size;
use crate::halt::{Attempt, Halt};
use crate::ladder::Ladder;
use crate::listing::{Listing, stretch};
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::{Nodes, Shape};

/// Up to here every size is a rung, since one step may multiply the cost by ten.
const SINGLE_STEPS_TO: u64 = 32;
/// Cheap corners are filled up to this many times the largest size that is whole.
const REACH: u64 = 4;
/// A wave holds the rows that are at most this many times less urgent than its first.
const WAVE_SPREAD: u64 = 3;
/// The forecast work of a wave stops at this, so that the deadline is seen; and that of a batch at this.
const WAVE_WORK: u64 = 400_000_000;
const BATCH_WORK: u64 = 400_000;
/// A batch may take this many times its forecast before it is put off.
const PATIENCE: u64 = 16;
/// A row that is put off after this many times the cost of its guide may be in an endless loop.
const SUSPICIOUS: u64 = 10_000;
/// Whether the function lives on a cache is tested until this much work is spent.
const TEST_CACHE_UNTIL: u64 = 4_000_000;
/// Units of work to look up a row that is listed again, and to queue a new one.
const WORK_PER_LISTED_ROW: u64 = 60;
const WORK_PER_NEW_ROW: u64 = 400;
const BYTES_PER_ROW: u64 = 256;

/// What came of one row: its answer or error, and its work. `None` if its batch stopped before it.
type Trial = Option<(Result<Value>, u64)>;

#[derive(Default)]
pub(crate) struct Growth {
    ladder: Ladder,
    /// Each row's cell holds its index in the queue.
    nodes: Option<Arc<Nodes>>,
    queue: Queue,
    spent: u64,
    solved: usize,
    /// Every row before this index has its answer.
    first_unsolved: usize,
    /// Where the top rung's new rows start, and whether one of them is solved.
    top_rung: (usize, bool),
    /// Rows gain from what earlier ones left in a cache, so one worker takes them all.
    is_cached: bool,
    has_listed_all: bool,
    granted: (usize, u64),
    table: Option<(u64, Arc<Table>)>,
    pub stopped_by: Option<Error>,
}

impl Growth {
    /// The largest size of which every row is solved, and the table, which may have rows of larger ones.
    pub fn grow(&mut self, engine: &Engine, budget: Budget) -> Result<(u64, Arc<Table>)> {
        let earlier = self.table.clone();
        if let Some(table) = earlier.clone().filter(|_| budget.rows <= self.granted.0 && budget.work <= self.granted.1)
        {
            return Ok(table);
        }
        let granted = (budget.rows.max(self.granted.0), budget.work.max(self.granted.1));
        if self.is_cached {
            // The cache died with its worker, and filling it row by row keeps recursion shallow.
            *self = Growth::default();
        }
        let meter = engine.meter(Budget { work: u64::MAX, ..budget });
        let grown = self.fill(engine, budget, &meter).and_then(|()| self.tabulate(engine));
        let grown = grown.map_err(|halt| Capacity::to_hold(engine).explain(halt, self.ladder.top().0, &meter))?;
        self.granted = granted;
        Ok(self.table.insert(earlier.filter(|earlier| earlier.1.len() >= grown.1.len()).unwrap_or(grown)).clone())
    }

    pub fn rows(&self) -> usize {
        self.table.as_ref().map_or(0, |(_, table)| table.len())
    }

    /// Whether no budget gives more rows.
    pub fn has_ended(&self) -> bool {
        self.table.is_some() && self.queue.is_idle() && (self.has_listed_all || !self.may_climb())
    }

    fn fill(&mut self, engine: &Engine, budget: Budget, meter: &Meter) -> Attempt<()> {
        let (mut caller, mut too_dear, mut can_list) = (Caller::new(engine), Vec::new(), true);
        loop {
            match meter.spend(0) {
                Err(late) if self.solved == 0 => return Err(late.into()),
                Err(_) => break,
                Ok(()) if can_list && !self.has_listed_all && self.may_climb() => {
                    can_list = self.climb(engine, budget, meter)?;
                    continue;
                }
                Ok(()) => {}
            }
            // Some table is better than none, so the first row is bound only by the limit on steps.
            let left = if self.solved == 0 { u64::MAX } else { budget.work.saturating_sub(self.spent) };
            let wave = self.next_wave(left, &mut too_dear);
            let Some(&last) = wave.last() else { break };
            let trials = self.run(engine, &mut caller, &wave, left, meter);
            self.record(engine, &wave, trials)?;
            if self.spent < TEST_CACHE_UNTIL && self.queue.rows[last].answer.is_some() {
                self.test_cache(engine, last);
            }
        }
        too_dear.into_iter().for_each(|row| self.queue.offer(row, self.queue.rows[row].cost));
        Ok(())
    }

    /// The largest size of which every row is solved.
    fn whole_size(&self) -> u64 {
        self.queue.rows.get(self.first_unsolved).map_or(self.ladder.top().0, |row| row.size.saturating_sub(1))
    }

    fn may_climb(&self) -> bool {
        let (first, has_answer) = self.top_rung;
        (has_answer || first == self.queue.rows.len())
            && self.ladder.top().0 < self.whole_size().saturating_mul(REACH).max(SINGLE_STEPS_TO)
    }

    /// Lists the next size. Gives false if the budget does not allow that.
    fn climb(&mut self, engine: &Engine, budget: Budget, meter: &Meter) -> Attempt<bool> {
        let Some(mut size) = self.ladder.next_size() else {
            self.has_listed_all = true;
            return Ok(false);
        };
        // Most of what is left is kept for the rows themselves.
        let (rows, work) = match self.ladder.rungs.is_empty() {
            true => (usize::MAX, u64::MAX),
            false => (budget.rows, budget.work.saturating_sub(self.spent) / 2),
        };
        if !self.ladder.has_stalled() {
            let top = self.ladder.top().0;
            let fits = |size| {
                let (count, listing_work) = self.ladder.forecast(size);
                count <= rows as f64 && listing_work + count * (WORK_PER_NEW_ROW / 2) as f64 <= work as f64
            };
            size = largest_size(top, if top < SINGLE_STEPS_TO { top + 1 } else { size }, fits);
            if size <= top + top / 32 {
                return Ok(false);
            }
        }
        let mut listing_work = 0;
        let listed = Listing::of(engine, size, &mut |listing| {
            listing_work = listing.work;
            meter.spend(0)?;
            let fits = listing.count <= rows && listing.work <= work;
            if fits { engine.memory.check(listing.bytes(BYTES_PER_ROW, 3)) } else { Err(Halt::OutOfMemory) }
        });
        self.spent = self.spent.saturating_add(listing_work);
        match listed {
            Ok(listing) => self.add_rung(engine, size, listing).map(|()| true),
            Err(Halt::Failed(error)) if error.kind() == ErrorKind::Input || self.solved == 0 => Err(error.into()),
            Err(Halt::Failed(error)) if error.kind() == ErrorKind::Limit => {
                (self.has_listed_all, self.stopped_by) = (true, Some(error));
                Ok(false)
            }
            Err(halt) if self.ladder.rungs.is_empty() => Err(halt),
            Err(_) => Ok(false),
        }
    }

    fn add_rung(&mut self, engine: &Engine, size: u64, listing: Listing) -> Attempt<()> {
        self.ladder.tried = Some(size);
        if !self.ladder.is_new(&listing) {
            return Ok(());
        }
        let nodes = match &self.nodes {
            Some(nodes) => nodes,
            None => self.nodes.insert(Arc::new(Nodes::new(engine.valuation(), Shape::default(), &engine.memory)?)),
        };
        let (first, mut new) = (self.queue.rows.len(), Vec::new());
        listing.visit(nodes, &mut |node, _, _| {
            if nodes.value(node).is_none() {
                nodes.set(node, (first + new.len()) as i64);
                new.push(node);
            }
        })?;
        self.queue.add(size, new.iter().map(|&node| (node, nodes.stored_key(node))));
        self.spent += listing.count as u64 * WORK_PER_LISTED_ROW + new.len() as u64 * WORK_PER_NEW_ROW;
        self.top_rung = (first, false);
        self.ladder.push(size, listing);
        Ok(())
    }

    /// The most urgent rows whose forecasts fit in what is left. Those passed over go to `too_dear`.
    fn next_wave(&mut self, left: u64, too_dear: &mut Vec<usize>) -> Vec<usize> {
        let (mut wave, mut work, mut within) = (Vec::new(), 0, u64::MAX);
        while let Some((row, priority)) = self.queue.pop(within) {
            let cost = self.queue.rows[row].cost;
            if cost > left {
                too_dear.push(row);
            } else if !wave.is_empty() && (work + cost > WAVE_WORK.min(left / 2) || self.solved == 0) {
                self.queue.offer(row, cost);
                break;
            } else {
                (work, within) = (work + cost, within.min(priority.saturating_mul(WAVE_SPREAD)));
                wave.push(row);
            }
        }
        wave
    }

    fn key(&self, row: usize) -> &[u8] {
        self.nodes.as_ref().expect("there is a row").stored_key(self.queue.rows[row].node)
    }

    fn run(&self, engine: &Engine, caller: &mut Caller, wave: &[usize], left: u64, meter: &Meter) -> Vec<Trial> {
        let try_all = |caller: &mut Caller, rows: &[usize], mut allowed: u64| {
            let try_one = |&row: &usize| {
                let (answer, work) = (allowed > 0).then(|| caller.call(self.key(row), allowed))?;
                allowed = if answer.is_ok() { allowed.saturating_sub(work) } else { 0 };
                Some((answer, work))
            };
            rows.iter().map(try_one).collect::<Vec<Trial>>()
        };
        if self.is_cached || self.solved == 0 {
            return try_all(caller, wave, left);
        }
        let forecast = |rows: &[usize]| rows.iter().map(|&row| self.queue.rows[row].cost).sum::<u64>();
        let (total, mut in_batch) = (forecast(wave), 0);
        let has_room = |&row: &usize, _: &usize| {
            in_batch += self.queue.rows[row].cost;
            in_batch < BATCH_WORK || std::mem::take(&mut in_batch) == 0
        };
        let batches: Vec<&[usize]> = wave.chunk_by(has_room).collect();
        let try_batch = |rows: &&[usize]| {
            let share = (u128::from(left) * u128::from(forecast(rows)) / u128::from(total)) as u64;
            try_all(&mut Caller::new(engine), rows, share.min(forecast(rows).saturating_mul(PATIENCE).max(BATCH_WORK)))
        };
        if batches.len() > 1 && meter.shares(total) {
            batches.par_iter().with_max_len(1).flat_map_iter(try_batch).collect()
        } else {
            batches.iter().flat_map(try_batch).collect()
        }
    }

    fn record(&mut self, engine: &Engine, wave: &[usize], trials: Vec<Trial>) -> Result<()> {
        for (&row, trial) in wave.iter().zip(trials) {
            let forecast = self.queue.rows[row].cost;
            let Some((answer, work)) = trial else {
                self.queue.offer(row, forecast);
                continue;
            };
            self.spent = self.spent.saturating_add(work);
            match answer {
                Ok(answer) => {
                    self.queue.solve(row, answer, work);
                    self.solved += 1;
                    self.top_rung.1 |= row >= self.top_rung.0;
                    self.stopped_by.take_if(|doubt| doubt.kind() == ErrorKind::Budget && row == self.first_unsolved);
                }
                Err(error) if error.kind() == ErrorKind::Budget => {
                    self.queue.offer(row, work.max(forecast).saturating_mul(2));
                    self.doubt(engine, row, work);
                }
                // The rows that wait for this one are never tried.
                Err(error) if error.kind() == ErrorKind::Limit && self.solved > 0 => self.stopped_by = Some(error),
                Err(error) => return Err(error),
            }
            while self.queue.rows.get(self.first_unsolved).is_some_and(|row| row.answer.is_some()) {
                self.first_unsolved += 1;
            }
        }
        Ok(())
    }

    /// Names the first row without an answer if it seems endless.
    fn doubt(&mut self, engine: &Engine, row: usize, work: u64) {
        let Some((guide, _)) = self.queue.rows[row].guide.filter(|_| row == self.first_unsolved) else { return };
        if !self.is_cached && work / SUSPICIOUS > self.queue.rows[guide].cost {
            let name = |row| describe_position(engine.game.info().inputs(), &packed::unpack(self.key(row), &[]));
            let (steps, before) = (grouped(work / cost::STEP), grouped(self.queue.rows[guide].cost / cost::STEP));
            let message =
                format!("{} has no answer after {steps} steps, where {} took {before}", name(row), name(guide));
            self.stopped_by = Some(Error::budget(message).with_note("Is a loop endless there? If not, raise --time."));
        }
    }

    /// A function lives on a cache if a second call with the same row costs less than half of the first.
    fn test_cache(&mut self, engine: &Engine, row: usize) {
        let mut caller = Caller::new(engine);
        let [(answer, first), (_, second)] = [(); 2].map(|()| caller.call(self.key(row), TEST_CACHE_UNTIL));
        self.spent += first + second;
        if answer.is_ok() {
            self.is_cached = 2 * second < first;
        }
    }

    /// The solved rows, in the order of `positions`.
    fn tabulate(&self, engine: &Engine) -> Attempt<(u64, Arc<Table>)> {
        let (Some((_, listing)), Some(nodes)) = (self.ladder.rungs.last(), &self.nodes) else {
            return Err(Ladder::no_rows().into());
        };
        // The laws of a sequence relate neighbours, so a sequence ends at its first gap.
        let is_sequence = engine.game.info().inputs().len() == 1 && listing.bounds().is_some();
        let mut is_wanted = vec![true; if is_sequence { self.first_unsolved } else { self.queue.rows.len() }];
        let (mut rows, mut answers, mut sizes) = (Rows::default(), Vec::new(), Vec::new());
        listing.visit(nodes, &mut |first, step, count| {
            for index in stretch(first, step, count).filter_map(|node| nodes.value(node)) {
                let row = &self.queue.rows[index as usize];
                if let Some(answer) = &row.answer
                    && is_wanted.get_mut(index as usize).is_some_and(std::mem::take)
                {
                    rows.push(row.node);
                    answers.push(answer.clone());
                    sizes.push(row.size);
                }
            }
        })?;
        let solved = Solved::new(engine, Arc::clone(nodes), rows, listing.booleans.clone(), METHOD.into());
        let solved = solved.with_answers(answers);
        Ok((self.whole_size(), Arc::new(Table { sizes, ..solved.table(0..solved.len()) })))
    }
}
