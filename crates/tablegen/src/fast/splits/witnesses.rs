//! Finds which heaps of a block have a split that leaves a given nimber, 256 heaps to an operation.
//!
//! Heaps fall into classes by nimber and parity, and each class has a list and a bitmap. A split
//! that leaves `t` has parts from two classes whose nimbers xor to `t`. For each member of the
//! smaller class, a shifted copy of the larger one's bitmap shows all heaps of the block that split so.
//!
//! This is the sparse-space method without a mask to choose. Where the space is sparse, a common
//! nimber is left only by splits with a rare part, so the lists are short and are gone through to
//! the end. A rare nimber is left by many splits, so every heap soon has a witness.

use multiversion::multiversion;

use super::row::Parts;

const WORDS: usize = 4;
/// The even heaps of a block fill the bits of one vector, and the odd heaps those of another.
pub(super) const BLOCK: usize = 2 * 64 * WORDS;
/// Searching a heap's splits directly takes about as long as one member of a list for this many heaps.
const HEAPS_PER_MEMBER: usize = 128;
/// Progress is first judged after this many members.
const PATIENCE: usize = 512;

type Lanes = [u64; WORDS];

/// The smaller parts that every heap of a block allows in one family of splits.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    /// What the block's first heap splits.
    total: usize,
    low: usize,
    high: usize,
    /// With a stride of 2: the parity of the smaller parts, for even and for odd lanes.
    parities: Option<[usize; 2]>,
}

/// `None` unless the lanes have enough in common.
pub(super) fn shared(lanes: impl Iterator<Item = Option<Parts>> + Clone) -> Option<Shared> {
    let (first, second) = (lanes.clone().next()??, lanes.clone().nth(1)??);
    let parities = (first.stride == 2).then_some([first.low % 2, second.low % 2]);
    let mut shared = Shared { total: first.total, low: first.low, high: first.high, parities };
    for (lane, parts) in lanes.enumerate() {
        let parts = parts.filter(|parts| parities.is_none_or(|parities| parities[lane % 2] == parts.low % 2))?;
        (shared.low, shared.high) = (shared.low.max(parts.low), shared.high.min(parts.high));
    }
    (shared.low + 2 * BLOCK < shared.high).then_some(shared)
}

#[derive(Default)]
struct Class {
    members: Vec<u32>,
    /// Has bit `heap / 2` for each member, and runs on far enough that any window with a member can be read.
    bitmap: Vec<u64>,
    /// Its place in `Witnesses::ranked`.
    rank: usize,
}

#[derive(Default)]
pub(super) struct Witnesses {
    /// Number `2 * nimber + heap % 2`. They hold the heaps below the block.
    classes: Vec<Class>,
    /// The classes that have members, the largest first.
    ranked: Vec<usize>,
    classified: usize,
    families: Vec<Option<Shared>>,
    count: usize,
    /// For even and for odd lanes, for each nimber tried so far: whether its lists were gone through to the end.
    tried: [Vec<bool>; 2],
    /// For each word of nimbers, for each lane: the nimbers tried that have no witness.
    unseen: Vec<[u64; BLOCK]>,
    pub work: u64,
}

impl Witnesses {
    pub fn bytes(&self) -> usize {
        self.classes.iter().map(|class| 4 * class.members.capacity() + 8 * class.bitmap.capacity()).sum()
    }

    /// The block has the `count` heaps after those whose nimbers are given.
    pub fn begin_block(&mut self, nimbers: &[u16], count: usize, families: Vec<Option<Shared>>) {
        (self.families, self.count) = (families, count);
        self.tried.iter_mut().for_each(Vec::clear);
        self.unseen.clear();
        if self.families.iter().all(Option::is_none) {
            return;
        }
        for (heap, &nimber) in nimbers.iter().enumerate().skip(self.classified) {
            let number = 2 * usize::from(nimber) + heap % 2;
            if number >= self.classes.len() {
                self.classes.resize_with(number + 1, Class::default);
            }
            let class = &mut self.classes[number];
            if class.members.is_empty() {
                self.ranked.push(number);
            }
            class.members.push(heap as u32);
            class.bitmap.resize(heap / 128 + WORDS + 1, 0);
            class.bitmap[heap / 128] |= 1 << (heap / 2 % 64);
        }
        self.classified = nimbers.len();
        self.ranked.sort_by_key(|&number| std::cmp::Reverse(self.classes[number].members.len()));
        self.ranked.iter().enumerate().for_each(|(rank, &number)| self.classes[number].rank = rank);
    }

    /// The smaller parts of a family that are seen whichever part is the member, for every heap of the block.
    #[inline]
    pub fn covers(&self, family: usize) -> Option<(usize, usize)> {
        self.families[family].map(|shared| (shared.low + BLOCK, shared.high - BLOCK))
    }

