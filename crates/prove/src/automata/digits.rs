//! Relations that are read straight off the digits. Unless it says otherwise, each takes natural tracks.

use mexlab_model::Int;
use rustc_hash::FxHashMap;

use super::{Dfa, Machine, Track};
use crate::work::Attempt;

/// Something that is counted along the digits of a number. Each is 0 for 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Length,
    /// The zeros below the lowest other digit.
    Zeros,
    DigitSum,
}

/// How a count is kept finite.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tally {
    Modulo(u32),
    /// Larger counts are taken for this one.
    UpTo(u32),
}

impl Tally {
    fn reduce(self, n: u32) -> u32 {
        match self {
            Tally::Modulo(modulus) => n % modulus,
            Tally::UpTo(most) => n.min(most),
        }
    }
}

impl Machine<'_> {
    /// `result = op(a, b)` on each bit, in two's complement. The tracks may be signed.
    pub fn bitwise(&self, [a, b, result]: [Track; 3], op: fn(bool, bool) -> bool) -> Attempt<Dfa> {
        let agrees = |bits: u32| op(bits & 1 != 0, bits & 2 != 0) == (bits & 4 != 0);
        let step = |&signs: &u32, d: &[u8]| agrees(signs ^ u32::from(d[0] | d[1] << 1 | d[2] << 2)).then_some(signs);
        self.reader(&[a, b, result], |signs| agrees(signs).then_some(signs), step, |_| true)
    }

    /// The numbers whose reduced count passes the test.
    pub fn counted(&self, n: Track, count: Count, tally: Tally, test: impl Fn(u32) -> bool) -> Attempt<Dfa> {
        // The place is forgotten once it can no longer matter.
        let step = |&(value, place): &(u32, Option<u32>), digits: &[u8]| {
            let above = place.map(|place| tally.reduce(place + 1));
            Some(match (count, digits[0]) {
                (Count::DigitSum, digit) => (tally.reduce(value + u32::from(digit)), None),
                (_, 0) => (value, above),
                (Count::Length, _) => (above?, above),
                (Count::Zeros, _) => (place.unwrap_or(value), None),
            })
        };
        self.reader(&[n], |_| Some((0, Some(0))), step, |&(value, _)| test(value))
    }

    /// `power` has a single 1, just above the highest digit of `n`.
    pub fn place_above(&self, n: Track, power: Track) -> Attempt<Dfa> {
        #[derive(Clone, PartialEq, Eq, Hash)]
        enum State {
            MayEnd,
            AfterZero,
            Done,
        }
        let step = |state: &State, digits: &[u8]| match (state, digits[0], digits[1]) {
            (State::MayEnd, 0, 1) | (State::Done, 0, 0) => Some(State::Done),
            (State::Done, _, _) | (_, _, 1..) => None,
            (_, 0, 0) => Some(State::AfterZero),
            (_, _, 0) => Some(State::MayEnd),
        };
        self.well_formed(self.reader(&[n, power], |_| Some(State::MayEnd), step, |state| *state == State::Done)?)
    }

    /// `place` has a single 1 where `n` has its lowest digit other than 0. Both may be 0.
    pub fn lowest_place(&self, n: Track, place: Track) -> Attempt<Dfa> {
        let step = |&found: &bool, digits: &[u8]| {
            let here = !found && digits[0] != 0;
            (digits[1] == u8::from(here)).then_some(found || here)
        };
        self.well_formed(self.reader(&[n, place], |_| Some(false), step, |_| true)?)
    }

    /// `place` has a single 1, and there `n` has this digit. A negative `n` has the digits that floor division gives.
    pub fn digit_at(&self, n: Track, place: Track, digit: u8) -> Attempt<Dfa> {
        let complement = self.numeration.radix() as u8 - 1 - digit;
        let start =
            |negatives: u32| (negatives & 2 == 0).then_some(Some(if negatives == 0 { digit } else { complement }));
        let step = |&wanted: &Option<u8>, digits: &[u8]| match digits[1] {
            0 => Some(wanted),
            one => (one == 1 && wanted == Some(digits[0])).then_some(None),
        };
        self.reader(&[n, place], start, step, Option::is_none)
    }

    /// `moved` has the digits of `n`, one place higher.
    pub fn shifted(&self, n: Track, moved: Track) -> Attempt<Dfa> {
        let step = |&last: &u8, digits: &[u8]| (digits[1] == last).then_some(digits[0]);
        self.well_formed(self.reader(&[n, moved], |_| Some(0), step, |&last| last == 0)?)
    }

    /// A finite set. The tracks may be signed.
    pub fn points(&self, tracks: &[Track], points: impl IntoIterator<Item = Vec<Int>>) -> Attempt<Dfa> {
        let radix = self.numeration.radix() as u64;
        let letter = |digits: &mut dyn Iterator<Item = u8>| digits.fold(0, |letter, d| letter * radix + u64::from(d));
        let mut children: FxHashMap<(u32, u64), u32> = FxHashMap::default();
        let mut ends = vec![false];
        for point in points {
            if tracks.iter().zip(&point).any(|(track, value)| track.natural && value.is_negative()) {
                continue;
            }
            let words: Vec<Vec<u8>> = point.iter().map(|value| self.numeration.word(value)).collect();
            let length = words.iter().map(Vec::len).max().unwrap_or(1);
            self.work.spend(300 + 60 * length)?;
            let mut node = 0;
            for place in 0..length {
                let digits = letter(&mut words.iter().map(|word| word.get(place).copied().unwrap_or(0)));
                node = *children.entry((node, digits)).or_insert(ends.len() as u32);
                ends.resize(ends.len().max(node as usize + 1), false);
            }
            ends[node as usize] = true;
        }
        // The state is a node of the tree, if the word is still in it, and whether the word is a point.
        let enter = |node: u32| (Some(node), ends[node as usize]);
        let start = |signs: u32| {
            let signs = letter(&mut (0..tracks.len()).map(|i| (signs >> i & 1) as u8));
            children.get(&(0, signs)).copied().map(enter)
        };
        let step = |&(node, is_point): &(Option<u32>, bool), digits: &[u8]| {
            let digits = letter(&mut digits.iter().copied());
            let child = node.and_then(|node| children.get(&(node, digits)).copied());
            if is_point && digits == 0 { Some((child, true)) } else { child.map(enter) }
        };
        self.reader(tracks, start, step, |&(_, is_point)| is_point)
    }
}
