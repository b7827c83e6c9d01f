//! What best play gives from one position or sum.

use mexlab_model::Value;
use mexlab_model::column::{DRAW, SCORE, SG, WIN};

use crate::storage::Valuation;

/// For the player about to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub win: bool,
    pub draw: bool,
    /// Under normal play, unless there is an `ending` or a cycle was met.
    pub sg: Option<i64>,
    /// Under scoring play.
    pub score: Option<i64>,
    /// Moves to the end when the winner hurries and the loser delays. Given wherever play can reach a cycle,
    /// except for a draw. A position without one cannot, so a move to it always makes progress.
    pub distance: Option<u64>,
}

impl Outcome {
    pub(crate) fn of(valuation: Valuation, value: i64) -> Outcome {
        Outcome {
            win: value > 0,
            draw: value == 0 && valuation != Valuation::Nimber,
            sg: (valuation == Valuation::Nimber).then_some(value),
            score: (valuation == Valuation::Score).then_some(value),
            distance: value.unsigned_abs().checked_sub(1).filter(|_| valuation == Valuation::Distance),
        }
    }

    /// The cell that a table would hold in this result column.
    pub fn column(&self, name: &str) -> Option<Value> {
        match name {
            SG => self.sg.map(Value::from),
            SCORE => self.score.map(Value::from),
            WIN => Some(self.win.into()),
            DRAW => Some(self.draw.into()),
            _ => None,
        }
    }
}
