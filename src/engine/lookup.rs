//! Evaluating a formula on the rows of a table, with calls such as `sg(2 * n)` answered.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Instant;

use mexlab_jit::{Evaluator, Formula};
use mexlab_model::{Budget, Error, ErrorKind, Evidence, Result, Role, Table, Value, describe_position};
use rayon::prelude::*;

use super::Playable;

/// Rows handed to a thread at a time. A table of one chunk starts no threads.
const CHUNK: usize = 4096;

/// Reading the clock costs about as much as evaluating a simple claim once.
const ROWS_BETWEEN_LOOKS: usize = 8;

pub fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

/// Answers calls of a column: from the table where it has the position, or else from the game.
pub struct Lookup<'a> {
    table: &'a Table,
    game: Option<&'a Playable>,
    rows: OnceLock<HashMap<Vec<Value>, usize>>,
}

impl<'a> Lookup<'a> {
    pub fn new(table: &'a Table, game: Option<&'a Playable>) -> Lookup<'a> {
        Lookup { table, game, rows: OnceLock::new() }
    }

    /// Without a budget, only the table is asked. A position out of reach is [`ErrorKind::Budget`].
    fn get(&self, column: &str, position: &[Value], budget: Option<Budget>) -> Result<Value> {
        if let Some(result) = super::partisan::operate(column, position) {
            return result;
        }
        let inputs = || self.table.inputs().map(|input| input.name.as_str()).collect::<Vec<_>>();
        if position.len() != self.table.inputs().count() {
            let wanted = inputs().join(", ");
            return Err(Error::input(format!(
                "{column} is called with {} values, but takes a position ({wanted})",
                position.len()
            )));
        }
        let rows = self.rows.get_or_init(|| (0..self.table.len()).map(|row| (self.table.position(row), row)).collect());
        if let Some(&row) = rows.get(position) {
            return Ok(self.table.column(column)?.data.get(row));
        }
        let (Some(game), Some(budget)) = (self.game, budget) else {
            return Err(Error::budget(format!("the table has no row {}", describe_position(&inputs(), position))));
        };
        game.solver.value(column, position, budget)
    }

    /// The formula's value on one row of `rows`, whose columns are those that it was compiled for.
    pub fn eval(&self, formula: &mut Running, rows: &Table, row: usize, budget: Option<Budget>) -> Result<Value> {
        formula.cells.resize(rows.columns.len(), Value::Bool(false));
        for &column in formula.used {
            formula.cells[column] = rows.columns[column].data.get(row);
        }
        formula.evaluator.eval(&formula.cells, &mut |column, position| self.get(column, position, budget)).map_err(
            |error| {
                if error.kind() == ErrorKind::Budget && budget.is_none() {
                    return error;
                }
                let names: Vec<_> = rows.inputs().map(|input| &input.name).collect();
                error.with_note(format_args!("in the row {}", describe_position(&names, &rows.position(row))))
            },
        )
    }

    /// Evaluates the rows from the table alone, and keeps what `keep` makes of each result, in order.
    /// The first row's error wins. Also gives the number of rows that the deadline left out.
    pub fn map<T: Send>(
        &self,
        formula: &Formula,
        rows: &Table,
        deadline: Option<Instant>,
        keep: impl Fn(usize, Result<Value>) -> Result<Option<T>> + Sync,
    ) -> Result<(Vec<T>, usize)> {
        let chunk = |number: usize| -> Result<(Vec<T>, usize)> {
            let (mut running, mut kept) = (Running::new(formula), Vec::new());
            let end = rows.len().min((number + 1) * CHUNK);
            for row in number * CHUNK..end {
                if row > 0 && row.is_multiple_of(ROWS_BETWEEN_LOOKS) && is_past(deadline) {
                    return Ok((kept, end - row));
                }
                kept.extend(keep(row, self.eval(&mut running, rows, row, None))?);
            }
            Ok((kept, 0))
        };
        let (mut kept, mut unreached) = chunk(0)?;
        // In waves, so that an error ends the work soon.
        let later: Vec<usize> = (1..rows.len().div_ceil(CHUNK)).collect();
        for wave in later.chunks(64) {
            for part in wave.par_iter().map(|&number| chunk(number)).collect::<Vec<_>>() {
                let (part, left_out) = part?;
                kept.extend(part);
                unreached += left_out;
            }
        }
        Ok((kept, unreached))
    }

    /// The formula's value on every row. Calls that leave the table go to the game, within the budget.
    /// Without a game, a row that makes such a call has no value.
    pub fn column(&self, formula: &Formula, rows: &Table, budget: Budget) -> Result<Vec<Option<Value>>> {
        let (mut cells, _) = self.map(formula, rows, None, |_, result| match result {
            Err(error) if error.kind() == ErrorKind::Budget => Ok(Some(None)),
            other => other.map(|value| Some(Some(value))),
        })?;
        let mut running = Running::new(formula);
        let has_none = cells.iter().all(Option::is_none);
        // With no value at all, the error says which row is missing.
        for (row, cell) in cells.iter_mut().enumerate().filter(|_| self.game.is_some() || has_none) {
            if cell.is_none() {
                *cell = Some(self.eval(&mut running, rows, row, Some(budget))?);
            }
        }
        Ok(cells)
    }

    /// A table with the columns of `like` and the one row of this position.
    pub fn row_at(like: &Table, evidence: &dyn Evidence, position: &[Value], budget: Budget) -> Option<Table> {
        let mut row = like.select(&[]);
        let mut parts = position.iter().cloned();
        for column in &mut row.columns {
            let cell =
                if column.role == Role::Input { parts.next() } else { evidence.probe(&column.name, position, budget) };
            column.data = vec![cell?].into();
        }
        Some(row)
    }
}

/// One thread's use of a formula.
pub struct Running<'a> {
    evaluator: Evaluator<'a>,
    used: &'a [usize],
    cells: Vec<Value>,
}

impl<'a> Running<'a> {
    pub fn new(formula: &'a Formula) -> Running<'a> {
        Running { evaluator: formula.evaluator(), used: formula.columns_used(), cells: Vec::new() }
    }
}
