//! The heaps so far, sorted into classes by nimber and parity. Each class has a list and a bitmap.

use std::cmp::Reverse;
use std::sync::OnceLock;

/// Words of a bitmap that are read at once.
const WORDS: usize = 16;
/// How many of their bits are left after any shift within a byte.
pub(super) const BITS: usize = 64 * WORDS - 8;
/// A class with no more members than this may be minor: all such classes are gone through as one list.
const MINOR: usize = 32;
/// A bitmap is written this many bytes ahead, beyond any window. A page that is read first takes two faults.
const WRITTEN_AHEAD: usize = 4 * 8 * WORDS;
/// Nimbers are tried in groups of this many, and the classes hold whole groups.
pub(super) const GROUP: usize = u32::BITS as usize;

/// A bit for each of some heaps of one parity.
pub(super) type Bits = [u64; WORDS];

/// A class has the number `2 * nimber + heap % 2`, so the xor of two numbers describes a split.
#[derive(Default)]
pub(super) struct Classes {
    /// Its length is a power of two.
    pub members: Vec<Vec<u32>>,
    /// For each class, `stride` bytes with bit `heap / 2` for each member.
    bitmaps: Vec<u8>,
    stride: usize,
    classified: usize,
    /// The last class that has a member.
    pub highest: usize,
    /// How many heaps there were when the classes were last ranked. Any ranking is right, and a recent one is quick.
    ranked: usize,
    /// The classes that are not minor, the largest first.
    pub major: Vec<u16>,
    /// For each class, 1 more than its place in `major`, or 0.
    pub ranks: Vec<u16>,
    minor_members: usize,
    /// By the xor of the classes' numbers.
    pairings: Vec<OnceLock<Pairing>>,
}

/// The pairs of major classes whose numbers have one xor.
pub(super) struct Pairing {
    /// The smaller class of each pair. Those with the largest partners come first.
    pub smaller: Vec<u16>,
    /// About how many members they have.
    pub members: usize,
}

impl Classes {
    pub fn new(heaps: usize) -> Classes {
        // An odd number of cache lines keeps the bitmaps out of each other's cache sets.
        Classes { stride: 64 * ((heaps / 1024 + WORDS) | 1), ..Classes::default() }
    }

    /// How many classes it takes to hold this nimber.
    fn count_for(nimber: u16) -> usize {
        2 * (usize::from(nimber) + 1).next_power_of_two().max(GROUP)
    }

    /// What the bitmaps and pairings would need to hold this nimber.
    pub fn bytes_for(&self, nimber: u16) -> usize {
        (self.stride + self.major.len()) * Classes::count_for(nimber)
    }

    pub fn update(&mut self, nimbers: &[u16]) {
        let needed = nimbers[self.classified..].iter().copied().max().map_or(0, Classes::count_for);
        if needed > self.members.len() {
            self.members = vec![Vec::new(); needed];
            self.bitmaps = Vec::new();
            self.bitmaps = vec![0; needed * self.stride];
            (self.classified, self.ranked) = (0, 0);
        }
        for (heap, &nimber) in nimbers.iter().enumerate().skip(self.classified) {
            let class = 2 * usize::from(nimber) + heap % 2;
            self.members[class].push(heap as u32);
            self.highest = self.highest.max(class);
            let place = self.place(class as u32, byte(heap));
            self.bitmaps[place] |= 1 << shift(heap);
            self.bitmaps[place + WRITTEN_AHEAD] = 0;
        }
        self.classified = nimbers.len();
        if self.classified > self.ranked + self.ranked / 8 {
            self.rank();
        }
    }

