//! The method that suits every game: look at each move of each position that the rows can reach.

mod crew;
mod layers;
mod mover;
mod retrograde;
mod search;
mod selective;
mod sums;

use std::sync::atomic::AtomicBool;

use mexlab_model::{Error, Game, Limits, describe_position, grouped, packed};
use mexlab_partisan::Store;

pub(crate) use selective::Selection;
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

/// On a line of play that keeps climbing, a position also counts towards the depth once for this much of its work.
/// Otherwise dear positions would take hours to reach the limit.
const WORK_PER_DEPTH: u64 = 128;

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
    /// If given, the search may leave out what the rows do not need.
    pub selection: Option<&'a Selection>,
}

impl<'a> Task<'a> {
    /// Gives a value to each row and to all that it reaches. With distances, only one task may run on the nodes.
    /// With a [`Selection`], only the rows are sure to get one.
    pub fn solve(self, rows: &Rows) -> Attempt<()> {
        match self.nodes.valuation {
            Valuation::Distance => retrograde::solve(self, rows),
            Valuation::Nimber | Valuation::Sign
                if let Some(selection) = self.selection
                    && selection.solve(self, rows)? =>
            {
                Ok(())
            }
            _ => crew::solve(self, rows),
        }
    }

    /// Solves one row at each call, on the calling thread, or leaves it to another thread that has begun on it.
    /// It gives up once `stop` is set.
    pub fn searcher(self, stop: &'a AtomicBool) -> impl FnMut(Node) -> Attempt<()> + use<'a> {
        let mut searcher = search::Searcher::new(self, stop);
        move |row| searcher.begin(row, false).and_then(|()| searcher.finish(u64::MAX)).map(drop)
    }

    /// The position or sum, as it stands in a message.
    pub fn describe(&self, node: Node) -> String {
        self.describe_key(self.nodes.key(node, &mut Vec::new()))
    }

    fn describe_key(&self, key: &[u8]) -> String {
        const MOST_SHOWN: usize = 200;
        let names = &self.game.info().parameters;
        let parts = sums::components(key, names.len());
        let parts: Vec<_> = parts.map(|part| describe_position(names, &packed::unpack(part, self.booleans))).collect();
        let text = parts.join(" + ");
        match text.char_indices().nth(MOST_SHOWN) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }

    /// A rough measure of how far a position is from the end.
    fn bulk(&self, node: Node) -> u64 {
        if Nodes::in_box(node) {
            return node.into();
        }
        let mut key = self.nodes.stored_key(node);
        let parts = std::iter::from_fn(|| packed::take_int(&mut key).or_else(|| key.split_off_first().map(|_| 1)));
        parts.map(i64::unsigned_abs).fold(0, u64::saturating_add)
    }

    /// Leaves word for whoever must say why the budget ran out.
    fn doubt(&self) {
        self.meter.doubt.get_or_init(|| {
            Error::budget("play seems to go on for ever, through ever larger positions outside the rows")
                .with_note("Does a move lack a bound? If play is really this long, raise --time.")
        });
    }

    /// `what` completes "play never ends: ...".
    fn endless(&self, what: String) -> Error {
        Error::limit(format!("play never ends: {what}")).with_note(format!(
            "Does a move lack a bound, such as a lower bound of 0 or an upper one? If play is really this long, raise --max-depth \
             (now {}).",
            grouped(self.limits.depth)
        ))
    }
}
