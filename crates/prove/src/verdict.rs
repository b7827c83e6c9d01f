//! What the prover answers.

use mexlab_model::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds on every row of every size.
    Proved(Proof),
    /// It is certainly false at this row.
    Refuted {
        position: Vec<Value>,
        /// The true values of the result columns there, as far as they are known.
        results: Vec<(String, Value)>,
        /// Why those values are the true ones.
        argument: Vec<String>,
    },
    Undecided {
        reason: String,
    },
}

/// Only this crate can make one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    method: String,
    argument: Vec<String>,
}

impl Proof {
    pub(crate) fn new(method: impl Into<String>, argument: Vec<String>) -> Proof {
        Proof { method: method.into(), argument }
    }

    pub(crate) fn followed_by(mut self, line: String) -> Proof {
        self.argument.push(line);
        self
    }

    /// Completes "proved by ...".
    pub fn method(&self) -> &str {
        &self.method
    }

    /// Why play ends, and then the steps, a sentence or two each.
    pub fn argument(&self) -> Vec<String> {
        self.argument.clone()
    }
}

/// A proved period of a one-heap game: `value(n + period) == value(n)` for all `n >= preperiod`.
/// Both numbers are the least possible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    pub preperiod: usize,
    pub period: usize,
    /// From heap 0 up to, but without, `preperiod + period`. A boolean is 0 or 1.
    pub values: Vec<i64>,
    pub proof: Proof,
}
