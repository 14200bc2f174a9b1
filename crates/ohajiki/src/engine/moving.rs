//! Shapes that move: the changes of their velocity, and a ball's meetings with them.
//!
//! A run is cut into *legs*, in each of which every shape keeps its steady velocity. A leg starts with a physical
//! event that anchors all balls, so a time of impact still depends on one flight and one surface alone.

use super::event::Cause;
use super::surfaces::Surfaces;
use super::world::World;
use super::{Engine, Fault, Pause};
use crate::number::Real;
use crate::physics::approach::Bearing;
use crate::physics::drive::Drive;
use crate::physics::flight::Motion;
use crate::physics::shaken::{Encounter, Passage};
use crate::physics::surface::Surface;
use crate::vector::Vector;

impl<T: Real, const D: usize> World<T, D> {
    /// Makes the surfaces of the setting, for the leg that the epoch is in.
    pub fn build_surfaces(&mut self) {
        let rounding = &self.tolerance.rounding;
        self.surfaces = Surfaces::new(Surface::all(&self.setting, &self.epoch, rounding));
        let drives = || self.surfaces.iter().filter_map(|surface| surface.drive.as_deref());
        self.has_drives = drives().next().is_some();
        self.tolerance.wall_speed_error =
            drives().map(Drive::top_speed).fold(T::zero(), T::greater) * rounding * T::int(8);
        let frequencies = drives().filter_map(|drive| Some(drive.sine.as_ref()?.shake.frequency.clone()));
        self.top_frequency = frequencies.fold(T::zero(), T::greater);
        let changes = self.setting.movements().filter_map(|movement| movement.next_change(&self.epoch));
        self.leg_end = changes.cloned().fold(T::infinity(), T::lesser);
    }

    /// Brings the surfaces up to a new epoch, at which all balls are anchored. Says whether a new leg has begun.
    pub(super) fn follow_epoch(&mut self) -> bool {
        let is_new_leg = self.epoch >= self.leg_end;
        if is_new_leg {
            self.build_surfaces();
            (0..self.flights.len()).for_each(|ball| self.release(ball));
            self.forget_piles();
        } else if self.has_drives {
            let drives = self.surfaces.to_mut().iter_mut().filter_map(|surface| surface.drive.as_mut());
            drives.for_each(|drive| drive.epoch = self.epoch.clone());
        }
        is_new_leg
    }
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// [`run`](Self::run), through every leg that starts by `until`.
    #[inline(never)]
    pub(super) fn run_legs(&mut self, until: &T, collisions: u64, work: u64) -> Result<Pause, Fault> {
        while self.world.leg_end.is_finite() && self.world.leg_end <= *until {
            let end = self.world.leg_end.clone();
            match self.run_leg(&end, collisions, work)? {
                Pause::Done if self.work >= work => return Ok(Pause::Work),
                Pause::Done if end == self.world.leg_end => {
                    self.now = self.now.clone().greater(end.clone() - &self.world.epoch);
                    self.rebase_world_to(end.greater(self.time()));
                    self.restart();
                    self.work += 1 + (self.world.flights.len() + self.world.surfaces.len()) as u64;
                }
                Pause::Done => {}
                pause => return Ok(pause),
            }
        }
        self.run_leg(until, collisions, work)
    }

    /// Whether a ball touches a moving surface's image at `shift`, and what that makes due, as a wait from the anchor.
    /// See [`Surface::meet`].
    #[inline(never)]
    pub(super) fn meet_moving(
        &self,
        (surface, drive): (&Surface<T, D>, &Drive<T, D>),
        ball: Motion<T, D>,
        shift: Vector<T, D>,
        [horizon, limit]: [&T; 2],
    ) -> (bool, Option<(T, Cause)>) {
        let (ball, shift, tolerance) = (&ball, &shift, &self.world.tolerance);
        let Some(sine) = drive.sine.as_ref().filter(|_| drive.shakes) else {
            let (touches, wait) = surface.meet_travelling(drive, ball, shift, tolerance, [horizon, limit]);
            return (touches, wait.map(|wait| (wait, Cause::Wall)));
        };
        let passage = Passage { surface, drive, sine, ball, shift, tolerance };
        let (elapsed, limit) = (self.now.clone() - &ball.time, limit.clone().lesser(horizon.clone()));
        let (touches, encounter) = passage.meet(&elapsed, &limit.greater(T::zero()));
        match encounter {
            Encounter::Never => (touches, None),
            Encounter::Impact(wait) => (touches, Some((wait, Cause::Wall))),
            Encounter::NotBefore(wait) => (touches, Some((wait, Cause::Shell))),
        }
    }

    /// The lone bounce of a ball off a surface that moves or has a temperature: the wall's velocity, the ball's new
    /// one, and the impulse along the normal. There is none if the ball leaves so slowly that it may come to rest,
    /// or if it [may rattle](crate::physics::cluster::Contact::may_rattle).
    ///
    /// `push` is the impulse that the surface's restitution calls for.
    #[inline(never)]
    pub(super) fn bounce_off_active(
        &self,
        surface: &Surface<T, D>,
        (ball, motion): (usize, &Motion<T, D>),
        (bearing, slack): (&Bearing<T, D>, &T),
        (mut push, is_rough): (T, bool),
    ) -> Option<([Vector<T, D>; 2], T)> {
        let (world, normal) = (&self.world, &bearing.normal);
        let (mobility, drive) = (world.inverse_mass(ball), surface.drive.as_deref());
        if is_rough && drive.is_some() && world.wall_material(ball, surface).loses_by_friction_alone() {
            return None;
        }
        let wall = drive.map_or_else(Vector::zero, |drive| drive.velocity_at(&self.now));
        let mut after = &motion.velocity + normal * (push.clone() * mobility);
        if let Some(heat) = &surface.heat {
            after = heat.draw(normal, mobility, world.totals.wall_collisions) + &wall;
            push = normal.dot(&(&after - &motion.velocity)) * world.mass(ball);
        }
        let leaving = &after - &wall;
        let rebound = normal.dot(&leaving) - &world.tolerance.wall_speed_error;
        let may_hop = drive
            .and_then(|drive| drive.sine.as_ref().filter(|_| drive.shakes || is_rough))
            .is_some_and(|sine| {
                let press = sine.shake.amplitude.length() * sine.omega.squared() + &world.hops.gravity
                    - leaving.squared() * bearing.curvature.clone().lesser(T::zero());
                let scale = sine.hop_scale(&motion.radius, &world.hops.gravity);
                rebound.squared() <= world.hops.least_rebound.squared() * press * scale
            });
        let may_rest = may_hop || world.is_bent() && self.may_rest(&leaving, &motion.radius, bearing, slack);
        (world.is_movable(ball) && rebound > T::zero() && !may_rest).then_some(([wall, after], push))
    }
}
