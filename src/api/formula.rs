use std::fmt;
use std::sync::Arc;

use mexlab_model::law::{Law, Type};
use mexlab_model::{Error, Result, Value as Inner};

use super::Value;
use crate::engine::Seen;
use crate::engine::discover::Entry;
use crate::engine::export::{Exporter, Printing};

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

impl Language {
    pub(super) fn printing(self, main: bool) -> Printing {
        let language = match self {
            Language::Cpp => mexlab_report::Language::Cpp,
            Language::Python => mexlab_report::Language::Python,
            Language::Rust => mexlab_report::Language::Rust,
            Language::Latex => mexlab_report::Language::Latex,
        };
        Printing { language, main }
    }
}

/// What a [`Law`](super::Law) or a [`Candidate`](super::Candidate) says, apart from how far it is trusted.
///
/// It displays in words, which may improve between releases.
#[derive(Clone)]
pub struct Formula {
    pub(super) law: Law,
    /// The same law with its hints computed from the position, where they can be.
    whole: Law,
    standing: Standing,
    /// With the table's columns, but none of its rows.
    context: Arc<(Exporter, Seen)>,
}

#[derive(Clone)]
pub(super) enum Standing {
    Trusted(Arc<Entry>),
    Doubted(Arc<mexlab_analysis::Candidate>),
}

impl Formula {
    pub(super) fn new(law: &Law, standing: Standing, context: &Arc<(Exporter, Seen)>) -> Formula {
        Formula { law: law.clone(), whole: context.0.whole(law, &context.1), standing, context: context.clone() }
    }

    /// The column that it predicts.
    pub fn target(&self) -> &str {
        &self.law.target
    }

    /// The names of the position's parts. A derived column follows them only if the formula cannot compute it.
    pub fn parameters(&self) -> Vec<&str> {
        self.whole.main.parameters.iter().map(|(name, _)| &**name).collect()
    }

    /// The positions that it is meant for, in words.
    pub fn domain(&self) -> String {
        self.context.0.domain().to_string()
    }

    /// Its value for one value of each parameter. A position outside its domain is an error, as in exported code.
    pub fn at(&self, position: &[Value]) -> Result<Value> {
        let parameters = &self.whole.main.parameters;
        if position.len() != parameters.len() {
            return Err(Error::input(format!("the law is called as law({})", self.parameters().join(", "))));
        }
        if let Some(((name, kind), _)) = parameters.iter().zip(position).find(|((_, kind), part)| !fits(&part.0, kind))
        {
            return Err(Error::input(format!("{name} must be {}", described(kind))));
        }
        let position = self.context.0.domain().admitted(position.iter().map(|part| part.0.clone()).collect())?;
        self.whole.evaluator().eval(&position).map(Value).ok_or_else(|| {
            Error::limit(
                "the law is undefined at this position, or takes too many steps; exported code has no such limit",
            )
        })
    }

    /// Source that defines a function `law`, with the evidence in a comment.
    /// `main` adds a loop that reads positions and prints answers.
    pub fn export(&self, language: Language, main: bool) -> Result<String> {
        let ((exporter, seen), printing) = (&*self.context, language.printing(main));
        match &self.standing {
            Standing::Trusted(entry) => exporter.law(entry, printing).expect("the entry has a law"),
            Standing::Doubted(candidate) => exporter.candidate(candidate, seen, printing),
        }
    }
}

fn fits(value: &Inner, kind: &Type) -> bool {
    match (value, kind) {
        (_, Type::Bool) => matches!(value.to_i64(), Some(0 | 1)),
        (Inner::Int(_) | Inner::Bool(_), Type::Int | Type::Fraction) | (Inner::Fraction(_), Type::Fraction) => true,
        (Inner::Str(_), Type::Seq(item)) => **item == Type::Char,
        (Inner::Tuple(items), Type::Seq(kind)) => **kind != Type::Char && items.iter().all(|item| fits(item, kind)),
        _ => false,
    }
}

fn described(kind: &Type) -> String {
    match kind {
        Type::Int => "an integer".into(),
        Type::Fraction => "an integer or a fraction".into(),
        Type::Bool => "True or False".into(),
        Type::Seq(item) if **item != Type::Char => format!("a tuple in which each item is {}", described(item)),
        Type::Seq(_) | Type::Char => "a string".into(),
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.law.text())
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Formula").field(&self.law.summary()).finish()
    }
}
