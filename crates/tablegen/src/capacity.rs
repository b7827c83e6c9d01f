//! Refuses a table that memory cannot hold, early, and says which size it could.

use mexlab_model::{Error, bytes_in_words, grouped};

use crate::engine::Engine;
use crate::forecast::{Forecast, largest_size};
use crate::halt::{Attempt, Halt};
use crate::listing::{Listing, default_count};
use crate::meter::Meter;
use crate::rehearsal::Rehearsal;
use crate::storage::Shape;

/// A listing that needs this much is compared with a forecast of its end.
const BYTES_BEFORE_FORECAST: u64 = 32 << 20;
/// The forecast comes from sizes that need up to this much.
const BYTES_FOR_FORECAST: u64 = 2 << 20;
/// A forecast refuses a table only if it passes the limit by this factor. Otherwise the listing decides.
const MARGIN: f64 = 1.5;
/// A table that is held whole takes about this much for each cell.
const BYTES_PER_TABLE_CELL: u64 = 12;

#[derive(Clone, Copy)]
pub(crate) struct Capacity<'a> {
    engine: &'a Engine,
    /// Beside the row's key.
    bytes_per_row: u64,
    /// How many times the room of the keys is needed.
    key_copies: u64,
}

impl Capacity<'_> {
    /// For rows that are solved and then read a few at a time.
    pub fn to_stream(engine: &Engine) -> Capacity<'_> {
        Capacity { engine, bytes_per_row: engine.bytes_per_row(), key_copies: 2 }
    }

    /// For rows that are also held as one table.
    pub fn to_hold(engine: &Engine) -> Capacity<'_> {
        let columns = engine.game.info().inputs().len() as u64 + 2;
        Capacity { engine, bytes_per_row: engine.bytes_per_row() + columns * BYTES_PER_TABLE_CELL, key_copies: 24 }
    }

    fn bytes(self, listing: &Listing) -> u64 {
        listing.bytes(self.bytes_per_row, self.key_copies)
    }

    /// Lists the rows of a size, unless there are more than memory can hold. `watch` sees the listing now and then.
    pub fn list(self, size: u64, meter: &Meter, watch: &mut dyn FnMut(&Listing)) -> Attempt<Listing> {
        // What is taken from here on is taken for these rows, and so is in their estimate.
        let held = self.engine.memory.used();
        let mut is_forecast = !self.engine.game.info().has_positions;
        Listing::of(self.engine, size, &mut |listing| {
            meter.spend(0)?;
            self.check_beside(listing, held)?;
            if self.bytes(listing) > BYTES_BEFORE_FORECAST && !std::mem::replace(&mut is_forecast, true) {
                let needs = Needs::measure(self, size);
                if needs.bytes(size) > MARGIN * needs.most_bytes() {
                    return Err(Halt::OutOfMemory);
                }
            }
            watch(listing);
            Ok(())
        })
    }

    pub fn check(self, listing: &Listing) -> Attempt<()> {
        self.check_beside(listing, self.engine.memory.used())
    }

    fn check_beside(self, listing: &Listing, held: u64) -> Attempt<()> {
        let fits = self.engine.memory.limit.allows(held.saturating_add(self.bytes(listing)));
        if fits && listing.count <= Shape::MOST_CELLS { Ok(()) } else { Err(Halt::OutOfMemory) }
    }

    /// The error for a size that halted. `meter` tells how far it got.
    pub fn explain(self, halt: Halt, size: u64, meter: &Meter) -> Error {
        /// Leaves room for the forecast's error.
        const SAFELY: f64 = 0.85;
        if let Halt::Failed(error) = halt {
            return error;
        }
        if let Err(endless) = self.engine.check_that_rows_end() {
            return endless;
        }
        let needs = Needs::measure(self, size);
        let rehearsal = Rehearsal::below(self.engine, size, meter);
        let needed = |size| needs.bytes(size).max(rehearsal.bytes(size, needs.rows(size)));
        let (bytes, limit) = (needed(size), self.engine.memory.limit.bytes() as f64);
        let is_too_long = needs.rows(size) > Shape::MOST_CELLS as f64;
        let cause = if bytes > limit {
            let amount = if bytes < 1e21 { format!("about {}", bytes_in_words(bytes)) } else { "far more".to_owned() };
            format!("{} of memory can be used, and it needs {amount}", bytes_in_words(limit))
        } else if is_too_long {
            format!("a table has at most {} rows", grouped(Shape::MOST_CELLS))
        } else {
            format!("the positions that it reaches need more than {} of memory", bytes_in_words(limit))
        };
        // Where the forecast saw no trouble, all that is known is that the rows solved so far did fit.
        let room = if bytes > limit || is_too_long { limit } else { bytes * meter.share_done().max(0.5) };
        let within = |below: u64, room: f64| {
            let fits = |size| needed(size) <= room && needs.rows(size) <= SAFELY * Shape::MOST_CELLS as f64;
            largest_size(0, below.saturating_sub(1), fits)
        };
        let mut fitting = within(size, SAFELY * room);
        while fitting > 0 && rehearsal.fits(fitting, needs.rows(fitting)) == Some(false) {
            fitting = within(fitting, SAFELY * SAFELY * needed(fitting));
        }
        // Where each size needs several times as much as the last, the margin may have cost a whole step.
        let is_steep = needed(fitting + 1) * SAFELY > needed(fitting) && needs.bytes(fitting + 1) <= limit;
        if fitting + 1 < size && is_steep && rehearsal.fits(fitting + 1, needs.rows(fitting + 1)) == Some(true) {
            fitting += 1;
        }
        let advice = match fitting {
            0 => "Try a smaller --size".to_owned(),
            fitting => format!("The largest size that would fit is about {fitting}"),
        };
        Error::limit(format!("the table of size {size} is too large: {cause}"))
            .with_note(format!("{advice}; --max-memory sets the limit."))
    }
}

