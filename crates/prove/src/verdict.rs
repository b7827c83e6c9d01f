//! What the prover answers.

use std::sync::Arc;

use mexlab_form::Form;
use mexlab_model::law::Law;
use mexlab_model::{Budget, Value, counted};

use crate::RowSet;
use crate::summary::Covered;

/// `P` is what stands for a proof: inside this crate, an argument that has yet to be joined to its statement.
#[derive(Clone, Debug)]
pub enum Verdict<P = Proof> {
    /// It holds on every row of every size.
    Proved(P),
    /// It is certainly false at this row.
    Refuted {
        position: Vec<Value>,
        /// The true values of the result columns there, as far as they are known.
        results: Vec<(String, Value)>,
        /// Why those values are the true ones.
        argument: Vec<String>,
    },
    Undecided {
        reason: String,
    },
}

impl<P> Verdict<P> {
    pub(crate) fn map<Q>(self, seal: impl FnOnce(P) -> Q) -> Verdict<Q> {
        match self {
            Verdict::Proved(proof) => Verdict::Proved(seal(proof)),
            Verdict::Refuted { position, results, argument } => Verdict::Refuted { position, results, argument },
            Verdict::Undecided { reason } => Verdict::Undecided { reason },
        }
    }
}

/// What one method concludes.
pub(crate) type Conclusion = Verdict<Argument>;

/// How something was proved, in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Argument {
    /// Completes "proved by ...".
    pub method: String,
    /// Why play ends, and then the steps, a sentence or two each.
    pub steps: Vec<String>,
}

impl Argument {
    pub fn new(method: impl Into<String>, steps: Vec<String>) -> Argument {
        Argument { method: method.into(), steps }
    }

    pub fn followed_by(mut self, step: String) -> Argument {
        self.steps.push(step);
        self
    }
}

/// What a proof says of each of its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assertion {
    /// The Python text of a claim is true wherever that of the filter is.
    Claim { text: String, filter: Option<String> },
    /// The law gives its column.
    Law(Box<Law>),
}

/// The rows that a proof is about.
#[derive(Clone, Debug)]
pub(crate) enum Domain {
    /// All that `positions` yields at any size.
    Rows(Arc<Form>),
    /// The same, and whatever else has the facts that were shown of them.
    Covered(Covered),
    /// The same, where that is just these.
    Finite(Arc<[Vec<Value>]>),
}

/// A statement with the argument for it. Only this crate can make one, and it takes each part from
/// what it was asked to prove. Whoever says "proved" takes the statement from here.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(crate) rules: Arc<str>,
    pub(crate) domain: Domain,
    pub(crate) assertion: Assertion,
    pub(crate) argument: Argument,
}

impl Proof {
    /// The text of the game file, and then of each constant that was replaced.
    pub fn rules(&self) -> &str {
        &self.rules
    }

    pub fn assertion(&self) -> &Assertion {
        &self.assertion
    }

    /// The law that is proved, unless a claim is.
    pub fn law(&self) -> Option<&Law> {
        match &self.assertion {
            Assertion::Law(law) => Some(law),
            Assertion::Claim { .. } => None,
        }
    }

    /// The positions that it covers, among which is every row. It says nothing of any other.
    pub fn rows(&self, budget: Budget) -> RowSet {
        match &self.domain {
            Domain::Rows(form) => RowSet::of_form(form, budget),
            Domain::Covered(covered) => RowSet::covered(covered),
            Domain::Finite(rows) => RowSet::listed(rows),
        }
    }

    /// One sentence that says for which rows it is proved, and how.
    pub fn headline(&self) -> String {
        let rows = match &self.domain {
            Domain::Rows(_) | Domain::Covered(_) => "every row of every size".to_owned(),
            Domain::Finite(rows) => format!("the game's {}", counted(rows.len(), "row")),
        };
        let condition = match &self.assertion {
            Assertion::Claim { filter: Some(filter), .. } => format!(" where {filter}"),
            _ => String::new(),
        };
        format!("Proved for {rows}{condition}, by {}.", self.method())
    }

    /// Completes "proved by ...".
    pub fn method(&self) -> &str {
        &self.argument.method
    }

    /// Why play ends, and then the steps, a sentence or two each.
    pub fn argument(&self) -> Vec<String> {
        self.argument.steps.clone()
    }
}

/// A proved period of a one-heap game: `value(n + period) == value(n)` for all `n >= preperiod`.
/// Both numbers are the least possible. A law that spells it out needs a [`Proof`] of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    pub preperiod: usize,
    pub period: usize,
    /// From heap 0 up to, but without, `preperiod + period`. A boolean is 0 or 1.
    pub values: Vec<i64>,
}
