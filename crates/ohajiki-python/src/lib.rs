//! `ohajiki._core`, which the Python package in `python/ohajiki` wraps.
//!
//! It takes numbers as text and options as JSON, so that no digit is lost, and gives columns of numbers.

mod columns;
mod fault;
mod film;
mod run;
mod source;
mod study;
mod watch;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        fault::{InputError, SimulationError},
        run::Run,
        source::Source,
        study::{Sweep, compare},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const MAX_BALLS: usize = ohajiki::MAX_BALLS;

    /// The words for what a ball can meet.
    #[pyfunction]
    fn kinds() -> Vec<&'static str> {
        ohajiki::Other::KINDS.into()
    }

    /// The names of the built-in examples, with what each shows.
    #[pyfunction]
    fn examples() -> Vec<(&'static str, String)> {
        ohajiki_formats::EXAMPLES.iter().map(|example| (example.name, example.summary().into())).collect()
    }

    /// Runs the `ohajiki` program, and gives its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| ohajiki_cli::run(arguments))
    }
}
