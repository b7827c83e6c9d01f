//! Whether a position, however large, is a row of some size.

use mexlab_form::{Form, Layout};
use mexlab_lang::Program;
use mexlab_model::{Budget, Int, Value};
use rustc_hash::FxHashSet;

use crate::automata::{Machine, Numeration};
use crate::logic::{Logic, numeration_for};
use crate::rows::{Rows, given};
use crate::summary::Covered;
use crate::work::{Attempt, Work};

/// All that `positions` yields, at any size.
pub struct RowSet(Members);

enum Members {
    Automata { rows: Rows, numeration: Numeration, layout: Layout, work: Work },
    Covered(Covered),
    Listed(FxHashSet<Vec<Value>>),
    Unknown,
}

impl RowSet {
    pub fn of(rules: &Program, budget: Budget) -> RowSet {
        Form::for_proofs(rules).map_or(RowSet(Members::Unknown), |form| RowSet::of_form(&form, budget))
    }

    pub(crate) fn of_form(form: &Form, budget: Budget) -> RowSet {
        RowSet(automata(form, Work::new(budget)).unwrap_or(Members::Unknown))
    }

    pub(crate) fn covered(covered: &Covered) -> RowSet {
        RowSet(Members::Covered(covered.clone()))
    }

    pub(crate) fn listed(rows: &[Vec<Value>]) -> RowSet {
        RowSet(Members::Listed(rows.iter().cloned().collect()))
    }

    /// `None` if that cannot be decided.
    pub fn contains(&self, position: &[Value]) -> Option<bool> {
        match &self.0 {
            Members::Automata { rows, numeration, layout, work } => {
                let parts = position.iter().flat_map(|part| part.as_tuple().unwrap_or(std::slice::from_ref(part)));
                let point = parts.map(Value::to_int).collect::<Option<Vec<Int>>>().unwrap_or_default();
                let regrouped = layout.group(point.iter().cloned().map(Value::Int), Value::from_iter);
                if point.len() != rows.parts.len() || regrouped != position {
                    return Some(false);
                }
                let machine = Machine { numeration: *numeration, work };
                let [may, must] = [&rows.may, &rows.must].map(|set| machine.contains(set, &rows.parts, &point));
                (may == must).then_some(must)
            }
            Members::Covered(covered) => Some(covered.contains(position)),
            Members::Listed(rows) => Some(rows.contains(position)),
            Members::Unknown => None,
        }
    }
}

fn automata(form: &Form, work: Work) -> Attempt<Members> {
    let given = given(form)?;
    let numeration = numeration_for(|test| given.families.iter().any(|family| family.any(test)));
    let rows = Rows::new(&mut Logic::new(Machine { numeration, work: &work }, &[]), form)?;
    Ok(Members::Automata { rows, numeration, layout: given.layout.clone(), work })
}
