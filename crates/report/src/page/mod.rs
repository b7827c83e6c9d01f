//! A game's report.

use mexlab_model::law::Law;
use mexlab_model::{Error, Result, Table};

use crate::Files;

#[derive(Clone, Debug)]
pub struct Report<'a> {
    pub title: String,
    /// The rules in words. A blank line ends a paragraph.
    pub description: String,
    /// The text of the game file.
    pub rules: Option<String>,
    pub table: &'a Table,
    pub laws: Vec<LawSection<'a>>,
    pub claim: Option<ClaimSection>,
}

/// What is known about one result column.
#[derive(Clone, Debug, Default)]
pub struct LawSection<'a> {
    pub target: String,
    pub law: Option<&'a Law>,
    /// `proved`, `checked` or `none`.
    pub status: String,
    /// One sentence.
    pub evidence: String,
    /// The steps of the argument.
    pub proof: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct ClaimSection {
    pub text: String,
    /// One sentence.
    pub verdict: String,
    /// The counterexample first.
    pub failing_rows: Vec<usize>,
}

pub fn render(_report: &Report) -> Result<Files> {
    Err(Error::input("reports are not available yet"))
}
