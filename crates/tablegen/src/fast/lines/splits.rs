//! Splits beside the ranges of one heap, as in Lasker's Nim.
//!
//! The ranges rule out nearly every nimber, so the splits are searched only for the few that are left.

use multiversion::multiversion;

use crate::fast::formula::{Lanes, Output};
use crate::fast::{Heaps, Slice};
use crate::storage::Nodes;

const LANES: usize = 32;
/// A vector search looks at this many splits for one unit of work.
const SPLITS_PER_WORK: usize = 16;

/// A run of moves that each leave two heaps. One grows by `step` as the other shrinks.
pub(super) struct Pairs {
    pub count: Output,
    /// The least heap of each kind.
    pub lows: [Output; 2],
    pub step: usize,
}

pub(super) struct Splitter<'a> {
    pairs: &'a [Pairs],
    nodes: &'a Nodes,
    heaps: Heaps,
    /// The nimbers from the first solved heap on, as far as they have been needed.
    floor: usize,
    nimbers: Vec<u32>,
    /// For the heap at hand, each run's least heaps as places in `nimbers`, its span and its step.
    runs: Vec<([usize; 2], usize, usize)>,
    /// How many splits may yet be searched before it is quicker to list what they all leave.
    allowance: usize,
    /// A bit for each nimber that a split leaves, once they are listed.
    listed: Vec<u64>,
    pub work: u64,
}

impl<'a> Splitter<'a> {
    pub fn new(pairs: &'a [Pairs], slice: &Slice<'a>) -> Splitter<'a> {
        let (floor, nimbers, runs, allowance, listed, work) = Default::default();
        Splitter { pairs, nodes: slice.nodes, heaps: slice.heaps(), floor, nimbers, runs, allowance, listed, work }
    }

    /// Turns to a lane that has no trouble. Says whether it has a split, or gives `None` if a part is unsolved.
    pub fn aim(&mut self, lanes: &Lanes, lane: usize) -> Option<bool> {
        self.runs.clear();
        self.listed.clear();
        self.allowance = 0;
        for pairs in self.pairs.iter().filter(|pairs| lanes.get(pairs.count, lane) > 0) {
            let span = (lanes.get(pairs.count, lane) as usize - 1) * pairs.step + 1;
            let lows = pairs.lows.map(|low| lanes.get(low, lane) as usize);
            while self.floor + self.nimbers.len() < lows[0].max(lows[1]) + span {
                match self.nodes.value(self.heaps.node(self.floor + self.nimbers.len())) {
                    Some(nimber) => self.nimbers.push(nimber as u32),
                    None if self.nimbers.is_empty() => self.floor += 1,
                    None => return None,
                }
            }
            self.runs.push(([lows[0].checked_sub(self.floor)?, lows[1].checked_sub(self.floor)?], span, pairs.step));
            self.allowance += span / pairs.step * SPLITS_PER_WORK;
        }
        Some(!self.runs.is_empty())
    }

    /// Whether a split of the heap at hand leaves this nimber.
    pub fn has(&mut self, nimber: i64) -> bool {
        let sides =
            |&(lows, span, step): &([usize; 2], usize, usize)| (lows.map(|low| &self.nimbers[low..][..span]), step);
        if self.allowance > 0 {
            return self.runs.iter().map(sides).any(|([rising, falling], step)| {
                let found = find(rising, falling, step, nimber as u32);
                let searched = found.unwrap_or(rising.len()) * if step == 1 { 1 } else { SPLITS_PER_WORK / 2 } + LANES;
                self.allowance = self.allowance.saturating_sub(searched);
                self.work += (searched / SPLITS_PER_WORK) as u64;
                found.is_some()
            });
        }
        if self.listed.is_empty() {
            for ([rising, falling], step) in self.runs.iter().map(sides) {
                for left in rising.iter().zip(falling.iter().rev()).step_by(step).map(|(a, b)| (a ^ b) as usize) {
                    if left / 64 >= self.listed.len() {
                        self.listed.resize(left / 64 + 1, 0);
                    }
                    self.listed[left / 64] |= 1 << (left % 64);
                }
                self.work += 2 * (rising.len() / step) as u64;
            }
        }
        self.listed.get(nimber as usize / 64).is_some_and(|word| word >> (nimber % 64) & 1 == 1)
    }
}

/// About how far it had to look, if some `rising[i]` and the entry as far from the end of `falling` make the nimber.
#[multiversion(targets("x86_64+avx2"))]
fn find(rising: &[u32], falling: &[u32], step: usize, nimber: u32) -> Option<usize> {
    let mut done = 0;
    if step == 1 {
        for (a, b) in rising.as_chunks::<LANES>().0.iter().zip(falling.as_rchunks::<LANES>().1.iter().rev()) {
            if (0..LANES).fold(false, |found, lane| found | (a[lane] ^ b[LANES - 1 - lane] == nimber)) {
                return Some(done);
            }
            done += LANES;
        }
    }
    (done..rising.len()).step_by(step).find(|&at| rising[at] ^ falling[falling.len() - 1 - at] == nimber)
}
