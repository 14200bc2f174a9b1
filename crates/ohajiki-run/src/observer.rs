//! How a caller follows long work, and stops it.

use std::ops::ControlFlow;

use ohajiki_scene::Error;

use crate::run::Run;

/// Follows a run as a `Plan` drives it. `()` is an observer that does nothing.
pub trait Observer {
    /// Called many times a second. Breaking stops the work, with its files whole.
    fn pause(&mut self, _progress: &Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Called at each time that the plan's `every` or `per_decade` names.
    fn sample(&mut self, _run: &Run) -> Result<(), Error> {
        Ok(())
    }

    /// Whether to call [`collisions`](Self::collisions). Recording them takes time.
    fn wants_collisions(&self) -> bool {
        false
    }

    /// Called after each slice of the run, whose collisions are in [`Run::collisions`].
    fn collisions(&mut self, _run: &Run) -> Result<(), Error> {
        Ok(())
    }
}

impl Observer for () {}

/// How far some work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done, in a few words.
    pub stage: &'a str,
    /// From 0 to 1.
    pub fraction: f64,
}

impl<'a> Progress<'a> {
    #[doc(hidden)]
    pub fn new(stage: &'a str, fraction: f64) -> Self {
        Self { stage, fraction }
    }
}