    fn rank(&mut self) {
        let size = |class: &u16| self.members[usize::from(*class)].len();
        let is_late = |members: &[u32]| members.get(members.len() / 2) > Some(&(self.classified as u32 / 4));
        let small = self.members.iter().filter(|members| members.len() <= MINOR);
        let (late, early): (Vec<_>, Vec<_>) = small.partition(|members| is_late(members));
        // Early members read the bitmaps close together. Late ones among them would be slow, and mostly find nothing.
        let keeps_late_out = late.into_iter().flatten().count() < early.into_iter().flatten().count();
        let is_major =
            |&class: &u16| size(&class) > MINOR || keeps_late_out && is_late(&self.members[usize::from(class)]);
        self.major = (0..self.members.len() as u16).filter(is_major).collect();
        self.major.sort_by_key(|class| Reverse(size(class)));
        self.minor_members = self.classified - self.major.iter().map(size).sum::<usize>();
        self.ranks = vec![0; self.members.len()];
        self.major.iter().zip(1..).for_each(|(&class, rank)| self.ranks[usize::from(class)] = rank);
        self.pairings = self.members.iter().map(|_| OnceLock::new()).collect();
        self.ranked = self.classified;
    }

    /// A byte of every bitmap from which a window is empty.
    pub fn blank(&self) -> u32 {
        (self.stride - 8 * WORDS) as u32
    }

    /// Where a byte of a class's bitmap lies. The narrow factors let many of these be worked out at once.
    #[inline(always)]
    pub fn place(&self, class: u32, byte: u32) -> usize {
        class as usize * self.stride as u32 as usize + byte as usize
    }

    /// Whether the nimber is small enough to be the xor of two that the classes hold.
    #[inline(always)]
    pub fn can_leave(&self, nimber: usize) -> bool {
        2 * nimber < self.members.len()
    }

    /// About how many members it takes to see every split whose classes have this xor.
    pub fn members_for(&self, xor: usize) -> usize {
        if xor < self.members.len() { self.minor_members + self.pairing(xor).members } else { 0 }
    }

    pub fn pairing(&self, xor: usize) -> &Pairing {
        self.pairings[xor].get_or_init(|| {
            let partners = self.major.iter().zip(1..).map(|(&class, rank)| (class ^ xor as u16, rank));
            let smaller = partners.filter(|&(partner, rank)| self.ranks[usize::from(partner)] >= rank);
            let smaller: Vec<u16> = smaller.map(|(partner, _)| partner).collect();
            Pairing { members: smaller.iter().map(|&class| self.members[usize::from(class)].len()).sum(), smaller }
        })
    }
}

/// Windows of bitmaps, joined. They are read from whole bytes, and shifted into place only when looked at.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Windows([Bits; 8]);

impl Windows {
    /// For each heap, adds those among `heap`, `heap + 2`, ... that are in the class.
    #[inline(always)]
    pub fn add(&mut self, classes: &Classes, class: usize, heaps: impl Iterator<Item = usize>) {
        let bitmap = &classes.bitmaps[class * classes.stride..];
        for heap in heaps {
            join(&mut self.0[shift(heap)], bitmap, byte(heap) as usize);
        }
    }

    /// The same for heaps with one [`shift`], each given by its [`Classes::place`]. This can stay in registers.
    #[inline(always)]
    pub fn add_alike(&mut self, classes: &Classes, shift: usize, places: impl Iterator<Item = usize>) {
        let (mut joined, bitmaps) = (self.0[shift], &classes.bitmaps[..]);
        for place in places {
            join(&mut joined, bitmaps, place);
        }
        self.0[shift] = joined;
    }

    #[inline(always)]
    pub fn join_into(&self, bits: &mut Bits) {
        let mut carried = [0; WORDS];
        for (shift, window) in self.0.iter().enumerate() {
            for word in 0..WORDS {
                bits[word] |= window[word] >> shift;
                carried[word] |= (window[word] << 1) << (63 - shift);
            }
        }
        (1..WORDS).for_each(|word| bits[word - 1] |= carried[word]);
    }
}

/// Which byte of its class's bitmap has a heap's bit.
pub(super) fn byte(heap: usize) -> u32 {
    (heap / 16) as u32
}

/// Where a heap's bit lies in its byte.
pub(super) fn shift(heap: usize) -> usize {
    heap / 2 % 8
}

#[inline(always)]
fn join(bits: &mut Bits, bitmap: &[u8], at: usize) {
    let last = bitmap.len().checked_sub(8 * WORDS).expect("a bitmap has a window");
    assert!(at <= last, "a bitmap runs on past the last heap");
    let words = bitmap[at..at + 8 * WORDS].as_chunks().0;
    for word in 0..WORDS {
        bits[word] |= u64::from_le_bytes(words[word]);
    }
}
