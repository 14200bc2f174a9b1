//! A run, stopped at each instant that a picture needs.

use ohajiki::signal::Ticks;
use ohajiki::{Budget, Scene, Stop};
use ohajiki_formats::{Error, Method, Number, Run, Slicer};
use ohajiki_render::{Frame, View};

/// With more balls than this, impacts are too many to tell apart.
const FEW_BALLS: usize = 40;

/// Goes from tick to tick, and ends at `until`.
pub struct Tour {
    pub run: Run,
    ticks: Ticks<f64>,
    until: Number,
    /// How many more times it may also stop at an impact.
    impacts: u32,
    slicer: Slicer,
    ended: bool,
}

impl Tour {
    pub fn new(run: Run, ticks: Ticks<f64>, until: Number) -> Self {
        Self { run, ticks, until, impacts: 0, slicer: Slicer::new(), ended: false }
    }

    /// A tour that parts the time up to `until` in `steps`.
    pub fn in_steps(run: Run, steps: usize, until: Number) -> Result<Self, Error> {
        let step = (until.to_f64() / steps as f64).clamp(1e-50, 1e50);
        Ok(Self::new(run, Ticks::every(step)?, until))
    }

    /// Stops at the first impacts of a small scene too, so that paths have sharp corners.
    pub fn with_impacts(self, most: u32) -> Self {
        Self { impacts: if self.run.ball_count() <= FEW_BALLS { most } else { 0 }, ..self }
    }

    /// Moves to the next stop. There is none after the end, or once `go_on`, which is asked often, says no.
    pub fn advance(&mut self, mut go_on: impl FnMut(&Run) -> bool) -> Result<bool, Error> {
        let tick = Number::from(self.ticks.upcoming());
        let target = if tick < self.until { &tick } else { &self.until };
        let collisions = if self.impacts > 0 { self.run.collision_count() + 1 } else { u64::MAX };
        while !self.ended && go_on(&self.run) {
            match self.slicer.advance(&mut self.run, target, Budget::default().with_collisions(collisions))? {
                Stop::Until => (self.ended, _) = (tick >= self.until, self.ticks.next()),
                Stop::Collisions => self.impacts -= 1,
                _ => continue,
            }
            return Ok(true);
        }
        Ok(false)
    }
}

/// What `run` looks like now, which is `time` on the film's clock.
pub fn frame(run: &Run, time: f64) -> Frame {
    if run.dimensions() == 2 {
        Frame::new(time, &titled::<2>(run))
    } else {
        Frame::new(time, &titled::<3>(run))
    }
}

/// The title names a fixed-step method, so that a picture of its faults does not pass for physics.
fn titled<const D: usize>(run: &Run) -> Scene<f64, D> {
    let mut scene = run.scene();
    if run.method() != Method::Event {
        scene.title = format!("{} ({}, {})", scene.title, run.method(), run.arithmetic()).trim().into();
    }
    scene
}

/// A view that keeps the balls in sight up to `until`, or as far as `go_on` lets it look ahead.
pub fn survey(run: &Run, until: Number, mut go_on: impl FnMut(&Run) -> bool) -> Result<View, Error> {
    let mut tour = Tour::in_steps(run.clone(), 200, until)?;
    // If the run fails, that is for whoever makes it in earnest to report.
    let later =
        std::iter::from_fn(|| tour.advance(&mut go_on).is_ok_and(|more| more).then(|| frame(&tour.run, 0.0)));
    Ok(View::around([frame(run, 0.0)].into_iter().chain(later)))
}
