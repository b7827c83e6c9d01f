//! What the miner answers.

use std::sync::Arc;

use mexlab_model::Table;
use mexlab_model::law::Law;

use crate::validate::Checked;

#[derive(Clone, Debug)]
pub struct Discovery {
    /// The largest table that was used. Every law and candidate holds on all of it.
    pub table: Arc<Table>,
    pub findings: Vec<Finding>,
}

/// The outcome for one column.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub target: String,
    pub law: Option<Checked>,
    /// Shortest first.
    pub runners_up: Vec<Checked>,
    /// Only where there is no law. Shortest first.
    pub candidates: Vec<Candidate>,
    /// The methods that were used.
    pub tried: Vec<String>,
    /// With no law, what was found in its place.
    pub notes: Vec<String>,
    /// Whether the deadline cut the search short, so that another run may differ.
    pub hit_deadline: bool,
}

/// A law that fits every row but is not trusted.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub law: Law,
    /// Why not, and what would settle it, in full sentences.
    pub reason: String,
}
