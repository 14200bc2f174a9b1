//! The fast path for the common case: a lone contact between balls in free flight.
//!
//! The contact is resolved at once. If the predictions that follow see anything else touching, it
//! is undone, and the event is left to the cluster's path.

use fearless_simd::Simd;

use super::Engine;
use super::settling::Impact;
use crate::number::Real;
use crate::physics::approach::{Approach, Bearing};
use crate::physics::cluster::zero_if_below;
use crate::physics::flight::Motion;
use crate::physics::hop::{carries_weight, is_lost_in_rounding, smaller_radius};
use crate::physics::impulses::lone_impulse;
use crate::physics::surface::Surface;
use crate::record::{Collision, Other};
use crate::vector::Vector;

/// The outcome of a lone contact, which gives the first ball the momentum `push` × `normal`.
struct Bounce<T, const D: usize> {
    normal: Vector<T, D>,
    push: T,
    after: [Vector<T, D>; 2],
    virial: T,
    impact: Impact,
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// Collides two balls that are anchored now, and says so, unless they need the cluster's path.
    #[inline(always)]
    pub(super) fn try_lone_pair<S: Simd>(&mut self, simd: S, ball: usize, other: usize) -> bool {
        if self.world.is_bent() {
            self.try_bent_pair(simd, ball, other)
        } else {
            self.collide_pair::<S, false>(simd, ball, other)
        }
    }

    #[inline(never)]
    fn try_bent_pair<S: Simd>(&mut self, simd: S, ball: usize, other: usize) -> bool {
        let fall = self.world.falls_freely(ball) && self.world.falls_freely(other);
        fall && simd.vectorize(
            #[inline(always)]
            || self.collide_pair::<S, true>(simd, ball, other),
        )
    }

    /// The same for a ball and a wall.
    #[inline(always)]
    pub(super) fn try_lone_wall(&mut self, ball: usize) -> bool {
        if self.world.is_bent() {
            self.world.falls_freely(ball) && self.collide_with_wall::<true>(ball)
        } else {
            self.collide_with_wall::<false>(ball)
        }
    }

    /// Collides two balls that are anchored now and fall freely, if they touch nothing else.
    #[inline(always)]
    fn collide_pair<S: Simd, const BENT: bool>(&mut self, simd: S, ball: usize, other: usize) -> bool {
        let bounce = if BENT { self.bounce_bent(ball, other) } else { self.bounce_straight(ball, other) };
        let Some(Bounce { normal, push, after, virial, impact }) = bounce else { return false };
        let flights = &mut self.world.flights;
        let before = [flights[ball].velocity.clone(), flights[other].velocity.clone()];
        [flights[ball].velocity, flights[other].velocity] = after;
        let spins = self
            .world
            .has_spin
            .then(|| self.apply_pair_friction::<BENT>([ball, other], normal.clone(), push.clone()));

        let [first, second] = self.predict_pair::<S, BENT>(simd, ball, other);
        let world = &mut self.world;
        if first.touching + second.touching > 0 {
            [world.flights[ball].velocity, world.flights[other].velocity] = before;
            spins
                .into_iter()
                .flatten()
                .zip([ball, other])
                .for_each(|(spin, ball)| world.set_spin(ball, spin));
            return false;
        }
        self.schedule(ball, first);
        self.schedule(other, second);
        self.world.totals.ball_collisions += 1;
        self.world.totals.virial += virial.clone();
        if self.recording {
            let after = [ball, other].map(|ball| self.world.flights[ball].velocity.clone());
            let curvature = push.clone() * normal.length() / virial;
            self.record(ball, Other::Ball(other), (&normal, curvature), push, before, after);
        }
        if BENT && !self.world.settling.is_empty() {
            self.world.totals.approximations += u64::from(impact.approximate);
            let due = [ball, other].map(|ball| self.note_impact(ball, impact).then_some(ball));
            due.into_iter().flatten().take(1).for_each(|ball| self.review(ball));
        }
        true
    }

