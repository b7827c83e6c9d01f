//! The sum that `move` is asked about. With `start` it may be rows, or positions from the middle of a game.

use std::sync::Arc;

use mexlab_model::{Budget, Column, Evidence, Result, Role, Table, Value, packed};

use super::advice::is_out_of_reach;
use super::position::read_sum;
use super::{Effort, Subject};

/// A size that most games have rows at, and that is quick to list.
const LISTED_SIZE: u64 = 4;

/// Packed positions, since a position may hold frozensets.
pub type Sum = Vec<Vec<u8>>;

pub struct Given {
    /// Those of the inputs if it was given as rows, and else those of the position's parts.
    pub names: Vec<String>,
    pub parts: Vec<Vec<Value>>,
    pub are_rows: bool,
    pub sum: Sum,
}

impl Given {
    /// A word that names a part which no row has is a position, as `move` prints it.
    pub fn read(words: &[String], subject: &Subject, effort: Effort) -> Result<Given> {
        let (game, rows) = (subject.rules("move")?, some_rows(subject, effort)?);
        let (inputs, parameters) = (game.info().inputs(), &game.info().parameters);
        let is_named = |name: &&String| {
            let mut before_signs = words.iter().flat_map(|word| word.split_terminator('=').rev().skip(1));
            before_signs.any(|before| before.rsplit(',').next().map(str::trim) == Some(name))
        };
        if parameters.iter().filter(is_named).all(|name| inputs.contains(name)) {
            let parts = read_sum(words, game, &rows, &subject.limits)?;
            let sum = parts.iter().map(|row| game.solver.position(row)).collect::<Result<_>>()?;
            return Ok(Given { names: inputs.to_vec(), parts, are_rows: true, sum });
        }
        let starts = (0..rows.len()).map(|row| game.solver.position(&rows.position(row))).collect::<Result<Sum>>()?;
        let unpacked: Vec<_> = starts.iter().map(|start| packed::unpack(start, &[])).collect();
        let table = table_of(parameters, &unpacked);
        let parts = read_sum(words, game, &table, &subject.limits)?;
        let like = starts.iter().max_by_key(|start| start.len()).map_or(&[][..], Vec::as_slice);
        let sum = parts.iter().map(|parts| packed::pack_like(parts, like)).collect::<Result<_>>()?;
        Ok(Given { names: parameters.clone(), parts, are_rows: false, sum })
    }
}

/// Rows that show the type of each part. Where play never ends they cannot be solved, and are only listed.
fn some_rows(subject: &Subject, effort: Effort) -> Result<Arc<Table>> {
    let (game, budget) = (subject.rules("move")?, effort.budget(0.001, 0));
    match subject.see(budget) {
        Err(error) if is_out_of_reach(&error) => {
            let listed = game.solver.sample(LISTED_SIZE, budget.rows, Budget { rows: usize::MAX, ..budget });
            let (rows, _) = listed.filter(|(rows, _)| !rows.is_empty()).ok_or(error)?;
            Ok(table_of(game.info().inputs(), &rows).into())
        }
        seen => Ok(seen?.whole),
    }
}

fn table_of(names: &[String], rows: &[Vec<Value>]) -> Table {
    let column = |(part, name): (usize, &String)| {
        Column::new(name, Role::Input, Vec::from_iter(rows.iter().map(|row| row[part].clone())))
    };
    Table { columns: names.iter().enumerate().map(column).collect(), ..Table::default() }
}
