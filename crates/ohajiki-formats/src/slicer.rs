//! A run in slices of about one length on the wall's clock.

use std::time::{Duration, Instant};

use ohajiki::{Budget, Stop};

use crate::error::Error;
use crate::number::Number;
use crate::run::Run;

/// Cuts a run into slices of about 20 ms, since an event takes from nanoseconds to seconds.
#[derive(Clone, Debug)]
pub struct Slicer {
    events: u64,
    paused: Instant,
}

impl Default for Slicer {
    fn default() -> Self {
        Self::new()
    }
}

impl Slicer {
    pub(crate) const SLICE: Duration = Duration::from_millis(20);
    /// It bounds the memory that a slice's recorded collisions take.
    const MOST_EVENTS: u64 = 1 << 14;

    /// Starts with slices of one event.
    pub fn new() -> Self {
        Self { events: 1, paused: Instant::now() }
    }

    /// Advances `run` by one slice at most.
    pub fn advance(&mut self, run: &mut Run, until: &Number, budget: Budget) -> Result<Stop, Error> {
        let started = Instant::now();
        let stop = run.advance(until, budget.with_events(self.events))?;
        if started.elapsed() > Self::SLICE {
            self.events = self.events.div_ceil(2);
        } else if stop == Stop::Events {
            self.events = Self::MOST_EVENTS.min(2 * self.events);
        }
        Ok(stop)
    }

    /// Whether it is time to hear from the observer again.
    pub(crate) fn is_pause_due(&mut self) -> bool {
        let is_due = self.paused.elapsed() >= Self::SLICE;
        if is_due {
            self.paused = Instant::now();
        }
        is_due
    }
}
