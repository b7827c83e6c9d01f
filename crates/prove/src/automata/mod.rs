//! Sets of tuples of integers, as minimal deterministic automata.
//!
//! A word has one track for each variable. Its first letter holds the signs, and the others hold
//! the digits, lowest first. Digits `d` stand for `d` under the sign 0, and for `-1 - d` under any
//! other. Every automaton gives the same answer however many zeros end the word, and rejects digits
//! that the numeration forbids.

mod arithmetic;
mod combine;
mod determinise;
mod digits;
mod members;
mod minimise;
mod numeration;
#[cfg(test)]
mod tests;

use std::hash::Hash;

use mexlab_form::Var;
use mexlab_model::Int;
use rustc_hash::FxHashMap;

pub(crate) use arithmetic::Sum;
pub(crate) use digits::{Count, Tally};
pub(crate) use numeration::Numeration;

use crate::work::{Attempt, Stop, Work};

/// The most transitions in one automaton: 128 MiB of them.
const MOST_CELLS: usize = 1 << 25;
const MOST_STATES: usize = 1 << 22;
const MOST_LETTERS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Track {
    pub var: Var,
    /// The variable ranges over 0, 1, 2, ..., and its sign is not read.
    pub natural: bool,
}

/// State 0 is the start. Track `i` is digit `i` of a letter's number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dfa {
    /// Ascending.
    tracks: Vec<Track>,
    letters: usize,
    next: Vec<u32>,
    accepts: Vec<bool>,
}

impl Dfa {
    pub fn constant(truth: bool) -> Dfa {
        Dfa { tracks: Vec::new(), letters: 1, next: vec![0], accepts: vec![truth] }
    }

    pub fn states(&self) -> usize {
        self.accepts.len()
    }

    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    fn row(&self, state: usize) -> &[u32] {
        &self.next[state * self.letters..][..self.letters]
    }

    /// For each state that no letter leaves, its answer.
    fn sinks(&self) -> Vec<Option<bool>> {
        let stays = |state: usize| self.row(state).iter().all(|&to| to as usize == state);
        (0..self.states()).map(|state| stays(state).then_some(self.accepts[state])).collect()
    }
}

/// Builds and combines automata in one numeration, counting the work.
#[derive(Clone, Copy)]
pub(crate) struct Machine<'a> {
    pub numeration: Numeration,
    pub work: &'a Work,
}

/// The letters over some tracks.
struct Alphabet {
    tracks: Vec<Track>,
    radix: usize,
    letters: usize,
}

impl Alphabet {
    /// For each letter, the digits on the `wanted` tracks, which may repeat.
    fn digits(&self, wanted: &[Track]) -> Vec<Vec<u8>> {
        let strides: Vec<usize> = wanted.iter().map(|track| self.stride(track.var)).collect();
        (0..self.letters).map(|letter| strides.iter().map(|s| (letter / s % self.radix) as u8).collect()).collect()
    }

    /// For each letter, the letter made of its digits on the `wanted` tracks, in their order.
    fn narrowed(&self, wanted: &[Track]) -> Vec<u32> {
        let mut letters = vec![0];
        for track in &self.tracks {
            let places = wanted.iter().enumerate().filter(|(_, w)| w.var == track.var);
            let weight: usize = places.map(|(i, _)| self.radix.pow(i as u32)).sum();
            let lower = letters.len();
            for digit in 1..self.radix {
                letters.extend_from_within(..lower);
                letters[digit * lower..].iter_mut().for_each(|letter| *letter += (digit * weight) as u32);
            }
        }
        letters
    }

    fn stride(&self, var: Var) -> usize {
        self.radix.pow(self.tracks.iter().take_while(|track| track.var != var).count() as u32)
    }
}

/// Which of the tracks a first letter marks as negative, a bit for each.
fn negatives(tracks: &[Track], digits: &[u8]) -> u32 {
    let marked = tracks.iter().zip(digits).enumerate().filter(|(_, (track, digit))| !track.natural && **digit != 0);
    marked.map(|(i, _)| 1 << i).sum()
}

