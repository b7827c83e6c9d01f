//! The way in.

use std::ops::Range;
use std::sync::Arc;

use mexlab_form::Form;
use mexlab_model::{Budget, Error, Evidence, Game, Result, Table, Value};

use crate::{Outcome, Settings};

pub struct Solver(Arc<dyn Game>);

pub struct Solved(Table);

pub struct AtSize<'a>(&'a Solver, u64);

impl Solver {
    pub fn new(game: Arc<dyn Game>, _form: Option<Arc<Form>>, _settings: Settings) -> Solver {
        Solver(game)
    }

    fn unsolved<T>(&self) -> Result<T> {
        Err(Error::input(format!("{} cannot be solved yet", self.0.info().title)))
    }

    pub fn solve(&self, _size: u64) -> Result<Solved> {
        self.unsolved()
    }

    pub fn grow(&self, _budget: Budget) -> Result<(u64, Arc<Table>)> {
        self.unsolved()
    }

    pub fn at_size(&self, size: u64) -> AtSize<'_> {
        AtSize(self, size)
    }

    pub fn outcome(&self, _sum: &[Vec<Value>], _budget: Budget) -> Result<Outcome> {
        self.unsolved()
    }
}

impl Evidence for Solver {
    fn table(&self, budget: Budget) -> Result<Arc<Table>> {
        Ok(self.grow(budget)?.1)
    }
}

impl Evidence for AtSize<'_> {
    fn table(&self, _: Budget) -> Result<Arc<Table>> {
        Ok(Arc::new(self.0.solve(self.1)?.0))
    }
}

impl Solved {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn result_names(&self) -> &'static [&'static str] {
        &[]
    }

    pub fn sums(&self) -> Vec<i128> {
        Vec::new()
    }

    pub fn method(&self) -> String {
        String::new()
    }

    pub fn table(&self, rows: Range<usize>) -> Table {
        self.0.select(&rows.collect::<Vec<_>>())
    }
}
