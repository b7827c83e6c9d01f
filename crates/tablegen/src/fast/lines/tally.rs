//! The nimbers in a window, as a bitset that finds its first gap in a few steps.

use super::window::Summary;
use crate::storage::prefetch;

const LEVELS: usize = 4;
/// Tallies that fill each other's gaps are joined this many words at a time. Lists grow by whole groups.
const GROUP: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Tally {
    /// Level 0 has a bit for each nimber, and each further level one for each full word below. Missing words are 0.
    levels: [Vec<u64>; LEVELS],
    /// How often each nimber occurs. A window that only grows needs no counts, and gets none until it shrinks.
    counts: Option<Vec<u32>>,
    /// The first word of level 0 that is not full.
    open: usize,
}

impl Tally {
    #[inline]
    fn word(&self, level: usize, index: usize) -> u64 {
        self.levels[level].get(index).copied().unwrap_or(0)
    }

    /// Takes note that a word of level 0 is full.
    fn fill(&mut self, full: usize) {
        let mut bit = full;
        for words in &mut self.levels[1..] {
            let word = entry(words, bit / 64);
            *word |= 1 << (bit % 64);
            if *word != u64::MAX {
                break;
            }
            bit /= 64;
        }
        if full == self.open {
            self.open = self.next_open(full);
        }
    }

    /// The first word of level 0, from this one on, that is not full.
    #[inline]
    fn next_open(&self, from: usize) -> usize {
        let (mut level, mut bit) = (1, from);
        loop {
            let gaps = !self.word(level, bit / 64) >> (bit % 64);
            if gaps != 0 {
                bit += gaps.trailing_zeros() as usize;
                break;
            }
            (level, bit) = if level + 1 < LEVELS { (level + 1, bit / 64 + 1) } else { (level, (bit | 63) + 1) };
        }
        (1..level).rev().fold(bit, |word, level| 64 * word + self.word(level, word).trailing_ones() as usize)
    }
}

#[inline(always)]
fn entry<T: Clone + Default>(entries: &mut Vec<T>, index: usize) -> &mut T {
    if index >= entries.len() {
        lengthen(entries, index);
    }
    &mut entries[index]
}

#[cold]
fn lengthen<T: Clone + Default>(entries: &mut Vec<T>, index: usize) {
    entries.resize((index + 1 + index / 64).next_multiple_of(GROUP), T::default());
}

impl Summary for Tally {
    const OF_NIMBERS: bool = true;

    #[inline]
    fn can_drop(&self, _: bool) -> bool {
        self.counts.is_some()
    }

    fn restart(&mut self, must_drop: bool) {
        self.levels.iter_mut().for_each(Vec::clear);
        (self.counts, self.open) = (must_drop.then(Vec::new), 0);
    }

    #[inline(always)]
    fn push(&mut self, _: i64, nimber: i64, _: bool) {
        let bit = nimber as usize;
        if let Some(counts) = &mut self.counts {
            *entry(counts, bit) += 1;
        }
        let word = entry(&mut self.levels[0], bit / 64);
        *word |= 1 << (bit % 64);
        if *word == u64::MAX {
            self.fill(bit / 64);
        }
    }

    #[inline(always)]
    fn drop(&mut self, _: i64, nimber: i64) {
        let mut bit = nimber as usize;
        let count = &mut self.counts.as_mut().expect("only a tally with counts can drop")[bit];
        *count -= 1;
        if *count > 0 {
            return;
        }
        self.open = self.open.min(bit / 64);
        for words in &mut self.levels {
            let was_full = words[bit / 64] == u64::MAX;
            words[bit / 64] &= !(1 << (bit % 64));
            if !was_full {
                break;
            }
            bit /= 64;
        }
    }

    #[inline(always)]
    fn prefetch(&self) {
        let (words, last) = (self.levels[0].as_ptr(), self.levels[0].len().saturating_sub(1));
        for word in [self.open, self.open + GROUP, last.saturating_sub(GROUP), last] {
            prefetch(words.wrapping_add(word.min(last)));
        }
    }

    fn bytes(&self) -> usize {
        8 * self.levels[0].capacity() + 4 * self.counts.as_ref().map_or(0, Vec::capacity)
    }

    #[inline(always)]
    fn value<'a>(tallies: impl Iterator<Item = (&'a Tally, i64)> + Clone, singles: &[(i64, i64)], from: usize) -> i64 {
        let mut group = from / 64 / GROUP;
        for (tally, _) in tallies.clone() {
            group = group.max(tally.open / GROUP);
        }
        loop {
            let below = |word: usize| !u64::MAX.unbounded_shl(from.saturating_sub(64 * (GROUP * group + word)) as u32);
            let mut joined: [u64; GROUP] = std::array::from_fn(below);
            for (tally, _) in tallies.clone() {
                if let Some(words) = tally.levels[0].as_chunks::<GROUP>().0.get(group) {
                    joined = std::array::from_fn(|word| joined[word] | words[word]);
                }
            }
            for &(_, nimber) in singles {
                if let Some(word) = joined.get_mut((nimber as usize / 64).wrapping_sub(GROUP * group)) {
                    *word |= 1 << (nimber % 64);
                }
            }
            let open = (0..GROUP).fold(0u32, |open, word| open | u32::from(joined[word] != u64::MAX) << word);
            if open != 0 {
                let word = open.trailing_zeros() as usize % GROUP;
                return 64 * (GROUP * group + word) as i64 + i64::from(joined[word].trailing_ones());
            }
            group += 1;
            if group.is_multiple_of(4) {
                group = tallies.clone().fold(GROUP * group, |word, (tally, _)| tally.next_open(word)) / GROUP;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_gap_on_every_level() {
        let (mut tally, count) = (Tally::default(), 600_000);
        tally.restart(true);
        (0..count).for_each(|nimber| tally.push(0, nimber, true));
        for gap in [0, 63, 64, 4095, 4096, 262_143, 262_144, 530_000] {
            tally.drop(0, gap);
            assert_eq!(Tally::value([(&tally, 0)].into_iter(), &[], 0), gap);
            assert_eq!(Tally::value([(&tally, 0)].into_iter(), &[(0, gap), (0, count)], 0), count + 1);
            assert_eq!(Tally::value([(&tally, 0)].into_iter(), &[], gap as usize + 1), count);
            tally.push(0, gap, true);
        }
    }
}
