//! How the values that a heap can move to are gathered, in the narrowest form that holds them.

pub(super) trait Fold {
    /// A solved heap.
    type Value: Copy + Default + Send + Sync;
    /// What has been gathered for an unsolved one.
    type Gathered: Copy + Send;
    const NOTHING: Self::Gathered;
    /// Units of work for 64 moves.
    const WORK: u64;

    /// `None` if the value is too large for this form.
    fn encode(value: i64) -> Option<Self::Value>;
    fn add(gathered: &mut Self::Gathered, value: Self::Value, gain: i64);
    /// The value of a heap that has a move.
    fn finish(gathered: &Self::Gathered) -> i64;

    fn allows(gain: i64) -> bool {
        gain == 0
    }
}

/// Nimbers below 32, each as one bit.
pub(super) struct FewNimbers;

impl Fold for FewNimbers {
    type Value = u32;
    type Gathered = u32;
    const NOTHING: u32 = 0;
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
    fn finish(gathered: &u32) -> i64 {
        gathered.trailing_ones().into()
    }
}

/// Nimbers below `MOST`, a power of two, with a flag for each.
pub(super) struct Nimbers<const MOST: usize>;

impl<const MOST: usize> Fold for Nimbers<MOST> {
    type Value = u16;
    type Gathered = [u8; MOST];
    const NOTHING: [u8; MOST] = [0; MOST];
    const WORK: u64 = 48;

    #[inline(always)]
    fn encode(nimber: i64) -> Option<u16> {
        (nimber < MOST as i64).then_some(nimber as u16)
    }

    #[inline(always)]
    fn add(gathered: &mut [u8; MOST], value: u16, _: i64) {
        gathered[usize::from(value) % MOST] = u8::MAX;
    }

    #[inline(always)]
    fn finish(gathered: &[u8; MOST]) -> i64 {
        let words = gathered.as_chunks().0.iter().map(|&flags| u64::from_le_bytes(flags));
        let open = words.enumerate().find(|&(_, word)| word != u64::MAX);
        open.map_or(MOST, |(index, word)| 8 * index + word.trailing_ones() as usize / 8) as i64
    }
}

/// Wins, draws and losses.
pub(super) struct Signs;

impl Fold for Signs {
    type Value = i8;
    type Gathered = i8;
    const NOTHING: i8 = 1;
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
    fn finish(least: &i8) -> i64 {
        -i64::from(*least)
    }
}

pub(super) struct Scores;

impl Fold for Scores {
    type Value = i64;
    type Gathered = i64;
    const NOTHING: i64 = i64::MIN;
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
    fn finish(best: &i64) -> i64 {
        *best
    }

    /// The difference of two such numbers cannot overflow.
    #[inline(always)]
    fn allows(gain: i64) -> bool {
        gain.unsigned_abs() < 1 << 62
    }
}
