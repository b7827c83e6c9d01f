//! From the values in the cells to the columns of a table.

use mexlab_model::column::{OUTCOME, TEMPERATURE, VALUE};
use mexlab_model::{ColumnData, Error, Result, Value};
use mexlab_partisan::{Calculator, Game, Outcome, Store};
use rustc_hash::FxHashMap;

use crate::engine::Engine;
use crate::halt::Attempt;
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::{Nodes, Valuation};

/// Units of work to make the cells of a value, and for each unit of its size.
const WORK_PER_VALUE: u64 = 500;
const WORK_PER_SIZE: u64 = 60;
/// The text takes about this much for each unit of size, and is held twice while it is written.
const BYTES_PER_SIZE: u64 = 8;

/// The result cells of each different value among the rows.
pub(crate) struct Cells {
    pub names: &'static [&'static str],
    /// Where the cells of a value start.
    starts: FxHashMap<i64, usize>,
    cells: Vec<Value>,
}

impl Cells {
    /// `None` for an impartial game.
    pub fn of(engine: &Engine, nodes: &Nodes, rows: &Rows, meter: &Meter, booleans: &[bool]) -> Attempt<Option<Cells>> {
        if !nodes.valuation.is_partisan() {
            return Ok(None);
        }
        if engine.settings.modulus.is_some() {
            return Err(Error::input("--mod is for numbers, and the values of a partisan game have no residues").into());
        }
        let names = engine.settings.detail.columns();
        let mut cells = Cells { names, starts: FxHashMap::default(), cells: Vec::new() };
        let (store, mut bytes) = (&*engine.values, 0);
        let mut calculator = super::calculator(store, meter, &engine.memory);
        let letters = Outcome::ALL.map(|outcome| Value::from(outcome.letter()));
        for row in rows.iter() {
            let value = nodes.value(row).expect("every row is solved");
            if cells.starts.contains_key(&value) {
                continue;
            }
            cells.starts.insert(value, cells.cells.len());
            if nodes.valuation == Valuation::Class {
                cells.cells.push(letters[value as usize].clone());
                continue;
            }
            let game = Game(value as u32);
            let size = if names.contains(&VALUE) { store.size(game) } else { 0 };
            if size > Store::LARGEST_CELL {
                let place = engine.task(nodes, meter, booleans).describe(row);
                return Err(Error::limit(format!("the value at {place} would take megabytes to write out"))
                    .with_note("Choose a smaller --size, or leave the values out with --target outcome.")
                    .into());
            }
            bytes += size * BYTES_PER_SIZE + size_of::<[Value; 8]>() as u64;
            engine.memory.check(bytes + store.bytes())?;
            meter.spend(WORK_PER_VALUE + size * WORK_PER_SIZE)?;
            for name in names {
                cells.cells.push(cell(&mut calculator, name, game)?);
            }
        }
        Ok(Some(cells))
    }

    /// One of the `names`, for rows with these values.
    pub fn column(&self, name: &str, values: impl Iterator<Item = i64>) -> ColumnData {
        let offset = self.names.iter().position(|own| *own == name).expect("it is one of the names");
        values.map(|value| self.cells[self.starts[&value] + offset].clone()).collect::<Vec<_>>().into()
    }
}

pub(super) fn cell(calculator: &mut Calculator, column: &str, game: Game) -> Result<Value> {
    match column {
        VALUE => calculator.store().cell(game),
        OUTCOME => Ok(calculator.outcome(game)?.letter().into()),
        TEMPERATURE => Ok(calculator.thermograph(game)?.temperature().into()),
        _ => Err(Error::input(format!("a partisan game has no column {column}"))),
    }
}