    /// The least nimber from this one on that has no witness, and whether it is certain that no covered split
    /// leaves it. Lanes are asked about in order.
    #[inline]
    pub fn next_unseen(&mut self, lane: usize, mut from: usize) -> (usize, bool) {
        if self.families.iter().all(Option::is_none) {
            return (from, true);
        }
        loop {
            let tried = self.tried[lane % 2].len();
            if from >= tried {
                self.try_next_nimber(lane);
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

    /// Looks for witnesses of one more nimber, for this lane and the later ones of its parity.
    fn try_next_nimber(&mut self, lane: usize) {
        let (side, nimber) = (lane % 2, self.tried[lane % 2].len());
        let below = |end: usize, word: usize| u64::MAX.unbounded_shr(64 - end.saturating_sub(64 * word).min(64) as u32);
        let mut seen: Lanes =
            std::array::from_fn(|word| below(lane / 2, word) | !below((self.count + 1 - side) / 2, word));
        let (is_certain, members) = gather(self, side, nimber, &mut seen);
        self.work += members as u64;
        self.tried[side].push(is_certain);
        if nimber / 64 == self.unseen.len() {
            self.unseen.push([0; BLOCK]);
        }
        for (word, seen) in seen.into_iter().enumerate() {
            let mut unseen = !seen;
            while unseen != 0 {
                self.unseen[nimber / 64][2 * (64 * word + unseen.trailing_zeros() as usize) + side] |=
                    1 << (nimber % 64);
                unseen &= unseen - 1;
            }
        }
    }

    /// The class that makes up a split with this one, unless it is the larger of the two.
    #[inline]
    fn partner(&self, number: usize, nimber: usize, total: usize) -> Option<&Class> {
        let partner = self.classes.get(number ^ (2 * nimber + total % 2))?;
        (partner.rank >= self.classes[number].rank && !partner.members.is_empty()).then_some(partner)
    }

    /// How many members all lists for this nimber have.
    fn cost(&self, side: usize, nimber: usize) -> usize {
        let of_family = |shared: &Shared| {
            let partners = self.ranked.iter().filter_map(|&number| self.partner(number, nimber, shared.total + side));
            partners.map(|class| class.members.len()).sum::<usize>()
        };
        self.families.iter().flatten().map(of_family).sum()
    }
}

/// Sets the lanes that have a witness. Gives whether the others certainly have none, and how many members it tried.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn gather(witnesses: &Witnesses, side: usize, nimber: usize, seen: &mut Lanes) -> (bool, usize) {
    const BETWEEN_LOOKS: usize = 32;
    let (mut used, mut next_judgement, mut open_before) = (0, PATIENCE, usize::MAX);
    for &number in &witnesses.ranked {
        let bitmap = &witnesses.classes[number].bitmap[..];
        for shared in witnesses.families.iter().flatten() {
            let total = shared.total + side;
            let Some(partner) = witnesses.partner(number, nimber, total) else { continue };
            // The member is the smaller part, or else the larger.
            let spans = [(shared.low, shared.high), (shared.total + BLOCK - shared.high, shared.total - shared.low)];
            for ((low, high), smaller_parity) in spans.into_iter().zip([(total + number) % 2, number % 2]) {
                if shared.parities.is_some_and(|parities| parities[side] != smaller_parity) {
                    continue;
                }
                for members in between(&partner.members, low, high).chunks(BETWEEN_LOOKS) {
                    let mut lanes = *seen;
                    for &member in members {
                        let bit = (total - member as usize) / 2;
                        let Some(words) = bitmap.get(bit / 64..bit / 64 + WORDS + 1) else { continue };
                        for word in 0..WORDS {
                            lanes[word] |= words[word] >> (bit % 64) | (words[word + 1] << 1) << (63 - bit % 64);
                        }
                    }
                    (*seen, used) = (lanes, used + members.len());
                    if lanes == [u64::MAX; WORDS] {
                        return (true, used);
                    }
                    if used < next_judgement {
                        continue;
                    }
                    // The lanes still open would each need a direct search. Stop if that is the cheaper way.
                    let open = lanes.iter().map(|word| word.count_zeros() as usize).sum::<usize>();
                    let direct = open * total / HEAPS_PER_MEMBER;
                    next_judgement = 2 * used;
                    if std::mem::replace(&mut open_before, open) == open || used > direct {
                        if witnesses.cost(side, nimber) > used + direct {
                            return (false, used);
                        }
                        next_judgement = usize::MAX;
                    }
                }
            }
        }
    }
    (true, used + witnesses.ranked.len())
}

/// The members from `low` to `high`. Mostly that is all of them or none.
#[inline]
fn between(members: &[u32], low: usize, high: usize) -> &[u32] {
    let below = |end: usize| match members {
        [first, ..] if *first as usize >= end => 0,
        [.., last] if (*last as usize) < end => members.len(),
        _ => members.partition_point(|&member| (member as usize) < end),
    };
    &members[below(low)..below(high + 1)]
}
