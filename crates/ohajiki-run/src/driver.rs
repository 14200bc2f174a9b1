//! The one loop that advances a run for a front end, in slices that are short on the wall's clock.

use std::time::Duration;

use ohajiki::{Budget, Stop};
use ohajiki_scene::{Error, Number};

use crate::report::Stopped;
use crate::run::Run;

/// Gives the time since some fixed moment, and never goes back.
pub type Clock = fn() -> Duration;

/// Goes along with a run that a [`Driver`] advances.
pub trait Follower {
    /// Asked before each slice.
    fn goes_on(&mut self, run: &mut Run) -> Result<bool, Error>;

    /// Called after each slice, whose collisions are in [`Run::collisions`] if the budget records them.
    fn after_slice(&mut self, _run: &Run) -> Result<(), Error> {
        Ok(())
    }
}

impl<F: FnMut(&Run) -> bool> Follower for F {
    fn goes_on(&mut self, run: &mut Run) -> Result<bool, Error> {
        Ok(self(run))
    }
}

/// Advances a run in slices of about 20 ms. An event takes from nanoseconds to seconds, so it learns how many
/// fit a slice: keep one driver for each run. How a run is sliced never changes it.
#[derive(Clone, Debug)]
pub struct Driver {
    clock: Clock,
    /// The events in the next slice.
    events: u64,
}

impl Driver {
    /// How long a slice should take.
    pub const SLICE: Duration = Duration::from_millis(20);
    /// It bounds the memory that a slice's recorded collisions take.
    const MOST_EVENTS: u64 = 1 << 14;

    /// Starts with slices of one event.
    pub fn new(clock: Clock) -> Self {
        Self { clock, events: 1 }
    }

    /// Advances `run` to the time `until`, to the count of collisions in `budget`, or until `follower` stops it.
    ///
    /// No slice has more events than `budget` allows.
    pub fn drive(
        &mut self,
        run: &mut Run,
        until: &Number,
        budget: Budget,
        follower: &mut dyn Follower,
    ) -> Result<Stopped, Error> {
        while follower.goes_on(run)? {
            let started = (self.clock)();
            let stop = run.advance(until, budget.with_events(self.events.min(budget.events)))?;
            if (self.clock)().saturating_sub(started) > Self::SLICE {
                self.events = self.events.div_ceil(2);
            } else if stop == Stop::Events {
                self.events = Self::MOST_EVENTS.min(2 * self.events);
            }
            follower.after_slice(run)?;
            match stop {
                Stop::Until => return Ok(Stopped::Until),
                Stop::Collisions => return Ok(Stopped::MaxCollisions),
                _ => {}
            }
        }
        Ok(Stopped::Interrupt)
    }

    /// The same as [`drive`](Self::drive), for a caller that only decides whether to go on.
    pub fn reach(
        &mut self,
        run: &mut Run,
        until: &Number,
        budget: Budget,
        mut goes_on: impl FnMut(&Run) -> bool,
    ) -> Result<Stopped, Error> {
        self.drive(run, until, budget, &mut goes_on)
    }
}
