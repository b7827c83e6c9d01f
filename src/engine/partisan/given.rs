//! The sum that `move` is asked about. With `start` it may be rows, or positions from the middle of a game.

use mexlab_model::{Column, Result, Role, Table, Value, packed};

use crate::engine::position::read_sum;
use crate::engine::{Effort, Subject};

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
        let (game, rows) = (subject.rules("move")?, subject.see(effort.budget(0.001, 0))?.whole);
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
        let column = |(part, name): (usize, &String)| {
            Column::new(
                name,
                Role::Input,
                Vec::from_iter(unpacked.iter().map(|start: &Vec<Value>| start[part].clone())),
            )
        };
        let table = Table { columns: parameters.iter().enumerate().map(column).collect(), ..Table::default() };
        let parts = read_sum(words, game, &table, &subject.limits)?;
        let like = starts.iter().max_by_key(|start| start.len()).map_or(&[][..], Vec::as_slice);
        let sum = parts.iter().map(|parts| packed::pack_like(parts, like)).collect::<Result<_>>()?;
        Ok(Given { names: parameters.clone(), parts, are_rows: false, sum })
    }
}
