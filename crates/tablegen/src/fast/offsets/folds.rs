//! How the values that a heap can move to are gathered, in the narrowest form that holds them.

use std::marker::PhantomData;

pub(super) trait Fold {
    /// A solved heap.
    type Value: Copy + Default + Send + Sync;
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

/// Nimbers below `64 * WORDS`, a power of two, each held as a `V` and gathered as a flag.
pub(super) struct Nimbers<V, const WORDS: usize>(PhantomData<V>);

impl<V, const WORDS: usize> Fold for Nimbers<V, WORDS>
where
    V: Copy + Default + Send + Sync + TryFrom<i64> + Into<usize>,
{
    type Value = V;
    type Gathered = [[u8; 64]; WORDS];
    type Far = [u64; WORDS];
    const NOTHING: Self::Gathered = [[0; 64]; WORDS];
    const NOTHING_FAR: Self::Far = [0; WORDS];
    const WORK: u64 = 48;

    #[inline(always)]
    fn encode(nimber: i64) -> Option<V> {
        V::try_from(nimber).ok().filter(|_| nimber < 64 * WORDS as i64)
    }

    #[inline(always)]
    fn add(gathered: &mut Self::Gathered, value: V, _: i64) {
        gathered.as_flattened_mut()[value.into() % (64 * WORDS)] = 1;
    }

    #[inline(always)]
    fn condense(gathered: &Self::Gathered) -> Self::Far {
        std::array::from_fn(|word| bits(&gathered[word]))
    }

    #[inline(always)]
    fn finish(gathered: &Self::Gathered, far: &Self::Far) -> i64 {
        let words = gathered.iter().zip(far).map(|(flags, &far)| if far == u64::MAX { far } else { far | bits(flags) });
        let open = words.enumerate().find(|&(_, word)| word != u64::MAX);
        open.map_or(64 * WORDS, |(index, word)| 64 * index + word.trailing_ones() as usize) as i64
    }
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
