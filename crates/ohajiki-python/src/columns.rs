//! Many numbers on their way to NumPy.

use std::collections::HashMap;

use ohajiki_run::binding::{Column, Fields};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// A column as Python gets it: a `bytearray`, or a list of the texts of decimals.
pub struct PyColumn(pub Column);

pub type Columns = HashMap<&'static str, PyColumn>;

pub fn by_name(fields: impl Into<Fields>) -> Columns {
    fields.into().into_iter().map(|(name, column)| (name, PyColumn(column))).collect()
}

impl<'py> IntoPyObject<'py> for PyColumn {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let Column { bytes, texts } = self.0;
        if texts.is_empty() { Ok(PyByteArray::new(py, &bytes).into_any()) } else { texts.into_pyobject(py) }
    }
}
