//! How the values that a heap can move to are gathered, in the narrowest form that holds them.

/// The heaps of a short block, which are gathered side by side. Their bytes fill one cache line.
pub(super) const SHORT: usize = 64;

pub(super) trait Fold {
    /// A solved heap.
    type Value: Copy + Default + Send + Sync + 'static;
    /// What has been gathered for an unsolved one.
    type Gathered: Copy + Send;
    /// The same in little room, as it is handed from one thread to another.
    type Far: Copy + Send + Sync;
    const NOTHING: Self::Gathered;
    const NOTHING_FAR: Self::Far;
    /// Units of work for 64 moves.
    const WORK: u64;

    /// `None` if the value is too large for this form.
    fn encode(value: i64) -> Option<Self::Value>;
    fn add(gathered: &mut Self::Gathered, value: Self::Value, gain: i64);
    fn condense(gathered: &Self::Gathered) -> Self::Far;
    /// The value of a heap that has a move, from the two parts of what was gathered.
    fn finish(gathered: &Self::Gathered, far: &Self::Far) -> i64;

    fn allows(gain: i64) -> bool {
        gain == 0
    }

    /// Adds the moves of many amounts to a short block. Each gives the values that it leads to, and its gain.
    #[inline(always)]
    fn add_rows<'a>(block: &mut [Self::Gathered; SHORT], rows: impl Iterator<Item = (&'a [Self::Value; SHORT], i64)>) {
        for (values, gain) in rows {
            for lane in 0..SHORT {
                Self::add(&mut block[lane], values[lane], gain);
            }
        }
    }
}

/// Nimbers below 32, each as one bit.
pub(super) struct FewNimbers;

impl Fold for FewNimbers {
    type Value = u32;
    type Gathered = u32;
    type Far = u32;
    const NOTHING: u32 = 0;
    const NOTHING_FAR: u32 = 0;
    const WORK: u64 = 4;

    #[inline(always)]
    fn encode(nimber: i64) -> Option<u32> {
        1u32.checked_shl(nimber.try_into().ok()?)
    }

    #[inline(always)]
    fn add(gathered: &mut u32, value: u32, _: i64) {
        *gathered |= value;
    }

    #[inline(always)]
    fn condense(gathered: &u32) -> u32 {
        *gathered
    }

    #[inline(always)]
    fn finish(gathered: &u32, far: &u32) -> i64 {
        (gathered | far).trailing_ones().into()
    }
}

/// Nimbers below 256, gathered as bits.
pub(super) struct ByteNimbers;

impl Fold for ByteNimbers {
    type Value = u8;
    type Gathered = [u8; 32];
    type Far = [u8; 32];
    const NOTHING: [u8; 32] = [0; 32];
    const NOTHING_FAR: [u8; 32] = [0; 32];
    const WORK: u64 = 24;

    #[inline(always)]
    fn encode(nimber: i64) -> Option<u8> {
        nimber.try_into().ok()
    }

    #[inline(always)]
    fn add(gathered: &mut [u8; 32], value: u8, _: i64) {
        gathered[usize::from(value / 8)] |= 1 << (value % 8);
    }

    #[inline(always)]
    fn condense(gathered: &[u8; 32]) -> [u8; 32] {
        *gathered
    }

    #[inline(always)]
    fn finish(gathered: &[u8; 32], far: &[u8; 32]) -> i64 {
        let word = |bytes: &[u8; 32], index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        mex((0..4).map(|index| word(gathered, index) | word(far, index)))
    }

    /// A store for each move would be the bottleneck. So a plane holds the same byte of every heap's set, and vector
    /// comparisons pick the moves that belong to it.
    #[inline(always)]
    fn add_rows<'a>(block: &mut [[u8; 32]; SHORT], rows: impl Iterator<Item = (&'a [u8; SHORT], i64)>) {
        /// The rows that share one load and store of each plane. More would not stay in registers.
        const BATCH: usize = 4;
        let (mut planes, mut used, mut rows) = ([[0u8; SHORT]; 32], 0, rows.peekable());
        while rows.peek().is_some() {
            let (mut bytes, mut bits) = ([[0u8; SHORT]; BATCH], [[0u8; SHORT]; BATCH]);
            for (row, (values, _)) in (0..BATCH).zip(&mut rows) {
                for lane in 0..SHORT {
                    (bytes[row][lane], bits[row][lane]) = (values[lane] / 8, 1 << (values[lane] % 8));
                }
            }
            let reached = 1 + usize::from(bytes.as_flattened().iter().fold(0, |most, &byte| byte.max(most)));
            for (byte, plane) in (0..).zip(&mut planes[..reached]) {
                for lane in 0..SHORT {
                    let bit = |row: usize| if bytes[row][lane] == byte { bits[row][lane] } else { 0 };
                    plane[lane] = (0..BATCH).fold(plane[lane], |set, row| set | bit(row));
                }
            }
            used = reached.max(used);
        }
        for (byte, plane) in planes[..used].iter().enumerate() {
            block.iter_mut().zip(plane).for_each(|(gathered, set)| gathered[byte] |= set);
        }
    }
}

