//! Columns as files and data frames hold them, with nulls and floats that a table cannot have.

use mexlab_model::{ColumnData, Int, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Null,
    Float(f64),
    Value(Value),
    /// Anything else, in words that complete "the cell is ...".
    Other(Box<str>),
}

impl Cell {
    pub fn as_value(&self) -> Option<&Value> {
        match self {
            Cell::Value(value) => Some(value),
            Cell::Null | Cell::Float(_) | Cell::Other(_) => None,
        }
    }

    pub fn of_f32(number: f32) -> Cell {
        match number.abs() >= 2f32.powi(f32::MANTISSA_DIGITS as i32) {
            true => Cell::Other(format!("{number:?}, a 32-bit float that is too large to be an exact integer").into()),
            false => Cell::Float(number.into()),
        }
    }

    /// A tuple, unless an item is one that no table holds.
    pub fn of_items(items: impl IntoIterator<Item = Cell>) -> Cell {
        match items.into_iter().map(Cell::into_value).collect() {
            Ok(tuple) => Cell::Value(tuple),
            Err(what) => Cell::Other(format!("a list with an item that is {what}").into()),
        }
    }

    /// The value, or else words that complete "the cell is ...".
    pub fn into_value(self) -> Result<Value, String> {
        // From here on a float no longer tells neighbouring integers apart.
        let inexact = 2f64.powi(f64::MANTISSA_DIGITS as i32);
        match self {
            Cell::Value(value) => Ok(value),
            Cell::Float(number) if number.fract() == 0.0 && number.abs() < inexact => Ok((number as i64).into()),
            Cell::Float(number) if !number.is_nan() => Err(format!("{number:?}, which is not an exact integer")),
            Cell::Null | Cell::Float(_) => Err("missing".to_owned()),
            Cell::Other(what) => Err(what.into()),
        }
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Cell {
        Cell::Value(value)
    }
}

impl From<Option<Value>> for Cell {
    fn from(value: Option<Value>) -> Cell {
        value.map_or(Cell::Null, Cell::Value)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Cell {
        Cell::Float(number)
    }
}

/// The cells of one column.
#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    /// Every cell is a value.
    Whole(ColumnData),
    Loose(Vec<Cell>),
}

impl Cells {
    pub fn len(&self) -> usize {
        match self {
            Cells::Whole(data) => data.len(),
            Cells::Loose(cells) => cells.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, row: usize) -> Cell {
        match self {
            Cells::Whole(data) => data.get(row).into(),
            Cells::Loose(cells) => cells[row].clone(),
        }
    }

    /// Columns of machine integers or of booleans stay compact for as long as they can.
    pub fn push(&mut self, cell: Cell) {
        match (&mut *self, cell) {
            (Cells::Whole(ColumnData::Int(held)), Cell::Value(Value::Int(Int::Small(n)))) => held.push(n),
            (Cells::Whole(ColumnData::Bool(held)), Cell::Value(Value::Bool(b))) => held.push(b),
            (Cells::Whole(held), Cell::Value(Value::Bool(b))) if held.is_empty() => *held = ColumnData::Bool(vec![b]),
            (Cells::Loose(held), cell) => held.push(cell),
            (held, cell) => *held = Cells::Loose((0..held.len()).map(|row| held.get(row)).chain([cell]).collect()),
        }
    }

    pub fn into_data(self) -> Result<ColumnData, Flaw> {
        let cells = match self {
            Cells::Whole(data) => return Ok(data),
            Cells::Loose(cells) => cells,
        };
        let (mut values, mut first, mut count) = (Vec::with_capacity(cells.len()), None::<Flaw>, 0);
        for (row, cell) in cells.into_iter().enumerate() {
            match cell.into_value() {
                Ok(value) => values.push(value),
                Err(what) => {
                    first.get_or_insert(Flaw { row, what, count: 0 });
                    count += 1;
                }
            }
        }
        first.map_or_else(|| Ok(values.into()), |first| Err(Flaw { count, ..first }))
    }
}

impl Default for Cells {
    fn default() -> Cells {
        Cells::Whole(ColumnData::Int(Vec::new()))
    }
}

impl<T: Into<Cell>> FromIterator<T> for Cells {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Cells {
        let mut column = Cells::default();
        cells.into_iter().for_each(|cell| column.push(cell.into()));
        column
    }
}

/// The first cell of a column that no table holds, and how many such cells there are.
pub struct Flaw {
    pub row: usize,
    /// Completes "the cell is ...".
    pub what: String,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellType {
    /// Signed, of 64 bits.
    Int,
    Bool,
    Text,
    Float,
    /// Tuples whose items have one type.
    List(Box<CellType>),
    /// Fractions and the integers among them, stored as text such as `3/4`.
    Ratio,
    /// Any value, stored as JSON text: huge integers, and tuples or columns of mixed types.
    Json,
}

impl CellType {
    /// The plainest type that holds all these values.
    pub fn of(values: &[Value]) -> CellType {
        let mut shape = Shape::default();
        let is_fraction = |value: &Value| matches!(value, Value::Fraction(_));
        if values.iter().all(|value| shape.admit(value, 0)) {
            shape.settle()
        } else if values.iter().any(is_fraction) && values.iter().all(|v| is_fraction(v) || matches!(v, Value::Int(_)))
        {
            CellType::Ratio
        } else {
            CellType::Json
        }
    }

    pub(crate) fn of_column(data: &ColumnData) -> CellType {
        match data {
            ColumnData::Int(_) => CellType::Int,
            ColumnData::Bool(_) => CellType::Bool,
            ColumnData::Values(values) => CellType::of(values),
        }
    }

    /// How many lists stand around the innermost type, and that type.
    pub(crate) fn innermost(&self) -> (usize, &CellType) {
        let CellType::List(item) = self else { return (0, self) };
        let (depth, innermost) = item.innermost();
        (depth + 1, innermost)
    }

    pub(crate) fn in_lists(self, depth: usize) -> CellType {
        (0..depth).fold(self, |item, _| CellType::List(Box::new(item)))
    }

    /// The text that stands for a value in a column of this type, if it is one that holds text.
    pub(crate) fn spell(&self, value: &Value) -> Option<String> {
        match self {
            CellType::Text => value.as_str().map(str::to_owned),
            CellType::Ratio => Some(value.to_string()),
            CellType::Json => Some(crate::json::spell_exactly(value)),
            _ => None,
        }
    }
}

/// Lists of lists, `depth` deep, around `leaf`, which is unknown while all lists seen are empty.
#[derive(Default)]
struct Shape {
    depth: usize,
    leaf: Option<CellType>,
}

impl Shape {
    /// Other readers of Parquet give up on schemas that nest much deeper.
    const MOST_DEPTH: usize = 16;

    fn admit(&mut self, value: &Value, depth: usize) -> bool {
        let leaf = match value {
            Value::Int(Int::Small(_)) => CellType::Int,
            Value::Int(Int::Big(_)) | Value::Fraction(_) => return false,
            Value::Bool(_) => CellType::Bool,
            Value::Str(_) => CellType::Text,
            Value::Tuple(items) => {
                if depth == self.depth {
                    if self.leaf.is_some() || depth == Shape::MOST_DEPTH {
                        return false;
                    }
                    self.depth += 1;
                }
                return items.iter().all(|item| self.admit(item, depth + 1));
            }
        };
        depth == self.depth && *self.leaf.get_or_insert_with(|| leaf.clone()) == leaf
    }

    fn settle(self) -> CellType {
        self.leaf.unwrap_or(CellType::Int).in_lists(self.depth)
    }
}
