//! What `positions` yields for one size, repeats included, held compactly.

use std::ops::ControlFlow;

use mexlab_model::{Booleans, GameInfo, Genre, Value, packed};
use rayon::prelude::*;

use crate::endless::{Repeats, WORK_BEFORE_DOUBT};
use crate::engine::Engine;
use crate::general::cost;
use crate::halt::{Attempt, Halt};
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::{Node, Nodes, Point, Shape};

/// How many rows pass between two questions to the caller.
const ROWS_PER_CHECK: usize = 1 << 10;
/// Units of work to list a row and find its node.
const WORK_PER_POINT: u64 = 30;
const WORK_PER_KEY: u64 = 150;
const WORK_PER_DEFAULT_ROW: u64 = 15;
const WORK_PER_TEST: u64 = 60;

/// All-integer rows, evenly spaced.
struct Run<'a> {
    count: usize,
    first: &'a [i64],
    step: &'a [i64],
}

impl Run<'_> {
    fn point(&self, index: usize) -> Point {
        // The result fits, though the product may not.
        let part = |(first, step): (&i64, &i64)| first.wrapping_add(step.wrapping_mul(index as i64));
        self.first.iter().zip(self.step).map(part).collect()
    }
}

#[derive(Default)]
pub(crate) struct Listing {
    arity: usize,
    /// For each run of all-integer rows: its count, its first row, and the step from one row to the next.
    runs: Vec<i64>,
    /// The row that would continue the last run. Empty if none would.
    expected: Point,
    /// The rows from the first on that is not all integers, packed end to end.
    keys: Vec<u8>,
    key_ends: Vec<usize>,
    pub count: usize,
    /// The rows that `positions` gave, those that a filter dropped included.
    pub offered: usize,
    pub booleans: Booleans,
    pub work: u64,
}

/// The least value of each input where there is no `positions`.
pub(crate) fn default_low(info: &GameInfo) -> u64 {
    u64::from(info.genre == Genre::Function)
}

/// How many rows there are without `positions`.
pub(crate) fn default_count(info: &GameInfo, size: u64) -> f64 {
    (size as f64 + 1.0 - default_low(info) as f64).powi(info.inputs().len() as i32)
}

impl Listing {
    pub fn empty(arity: usize) -> Listing {
        Listing { arity, ..Listing::default() }
    }

