//! Ordered rows of positions and their results, held by column.

use serde::{Deserialize, Serialize};

use crate::{Error, Int, Result, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A part of the position, or an index of an imported table.
    Input,
    /// What a law predicts.
    Result,
    /// Computed from the others by `FEATURES` or `--column`.
    Derived,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ColumnData {
    Int(Vec<i64>),
    Bool(Vec<bool>),
    /// Strings, tuples, and integers of which some exceed 64 bits.
    Values(Vec<Value>),
}

impl ColumnData {
    pub fn len(&self) -> usize {
        match self {
            ColumnData::Int(cells) => cells.len(),
            ColumnData::Bool(cells) => cells.len(),
            ColumnData::Values(cells) => cells.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, row: usize) -> Value {
        match self {
            ColumnData::Int(cells) => cells[row].into(),
            ColumnData::Bool(cells) => cells[row].into(),
            ColumnData::Values(cells) => cells[row].clone(),
        }
    }

    /// The cell as a machine integer, a boolean counting as 0 or 1.
    #[inline]
    pub fn get_i64(&self, row: usize) -> Option<i64> {
        match self {
            ColumnData::Int(cells) => Some(cells[row]),
            ColumnData::Bool(cells) => Some(i64::from(cells[row])),
            ColumnData::Values(cells) => cells[row].to_i64(),
        }
    }

    pub fn select(&self, rows: &[usize]) -> ColumnData {
        fn pick<T: Clone>(cells: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| cells[row].clone()).collect()
        }
        match self {
            ColumnData::Int(cells) => ColumnData::Int(pick(cells, rows)),
            ColumnData::Bool(cells) => ColumnData::Bool(pick(cells, rows)),
            ColumnData::Values(cells) => pick(cells, rows).into(),
        }
    }
}

/// Chooses the narrowest form that holds every value.
impl From<Vec<Value>> for ColumnData {
    fn from(values: Vec<Value>) -> ColumnData {
        if !values.is_empty() && values.iter().all(|v| matches!(v, Value::Bool(_))) {
            ColumnData::Bool(values.iter().map(Value::is_true).collect())
        } else if values.iter().all(|v| matches!(v, Value::Bool(_) | Value::Int(Int::Small(_)))) {
            ColumnData::Int(values.iter().filter_map(Value::to_i64).collect())
        } else {
            ColumnData::Values(values)
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub role: Role,
    pub data: ColumnData,
}

impl Column {
    pub fn new(name: impl Into<String>, role: Role, data: impl Into<ColumnData>) -> Column {
        Column { name: name.into(), role, data: data.into() }
    }
}

/// What a stored table needs in order to stand for its game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The text of the game file.
    pub rules: String,
    /// Each `--set`, as a name and an expression.
    pub settings: Vec<(String, String)>,
    /// The `--function` that was tabulated, if one was named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The `--mod` that reduced the results, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modulus: Option<u64>,
    pub size: u64,
    /// The `--where` that chose the rows, if any.
    pub filter: Option<String>,
}

/// Every column has the same length. Inputs come first, then results, then derived columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub title: String,
    pub columns: Vec<Column>,
    /// For a table that was grown, the first size on the way that had each row. Otherwise empty.
    pub sizes: Vec<u64>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |column| column.data.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Column> + Clone {
        self.columns.iter().filter(move |column| column.role == role)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Column> + Clone {
        self.with_role(Role::Input)
    }

    pub fn results(&self) -> impl Iterator<Item = &Column> + Clone {
        self.with_role(Role::Result)
    }

    pub fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    pub fn find(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// Like `find`, with an error that lists the columns.
    pub fn column(&self, name: &str) -> Result<&Column> {
        self.find(name).ok_or_else(|| {
            Error::input(format!("there is no column {name}; the table has {}", self.names().join(", ")))
        })
    }

    /// The inputs of one row.
    pub fn position(&self, row: usize) -> Vec<Value> {
        self.inputs().map(|column| column.data.get(row)).collect()
    }

    /// Every cell of one row.
    pub fn row(&self, row: usize) -> Vec<Value> {
        self.columns.iter().map(|column| column.data.get(row)).collect()
    }

    /// These rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Table {
        let pick = |column: &Column| Column::new(&column.name, column.role, column.data.select(rows));
        Table {
            title: self.title.clone(),
            columns: self.columns.iter().map(pick).collect(),
            sizes: rows.iter().filter_map(|&row| self.sizes.get(row).copied()).collect(),
        }
    }
}
