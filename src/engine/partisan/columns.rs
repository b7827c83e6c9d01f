//! Which of `outcome`, `value` and `temperature` a partisan table has. Each costs more than the one before.

use std::sync::Arc;

use mexlab_model::column::{OUTCOME, TEMPERATURE, VALUE};
use mexlab_model::{Column, Error, Genre, Result, Role, Table, Value};
use mexlab_partisan::{Calculator, Store, is_partisan};
use mexlab_tablegen::Detail;
use rustc_hash::FxHashMap;

use crate::engine::{Playable, Subject};

impl Subject {
    pub fn is_partisan(&self) -> bool {
        let has_sides = self.game().is_some_and(|game| game.info().genre == Genre::Partisan);
        has_sides || self.stored.as_deref().is_some_and(is_partisan)
    }

    /// Gives a partisan game the columns that a command needs. `extra` is what `--with` names, and `expressions` are
    /// the command's own. A target of `outcome` leaves out the values, unless something reads them.
    pub fn with_columns_for(mut self, extra: &[String], target: Option<&str>, expressions: &[&str]) -> Result<Subject> {
        if let Some(name) = extra.iter().find(|name| *name != TEMPERATURE || !self.is_partisan()) {
            return Err(Error::input(format!("{} has no extra column {name}", self.title))
                .with_note("The only one is temperature, which a partisan game has."));
        }
        if !self.is_partisan() {
            return Ok(self);
        }
        let named = expressions.iter().copied().chain(target).chain(extra.iter().map(String::as_str));
        let least = if target == Some(OUTCOME) { Detail::Outcome } else { Detail::Value };
        let detail = self.detail_read_by(named).max(least);
        let Some(table) = &mut self.stored else { return Ok(self.with_detail(detail)) };
        if detail == Detail::Temperature && table.find(TEMPERATURE).is_none() {
            add_temperatures(Arc::make_mut(table))?;
        }
        Ok(self)
    }

    /// A growing partisan table without its values, unless the view or the claim reads them. It may grow much further.
    pub fn without_values(&self, claim: Option<&str>) -> Option<Subject> {
        let grows = self.stored.is_none() && self.size.is_none() && self.is_partisan();
        (grows && self.detail_read_by(claim) == Detail::Outcome).then(|| self.with_detail(Detail::Outcome))
    }

    /// The same game, size and view with other columns.
    pub(super) fn with_detail(&self, detail: Detail) -> Subject {
        let mut subject = self.growing();
        subject.size = self.size;
        subject.game = self.game().map(|game| {
            let (title, compiled, modulus) = (game.title.clone(), game.compiled.clone(), game.modulus.clone());
            let solver = game.solver.with_detail(detail);
            Arc::new(Playable { title, game: game.game.clone(), compiled, form: None, modulus, solver })
        });
        subject
    }

    /// The least detail that has the columns which these texts and the view name. A claim's file may read values.
    fn detail_read_by<'a>(&'a self, texts: impl IntoIterator<Item = &'a str>) -> Detail {
        let own = self.view.columns.iter().map(|(_, text)| text).chain(&self.view.filter).map(String::as_str);
        let detail = |text: &str| {
            let names = |column| text.split(|c: char| c != '_' && !c.is_alphanumeric()).any(|word| word == column);
            match (names(TEMPERATURE), names(VALUE) || text.ends_with(".py")) {
                (true, _) => Detail::Temperature,
                (_, true) => Detail::Value,
                _ => Detail::Outcome,
            }
        };
        own.chain(texts).map(detail).max().unwrap_or(Detail::Outcome)
    }
}

fn add_temperatures(table: &mut Table) -> Result<()> {
    let (store, values) = (Store::default(), &table.column(VALUE)?.data);
    let (mut calculator, mut known) = (Calculator::new(&store), FxHashMap::<Value, Value>::default());
    let temperature = |row| {
        let cell = values.get(row);
        if !known.contains_key(&cell) {
            let game = calculator.read_cell(&cell)?;
            known.insert(cell.clone(), calculator.thermograph(game)?.temperature().into());
        }
        Ok(known[&cell].clone())
    };
    let cells = (0..table.len()).map(temperature).collect::<Result<Vec<Value>>>()?;
    let place = table.columns.partition_point(|column| column.role != Role::Derived);
    table.columns.insert(place, Column::new(TEMPERATURE, Role::Result, cells));
    Ok(())
}