    /// `check` is shown the listing now and then as it grows, and at the end. Its `count` may run ahead.
    pub fn of(engine: &Engine, size: u64, check: &mut dyn FnMut(&Listing) -> Attempt<()>) -> Attempt<Listing> {
        let info = engine.game.info();
        let mut listing = Listing::empty(info.inputs().len());
        if !engine.lists_rows() {
            listing.count = default_count(info, size) as usize;
            listing.offered = listing.count;
            listing.work = WORK_PER_DEFAULT_ROW.saturating_mul(listing.count as u64);
            check(&listing)?;
            listing.fill_cube(default_low(info), size)?;
            return Ok(listing);
        }
        let mut worker = engine.game.worker();
        let mut filter = match &engine.filter {
            // The first row shows which inputs are booleans.
            Some(filter) => Some((filter.test(), worker.positions(size, &mut |_| ControlFlow::Break(()))?)),
            None => None,
        };
        let (steps, mut checked, mut row) = (worker.steps(), Ok(()), Vec::<Value>::new());
        let mut repeats = Repeats::default();
        let booleans = worker.positions(size, &mut |key| {
            let (is_kept, test_steps) = filter.as_mut().map_or((true, 0), |(test, booleans)| {
                let mut rest = key;
                row.clear();
                row.extend(booleans.iter().map_while(|&boolean| packed::take_value(&mut rest, boolean)));
                listing.work += WORK_PER_TEST + key.len() as u64;
                test(&row)
            });
            listing.work += test_steps * cost::STEP;
            if is_kept {
                listing.push(key);
            } else {
                listing.offered += 1;
            }
            if listing.offered.is_multiple_of(ROWS_PER_CHECK) || key.len() > ROWS_PER_CHECK {
                let is_long = listing.work > WORK_BEFORE_DOUBT;
                let may_end = repeats.watch(&*engine.game, size, key, listing.offered);
                let may_end = may_end.and_then(|()| if is_long { engine.check_that_rows_end() } else { Ok(()) });
                checked = may_end.map_err(Halt::from).and_then(|()| check(&listing));
            }
            if checked.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        checked?;
        listing.booleans = booleans?;
        listing.work += worker.steps() - steps;
        check(&listing)?;
        Ok(listing)
    }

    fn fill_cube(&mut self, low: u64, high: u64) -> Attempt<()> {
        let Some(side) = high.checked_sub(low).map(|span| span.min(1 << 62) as i64 + 1) else { return Ok(()) };
        let cube = Shape::spanning(vec![(low as i64, low as i64 + side - 1); self.arity]).ok_or(Halt::OutOfMemory)?;
        for start in (0..cube.volume()).step_by(side as usize) {
            self.runs.push(side);
            self.runs.extend(cube.point(start));
            self.runs.extend((1..=self.arity).map(|axis| i64::from(axis == self.arity)));
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, key: &[u8]) {
        self.count += 1;
        self.offered += 1;
        if self.key_ends.is_empty() && (self.continue_run(key) || self.start_run(key)) {
            self.work += WORK_PER_POINT;
        } else {
            self.keys.extend_from_slice(key);
            self.key_ends.push(self.keys.len());
            self.work += WORK_PER_KEY + 2 * key.len() as u64;
        }
    }

    #[inline]
    fn continue_run(&mut self, mut key: &[u8]) -> bool {
        if self.expected.is_empty() || !self.expected.iter().all(|&part| packed::take_int(&mut key) == Some(part)) {
            return false;
        }
        self.lengthen_run();
        true
    }

    /// Adds the expected row to the last run.
    #[inline]
    fn lengthen_run(&mut self) {
        let at = self.runs.len() - 1 - 2 * self.arity;
        self.runs[at] += 1;
        let mut overflowed = false;
        for (part, &step) in self.expected.iter_mut().zip(&self.runs[at + 1 + self.arity..]) {
            let (next, wrapped) = part.overflowing_add(step);
            (*part, overflowed) = (next, overflowed | wrapped);
        }
        if overflowed {
            self.expected.clear();
        }
    }

    /// The second row of a run sets its step. Gives false unless the row is all integers.
    fn start_run(&mut self, mut key: &[u8]) -> bool {
        let Some(point) = (0..self.arity).map(|_| packed::take_int(&mut key)).collect::<Option<Point>>() else {
            return false;
        };
        let lone = self.runs().next_back().filter(|run| run.count == 1);
        match lone
            .and_then(|run| point.iter().zip(run.first).map(|(a, &b)| a.checked_sub(b)).collect::<Option<Point>>())
        {
            Some(step) => {
                let at = self.runs.len() - self.arity;
                self.runs[at..].copy_from_slice(&step);
                self.expected = point;
                self.lengthen_run();
            }
            None => {
                self.runs.push(1);
                self.runs.extend(point.iter().copied().chain(point.iter().map(|_| 0)));
                self.expected.clear();
            }
        }
        true
    }

    fn runs(&self) -> impl DoubleEndedIterator<Item = Run<'_>> + ExactSizeIterator {
        self.runs.chunks_exact(1 + 2 * self.arity).map(|run| {
            let (first, step) = run[1..].split_at(self.arity);
            Run { count: run[0] as usize, first, step }
        })
    }

    /// The rows that are held packed.
    pub fn key_count(&self) -> usize {
        self.key_ends.len()
    }

    /// A copy of those from this one on, end to end, and where each ends.
    pub fn keys_from(&self, first: usize) -> (Vec<u8>, Vec<usize>) {
        let start = first.checked_sub(1).map_or(0, |before| self.key_ends[before]);
        (self.keys[start..].to_vec(), self.key_ends[first..].iter().map(|end| end - start).collect())
    }

    /// The least and greatest value of each parameter, if all rows are integers.
    pub fn bounds(&self) -> Option<Vec<(i64, i64)>> {
        let mut bounds = vec![(i64::MAX, i64::MIN); self.arity];
        for point in self.runs().flat_map(|run| [run.point(0), run.point(run.count - 1)]) {
            bounds
                .iter_mut()
                .zip(point)
                .for_each(|((low, high), part)| (*low, *high) = (part.min(*low), part.max(*high)));
        }
        (self.key_ends.is_empty() && self.count > 0).then_some(bounds)
    }

    /// Some all-integer rows from all over the listing, its first and last among them.
    pub fn some_points(&self) -> Vec<Point> {
        const RUNS: usize = 12;
        let chosen = self.runs().step_by(self.runs().len().div_ceil(RUNS).max(1)).chain(self.runs().next_back());
        let places = |count: usize| [0, 1, count / 3, count / 2, count - 1].map(|index| index.min(count - 1));
        chosen.flat_map(|run| places(run.count).map(|index| run.point(index))).collect()
    }

    /// What the listing holds, and what its rows will need at the least.
    pub fn bytes(&self, per_row: u64, key_copies: u64) -> u64 {
        const BYTES_PER_RECORD: usize = 48;
        let indexed = key_copies as usize * self.keys.len() + BYTES_PER_RECORD * self.key_ends.len();
        (self.count as u64).saturating_mul(per_row).saturating_add((16 * self.runs.len() + indexed) as u64)
    }

    /// Calls `visit` with stretches of nodes, as the first, a step and a count, in order and repeats included.
    pub fn visit(&self, nodes: &Nodes, visit: &mut dyn FnMut(Node, u32, usize)) -> Attempt<()> {
        self.visit_with(nodes, false, visit)
    }

    fn visit_with(&self, nodes: &Nodes, uses_pool: bool, visit: &mut dyn FnMut(Node, u32, usize)) -> Attempt<()> {
        const KEYS_AT_ONCE: usize = 1 << 12;
        let (mut finder, mut key) = (nodes.finder(), Vec::new());
        for run in self.runs() {
            let [first, second, last] =
                [0, 1.min(run.count - 1), run.count - 1].map(|i| nodes.shape.cell(&run.point(i)));
            if let (Some(first), Some(second), Some(_)) = (first, second, last) {
                visit(first as Node, second.wrapping_sub(first) as u32, run.count);
                continue;
            }
            for index in 0..run.count {
                key.clear();
                run.point(index).iter().for_each(|&part| packed::push_int(&mut key, part));
                visit(nodes.intern(&mut finder, &key)?, 0, 1);
            }
        }
        let key = |i: usize| &self.keys[i.checked_sub(1).map_or(0, |before| self.key_ends[before])..self.key_ends[i]];
        let find = |batch: usize| {
            let (first, mut found) = (batch * KEYS_AT_ONCE, Vec::new());
            let keys = first..self.key_ends.len().min(first + KEYS_AT_ONCE);
            nodes.intern_all(&mut nodes.finder(), keys, key, &mut found).map(|()| found)
        };
        let batches = 0..self.key_ends.len().div_ceil(KEYS_AT_ONCE);
        let found: Attempt<Vec<_>> =
            if uses_pool { batches.into_par_iter().map(find).collect() } else { batches.map(find).collect() };
        found?.into_iter().flatten().for_each(|node| visit(node, 0, 1));
        Ok(())
    }

    /// The rows without repeats.
    pub fn place(&self, nodes: &Nodes, meter: &Meter) -> Attempt<Rows> {
        let mut rows = Rows::default();
        if nodes.shape.volume() == 0 {
            // With no room to spare, the first moves that leave the rows would make the index grow again.
            nodes.reserve(self.count + self.count / 8)?;
        } else {
            // Nodes that only ever rise cannot repeat.
            let (mut above, mut rises) = (0, true);
            self.visit(nodes, &mut |first, step, count| {
                rises &= Nodes::in_box(first) && first >= above && (count == 1 || step as i32 > 0);
                if rises {
                    rows.push_run(first, step, count);
                    above = first + step * (count as u32 - 1) + 1;
                }
            })?;
            if rises {
                return Ok(rows);
            }
            rows = Rows::default();
        }
        let mut listed = vec![0u64; nodes.slots().div_ceil(64)];
        let uses_pool = meter.shares(self.key_ends.len() as u64 * WORK_PER_KEY);
        self.visit_with(nodes, uses_pool, &mut |first, step, count| {
            for node in stretch(first, step, count) {
                let (word, bit) = (nodes.slot(node) / 64, 1 << (nodes.slot(node) % 64));
                if word >= listed.len() {
                    listed.resize(2 * word + 1, 0);
                }
                if listed[word] & bit == 0 {
                    listed[word] |= bit;
                    nodes.mark_row(node);
                    rows.push(node);
                }
            }
        })?;
        Ok(rows)
    }
}

pub(crate) fn stretch(first: Node, step: u32, count: usize) -> impl Iterator<Item = Node> {
    (0..count as u32).map(move |index| first.wrapping_add(step.wrapping_mul(index)))
}
