//! How a caller follows long work, and stops it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use crate::error::Error;
use crate::run::Run;
use crate::slicer::Slicer;

/// Follows a run as a [`Plan`](crate::Plan) drives it. `()` is an observer that does nothing.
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

impl Progress<'_> {
    /// The stage of a run that a plan is driving.
    pub(crate) const RUNNING: &'static str = "running";
}

/// An observer that only decides whether to go on.
pub(crate) struct Pauses<F>(pub F);

impl<F: FnMut(&Progress) -> ControlFlow<()>> Observer for Pauses<F> {
    fn pause(&mut self, progress: &Progress) -> ControlFlow<()> {
        self.0(progress)
    }
}

/// Does `work` on another thread while this one, which is where signals are heard, attends to `observer`.
///
/// `work` is given a function that says whether to go on.
pub(crate) fn watched<R: Send>(
    observer: &mut dyn Observer,
    stage: &str,
    fraction: impl Fn() -> f64,
    work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> R + Send,
) -> R {
    let goes_on = AtomicBool::new(true);
    let (working, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let _working = working;
            work(&|| goes_on.load(Ordering::Relaxed))
        });
        while finished.recv_timeout(Slicer::SLICE) == Err(RecvTimeoutError::Timeout) {
            if observer.pause(&Progress { stage, fraction: fraction() }).is_break() {
                goes_on.store(false, Ordering::Relaxed);
                break;
            }
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
