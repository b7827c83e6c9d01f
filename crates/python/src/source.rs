//! A game or a table, and the questions that it answers.

use std::path::PathBuf;

use mexlab::polars::prelude::{DataType, Series};
use mexlab::{Column, Game, Query, Table, Value, Verdict};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrow::{self, ArrowColumn};
use crate::cells::{Reader, to_python};
use crate::formula::Formula;
use crate::options::{Keywords, PATH, TEXT};
use crate::waiting::run;

type Dict<'py> = Bound<'py, PyDict>;
type Object<'py> = Bound<'py, PyAny>;

#[derive(Clone)]
enum Origin {
    Game(Game),
    /// With the notes on how it was read.
    Table((Table, Vec<String>)),
}

#[pyclass(frozen, module = "mexlab._native")]
pub struct Source(Origin);

/// A column on its way in. Arrow data is read later, without the GIL.
enum Incoming {
    Arrow(Series),
    Read(Column),
}

/// A column on its way out. A data frame would hold these exact values as text.
enum Outgoing {
    Arrow(Series),
    Exact(Vec<Value>),
}

impl Source {
    /// A game starts afresh each time, so that neither an earlier question nor its interruption affects this one.
    fn ask<T: Send + 'static>(
        &self,
        options: &Dict<'_>,
        tick: &Object<'_>,
        question: impl FnOnce(Query) -> mexlab::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (origin, narrow) = (self.0.clone(), Keywords(options).narrowing()?);
        run(tick, move || {
            question(narrow(match origin {
                Origin::Game(game) => game.restarted()?.query(),
                Origin::Table((table, _)) => table.query(),
            }))
        })
    }
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn open_game(options: &Dict<'_>, tick: &Object<'_>) -> PyResult<Source> {
        let keywords = Keywords(options);
        let (file, text) = (keywords.needed::<PathBuf>("file", PATH)?, keywords.get::<String>("text", TEXT)?);
        let (name, options) = (file.display().to_string(), keywords.options()?);
        let open = move || match text {
            Some(text) => Game::from_source_with(&name, &text, &options),
            None => Game::open_with(&name, &options),
        };
        run(tick, open).map(|game| Source(Origin::Game(game)))
    }

    #[staticmethod]
    fn read_table(options: &Dict<'_>, tick: &Object<'_>) -> PyResult<Source> {
        let keywords = Keywords(options);
        let (file, options) = (keywords.needed::<PathBuf>("file", PATH)?, keywords.options()?);
        run(tick, move || Table::read_with(file, &options)).map(|table| Source(Origin::Table(table)))
    }

    #[staticmethod]
    fn from_columns(
        index: Vec<(Option<String>, Object<'_>)>,
        columns: Vec<(String, Object<'_>)>,
        options: &Dict<'_>,
        tick: &Object<'_>,
    ) -> PyResult<Source> {
        fn take<N>(named: Vec<(N, Object<'_>)>, reader: &mut Reader) -> PyResult<Vec<(N, Incoming)>> {
            let mut take = |cells: Object<'_>| match cells.hasattr(arrow::METHOD)? {
                true => arrow::import(&cells).map(Incoming::Arrow),
                false => reader.column(&cells).map(Incoming::Read),
            };
            named.into_iter().map(|(name, cells)| Ok((name, take(cells)?))).collect()
        }
        fn read<N>(named: Vec<(N, Incoming)>) -> Vec<(N, Column)> {
            let read = |cells| match cells {
                Incoming::Arrow(series) => Column::from(&series),
                Incoming::Read(column) => column,
            };
            named.into_iter().map(|(name, cells)| (name, read(cells))).collect()
        }
        let options = Keywords(options).options()?;
        let mut reader = Reader::new(&options);
        let (index, columns) = (take(index, &mut reader)?, take(columns, &mut reader)?);
        run(tick, move || Table::from_columns(read(index), read(columns), &options))
            .map(|table| Source(Origin::Table(table)))
    }

    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        let (title, rules, notes) = match &self.0 {
            Origin::Game(game) => (game.title(), game.source(), &[][..]),
            Origin::Table((table, notes)) => (table.title(), None, &notes[..]),
        };
        let facts = PyDict::new(py);
        facts.set_item("title", title)?;
        facts.set_item("rules", rules)?;
        facts.set_item("notes", notes)?;
        Ok(facts)
    }

    fn table<'py>(&self, options: &Dict<'py>, tick: &Object<'py>) -> PyResult<Vec<(String, Object<'py>)>> {
        let columns = self.ask(options, tick, |query| {
            let table = query.table()?;
            let outgoing = |series: &Series| {
                let spelt = (series.dtype() == &DataType::String).then(|| table.column(series.name())).transpose()?;
                let exact = spelt.filter(|values| values.iter().any(|value| value.as_str().is_none()));
                Ok((series.name().to_string(), exact.map_or_else(|| Outgoing::Arrow(series.clone()), Outgoing::Exact)))
            };
            let frame = table.to_data_frame()?;
            frame
                .columns()
                .iter()
                .map(|column| outgoing(column.as_materialized_series()))
                .collect::<mexlab::Result<Vec<_>>>()
        })?;
        let py = tick.py();
        let object = |column| match column {
            Outgoing::Arrow(series) => ArrowColumn(series).into_bound_py_any(py),
            Outgoing::Exact(values) => {
                let object = |value| py.check_signals().and_then(|()| to_python(py, value));
                values.iter().map(object).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
            }
        };
        columns.into_iter().map(|(name, column)| Ok((name, object(column)?))).collect()
    }

    fn findings<'py>(&self, options: &Dict<'py>, tick: &Object<'py>) -> PyResult<Vec<Dict<'py>>> {
        let facts = |finding: mexlab::Finding| {
            let facts = PyDict::new(tick.py());
            facts.set_item("target", finding.target)?;
            facts.set_item("argument", finding.law.as_ref().map(mexlab::Law::argument).unwrap_or_default())?;
            facts.set_item("law", finding.law.map(Formula::from))?;
            facts.set_item("candidates", Vec::from_iter(finding.candidates.into_iter().map(Formula::from)))?;
            facts.set_item("evidence", finding.evidence)?;
            facts.set_item("notes", finding.notes)?;
            Ok(facts)
        };
        self.ask(options, tick, |query| query.findings())?.into_iter().map(facts).collect()
    }

    fn check<'py>(&self, options: &Dict<'py>, tick: &Object<'py>) -> PyResult<Dict<'py>> {
        let claim = claim(options)?;
        verdict_facts(tick.py(), self.ask(options, tick, move |query| query.check(&claim))?)
    }

    fn prove<'py>(&self, options: &Dict<'py>, tick: &Object<'py>) -> PyResult<Dict<'py>> {
        let claim = claim(options)?;
        verdict_facts(tick.py(), self.ask(options, tick, move |query| query.prove(&claim))?)
    }

    fn export_claim(&self, options: &Dict<'_>, tick: &Object<'_>) -> PyResult<String> {
        let (claim, language, main) =
            (claim(options)?, Keywords(options).language()?, Keywords(options).is_true("main")?);
        self.ask(options, tick, move |query| query.export_claim(&claim, language, main))
    }

    fn export_table(&self, options: &Dict<'_>, tick: &Object<'_>) -> PyResult<(String, Option<String>)> {
        let (language, main) = (Keywords(options).language()?, Keywords(options).is_true("main")?);
        self.ask(options, tick, move |query| query.export_table(language, main))
    }

    fn report(&self, options: &Dict<'_>, tick: &Object<'_>) -> PyResult<Vec<(String, Vec<u8>)>> {
        let keywords = Keywords(options);
        let (folder, claim) = (keywords.get::<PathBuf>("folder", PATH)?, keywords.get::<String>("claim", CLAIM)?);
        self.ask(options, tick, move |query| query.report(folder.as_deref(), claim.as_deref()))
    }
}

