use std::path::Path;
use std::sync::Arc;

use mexlab_model::{Limits, Result};
use mexlab_store::ReadOptions;
use mexlab_store::polars::prelude::DataFrame;

use super::{Law, Value};
use crate::engine::{Effort, Subject, View};

/// Rows of positions and their results.
#[derive(Clone, Debug)]
pub struct Table(pub(super) Arc<mexlab_model::Table>);

impl Table {
    /// Reads a table file in any layout that the command line reads.
    /// Also gives the notes on how it was read and what was assumed.
    pub fn read(path: impl AsRef<Path>) -> Result<(Table, Vec<String>)> {
        let reading = mexlab_store::read_path(path, &ReadOptions::default(), &Limits::default())?;
        Ok((Table(Arc::new(reading.table)), reading.notes))
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The position's columns, and then the results.
    pub fn names(&self) -> Vec<&str> {
        self.0.names()
    }

    /// The cells of one column.
    pub fn column(&self, name: &str) -> Result<Vec<Value>> {
        let data = &self.0.column(name)?.data;
        Ok((0..data.len()).map(|row| Value(data.get(row))).collect())
    }

    /// The same rows for polars. Tuples become lists.
    pub fn to_data_frame(&self) -> Result<DataFrame> {
        mexlab_store::to_data_frame(&self.0)
    }

    /// The law of one column, fitted on the first rows and tested on the others.
    pub fn law(&self, target: &str) -> Result<Option<Law>> {
        let subject = Subject::of_table((*self.0).clone(), None, View::default(), Limits::default());
        Ok(Law::discover(&subject, Some(target), Effort::default())?.pop())
    }
}
