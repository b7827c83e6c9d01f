//! The partial order of games, and who wins.

use std::cmp::Ordering;

use mexlab_model::{Result, Side, Value};

use crate::{Calculator, Dyadic, Game, deeper};

/// The four outcome classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Left wins, whoever starts.
    Left,
    /// Right wins, whoever starts.
    Right,
    /// Whoever starts wins.
    Next,
    /// Whoever starts loses.
    Previous,
}

impl Outcome {
    pub const ALL: [Outcome; 4] = [Outcome::Left, Outcome::Right, Outcome::Next, Outcome::Previous];

    /// From whether Left, and whether Right, wins by moving first.
    pub fn of(wins_first: [bool; 2]) -> Outcome {
        match wins_first {
            [true, false] => Outcome::Left,
            [false, true] => Outcome::Right,
            [true, true] => Outcome::Next,
            [false, false] => Outcome::Previous,
        }
    }

    pub fn wins_first(self, side: Side) -> bool {
        matches!((self, side), (Outcome::Next, _) | (Outcome::Left, Side::Left) | (Outcome::Right, Side::Right))
    }

    /// As it stands in a table.
    pub fn letter(self) -> &'static str {
        ["L", "R", "N", "P"][self as usize]
    }

    pub fn from_cell(cell: &Value) -> Option<Outcome> {
        Outcome::ALL.into_iter().find(|outcome| Some(outcome.letter()) == cell.as_str())
    }

    /// Who wins, as a clause.
    pub fn verdict(self) -> &'static str {
        ["Left wins", "Right wins", "the first player wins", "the second player wins"][self as usize]
    }
}

/// Whether one game is at most another, if their stops settle it.
#[inline]
pub(crate) fn is_at_most_by_stops(a: [&Dyadic; 2], b: [&Dyadic; 2]) -> Option<bool> {
    if a[0] > b[0] || a[1] > b[1] { Some(false) } else { (a[0] < b[1]).then_some(true) }
}

impl Calculator<'_> {
    /// `None` if the games are confused with each other.
    pub fn compare(&mut self, a: Game, b: Game) -> Result<Option<Ordering>> {
        Ok(match (self.is_at_most(a, b)?, self.is_at_most(b, a)?) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        })
    }

    pub fn outcome(&mut self, game: Game) -> Result<Outcome> {
        Ok(Outcome::of([!self.is_at_most(game, Game::ZERO)?, !self.is_at_most(Game::ZERO, game)?]))
    }

    /// Whether Left, moving second, wins `b - a`.
    pub fn is_at_most(&mut self, a: Game, b: Game) -> Result<bool> {
        if a == b {
            return Ok(true);
        }
        let (low, high) = (self.store.form(a), self.store.form(b));
        if let (Some(low), Some(high)) = (&low.simple, &high.simple) {
            return Ok(low.is_at_most(high));
        }
        if let Some(answer) = is_at_most_by_stops(low.stops.each_ref(), high.stops.each_ref()) {
            return Ok(answer);
        }
        if let Some(&answer) = self.comparisons.get(&(a, b)) {
            return Ok(answer);
        }
        self.step()?;
        let answer =
            deeper(|| Ok(!self.has_option_as_good(Side::Left, a, b)? && !self.has_option_as_good(Side::Right, b, a)?))?;
        self.comparisons.insert((a, b), answer);
        Ok(answer)
    }

    /// Whether this side likes `a` at least as much as `b`.
    #[inline]
    pub(crate) fn is_as_good(&mut self, side: Side, a: Game, b: Game) -> Result<bool> {
        if side == Side::Left { self.is_at_most(b, a) } else { self.is_at_most(a, b) }
    }

    /// Whether this side likes one of the games at least as much as `than`.
    #[inline]
    pub(crate) fn is_any_as_good(&mut self, side: Side, games: &[Game], than: Game) -> Result<bool> {
        for &game in games {
            if self.is_as_good(side, game, than)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// One of the games is no number. Moves in a number are then never needed, and are left out.
    fn has_option_as_good(&mut self, side: Side, game: Game, than: Game) -> Result<bool> {
        Ok(!self.store.form(game).is_number() && self.is_any_as_good(side, self.store.options(game, side), than)?)
    }
}
