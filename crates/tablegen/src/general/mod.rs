//! The method that suits every game: look at each move of each position that the rows can reach.

mod crew;
mod layers;
mod mover;
mod retrograde;
mod search;
mod sums;

use mexlab_model::{Error, Game, Limits, describe_position, grouped, packed};
use mexlab_partisan::Store;

pub(crate) use sums::sum_key;

use crate::halt::Attempt;
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::{Node, Nodes, Valuation};
use crate::turn::Turn;

/// Units of work. Nothing that depends on the order of solving may be counted.
pub(crate) mod cost {
    pub const STEP: u64 = 2;
    pub const DENSE_POSITION: u64 = 60;
    pub const DENSE_MOVE: u64 = 1;
    pub const POSITION: u64 = 200;
    pub const PACKED_MOVE: u64 = 25;
    pub const INDEXED_COMPONENT: u64 = 40;
    /// Sorting the sum that a move leaves is counted as this many steps.
    pub const SUM_STEPS: u64 = 50;
}

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub game: &'a dyn Game,
    pub nodes: &'a Nodes,
    /// Values of the same kind that are taken over and not searched for again.
    pub known: &'a [&'a Nodes],
    pub limits: &'a Limits,
    pub meter: &'a Meter<'a>,
    pub booleans: &'a [bool],
    /// The canonical forms of a partisan game.
    pub values: &'a Store,
    /// If the position holds the turn, no move may leave a sum.
    pub turn: Option<&'a Turn>,
}

impl Task<'_> {
    /// Gives a value to each row and to all that it reaches. With distances, only one task may run on the nodes.
    pub fn solve(self, rows: &Rows) -> Attempt<()> {
        match self.nodes.valuation {
            Valuation::Distance => retrograde::solve(self, rows),
            _ => crew::solve(self, rows),
        }
    }

    /// The position or sum, as it stands in a message.
    pub fn describe(&self, node: Node) -> String {
        const MOST_SHOWN: usize = 200;
        let names = &self.game.info().parameters;
        let mut buffer = Vec::new();
        let parts = sums::components(self.nodes.key(node, &mut buffer), names.len());
        let parts: Vec<_> = parts.map(|part| describe_position(names, &packed::unpack(part, self.booleans))).collect();
        let text = parts.join(" + ");
        match text.char_indices().nth(MOST_SHOWN) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }

    /// `what` completes "play never ends: ...".
    fn endless(&self, what: String) -> Error {
        Error::limit(format!("play never ends: {what}")).with_note(format!(
            "Does a move lack a bound, such as a lower bound of 0? If play is really this long, raise --max-depth \
             (now {}).",
            grouped(self.limits.depth)
        ))
    }
}
