//! Every row of one size, on all cores.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use mexlab_model::Value;
use rayon::prelude::*;

use super::{Caller, METHOD, bytes_of};
use crate::Solved;
use crate::engine::{Engine, plain_shape};
use crate::halt::{Attempt, Halt};
use crate::listing::Listing;
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::Nodes;

/// Rows are taken in stretches of about this much work.
const STRETCH_WORK: u64 = 100_000;
/// With so few rows left, the last may cost more than all the others, so one thread starts on it at once.
const FEW_ROWS: usize = 32;

/// The answers of a stretch, after its first row; or what stopped it, after the row that did.
type Part = (usize, Attempt<Vec<Value>>);

pub(crate) fn solve(engine: &Engine, listing: &Listing, meter: &Meter) -> Attempt<Solved> {
    let nodes = Nodes::new(engine.valuation(), plain_shape(listing), &engine.memory)?;
    let rows = listing.place(&nodes, meter)?;
    let (left, done, bytes) = (Mutex::new(0..rows.len()), AtomicUsize::new(0), AtomicU64::new(0));
    let job = Job { engine, nodes: &nodes, rows: &rows, meter, left, done, bytes };
    let mut parts = job.run(false, Meter::WORTH_SHARING);
    let left = job.left().len();
    if left > 0 {
        let seats = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        parts.par_extend(seats.flat_map_iter(|seat| job.run(seat == 1 && left <= FEW_ROWS, u64::MAX)));
    }
    parts.sort_by_key(|(first, _)| *first);
    let mut answers = Vec::with_capacity(rows.len());
    for (_, part) in parts {
        answers.extend(part?);
    }
    Ok(Solved::new(engine, nodes, rows, listing.booleans.clone(), METHOD.into()).with_answers(answers))
}

struct Job<'a> {
    engine: &'a Engine,
    nodes: &'a Nodes,
    rows: &'a Rows,
    meter: &'a Meter<'a>,
    /// The rows that no thread has taken.
    left: Mutex<Range<usize>>,
    done: AtomicUsize,
    bytes: AtomicU64,
}

impl Job<'_> {
    fn left(&self) -> MutexGuard<'_, Range<usize>> {
        self.left.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, length: usize, from_the_end: bool) -> Option<Range<usize>> {
        let mut left = self.left();
        if from_the_end {
            return left.next_back().map(|row| row..row + 1);
        }
        let stretch = left.start..left.end.min(left.start + length);
        left.start = stretch.end;
        Some(stretch).filter(|stretch| !stretch.is_empty())
    }

    /// Takes stretches until none is left, or until all threads together have done `pause_at` work.
    /// The rows before one that fails are all tried, so the first to fail is the same on each run.
    fn run(&self, mut from_the_end: bool, pause_at: u64) -> Vec<Part> {
        let (mut caller, mut parts, mut length) = (Caller::new(self.engine), Vec::new(), 1);
        while self.meter.spent() < pause_at
            && let Some(stretch) = self.take(length, from_the_end)
        {
            let (first, mut work) = (stretch.start, 0);
            let answers = self.answers(&mut caller, stretch, &mut work);
            if answers.is_err() {
                let mut left = self.left();
                (left.end, from_the_end) = (left.end.min(first).max(left.start), false);
            }
            parts.push((first, answers));
            length = if work < STRETCH_WORK { length + length.div_ceil(8) } else { length.div_ceil(2) };
        }
        parts
    }

    fn answers(&self, caller: &mut Caller, stretch: Range<usize>, work: &mut u64) -> Result<Vec<Value>, Halt> {
        let (mut answers, mut key) = (Vec::with_capacity(stretch.len()), Vec::new());
        for row in self.rows.range(stretch) {
            let (answer, spent) = caller.call(self.nodes.key(row, &mut key), u64::MAX);
            answers.push(answer?);
            *work += spent;
        }
        self.meter.spend(*work)?;
        let bytes: u64 = answers.iter().map(bytes_of).sum();
        self.engine.memory.check(self.bytes.fetch_add(bytes, Relaxed) + bytes)?;
        self.meter.report(self.done.fetch_add(answers.len(), Relaxed) + answers.len(), self.rows.len());
        Ok(answers)
    }
}
