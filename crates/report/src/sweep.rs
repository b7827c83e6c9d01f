//! The report of a whole family of games.

use mexlab_model::{Error, Result, Value};

use crate::Files;

#[derive(Clone, Debug, Default)]
pub struct SweepMember {
    pub parameters: Vec<(String, Value)>,
    pub status: String,
    /// The law as text; empty if there is none.
    pub law: String,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    pub largest: Option<i64>,
    /// From 0 to 1.
    pub losing_share: Option<f64>,
    pub rows: u64,
}

pub fn render_sweep(_title: &str, _members: &[SweepMember]) -> Result<Files> {
    Err(Error::input("reports are not available yet"))
}
