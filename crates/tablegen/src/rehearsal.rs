//! Solves small sizes to learn how much memory a large one takes, with all that its rows reach.

use crate::engine::Engine;
use crate::forecast::{Forecast, largest_size};
use crate::halt::{Attempt, Halt};
use crate::listing::Listing;
use crate::meter::Meter;

/// The work for the small sizes together, and for one size that is tried in full. A refusal should be quick.
const WORK: u64 = 250_000_000;
const WORK_IN_FULL: u64 = 1_500_000_000;
/// A tally below this is mostly what any size takes, and one above that says all that a larger would.
const LEAST_TALLY: u64 = 32 << 10;
const AMPLE_TALLY: u64 = 8 << 20;
/// Hash tables and lists double, so the worst ratio of peak to tally shows among tallies this far apart.
const DOUBLING: f64 = 2.5;
/// A tally for each row that rises by less than this over a doubling is taken to have settled.
const SETTLED: f64 = 1.1;

struct Measurement {
    rows: f64,
    /// See [`crate::storage::Memory`].
    tally: f64,
    peak: f64,
    work: f64,
}

pub(crate) struct Rehearsal<'a> {
    /// The same rules and limit, with nothing in memory.
    engine: Engine,
    meter: &'a Meter<'a>,
    tallies: Forecast,
    /// Of the last sizes, within a doubling.
    measurements: Vec<Measurement>,
}

impl<'a> Rehearsal<'a> {
    /// `meter` gives only the deadline.
    pub fn below(engine: &Engine, below: u64, meter: &'a Meter<'a>) -> Rehearsal<'a> {
        let (tallies, measurements) = Default::default();
        let mut rehearsal = Rehearsal { engine: engine.apart(), meter, tallies, measurements };
        let (shared, mut all_tallies, mut size) = (meter.apart(WORK).aside(), Forecast::default(), 0);
        while size < below {
            let Ok(measured) = rehearsal.solve(size, &shared) else { break };
            let tally = measured.tally;
            all_tallies.record(size, tally + measured.rows);
            if tally >= LEAST_TALLY as f64 {
                rehearsal.tallies.record(size, tally);
                rehearsal.measurements.retain(|earlier| earlier.tally * DOUBLING >= tally);
                rehearsal.measurements.push(measured);
            }
            if tally >= AMPLE_TALLY as f64 {
                break;
            }
            let ratio = if shared.spent() < WORK / 32 && tally * DOUBLING < AMPLE_TALLY as f64 { 2.0 } else { 1.3 };
            let is_near = |next| all_tallies.at(next) <= ratio * all_tallies.at(size);
            size = largest_size(size + 1, size.saturating_add(size / 2), is_near);
        }
        rehearsal
    }

    fn solve(&self, size: u64, meter: &Meter) -> Attempt<Measurement> {
        let (engine, before, mut listed) = (&self.engine, meter.spent(), 0);
        engine.memory.take_usage();
        let listing = Listing::of(engine, size, &mut |listing| {
            Ok(meter.spend(listing.work - std::mem::replace(&mut listed, listing.work))?)
        })?;
        if listing.count > 0 {
            engine.solve(&listing, None, meter)?;
        }
        let (tally, peak) = engine.memory.take_usage();
        // What a function holds is its answers, which grow smoothly.
        let tally = if engine.is_function() { peak } else { tally };
        let work = (meter.spent() - before) as f64;
        Ok(Measurement { rows: listing.count as f64, tally: tally as f64, peak: peak as f64, work })
    }

    /// The rows can be forecast from larger sizes than could be solved, so they are used where they tell.
    fn tally(&self, size: u64, rows: f64) -> f64 {
        let per_row = |measured: &Measurement| measured.tally / measured.rows;
        match &self.measurements[..] {
            [first, .., last] if per_row(last) <= SETTLED * per_row(first) => rows * per_row(last),
            _ => self.tallies.at(size),
        }
    }

    /// The most that solving a size with so many rows is likely to hold. 0 if nothing was learnt.
    pub fn bytes(&self, size: u64, rows: f64) -> f64 {
        let ratios = self.measurements.iter().map(|measured| measured.peak / measured.tally);
        ratios.reduce(f64::max).map_or(0.0, |worst| worst * self.tally(size, rows))
    }

    /// Whether the size can be solved within the limit. `None` if it would take too long to try.
    pub fn fits(&self, size: u64, rows: f64) -> Option<bool> {
        let last = self.measurements.last()?;
        (last.work / last.tally * self.tally(size, rows) <= WORK_IN_FULL as f64).then_some(())?;
        match self.solve(size, &self.meter.apart(WORK_IN_FULL)) {
            Ok(_) => Some(true),
            Err(Halt::OutOfMemory) => Some(false),
            Err(_) => None,
        }
    }
}
