//! Values to and from Python's own objects, for what Arrow cannot carry.

use mexlab::{BigInt, Cell, Column, Options, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyFrozenSet, PyList, PySet, PyString, PyTuple};

use crate::Error;

pub fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    if value.is_bool() {
        value.as_bool().into_bound_py_any(py)
    } else if let Some(small) = value.as_i64() {
        small.into_bound_py_any(py)
    } else if let Some((numerator, denominator)) = value.as_ratio() {
        match denominator == BigInt::from(1) {
            true => numerator.into_bound_py_any(py),
            false => py.import("fractions")?.call_method1("Fraction", (numerator, denominator)),
        }
    } else if let Some(items) = value.items() {
        let items = items.iter().map(|item| to_python(py, item)).collect::<PyResult<Vec<_>>>()?;
        Ok(PyTuple::new(py, items)?.into_any())
    } else {
        value.as_str().into_bound_py_any(py)
    }
}

/// Reads objects within the limits on a table. Objects that share their parts can be vast as values.
pub struct Reader<'a> {
    options: &'a Options,
    bytes: u64,
}

/// What a cell is taken to cost.
const CELL_BYTES: u64 = size_of::<Cell>() as u64;

impl Reader<'_> {
    pub fn new(options: &Options) -> Reader<'_> {
        Reader { options, bytes: 0 }
    }

    pub fn column(&mut self, cells: &Bound<'_, PyAny>) -> PyResult<Column> {
        // Python cannot give the length of a vast range.
        self.spend(cells.len().map_or(u64::MAX, |length| (length as u64).saturating_mul(CELL_BYTES)))?;
        cells.try_iter()?.map(|cell| self.cell(&cell?, 0)).collect()
    }

    pub fn cell(&mut self, object: &Bound<'_, PyAny>, depth: u32) -> PyResult<Cell> {
        object.py().check_signals()?;
        if let Ok(truth) = object.cast::<PyBool>() {
            return Ok(Value::from(truth.is_true()).into());
        }
        if let Ok(small) = object.extract::<i64>() {
            return Ok(Value::from(small).into());
        }
        if let Ok(float) = object.cast::<PyFloat>() {
            return Ok(float.value().into());
        }
        if let Ok(Ok(text)) = object.cast::<PyString>().map(|text| text.to_cow()) {
            return self.spend(text.len() as u64).map(|()| Value::from(&*text).into());
        }
        let part = |name| object.getattr(name).and_then(|part| part.extract::<BigInt>()).ok();
        if let Some((numerator, denominator)) = part("numerator").zip(part("denominator")) {
            self.spend((numerator.bits() + denominator.bits()) / 8)?;
            return Ok(Value::ratio(numerator, denominator).map_or_else(Cell::missing, Cell::from));
        }
        // This runs on the caller's stack, so no option raises the depth.
        let most = self.options.max_nesting.min(Options::default().max_nesting);
        if depth >= most {
            return Err(Error::new_err(format!("a value is nested more than {most} deep")));
        }
        if object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>() {
            self.spend(object.len()? as u64 * CELL_BYTES)?;
            return object.try_iter()?.map(|item| self.cell(&item?, depth + 1)).collect();
        }
        if (object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>())
            && let Ok(sorted) = object.py().import("builtins")?.call_method1("sorted", (object,))
        {
            return self.cell(&sorted, depth);
        }
        // NumPy's arrays and scalars.
        if let Ok(plain) = object.call_method0("tolist") {
            return self.cell(&plain, depth + 1);
        }
        let kind = object.get_type().name()?;
        Ok(if object.is_none() || kind == "NAType" {
            Cell::missing()
        } else {
            Cell::other(&format!("of the type {kind}"))
        })
    }

    fn spend(&mut self, bytes: u64) -> PyResult<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        let most = self.options.max_input;
        match self.bytes <= most {
            true => Ok(()),
            false => {
                Err(Error::new_err(format!("the values take more than {most} bytes, which is the limit on input")))
            }
        }
    }
}