/// Numbers states in the order in which they are met.
struct Numbering<S> {
    states: Vec<S>,
    numbers: FxHashMap<S, u32>,
}

impl<S: Clone + Eq + Hash> Numbering<S> {
    fn new() -> Numbering<S> {
        Numbering { states: Vec::new(), numbers: FxHashMap::default() }
    }

    fn number(&mut self, state: S) -> u32 {
        *self.numbers.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() as u32 - 1
        })
    }
}

impl Machine<'_> {
    fn alphabet(&self, tracks: impl IntoIterator<Item = Track>) -> Attempt<Alphabet> {
        let mut tracks: Vec<Track> = tracks.into_iter().collect();
        tracks.sort_unstable();
        tracks.dedup();
        let radix = self.numeration.radix();
        let letters = radix.checked_pow(tracks.len() as u32).filter(|&n| n <= MOST_LETTERS).ok_or(Stop::Memory)?;
        self.work.spend(500 + 10 * letters)?;
        Ok(Alphabet { tracks, radix, letters })
    }

    /// Pays for one more row of an automaton that has so many states.
    fn grow(&self, states: usize, letters: usize, work: usize) -> Attempt<()> {
        if states > MOST_STATES || states * letters > MOST_CELLS { Err(Stop::Memory) } else { self.work.spend(work) }
    }

    /// The automaton of a reader of the tracks, which may repeat. `start` gets [`negatives`], `step`
    /// gets the digits of one place, and `None` rejects for good. `accepts` must ignore final zeros.
    pub fn reader<S: Clone + Eq + Hash>(
        &self,
        tracks: &[Track],
        mut start: impl FnMut(u32) -> Option<S>,
        mut step: impl FnMut(&S, &[u8]) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Attempt<Dfa> {
        const DEAD: u32 = 1;
        let alphabet = self.alphabet(tracks.iter().copied())?;
        let (letters, digits) = (alphabet.letters, alphabet.digits(tracks));
        let mut seen = Numbering::new();
        let number = |seen: &mut Numbering<S>, state: Option<S>| state.map_or(DEAD, |state| seen.number(state) + 2);
        let mut next: Vec<u32> = digits.iter().map(|d| number(&mut seen, start(negatives(tracks, d)))).collect();
        next.resize(2 * letters, DEAD);
        let mut done = 0;
        while let Some(state) = seen.states.get(done).cloned() {
            self.grow(seen.states.len(), letters, 60 + 50 * letters)?;
            next.extend(digits.iter().map(|d| number(&mut seen, step(&state, d))));
            done += 1;
        }
        let mut accepts: Vec<bool> = [false; 2].into_iter().chain(seen.states.iter().map(accepts)).collect();
        accepts[0] = accepts[next[0] as usize];
        self.minimise(Dfa { tracks: alphabet.tracks, letters, next, accepts })
    }

    /// Whether the set holds the point that gives these values to these variables.
    pub fn contains(&self, set: &Dfa, vars: &[Var], point: &[Int]) -> bool {
        let value = |track: &Track| vars.iter().position(|&var| var == track.var).map_or(&Int::ZERO, |i| &point[i]);
        if set.tracks.iter().any(|track| track.natural && value(track).is_negative()) {
            return false;
        }
        let words: Vec<Vec<u8>> = set.tracks.iter().map(|track| self.numeration.word(value(track))).collect();
        let letter = |place: usize| {
            let digits = words.iter().rev().map(|word| word.get(place).map_or(0, |&digit| usize::from(digit)));
            digits.fold(0, |letter, digit| letter * self.numeration.radix() + digit)
        };
        let length = words.iter().map(Vec::len).max().unwrap_or(0);
        set.accepts[(0..length).fold(0, |state, place| set.row(state)[letter(place)] as usize)]
    }
}
