//! Internal to mexlab, with no stable API: finding and testing laws.
//!
//! [`discover`] splits a table into small rows and larger unseen ones, hands the small ones to
//! every family of laws, and keeps the shortest candidate that survives the unseen rows.
#![allow(dead_code)]

mod cost;
mod draft;
mod families;
mod finding;
mod formula;
mod problem;
mod work;

pub use finding::{Discovery, Finding, Found, Settings};

use mexlab_model::{Error, Evidence, Result};

/// Looks for the law of each result column, or of the target alone.
pub fn discover(_evidence: &dyn Evidence, _settings: &Settings) -> Result<Discovery> {
    Err(Error::input("the miner is not built yet"))
}