    /// The bounce of two straight flights of fixed radii. It needs no square root.
    #[inline(always)]
    fn bounce_straight(&self, ball: usize, other: usize) -> Option<Bounce<T, D>> {
        let world = &self.world;
        let (a, b) = (&world.flights[ball], &world.flights[other]);
        let offset = &a.position - &b.position;
        let offset = &offset - world.period.shift(world.period.nearest(offset.to_f64()));
        let closing = offset.dot(&(&b.velocity - &a.velocity));
        let mobilities = [world.inverse_mass(ball), world.inverse_mass(other)];
        let speed = || closing.clone() / offset.length();
        let restitution = world.material(ball, other).restitution_at(speed, &world.setting.elastic_below);
        let push = lone_impulse(&offset, &closing, mobilities) * (restitution + T::int(1));
        let after = [
            &a.velocity + &offset * (push.clone() * mobilities[0]),
            &b.velocity - &offset * (push.clone() * mobilities[1]),
        ];
        // A graze, a plastic hit or two infinite masses: these need the care that a cluster gets.
        let parts = closing > T::zero() && offset.dot(&(&after[0] - &after[1])) > T::zero();
        let (virial, impact) = (push.clone() * offset.squared(), Impact::PLAIN);
        parts.then_some(Bounce { normal: offset, push, after, virial, impact })
    }

    /// The bounce of two balls that fall or grow. A slow, lossy one that carries weight has the least rebound.
    #[inline(always)]
    fn bounce_bent(&self, ball: usize, other: usize) -> Option<Bounce<T, D>> {
        let (world, material) = (&self.world, self.world.material(ball, other));
        let (a, b) = (world.free_motion_at_anchor::<true>(ball), world.free_motion_at_anchor::<true>(other));
        let shift = world.period.shift(world.period.nearest((&a.position - &b.position).to_f64()));
        let approach =
            world.pairs.at_contact([ball, other], Approach::between(&a, &b, &shift, &world.tolerance))?;
        let bearing = approach.bearing();
        let closing = -approach.rate(&bearing);
        let restitution = material.restitution_at(|| closing.clone(), &world.setting.elastic_below);
        let (mut bounce, mut impact) = (restitution + T::int(1), Impact::PLAIN);
        if !world.settling.is_empty() && material.is_lossy() {
            let radius = smaller_radius(&a.radius, &b.radius);
            let least = world.hops.speed(&radius);
            impact.slow = closing <= world.hops.jitter(&radius);
            impact.approximate = closing < least && carries_weight(&bearing.normal, &world.setting.gravity);
            if impact.approximate {
                bounce = least / &closing + T::int(1);
            }
        }
        let mobilities = [world.inverse_mass(ball), world.inverse_mass(other)];
        let push = bounce * lone_impulse(&bearing.normal, &closing, mobilities);
        let mut after = [
            &a.velocity + &bearing.normal * (push.clone() * mobilities[0]),
            &b.velocity - &bearing.normal * (push.clone() * mobilities[1]),
        ];
        for k in 0..2 {
            zero_if_below(&mut after[k], &(push.clone() * mobilities[k] * &world.tolerance.rounding));
        }
        let parting = bearing.normal.dot(&(&after[0] - &after[1])) - &approach.growth;
        let parts = approach.touches() && closing > T::zero() && parting > approach.speed_slack;
        let virial = push.clone() / &bearing.curvature;
        parts.then_some(Bounce { normal: bearing.normal, push, after, virial, impact })
    }

