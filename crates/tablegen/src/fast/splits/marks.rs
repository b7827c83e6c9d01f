//! Visits every split of a block's heaps. Where nimbers are many and not sparse, that is quicker than witnesses.

use rayon::prelude::*;

use super::row::{MOST_NIMBERS, Parts, Row};

const LANES_IN_TASK: usize = 16;

/// For each lane, a bit for each nimber that its splits leave.
#[derive(Default)]
pub(super) struct Marks {
    words_per_lane: usize,
    words: Vec<u64>,
}

impl Marks {
    /// Both parts of every split must be in the row.
    pub fn of<I>(row: &Row, count: usize, uses_pool: bool, splits: impl Fn(usize) -> I + Sync) -> Marks
    where
        I: Iterator<Item = Parts>,
    {
        let words_per_lane = (usize::from(row.highest) + 1).next_power_of_two().div_ceil(64);
        let mut words = vec![0; count * words_per_lane];
        let mark = |(task, words): (usize, &mut [u64])| {
            let mut seen = [0; MOST_NIMBERS];
            for (words, lane) in words.chunks_mut(words_per_lane).zip(task * LANES_IN_TASK..) {
                splits(lane).for_each(|parts| row.mark(&parts, &mut seen));
                for (word, seen) in words.iter_mut().zip(seen.as_chunks_mut::<64>().0) {
                    *word = seen.iter().rev().fold(0, |word, &seen| word << 1 | u64::from(seen));
                    seen.fill(0);
                }
            }
        };
        match uses_pool {
            true => words.par_chunks_mut(LANES_IN_TASK * words_per_lane).enumerate().for_each(mark),
            false => words.chunks_mut(LANES_IN_TASK * words_per_lane).enumerate().for_each(mark),
        }
        Marks { words_per_lane, words }
    }

    /// The least nimber from this one on that none of the lane's splits leaves.
    #[inline]
    pub fn next_unseen(&self, lane: usize, mut from: usize) -> usize {
        let words = &self.words[lane * self.words_per_lane..][..self.words_per_lane];
        while let Some(seen) = words.get(from / 64) {
            match !seen >> (from % 64) {
                0 => from = (from | 63) + 1,
                unseen => return from + unseen.trailing_zeros() as usize,
            }
        }
        from
    }
}
