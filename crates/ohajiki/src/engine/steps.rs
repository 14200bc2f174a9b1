//! Steps in the engine: when two balls reach one, what happens then, and which side they are on.
//!
//! A step is crossed by its two balls alone, whatever else they touch: anything that then closes is the next event, at
//! the same instant. Only balls that rest or slide on a step that they cannot climb need a cluster.

use std::collections::HashMap;

use fearless_simd::Simd;

use super::gather::Reach;
use super::pairs::Meeting;
use super::world::World;
use super::{Engine, Fault};
use crate::number::{Real, sum};
use crate::physics::approach::{Approach, Bearing};
use crate::physics::cluster::Contact;
use crate::physics::material::Material;
use crate::physics::step::{Crossing, Stairs};
use crate::record::{Collision, Other};
use crate::scene::OnStep;
use crate::sort::sort_by_key;

/// Two balls are in doubt about their side of a step within this many slacks of it, besides the root of the rounding.
const DOUBTFUL_SLACKS: i64 = 1024;

impl<T: Real, const D: usize> World<T, D> {
    /// The steps between two balls, if they have any. Two infinite masses feel none.
    #[inline(always)]
    fn stairs(&self, ball: usize, other: usize) -> Option<&Stairs<T>> {
        let stairs = &self.pairs.stairs[self.pairs.rule(ball, other).stairs?];
        (self.is_movable(ball) || self.is_movable(other)).then_some(stairs)
    }

    /// The approach of two balls at `time`, by the nearest image. A step reaches less than half way across a periodic
    /// box, so no other can be within one.
    #[inline(always)]
    fn nearest_approach(&self, ball: usize, other: usize, time: &T) -> Approach<T, D> {
        let (own, theirs) = (self.motion(ball, time), self.motion(other, time));
        let shift = self.period.shift(self.period.nearest((&own.position - &theirs.position).to_f64()));
        Approach::between(&own, &theirs, &shift, &self.tolerance)
    }

    /// What lies ahead of two balls by their rule. Their `approach` is to the sum of their radii, and to an image
    /// that [`is_nearest`](Self::nearest_approach) or not. See [`Approach::wait`] for the `horizon` and the `limit`.
    #[inline(always)]
    pub(super) fn meet_by_rule(
        &self,
        [ball, other]: [usize; 2],
        approach: &Approach<T, D>,
        is_nearest: bool,
        [horizon, limit]: [&T; 2],
    ) -> Meeting<T> {
        let contact = self.pairs.rule(ball, other).contact(&approach.reach);
        let (mut outer, mut inner) = (None, None);
        let mut meeting = Meeting { touches: false, contact: None, step: None };
        if let Some(stairs) = self.stairs(ball, other) {
            let level = self.levels.get(ball, other);
            // They must leave the steps of one image before they can reach another.
            if level > 0 && !is_nearest {
                return meeting;
            }
            (outer, inner) =
                (stairs.outer(level, self.tether(ball, other).as_ref()), stairs.inner(level, contact));
        }
        if let Some(radius) = inner.or(contact) {
            let inward = approach.clone().outside(radius.clone());
            let wait = inward.wait_for_ball(horizon, limit);
            let is_first = wait.is_some() && approach.is_straight();
            if inner.is_some() {
                meeting.step = wait;
            } else {
                (meeting.touches, meeting.contact) = (inward.touches(), wait);
            }
            if is_first {
                return meeting;
            }
        }
        if let Some(wait) =
            outer.and_then(|radius| approach.clone().within(radius.clone()).wait_for_exit(horizon, limit))
        {
            meeting.step = Some(meeting.step.map_or(wait.clone(), |inward| inward.lesser(wait)));
        }
        meeting
    }

    /// The energy that the balls have in each other's steps. It counts them step by step, so their order is no matter.
    pub fn step_energy(&self) -> T {
        let mut counts: Vec<Vec<i64>> =
            self.pairs.stairs.iter().map(|stairs| vec![0; stairs.steps.len()]).collect();
        for ([ball, other], level) in self.levels.all() {
            self.pairs.rule(ball, other).stairs.into_iter().for_each(|stairs| counts[stairs][level - 1] += 1);
        }
        let steps = self.pairs.stairs.iter().flat_map(|stairs| &stairs.steps);
        sum(steps.zip(counts.concat()).map(|(step, count)| step.energy.clone() * T::int(count)))
    }

