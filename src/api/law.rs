use std::fmt;

use mexlab_model::Result;

use super::Value;
use crate::engine::discover::{Entry, Request, discover};
use crate::engine::export::{Exporter, Printing};
use crate::engine::{Effort, Subject};

/// What a law can be exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later.
    Cpp,
    /// Python 3.
    Python,
    /// Rust.
    Rust,
    /// A LaTeX formula.
    Latex,
}

/// A formula for one result column, tested on unseen rows and perhaps proved.
///
/// It displays as its text and its evidence.
#[derive(Clone, Debug)]
pub struct Law {
    exporter: Exporter,
    law: mexlab_model::law::Law,
    entry: Entry,
}

impl Law {
    pub(super) fn discover(subject: &Subject, target: Option<&str>, effort: Effort) -> Result<Vec<Law>> {
        let discovery = discover(subject, Request { target, runners_up: false }, effort)?;
        let exporter = Exporter::new(subject, &discovery.seen);
        Ok(discovery
            .entries
            .into_iter()
            .filter_map(|entry| Some(Law { exporter: exporter.clone(), law: entry.law()?.clone(), entry }))
            .collect())
    }

    /// The column that it predicts.
    pub fn target(&self) -> &str {
        &self.law.target
    }

    /// The law in words. The wording may improve between releases.
    pub fn text(&self) -> String {
        self.law.text()
    }

    /// Whether it is proved for every row of every size, and not only tested.
    pub fn is_proved(&self) -> bool {
        self.entry.proof.is_some()
    }

    /// How many rows it holds on that it was not fitted to.
    pub fn unseen_rows(&self) -> usize {
        self.entry.finding.law.as_ref().map_or(0, |found| found.unseen_rows)
    }

    /// Its value for a position's parts, followed by any of the game's `FEATURES` that it uses.
    /// `None` where it is undefined.
    pub fn value(&self, arguments: &[Value]) -> Option<Value> {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.0.clone()).collect();
        self.law.evaluator().eval(&arguments).map(Value)
    }

    /// Source that defines a function `law`, with the evidence in a comment.
    pub fn export(&self, language: Language) -> Result<String> {
        let language = match language {
            Language::Cpp => mexlab_report::Language::Cpp,
            Language::Python => mexlab_report::Language::Python,
            Language::Rust => mexlab_report::Language::Rust,
            Language::Latex => mexlab_report::Language::Latex,
        };
        Ok(self.exporter.law(&self.entry, Printing { language, main: false }).transpose()?.unwrap_or_default())
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.text(), self.entry.evidence(0))
    }
}
