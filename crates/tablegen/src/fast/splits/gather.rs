//! Goes through the members of the classes, to see which heaps on one side of a block have a witness.

use multiversion::multiversion;

use super::classes::{BITS, Bits, Classes, GROUP, Mask, Windows};
use super::pivots::{BLOCK, Pivots, Tile};

/// Searching a heap's splits directly takes about as long as one member of a list for this many heaps.
const HEAPS_PER_MEMBER: usize = 150;
/// Closing a lane is worth this many members.
const WORTH_OF_LANE: usize = 8;
/// The members that a class gives at its first turn. Nimbers follow residues, so one class alone misses many heaps.
const FIRST_TURN: usize = 16;
const BETWEEN_LOOKS: usize = 192;
/// A sample has one member for each shift from each of this many classes.
const CLASSES_IN_SAMPLE: usize = BETWEEN_LOOKS / 8;
const MEMBERS_PER_SAMPLED: usize = 32;
const WORK_PER_MEMBER: u64 = 4;

/// What is asked about a group of nimbers on one side.
pub(super) struct Question<'a> {
    pub families: &'a [Pivots],
    /// The group's first nimber.
    pub first: usize,
    /// The lanes that need no witness.
    pub settled: Bits,
    /// For each nimber, about how many of `BLOCK` lanes will ask about it.
    pub reaching: [usize; GROUP],
}

pub(super) struct Finding {
    /// For each lane, the nimbers that have no witness.
    pub unseen: Vec<Mask>,
    /// The nimbers that a lane without a witness may still reach by a covered split.
    pub doubtful: Mask,
    pub work: u64,
}

/// The nimbers of a group take each step together, since they read much the same bitmaps in it.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn gather(classes: &Classes, question: &Question) -> Finding {
    if 2 * question.first >= classes.members.len() {
        return Finding { unseen: vec![Mask::MAX; BITS], doubtful: 0, work: 0 };
    }
    let families = question.families;
    let minor = families.iter().flat_map(|pivots| &pivots.minor).map(|tile| tile.bytes.len()).sum();
    let mut searches: Vec<_> = (0..GROUP).map(|offset| Search::new(classes, question, offset, minor)).collect();
    for pivots in families {
        for chunk in 0..classes.major.len() / CLASSES_IN_SAMPLE {
            for search in going_on(&mut searches) {
                search.stop = search.sample(classes, pivots, chunk).err();
            }
        }
    }
    for search in going_on(&mut searches) {
        search.stop = search.go_through_major(classes, families).err();
    }
    let mut places = Vec::new();
    for pivots in families {
        for tile in &pivots.minor {
            places.resize(tile.bytes.len(), 0);
            for search in going_on(&mut searches) {
                search.go_through_tile(classes, pivots, tile, &mut places);
            }
        }
    }
    let (mut unseen, mut doubtful, mut used) = ([Bits::default(); GROUP], 0, 0);
    for (offset, search) in searches.iter_mut().enumerate() {
        match search.stop {
            None => search.windows.join_into(&mut search.seen),
            Some(Stop::AllSeen) => {}
            Some(Stop::Stalled) => doubtful |= 1 << offset,
        }
        unseen[offset] = search.seen.map(|seen| !seen);
        used += search.used + classes.major.len() / 4;
    }
    transpose(&mut unseen);
    let mask = |lane: usize| (unseen[lane % GROUP][lane / 64] >> (lane % 64 / GROUP * GROUP)) as Mask;
    Finding { unseen: (0..BITS).map(mask).collect(), doubtful, work: WORK_PER_MEMBER * used as u64 }
}

#[inline(always)]
fn going_on(searches: &mut [Search]) -> impl Iterator<Item = &mut Search> {
    searches.iter_mut().filter(|search| search.stop.is_none())
}

/// Mirrors each square of `GROUP` rows and bits at its diagonal.
#[inline(always)]
fn transpose(rows: &mut [Bits; GROUP]) {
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
}

/// Why a search ends before its last member.
#[derive(Clone, Copy)]
enum Stop {
    AllSeen,
    /// Going on would cost more than a direct search of each open lane.
    Stalled,
}

/// The search for one nimber.
struct Search {
    nimber: usize,
    windows: Windows,
    /// The lanes that had a witness at the last look.
    seen: Bits,
    stop: Option<Stop>,
    /// How many members have been used, and about how many there will be at the end.
    used: usize,
    members: usize,
    next_look: usize,
    /// How many members had been used, and how many lanes were open, when it was last judged.
    judged: (usize, usize),
    members_per_lane: usize,
    reaching: usize,
}