    /// Bounces a ball that is anchored now and falls freely off a wall, if it touches nothing else.
    #[inline(never)]
    fn collide_with_wall<const BENT: bool>(&mut self, ball: usize) -> bool {
        let world = &self.world;
        let motion = world.free_motion::<BENT>(ball, &self.now);
        let Some((surface, shift)) = self.only_wall_touched(ball, &motion) else { return false };
        if BENT && surface.is_pocket() {
            return false;
        }
        let (closing, bearing, slack) = surface.closing(&motion, &shift, &world.tolerance);
        let (owner, bounds_room, material) =
            (surface.owner, surface.bounds_room, world.wall_material(ball, surface));
        let (mobility, normal) = (world.inverse_mass(ball), &bearing.normal);
        let push = lone_impulse(normal, &closing, [mobility, &T::zero()])
            * (material.restitution_at(|| closing.clone(), &world.setting.elastic_below) + T::int(1));
        let is_rough = material.is_rough() && surface.heat.is_none();
        let bounce = if surface.is_active() {
            self.bounce_off_active(surface, (ball, &motion), (&bearing, &slack), (push, is_rough))
        } else {
            let after = &motion.velocity + normal * (push.clone() * mobility);
            let leaves = normal.dot(&after) > T::zero()
                && !(BENT && self.may_rest(&after, &motion.radius, &bearing, &slack));
            leaves.then_some(([Vector::zero(), after], push))
        };
        let Some(([wall_velocity, after], push)) = bounce.filter(|_| closing > T::zero()) else {
            return false;
        };
        self.world.flights[ball].velocity = after.clone();
        let spin = is_rough.then(|| {
            let recoil = self.recoil((ball, owner), &material, normal, &closing, &wall_velocity);
            self.world.apply_friction(
                [ball],
                &material,
                [(&after - &wall_velocity).resized(), recoil],
                normal,
                &push,
            )
        });
        let after = self.world.flights[ball].velocity.clone();

        let prediction = self.predict_next(ball, ball, false);
        if prediction.touching > 1 {
            self.world.flights[ball].velocity = motion.velocity;
            spin.into_iter().flatten().for_each(|spin| self.world.set_spin(ball, spin));
            return false;
        }
        self.schedule(ball, prediction);
        self.world.totals.wall_collisions += 1;
        if bounds_room {
            self.world.press_sides(ball, push.clone());
        }
        if self.world.ledger.is_kept() {
            self.world.count_bounce(
                ball,
                (owner, bounds_room),
                normal,
                &motion.velocity,
                spin.map(|[spin]| spin),
            );
        }
        if self.recording {
            self.record(
                ball,
                owner,
                (normal, bearing.curvature.clone()),
                push,
                [motion.velocity, wall_velocity.clone()],
                [after, wall_velocity],
            );
        }
        true
    }

    /// The surface that a ball touches, and the displacement of that image, if there is just one.
    #[inline(always)]
    fn only_wall_touched(
        &self,
        ball: usize,
        motion: &Motion<T, D>,
    ) -> Option<(&Surface<T, D>, Vector<T, D>)> {
        let (mut count, mut touched) = (0, None);
        self.search.each_wall(
            &self.world,
            ball,
            #[inline(always)]
            |surface, shift| {
                if surface.is_touched_by(motion, &shift, &self.world.tolerance) {
                    (count, touched) = (count + 1, Some((surface, shift)));
                }
            },
        );
        touched.filter(|_| count == 1)
    }

    /// Whether a ball leaves a wall so slowly that it may need support or a least rebound.
    #[inline]
    pub(super) fn may_rest(
        &self,
        velocity: &Vector<T, D>,
        radius: &T,
        bearing: &Bearing<T, D>,
        slack: &T,
    ) -> bool {
        let (hops, gravity, rebound) =
            (&self.world.hops, &self.world.setting.gravity, bearing.normal.dot(velocity));
        if bearing.curvature.is_zero() {
            return rebound <= hops.skim(radius) || is_lost_in_rounding(&rebound, gravity, slack);
        }
        let press = hops.gravity.clone() - velocity.squared() * bearing.curvature.clone().lesser(T::zero());
        let radius = smaller_radius(radius, &(T::int(1) / bearing.curvature.abs()));
        rebound.squared() <= hops.least_rebound.squared() * press * radius
    }

    /// Logs a collision that gave `ball` the momentum `push` × `normal`.
    #[inline(always)]
    fn record(
        &mut self,
        ball: usize,
        other: Other,
        (normal, curvature): (&Vector<T, D>, T),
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
            impulse: push * &length,
            before,
            after,
            normal: normal * (T::int(1) / length),
            curvature,
        });
    }
}
