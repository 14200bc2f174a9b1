//! Errors as Python's exceptions, and JSON in both directions.

use ohajiki_formats::{Caller, Error, Plan};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(ohajiki, InputError, PyValueError, "A scene, a file or an argument is wrong.");
pyo3::create_exception!(ohajiki, SimulationError, PyRuntimeError, "The run cannot go on.");

/// The exception for `error`, whose message names options as Python's arguments.
pub fn raise(error: Error) -> PyErr {
    let error = error.for_caller(Caller::Python);
    let message = error.to_string();
    match error {
        Error::Input(_) => InputError::new_err(message),
        Error::Output { source, .. } => match source.raw_os_error() {
            Some(code) => PyOSError::new_err((code, message)),
            None => PyOSError::new_err(message),
        },
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => SimulationError::new_err(message),
    }
}

pub fn plan(json: &str) -> PyResult<Plan> {
    serde_json::from_str(json).map_err(|error| InputError::new_err(format!("an option is wrong: {error}")))
}

pub fn json(value: &impl serde::Serialize) -> Result<String, Error> {
    serde_json::to_string(value).map_err(|error| Error::Failed(error.to_string()))
}
