//! The sizes through which a table grows. Each row is dated by the first of them that has it.

use mexlab_model::{Error, Table};

use crate::Solved;
use crate::engine::Engine;
use crate::forecast::{Forecast, largest_size};
use crate::halt::{Attempt, Halt};
use crate::listing::{Listing, stretch};

/// Sizes are searched this far for a first row.
const LARGEST_EMPTY_SIZE: u64 = 1 << 24;

/// The sizes at which `positions` offered more rows.
#[derive(Default)]
pub(crate) struct Ladder {
    pub rungs: Vec<(u64, Listing)>,
    offered: Forecast,
    /// The last size that was listed.
    pub tried: Option<u64>,
}

impl Ladder {
    /// The rungs below a size, and that size on top.
    pub fn up_to(engine: &Engine, size: u64, top: Listing) -> Ladder {
        let mut ladder = Ladder::default();
        let within =
            &mut |listing: &Listing| if listing.offered > top.offered { Err(Halt::OutOfMemory) } else { Ok(()) };
        while let Some(next) = ladder.next_size().filter(|&next| next < size) {
            // A smaller size only dates the rows, so one at which `positions` fails is passed over.
            ladder.tried = Some(next);
            if let Some(listing) = Listing::of(engine, next, within).ok().filter(|listing| ladder.is_new(listing)) {
                ladder.push(next, listing);
            }
        }
        ladder.push(size, top);
        ladder
    }

    /// The top rung's size and rows.
    pub fn top(&self) -> (u64, usize) {
        self.rungs.last().map_or((0, 0), |(size, listing)| (*size, listing.count))
    }

    fn offered_on_top(&self) -> usize {
        self.rungs.last().map_or(0, |(_, listing)| listing.offered)
    }

    pub fn is_new(&self, listing: &Listing) -> bool {
        listing.offered > self.offered_on_top()
    }

    pub fn push(&mut self, size: u64, listing: Listing) {
        self.offered.record(size, listing.offered as f64);
        self.rungs.push((size, listing));
    }

    /// The forecast of a size's rows, and of the work to list them.
    pub fn forecast(&self, size: u64) -> (f64, f64) {
        let Some((_, top)) = self.rungs.last() else { return (0.0, 0.0) };
        let ratio = self.offered.at(size) / top.offered as f64;
        (top.count as f64 * ratio, top.work as f64 * ratio)
    }

    /// Whether the last size that was listed had nothing new, so that the forecasts say little.
    pub fn has_stalled(&self) -> bool {
        self.rungs.is_empty() || self.tried > Some(self.top().0)
    }

    /// `None` once `positions` seems to have stopped growing.
    pub fn next_size(&self) -> Option<u64> {
        let Some(tried) = self.tried else { return Some(0) };
        let (size, rows) = (self.top().0, self.offered_on_top());
        if self.has_stalled() {
            let farthest = if rows == 0 { LARGEST_EMPTY_SIZE } else { size.saturating_mul(8).saturating_add(128) };
            return tried.checked_add(((tried - size) / 8).max(1)).filter(|&next| next <= farthest);
        }
        // Small tables are cheap, and the miner gains most from fine steps among them.
        let (ratio, stride) = if rows < 1 << 12 { (1.25, size / 4) } else { (2.0, size) };
        let wanted = |next| self.offered.at(next) <= ratio * rows as f64;
        Some(largest_size(size.checked_add(1)?, size.saturating_add(stride), wanted))
    }

    /// The error for a ladder that ended without a rung.
    pub fn no_rows() -> Error {
        Error::input(format!("positions yields no rows at any size tried, up to {LARGEST_EMPTY_SIZE}"))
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
