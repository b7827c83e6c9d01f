use std::fmt;
use std::sync::Arc;

use mexlab_model::Result;

use super::formula::Standing;
use super::{Formula, Language, Value};
use crate::engine::discover::{Discovery, Entry};
use crate::engine::export::Exporter;
use crate::engine::{Seen, Subject};

/// What a search learnt about one column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The column.
    pub target: String,
    /// Its law, if one was found.
    pub law: Option<Law>,
    /// With no law, the formulas that fit every row but are not trusted, the best first.
    pub candidates: Vec<Candidate>,
    /// How far the law can be trusted, or how hard one was looked for.
    pub evidence: String,
    /// What else a reader should know, such as a near miss.
    pub notes: Vec<String>,
}

/// A formula for one result column, tested on unseen rows and perhaps proved.
///
/// It displays as its text and its evidence.
#[derive(Clone, Debug)]
pub struct Law {
    formula: Formula,
    entry: Arc<Entry>,
}

/// A formula that fits every row, but is not trusted.
#[derive(Clone, Debug)]
pub struct Candidate {
    formula: Formula,
    reason: String,
}

impl Finding {
    pub(super) fn all(subject: &Subject, discovery: Discovery) -> Vec<Finding> {
        let (rows, seen) = (discovery.rows(), discovery.seen);
        let exporter = Exporter::new(subject, &seen);
        let columns = Seen { whole: seen.whole.select(&[]).into(), viewed: seen.viewed.select(&[]).into(), ..seen };
        let context = Arc::new((exporter, columns));
        let candidate = |doubted: &mexlab_analysis::Candidate| Candidate {
            formula: Formula::new(&doubted.law, Standing::Doubted(doubted.clone().into()), &context),
            reason: doubted.reason.clone(),
        };
        let finding = |entry: Arc<Entry>| {
            let formula = entry.law().map(|law| Formula::new(law, Standing::Trusted(entry.clone()), &context));
            Finding {
                target: entry.target().into(),
                candidates: entry.candidates().iter().map(candidate).collect(),
                evidence: entry.evidence(rows),
                notes: entry.remarks(),
                law: formula.map(|formula| Law { formula, entry }),
            }
        };
        discovery.entries.into_iter().map(Arc::new).map(finding).collect()
    }
}

impl Law {
    /// What it says.
    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// The column that it predicts.
    pub fn target(&self) -> &str {
        self.formula.target()
    }

    /// The law in words. The wording may improve between releases.
    pub fn text(&self) -> String {
        self.formula.to_string()
    }

    /// Whether it is proved for every row of every size, and not only tested.
    pub fn is_proved(&self) -> bool {
        self.entry.proof.is_some()
    }

    /// The steps of its proof, or none.
    pub fn argument(&self) -> Vec<String> {
        self.entry.proof.as_ref().map(|proof| proof.argument()).unwrap_or_default()
    }

    /// How far it can be trusted, in a sentence or two.
    pub fn evidence(&self) -> String {
        self.entry.evidence(0)
    }

    /// How many rows it holds on that it was not fitted to.
    pub fn unseen_rows(&self) -> usize {
        self.entry.finding.law.as_ref().map_or(0, |found| found.unseen_rows)
    }

    /// Its value for a position's parts, followed by any of the game's `FEATURES` that it uses.
    /// `None` where it is undefined. Unlike [`Formula::at`], this does not look whether the position is in its domain.
    pub fn value(&self, arguments: &[Value]) -> Option<Value> {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.0.clone()).collect();
        self.formula.law.evaluator().eval(&arguments).map(Value)
    }

    /// Source that defines a function `law`, with the evidence in a comment.
    pub fn export(&self, language: Language) -> Result<String> {
        self.formula.export(language, false)
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.formula, self.evidence())
    }
}

impl Candidate {
    /// What it says.
    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// Why it is not trusted, and what would settle it.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}
