//! A law as source code or as a formula.

mod domain;
mod latex;
mod native;
mod plan;
mod python;
mod residues;
mod speed;
mod table;

use mexlab_model::law::{Law, Type};
use mexlab_model::{Error, Result, Table};

pub use domain::{Condition, Domain, Remedy};
use native::Dialect;
use plan::Plan;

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
    pub domain: Domain,
}

pub fn export(law: &Law, language: Language, mut options: ExportOptions) -> Result<String> {
    if language == Language::Latex && !options.main {
        options.comment.push(format!("Domain: {}.", options.domain));
        return Ok(opened("%", &options.comment, &latex::formula(law)));
    }
    options.comment.extend(law.modulus.iter().map(|modulus| format!("The result is taken modulo {modulus}.")));
    options.comment.extend(options.domain.comment());
    program(&Plan::new(law, &options.domain), language, &options)
}

/// A program that holds one column of the table, and stops at any position that is not a row.
pub fn export_table(table: &Table, target: &str, language: Language, mut options: ExportOptions) -> Result<String> {
    // The table itself says which positions it has, once they are in its order.
    options.domain.conditions.retain(|condition| matches!(condition.remedy, Remedy::Order { .. }));
    options.comment.extend(options.domain.sorting_notes());
    options.comment.push("At any position that is not in the table, the code stops with an error.".into());
    let column = table.column(target)?;
    let mixed = table::spelled_if_mixed(column);
    options.comment.extend(mixed.iter().map(|_| "Some results are not numbers, so all are given as text.".into()));
    let column = mixed.as_ref().unwrap_or(column);
    let spelled = table::spelled_if_huge(column).filter(|_| language != Language::Python);
    options.comment.extend(spelled.iter().map(|_| "Some results outgrow 128 bits, so all are given as text.".into()));
    program(&table::plan(table, spelled.as_ref().unwrap_or(column), &options.domain)?, language, &options)
}

fn program(plan: &Plan, language: Language, options: &ExportOptions) -> Result<String> {
    let main = &plan.law.main;
    let has_fraction = |kind: &Type| std::iter::successors(Some(kind), inner).any(|kind| *kind == Type::Fraction);
    if options.main && (main.parameters.is_empty() || main.parameters.iter().any(|(_, kind)| has_fraction(kind))) {
        return Err(Error::input("--main needs a position that is made of integers, strings and tuples"));
    }
    if options.main && inner(&&main.returns).is_some_and(|item| *item != Type::Char) {
        return Err(Error::input("--main cannot print a tuple; leave it out, and call `law` from your own code"));
    }
    let (marker, source) = match language {
        Language::Cpp => ("//", native::program(plan, Dialect::Cpp, options.main)?),
        Language::Rust => ("//", native::program(plan, Dialect::Rust, options.main)?),
        Language::Python => ("#", python::program(plan, options.main)),
        Language::Latex => {
            return Err(Error::input("--main and --table need a programming language: cpp, python or rust"));
        }
    };
    Ok(opened(marker, &options.comment, &source))
}

fn inner<'a>(kind: &&'a Type) -> Option<&'a Type> {
    if let Type::Seq(item) = kind { Some(item) } else { None }
}

fn opened(marker: &str, opening: &[String], source: &str) -> String {
    format!("{}\n\n{source}", comment(marker, &opening.join("\n")).join("\n"))
}

/// A string literal that C++, Rust and Python all read as this text, or as a harmless likeness.
fn quoted(text: &str) -> String {
    // Two question marks can begin a trigraph in C++11.
    let text = crate::text::one_line(text)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace("??", "? ?")
        .replace("??", "? ?");
    format!("\"{text}\"")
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
