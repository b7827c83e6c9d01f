//! Holds a statement against values that are known to be true.

use mexlab_form::{Bounds, Cond, Term};
use mexlab_model::{Int, Value, describe_position};

use crate::logic::Logic;
use crate::rows::{Rows, hazards};
use crate::statement::{Columns, Statement};
use crate::work::Attempt;

/// How many doubtful rows are tried one by one, where the statement has terms that are beyond automata.
const MOST_TRIED: usize = 300;

pub(crate) enum Finding {
    Holds,
    /// A row, and the result columns that are known there.
    Fails(Vec<Value>, Vec<(String, Value)>),
    /// Why neither follows.
    Open(String),
}

pub(crate) struct Judge<'j, 'a> {
    pub logic: &'j mut Logic<'a>,
    pub rows: &'j Rows,
    pub parameters: &'j [String],
    pub columns: Columns<'j>,
    /// The result columns that the game has.
    pub names: &'j [&'static str],
}

impl Judge<'_, '_> {
    pub fn judge(&mut self, statement: &Statement) -> Attempt<Finding> {
        let (machine, tracks) = (self.logic.machine, self.logic.tracks(&self.rows.parts));
        let statement = statement.with(self.columns, self.logic.fresh(Bounds::default()).0 as usize);
        self.logic.define(&statement.definitions);
        let hazards = hazards(self.logic, &statement.faults, &[]);
        let runs = !&Cond::any_of(hazards.iter().map(|(when, _)| when.clone()));
        let (holds, fails) = (&runs & &statement.holds, &runs & &!&statement.holds);
        let doubtful = self.logic.such_that(&self.rows.may, &!&holds)?;
        if doubtful.is_empty() {
            return Ok(Finding::Holds);
        }
        let failing = self.logic.must(&fails).and_then(|fails| machine.and(&doubtful, &fails))?;
        if let Some(row) = self.rows.first(self.logic, &failing)? {
            return self.failure(&row);
        }
        // With numbers for the position, any operation can be carried out.
        let tried = machine.members(&doubtful, &tracks, if self.logic.beyond.is_some() { MOST_TRIED } else { 1 })?;
        let mut open = None;
        for row in &tried.points {
            if self.is_certain(&fails, row)? && machine.contains(&self.rows.must, &self.rows.parts, row) {
                return self.failure(row);
            } else if open.is_none() && !self.is_certain(&holds, row)? {
                open = Some(row);
            }
        }
        let Some(row) = open.or(tried.points.last().filter(|_| !tried.complete)) else {
            return Ok(if tried.complete {
                Finding::Holds
            } else {
                Finding::Open("the rows in doubt are too large".into())
            });
        };
        let place = describe_position(self.parameters, &self.rows.values(row));
        for (when, what) in &hazards {
            if !self.is_certain(&!when, row)? {
                return Ok(Finding::Open(format!("{} may meet {what} at {place}", statement.name)));
            }
        }
        Ok(Finding::Open(format!("the values that are proved do not settle {} from {place} on", statement.name)))
    }

    fn is_certain(&mut self, cond: &Cond, row: &[Int]) -> Attempt<bool> {
        let numbers = self.rows.parts.iter().zip(row).map(|(&part, n)| (part, n.clone().into()));
        Ok(self.logic.may(&!&cond.substitute(&numbers.collect::<Vec<_>>()))?.is_empty())
    }

    pub fn failure(&mut self, row: &[Int]) -> Attempt<Finding> {
        let (position, mut results) = (row.iter().cloned().map(Term::from).collect::<Vec<_>>(), Vec::new());
        for &name in self.names {
            let Some(term) = (self.columns)(name, &position) else { continue };
            let value = self.logic.fresh(Bounds::default());
            let possible = self.logic.may(&term.equals(value))?;
            if let [only] = &self.logic.machine.members(&possible, &[self.logic.track(value)], 2)?.points[..] {
                let is_boolean = matches!(name, "win" | "draw");
                results.push((
                    name.to_owned(),
                    if is_boolean { (!only[0].is_zero()).into() } else { only[0].clone().into() },
                ));
            }
        }
        Ok(Finding::Fails(self.rows.values(row), results))
    }
}
