//! Holds a statement against values that are known to be true.

use mexlab_form::{Binary, Bounds, Cond, Term};
use mexlab_model::column::{DRAW, WIN};
use mexlab_model::{Int, Value};

use crate::automata::Dfa;
use crate::logic::Logic;
use crate::rows::{Rows, hazards};
use crate::statement::{Columns, Statement};
use crate::work::Attempt;

/// How many doubtful rows are tried one by one, where the statement has terms that are beyond automata.
const MOST_TRIED: usize = 3_000;
/// The powers of ten from which a few more are tried.
const FAR: [i64; 10] = [3, 4, 5, 6, 8, 10, 12, 15, 18, 30];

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

    pub columns: Columns<'j>,
    /// The result columns that the game has.
    pub names: &'j [&'static str],
    /// Whether enough is known for a search among single rows to be worth its cost.
    pub searches: bool,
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
        let is_inexact = self.logic.beyond.is_some() && self.searches;
        let most = machine.work.share(1_000_000).work as usize;
        let tried = machine.members(&doubtful, &tracks, if is_inexact { most.clamp(1, MOST_TRIED) } else { 1 })?;
        let mut open = None;
        for row in &tried.points {
            if self.is_certain(&fails, row)? && machine.contains(&self.rows.must, &self.rows.parts, row) {
                return self.failure(row);
            } else if open.is_none() && !self.is_certain(&holds, row)? {
                open = Some(row);
            }
        }
        if is_inexact && !tried.complete {
            for row in self.far_rows(&doubtful)? {
                if self.is_certain(&fails, &row)? && machine.contains(&self.rows.must, &self.rows.parts, &row) {
                    return self.failure(&row);
                }
            }
        }
        let Some(row) = open.or(tried.points.last().filter(|_| !tried.complete)) else {
            return Ok(if tried.complete {
                Finding::Holds
            } else {
                Finding::Open("the rows in doubt are too large".into())
            });
        };
        let place = self.rows.describe(row);
        for (when, what) in &hazards {
            if !self.is_certain(&!when, row)? {
                return Ok(Finding::Open(format!("{} may meet {what} at {place}", statement.name)));
            }
        }
        Ok(Finding::Open(format!("the values that are proved do not settle {} from {place} on", statement.name)))
    }

    /// Large members of the set. Losing positions are often rare, so they are looked for apart.
    fn far_rows(&mut self, set: &Dfa) -> Attempt<Vec<Vec<Int>>> {
        let position: Vec<Term> = self.rows.parts.iter().map(|&part| part.into()).collect();
        let loses = (self.columns)(WIN, &position).map_or(true.into(), |win| win.equals(0));
        let (losing, tracks) = (self.logic.must(&loses)?, self.logic.tracks(&self.rows.parts));
        let (losing, mut rows) = (self.logic.machine.and(set, &losing)?, Vec::new());
        for digits in FAR {
            let floor = Term::from(10).binary(Binary::Pow, digits);
            for set in [&losing, set] {
                let far =
                    self.logic.such_that(set, &Cond::any_of(position.iter().map(|part| part.at_least(&floor))))?;
                rows.extend(self.logic.machine.members(&far, &tracks, 12)?.points);
            }
        }
        Ok(rows)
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
                let is_boolean = matches!(name, WIN | DRAW);
                results.push((
                    name.to_owned(),
                    if is_boolean { (!only[0].is_zero()).into() } else { only[0].clone().into() },
                ));
            }
        }
        Ok(Finding::Fails(self.rows.values(row), results))
    }
}
