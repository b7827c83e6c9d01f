//! A law or a candidate.

use std::sync::Arc;

use mexlab::{Candidate, Law, Options};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::cells::{Reader, to_python};
use crate::options::Keywords;
use crate::raised;
use crate::waiting::run_briefly;

enum Found {
    Law(Law),
    Candidate(Candidate),
}

#[pyclass(frozen, module = "mexlab._native")]
pub struct Formula(Arc<Found>);

impl From<Law> for Formula {
    fn from(law: Law) -> Formula {
        Formula(Arc::new(Found::Law(law)))
    }
}

impl From<Candidate> for Formula {
    fn from(candidate: Candidate) -> Formula {
        Formula(Arc::new(Found::Candidate(candidate)))
    }
}

impl Found {
    fn formula(&self) -> &mexlab::Formula {
        match self {
            Found::Law(law) => law.formula(),
            Found::Candidate(candidate) => candidate.formula(),
        }
    }
}

#[pymethods]
impl Formula {
    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (facts, formula) = (PyDict::new(py), self.0.formula());
        let (status, evidence, unseen_rows) = match &*self.0 {
            Found::Law(law) => (if law.is_proved() { "proved" } else { "checked" }, law.evidence(), law.unseen_rows()),
            Found::Candidate(candidate) => ("candidate", candidate.reason().to_owned(), 0),
        };
        facts.set_item("target", formula.target())?;
        facts.set_item("parameters", formula.parameters())?;
        facts.set_item("text", formula.to_string())?;
        facts.set_item("domain", formula.domain())?;
        facts.set_item("status", status)?;
        facts.set_item("evidence", evidence)?;
        facts.set_item("unseen_rows", unseen_rows)?;
        Ok(facts)
    }

    fn value<'py>(&self, py: Python<'py>, position: Vec<Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        let (found, options) = (self.0.clone(), Options::default());
        let mut reader = Reader::new(&options);
        let parts = position.iter().map(|part| reader.cell(part, 0)?.into_value().map_err(raised));
        let parts = parts.collect::<PyResult<Vec<_>>>()?;
        to_python(py, &run_briefly(py, move || found.formula().at(&parts))?)
    }

    fn export(&self, options: &Bound<'_, PyDict>) -> PyResult<String> {
        let (found, keywords) = (self.0.clone(), Keywords(options));
        let (language, main) = (keywords.language()?, keywords.is_true("main")?);
        run_briefly(options.py(), move || found.formula().export(language, main))
    }
}
