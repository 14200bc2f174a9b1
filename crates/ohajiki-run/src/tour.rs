//! A run, stopped at each instant that a picture needs.

use ohajiki::Budget;
use ohajiki::signal::Ticks;
use ohajiki_scene::{Error, Number};

use crate::driver::{Clock, Driver};
use crate::report::Stopped;
use crate::run::Run;

/// With more balls than this, impacts are too many to tell apart.
const FEW_BALLS: usize = 40;

/// Goes from tick to tick, and ends at `until`.
pub struct Tour {
    /// The run, at the latest stop.
    pub run: Run,
    ticks: Ticks<f64>,
    until: Number,
    /// How many more times it may also stop at an impact.
    impacts: u32,
    driver: Driver,
    ended: bool,
}

impl Tour {
    /// A tour that stops at each of the `ticks`.
    pub fn new(run: Run, ticks: Ticks<f64>, until: Number, clock: Clock) -> Self {
        Self { run, ticks, until, impacts: 0, driver: Driver::new(clock), ended: false }
    }

    /// A tour that parts the time up to `until` in `steps`.
    pub fn in_steps(run: Run, steps: usize, until: Number, clock: Clock) -> Result<Self, Error> {
        let step = (until.to_f64() / steps as f64).clamp(1e-50, 1e50);
        Ok(Self::new(run, Ticks::every(step)?, until, clock))
    }

    /// Stops at the first impacts of a small scene too, so that paths have sharp corners.
    pub fn with_impacts(self, most: u32) -> Self {
        Self { impacts: if self.run.ball_count() <= FEW_BALLS { most } else { 0 }, ..self }
    }

    /// Moves to the next stop. There is none after the end, or once `go_on`, which is asked often, says no.
    pub fn advance(&mut self, go_on: impl FnMut(&Run) -> bool) -> Result<bool, Error> {
        if self.ended {
            return Ok(false);
        }
        let tick = Number::from(self.ticks.upcoming());
        let target = if tick < self.until { &tick } else { &self.until };
        let collisions = if self.impacts > 0 { self.run.collision_count() + 1 } else { u64::MAX };
        match self.driver.reach(
            &mut self.run,
            target,
            Budget::default().with_collisions(collisions),
            go_on,
        )? {
            Stopped::Until => (self.ended, _) = (tick >= self.until, self.ticks.next()),
            Stopped::MaxCollisions => self.impacts -= 1,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
