//! Long work without the interpreter's lock, which still shows progress and stops on Ctrl-C.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ohajiki_formats::{Error, Observer, Progress, Run};
use ohajiki_run::binding::{Collisions, Samples};
use pyo3::prelude::*;

use crate::fault::raise;

/// How often the lock is taken back. With another thread at work in Python, that takes 5 ms.
const PERIOD: Duration = Duration::from_millis(200);

/// Called with a stage's name and how far it has come. An exception stops the work.
pub type Callback = Option<Py<PyAny>>;

pub struct Watch {
    progress: Callback,
    heard: Instant,
    raised: Option<PyErr>,
    /// What is to be gathered on the way.
    pub collisions: Option<Collisions>,
    pub samples: Option<Samples>,
}

/// Does `work` without the lock. What a signal or `progress` raised takes the place of its result.
pub fn watched<R: Send>(
    py: Python,
    progress: Callback,
    work: impl FnOnce(&mut Watch) -> Result<R, Error> + Send,
) -> PyResult<R> {
    let mut watch = Watch { progress, heard: Instant::now(), raised: None, collisions: None, samples: None };
    let outcome = py.detach(|| work(&mut watch));
    watch.raised.map_or_else(|| outcome.map_err(raise), Err)
}

impl Watch {
    pub fn goes_on(&mut self, stage: &str, fraction: f64) -> bool {
        if self.raised.is_none() && self.heard.elapsed() >= PERIOD {
            let hear = |py: Python| {
                py.check_signals()?;
                self.progress.iter().try_for_each(|progress| progress.call1(py, (stage, fraction)).map(drop))
            };
            // An interpreter that is shutting down cannot be attached to, and wants no more work.
            let heard = Python::try_attach(hear).unwrap_or_else(|| Err(raise(Error::Interrupted)));
            (self.raised, self.heard) = (heard.err(), Instant::now());
        }
        self.raised.is_none()
    }
}

impl Observer for Watch {
    fn pause(&mut self, progress: &Progress) -> ControlFlow<()> {
        if self.goes_on(progress.stage, progress.fraction) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    fn sample(&mut self, run: &Run) -> Result<(), Error> {
        self.samples.iter_mut().for_each(|samples| samples.add(run));
        Ok(())
    }

    fn wants_collisions(&self) -> bool {
        self.collisions.is_some()
    }

    fn collisions(&mut self, run: &Run) -> Result<(), Error> {
        self.collisions.iter_mut().for_each(|collisions| collisions.add(run));
        Ok(())
    }
}
