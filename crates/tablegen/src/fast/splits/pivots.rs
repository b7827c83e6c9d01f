//! Which members of each class can be a part of a split for every heap of a block.

use std::ops::Range;

use super::classes::{BITS, Classes, byte, shift};
use super::row::Parts;

/// The heaps of a block lie on two sides, its even lanes and its odd ones. Each side fills one `Bits`.
pub(super) const BLOCK: usize = 2 * BITS;

/// The smaller parts that every heap of a block allows in one family of splits.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    /// What the block's first heap splits.
    total: usize,
    low: usize,
    high: usize,
    /// With a stride of 2: the parity of the smaller parts, for even and for odd lanes.
    parities: Option<[usize; 2]>,
    /// Whether every heap allows every split up to the middle, so that it does not matter which part is the smaller.
    reaches_middle: bool,
}

impl Shared {
    /// `None` unless the lanes have enough in common.
    pub fn of(lanes: impl Iterator<Item = Option<Parts>> + Clone) -> Option<Shared> {
        let (first, second) = (lanes.clone().next()??, lanes.clone().nth(1)??);
        let parities = (first.stride == 2).then_some([first.low % 2, second.low % 2]);
        let mut shared =
            Shared { total: first.total, low: first.low, high: first.high, parities, reaches_middle: true };
        for (lane, parts) in lanes.enumerate() {
            let parts = parts.filter(|parts| parities.is_none_or(|parities| parities[lane % 2] == parts.low % 2))?;
            (shared.low, shared.high) = (shared.low.max(parts.low), shared.high.min(parts.high));
            shared.reaches_middle &= parts.stride == 1 && parts.high == parts.total / 2;
        }
        (shared.low + 2 * BLOCK < shared.high).then_some(shared)
    }

    /// The smaller parts that are seen whichever part is the member, for every heap of the block.
    #[inline]
    pub fn covers(&self) -> (usize, usize) {
        (self.low + BLOCK, if self.reaches_middle { self.total } else { self.high - BLOCK })
    }

    /// Which of some rising heaps of one parity can be the smaller part on one side of the block, and which the larger.
    fn stretches(&self, members: &[u32], parity: usize, side: usize) -> [Range<usize>; 2] {
        if self.reaches_middle {
            let heaps = members.iter().map(|&member| member as usize);
            let start = heaps.clone().take_while(|&member| member < self.low + BLOCK).count();
            let after = heaps.rev().take_while(|&member| member > self.total - self.low).count();
            return [start..members.len() - after, 0..0];
        }
        // A stretch mostly reaches one end of the list.
        let below = |end: usize| match members {
            [first, ..] if *first as usize >= end => 0,
            [.., last] if (*last as usize) < end => members.len(),
            _ => members.partition_point(|&member| (member as usize) < end),
        };
        let as_smaller = (self.low + BLOCK, self.high, parity);
        let as_larger = (self.total + BLOCK - self.high, self.total - self.low, (self.total + side + parity) % 2);
        [as_smaller, as_larger].map(|(low, high, parity)| match self.parities {
            Some(parities) if parities[side] != parity => 0..0,
            _ => below(low)..below(high + 1),
        })
    }
}

/// Members of minor classes, each as its class and the byte of the first heap's other part.
pub(super) struct Tile {
    pub classes: Vec<u32>,
    pub bytes: Vec<u32>,
    /// For each shift, the members whose other parts have it.
    pub runs: [Range<usize>; 8],
}

impl Tile {
    fn new(by_shift: &[Vec<(u32, u32)>; 8]) -> Tile {
        let (classes, bytes) = by_shift.iter().flatten().copied().unzip();
        let start = |shift: usize| by_shift[..shift].iter().map(Vec::len).sum();
        Tile { classes, bytes, runs: std::array::from_fn(|shift| start(shift)..start(shift + 1)) }
    }
}

/// The parts that a family allows for all heaps on one side of the block.
pub(super) struct Pivots {
    /// What the side's first heap splits.
    pub total: usize,
    /// The classes in a tile are so alike that a group of nimbers reads few bitmaps for them.
    pub minor: Vec<Tile>,
    /// For each class that is major, the stretches of its list that can be the smaller part and the larger.
    pub major: Vec<[Range<usize>; 2]>,
    /// For each class that is major and each shift, the other part's byte for one of its first members.
    /// It is [`Classes::blank`] where none of them has that shift.
    pub samples: Vec<[u32; 8]>,
}

impl Pivots {
    pub fn new(classes: &Classes, shared: &Shared, side: usize) -> Pivots {
        const NIMBERS_IN_TILE: usize = 64;
        const SAMPLED: usize = 24;
        let (total, count) = (shared.total + side, classes.members.len());
        let mut minor = vec![<[Vec<_>; 8]>::default(); 2 * count.div_ceil(2 * NIMBERS_IN_TILE)];
        let (mut major, mut samples) = (vec![[0..0, 0..0]; count], vec![[classes.blank(); 8]; count]);
        for (class, members) in classes.members.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
            let stretches = shared.stretches(members, class % 2, side);
            let others = |stretch: Range<usize>| members[stretch].iter().map(|&member| total - member as usize);
            if classes.ranks[class] == 0 {
                let tile = &mut minor[2 * (class / (2 * NIMBERS_IN_TILE)) + class % 2];
                let others = stretches.into_iter().flat_map(others);
                others.for_each(|other| tile[shift(other)].push((class as u32, byte(other))));
            } else {
                for stretch in stretches.iter().rev() {
                    let firsts = others(stretch.start..stretch.end.min(stretch.start + SAMPLED));
                    firsts.rev().for_each(|other| samples[class][shift(other)] = byte(other));
                }
                major[class] = stretches;
            }
        }
        let minor = minor.iter().map(Tile::new).filter(|tile| !tile.bytes.is_empty()).collect();
        Pivots { total, minor, major, samples }
    }

    /// The xor of the classes of two parts that leave this nimber.
    #[inline]
    pub fn xor_for(&self, nimber: usize) -> usize {
        2 * nimber + self.total % 2
    }
}
