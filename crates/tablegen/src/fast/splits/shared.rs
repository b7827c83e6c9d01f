//! Which heaps can be a part of a split for every heap of a block.

use std::ops::Range;

use super::classes::BITS;
use super::row::Parts;

/// The heaps of a block lie on two sides, its even lanes and its odd ones. Each side fills one `Bits`.
pub(super) const BLOCK: usize = 2 * BITS;

/// The smaller parts that every heap of a block allows in one family of splits.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    /// What the block's first heap splits.
    pub total: usize,
    pub low: usize,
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
        let margins = if shared.reaches_middle { BLOCK } else { 2 * BLOCK };
        (shared.low + margins < shared.high).then_some(shared)
    }

    /// The smaller parts that are seen whichever part is the member, for every heap of the block.
    #[inline]
    pub fn covers(&self) -> (usize, usize) {
        (self.low + BLOCK, if self.reaches_middle { self.total } else { self.high - BLOCK })
    }

    /// Which of some rising heaps of one parity can be the smaller part on one side of the block, and which the larger.
    pub fn stretches(&self, members: &[u32], parity: usize, side: usize) -> [Range<usize>; 2] {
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
