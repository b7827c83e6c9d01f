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
use crate::listing::{Listing, stretch};
use crate::meter::Meter;

/// Growth aims at this share of the work, since a size that overruns it is lost.
const AIM: f64 = 0.9;
/// The most by which one rung multiplies the work, unless it adds only 1 to the size.
const WORK_RATIO: f64 = 4.0;
/// A last rung that adds less than this share of the rows is not worth listing them all again.
const LEAST_GAIN: f64 = 1.03;
/// Sizes are searched this far for a first row.
const LARGEST_EMPTY_SIZE: u64 = 1 << 24;
/// With fewer rows than this, a limit that stops growth is reported: it is likely a mistake in the rules.
const FEW_ROWS: usize = 16;

/// The sizes at which the rows grew.
#[derive(Default)]
pub(crate) struct Ladder {
    rungs: Vec<(u64, Listing)>,
    rows: Forecast,
    /// The last size that was listed.
    tried: Option<u64>,
}

impl Ladder {
    /// The rungs below a size, and that size on top.
    pub fn up_to(engine: &Engine, size: u64, top: Listing) -> Ladder {
        let mut ladder = Ladder::default();
        let within = &mut |listing: &Listing| if listing.count > top.count { Err(Halt::OutOfMemory) } else { Ok(()) };
        while let Some(next) = ladder.next_size().filter(|&next| next < size) {
            // A smaller size only dates the rows, so one at which `positions` fails is passed over.
            ladder.tried = Some(next);
            if let Some(listing) =
                Listing::of(&*engine.game, next, within).ok().filter(|listing| ladder.is_new(listing))
            {
                ladder.push(next, listing);
            }
        }
        ladder.push(size, top);
        ladder
    }

    fn top(&self) -> (u64, usize) {
        self.rungs.last().map_or((0, 0), |(size, listing)| (*size, listing.count))
    }

    fn is_new(&self, listing: &Listing) -> bool {
        listing.count > self.top().1
    }

    fn push(&mut self, size: u64, listing: Listing) {
        self.rows.record(size, listing.count as f64);
        self.rungs.push((size, listing));
    }

    /// `None` once `positions` seems to have stopped growing.
    fn next_size(&self) -> Option<u64> {
        let Some(tried) = self.tried else { return Some(0) };
        let (size, rows) = self.top();
        if tried > size || rows == 0 {
            let farthest = if rows == 0 { LARGEST_EMPTY_SIZE } else { size.saturating_mul(8).saturating_add(128) };
            return tried.checked_add(((tried - size) / 8).max(1)).filter(|&next| next <= farthest);
        }
        // Small tables are cheap, and the miner gains most from fine steps among them.
        let (ratio, stride) = if rows < 1 << 12 { (1.25, size / 4) } else { (2.0, size) };
        let wanted = |next| self.rows.at(next) <= ratio * rows as f64;
        Some(largest_size(size.checked_add(1)?, size.saturating_add(stride), wanted))
    }

    /// The table of the top rung, each row with the first size that had it.
    pub fn table(&self, solved: &Solved) -> Attempt<Table> {
        let nodes = &solved.nodes;
        let mut first_rungs = vec![self.rungs.len() as u16 - 1; nodes.slots()];
        for (rung, (_, listing)) in self.rungs.iter().enumerate().rev().skip(1) {
            listing.visit(nodes, &mut |first, step, count| {
                for node in stretch(first, step, count) {
                    if let Some(first_rung) = first_rungs.get_mut(nodes.slot(node)) {
                        *first_rung = rung as u16;
                    }
                }
            })?;
        }
        let sizes = solved.rows.iter().map(|row| self.rungs[first_rungs[nodes.slot(row)] as usize].0).collect();
        Ok(Table { sizes, ..solved.table(0..solved.len()) })
    }
}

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
    /// The limit that ended growth, if one did.
    pub stopped_by: Option<Error>,
}

impl Growth {
    pub fn grow(&mut self, engine: &Engine, budget: Budget) -> Result<(u64, Arc<Table>)> {
        if self.solved.is_none() || budget.rows > self.granted.0 || budget.work > self.granted.1 {
            self.climb(engine, budget)?;
            self.granted = (budget.rows.max(self.granted.0), budget.work.max(self.granted.1));
        }
        let size = self.ladder.top().0;
        let Some(solved) = &self.solved else {
            return Err(Error::input(format!(
                "positions yields no rows at any size tried, up to {LARGEST_EMPTY_SIZE}"
            )));
        };
        if self.table.is_none() {
            let explain = |halt| Capacity::to_hold(engine).explain(halt, size, &Meter::unlimited(&engine.settings));
            self.table = Some(Arc::new(self.ladder.table(solved).map_err(explain)?));
        }
        Ok((size, Arc::clone(self.table.as_ref().expect("it was just made"))))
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
            let meter = Meter::within(&engine.settings, left);
            let outcome = match self.list(engine, size, left, &meter) {
                Ok(None) => {
                    ceiling = size - (size - self.ladder.top().0) / 4;
                    continue;
                }
                Ok(Some(listing)) => self.take_rung(engine, size, listing, &meter),
                Err(halt) => Err(halt),
            };
            let Err(halt) = outcome else { continue };
            let error = Capacity::to_hold(engine).explain(halt, size, &meter);
            match error.kind() {
                ErrorKind::Budget if self.solved.is_some() => break,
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
        let rows = |next| self.ladder.rows.at(next);
        let listing_work = |next| self.listing_work as f64 + listing.work as f64 * rows(next) / listing.count as f64;
        if tried > *size {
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
        let listed = Listing::of(&*engine.game, size, &mut |listing| {
            meter.spend(0)?;
            is_too_large = listing.count > left.rows || listing.work > left.work;
            work = if engine.game.info().has_positions || !is_too_large { listing.work } else { 0 };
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
            let earlier = self.solved.as_ref().filter(|_| !was_tainted).map(|solved| &*solved.nodes);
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
