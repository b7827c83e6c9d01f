use std::path::{Path, PathBuf};
use std::sync::Arc;

use mexlab_model::{Error, Limits, Result};
use mexlab_store::polars::prelude::{DataFrame, Series};
use mexlab_store::{Cells, Reading};

use super::options::settings;
use super::query::Origin;
use super::{Law, Options, Query, Value};
use crate::engine::{Playable, Subject, View, reading};

/// Rows of positions and their results.
#[derive(Clone, Debug)]
pub struct Table {
    rows: Arc<mexlab_model::Table>,
    /// What else was read, such as the rules. Its own table is empty.
    reading: Arc<Reading>,
    limits: Limits,
    modulus: Option<u64>,
    /// The file that it came from, which no report may replace.
    pub(super) path: Option<PathBuf>,
}

/// The cells of one column for [`Table::from_columns`], from a polars series or collected from anything that
/// converts to a [`Cell`].
#[derive(Clone, Debug)]
pub struct Column(Cells);

/// What a data frame may hold in one place. Cells collect into a tuple.
#[derive(Clone, Debug)]
pub struct Cell(mexlab_store::Cell);

impl Table {
    pub(super) fn of(rows: Arc<mexlab_model::Table>, subject: &Subject) -> Table {
        let modulus = subject.modulus.as_ref().and_then(|modulus| modulus.to_i64()?.try_into().ok());
        Table { rows, reading: Arc::default(), limits: subject.limits.clone(), modulus, path: None }
    }

    /// Reads a table file in any layout that the command line reads.
    /// Also gives the notes on how it was read and what was assumed.
    pub fn read(path: impl AsRef<Path>) -> Result<(Table, Vec<String>)> {
        Table::read_with(path, &Options::default())
    }

    /// [`Table::read`] with a stated layout, inputs or modulus.
    pub fn read_with(path: impl AsRef<Path>, options: &Options) -> Result<(Table, Vec<String>)> {
        let (path, limits) = (path.as_ref(), options.limits()?);
        let bytes = mexlab_store::load(path, &limits)?;
        let read = reading::read(&mexlab_store::name_of(path), &bytes, &options.reading()?, &limits)?;
        Table::new(read, Some(path.into()), options)
    }

    /// Takes named columns, and decides which are the inputs as it does for a file. The levels of an `index`, such as
    /// pandas keeps, are inputs too. Also gives the notes on what was assumed.
    ///
    /// ```
    /// use mexlab::{Column, Table, Value};
    ///
    /// let squares: Column = (0..40).map(|n| Value::from(n * n)).collect();
    /// let (table, _notes) = Table::from_columns(vec![], vec![("square".into(), squares)], &Default::default())?;
    /// let law = table.law("square")?.expect("the squares have a law");
    /// assert_eq!(law.formula().at(&[1000.into()])?, 1_000_000.into());
    /// # Ok::<(), mexlab::Error>(())
    /// ```
    pub fn from_columns(
        index: Vec<(Option<String>, Column)>,
        columns: Vec<(String, Column)>,
        options: &Options,
    ) -> Result<(Table, Vec<String>)> {
        let index = index.into_iter().map(|(name, column)| (name, column.0)).collect();
        let columns = columns.into_iter().map(|(name, column)| (name, column.0)).collect();
        let read = mexlab_store::read_columns("the table", index, columns, &options.reading()?, &options.limits()?)?;
        Table::new(read, None, options)
    }

    fn new(mut read: Reading, path: Option<PathBuf>, options: &Options) -> Result<(Table, Vec<String>)> {
        if !options.constants.is_empty() || options.function.is_some() {
            return Err(Error::input("constants and a function belong to rules, and this is a finished table"));
        }
        let mut rows = std::mem::take(&mut read.table);
        rows.title = options.title.clone().unwrap_or(rows.title);
        let (limits, modulus) = (options.limits()?, options.modulus);
        let mut table = Table { rows: rows.into(), reading: read.into(), limits, modulus, path };
        let (_, notes) = table.subject(View::default())?;
        // That has held the rows against their rules, which need not be done again.
        Arc::make_mut(&mut table.reading).is_unsealed = false;
        Ok((table, notes))
    }

    pub(super) fn subject(&self, view: View) -> Result<(Subject, Vec<String>)> {
        let read = Reading { table: (*self.rows).clone(), ..(*self.reading).clone() };
        let name = self.path.as_deref().map_or_else(|| self.title().to_owned(), mexlab_store::name_of);
        let compile = |script| Playable::compile(script, &settings(&self.limits)).map(Arc::new);
        let (subject, notes) = reading::subject(&name, read, view, self.limits.clone(), compile)?;
        Ok((subject.with_modulus(self.modulus)?, notes))
    }

    /// Its name in laws and reports.
    pub fn title(&self) -> &str {
        &self.rows.title
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The position's columns, and then the results.
    pub fn names(&self) -> Vec<&str> {
        self.rows.names()
    }

    /// The cells of one column.
    pub fn column(&self, name: &str) -> Result<Vec<Value>> {
        let data = &self.rows.column(name)?.data;
        Ok((0..data.len()).map(|row| Value(data.get(row))).collect())
    }

    /// The same rows for polars. Tuples become lists. Fractions and integers past 64 bits become text.
    pub fn to_data_frame(&self) -> Result<DataFrame> {
        mexlab_store::to_data_frame(&self.rows)
    }

    /// A question about it, which can be narrowed before it is asked.
    pub fn query(&self) -> Query {
        Query::new(Origin::Table(self.clone()))
    }

    /// The law of one column, fitted on the first rows and tested on the others.
    pub fn law(&self, target: &str) -> Result<Option<Law>> {
        Ok(self.query().target(target).laws()?.pop())
    }
}

impl From<&Series> for Column {
    fn from(series: &Series) -> Column {
        Column(mexlab_store::cells_of(series))
    }
}

impl<T: Into<Cell>> FromIterator<T> for Column {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Column {
        Column(cells.into_iter().map(|cell| cell.into().0).collect())
    }
}

impl Cell {
    /// A null.
    pub fn missing() -> Cell {
        Cell(mexlab_store::Cell::Null)
    }

    /// Something that no table holds. The description completes "the cell is ..." in a message.
    pub fn other(description: &str) -> Cell {
        Cell(mexlab_store::Cell::Other(description.into()))
    }

    /// Its exact value, if it has one.
    pub fn into_value(self) -> Result<Value> {
        self.0.into_value().map(Value).map_err(|what| Error::input(format!("a value is {what}")))
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Cell {
        Cell(value.0.into())
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Cell {
        Cell(number.into())
    }
}

impl FromIterator<Cell> for Cell {
    fn from_iter<I: IntoIterator<Item = Cell>>(items: I) -> Cell {
        Cell(mexlab_store::Cell::of_items(items.into_iter().map(|item| item.0)))
    }
}
