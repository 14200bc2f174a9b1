//! Moves a ball's anchor along its flight, and keeps the totals that are counted up to the anchors.

use super::world::World;
use crate::ledger::Ledger;
use crate::number::Real;
use crate::physics::flight::{Flight, Motion};
use crate::record::Totals;
use crate::vector::Vector;

impl<T: Real, const D: usize> World<T, D> {
    /// What a ball's flight has added to the kinetic integral by `time`.
    #[inline]
    pub(super) fn kinetic_integral(&self, ball: usize, time: &T, acceleration: Option<&Vector<T, D>>) -> T {
        let flight = &self.flights[ball];
        flight.speed_integral(&(time.clone() - &flight.time), acceleration) * self.mass(ball).half()
    }

    /// The totals with every flight counted up to its anchor, as a checkpoint has them.
    pub fn totals_at_anchors(&self) -> Totals<T> {
        let sensors = self.sensors.as_ref().map_or_else(Vec::new, |sensors| sensors.totals.clone());
        Totals { walls: self.ledger.totals.clone(), sensors, ..self.totals.clone() }
    }

    /// Goes on from [`totals_at_anchors`](Self::totals_at_anchors).
    pub fn set_totals(&mut self, mut totals: Totals<T>) {
        self.ledger = Ledger::new(&self.setting, std::mem::take(&mut totals.walls));
        let counts = std::mem::take(&mut totals.sensors);
        self.sensors.iter_mut().for_each(|sensors| sensors.set_totals(&counts));
        self.totals = totals;
    }

    /// The totals with every flight counted up to `time`.
    pub fn totals_at(&self, time: &T) -> Totals<T> {
        let (walls, sensors) = (self.ledger_at(time).totals, self.sensor_totals_at(time));
        let mut totals = Totals { walls, sensors, ..self.totals.clone() };
        for (ball, flight) in self.flights.iter().enumerate() {
            totals.kinetic_integral += self.kinetic_integral(ball, time, self.acceleration(ball));
            if let Some(course) = self.courses.get(ball) {
                totals.side_impulse += (time.clone() - &flight.time) * &course.load;
            }
        }
        totals
    }

    /// Moves a ball's anchor to `time`, along its flight. If that wraps it, returns by how many widths.
    #[inline(always)]
    pub fn anchor(&mut self, ball: usize, time: &T) -> Option<[i32; D]> {
        if self.sensors.is_some() {
            self.count_crossings(ball, time);
        }
        if self.courses.is_empty() {
            let integral = self.kinetic_integral(ball, time, None);
            self.totals.kinetic_integral += integral;
            let flight = &mut self.flights[ball];
            (flight.position, flight.time) = (flight.position_at(time), time.clone());
        } else if self.falls_freely(ball) {
            self.anchor_falling(ball, time);
        } else {
            self.anchor_on_course(ball, time);
        }
        let (bounds, position) = (self.setting.bounds.as_ref()?, &mut self.flights[ball].position);
        if (0..D)
            .fold(true, |inside, k| inside & (position[k] >= bounds.min[k]) & (position[k] < bounds.max[k]))
        {
            return None;
        }
        let turns = bounds.wrap(position);
        let image = &mut self.bodies[ball].image;
        *image = std::array::from_fn(|k| image[k].wrapping_add(turns[k]));
        Some(turns)
    }

    #[inline(never)]
    fn anchor_falling(&mut self, ball: usize, time: &T) {
        self.add_turn(ball, time);
        let gravity = Some(&self.setting.gravity);
        self.totals.kinetic_integral += self.kinetic_integral(ball, time, gravity);
        let flight = &mut self.flights[ball];
        let Motion { position, velocity, .. } = flight.motion_at(time, gravity);
        (flight.position, flight.velocity, flight.time) = (position, velocity, time.clone());
    }

    fn anchor_on_course(&mut self, ball: usize, time: &T) {
        self.add_turn(ball, time);
        if !self.courses[ball].wall_forces.is_empty() {
            self.count_resting(ball, time);
        }
        let (integral, spin) =
            (self.kinetic_integral(ball, time, self.acceleration(ball)), self.spin(ball, time));
        let (flight, course) = (&mut self.flights[ball], &mut self.courses[ball]);
        let (Motion { position, velocity, .. }, lag) =
            (flight.motion_at(time, Some(&course.acceleration)), time.clone() - &flight.time);
        self.totals.kinetic_integral += integral;
        let impulse = course.load.clone() * &lag;
        let ends = *time >= flight.time.clone() + &course.duration;
        let (velocity, spin) = match &self.setting.cloth {
            Some(cloth) if ends => cloth.finish(
                course,
                &flight.velocity,
                &self.rotations[ball],
                &flight.radius,
                &self.tolerance.rounding,
            ),
            _ => (velocity, spin),
        };
        (flight.position, flight.velocity, flight.time) = (position, velocity, time.clone());
        course.duration -= lag;
        self.set_spin(ball, spin);
        self.press_sides(ball, impulse);
        if ends {
            self.release(ball);
        }
    }

    /// Gives a ball, at its anchor, the course of one that touches nothing.
    pub fn release(&mut self, ball: usize) {
        if self.courses.get(ball).is_some_and(|course| !course.pocketed) {
            let (Flight { velocity, radius, .. }, rounding) = (&self.flights[ball], &self.tolerance.rounding);
            let course = self.setting.free_course(
                velocity,
                &self.rotation(ball),
                radius,
                self.is_movable(ball),
                rounding,
            );
            self.set_course(ball, course);
        }
    }
}
