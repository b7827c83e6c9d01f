//! A law as source code or as a formula.

mod latex;
mod native;
mod python;

use mexlab_model::law::{Law, Type};
use mexlab_model::{Error, Result};

use native::Dialect;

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

pub fn export(law: &Law, language: Language, options: ExportOptions) -> Result<String> {
    if options.main {
        if language == Language::Latex {
            return Err(Error::input("--main needs a programming language: cpp, python or rust"));
        }
        if law.main.parameters.is_empty() || !matches!(law.main.returns, Type::Int | Type::Bool) {
            return Err(Error::input("--main needs a law that takes a position and gives a number or a truth value"));
        }
    }
    let (marker, source) = match language {
        Language::Cpp => ("//", native::program(law, Dialect::Cpp, options.main)?),
        Language::Rust => ("//", native::program(law, Dialect::Rust, options.main)?),
        Language::Python => ("#", python::program(law, options.main)),
        Language::Latex => ("%", latex::formula(law)),
    };
    let opening = comment(marker, &options.comment.join("\n"));
    Ok(if opening.is_empty() { source } else { format!("{}\n\n{source}", opening.join("\n")) })
}

/// Any text as line comments that no compiler reads as something else.
fn comment(marker: &str, text: &str) -> Vec<String> {
    let line = |line: &str| {
        // A final backslash or `??/` joins the next line in C++, and `coding:` picks an encoding in Python.
        let line = crate::text::one_line(line).replace("coding:", "coding :").replace("coding=", "coding =");
        let line = format!("{marker} {line}").trim_end().to_owned();
        if line.ends_with('\\') || line.ends_with("??/") { line + "." } else { line }
    };
    text.lines().map(line).collect()
}

/// What the input loop of every language expects.
fn input_format(law: &Law) -> String {
    let names: Vec<&str> = law.main.parameters.iter().map(|(name, _)| &**name).collect();
    let answer = if law.main.returns == Type::Bool { " as 1 or 0" } else { "" };
    let mut text = format!("Reads {} until the input ends, and prints {}{answer}.", names.join(", "), law.target);
    let kinds = || law.main.parameters.iter().map(|(_, kind)| kind);
    if kinds().any(|kind| matches!(kind, Type::Seq(item) if **item != Type::Char)) {
        text += "\nA tuple is its length and then its items.";
    }
    if kinds().any(holds_string) {
        text += "\nA string is one word, or \"\" if it is empty.";
    }
    text
}

fn holds_string(kind: &Type) -> bool {
    matches!(kind, Type::Seq(item) if **item == Type::Char || holds_string(item))
}