/// How the rows, and the memory for them alone, grow with the size.
struct Needs<'a> {
    engine: &'a Engine,
    forecast: Forecast,
    rows: Forecast,
    bytes_per_row: f64,
}

impl Needs<'_> {
    fn measure(capacity: Capacity<'_>, below: u64) -> Needs<'_> {
        let Capacity { engine, bytes_per_row: per_row, .. } = capacity;
        let mut needs =
            Needs { engine, forecast: Forecast::default(), rows: Forecast::default(), bytes_per_row: per_row as f64 };
        let small = &mut |listing: &Listing| match capacity.bytes(listing) {
            ..=BYTES_BEFORE_FORECAST => Ok(()),
            _ => Err(Halt::OutOfMemory),
        };
        let mut size = 0;
        while engine.game.info().has_positions && size < below {
            let Ok(listing) = Listing::of(engine, size, small) else { break };
            let bytes = capacity.bytes(&listing);
            needs.forecast.record(size, bytes as f64);
            needs.rows.record(size, listing.count as f64);
            needs.bytes_per_row = bytes as f64 / listing.count.max(1) as f64;
            if bytes > BYTES_FOR_FORECAST {
                break;
            }
            let doubled = |next| needs.forecast.at(next) <= 2.0 * bytes as f64;
            size = largest_size(size + 1, size.saturating_add(size / 2), doubled);
        }
        needs
    }

    fn bytes(&self, size: u64) -> f64 {
        let info = self.engine.game.info();
        if info.has_positions { self.forecast.at(size) } else { default_count(info, size) * self.bytes_per_row }
    }

    fn rows(&self, size: u64) -> f64 {
        let info = self.engine.game.info();
        if info.has_positions { self.rows.at(size) } else { default_count(info, size) }
    }

    fn most_bytes(&self) -> f64 {
        (self.engine.memory.limit.bytes() as f64).min(Shape::MOST_CELLS as f64 * self.bytes_per_row)
    }
}
