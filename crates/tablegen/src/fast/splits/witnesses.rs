//! Finds which heaps of a block have a split that leaves a given nimber, hundreds of heaps to an operation.
//!
//! A split that leaves `t` has parts from two classes whose nimbers xor to `t`. For each member of
//! the smaller class, a shifted copy of the larger one's bitmap shows all heaps of the block that split so.
//!
//! This is the sparse-space method without a mask to choose. Where the space is sparse, a common
//! nimber is left only by splits with a rare part, so the lists are short and are gone through to
//! the end. A rare nimber is left by many splits, so every heap soon has a witness.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::classes::{BITS, Bits, Classes, Windows, shift};
use super::row::Parts;

/// The heaps of a block lie on two sides, its even lanes and its odd ones. Each side fills one `Bits`.
pub(super) const BLOCK: usize = 2 * BITS;
/// Searching a heap's splits directly takes about as long as one member of a list for this many heaps.
const HEAPS_PER_MEMBER: usize = 150;
/// The members that a class gives at its turn. Nimbers follow residues, so one class alone misses many heaps.
const TURN: usize = 16;
const BETWEEN_LOOKS: usize = 192;
const WORK_PER_MEMBER: u64 = 4;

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

/// `None` unless the lanes have enough in common.
pub(super) fn shared(lanes: impl Iterator<Item = Option<Parts>> + Clone) -> Option<Shared> {
    let (first, second) = (lanes.clone().next()??, lanes.clone().nth(1)??);
    let parities = (first.stride == 2).then_some([first.low % 2, second.low % 2]);
    let mut shared = Shared { total: first.total, low: first.low, high: first.high, parities, reaches_middle: true };
    for (lane, parts) in lanes.enumerate() {
        let parts = parts.filter(|parts| parities.is_none_or(|parities| parities[lane % 2] == parts.low % 2))?;
        (shared.low, shared.high) = (shared.low.max(parts.low), shared.high.min(parts.high));
        shared.reaches_middle &= parts.stride == 1 && parts.high == parts.total / 2;
    }
    (shared.low + 2 * BLOCK < shared.high).then_some(shared)
}

/// The parts that a family allows for all heaps on one side of the block.
struct Pivots {
    /// What the side's first heap splits.
    total: usize,
    /// Members of minor classes, each as its class and the first heap's other part, by that part's shift.
    minor: [Vec<(u32, u32)>; 8],
    /// For each major class, by rank, the stretches of its list that can be the smaller part and the larger.
    major: Vec<[Range<usize>; 2]>,
}

impl Pivots {
    fn new(classes: &Classes, shared: &Shared, side: usize) -> Pivots {
        let total = shared.total + side;
        let stretches = |class: usize| {
            if shared.reaches_middle {
                let members = classes.members[class].iter().map(|&member| member as usize);
                let start = members.clone().take_while(|&member| member < shared.low + BLOCK).count();
                let after = members.clone().rev().take_while(|&member| member > shared.total - shared.low).count();
                return [start..members.len() - after, 0..0];
            }
            // A stretch mostly reaches one end of the list.
            let below = |end: usize| match &classes.members[class][..] {
                [first, ..] if *first as usize >= end => 0,
                members @ [.., last] if (*last as usize) < end => members.len(),
                members => members.partition_point(|&member| (member as usize) < end),
            };
            let as_smaller = (shared.low + BLOCK, shared.high, class % 2);
            let as_larger = (shared.total + BLOCK - shared.high, shared.total - shared.low, (total + class) % 2);
            [as_smaller, as_larger].map(|(low, high, parity)| match shared.parities {
                Some(parities) if parities[side] != parity => 0..0,
                _ => below(low)..below(high + 1),
            })
        };
        let mut minor: [Vec<_>; 8] = Default::default();
        for class in (0..classes.members.len()).filter(|&class| classes.ranks[class] == 0) {
            let members = stretches(class).into_iter().flat_map(|stretch| &classes.members[class][stretch]);
            for other in members.map(|&member| total - member as usize) {
                minor[shift(other)].push((class as u32, other as u32));
            }
        }
        Pivots { total, minor, major: classes.major.iter().map(|&class| stretches(class.into())).collect() }
    }
}

/// What was found out about one nimber on one side.
struct Finding {
    seen: Bits,
    /// Whether the lanes that are not seen certainly have no such split among those covered.
    is_certain: bool,
    work: u64,
}

