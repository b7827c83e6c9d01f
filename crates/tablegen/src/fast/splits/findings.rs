//! What the searches found on one side of a block, turned round so that it can be read heap by heap.

use multiversion::multiversion;

use super::classes::{BITS, Bits, GROUP};
use super::search::{Search, Stop};

/// For the first few groups of nimbers.
#[derive(Default)]
pub(super) struct Findings {
    groups: usize,
    /// Each joins the findings of two groups, since a lane mostly has no bit to show in one.
    words: Vec<(u64, Vec<u64>)>,
}

impl Findings {
    pub fn groups(&self) -> usize {
        self.groups
    }

    pub fn push(&mut self, finding: Finding) {
        let unseen = finding.unseen.into_iter().map(u64::from);
        match self.words.get_mut(self.groups / 2) {
            None => self.words.push((finding.doubtful.into(), unseen.collect())),
            Some((doubtful, words)) => {
                *doubtful |= u64::from(finding.doubtful) << GROUP;
                words.iter_mut().zip(unseen).for_each(|(word, unseen)| *word |= unseen << GROUP);
            }
        }
        self.groups += 1;
    }

    /// The least nimber from this one on that has no witness, and whether it is beyond doubt.
    #[inline]
    pub fn next_unseen(&self, lane: usize, mut from: usize) -> Option<(usize, bool)> {
        loop {
            let (doubtful, unseen) = self.words.get(from / 64)?;
            let unseen = unseen[lane] >> (from % 64);
            if unseen != 0 {
                let nimber = from + unseen.trailing_zeros() as usize;
                return Some((nimber, doubtful >> (nimber % 64) & 1 == 0));
            }
            from = (from | 63) + 1;
        }
    }
}

/// Has a bit for each nimber of a group.
pub(super) struct Finding {
    /// For each lane, the nimbers that have no witness.
    unseen: Vec<u32>,
    /// The nimbers that a lane without a witness may still reach by a covered split.
    doubtful: u32,
}

impl Finding {
    pub fn of(searches: &[Search]) -> Finding {
        let is_doubtful = |search: &Search| matches!(search.stop, Some(Stop::Stalled));
        let doubtful = searches.iter().rev().fold(0, |bits, search| bits << 1 | u32::from(is_doubtful(search)));
        Finding { unseen: unseen_by_lane(searches), doubtful }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn unseen_by_lane(searches: &[Search]) -> Vec<u32> {
    let mut rows: [Bits; GROUP] = std::array::from_fn(|row| searches[row].seen);
    // Mirrors each square of `GROUP` rows and bits at its diagonal.
    for half in (0..GROUP.ilog2()).map(|level| 1 << level) {
        let lower = u64::MAX / ((1 << half) + 1);
        for row in (0..GROUP).filter(|row| row & half == 0) {
            let [a, b] = rows.get_disjoint_mut([row, row + half]).expect("they differ");
            for (a, b) in a.iter_mut().zip(b) {
                let swapped = (*a >> half ^ *b) & lower;
                (*a, *b) = (*a ^ swapped << half, *b ^ swapped);
            }
        }
    }
    let mut unseen = vec![0; BITS.next_multiple_of(64)];
    for (word, lanes) in unseen.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        for (row, seen) in rows.iter().enumerate() {
            (lanes[row], lanes[GROUP + row]) = (!seen[word] as u32, !(seen[word] >> GROUP) as u32);
        }
    }
    unseen
}
