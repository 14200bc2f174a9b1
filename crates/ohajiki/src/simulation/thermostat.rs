//! Andersen's heat bath.

use super::Simulation;
use crate::error::Error;
use crate::number::Real;
use crate::random::Random;
use crate::scene::Place;
use crate::vector::Vector;

impl<T: Real, const D: usize> Simulation<T, D> {
    /// The time between two kicks, if there are any.
    #[inline]
    fn kick_interval(&self) -> Option<T> {
        let bath = self.engine.world.setting.thermostat.as_ref()?;
        Some(T::int(1) / (bath.rate.clone() * T::int(self.ball_count() as i64))).filter(T::is_finite)
    }

    /// Refuses a run that would never get to `until`, because the clock would by then stop counting kicks.
    #[inline]
    pub(super) fn check_kicks(&self, until: &T) -> Result<(), Error> {
        if self.kick_interval().is_some_and(|interval| until.is_finite() && interval + until == *until) {
            let message = format!(
                "by time {}, the thermostat's kicks are too close for the clock to tell apart: lower its rate",
                until.to_f64()
            );
            return Err(Error::invalid(Place::Thermostat, "rate", message));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn next_kick(&self) -> Option<T> {
        Some(self.kick_interval()? + &self.last_kick)
    }

    /// Gives a random ball a thermal velocity, and a thermal spin if the scene is rough and has no cloth.
    /// Each kick has its own random stream, so only their count is state.
    pub(super) fn kick(&mut self, time: T) {
        let Some(bath) = self.engine.world.setting.thermostat.clone() else { return };
        self.last_kick = time.clone();
        self.arrive(time.greater(self.time.clone()));
        let mut random = Random::new(bath.seed, !bath.kicks.wrapping_add(self.kicks));
        let (ball, world) = (random.below(self.ball_count()), &self.engine.world);
        (self.kicks, self.engine.work) = (self.kicks + 1, self.engine.work + 1);
        if world.is_movable(ball) && !world.is_pocketed(ball) {
            let spread = (bath.temperature * world.inverse_mass(ball)).sqrt();
            let mut draw = |spread: &T| T::from_f64(random.normal(), world.digits) * spread;
            let (velocity, radius) = (Vector::from_fn(|_| draw(&spread)), &world.flights[ball].radius);
            let spins = world.has_spin
                && world.setting.is_rough()
                && world.setting.cloth.is_none()
                && !radius.is_zero();
            let spin = spins.then(|| {
                let spread = spread / (world.rotations[ball].inertia.sqrt() * radius);
                Vector::from_fn(|k| if D == 3 || k == 2 { draw(&spread) } else { T::zero() })
            });
            self.intervene(|engine| {
                engine.disturb(ball, |world| {
                    world.flights[ball].velocity = velocity;
                    spin.into_iter().for_each(|spin| world.set_spin(ball, spin));
                });
            });
        }
    }
}
