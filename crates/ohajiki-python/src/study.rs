//! Many runs of one scene: sweeps and comparisons.

use ohajiki_formats::{self as formats, Caller, Comparison};
use pyo3::prelude::*;

use crate::fault::{self, json, raise};
use crate::source::Source;
use crate::watch::{Callback, watched};

#[pyclass(frozen, module = "ohajiki._core")]
pub struct Sweep(formats::Sweep);

#[pymethods]
impl Sweep {
    #[new]
    fn new(source: &Source, plan: &str, axes: Vec<(String, Vec<String>)>) -> PyResult<Self> {
        let sweep = formats::Sweep::new(source.0.clone(), fault::plan(plan)?).for_caller(Caller::Python);
        axes.into_iter()
            .try_fold(sweep, |sweep, (key, values)| sweep.with_axis(&key, values))
            .map(Self)
            .map_err(raise)
    }

    /// Refuses files that would replace each other or an input, which no single point can see.
    fn check_outputs(&self) -> PyResult<()> {
        self.0.check_outputs(None).map_err(raise)
    }

    fn __len__(&self) -> usize {
        self.0.point_count()
    }

    /// One row, as JSON.
    fn point(&self, py: Python, point: usize) -> PyResult<String> {
        watched(py, None, |watch| json(&self.0.point(point, watch)?))
    }

    /// Every row, as JSON, from `jobs` threads.
    fn run(&self, py: Python, jobs: Option<usize>, progress: Callback) -> PyResult<Vec<String>> {
        watched(py, progress, |watch| self.0.run(jobs, None, watch)?.iter().map(json).collect())
    }
}

/// What `ohajiki compare --json` prints.
#[pyfunction]
pub fn compare(
    py: Python,
    source: &Source,
    choices: (Option<Vec<String>>, Option<Vec<String>>),
    limits: (Option<String>, Option<String>, Option<u32>),
    progress: Callback,
) -> PyResult<String> {
    watched(py, progress, |watch| {
        let mut comparison = Comparison::default();
        if let Some(methods) = choices.0 {
            comparison.methods = methods.iter().map(|word| word.parse()).collect::<Result<_, _>>()?;
        }
        if let Some(arithmetics) = choices.1 {
            comparison.arithmetics = arithmetics.iter().map(|word| word.parse()).collect::<Result<_, _>>()?;
        }
        (comparison.until, comparison.tolerance, comparison.digits) = limits;
        json(&comparison.run(&source.0, watch)?)
    })
}
