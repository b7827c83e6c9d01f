//! What the solver needs from a game. Positions travel as bytes: see [`crate::packed`].

use std::ops::ControlFlow;

use crate::{Dense, DenseOutcome, Error, Int, Result, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Play {
    /// Whoever cannot move loses.
    #[default]
    Normal,
    /// Whoever cannot move wins.
    Misere,
    /// Each move has a gain, and each player maximises their total minus the other's.
    Scoring,
}

/// What a file of rules defines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Genre {
    /// `moves`: see [`Worker::options`].
    #[default]
    Impartial,
    /// `left_moves` and `right_moves`: see [`Worker::options_of`].
    Partisan,
    /// `answer`, or a function chosen by name: see [`Worker::answer`].
    Function,
}

/// A player of a partisan game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    #[must_use]
    pub fn other(self) -> Side {
        if self == Side::Left { Side::Right } else { Side::Left }
    }

    pub fn name(self) -> &'static str {
        if self == Side::Left { "Left" } else { "Right" }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameInfo {
    /// A short name for headings.
    pub title: String,
    /// The rules in words.
    pub description: String,
    pub genre: Genre,
    /// The names of the position's parts, or of a function's arguments.
    pub parameters: Vec<String>,
    /// The parameters of `start`, if rows are not positions.
    pub start: Option<Vec<String>>,
    pub play: Play,
    pub has_ending: bool,
    /// If not, each input runs over `0..=size`, or `1..=size` for a function, the last fastest.
    pub has_positions: bool,
    /// A function's `MOD`: its answers are residues. [`Worker::answer`] does not reduce them.
    pub modulus: Option<Int>,
    /// `IMPARTIAL = True`: what looks like a turn in the position belongs to each component.
    pub declared_impartial: bool,
}

impl GameInfo {
    /// The names of a row's parts.
    pub fn inputs(&self) -> &[String] {
        self.start.as_ref().unwrap_or(&self.parameters)
    }
}

/// For each input, whether every number in it was a boolean. Packing forgets the difference.
pub type Booleans = Vec<bool>;

/// Rules that any number of threads can play, each through its own [`Worker`].
pub trait Game: Send + Sync {
    fn info(&self) -> &GameInfo;

    fn worker(&self) -> Box<dyn Worker + '_>;
}

/// One thread's access to the rules. Its errors name the position.
pub trait Worker: Send {
    /// Hands over the rows of this size in order, repeats included, until `row` breaks.
    fn positions(&mut self, size: u64, row: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Result<Booleans>;

    /// Replaces what `position` holds with the position that is played for `row`.
    fn start(&mut self, row: &[u8], position: &mut Vec<u8>) -> Result<()> {
        row.clone_into(position);
        Ok(())
    }

    /// The value of a [`Genre::Function`] at `row`.
    fn answer(&mut self, _row: &[u8]) -> Result<Value> {
        Err(Error::input("these rules are a game, and have no `answer`"))
    }

    /// Like [`Worker::options`], for one player. In an impartial game both have the same options.
    fn options_of(&mut self, _side: Side, position: &[u8], out: &mut Options) -> Result<()> {
        self.options(position, out)
    }

    /// Replaces what `out` holds with the options of `position`.
    fn options(&mut self, position: &[u8], out: &mut Options) -> Result<()>;

    /// Looks up every move of an all-integer `position` in `dense`: much quicker than `options`.
    fn dense(&mut self, _position: &[i64], _dense: &mut Dense<'_>) -> Result<DenseOutcome> {
        Ok(DenseOutcome::Unsupported)
    }

    /// What the player who cannot move gets. Called only if the game `has_ending`.
    fn ending(&mut self, position: &[u8]) -> Result<i64>;

    /// From now on, a position that needs more steps than this may fail with [`crate::ErrorKind::Budget`].
    fn cap_steps(&mut self, _steps: u64) {}

    /// The loop turns and calls spent so far: a measure of work that repeats exactly.
    /// A brute force also counts the work of filling its caches, so its count repeats only for the same rows in turn.
    fn steps(&self) -> u64;
}

/// A reused buffer of moves. Each move has a gain and leaves a sum of components.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The packed components, end to end.
    pub bytes: Vec<u8>,
    /// Where each component ends in `bytes`.
    pub component_ends: Vec<u32>,
    /// For each move, its gain and where it ends in `component_ends`.
    pub moves: Vec<(i64, u32)>,
}

impl Options {
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.component_ends.clear();
        self.moves.clear();
    }

    /// Closes the component that was just appended to `bytes`.
    #[inline]
    pub fn end_component(&mut self) {
        self.component_ends.push(self.bytes.len() as u32);
    }

    /// Closes the move made of the components since the last one.
    #[inline]
    pub fn end_move(&mut self, gain: i64) {
        self.moves.push((gain, self.component_ends.len() as u32));
    }

    #[inline]
    pub fn component(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.component_ends[before]);
        &self.bytes[start as usize..self.component_ends[index] as usize]
    }

    /// Each move's gain and the indices of its components.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (i64, std::ops::Range<usize>)> {
        let mut start = 0;
        self.moves.iter().map(move |&(gain, end)| (gain, std::mem::replace(&mut start, end as usize)..end as usize))
    }
}
