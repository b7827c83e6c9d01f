//! How far the search for witnesses of one nimber has got, and when it should stop.

use super::classes::{BITS, Bits, Classes, GROUP, Windows};
use super::shared::{BLOCK, Shared};

/// The members that are used between two looks at what they found.
pub(super) const BETWEEN_LOOKS: usize = 192;
/// Searching a heap's splits directly takes about as long as one member of a list for this many heaps.
const HEAPS_PER_MEMBER: usize = 150;
/// Closing a lane is worth this many members.
const WORTH_OF_LANE: usize = 12;

/// Why a search ends before its last member.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    AllSeen,
    /// Going on would cost more than a direct search of each open lane.
    Stalled,
}

/// The search for one nimber on one side of a block.
pub(super) struct Search {
    pub nimber: usize,
    /// The lanes that had a witness at the last look, or need none.
    pub seen: Bits,
    pub stop: Option<Stop>,
    /// How many members have been used, and about how many there will be at the end.
    pub used: usize,
    pub members: usize,
    /// How many of those came from the lists of major classes, which are slower to read.
    pub listed: usize,
    next_look: usize,
    /// How many members had been used, and how many lanes were open, when it was last judged.
    judged: (usize, usize),
    members_per_lane: usize,
    /// Of `BLOCK` lanes, about this many will ask about the nimber.
    reaching: usize,
}

/// One side of a block, from some lane on.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub classes: &'a Classes,
    pub families: &'a [Shared],
    /// For each nimber, how many heaps of a recent block had it or a larger one.
    pub reaching: &'a [usize],
    pub lane: usize,
    /// How many lanes the block has.
    pub count: usize,
}

impl Scope<'_> {
    /// Fresh searches for the nimbers of a group.
    pub fn searches(&self, group: usize) -> Vec<Search> {
        let below = |end: usize, word: usize| u64::MAX.unbounded_shr(64 - end.saturating_sub(64 * word).min(64) as u32);
        let (side, end) = (self.lane % 2, (self.count + 1 - self.lane % 2) / 2);
        let seen = std::array::from_fn(|word| below(self.lane / 2, word) | !below(end, word));
        let totals = self.families.iter().map(|shared| shared.total + side);
        let search = |nimber: usize| Search {
            nimber,
            seen,
            stop: None,
            used: 0,
            listed: 0,
            members: totals.clone().map(|total| self.classes.members_for(xor_for(nimber, total))).sum(),
            next_look: BETWEEN_LOOKS / 2,
            judged: (0, BITS),
            members_per_lane: totals.clone().map(|total| total / HEAPS_PER_MEMBER).sum(),
            reaching: self.reaching.get(nimber).copied().unwrap_or(1),
        };
        (group * GROUP..).take(GROUP).map(search).collect()
    }
}

/// The xor of the classes of two parts of this total that leave this nimber.
#[inline(always)]
pub(super) fn xor_for(nimber: usize, total: usize) -> usize {
    2 * nimber + total % 2
}

impl Search {
    pub fn work(&self) -> u64 {
        (300 + 4 * self.used + 8 * self.listed) as u64
    }

    /// Counts some more members, whose windows have been added. Now and then it looks whether it is time to stop.
    #[inline(always)]
    pub fn count(&mut self, windows: &Windows, used: usize) -> Result<(), Stop> {
        self.used += used;
        if self.used < self.next_look {
            return Ok(());
        }
        self.next_look = self.used + BETWEEN_LOOKS;
        windows.join_into(&mut self.seen);
        let open = self.seen.iter().map(|word| word.count_zeros() as usize).sum::<usize>();
        if open == 0 {
            return Err(Stop::AllSeen);
        }
        let (used_before, open_before) = self.judged;
        if self.used < used_before + used_before / 4 {
            return Ok(());
        }
        self.judged = (self.used, open);
        let gains_little = (open_before - open) * WORTH_OF_LANE * self.reaching / BLOCK < self.used - used_before;
        if gains_little { self.check_end() } else { Ok(()) }
    }

    /// Stops if the members that are left would take longer than the direct searches that they could spare.
    #[inline(always)]
    pub fn check_end(&self) -> Result<(), Stop> {
        let searches = self.judged.1 * self.members_per_lane * self.reaching / BLOCK;
        if self.members.saturating_sub(self.used) > searches { Err(Stop::Stalled) } else { Ok(()) }
    }
}
