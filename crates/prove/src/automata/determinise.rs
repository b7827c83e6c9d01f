//! Quantifiers, by the subset construction.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use mexlab_form::Var;
use rustc_hash::FxBuildHasher;

use super::{Alphabet, Dfa, MOST_CELLS, Machine};
use crate::work::{Attempt, Stop};

/// State 0 is the start. The targets of state `s` on letter `l` end at `ends[s * letters + l]`.
pub(super) struct Nfa {
    pub alphabet: Alphabet,
    pub ends: Vec<u32>,
    pub targets: Vec<u32>,
    pub accepts: Vec<bool>,
}

impl Nfa {
    fn targets(&self, state: usize, letters: std::ops::Range<usize>) -> &[u32] {
        let before =
            |letter: usize| (state * self.alphabet.letters + letter).checked_sub(1).map_or(0, |i| self.ends[i]);
        &self.targets[before(letters.start) as usize..before(letters.end) as usize]
    }

    /// The states from which some word of the first `letters` letters leads to acceptance.
    pub fn leading_to(&self, goals: &[bool], letters: usize) -> Vec<bool> {
        let mut sources: Vec<Vec<u32>> = vec![Vec::new(); goals.len()];
        for state in 0..goals.len() {
            for &to in self.targets(state, 0..letters) {
                if sources[to as usize].last() != Some(&(state as u32)) {
                    sources[to as usize].push(state as u32);
                }
            }
        }
        let mut marked = goals.to_vec();
        let mut open: Vec<usize> = (0..marked.len()).filter(|&state| marked[state]).collect();
        while let Some(state) = open.pop() {
            open.extend(
                sources[state].iter().map(|&s| s as usize).filter(|&s| !std::mem::replace(&mut marked[s], true)),
            );
        }
        marked
    }
}

/// Sets of states, stored end to end and numbered as they are met.
#[derive(Default)]
struct Subsets {
    members: Vec<u32>,
    ends: Vec<usize>,
    numbers: HashTable<(u32, u64)>,
}

impl Subsets {
    fn get(&self, number: usize) -> &[u32] {
        &self.members[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    fn number(&mut self, set: &[u32]) -> u32 {
        let hash = FxBuildHasher.hash_one(set);
        if let Some(&(number, _)) = self.numbers.find(hash, |&(n, h)| h == hash && self.get(n as usize) == set) {
            return number;
        }
        let number = self.ends.len() as u32;
        self.members.extend_from_slice(set);
        self.ends.push(self.members.len());
        self.numbers.insert_unique(hash, (number, hash), |entry| entry.1);
        number
    }
}

impl Machine<'_> {
    /// The tuples that some value of `var` completes.
    pub fn exists(&self, var: Var, dfa: Dfa) -> Attempt<Dfa> {
        if dfa.tracks.iter().all(|track| track.var != var) {
            return Ok(dfa);
        }
        self.determinise(&self.projection(&dfa, Some(var))?)
    }

    pub fn exists_all(&self, vars: impl IntoIterator<Item = Var>, dfa: Dfa) -> Attempt<Dfa> {
        vars.into_iter().try_fold(dfa, |dfa, var| self.exists(var, dfa))
    }

    /// The automaton with the track of `var` hidden, and without the state that rejects for good.
    pub(super) fn projection(&self, dfa: &Dfa, var: Option<Var>) -> Attempt<Nfa> {
        let alphabet = self.alphabet(dfa.tracks.iter().copied().filter(|track| Some(track.var) != var))?;
        let stride = alphabet.radix.pow(dfa.tracks.iter().take_while(|track| Some(track.var) != var).count() as u32);
        let choices = dfa.letters / alphabet.letters;
        let lowest: Vec<usize> = (0..alphabet.letters).map(|l| l / stride * stride * choices + l % stride).collect();
        self.work.spend(8 * dfa.next.len() + 80 * dfa.states())?;
        let (sinks, mut ends, mut targets) = (dfa.sinks(), Vec::new(), Vec::new());
        for state in 0..dfa.states() {
            let row = dfa.row(state);
            for first in &lowest {
                let reached = (0..choices).map(|digit| row[first + digit * stride]);
                targets.extend(reached.filter(|&to| sinks[to as usize] != Some(false)));
                ends.push(targets.len() as u32);
            }
        }
        Ok(Nfa { alphabet, ends, targets, accepts: dfa.accepts.clone() })
    }

    /// A word is accepted if it is after some more zeros, since hidden digits may outlast the others.
    pub(super) fn determinise(&self, nfa: &Nfa) -> Attempt<Dfa> {
        let letters = nfa.alphabet.letters;
        let (accepting, alive) = (nfa.leading_to(&nfa.accepts, 1), nfa.leading_to(&nfa.accepts, letters));
        // A state that accepts every word makes the rest of its set needless.
        let stays = |state: usize| (0..letters).all(|l| nfa.targets(state, l..l + 1).contains(&(state as u32)));
        let universal = (0..accepting.len()).find(|&state| accepting[state] && stays(state)).map(|state| state as u32);
        let mut subsets = Subsets::default();
        subsets.number(&[0]);
        let (mut next, mut accepts) = (Vec::new(), Vec::new());
        let (mut from, mut to, mut met_in) = (Vec::new(), Vec::new(), vec![0; accepting.len()]);
        while accepts.len() < subsets.ends.len() {
            from.clear();
            from.extend_from_slice(subsets.get(accepts.len()));
            self.grow(subsets.ends.len(), letters, 60 + letters * (25 + 15 * from.len()))?;
            if subsets.members.len() > MOST_CELLS {
                return Err(Stop::Memory);
            }
            accepts.push(from.iter().any(|&state| accepting[state as usize]));
            for letter in 0..letters {
                let turn = next.len() as u32 + 1;
                to.clear();
                for &state in &from {
                    let reached = nfa.targets(state as usize, letter..letter + 1).iter();
                    to.extend(
                        reached.filter(|&&s| {
                            std::mem::replace(&mut met_in[s as usize], turn) != turn && alive[s as usize]
                        }),
                    );
                }
                if let Some(state) = universal.filter(|&state| met_in[state as usize] == turn) {
                    to.clear();
                    to.push(state);
                }
                to.sort_unstable();
                next.push(subsets.number(&to));
            }
        }
        self.minimise(Dfa { tracks: nfa.alphabet.tracks.clone(), letters, next, accepts })
    }
}
