//! A block of heaps: their moves, and what the splits into heaps below the block leave.

use super::marks::Marks;
use super::row::{Parts, Row};
use super::shared::{BLOCK, Shared};
use super::witnesses::{Past, Witnesses};
use super::{Pair, Splits};
use crate::fast::Slice;
use crate::fast::formula::Lanes;

/// How to go through the splits of a block.
#[derive(Clone, Copy)]
pub(super) enum Means<'a> {
    /// The past need not reach up to the block.
    Witnesses(&'a Past),
    Marks,
}

enum Seen {
    Witnesses(Box<Witnesses>),
    Marks(Marks),
}

pub(super) struct Block<'a> {
    pairs: &'a [Pair],
    pub lanes: Lanes<'a>,
    start: usize,
    pub count: usize,
    /// For each pair, the least and the greatest smaller part that are covered for the whole block.
    pub covers: Vec<Option<(usize, usize)>>,
    seen: Seen,
}

impl<'a> Block<'a> {
    /// Does what can be done before the heaps just below `start` are solved.
    pub fn prepare(
        splits: &'a Splits,
        slice: &Slice,
        mut lanes: Lanes<'a>,
        start: usize,
        means: Means,
        uses_pool: bool,
    ) -> Block<'a> {
        let heaps = slice.heaps();
        let count = BLOCK.min(heaps.len - start);
        lanes.set_position(&slice.corner);
        lanes.set(heaps.var, |lane| (start + lane) as i64);
        lanes.run(count);
        let parts = |pair: &Pair, lane| pair.parts(&lanes, lane, start + lane, 0)?.ok().filter(|_| !lanes.failed[lane]);
        let shared = splits.pairs.iter().map(|pair| Shared::of((0..count).map(|lane| parts(pair, lane))));
        let shared: Vec<_> = shared.collect();
        let covers = shared.iter().map(|shared| shared.as_ref().map(Shared::covers)).collect();
        let families: Vec<_> = shared.into_iter().flatten().collect();
        let seen = match means {
            Means::Witnesses(past) if !families.is_empty() => {
                Seen::Witnesses(Box::new(Witnesses::begin(past, families, count, uses_pool)))
            }
            _ => Seen::Marks(Marks::default()),
        };
        Block { pairs: &splits.pairs, lanes, start, count, covers, seen }
    }

    /// Does the rest, once the row has every heap below the block.
    pub fn complete(&mut self, row: &Row, past: &mut Past, uses_pool: bool) {
        if let Seen::Witnesses(witnesses) = &mut self.seen {
            past.update(row.nimbers());
            witnesses.complete(past, uses_pool);
        } else if self.covers.iter().any(Option::is_some) {
            self.seen = Seen::Marks(Marks::of(row, self.count, uses_pool, |lane| self.covered(lane)));
        }
    }

    fn covered(&self, lane: usize) -> impl Iterator<Item = Parts> {
        self.pairs.iter().zip(&self.covers).filter_map(move |(pair, covers)| {
            let (low, high) = (*covers)?;
            Some(pair.parts(&self.lanes, lane, self.start + lane, 0)?.ok()?.within(low, high))
        })
    }

    /// The least nimber from this one on that no covered split is known to leave, and whether it is certain
    /// that none does. Lanes are asked about in order.
    #[inline]
    pub fn next_unseen(&mut self, past: &Past, lane: usize, from: usize) -> (usize, bool) {
        match &mut self.seen {
            Seen::Witnesses(witnesses) => witnesses.next_unseen(past, lane, from),
            Seen::Marks(marks) => (marks.next_unseen(lane, from), true),
        }
    }

    pub fn work(&self) -> u64 {
        match &self.seen {
            Seen::Witnesses(witnesses) => witnesses.work(),
            Seen::Marks(_) => self.work_of_marks(),
        }
    }

    /// What it takes, or would take, to visit every covered split.
    pub fn work_of_marks(&self) -> u64 {
        self.covered(self.count / 2).map(|parts| (parts.count() * self.count) as u64).sum::<u64>() * 2 / 3
    }
}

impl Pair {
    /// `None` if there is no split here, and an error if one has a part that is below `floor` or not yet solved.
    #[inline]
    pub(super) fn parts(&self, lanes: &Lanes, lane: usize, heap: usize, floor: usize) -> Option<Result<Parts, ()>> {
        let [take, low, high] = [self.take, self.low, self.high].map(|output| lanes.get(output, lane));
        let is_solved = low >= floor as i64 && low > take.saturating_neg();
        let parts = || Parts {
            total: (heap as i64 - take) as usize,
            low: low as usize,
            high: high as usize,
            stride: self.stride,
        };
        (low <= high).then(|| is_solved.then(parts).ok_or(()))
    }
}
