//! The system's clock and threads, which a [`Driver`] and an [`Observer`] do not have of their own.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use ohajiki_run::{Driver, Observer, Progress};

#[cfg(target_family = "wasm")]
pub use crate::wasm::system_clock;

/// The time since it was first asked for, on a clock that never goes back.
#[cfg(not(target_family = "wasm"))]
pub fn system_clock() -> std::time::Duration {
    use std::sync::LazyLock;
    use std::time::Instant;

    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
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
        while finished.recv_timeout(Driver::SLICE) == Err(RecvTimeoutError::Timeout) {
            if observer.pause(&Progress::new(stage, fraction())).is_break() {
                goes_on.store(false, Ordering::Relaxed);
                break;
            }
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
