//! What a Parquet column can hold.

use mexlab_model::{Int, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Null,
    Float(f64),
    Value(Value),
}

impl Cell {
    pub fn as_value(&self) -> Option<&Value> {
        match self {
            Cell::Value(value) => Some(value),
            Cell::Null | Cell::Float(_) => None,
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellType {
    /// Signed, of 64 bits.
    Int,
    Bool,
    Text,
    Float,
    /// Tuples whose items have one type.
    List(Box<CellType>),
    /// Any value, stored as JSON text: huge integers, and tuples or columns of mixed types.
    Json,
}

impl CellType {
    /// The plainest type that holds all these values.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> CellType {
        let mut shape = Shape::default();
        if values.into_iter().all(|value| shape.admit(value, 0)) { shape.settle() } else { CellType::Json }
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
        (0..self.depth).fold(self.leaf.unwrap_or(CellType::Int), |item, _| CellType::List(Box::new(item)))
    }
}