    /// The step that two balls are so near at `time` that rounding could put them on its other side, if there is one.
    fn doubtful_step(&self, [ball, other]: [usize; 2], time: &T) -> Option<usize> {
        let (stairs, approach) = (self.stairs(ball, other)?, self.nearest_approach(ball, other, time));
        let distance = approach.offset.length();
        let (step, gap) = stairs.nearest(&distance);
        (gap <= distance * self.tolerance.rounding.sqrt() + approach.slack * T::int(DOUBTFUL_SLACKS))
            .then_some(step)
    }

    fn are_in_play(&self, ball: usize, other: usize) -> bool {
        ball != other && !self.is_pocketed(ball) && !self.is_pocketed(other)
    }
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// Finds the levels of the balls that have just been placed. Two that touch a step are within it, unless the
    /// scene says otherwise.
    #[inline(never)]
    pub(super) fn find_levels(&mut self) {
        let stated = std::mem::take(&mut self.world.levels.stated).into_iter();
        let stated: HashMap<_, _> =
            stated.map(|OnStep { balls: [a, b], inside }| ([a.min(b), a.max(b)], inside)).collect();
        let unplaced = std::mem::take(&mut self.world.levels.unplaced);
        let are_all_new = unplaced.len() == self.world.flights.len();
        for ball in unplaced {
            self.search.find_neighbours(&self.world, ball, &self.now);
            for other in self.search.neighbours(ball).iter().map(|&other| other as usize) {
                let (world, balls) = (&self.world, [ball.min(other), ball.max(other)]);
                let is_new = world.are_in_play(ball, other) && !(are_all_new && other < ball);
                let Some(stairs) = world.stairs(ball, other).filter(|_| is_new) else { continue };
                let level = match stated
                    .get(&balls)
                    .and_then(|&inside| Some((world.doubtful_step(balls, &self.now)?, inside)))
                {
                    Some((step, inside)) => step + usize::from(inside),
                    None => {
                        let approach = world.nearest_approach(balls[0], balls[1], &self.now);
                        stairs.level_at(&(approach.offset.length() - approach.slack))
                    }
                };
                self.world.levels.set(ball, other, level);
            }
        }
    }

    /// The sides of the pairs whose distance at `time` does not tell them for sure, in order.
    #[inline(never)]
    pub fn on_steps(&self, time: &T) -> Vec<OnStep> {
        if !self.world.pairs.has_steps {
            return Vec::new();
        }
        // A search keeps what it finds, and reading must change nothing.
        let (world, mut search, mut sides) = (&self.world, self.search.clone(), Vec::new());
        for ball in 0..world.flights.len() {
            let near = search.balls_near(world, ball, 0.0).iter().map(|&other| other as usize);
            for other in near.filter(|&other| other > ball && world.are_in_play(ball, other)) {
                let step = world.doubtful_step([ball, other], time);
                sides.extend(
                    step.map(|step| OnStep::new([ball, other], world.levels.get(ball, other) > step)),
                );
            }
        }
        sort_by_key(&mut sides, |side| side.balls);
        sides.dedup();
        sides
    }

    /// Resolves the event of two balls that are anchored now, and says so, unless it is their collision.
    #[inline(never)]
    pub(super) fn try_step<S: Simd>(&mut self, simd: S, ball: usize, other: usize) -> Result<bool, Fault> {
        let world = &self.world;
        let Some(stairs) = world.stairs(ball, other) else { return Ok(false) };
        let approach = world.nearest_approach(ball, other, &self.now);
        let contact = world.pairs.rule(ball, other).contact(&approach.reach);
        let (level, tether) = (world.levels.get(ball, other), world.tether(ball, other));
        let crossings = stairs.crossings(level, &approach, [contact, tether.as_ref()], &T::zero());
        let mut bearings =
            crossings.into_iter().flatten().map(|crossing| (crossing.approach.bearing(), crossing));
        let Some((bearing, crossing)) = bearings.find(|(bearing, crossing)| crossing.is_due(bearing)) else {
            if contact.is_some_and(|contact| approach.clone().outside(contact.clone()).touches()) {
                return Ok(false);
            }
            return self.collide_cluster(&[ball, other]).map(|()| true);
        };
        let speed = -bearing.normal.dot(&approach.velocity);
        let inverse_masses = [world.inverse_mass(ball), world.inverse_mass(other)];
        let impulse = match crossing.impulse(&speed, inverse_masses) {
            Some(impulse) => {
                self.world.levels.set(ball, other, crossing.level);
                impulse
            }
            None if crossing.approach.only_hops(&bearing, &speed, &world.hops) => {
                return self.collide_within(&[ball, other], Reach::Barriers).map(|()| true);
            }
            None => Crossing::rebound(&bearing, &speed, inverse_masses),
        };
        self.push_apart(simd, [ball, other], bearing, impulse);
        self.watch_pair_for_stall([ball, other]).map(|()| true)
    }

