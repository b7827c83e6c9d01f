//! Testing a claim on ever larger tables, and finding its smallest counterexample.

use std::collections::HashMap;
use std::ops::ControlFlow;

use mexlab_jit::Formula;
use mexlab_model::column::DRAW;
use mexlab_model::{Budget, Error, ErrorKind, Evidence, Result, Table, Value, packed};

use super::lookup::{Lookup, Running, is_past};
use super::subject::Seen;
use super::view::compile_claim;
use super::{Effort, Playable, Subject};

/// The rows and the share of the time for each table. Small ones first, since most false claims fail early.
const STAGES: [(usize, f64); 4] = [(1 << 9, 0.002), (1 << 14, 0.02), (1 << 18, 0.1), (1 << 21, 0.4)];

/// The cells of one row, with their columns' names.
pub type Row = Vec<(String, Value)>;

#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// The rows on which the claim was evaluated.
    pub rows: usize,
    /// The rows on which it calls for a position that is out of reach.
    pub skipped: usize,
    pub counterexample: Option<Row>,
}

/// The outcome on one table.
pub struct Tested {
    /// In the table's order, except that the smallest counterexample is first.
    pub failing: Vec<usize>,
    pub skipped: usize,
    /// The rows for which no time was left.
    pub unreached: usize,
}

impl Tested {
    /// Whether the claim was evaluated on every row, and is true on each.
    pub fn is_whole_and_true(&self) -> bool {
        self.failing.is_empty() && self.skipped + self.unreached == 0
    }
}

pub fn check(subject: &Subject, claim: &str, effort: Effort) -> Result<Checked> {
    match test_growing(subject, claim, effort)? {
        Checked { rows: 0, .. } if effort.is_over() => {
            Err(Error::limit("the time ran out before the claim was evaluated on any row; --time allows more"))
        }
        Checked { rows: 0, skipped: 0, .. } => Err(Error::input("no row is left to check the claim on; see --where")),
        Checked { rows: 0, .. } => {
            Err(Error::limit("on every row, the claim calls for a position that is out of reach"))
        }
        checked => Ok(checked),
    }
}

/// Like [`check`], where it is no error if no row tests the claim.
pub fn test_growing(subject: &Subject, claim: &str, effort: Effort) -> Result<Checked> {
    let lean = subject.without_values(Some(claim));
    let subject = lean.as_ref().unwrap_or(subject);
    let mut checked: Option<Checked> = None;
    let mut largest = None;
    for (stage, &(rows, share)) in STAGES.iter().enumerate() {
        let seen = match subject.see(effort.budget(share, rows)) {
            Err(error) if error.kind() == ErrorKind::Budget && checked.is_some() => break,
            seen => seen?,
        };
        let is_last = stage + 1 == STAGES.len() || !subject.can_grow() || effort.is_over();
        let formula = match compile_claim(claim, &seen.viewed, subject.game(), &subject.limits) {
            // A cycle at a larger size may yet bring this column.
            Err(_) if !is_last && claim.contains(DRAW) && seen.viewed.find(DRAW).is_none() => continue,
            formula => formula?,
        };
        if largest.replace(seen.whole.len()) != Some(seen.whole.len()) {
            let Tested { failing, skipped, unreached } =
                test(subject, &seen, &formula, effort.budget(share / 2.0, rows))?;
            let counterexample = failing.first().map(|&row| named_row(&seen.viewed, row));
            let rows = seen.viewed.len() - skipped - unreached;
            if counterexample.is_some() || checked.as_ref().is_none_or(|earlier| earlier.rows <= rows) {
                checked = Some(Checked { rows, skipped, counterexample });
            }
            if !failing.is_empty() || unreached > 0 {
                break;
            }
        }
        if is_last {
            break;
        }
    }
    Ok(checked.unwrap_or_default())
}

/// A tuple or a string is true whatever it says, so a stray comma or quotation mark would make any claim hold.
fn truth(value: &Value) -> Result<bool> {
    let (sort, slip) = match value {
        Value::Tuple(_) => ("a tuple", "join conditions with `and`, not with a comma"),
        Value::Str(_) => ("a string", "look for a stray quotation mark"),
        _ => return Ok(value.is_true()),
    };
    Err(Error::input(format!("the claim gives {sort}, and not True or False")).with_note(format_args!("help: {slip}")))
}

fn named_row(table: &Table, row: usize) -> Row {
    table.columns.iter().map(|column| (column.name.clone(), column.data.get(row))).collect()
}

/// Rows whose calls leave the table are tried in order, until one passes the budget.
pub fn test(subject: &Subject, seen: &Seen, claim: &Formula, budget: Budget) -> Result<Tested> {
    let (table, lookup) = (&*seen.viewed, Lookup::new(&seen.whole, subject.game()));
    let (unsettled, unreached) = lookup.map(claim, table, budget.deadline, |row, result| match result {
        Err(error) if error.kind() == ErrorKind::Budget => Ok(Some((row, false))),
        other => Ok((!truth(&other?)?).then_some((row, true))),
    })?;
    let (mut failing, mut skipped) = (Vec::new(), 0);
    let mut running = Running::new(claim);
    // Each call may spend a hundredth of the budget, and one in a hundred does.
    let each = Budget { work: budget.work / 100, ..budget };
    let mut calls_left = if subject.game.is_some() { 10_000 } else { 0 };
    for (row, fails) in unsettled {
        if fails {
            failing.push(row);
        } else if calls_left == 0 || is_past(budget.deadline) {
            skipped += 1;
        } else {
            calls_left -= 1;
            match lookup.eval(&mut running, table, row, Some(each)) {
                Err(error) if error.kind() == ErrorKind::Budget => (skipped, calls_left) = (skipped + 1, 0),
                result => failing.extend((!truth(&result?)?).then_some(row)),
            }
        }
    }
    if let Some(game) = subject.game()
        && let Some(first) = smallest(game, table, &failing, subject.size)?
    {
        failing.retain(|&row| row != first);
        failing.insert(0, first);
    }
    Ok(Tested { failing, skipped, unreached })
}

/// The first of these rows at the smallest size that has one. Tables keep only some of their sizes.
fn smallest(game: &Playable, table: &Table, rows: &[usize], size: Option<u64>) -> Result<Option<usize>> {
    let size_of = |row: usize| table.sizes.get(row).copied().or(size);
    let Some(mut high) = rows.iter().filter_map(|&row| size_of(row)).min() else { return Ok(None) };
    let earliest = rows.iter().filter(|&&row| size_of(row) == Some(high));
    let candidates =
        earliest.map(|&row| Ok((packed::pack(&table.position(row))?, row))).collect::<Result<HashMap<_, _>>>()?;
    let mut worker = game.game.worker();
    let mut first_at = |size: u64| -> Result<Option<usize>> {
        let mut first = None;
        worker.positions(size, &mut |position| {
            first = candidates.get(position).copied();
            if first.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(first)
    };
    let mut low = 0;
    while low < high {
        let middle = low.midpoint(high);
        // A size that the rules cannot list has no rows.
        if first_at(middle).is_ok_and(|first| first.is_some()) { high = middle } else { low = middle + 1 }
    }
    first_at(high)
}
