//! The nimbers in a window, as a bitset that finds its first gap in a few steps.

use super::window::Summary;

const LEVELS: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Tally {
    /// Level 0 has a bit for each nimber, and each further level one for each full word below. Missing words are 0.
    levels: [Vec<u64>; LEVELS],
    /// How often each nimber occurs. A window that only grows needs no counts, and gets none until it shrinks.
    counts: Option<Vec<u32>>,
}

impl Tally {
    #[inline]
    fn word(&self, level: usize, index: usize) -> u64 {
        self.levels[level].get(index).copied().unwrap_or(0)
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

#[inline]
fn entry<T: Clone + Default>(entries: &mut Vec<T>, index: usize) -> &mut T {
    if index >= entries.len() {
        entries.resize(index + 4, T::default());
    }
    &mut entries[index]
}

impl Summary for Tally {
    const POOLS: bool = true;

    #[inline]
    fn can_drop(&self, _: bool) -> bool {
        self.counts.is_some()
    }

    fn restart(&mut self, must_drop: bool) {
        self.levels.iter_mut().for_each(Vec::clear);
        self.counts = must_drop.then(Vec::new);
    }

    #[inline]
    fn push(&mut self, _: i64, nimber: i64, _: bool) {
        let mut bit = nimber as usize;
        if let Some(counts) = &mut self.counts {
            *entry(counts, bit) += 1;
        }
        for words in &mut self.levels {
            let word = entry(words, bit / 64);
            *word |= 1 << (bit % 64);
            if *word != u64::MAX {
                break;
            }
            bit /= 64;
        }
    }

    #[inline]
    fn drop(&mut self, _: i64, nimber: i64) {
        let mut bit = nimber as usize;
        let count = &mut self.counts.as_mut().expect("only a tally with counts can drop")[bit];
        *count -= 1;
        if *count > 0 {
            return;
        }
        for words in &mut self.levels {
            let was_full = words[bit / 64] == u64::MAX;
            words[bit / 64] &= !(1 << (bit % 64));
            if !was_full {
                break;
            }
            bit /= 64;
        }
    }

    fn bytes(&self) -> usize {
        8 * self.levels[0].capacity() + 4 * self.counts.as_ref().map_or(0, Vec::capacity)
    }

    #[inline]
    fn value<'a>(tallies: impl Iterator<Item = (&'a Tally, i64)> + Clone, singles: &[(i64, i64)]) -> i64 {
        /// Tallies that fill each other's gaps are joined this many words at a time.
        const JOINED: usize = 8;
        let mut first = 0;
        loop {
            first = tallies.clone().fold(first, |word, (tally, _)| tally.next_open(word));
            let mut joined = [0; JOINED];
            for (tally, _) in tallies.clone() {
                let words = tally.levels[0].get(first..).unwrap_or(&[]);
                match words.first_chunk::<JOINED>() {
                    Some(words) => joined.iter_mut().zip(words).for_each(|(joined, word)| *joined |= word),
                    None => joined.iter_mut().zip(words).for_each(|(joined, word)| *joined |= word),
                }
            }
            for &(_, nimber) in singles {
                if let Some(word) = joined.get_mut((nimber as usize / 64).wrapping_sub(first)) {
                    *word |= 1 << (nimber % 64);
                }
            }
            if let Some(open) = joined.iter().position(|&word| word != u64::MAX) {
                return 64 * (first + open) as i64 + i64::from(joined[open].trailing_ones());
            }
            first += JOINED;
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
            assert_eq!(Tally::value([(&tally, 0)].into_iter(), &[]), gap);
            assert_eq!(Tally::value([(&tally, 0)].into_iter(), &[(0, gap), (0, count)]), count + 1);
            tally.push(0, gap, true);
        }
    }
}
