//! What best play gives from one position or sum.

use mexlab_model::Value;

/// For the player about to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub win: bool,
    pub draw: bool,
    /// Under normal play, unless there is an `ending` or a cycle was met.
    pub sg: Option<i64>,
    /// Under scoring play.
    pub score: Option<i64>,
    /// Moves to the end when the winner hurries and the loser delays. Given once a cycle was met, except for a draw.
    pub distance: Option<u64>,
}

impl Outcome {
    /// The cell that a table would hold in this result column.
    pub fn column(&self, name: &str) -> Option<Value> {
        match name {
            "sg" => self.sg.map(Value::from),
            "score" => self.score.map(Value::from),
            "win" => Some(self.win.into()),
            "draw" => Some(self.draw.into()),
            _ => None,
        }
    }
}