/// Nimbers below `64 * WORDS`, gathered as flags.
pub(super) struct ManyNimbers;

/// With more, the flags of a short block would crowd the values out of the cache.
const WORDS: usize = 32;

impl Fold for ManyNimbers {
    type Value = u16;
    type Gathered = [[u8; 64]; WORDS];
    type Far = [u64; WORDS];
    const NOTHING: Self::Gathered = [[0; 64]; WORDS];
    const NOTHING_FAR: Self::Far = [0; WORDS];
    const WORK: u64 = 48;

    #[inline(always)]
    fn encode(nimber: i64) -> Option<u16> {
        u16::try_from(nimber).ok().filter(|_| nimber < 64 * WORDS as i64)
    }

    #[inline(always)]
    fn add(gathered: &mut Self::Gathered, value: u16, _: i64) {
        gathered.as_flattened_mut()[usize::from(value) % (64 * WORDS)] = 1;
    }

    #[inline(always)]
    fn condense(gathered: &Self::Gathered) -> Self::Far {
        std::array::from_fn(|word| bits(&gathered[word]))
    }

    #[inline(always)]
    fn finish(gathered: &Self::Gathered, far: &Self::Far) -> i64 {
        mex(gathered.iter().zip(far).map(|(flags, &far)| if far == u64::MAX { far } else { far | bits(flags) }))
    }
}

/// The least number that a bitset lacks.
#[inline(always)]
fn mex(words: impl Iterator<Item = u64>) -> i64 {
    let mut least = 0;
    for word in words {
        least += i64::from(word.trailing_ones());
        if word != u64::MAX {
            break;
        }
    }
    least
}

/// Flags that are 0 or 1, as bits. The product moves the eight flags of a word into its top byte.
#[inline(always)]
fn bits(flags: &[u8; 64]) -> u64 {
    let byte =
        |at: usize| (u64::from_le_bytes(flags.as_chunks().0[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(std::array::from_fn(byte))
}

/// Wins, draws and losses.
pub(super) struct Signs;

impl Fold for Signs {
    type Value = i8;
    type Gathered = i8;
    type Far = i8;
    const NOTHING: i8 = 1;
    const NOTHING_FAR: i8 = 1;
    const WORK: u64 = 2;

    #[inline(always)]
    fn encode(sign: i64) -> Option<i8> {
        Some(sign as i8)
    }

    #[inline(always)]
    fn add(least: &mut i8, value: i8, _: i64) {
        *least = value.min(*least);
    }

    #[inline(always)]
    fn condense(gathered: &i8) -> i8 {
        *gathered
    }

    #[inline(always)]
    fn finish(least: &i8, far: &i8) -> i64 {
        -i64::from(*least.min(far))
    }
}

pub(super) struct Scores;

impl Fold for Scores {
    type Value = i64;
    type Gathered = i64;
    type Far = i64;
    const NOTHING: i64 = i64::MIN;
    const NOTHING_FAR: i64 = i64::MIN;
    const WORK: u64 = 16;

    #[inline(always)]
    fn encode(score: i64) -> Option<i64> {
        Some(score).filter(|&score| Scores::allows(score))
    }

    #[inline(always)]
    fn add(best: &mut i64, value: i64, gain: i64) {
        *best = (gain - value).max(*best);
    }

    #[inline(always)]
    fn condense(gathered: &i64) -> i64 {
        *gathered
    }

    #[inline(always)]
    fn finish(best: &i64, far: &i64) -> i64 {
        *best.max(far)
    }

    /// The difference of two such numbers cannot overflow.
    #[inline(always)]
    fn allows(gain: i64) -> bool {
        gain.unsigned_abs() < 1 << 62
    }
}
