//! Columns across the Arrow C stream interface, in the capsules that Python's libraries exchange.

use std::ffi::CStr;

use mexlab::polars::prelude::{CompatLevel, PolarsError, Series};
use polars_arrow::array::new_empty_array;
use polars_arrow::datatypes::Field;
use polars_arrow::ffi::{ArrowArrayStream, ArrowArrayStreamReader, export_iterator};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::Error;

const CAPSULE: &CStr = c"arrow_array_stream";
pub const METHOD: &str = "__arrow_c_stream__";

#[pyclass(frozen, module = "mexlab._native")]
pub struct ArrowColumn(pub Series);

#[pymethods]
impl ArrowColumn {
    /// The protocol lets a producer keep its own schema.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        let array = self.0.rechunk().to_arrow(0, CompatLevel::newest());
        let field = Field::new(self.0.name().clone(), array.dtype().clone(), true);
        PyCapsule::new_with_value(py, export_iterator(Box::new([Ok(array)].into_iter()), field), CAPSULE)
    }
}

/// The series of an object that has [`METHOD`]. It shares that object's buffers.
pub fn import(column: &Bound<'_, PyAny>) -> PyResult<Series> {
    let failed = |cause: PolarsError| Error::new_err(format!("cannot read a column's Arrow data: {cause}"));
    let capsule = column.call_method0(METHOD)?.cast_into::<PyCapsule>()?;
    let pointer = capsule.pointer_checked(Some(CAPSULE))?.cast::<ArrowArrayStream>();
    // SAFETY: a capsule of this name holds a valid stream, and nobody else has this capsule. The empty stream that is
    // left in it tells its destructor that there is nothing to release.
    let mut reader = unsafe { ArrowArrayStreamReader::try_new(Box::new(pointer.replace(ArrowArrayStream::empty()))) }
        .map_err(failed)?;
    // SAFETY: a valid stream gives valid arrays of its own schema.
    let mut chunks = std::iter::from_fn(|| unsafe { reader.next() }).collect::<Result<Vec<_>, _>>().map_err(failed)?;
    if chunks.is_empty() {
        chunks.push(new_empty_array(reader.field().dtype.clone()));
    }
    Series::from_arrow_chunks(reader.field().name.clone(), chunks).map_err(failed)
}
