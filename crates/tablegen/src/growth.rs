//! Grows a table through a ladder of sizes, as far as a budget allows.
//!
//! Every decision rests on counted work, so the ladder is the same on each run and for any number of threads.

use std::sync::Arc;

use mexlab_model::{Budget, Error, ErrorKind, Result, Table};

use crate::Solved;
use crate::capacity::Capacity;
use crate::engine::Engine;
use crate::forecast::{Forecast, largest_size};
use crate::halt::{Attempt, Halt};
use crate::ladder::Ladder;
use crate::listing::Listing;
use crate::meter::Meter;

/// Growth aims at this share of the work, since a size that overruns it is lost.
const AIM: f64 = 0.9;
/// The most by which one rung multiplies the work, unless it adds only 1 to the size.
const WORK_RATIO: f64 = 4.0;
/// A last rung that adds less than this share of the rows is not worth listing them all again.
const LEAST_GAIN: f64 = 1.03;
/// With fewer rows than this, a limit that stops growth is reported: it is likely a mistake in the rules.
const FEW_ROWS: usize = 16;

#[derive(Default)]
pub(crate) struct Growth {
    ladder: Ladder,
    pub solved: Option<Arc<Solved>>,
    table: Option<Arc<Table>>,
    /// The work of solving, without listing, from nothing to each rung.
    work: Forecast,
    solving_work: u64,
    listing_work: u64,
    /// A rung was given up, and which of its positions got solved is chance. So the next starts afresh.
    is_tainted: bool,
    /// The largest rows and work that were granted.
    granted: (usize, u64),
    /// No budget gives more rows.
    pub has_ended: bool,
    /// The limit or the doubt that stopped growth, if one did.
    pub stopped_by: Option<Error>,
}

impl Growth {
    pub fn grow(&mut self, engine: &Engine, budget: Budget) -> Result<(u64, Arc<Table>)> {
        if self.solved.is_none() || budget.rows > self.granted.0 || budget.work > self.granted.1 {
            self.climb(engine, budget)?;
            self.granted = (budget.rows.max(self.granted.0), budget.work.max(self.granted.1));
        }
        let size = self.ladder.top().0;
        let solved = self.solved.as_ref().ok_or_else(Ladder::no_rows)?;
        if self.table.is_none() {
            let explain = |halt| Capacity::to_hold(engine).explain(halt, size, &Meter::unlimited(&engine.settings));
            self.table = Some(Arc::new(self.ladder.table(solved).map_err(explain)?));
        }
        Ok((size, Arc::clone(self.table.as_ref().expect("it was just made"))))
    }

    pub fn rows(&self) -> usize {
        self.solved.as_ref().map_or(0, |solved| solved.len())
    }

    fn climb(&mut self, engine: &Engine, budget: Budget) -> Result<()> {
        if self.is_tainted {
            self.solving_work = 0;
        }
        // Sizes from here on are known to be too large to list.
        let mut ceiling = u64::MAX;
        while !self.has_ended {
            let Some(wanted) = self.ladder.next_size() else {
                self.has_ended = true;
                break;
            };
            let Some(size) = self.affordable(wanted.min(ceiling - 1), budget) else { break };
            // Some table is better than none, so the first rung is bound only by the deadline.
            let left = match self.solved {
                Some(_) => Budget { work: budget.work.saturating_sub(self.listing_work + self.solving_work), ..budget },
                None => Budget { rows: usize::MAX, work: u64::MAX, ..budget },
            };
            let meter = engine.meter(left);
            let outcome = match self.list(engine, size, left, &meter) {
                Ok(None) => {
                    ceiling = size - (size - self.ladder.top().0) / 4;
                    continue;
                }
                Ok(Some(listing)) => self.take_rung(engine, size, listing, &meter),
                Err(halt) => Err(halt),
            };
            self.stopped_by = None;
            let Err(halt) = outcome else { continue };
            let error = Capacity::to_hold(engine).explain(halt, size, &meter);
            match error.kind() {
                ErrorKind::Budget if self.solved.is_some() => {
                    self.stopped_by = meter.doubt.get().cloned();
                    break;
                }
                ErrorKind::Limit if self.ladder.top().1 >= FEW_ROWS => {
                    (self.has_ended, self.stopped_by) = (true, Some(error))
                }
                _ => return Err(error),
            }
        }
        Ok(())
    }

    /// The largest new size up to `wanted` that the forecasts put within the budget.
    fn affordable(&self, wanted: u64, budget: Budget) -> Option<u64> {
        let (Some(tried), Some((size, listing))) = (self.ladder.tried, self.ladder.rungs.last()) else {
            return Some(wanted);
        };
        let rows = |next| self.ladder.forecast(next).0;
        let listing_work = |next| self.listing_work as f64 + self.ladder.forecast(next).1;
        if self.ladder.has_stalled() {
            // After a stall the forecasts say little, and the listing will tell.
            return Some(wanted).filter(|&next| next > tried && self.listing_work + self.solving_work < budget.work);
        }
        let fits = |next| {
            rows(next) <= budget.rows as f64 && listing_work(next) + self.work.at(next) <= AIM * budget.work as f64
        };
        let is_gradual = |next| next == size + 1 || self.work.at(next) <= WORK_RATIO * self.work.at(*size);
        let next = largest_size(*size, wanted, |next| fits(next) && is_gradual(next));
        let is_worthwhile = next == wanted || fits(next + 1) || rows(next) >= LEAST_GAIN * listing.count as f64;
        // While little is spent, the forecast may be wrong and trying costs little.
        let is_early = self.listing_work + self.solving_work < budget.work / 50 && listing.count < budget.rows / 50;
        if next > *size { is_worthwhile.then_some(next) } else { (is_early && wanted > *size).then_some(size + 1) }
    }

    /// `None` if the rows alone pass the budget.
    fn list(&mut self, engine: &Engine, size: u64, left: Budget, meter: &Meter) -> Attempt<Option<Listing>> {
        let (mut work, mut is_too_large) = (0, false);
        let listed = Listing::of(engine, size, &mut |listing| {
            meter.spend(0)?;
            is_too_large = listing.count > left.rows || listing.work > left.work;
            work = if engine.lists_rows() || !is_too_large { listing.work } else { 0 };
            if is_too_large { Err(Halt::OutOfMemory) } else { Capacity::to_hold(engine).check(listing) }
        });
        self.listing_work += work;
        if is_too_large {
            return Ok(None);
        }
        meter.spend(work)?;
        listed.map(Some)
    }

    fn take_rung(&mut self, engine: &Engine, size: u64, listing: Listing, meter: &Meter) -> Attempt<()> {
        if self.ladder.is_new(&listing) {
            let was_tainted = std::mem::replace(&mut self.is_tainted, true);
            let earlier = self.solved.as_ref().filter(|_| !was_tainted).map(|solved| &*solved.positions);
            let solved = engine.solve(&listing, earlier, meter)?;
            self.is_tainted = false;
            self.solving_work += meter.spent() - listing.work;
            self.work.record(size, self.solving_work as f64);
            self.ladder.push(size, listing);
            (self.solved, self.table) = (Some(Arc::new(solved)), None);
        }
        self.ladder.tried = Some(size);
        Ok(())
    }
}
