//! Running totals and counted loops whose course does not depend on the position.
//!
//! A table asks for one term after another, so their states are kept, and each turn is taken only once.

use std::collections::HashMap;

use super::datum::Datum;
use super::{Binary, Driver, Expr, Loop, Name};

/// About how many bits the kept states may take in all.
const MOST_BITS: u64 = 1 << 30;
/// What a value takes beside its digits.
const BITS_FOR_VALUE: u64 = 400;

#[derive(Default)]
pub(super) struct Histories {
    /// For each place in the law, the state after 1, 2, ... turns.
    states: HashMap<usize, Vec<Vec<Datum>>>,
    bits: u64,
}

impl Histories {
    /// The latest state that is known after at most so many turns, and the number of its turns.
    pub fn latest(&self, place: usize, turns: usize) -> Option<(usize, Vec<Datum>)> {
        let states = self.states.get(&place)?;
        let turns = turns.min(states.len());
        Some((turns, states[turns.checked_sub(1)?].clone()))
    }

    pub fn record(&mut self, place: usize, turns: usize, state: &[Datum]) {
        let states = self.states.entry(place).or_default();
        if states.len() + 1 == turns && self.bits < MOST_BITS {
            self.bits += state.iter().map(|value| value.bits() + BITS_FOR_VALUE).sum::<u64>();
            states.push(state.to_vec());
        }
    }
}

/// The number of turns, if the loop counts up to a bound and otherwise reads none of the `outer` names.
pub(super) fn counted_turns(repeat: &Loop, outer: &[Name]) -> Option<Expr> {
    let Driver::While(Expr::Binary(Binary::Lt, counter, bound)) = &repeat.driver else { return None };
    let at = repeat.state.iter().position(|(name, _)| **counter == Expr::Var(name.clone()))?;
    let is_closed = |e: &Expr| outer.iter().all(|name| !e.mentions(name));
    let is_counted = repeat.step.get(at) == Some(&((**counter).clone() + 1))
        && repeat.state.iter().all(|(name, first)| is_closed(first) && !bound.mentions(name))
        && repeat.step.iter().all(is_closed);
    is_counted.then(|| (**bound).clone() - repeat.state[at].1.clone())
}
