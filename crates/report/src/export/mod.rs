//! A law as source code or as a formula.

use mexlab_model::law::Law;
use mexlab_model::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Python,
    Rust,
    Latex,
}

#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// The lines of the opening comment: the game's title and the law's evidence.
    pub comment: Vec<String>,
    /// Adds a loop that reads positions and prints answers.
    pub main: bool,
}

pub fn export(_law: &Law, _language: Language, _options: ExportOptions) -> Result<String> {
    Err(Error::input("export is not available yet"))
}
