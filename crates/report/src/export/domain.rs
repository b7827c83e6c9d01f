//! The positions that a law speaks for, and the checks that keep exported code within them.

use std::fmt;

use mexlab_model::law::{Binary, Expr, Feature, Function, LAW, Law, Name};
use mexlab_model::{Error, Result, Value};

use super::plan::{adopt, requirement};

#[derive(Clone, Debug, Default)]
pub struct Domain {
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub text: String,
    pub remedy: Remedy,
}

/// What code does about a position that fails a condition. Each test is a law of the table's inputs.
#[derive(Clone, Debug)]
pub enum Remedy {
    Stop(Law),
    /// If the rules ignore the order of this parameter, it is replaced by `arranged`. If not, the code stops.
    Order {
        parameter: usize,
        arranged: Expr,
        test: Law,
        is_ignored: bool,
    },
    /// No test could be derived, so the comment alone tells of it.
    Unchecked,
}

/// Its conditions on one line.
impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<&str> = self.conditions.iter().map(|condition| &*condition.text).collect();
        if texts.is_empty() { f.write_str("every position") } else { f.write_str(&texts.join("; ")) }
    }
}

impl Domain {
    /// Whether it says no more than that each parameter is a natural number.
    pub fn is_plain(&self) -> bool {
        let is_natural = |test: &Law| matches!(&test.main.body, Expr::Binary(Binary::Ge, number, least) if matches!(**number, Expr::Var(_)) && least.as_i64() == Some(0));
        self.conditions.iter().all(|condition| matches!(&condition.remedy, Remedy::Stop(test) if is_natural(test)))
    }

    /// Sorts and checks a position as exported code does. Values after the position's own are left alone.
    pub fn admitted(&self, mut position: Vec<Value>) -> Result<Vec<Value>> {
        let at = |law: &Law, position: &[Value]| law.evaluator().eval(position.get(..law.main.parameters.len())?);
        for Condition { remedy, .. } in &self.conditions {
            if let Remedy::Order { parameter, arranged, test, is_ignored: true } = remedy {
                let parameters = &test.main.parameters;
                let sort = Function::new(LAW, parameters.clone(), parameters[*parameter].1.clone(), arranged.clone());
                if let Some(sorted) = at(&Law::new("", sort), &position) {
                    position[*parameter] = sorted;
                }
            }
        }
        for Condition { text, remedy } in &self.conditions {
            if let Remedy::Stop(test) | Remedy::Order { test, .. } = remedy
                && !at(test, &position).is_some_and(|holds| holds.is_true())
            {
                return Err(Error::input(format!("the position is outside the law's domain, which needs: {text}")));
            }
        }
        Ok(position)
    }

    /// What the opening comment of code says about it.
    pub(super) fn comment(&self) -> Vec<String> {
        let is_unchecked = |condition: &&Condition| matches!(condition.remedy, Remedy::Unchecked);
        let unchecked = self.conditions.iter().filter(is_unchecked);
        let mut notes = self.sorting_notes();
        notes.extend(unchecked.map(|condition| format!("The code cannot check that {}.", condition.text)));
        if notes.len() < self.conditions.len() {
            let when = if notes.is_empty() { "Outside the domain" } else { "If another condition fails" };
            notes.push(format!("{when}, the code stops with an error."));
        }
        notes.insert(0, format!("Domain: {self}."));
        notes
    }

    pub(super) fn sorting_notes(&self) -> Vec<String> {
        let note = |condition: &Condition| match &condition.remedy {
            Remedy::Order { parameter, test, is_ignored: true, .. } => Some(format!(
                "The rules ignore the order of {}, so the code sorts it.",
                test.main.parameters[*parameter].0
            )),
            _ => None,
        };
        self.conditions.iter().filter_map(note).collect()
    }

    /// Makes the law begin by sorting and checking its position. Nothing may call its main function.
    pub(super) fn guard(&self, law: &mut Law) {
        let names: Vec<Name> = law.main.parameters.iter().map(|(name, _)| name.clone()).collect();
        let (mut sorts, mut checks) = (Vec::new(), Vec::new());
        for Condition { text, remedy } in &self.conditions {
            match remedy {
                Remedy::Order { parameter, arranged, test, is_ignored: true } => {
                    let name = names[*parameter].clone();
                    let own = (test.main.parameters[*parameter].0.clone(), Expr::Var(name.clone()));
                    sorts.push(Feature { name, meaning: String::new(), value: arranged.clone().substitute(&[own]) });
                }
                Remedy::Stop(test) | Remedy::Order { test, .. } => {
                    let test = adopt(law, test, "in_domain", &names);
                    checks.push(requirement(test, format!("outside the law's domain, which needs: {text}")));
                }
                Remedy::Unchecked => {}
            }
        }
        law.main.features.splice(0..0, sorts.into_iter().chain(checks));
    }
}
