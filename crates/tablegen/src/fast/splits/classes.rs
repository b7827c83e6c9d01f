//! The heaps so far, sorted into classes by nimber and parity. Each class has a list and a bitmap.

/// Words of a bitmap that are read at once.
const WORDS: usize = 16;
/// How many of their bits are left after any shift within a byte.
pub(super) const BITS: usize = 64 * WORDS - 8;
/// A class with no more members than this is minor: all such classes are gone through as one list.
const MINOR: usize = 32;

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
    /// The classes that are not minor, the largest first.
    pub major: Vec<u16>,
    /// For each class, 1 more than its place in `major`, or 0.
    pub ranks: Vec<u16>,
}

impl Classes {
    pub fn new(heaps: usize) -> Classes {
        // An odd number of cache lines keeps the bitmaps out of each other's cache sets.
        Classes { stride: 64 * ((heaps / 1024 + WORDS) | 1), ..Classes::default() }
    }

    /// What the bitmaps would need to hold this nimber.
    pub fn bytes_for(&self, nimber: u16) -> usize {
        self.stride * (2 * usize::from(nimber) + 2).next_power_of_two()
    }

    pub fn update(&mut self, nimbers: &[u16]) {
        let needed = nimbers[self.classified..].iter().max().map_or(0, |&nimber| 2 * usize::from(nimber) + 2);
        if needed > self.members.len() {
            self.members = vec![Vec::new(); needed.next_power_of_two()];
            self.bitmaps = Vec::new();
            self.bitmaps = vec![0; self.members.len() * self.stride];
            self.classified = 0;
            self.major.clear();
        }
        for (heap, &nimber) in nimbers.iter().enumerate().skip(self.classified) {
            let class = 2 * usize::from(nimber) + heap % 2;
            self.members[class].push(heap as u32);
            self.bitmaps[class * self.stride + heap / 16] |= 1 << shift(heap);
            if self.members[class].len() == MINOR + 1 {
                self.major.push(class as u16);
            }
        }
        self.classified = nimbers.len();
        self.major.sort_by_key(|&class| std::cmp::Reverse(self.members[usize::from(class)].len()));
        self.ranks = vec![0; self.members.len()];
        self.major.iter().zip(1..).for_each(|(&class, rank)| self.ranks[usize::from(class)] = rank);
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
            join(&mut self.0[shift(heap)], bitmap, heap / 16);
        }
    }

    /// The same for heaps with one [`shift`], each with its own class. This can stay in registers.
    #[inline(always)]
    pub fn add_alike(&mut self, classes: &Classes, shift: usize, starts: impl Iterator<Item = (usize, usize)>) {
        let (mut joined, bitmaps, stride) = (self.0[shift], &classes.bitmaps[..], classes.stride);
        for (class, heap) in starts {
            join(&mut joined, bitmaps, class * stride + heap / 16);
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

/// Where a heap's bit lies in its byte.
pub(super) fn shift(heap: usize) -> usize {
    heap / 2 % 8
}

#[inline(always)]
fn join(bits: &mut Bits, bitmap: &[u8], at: usize) {
    let words: [[u8; 8]; WORDS] = bitmap[at..at + 8 * WORDS].as_chunks().0.try_into().expect("it has WORDS");
    for word in 0..WORDS {
        bits[word] |= u64::from_le_bytes(words[word]);
    }
}
