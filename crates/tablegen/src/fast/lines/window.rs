//! A stretch of one line, and a summary of its values that follows it as it moves.

use mexlab_model::floor_div;

use super::Run;
use crate::storage::{Node, Nodes};

/// Gains and values up to this size cannot overflow when they meet.
pub(super) const LARGEST_VALUE: u64 = 1 << 60;

/// Places rise along a line. An entry is a cell's value, less whatever share of the gain depends on its place.
pub(super) trait Summary: Default + Clone {
    /// Summaries of nimbers know no gains, and several windows can share one.
    const OF_NIMBERS: bool;

    /// Whether the summary can let go of entries at the front, and at the back. If not, it is emptied and refilled.
    fn can_drop(&self, back: bool) -> bool;
    /// Empties a summary that could not let go.
    fn restart(&mut self, must_drop: bool);
    fn push(&mut self, place: i64, entry: i64, back: bool);
    fn drop(&mut self, place: i64, entry: i64);
    fn bytes(&self) -> usize;
    /// Asks the cache for what the next use will read.
    fn prefetch(&self) {}

    /// The value of a position that has moves. Each summary comes with the gain that its entries lack,
    /// and each single move with its gain and the value that it leaves. The nimbers below `from` count as reached.
    fn value<'a>(summaries: impl Iterator<Item = (&'a Self, i64)> + Clone, singles: &[(i64, i64)], from: usize) -> i64
    where
        Self: 'a;
}

/// The places `first, first + step, ...` below `end`. A place is a cell's number times the run's sense.
#[derive(Clone, Copy, Default)]
pub(super) struct Window {
    pub first: i64,
    pub end: i64,
}

impl Run {
    /// The part of the gain that grows along the line.
    #[inline]
    pub fn gain_at(&self, place: i64) -> i64 {
        if self.gain_step == 0 { 0 } else { self.gain_step * floor_div(place, self.step).unwrap_or(0) }
    }

    #[inline(always)]
    fn entry<S: Summary>(&self, nodes: &Nodes, place: i64) -> Option<i64> {
        let value = nodes.value((self.sense * place) as Node)?;
        if S::OF_NIMBERS {
            return Some(value);
        }
        (value.unsigned_abs() <= LARGEST_VALUE).then(|| value - self.gain_at(place))
    }
}

impl Window {
    /// Moves towards `to`, and counts the cells that this takes. Stops short, with `None`, at an unsolved cell.
    #[inline(always)]
    pub fn slide<S: Summary>(
        &mut self,
        to: Window,
        summary: &mut S,
        run: &Run,
        nodes: &Nodes,
        touched: &mut u64,
    ) -> Option<()> {
        // By far the commonest case: one more cell at the back.
        if self.first == to.first && self.end + run.step == to.end {
            summary.push(self.end, run.entry::<S>(nodes, self.end)?, true);
            self.end = to.end;
            return Some(());
        }
        self.slide_far(to, summary, run, nodes, touched)
    }

    #[inline(never)]
    fn slide_far<S: Summary>(
        &mut self,
        to: Window,
        summary: &mut S,
        run: &Run,
        nodes: &Nodes,
        touched: &mut u64,
    ) -> Option<()> {
        let step = run.step;
        // Two windows whose spans meet share a cell, so they lie on one line.
        let meets = self.first.max(to.first) <= self.end.min(to.end) - step;
        let (shrinks, shrinks_at_back) = (self.first < to.first || self.end > to.end, self.end > to.end);
        if !meets || (shrinks && !summary.can_drop(shrinks_at_back)) {
            if summary.can_drop(true) {
                while self.first < self.end {
                    summary.drop(self.first, run.entry::<S>(nodes, self.first)?);
                    (self.first, *touched) = (self.first + step, *touched + 1);
                }
            } else {
                summary.restart(meets);
            }
            *self = Window { first: to.first, end: to.first };
        }
        while self.first < to.first {
            summary.drop(self.first, run.entry::<S>(nodes, self.first)?);
            (self.first, *touched) = (self.first + step, *touched + 1);
        }
        while self.end > to.end {
            (self.end, *touched) = (self.end - step, *touched + 1);
            summary.drop(self.end, run.entry::<S>(nodes, self.end)?);
        }
        while self.end < to.end {
            summary.push(self.end, run.entry::<S>(nodes, self.end)?, true);
            (self.end, *touched) = (self.end + step, *touched + 1);
        }
        while self.first > to.first {
            summary.push(self.first - step, run.entry::<S>(nodes, self.first - step)?, false);
            (self.first, *touched) = (self.first - step, *touched + 1);
        }
        Some(())
    }
}
