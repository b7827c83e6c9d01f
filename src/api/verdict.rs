use std::fmt;

use mexlab_model::{counted, describe_position};

use super::Value;
use crate::engine::check::{Checked, Row};
use crate::engine::prove::{Decided, Decision};

/// The answer to a claim. It displays as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// True on every row that was tried. That is no proof.
    #[non_exhaustive]
    Holds {
        /// How many rows were tried.
        rows: usize,
        /// The rows on which the claim calls for a position that is out of reach.
        skipped_rows: usize,
    },
    /// True on every row of every size.
    #[non_exhaustive]
    Proved {
        /// What was proved and how, in one sentence.
        headline: String,
        /// The kind of proof.
        method: String,
        /// The steps of the proof, for a reader.
        argument: Vec<String>,
        /// How many rows were tried first.
        rows: usize,
    },
    /// Certainly false.
    #[non_exhaustive]
    Refuted {
        /// The columns of a row on which it fails.
        counterexample: Vec<(String, Value)>,
        /// The reasoning, if that row lies beyond the table.
        argument: Vec<String>,
        /// How many rows were tried.
        rows: usize,
    },
    /// Neither proved nor refuted.
    #[non_exhaustive]
    Undecided {
        /// What stopped the prover.
        reason: String,
        /// How many rows it holds on.
        rows: usize,
    },
}

impl Verdict {
    /// How many rows the claim was tested on.
    pub fn rows(&self) -> usize {
        use Verdict::*;
        let (Holds { rows, .. } | Proved { rows, .. } | Refuted { rows, .. } | Undecided { rows, .. }) = self;
        *rows
    }

    pub(super) fn refuted(row: Row, argument: Vec<String>, rows: usize) -> Verdict {
        let counterexample = row.into_iter().map(|(name, value)| (name, Value(value))).collect();
        Verdict::Refuted { counterexample, argument, rows }
    }

    pub(super) fn checked(Checked { rows, skipped, counterexample, .. }: Checked) -> Verdict {
        let holds = Verdict::Holds { rows, skipped_rows: skipped };
        counterexample.map_or(holds, |row| Verdict::refuted(row, Vec::new(), rows))
    }

    pub(super) fn decided(Decided { rows, decision, .. }: Decided) -> Verdict {
        match decision {
            Decision::Proved(proof) => {
                let (headline, method, argument) = (proof.headline(), proof.method().to_string(), proof.argument());
                Verdict::Proved { headline, method, argument, rows }
            }
            Decision::Refuted(row, argument) => Verdict::refuted(row, argument, rows),
            Decision::Undecided(reason) => Verdict::Undecided { reason, rows },
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Verdict::Holds { rows, .. } => write!(f, "Holds on {}. Not proved.", counted(*rows, "row")),
            Verdict::Proved { headline, .. } => f.write_str(headline),
            Verdict::Refuted { counterexample, .. } => {
                let cells = counterexample.iter().map(|(name, value)| (name, value.0.clone()));
                let (names, values): (Vec<_>, Vec<_>) = cells.unzip();
                write!(f, "Refuted at {}.", describe_position(&names, &values))
            }
            Verdict::Undecided { reason, .. } => write!(f, "Undecided: {reason}"),
        }
    }
}
