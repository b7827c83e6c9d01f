//! Refuses a table that memory cannot hold, early, and says which size it could.

use mexlab_model::{Error, bytes_in_words, grouped};

use crate::engine::Engine;
use crate::forecast::{Forecast, largest_size};
use crate::halt::{Attempt, Halt};
use crate::listing::{Listing, default_count};
use crate::meter::Meter;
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

    /// Lists the rows of a size, unless there are more than memory can hold.
    pub fn list(self, size: u64, meter: &Meter) -> Attempt<Listing> {
        let mut is_forecast = !self.engine.game.info().has_positions;
        Listing::of(self.engine, size, &mut |listing| {
            meter.spend(0)?;
            self.check(listing)?;
            if self.bytes(listing) > BYTES_BEFORE_FORECAST && !std::mem::replace(&mut is_forecast, true) {
                let needs = Needs::measure(self, size);
                if needs.bytes(size) > MARGIN * needs.most_bytes() {
                    return Err(Halt::OutOfMemory);
                }
            }
            Ok(())
        })
    }

    pub fn check(self, listing: &Listing) -> Attempt<()> {
        self.engine.memory.check(self.bytes(listing))?;
        if listing.count > Shape::MOST_CELLS { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    /// The error for a size that halted. `meter` tells how far it got.
    pub fn explain(self, halt: Halt, size: u64, meter: &Meter) -> Error {
        /// Leaves room for the forecast's error.
        const SAFELY: f64 = 0.85;
        if let Halt::Failed(error) = halt {
            return error;
        }
        let needs = Needs::measure(self, size);
        let (bytes, limit) = (needs.bytes(size), self.engine.memory.limit.bytes() as f64);
        let (cause, room) = if bytes > limit {
            let amount = if bytes < 1e21 { format!("about {}", bytes_in_words(bytes)) } else { "far more".to_owned() };
            (format!("{} of memory can be used, and it needs {amount}", bytes_in_words(limit)), needs.most_bytes())
        } else if bytes > needs.most_bytes() {
            (format!("a table has at most {} rows", grouped(Shape::MOST_CELLS)), needs.most_bytes())
        } else {
            // The rows would fit, but not all that they reach. Those solved so far did.
            let cause = format!("the positions that it reaches need more than {} of memory", bytes_in_words(limit));
            (cause, bytes * meter.share_done())
        };
        let advice = match largest_size(0, size.saturating_sub(1), |smaller| needs.bytes(smaller) <= SAFELY * room) {
            0 => "Try a smaller --size".to_owned(),
            fitting => format!("The largest size that would fit is about {fitting}"),
        };
        Error::limit(format!("the table of size {size} is too large: {cause}"))
            .with_note(format!("{advice}; --max-memory sets the limit."))
    }
}

/// How the memory for the rows grows with the size.
struct Needs<'a> {
    engine: &'a Engine,
    forecast: Forecast,
    bytes_per_row: f64,
}

impl Needs<'_> {
    fn measure(capacity: Capacity<'_>, below: u64) -> Needs<'_> {
        let Capacity { engine, bytes_per_row: per_row, .. } = capacity;
        let mut needs = Needs { engine, forecast: Forecast::default(), bytes_per_row: per_row as f64 };
        let small = &mut |listing: &Listing| match capacity.bytes(listing) {
            ..=BYTES_BEFORE_FORECAST => Ok(()),
            _ => Err(Halt::OutOfMemory),
        };
        let mut size = 0;
        while engine.game.info().has_positions && size < below {
            let Ok(listing) = Listing::of(engine, size, small) else { break };
            let bytes = capacity.bytes(&listing);
            needs.forecast.record(size, bytes as f64);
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

    fn most_bytes(&self) -> f64 {
        (self.engine.memory.limit.bytes() as f64).min(Shape::MOST_CELLS as f64 * self.bytes_per_row)
    }
}