pub(super) struct Witnesses {
    pub classes: Classes,
    families: Vec<Option<Shared>>,
    pivots: [Vec<Pivots>; 2],
    count: usize,
    /// For each nimber, how many heaps of the last block had it or a larger one.
    reaching: Vec<usize>,
    /// For each side, for each nimber tried so far, whether the finding is certain.
    tried: [Vec<bool>; 2],
    /// For each word of nimbers, for each lane: the nimbers tried that have no witness.
    unseen: Vec<[u64; BLOCK]>,
    pub work: u64,
}

impl Witnesses {
    pub fn new(heaps: usize) -> Witnesses {
        let (families, pivots, count, reaching, tried, unseen, work) = Default::default();
        Witnesses { classes: Classes::new(heaps), families, pivots, count, reaching, tried, unseen, work }
    }

    /// The block has the `count` heaps after those whose nimbers are given.
    pub fn begin_block(&mut self, nimbers: &[u16], count: usize, families: Vec<Option<Shared>>, uses_pool: bool) {
        (self.families, self.count) = (families, count);
        self.unseen.clear();
        self.tried.iter_mut().for_each(Vec::clear);
        if self.families.iter().all(Option::is_none) {
            return;
        }
        self.classes.update(nimbers);
        let pivots =
            |side| self.families.iter().flatten().map(|shared| Pivots::new(&self.classes, shared, side)).collect();
        self.pivots = if uses_pool { rayon::join(|| pivots(0), || pivots(1)).into() } else { [0, 1].map(pivots) };
        // The block will probably need the nimbers that the last one had. Any others are tried on demand.
        let last = &nimbers[nimbers.len().saturating_sub(BLOCK)..];
        let likely = last.iter().max().map_or(0, |&nimber| usize::from(nimber) + 1);
        self.reaching = vec![0; likely];
        last.iter().for_each(|&nimber| self.reaching[usize::from(nimber)] += 1);
        (1..likely).rev().for_each(|nimber| self.reaching[nimber - 1] += self.reaching[nimber]);
        let find = |task: usize| self.find(task % 2, task / 2);
        let findings: Vec<_> = match uses_pool {
            true => (0..2 * likely).into_par_iter().map(find).collect(),
            false => (0..2 * likely).map(find).collect(),
        };
        findings.into_iter().enumerate().for_each(|(task, finding)| self.record(task % 2, finding));
    }

    /// The smaller parts of a family that are seen whichever part is the member, for every heap of the block.
    #[inline]
    pub fn covers(&self, family: usize) -> Option<(usize, usize)> {
        let shared = self.families[family]?;
        Some((shared.low + BLOCK, if shared.reaches_middle { shared.total } else { shared.high - BLOCK }))
    }

    /// The least nimber from this one on that has no witness, and whether it is certain that no covered split
    /// leaves it. Lanes are asked about in order.
    #[inline]
    pub fn next_unseen(&mut self, lane: usize, mut from: usize) -> (usize, bool) {
        if self.unseen.is_empty() {
            return (from, true);
        }
        loop {
            let tried = self.tried[lane % 2].len();
            if from >= tried {
                self.record(lane % 2, self.find(lane, tried));
                continue;
            }
            let unseen = self.unseen[from / 64][lane] >> (from % 64);
            if unseen != 0 {
                let nimber = from + unseen.trailing_zeros() as usize;
                return (nimber, self.tried[lane % 2][nimber]);
            }
            from = tried.min((from | 63) + 1);
        }
    }

    /// Looks for witnesses for this lane and the later ones on its side.
    fn find(&self, lane: usize, nimber: usize) -> Finding {
        let below = |end: usize, word: usize| u64::MAX.unbounded_shr(64 - end.saturating_sub(64 * word).min(64) as u32);
        let seen = std::array::from_fn(|word| below(lane / 2, word) | !below((self.count + 1 - lane % 2) / 2, word));
        if 2 * nimber >= self.classes.members.len() {
            return Finding { seen, is_certain: true, work: 0 };
        }
        gather(&self.classes, &self.pivots[lane % 2], nimber, seen, self.reaching.get(nimber).copied().unwrap_or(1))
    }

