//! Values as a table holds them: a number as a number, and any other as its text.

use mexlab_model::column::OUTCOME;
use mexlab_model::{Error, Result, Table, Value, grouped};

use crate::{Calculator, Dyadic, Game, Outcome, Store};

impl Store {
    /// The largest [`Store::size`] that a cell may have: a text of a few megabytes.
    pub const LARGEST_CELL: u64 = 1 << 20;

    /// Fails for a value that is too long to write out.
    pub fn cell(&self, game: Game) -> Result<Value> {
        match self.as_number(game) {
            Some(number) => Ok(number.into()),
            None if self.size(game) <= Store::LARGEST_CELL => Ok(self.text(game).as_str().into()),
            None => Err(Error::limit(format!(
                "a value is too long to write: it has more than {} parts",
                grouped(Store::LARGEST_CELL)
            ))),
        }
    }
}

impl Calculator<'_> {
    /// The inverse of [`Store::cell`]. It also takes a number that is written as a string.
    pub fn read_cell(&mut self, cell: &Value) -> Result<Game> {
        match cell.to_int() {
            Some(integer) => Ok(self.store.simple(Dyadic::new(integer, 0).into())),
            None => self.parse(&cell_text(cell)),
        }
    }
}

/// Whether the table is that of a partisan game. Another may have a column of the same name.
pub fn is_partisan(table: &Table) -> bool {
    /// Enough to tell these letters from another table's, such as W and L.
    const ROWS_READ: usize = 256;
    let outcomes = table.results().find(|column| column.name == OUTCOME);
    outcomes.is_some_and(|column| {
        (0..table.len().min(ROWS_READ)).all(|row| Outcome::from_cell(&column.data.get(row)).is_some())
    })
}

/// A cell's value without quotation marks.
pub fn cell_text(cell: &Value) -> String {
    cell.as_str().map_or_else(|| cell.to_string(), str::to_owned)
}

impl From<&Dyadic> for Value {
    fn from(number: &Dyadic) -> Value {
        match number.is_integer() {
            true => number.numerator().clone().into(),
            false => Value::ratio(number.numerator(), &number.denominator()).expect("a power of two is not 0"),
        }
    }
}
