//! What the miner may see of a table, and the Python for a law that uses a derived column.

use std::sync::{Arc, Mutex, PoisonError};

use mexlab_jit::Formula;
use mexlab_model::law::{Expr, Feature, Law};
use mexlab_model::{Budget, Column, Error, Evidence, Game, Result, Role, Table, Value};

use super::Subject;
use super::subject::Seen;

/// A subject whose only derived columns are hints. One that is computed from a result would give
/// the answer away. A derived target becomes the one result.
pub struct ForMiner<'a> {
    subject: &'a Subject,
    target: Option<&'a str>,
    /// The last table that was asked for, before and after.
    last: Mutex<Option<(Arc<Table>, Arc<Table>)>>,
}

impl<'a> ForMiner<'a> {
    pub fn new(subject: &'a Subject, target: Option<&'a str>) -> ForMiner<'a> {
        ForMiner { subject, target, last: Mutex::default() }
    }

    fn prepare(&self, seen: &Seen) -> Result<Arc<Table>> {
        let target = self.target.and_then(|name| seen.viewed.find(name));
        if let Some(input) = target.filter(|column| column.role == Role::Input) {
            return Err(Error::input(format!("--target {} is a part of the position, not a result", input.name)));
        }
        if seen.viewed.with_role(Role::Derived).next().is_none() {
            return Ok(seen.viewed.clone());
        }
        let mut table = Table::clone(&seen.viewed);
        if let Some(derived) = target.filter(|column| column.role == Role::Derived) {
            table.columns.retain(|column| column.role != Role::Result);
            table
                .columns
                .iter_mut()
                .filter(|column| column.name == derived.name)
                .for_each(|column| column.role = Role::Result);
        }
        let is_hint = |name: &str| seen.formulas.columns.iter().any(|derived| derived.is_hint && derived.name == name);
        table.columns.retain(|column| column.role != Role::Derived || is_hint(&column.name));
        table.columns.sort_by_key(|column| column.role == Role::Derived);
        Ok(Arc::new(table))
    }
}

impl Evidence for ForMiner<'_> {
    fn table(&self, budget: Budget) -> Result<Arc<Table>> {
        let seen = self.subject.see(budget)?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        match &*last {
            Some((before, after)) if Arc::ptr_eq(before, &seen.viewed) => Ok(after.clone()),
            _ => Ok(last.insert((seen.viewed.clone(), self.prepare(&seen)?)).1.clone()),
        }
    }

    fn can_grow(&self) -> bool {
        self.subject.can_grow()
    }

    fn sample(&self, size: u64, count: usize, budget: Budget) -> Option<(Vec<Vec<Value>>, usize)> {
        self.subject.sample(size, count, budget)
    }

    fn probe(&self, column: &str, position: &[Value], budget: Budget) -> Option<Value> {
        self.subject.probe(column, position, budget)
    }

    fn hints(&self, position: &[Value]) -> Option<Vec<(String, Value)>> {
        let Some(seen) = self.subject.last().filter(|_| !self.subject.view.is_empty()) else { return Some(Vec::new()) };
        let value = |formula: &Formula, cells: &[Value]| {
            formula.evaluator().eval(cells, &mut |name, _| Err(Error::input(format!("{name} is not solved")))).ok()
        };
        // No hint reads a result, so any value may stand for one.
        let mut cells = position.to_vec();
        cells.resize(seen.whole.columns.len(), false.into());
        let mut hints = Vec::new();
        for derived in &seen.formulas.columns {
            cells.push(if derived.is_hint { value(&derived.formula, &cells)? } else { false.into() });
            hints.extend(derived.is_hint.then(|| (derived.name.clone(), cells[cells.len() - 1].clone())));
        }
        let filter = seen.formulas.filter.as_ref().filter(|_| filters_by_position(&seen));
        filter.is_none_or(|filter| value(filter, &cells).is_some_and(|passes| passes.is_true())).then_some(hints)
    }

    fn rules(&self) -> Option<&dyn Game> {
        let is_told =
            self.subject.is_unfiltered() || self.subject.last().is_some_and(|seen| filters_by_position(&seen));
        self.subject.game().filter(|_| is_told).map(|playable| &*playable.game)
    }

    fn source(&self) -> Option<&str> {
        self.subject.game()?.compiled.as_ref().map(|(_, script)| script.text.as_str())
    }

    fn outline(&self, budget: Budget) -> Option<Arc<Table>> {
        self.rules()?;
        self.subject.growing().table(budget).ok()
    }
}

/// Whether there is a filter, and it reads only inputs and hints.
fn filters_by_position(seen: &Seen) -> bool {
    let is_known = |column: &Column| {
        column.role == Role::Input || seen.formulas.columns.iter().any(|c| c.is_hint && c.name == column.name)
    };
    seen.formulas.filter.as_ref().is_some_and(|filter| {
        !filter.calls_columns() && filter.columns_used().iter().all(|&used| is_known(&seen.viewed.columns[used]))
    })
}

/// The law with only the position as its parameters, and the Python functions that it now calls
/// for its hints. `None` if it uses none.
pub fn inline_hints(law: &Law, seen: &Seen) -> Option<(Law, String)> {
    let inputs: Vec<&str> = seen.viewed.inputs().map(|column| column.name.as_str()).collect();
    let mut law = law.clone();
    let hints = law.main.parameters.split_off(inputs.len().min(law.main.parameters.len()));
    if hints.is_empty() {
        return None;
    }
    let mut needed: Vec<&str> = hints.iter().map(|(name, _)| &**name).collect();
    let mut python = String::new();
    let parameters = inputs.join(", ");
    for derived in seen.formulas.columns.iter().rev().filter(|derived| derived.is_hint) {
        if needed.contains(&derived.name.as_str()) {
            // Inside a function, the game's names cannot clash with the law's.
            let mut lines: Vec<String> = derived.formula.claim().preamble().lines().map(str::to_owned).collect();
            for &used in derived.formula.columns_used().iter().filter(|&&used| used >= inputs.len()) {
                let name = &seen.viewed.columns[used].name;
                needed.push(name);
                lines.push(format!("{name} = hint_{name}({parameters})"));
            }
            lines.push(format!("return ({})", derived.text));
            let body: String = lines.iter().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
            python.insert_str(0, &format!("def hint_{}({parameters}):\n{body}\n\n", derived.name));
        }
    }
    let position: Vec<Expr> = inputs.iter().map(|&name| Expr::var(name)).collect();
    let call =
        |name| Feature { value: Expr::call(format!("hint_{name}"), position.clone()), meaning: String::new(), name };
    law.main.features.splice(0..0, hints.iter().map(|(name, _)| call(name.clone())));
    Some((law, python))
}
