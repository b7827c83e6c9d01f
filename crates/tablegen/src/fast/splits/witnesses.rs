//! Finds which heaps of a block have a split that leaves a given nimber, hundreds of heaps to an operation.
//!
//! A split that leaves `t` has parts from two classes whose nimbers xor to `t`. For each member of
//! the smaller class, a shifted copy of the larger one's bitmap shows all heaps of the block that split so.
//!
//! This is the sparse-space method without a mask to choose. Where the space is sparse, a common
//! nimber is left only by splits with a rare part, so the lists are short and are gone through to
//! the end. A rare nimber is left by many splits, so every heap soon has a witness.

use rayon::prelude::*;

use super::classes::{BITS, Classes, GROUP};
use super::gather::{Finding, Question, gather};
use super::pivots::{BLOCK, Pivots, Shared};

pub(super) struct Witnesses {
    block: Block,
    sides: [Side; 2],
}

/// What both sides of the block at hand have in common.
struct Block {
    classes: Classes,
    families: Vec<Option<Shared>>,
    count: usize,
    /// For each nimber, how many heaps of the last block had it or a larger one.
    reaching: Vec<usize>,
}

/// The even lanes of the block, or the odd ones.
#[derive(Default)]
struct Side {
    /// For each family that the lanes share.
    pivots: Vec<Pivots>,
    /// The nimbers below this have been tried.
    tried: usize,
    /// For each word of nimbers: the doubtful ones, and for each lane those that have no witness.
    words: Vec<(u64, [u64; BITS])>,
    work: u64,
}

impl Witnesses {
    pub fn new(heaps: usize) -> Witnesses {
        let (families, count, reaching, sides) = Default::default();
        Witnesses { block: Block { classes: Classes::new(heaps), families, count, reaching }, sides }
    }

    /// The memory that it takes to handle this nimber.
    pub fn bytes_for(&self, nimber: u16) -> usize {
        self.block.classes.bytes_for(nimber)
    }

    /// The work since this was last asked.
    pub fn take_work(&mut self) -> u64 {
        self.sides.iter_mut().map(|side| std::mem::take(&mut side.work)).sum()
    }

    /// The block has the `count` heaps after those whose nimbers are given.
    pub fn begin_block(&mut self, nimbers: &[u16], count: usize, families: Vec<Option<Shared>>, uses_pool: bool) {
        let Witnesses { block, sides: [even, odd] } = self;
        (block.families, block.count) = (families, count);
        block.reaching.clear();
        if block.families.iter().any(Option::is_some) {
            block.classes.update(nimbers);
            let last = &nimbers[nimbers.len().saturating_sub(BLOCK)..];
            block.reaching.resize(last.iter().max().map_or(0, |&nimber| usize::from(nimber) + 1), 0);
            last.iter().for_each(|&nimber| block.reaching[usize::from(nimber)] += 1);
            (1..block.reaching.len()).rev().for_each(|nimber| block.reaching[nimber - 1] += block.reaching[nimber]);
        }
        if uses_pool {
            rayon::join(|| even.begin(block, 0, true), || odd.begin(block, 1, true));
        } else {
            even.begin(block, 0, false);
            odd.begin(block, 1, false);
        }
    }

    /// The smaller parts of a family that the witnesses cover.
    #[inline]
    pub fn covers(&self, family: usize) -> Option<(usize, usize)> {
        self.block.families[family].as_ref().map(Shared::covers)
    }

    /// The least nimber from this one on that has no witness, and whether it is certain that no covered split
    /// leaves it. Lanes are asked about in order.
    #[inline]
    pub fn next_unseen(&mut self, lane: usize, mut from: usize) -> (usize, bool) {
        let side = &mut self.sides[lane % 2];
        if side.pivots.is_empty() {
            return (from, true);
        }
        loop {
            if from >= side.tried {
                side.record(side.find(&self.block, lane, side.tried));
                continue;
            }
            let (doubtful, unseen) = &side.words[from / 64];
            let unseen = unseen[lane / 2] >> (from % 64);
            if unseen != 0 {
                let nimber = from + unseen.trailing_zeros() as usize;
                return (nimber, doubtful >> (nimber % 64) & 1 == 0);
            }
            from = side.tried.min((from | 63) + 1);
        }
    }
}

impl Side {
    /// The block will probably need the nimbers that the last one had. Any others are tried on demand.
    fn begin(&mut self, block: &Block, side: usize, uses_pool: bool) {
        self.pivots = block.families.iter().flatten().map(|shared| Pivots::new(&block.classes, shared, side)).collect();
        self.tried = 0;
        self.words.clear();
        let groups = 0..block.reaching.len().div_ceil(GROUP);
        let find = |group: usize| self.find(block, side, group * GROUP);
        let findings: Vec<_> = match uses_pool {
            true => groups.into_par_iter().with_max_len(1).map(find).collect(),
            false => groups.map(find).collect(),
        };
        findings.into_iter().for_each(|finding| self.record(finding));
    }

    /// Looks for witnesses of a group of nimbers, for this lane and the later ones on its side.
    fn find(&self, block: &Block, lane: usize, first: usize) -> Finding {
        let below = |end: usize, word: usize| u64::MAX.unbounded_shr(64 - end.saturating_sub(64 * word).min(64) as u32);
        let lanes = (block.count + 1 - lane % 2) / 2;
        let settled = std::array::from_fn(|word| below(lane / 2, word) | !below(lanes, word));
        let reaching = std::array::from_fn(|offset| block.reaching.get(first + offset).copied().unwrap_or(1));
        gather(&block.classes, &Question { families: &self.pivots, first, settled, reaching })
    }

    /// Takes in the finding for the next group.
    fn record(&mut self, finding: Finding) {
        self.words.resize_with(self.tried / 64 + 1, || (0, [0; BITS]));
        let ((doubtful, unseen), shift) = (&mut self.words[self.tried / 64], self.tried % 64);
        *doubtful |= u64::from(finding.doubtful) << shift;
        unseen.iter_mut().zip(finding.unseen).for_each(|(word, mask)| *word |= u64::from(mask) << shift);
        self.tried += GROUP;
        self.work += finding.work;
    }
}