    /// Gives two balls at a step their `impulse`, and predicts again.
    #[inline(always)]
    fn push_apart<S: Simd>(&mut self, simd: S, balls: [usize; 2], bearing: Bearing<T, D>, impulse: T) {
        let fall = balls.iter().all(|&ball| self.world.falls_freely(ball));
        if !fall {
            for ball in balls {
                if self.world.is_held(ball) {
                    self.wake(ball);
                }
            }
            balls.into_iter().for_each(|ball| self.anchor(ball));
        }
        let world = &mut self.world;
        let before = balls.map(|ball| world.flights[ball].velocity.clone());
        for (ball, impulse) in balls.into_iter().zip([impulse.clone(), -impulse.clone()]) {
            world.flights[ball].velocity += &bearing.normal * (impulse * &world.masses.of(ball).inverse);
        }
        world.totals.step_events += 1;
        world.totals.virial += impulse.clone() / &bearing.curvature;
        if self.recording {
            self.log.push(Collision {
                time: self.time(),
                ball: balls[0],
                other: Other::Step(balls[1]),
                point: self.world.flights[balls[0]].position.clone(),
                impulse,
                before,
                after: balls.map(|ball| self.world.flights[ball].velocity.clone()),
                normal: bearing.normal,
                curvature: bearing.curvature,
            });
        }
        if fall {
            let [first, second] = self.predict_pair_by_rule(simd, balls[0], balls[1]);
            self.schedule(balls[0], first);
            self.schedule(balls[1], second);
        } else {
            balls.into_iter().for_each(|ball| self.world.release(ball));
            balls.into_iter().for_each(|ball| self.reschedule(ball));
        }
    }

    /// The approaches of two balls to the steps within `reach` that they are too slow to climb.
    pub(super) fn barriers(&self, ball: usize, other: usize, reach: Reach) -> Vec<Approach<T, D>> {
        let world = &self.world;
        let counts = world.pairs.has_steps && reach != Reach::Touching;
        let Some(stairs) = counts.then(|| world.stairs(ball, other)).flatten() else { return Vec::new() };
        let approach = world.nearest_approach(ball, other, &self.now);
        let (contact, margin) = (
            world.pairs.rule(ball, other).contact(&approach.reach),
            self.margin(ball, reach).lesser(self.margin(other, reach)),
        );
        let is_barrier = |crossing: &Crossing<T, D>| {
            let speed = -crossing.approach.bearing().normal.dot(&approach.velocity);
            crossing.impulse(&speed, [ball, other].map(|ball| world.inverse_mass(ball))).is_none()
        };
        let (level, tether) = (world.levels.get(ball, other), world.tether(ball, other));
        let crossings = stairs.crossings(level, &approach, [contact, tether.as_ref()], &margin);
        crossings.into_iter().flatten().filter(is_barrier).map(|crossing| crossing.approach).collect()
    }

    /// Adds a contact for each of the [`barriers`](Self::barriers) between two members.
    pub(super) fn add_step_contacts(&mut self, [first, second]: [usize; 2], reach: Reach) {
        let [ball, other] = [first, second].map(|member| self.cluster.members[member].ball);
        for approach in self.barriers(ball, other, reach) {
            let (material, tolerance) = (Material::smooth(T::int(1)), &self.world.tolerance);
            let contact =
                Contact::new(first, Some(second), Other::Step(other), &approach, material, tolerance);
            self.cluster.contacts.push(contact);
        }
    }
}
