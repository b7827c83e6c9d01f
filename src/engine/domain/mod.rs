//! The positions that a law was found on, and so the only ones that it speaks for.

mod listed;
mod observed;
mod symmetry;

use mexlab_jit::Formula;
use mexlab_model::{Budget, Error, Evidence, Table, Value};
use mexlab_report::{Condition, Domain, Remedy};

use super::Subject;
use super::subject::Seen;
use observed::Observer;

/// A condition is tried on this many of the first rows, and on as many spread over the others.
const SAMPLED_ROWS: usize = 3000;
/// Listing a larger size, or solving one rearranged row, may take about ten milliseconds.
const GLANCE: Budget = Budget { rows: 1 << 16, work: 10_000_000, deadline: None };
/// Each guess from the text of `positions` costs a compilation.
const MOST_GUESSES: usize = 16;
/// How many rearranged rows are solved as a check on the proof that order is ignored.
const REARRANGED_ROWS: usize = 24;

/// The conditions of `positions`, as far as they can be derived, and of `--where`.
pub fn domain(subject: &Subject, seen: &Seen) -> Domain {
    let table = &*seen.whole;
    let names: Vec<&str> = table.inputs().map(|column| column.name.as_str()).collect();
    let rows = sample(subject, table);
    let mut conditions = Vec::new();
    if !rows.is_empty() {
        conditions = Observer::conditions(&names, &rows, subject.game.is_some());
    }
    let code = subject.game().and_then(|game| game.code());
    let compile = |text: &str| Formula::compile("the domain", text, code, &names, &[], &subject.limits).ok();
    let condition = |text: String, formula: Option<Formula>| {
        let test = formula.and_then(|formula| super::export::lowered_condition(&formula, table, &subject.limits));
        Condition { text, remedy: test.map_or(Remedy::Unchecked, Remedy::Stop) }
    };
    let guesses = code.map(|code| listed::guesses(code.program(), &names)).unwrap_or_default();
    for text in guesses.into_iter().filter(|text| !mentions_size(text)).take(MOST_GUESSES) {
        if let Some(formula) = compile(&text).filter(|formula| holds(formula, &rows)) {
            conditions.push(condition(text, Some(formula)));
        }
    }
    let stored = subject.provenance.as_ref().and_then(|provenance| provenance.filter.as_ref());
    for filter in stored.into_iter().chain(&subject.view.filter) {
        let text = if filter.contains(" or ") { format!("({})", filter.trim()) } else { filter.trim().to_owned() };
        conditions.push(condition(text, compile(filter)));
    }
    Domain { conditions }
}

/// The same domain, in which code sorts a tuple rather than refuse it, if the rules provably ignore its order.
pub fn with_sorting(mut domain: Domain, subject: &Subject, seen: &Seen) -> Domain {
    let Some((game, code)) = subject.game().and_then(|game| Some((game, game.code()?))) else { return domain };
    for condition in &mut domain.conditions {
        if let Remedy::Order { parameter, is_ignored, .. } = &mut condition.remedy {
            // The target may also be a derived column, which could read the order.
            *is_ignored = seen.formulas.columns.iter().all(|derived| derived.is_hint)
                && symmetry::ignores_order(code.program(), *parameter, game.info().play)
                && survives_reversal(&game.solver, &seen.whole, *parameter);
        }
    }
    domain
}

/// Whether some small rows keep their results when one tuple is reversed.
fn survives_reversal(solver: &dyn Evidence, table: &Table, parameter: usize) -> bool {
    let reversed = (0..table.len().min(SAMPLED_ROWS)).filter_map(|row| {
        let mut position = table.position(row);
        let items = position[parameter].as_tuple().filter(|items| items.first() != items.last())?;
        position[parameter] = items.iter().rev().cloned().collect();
        Some((row, position))
    });
    let has_tuples = !table.is_empty() && table.position(0)[parameter].as_tuple().is_some();
    has_tuples
        && reversed.take(REARRANGED_ROWS).all(|(row, position)| {
            table.results().all(|column| {
                solver.probe(&column.name, &position, GLANCE).is_none_or(|value| value == column.data.get(row))
            })
        })
}

/// Rows of the table, and of a larger size if one can be listed. Those show what only a small size made true.
fn sample(subject: &Subject, table: &Table) -> Vec<Vec<Value>> {
    let spread = (SAMPLED_ROWS..table.len()).step_by((table.len() / SAMPLED_ROWS) | 1);
    let least = table.inputs().filter_map(|column| (0..table.len()).min_by_key(|&row| column.data.get_i64(row)));
    let mut rows: Vec<_> =
        (0..table.len().min(SAMPLED_ROWS)).chain(spread).chain(least).map(|row| table.position(row)).collect();
    let stored = subject.provenance.as_ref().map(|provenance| provenance.size);
    if let Some(size) = subject.size.or(stored).or(table.sizes.iter().copied().max()) {
        let larger = [size.saturating_mul(2).saturating_add(20), size.saturating_add(4), size.saturating_add(1)];
        let listed = larger.into_iter().find_map(|size| subject.sample(size, SAMPLED_ROWS, GLANCE));
        rows.extend(listed.into_iter().flat_map(|(rows, _)| rows));
    }
    rows
}

fn mentions_size(text: &str) -> bool {
    text.split(|c: char| c != '_' && !c.is_alphanumeric()).any(|word| word == "size")
}

/// Whether it is about the position, and true of every row.
fn holds(formula: &Formula, rows: &[Vec<Value>]) -> bool {
    let mut evaluator = formula.evaluator();
    let mut no_calls = |name: &str, _: &[Value]| Err(Error::input(format!("there is no column `{name}` here")));
    !formula.columns_used().is_empty()
        && rows.iter().all(|row| evaluator.eval(row, &mut no_calls).is_ok_and(|truth| truth.is_true()))
}
