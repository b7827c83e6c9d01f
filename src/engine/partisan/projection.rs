//! A value or an outcome as numbers and truth values, which are what the miner reads.

use std::sync::{Arc, Mutex, PoisonError};

use mexlab_model::{Budget, Column, Evidence, Game, Result, Role, Table, Value};
use rustc_hash::FxHashMap;

/// Evidence whose one result is computed from a result of other evidence.
pub struct Projection<'a> {
    whole: &'a dyn Evidence,
    source: &'a str,
    name: &'a str,
    part: &'a (dyn Fn(&Value) -> Result<Value> + Sync),
    /// The last table that was asked for, before and after.
    last: Mutex<Option<(Arc<Table>, Arc<Table>)>>,
}

impl<'a> Projection<'a> {
    pub fn new(
        whole: &'a dyn Evidence,
        source: &'a str,
        name: &'a str,
        part: &'a (dyn Fn(&Value) -> Result<Value> + Sync),
    ) -> Projection<'a> {
        Projection { whole, source, name, part, last: Mutex::default() }
    }

    fn project(&self, whole: &Table) -> Result<Table> {
        let (source, mut known) = (&whole.column(self.source)?.data, FxHashMap::<Value, Value>::default());
        let part = |row| {
            let cell = source.get(row);
            match known.get(&cell) {
                Some(part) => Ok(part.clone()),
                None => (self.part)(&cell).inspect(|part| drop(known.insert(cell, part.clone()))),
            }
        };
        let cells = (0..whole.len()).map(part).collect::<Result<Vec<_>>>()?;
        let mut columns: Vec<_> = whole.columns.iter().filter(|column| column.role != Role::Result).cloned().collect();
        columns.insert(whole.inputs().count(), Column::new(self.name, Role::Result, cells));
        Ok(Table { title: whole.title.clone(), columns, sizes: whole.sizes.clone() })
    }
}

impl Evidence for Projection<'_> {
    fn table(&self, budget: Budget) -> Result<Arc<Table>> {
        let whole = self.whole.table(budget)?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        match &*last {
            Some((before, after)) if Arc::ptr_eq(before, &whole) => Ok(after.clone()),
            _ => Ok(last.insert((whole.clone(), self.project(&whole)?.into())).1.clone()),
        }
    }

    fn can_grow(&self) -> bool {
        self.whole.can_grow()
    }

    fn sample(&self, size: u64, count: usize, budget: Budget) -> Option<(Vec<Vec<Value>>, usize)> {
        self.whole.sample(size, count, budget)
    }

    fn probe(&self, column: &str, position: &[Value], budget: Budget) -> Option<Value> {
        match column == self.name {
            true => (self.part)(&self.whole.probe(self.source, position, budget)?).ok(),
            false => self.whole.probe(column, position, budget),
        }
    }

    fn hints(&self, position: &[Value]) -> Option<Vec<(String, Value)>> {
        self.whole.hints(position)
    }

    fn rules(&self) -> Option<&dyn Game> {
        self.whole.rules()
    }

    fn outline(&self, budget: Budget) -> Option<Arc<Table>> {
        self.whole.outline(budget)
    }
}
