//! `mexlab._native`: the crate's API for the Python package in `python/mexlab`, which adds the signatures, the
//! docstrings and the display. `_native.pyi` there describes this module.

mod arrow;
mod cells;
mod formula;
mod options;
mod source;
mod waiting;

use std::ffi::OsString;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(
    mexlab,
    Error,
    PyException,
    "Bad input, or a limit. The message names the place and the cause."
);

fn raised(error: mexlab::Error) -> PyErr {
    Error::new_err(error.to_string())
}

/// Runs the command line. `program` is the words that start it again, for the tasks of a sweep.
#[pyfunction]
fn run_command(py: Python<'_>, program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| mexlab::cli::run_as(&mexlab::cli::Invocation { program: Some(program), arguments }))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<Error>())?;
    module.add_class::<arrow::ArrowColumn>()?;
    module.add_class::<formula::Formula>()?;
    module.add_class::<source::Source>()?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
