//! Listing the tuples of a set, those with the fewest digits first.

use mexlab_model::Int;

use super::{Dfa, Machine, Track};
use crate::work::Attempt;

/// Longer members are not listed.
const MOST_DIGITS: usize = 1 << 14;

pub(crate) struct Members {
    pub points: Vec<Vec<Int>>,
    /// Whether the set has no others.
    pub complete: bool,
}

impl Machine<'_> {
    /// Up to `most` members, with a value for each of `tracks`, which include the set's own.
    pub fn members(&self, set: &Dfa, tracks: &[Track], most: usize) -> Attempt<Members> {
        let set = &self.widened(set, tracks)?;
        let digits = self.alphabet(tracks.iter().copied())?.digits(tracks);
        let is_sign =
            |letter: usize| digits[letter].iter().zip(tracks).all(|(&d, track)| d <= u8::from(!track.natural));
        let has_longer = self.has_longer(set)?;
        let point = |backwards: &[usize]| -> Vec<Int> {
            let value = |i: usize| {
                let mut word = backwards.iter().rev().map(|&letter| digits[letter][i]);
                self.numeration.value(word.next() == Some(1), word)
            };
            (0..tracks.len()).map(value).collect()
        };

        // layers[i] holds the states after i letters from which a longer member can be reached.
        let (mut layers, mut points) = (vec![vec![0]], Vec::new());
        while let Some(last) = layers.last().filter(|layer| !layer.is_empty()) {
            if layers.len() > MOST_DIGITS {
                return Ok(Members { points, complete: false });
            }
            let allowed = |place: usize, letter: usize| place > 0 || is_sign(letter);
            // Chooses letters from the last back, keeping the states from which the chosen ones accept.
            let mut word: Vec<usize> = Vec::new();
            let mut goals: Vec<Vec<u32>> = Vec::new();
            let mut letter = usize::from(layers.len() > 1);
            loop {
                if letter == set.letters {
                    let Some(before) = word.pop() else { break };
                    goals.pop();
                    letter = before + 1;
                    continue;
                }
                let place = layers.len() - 1 - word.len();
                self.work.spend(40 + 8 * layers[place].len())?;
                let is_goal = |to: u32| goals.last().map_or(set.accepts[to as usize], |g| g.binary_search(&to).is_ok());
                let passes = |state: &u32| allowed(place, letter) && is_goal(set.row(*state as usize)[letter]);
                let sources: Vec<u32> = layers[place].iter().copied().filter(passes).collect();
                if sources.is_empty() {
                    letter += 1;
                } else if place > 0 {
                    word.push(std::mem::take(&mut letter));
                    goals.push(sources);
                } else if points.len() == most {
                    return Ok(Members { points, complete: false });
                } else {
                    points.push(point(&[&word[..], &[letter]].concat()));
                    letter += 1;
                }
            }
            let steps = |&state: &u32| set.row(state as usize).iter().enumerate();
            let reached = last.iter().flat_map(steps).filter(|(letter, _)| allowed(layers.len() - 1, *letter));
            let mut layer: Vec<u32> = reached.map(|(_, &to)| to).filter(|&to| has_longer[to as usize]).collect();
            layer.sort_unstable();
            layer.dedup();
            layers.push(layer);
        }
        Ok(Members { points, complete: true })
    }

    /// For each state, whether a word that does not end in zeros leads from it to acceptance.
    fn has_longer(&self, set: &Dfa) -> Attempt<Vec<bool>> {
        let ends_next = (0..set.states()).map(|state| set.row(state)[1..].iter().any(|&to| set.accepts[to as usize]));
        Ok(self.projection(set, None)?.leading_to(&ends_next.collect::<Vec<_>>(), set.letters))
    }

    /// Whether every member has at most so many digits.
    pub fn is_within(&self, set: &Dfa, tracks: &[Track], digits: usize) -> Attempt<bool> {
        let set = self.widened(set, tracks)?;
        let (has_longer, mut layer) = (self.has_longer(&set)?, vec![0]);
        for _ in 0..=digits {
            self.work.spend(10 * layer.len() * set.letters)?;
            layer = layer
                .iter()
                .flat_map(|&state| set.row(state as usize))
                .copied()
                .filter(|&to| has_longer[to as usize])
                .collect();
            layer.sort_unstable();
            layer.dedup();
        }
        Ok(layer.is_empty())
    }

    /// A member with the fewest digits. Over one natural track it is the least.
    pub fn first(&self, set: &Dfa, tracks: &[Track]) -> Attempt<Option<Vec<Int>>> {
        Ok(self.members(set, tracks, 1)?.points.pop())
    }
}
