//! Names the slips that make `positions` go on for ever, before they fill the memory.

use std::ops::ControlFlow;

use mexlab_model::{Error, Game, Limits, Result, describe_position, grouped, packed};

/// A size is listed with this much work before anyone asks whether the smallest sizes end.
pub(crate) const WORK_BEFORE_DOUBT: u64 = 150_000_000;
/// Against `--max-steps`, a row counts as this many steps, and a long one as many again for each of its bytes.
const STEPS_PER_ROW: u64 = 20;
/// So many rows on end that are all the same come from a loop that does not advance.
const MOST_REPEATS: usize = 1 << 22;

/// Watches for a `positions` that is stuck on one row.
#[derive(Default)]
pub(crate) struct Repeats {
    row: Vec<u8>,
    /// How many rows had been yielded when it was first seen.
    since: usize,
}

impl Repeats {
    /// Is shown a row now and then, with the number of rows so far.
    pub fn watch(&mut self, game: &dyn Game, size: u64, row: &[u8], count: usize) -> Result<()> {
        if self.row != row {
            *self = Repeats { row: row.to_vec(), since: count };
        }
        if count - self.since < MOST_REPEATS {
            return Ok(());
        }
        let row = describe_position(game.info().inputs(), &packed::unpack(row, &[]));
        Err(Error::input(format!("positions({size}) never ends: it yields {row} again and again"))
            .with_note("Does a loop lack the step that advances it, such as `n += 1`?"))
    }
}

/// Fails if `positions` goes on and on even at the smallest sizes.
pub(crate) fn check_smallest_sizes(game: &dyn Game, limits: &Limits) -> Result<()> {
    // A low `--max-steps` is meant for single positions, and a fixed list of rows may well be longer.
    let most = limits.steps.max(Limits::default().steps);
    for size in (0..=1).filter(|_| game.info().has_positions) {
        let (mut steps, mut count, mut last) = (0, 0usize, Vec::new());
        // Any other mistake is met where the size is really listed.
        let _ = game.worker().positions(size, &mut |row| {
            (steps, count) = (steps + STEPS_PER_ROW * (1 + row.len() as u64 / 8), count + 1);
            if steps <= most {
                return ControlFlow::Continue(());
            }
            row.clone_into(&mut last);
            ControlFlow::Break(())
        });
        if steps > most {
            let (count, last) = (grouped(count), describe_position(game.info().inputs(), &packed::unpack(&last, &[])));
            return Err(Error::input(format!(
                "positions never ends: even at size {size} it yields {count} rows, the last of them {last}, and goes on"
            ))
            .with_note(format!(
                "Does each of its loops advance, and stop at `size`? If there are really so many rows, raise \
                 --max-steps above {}.",
                grouped(most)
            )));
        }
    }
    Ok(())
}
