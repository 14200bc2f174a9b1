//! Refusing a run in which a ball would cross its periodic box more often than its image can count.
//!
//! If the ball has anything to hit, each crossing takes events, so such a run would not end either.

use super::Simulation;
use crate::error::{Error, Place};
use crate::number::{Real, significant};
use crate::record::{Budget, Stop};

const MOST_CROSSINGS: f64 = i32::MAX as f64;

/// A trial run follows the fastest ball for this many crossings at most, and needs this many to tell anything.
const TRIAL_CROSSINGS: f64 = 10_000.0;
const FEWEST_TRIAL_CROSSINGS: u32 = 100;

impl<T: Real, const D: usize> Simulation<T, D> {
    /// Whether [`check_crossings`](Self::check_crossings) is worth its time, on the way to `until`.
    ///
    /// Unless there are no events at all, a ball has one at each crossing. So `until` must lie very many waits for
    /// the next event ahead: 2^15 at least, in which a ball that falls from rest gets 2^30 times as far as in one.
    #[inline]
    pub(super) fn may_cross_too_often(&mut self, until: &T) -> bool {
        if !until.is_finite()
            || !self.setting().bounds.as_ref().is_some_and(|bounds| bounds.periodic.contains(&true))
        {
            return false;
        }
        // An engine that is shared among threads knows of no event, and so is always checked.
        let wait = self.engine.next_due() - &self.time;
        !wait.is_finite() || until.clone() - &self.time > wait * T::int(1 << 15)
    }

    /// Refuses to run to time `until` if a ball would cross the box too often by then. A run that `may_stop_sooner`,
    /// at a count of collisions, is only refused if it has none. This takes time in proportion to the balls.
    #[doc(hidden)]
    #[inline(never)]
    pub fn check_crossings(&self, until: &T, may_stop_sooner: bool) -> Result<(), Error> {
        let (setting, span) = (self.setting(), until.to_f64() - self.time.to_f64());
        let Some(bounds) = setting.bounds.as_ref().filter(|_| span.is_finite()) else { return Ok(()) };
        // A bound that takes one quick pass, and spares nearly every run the rest.
        let top_speed =
            self.engine.world.flights.iter().fold(0.0, |top, it| it.velocity.size().to_f64().max(top));
        let farthest = (top_speed + setting.gravity.size().to_f64() * (self.clock.to_f64() + span)) * span;
        let is_at_risk = |&axis: &usize| {
            bounds.periodic[axis] && farthest > MOST_CROSSINGS * bounds.widths()[axis].to_f64()
        };
        for axis in (0..D).filter(is_at_risk) {
            let (width, gravity) = (bounds.widths()[axis].to_f64(), setting.gravity[axis].to_f64());
            let crossings = |speed: f64, gravity: f64| (speed + gravity * span / 2.0).abs() * span / width;
            let (mut most, mut fastest, mut momentum, mut mass) = (0.0, 0, 0.0, 0.0);
            for (k, ball) in self.balls().enumerate().filter(|(_, ball)| !ball.pocketed) {
                let (speed, weight) = (ball.velocity[axis].to_f64(), ball.mass.to_f64());
                let own = crossings(speed, if weight.is_finite() { gravity } else { 0.0 });
                if own > most {
                    (most, fastest) = (own, k);
                }
                (momentum, mass) = (momentum + weight * speed, mass + weight);
            }
            if most <= MOST_CROSSINGS {
                continue;
            }
            // Collisions turn a flight into a random walk, which gets only as far as the root of its steps.
            // But between balls they cannot slow the whole gas's drift.
            let is_unbraked = !may_stop_sooner && setting.cloth.is_none() && setting.bonds.is_empty();
            let walks = setting.restitution == T::int(1) && most.sqrt() > MOST_CROSSINGS;
            let drifts = setting.thermostat.is_none()
                && setting.walls.iter().all(|wall| wall.shape.bounds_room())
                && crossings(momentum / mass, gravity) > MOST_CROSSINGS;
            if (is_unbraked && (walks || drifts)) || self.flies_freely(fastest, axis, width, may_stop_sooner)
            {
                let message = format!(
                    "in a time of {}, {} would cross the periodic box more than {} times, which its image cannot count: \
                     lower its speed, or end the run sooner",
                    significant(span, 6),
                    self.labels.describe(fastest),
                    i32::MAX,
                );
                return Err(Error::invalid(Place::Ball(fastest), "velocity", message));
            }
        }
        Ok(())
    }

    /// Whether a copy of the run shows `ball` crossing the `width` of the box along `axis` again and again, with
    /// nothing to slow it, and if `alone`, with no collision of any ball.
    fn flies_freely(&self, ball: usize, axis: usize, width: f64, alone: bool) -> bool {
        let (start, first_image) = self.engine.world.ball(ball, &self.clock);
        let speed = start.velocity[axis].to_f64();
        let gravity = if start.mass.is_finite() { self.setting().gravity[axis].to_f64() } else { 0.0 };
        let distance = TRIAL_CROSSINGS * width;
        let span = f64::min(distance / speed.abs(), (2.0 * distance / gravity.abs()).sqrt());
        let end = T::from_f64(span, self.digits()) + &self.time;
        if end == self.time {
            return true;
        }
        let (mut trial, mut crossings) = (self.clone(), 0);
        for _ in 0..100 {
            let stop =
                trial.advance(end.clone(), Budget::default().with_events(self.ball_count() as u64 + 1000));
            let (now, image) = trial.engine.world.ball(ball, &trial.clock);
            let unhindered = speed + gravity * (trial.time() - &self.time).to_f64();
            // A ball that loses less than this share of its speed in a trial still gets past the limit.
            let is_slowed =
                (now.velocity[axis].to_f64() / unhindered - 1.0).abs() > TRIAL_CROSSINGS / MOST_CROSSINGS;
            if is_slowed || (alone && trial.collision_count() > self.collision_count()) {
                return false;
            }
            crossings = image[axis].wrapping_sub(first_image[axis]).unsigned_abs();
            if stop != Ok(Stop::Events) {
                break;
            }
        }
        crossings >= FEWEST_TRIAL_CROSSINGS
    }
}