impl Search {
    #[inline(always)]
    fn new(classes: &Classes, question: &Question, offset: usize, minor: usize) -> Search {
        let (nimber, families) = (question.first + offset, question.families.iter());
        let major: usize = families.clone().map(|pivots| classes.pairing(pivots.xor_for(nimber)).members).sum();
        Search {
            nimber,
            windows: Windows::default(),
            seen: question.settled,
            stop: None,
            used: 0,
            members: major + minor,
            next_look: BETWEEN_LOOKS / 2,
            judged: (0, BITS),
            members_per_lane: families.map(|pivots| pivots.total / HEAPS_PER_MEMBER).sum(),
            reaching: question.reaching[offset],
        }
    }

    /// Where many classes pair up, a few members of each mostly settle the matter, and are quicker than their lists.
    #[inline(always)]
    fn sample(&mut self, classes: &Classes, pivots: &Pivots, chunk: usize) -> Result<(), Stop> {
        let xor = pivots.xor_for(self.nimber);
        let pairing = classes.pairing(xor);
        // The lists have the sampled members again, so a sample is wasted if they are gone through to the end.
        let is_slight = (chunk + 1) * BETWEEN_LOOKS * MEMBERS_PER_SAMPLED <= pairing.members;
        let Some(chunk) = pairing.smaller.as_chunks::<CLASSES_IN_SAMPLE>().0.get(chunk).filter(|_| is_slight) else {
            return Ok(());
        };
        let mut places = [[0; 8]; CLASSES_IN_SAMPLE];
        for (places, &class) in places.iter_mut().zip(chunk) {
            let partner = u32::from(class) ^ xor as u32;
            *places = pivots.samples[usize::from(class)].map(|byte| classes.place(partner, byte));
        }
        for shift in 0..8 {
            self.windows.add_alike(classes, shift, places.iter().map(|places| places[shift]));
        }
        self.members += BETWEEN_LOOKS;
        self.count(BETWEEN_LOOKS)
    }

    /// The lists of the major classes take turns, each twice as long as the last.
    #[inline(always)]
    fn go_through_major(&mut self, classes: &Classes, families: &[Pivots]) -> Result<(), Stop> {
        let (mut turn, mut longest) = (0..FIRST_TURN, 1);
        while turn.start < longest {
            for pivots in families {
                let xor = pivots.xor_for(self.nimber);
                for class in classes.pairing(xor).smaller.iter().map(|&class| usize::from(class)) {
                    for stretch in pivots.major[class].iter().filter(|stretch| stretch.len() > turn.start) {
                        longest = longest.max(stretch.len());
                        let members = &classes.members[class][stretch.clone()][turn.start..turn.end.min(stretch.len())];
                        let others = members.iter().map(|&member| pivots.total - member as usize);
                        self.windows.add(classes, class ^ xor, others);
                        self.count(members.len())?;
                    }
                }
            }
            turn = turn.end..2 * turn.end;
        }
        self.check_end()
    }

    /// The places are worked out first, so that the loop that reads them is short and has many reads under way.
    #[inline(always)]
    fn go_through_tile(&mut self, classes: &Classes, pivots: &Pivots, tile: &Tile, places: &mut [usize]) {
        let xor = pivots.xor_for(self.nimber) as u32;
        for ((place, &class), &byte) in places.iter_mut().zip(&tile.classes).zip(&tile.bytes) {
            *place = classes.place(class ^ xor, byte);
        }
        for (shift, run) in tile.runs.iter().enumerate() {
            self.windows.add_alike(classes, shift, places[run.clone()].iter().copied());
        }
        self.used += places.len();
    }

    /// Counts some more members, and now and then looks whether it is time to stop.
    #[inline(always)]
    fn count(&mut self, used: usize) -> Result<(), Stop> {
        self.used += used;
        if self.used < self.next_look {
            return Ok(());
        }
        self.next_look = self.used + BETWEEN_LOOKS;
        self.windows.join_into(&mut self.seen);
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
    fn check_end(&self) -> Result<(), Stop> {
        let searches = self.judged.1 * self.members_per_lane * self.reaching / BLOCK;
        if self.members.saturating_sub(self.used) > searches { Err(Stop::Stalled) } else { Ok(()) }
    }
}
