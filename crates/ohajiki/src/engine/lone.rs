//! The fast path for the common case: a lone contact between straight flights.
//!
//! The contact is resolved at once. If the predictions that follow see anything else touching, it
//! is undone, and the event is left to the cluster's path.

use fearless_simd::Simd;

use super::Engine;
use crate::number::Real;
use crate::physics::impulses::lone_impulse;
use crate::record::{Collision, Other};
use crate::vector::Vector;

impl<T: Real, const D: usize> Engine<T, D> {
    /// Collides two balls that are anchored now, if they touch nothing else.
    #[inline(always)]
    pub(super) fn collide_pair<S: Simd>(&mut self, simd: S, ball: usize, other: usize) -> bool {
        let world = &mut self.world;
        let (a, b) = (&world.flights[ball], &world.flights[other]);
        let offset = &a.position - &b.position;
        let offset = &offset - world.period.shift(world.period.nearest(offset.to_f64()));
        let before = [a.velocity.clone(), b.velocity.clone()];
        let closing = offset.dot(&(&before[1] - &before[0]));
        let mobilities = [&world.bodies[ball].inverse_mass, &world.bodies[other].inverse_mass];
        let push =
            lone_impulse(&offset, &closing, mobilities) * (world.setting.restitution.clone() + T::int(1));
        let after = [
            &before[0] + &offset * (push.clone() * mobilities[0]),
            &before[1] - &offset * (push.clone() * mobilities[1]),
        ];
        // A graze, a plastic hit or two infinite masses: these need the care that a cluster gets.
        if !(closing > T::zero() && offset.dot(&(&after[0] - &after[1])) > T::zero()) {
            return false;
        }
        [world.flights[ball].velocity, world.flights[other].velocity] = after.clone();

        let [first, second] = self.predict_pair(simd, ball, other);
        let world = &mut self.world;
        if first.touching + second.touching > 0 {
            [world.flights[ball].velocity, world.flights[other].velocity] = before;
            return false;
        }
        self.schedule(ball, first);
        self.schedule(other, second);
        self.world.totals.ball_collisions += 1;
        self.world.totals.virial += push.clone() * offset.squared();
        if self.recording {
            self.record(ball, Other::Ball(other), &offset, push, before, after);
        }
        true
    }

    /// Bounces a ball that is anchored now off a wall, if it touches nothing else.
    #[inline(never)]
    pub(super) fn collide_with_wall(&mut self, ball: usize) -> bool {
        let world = &self.world;
        let (motion, mut contact) = (world.flights[ball].motion_at(&self.now, None), None);
        let mut touching = 0;
        for (surface, image) in self.search.walls(world, ball) {
            let surface = &world.surfaces[surface];
            let approach = surface.approach(&motion, &world.period.shift(image), &world.tolerance);
            if surface.touches(&approach, &motion.radius) {
                let bearing = approach.bearing();
                touching += 1;
                contact = Some((surface, -approach.rate(&bearing), bearing.normal));
            }
        }
        let Some((surface, closing, normal)) = contact.filter(|_| touching == 1) else { return false };
        let (owner, bounds_room) = (surface.owner, surface.bounds_room);
        let mobility = &world.bodies[ball].inverse_mass;
        let push = lone_impulse(&normal, &closing, [mobility, &T::zero()])
            * (surface.restitution.clone() + T::int(1));
        let after = &motion.velocity + &normal * (push.clone() * mobility);
        if !(closing > T::zero() && normal.dot(&after) > T::zero()) {
            return false;
        }
        self.world.flights[ball].velocity = after.clone();

        let prediction = self.predict_next(ball, false);
        if prediction.touching > 1 {
            self.world.flights[ball].velocity = motion.velocity;
            return false;
        }
        self.schedule(ball, prediction);
        self.world.totals.wall_collisions += 1;
        if bounds_room {
            self.world.totals.side_impulse += push.clone();
        }
        if self.recording {
            self.record(
                ball,
                owner,
                &normal,
                push,
                [motion.velocity, Vector::zero()],
                [after, Vector::zero()],
            );
        }
        true
    }

    /// Logs a collision that gave `ball` the momentum `push` × `normal`.
    #[inline(always)]
    fn record(
        &mut self,
        ball: usize,
        other: Other,
        normal: &Vector<T, D>,
        push: T,
        before: [Vector<T, D>; 2],
        after: [Vector<T, D>; 2],
    ) {
        let (flight, length) = (&self.world.flights[ball], normal.length());
        let point = &flight.position - normal * (flight.radius.clone() / &length);
        self.log.push(Collision {
            time: self.time(),
            ball,
            other,
            point,
            impulse: push * length,
            before,
            after,
        });
    }
}