    /// Takes in the finding for the side's next nimber.
    fn record(&mut self, side: usize, finding: Finding) {
        let nimber = self.tried[side].len();
        self.tried[side].push(finding.is_certain);
        self.work += finding.work;
        if nimber / 64 == self.unseen.len() {
            self.unseen.push([0; BLOCK]);
        }
        for (word, seen) in finding.seen.into_iter().enumerate() {
            let mut unseen = !seen;
            while unseen != 0 {
                let lane = 2 * (64 * word + unseen.trailing_zeros() as usize) + side;
                self.unseen[nimber / 64][lane] |= 1 << (nimber % 64);
                unseen &= unseen - 1;
            }
        }
    }
}

/// Decides when going on through the lists costs more than a direct search of each open lane would.
struct Judge {
    used: usize,
    next_look: usize,
    judged: usize,
    open_before: usize,
    members: usize,
    members_per_lane: usize,
    /// Of `BLOCK` lanes, about this many will ask about the nimber.
    reaching: usize,
}

impl Judge {
    /// `Some` with whether the finding is certain, if it is time to stop after `used` more members.
    #[inline(always)]
    fn verdict(&mut self, windows: &Windows, seen: &mut Bits, used: usize) -> Option<bool> {
        /// Closing a lane is worth this many members.
        const WORTH_OF_LANE: usize = 24;
        self.used += used;
        if self.used < self.next_look {
            return None;
        }
        self.next_look = self.used + BETWEEN_LOOKS;
        windows.join_into(seen);
        if seen.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX {
            return Some(true);
        }
        if self.used < self.judged + self.judged / 4 {
            return None;
        }
        let open = seen.iter().map(|word| word.count_zeros() as usize).sum::<usize>();
        let has_stalled = (self.open_before - open) * WORTH_OF_LANE * self.reaching / BLOCK < self.used - self.judged;
        (self.open_before, self.judged) = (open, self.used);
        (has_stalled && self.members - self.used > open * self.members_per_lane * self.reaching / BLOCK)
            .then_some(false)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn gather(classes: &Classes, families: &[Pivots], nimber: usize, mut seen: Bits, reaching: usize) -> Finding {
    // Each list of members, with the class of their partners and the total that they split.
    let mut lists: Vec<(&[u32], usize, usize)> = Vec::with_capacity(classes.major.len());
    let mut larger = vec![0u16; classes.major.len() + 1];
    for pivots in families {
        let (flip, mut count) = (2 * nimber + pivots.total % 2, 0);
        for (&class, rank) in classes.major.iter().zip(1..) {
            larger[count] = class;
            count += usize::from(classes.ranks[usize::from(class) ^ flip] >= rank);
        }
        for class in larger[..count].iter().map(|&class| usize::from(class)) {
            for stretch in pivots.major[usize::from(classes.ranks[class ^ flip]) - 1].iter().filter(|s| !s.is_empty()) {
                lists.push((&classes.members[class ^ flip][stretch.clone()], class, pivots.total));
            }
        }
    }
    let minor: usize = families.iter().flat_map(|pivots| &pivots.minor).map(Vec::len).sum();
    let mut judge = Judge {
        used: 0,
        next_look: BETWEEN_LOOKS / 2,
        judged: 0,
        open_before: BITS,
        reaching,
        members: minor + lists.iter().map(|list| list.0.len()).sum::<usize>(),
        members_per_lane: families.iter().map(|pivots| pivots.total / HEAPS_PER_MEMBER).sum(),
    };
    let mut windows = Windows::default();
    let is_certain = 'search: {
        while !lists.is_empty() {
            for (members, class, total) in &mut lists {
                let turn = members.split_off(..TURN.min(members.len())).unwrap_or_default();
                windows.add(classes, *class, turn.iter().map(|&member| *total - member as usize));
                if let Some(is_certain) = judge.verdict(&windows, &mut seen, turn.len()) {
                    break 'search is_certain;
                }
            }
            lists.retain(|list| !list.0.is_empty());
        }
        for pivots in families {
            let flip = 2 * nimber + pivots.total % 2;
            for (shift, turn) in pivots.minor.iter().enumerate() {
                windows.add_alike(
                    classes,
                    shift,
                    turn.iter().map(|&(class, other)| (class as usize ^ flip, other as usize)),
                );
                if let Some(is_certain) = judge.verdict(&windows, &mut seen, turn.len()) {
                    break 'search is_certain;
                }
            }
        }
        windows.join_into(&mut seen);
        true
    };
    Finding { seen, is_certain, work: WORK_PER_MEMBER * judge.used as u64 + (families.len() * larger.len()) as u64 }
}