const CLAIM: &str = "a Python expression in a string";

fn claim(options: &Dict<'_>) -> PyResult<String> {
    Keywords(options).needed("claim", CLAIM)
}

/// The fields are those of the command line's JSON.
fn verdict_facts(py: Python<'_>, verdict: Verdict) -> PyResult<Dict<'_>> {
    let facts = PyDict::new(py);
    facts.set_item("text", verdict.to_string())?;
    facts.set_item("rows", verdict.rows())?;
    match verdict {
        Verdict::Holds { skipped_rows, .. } => {
            facts.set_item("status", "holds")?;
            facts.set_item("skipped_rows", skipped_rows)?;
        }
        Verdict::Proved { method, argument, .. } => {
            facts.set_item("status", "proved")?;
            facts.set_item("method", method)?;
            facts.set_item("argument", argument)?;
        }
        Verdict::Refuted { counterexample, argument, .. } => {
            let row = PyDict::new(py);
            counterexample.iter().try_for_each(|(name, value)| row.set_item(name, to_python(py, value)?))?;
            facts.set_item("status", "refuted")?;
            facts.set_item("counterexample", row)?;
            facts.set_item("argument", argument)?;
        }
        undecided => {
            facts.set_item("status", "undecided")?;
            if let Verdict::Undecided { reason, .. } = undecided {
                facts.set_item("reason", reason)?;
            }
        }
    }
    Ok(facts)
}
