//! Lossy piles under gravity: putting them to sleep, waking them, and ending their chatter.
//!
//! A pile is all the balls that nearly touch each other. It is reviewed from time to time, after one of
//! its own impacts, so nothing here depends on the search or on how the run is cut into calls.

use super::Engine;
use super::gather::Reach;
use super::settling::{Impact, Settling};
use super::watch::Stall;
use crate::number::Real;
use crate::physics::cluster::Cluster;
use crate::physics::flight::Flight;
use crate::vector::Vector;

/// A pile sleeps once its balls have been calm for this many times √(radius / gravity), and is reviewed
/// so many times in that span.
const CALM_SPAN: i64 = 10;
const REVIEWS: i64 = 6;

/// In a large pile there is always some loose ball that is still finding its place. So one in this many need
/// only have been calm for the span over `LATE_PART`.
const BALLS_PER_LATECOMER: usize = 8;
const LATE_PART: i64 = 4;

/// And one in this many need only be slow.
const BALLS_PER_LOOSE_ONE: usize = 100;

/// A ball counts as part of a pile for this many hops after it has needed a least rebound.
const HOPS_IN_PILE: i64 = 8;

/// A ball chatters if it has this many slow impacts in the time of one hop, and so many more for each ball
/// of its pile. That is more than the pile's weight explains, and enough to pay for a joint step.
const CHATTER: u32 = 32;
const CHATTER_PER_BALL: u32 = 4;

/// If it chatters again so often within that time, the balls that chatter and rest on something are stopped
/// for one hop. If that does not help either, so is the whole pile.
const STOP_SLOW: u32 = 8;
const STOP_ALL: u32 = 64;

/// A pile that is stopped on a shaken wall hops ahead of it as one body. If it still chatters this often, it has no
/// room for that hop, as when two balls just span a bowl.
const CRUSHED: u32 = 256;

impl<T: Real, const D: usize> Engine<T, D> {
    /// Whether a ball has needed a least rebound within its last few hops.
    pub(super) fn is_in_pile(&self, ball: usize) -> bool {
        let record = self.world.settling.get(ball).and_then(Option::as_ref);
        record.is_some_and(|record| self.time() < record.hops_until)
    }

    /// Notes an impact of a ball that is anchored now, and says whether its pile is due for a [review](Self::review).
    #[inline]
    pub(super) fn note_impact(&mut self, ball: usize, impact: Impact) -> bool {
        let in_pile = impact.approximate || self.is_in_pile(ball);
        if self.world.settling.is_empty() || !(in_pile || impact.idle) || !self.can_settle(ball) {
            return false;
        }
        let (time, radius) = (self.time(), &self.world.flights[ball].radius);
        let (hop, is_due) = (self.world.hops.duration(radius), in_pile && self.review_is_due(ball));
        let record = self.record_of(ball);
        if impact.approximate {
            record.hops_until = hop.clone() * T::int(HOPS_IN_PILE) + &time;
        }
        if time > record.count_until {
            // What has just chattered will again, so it need not show it at such length.
            let head_start = if record.chatters > 0 { chatter(record) / 8 * 7 } else { 0 };
            (record.count_until, record.slow_impacts, record.chatters) = (hop + &time, head_start, 0);
        }
        record.slow_impacts = record.slow_impacts.saturating_add(if impact.stuck {
            CHATTER
        } else {
            (impact.slow || impact.idle).into()
        });
        is_due || is_chatter(record)
    }

    /// Whether the gathered cluster is on a shaken wall, and nothing has ended its chatter.
    pub(super) fn is_shaken_in_vain(&self) -> bool {
        let record = |ball: usize| self.world.settling.get(ball)?.as_ref();
        self.cluster.contacts.iter().filter(|contact| contact.shake().is_some()).any(|contact| {
            record(self.cluster.members[contact.first].ball).is_some_and(|record| record.chatters >= CRUSHED)
        })
    }

    fn can_settle(&self, ball: usize) -> bool {
        let world = &self.world;
        world.is_movable(ball) && !world.hops.scale(&world.flights[ball].radius).is_zero()
    }

    /// The record of a ball that is anchored now, which is begun if it has none.
    fn record_of(&mut self, ball: usize) -> &mut Settling<T, D> {
        if self.world.settling[ball].is_none() {
            let record =
                Settling::new(self.world.flights[ball].position.clone(), self.fall(ball), &self.time());
            self.world.settling[ball] = Some(record);
        }
        self.world.settling[ball].as_mut().expect("the record has just been begun")
    }

    /// The speed along gravity of a ball that is anchored now.
    fn fall(&self, ball: usize) -> T {
        self.world.flights[ball].velocity.dot(&self.world.setting.gravity) / &self.world.hops.gravity
    }

    /// How long a ball must be calm before it may sleep.
    fn calm_span(&self, ball: usize) -> T {
        let hops = &self.world.hops;
        (hops.scale(&self.world.flights[ball].radius) / &hops.gravity).sqrt() * T::int(CALM_SPAN)
    }

    /// Whether a part of the calm span has passed since a ball's last review. It compares squares, for speed.
    fn review_is_due(&self, ball: usize) -> bool {
        let (world, radius) = (&self.world, &self.world.flights[ball].radius);
        world.settling[ball].as_ref().filter(|_| world.setting.sleep).is_some_and(|record| {
            let lag = (self.time() - &record.reviewed) * T::int(REVIEWS);
            lag.squared() * &world.hops.gravity >= world.hops.scale(radius) * T::int(CALM_SPAN * CALM_SPAN)
        })
    }

    /// A physical event: gathers the pile of `seed`, and puts it to sleep or ends its chatter if it is time to.
    #[inline(never)]
    pub(super) fn review(&mut self, seed: usize) {
        // A pile that flows need not be gathered: each of its balls sees by itself that it is not calm.
        if !is_chatter(self.record_of(seed)) && !self.stays(seed, true) {
            self.unsettle(seed);
            return self.begin_stretch(seed);
        }
        self.serial += 1;
        self.gather(&[seed], Reach::Pile);
        let members = self.cluster.members.iter().filter(|member| member.is_movable());
        let balls: Vec<usize> = members.map(|member| member.ball).collect();
        let is_due = self.review_is_due(seed);
        balls.iter().for_each(|&ball| self.record_of(ball).pile_size = balls.len() as u32);
        let mut load = None;
        if is_due {
            load = self.review_calm(&balls).then(|| self.mean_load(&balls)).flatten();
            balls.iter().for_each(|&ball| self.begin_stretch(ball));
        }
        if let Some(load) = load {
            self.sleep(load);
        } else if is_chatter(self.record_of(seed)) {
            self.end_chatter(seed, &balls);
        }
        self.work += self.cluster.contacts.len() as u64;
        self.take_over_cluster();
    }

    /// Notes that a ball, which is anchored now, has not stayed in its place.
    fn unsettle(&mut self, ball: usize) {
        let (place, time) = (self.world.flights[ball].position.clone(), self.time());
        let record = self.record_of(ball);
        (record.place, record.calm_since) = (place, time);
    }

    /// Begins the stretch to the next review of a ball that is anchored now.
    fn begin_stretch(&mut self, ball: usize) {
        let (fall, time) = (self.fall(ball), self.time());
        let record = self.record_of(ball);
        record.take_mean_forces(&time);
        (record.reviewed, record.fall, record.side_impulse) = (time, fall, T::zero());
    }

    /// The time since a ball's last review, unless that is too short to take a mean over.
    fn stretch(&mut self, ball: usize) -> Option<T> {
        let lag = self.time() - &self.record_of(ball).reviewed;
        (lag > self.calm_span(ball) / T::int(4 * REVIEWS)).then_some(lag)
    }

    /// Notes which of a pile's `balls` have not stayed in their places, and says whether it is calm enough to sleep.
    fn review_calm(&mut self, balls: &[usize]) -> bool {
        let span = balls.iter().map(|&ball| self.calm_span(ball)).fold(T::zero(), T::greater);
        let (mut latecomers, mut loose, mut is_slow) = (0, 0, true);
        // A few balls may rattle in their cages, but a pile that drifts or spreads is not calm.
        let may_rattle = 2 * balls.iter().filter(|&&ball| !self.stays(ball, false)).count() < balls.len();
        for &ball in balls {
            if !self.stays(ball, may_rattle) {
                self.unsettle(ball);
            }
            let flight = &self.world.flights[ball];
            is_slow &= flight.velocity.length() <= self.world.hops.jitter(&flight.radius);
            let calm_for = self.time() - &self.record_of(ball).calm_since;
            latecomers += usize::from(calm_for < span);
            loose += usize::from(calm_for * T::int(LATE_PART) < span || self.stretch(ball).is_none());
        }
        is_slow
            && latecomers <= balls.len() / BALLS_PER_LATECOMER
            && loose <= balls.len() / BALLS_PER_LOOSE_ONE
            && !(self.cluster.is_driven() || self.cluster.is_stirred())
            && !self.cluster.propped(&self.world.setting.gravity).contains(&false)
    }

    /// The force of a pile's `balls` on the room's boundary, from their impulses on it since their last reviews.
    fn mean_load(&mut self, balls: &[usize]) -> Option<T> {
        let (mut load, mut carried, mut mass) = (T::zero(), T::zero(), T::zero());
        let gravity = self.world.hops.gravity.clone();
        for &ball in balls {
            // What the walls carried differs from the weight by the change in the pile's momentum.
            let mut pull = gravity.clone();
            if let Some(lag) = self.stretch(ball) {
                let (fall, record) = (self.fall(ball), self.record_of(ball));
                load += record.side_impulse.clone() / &lag;
                pull -= (fall - &record.fall) / lag;
            }
            carried += pull * self.world.mass(ball);
            mass += self.world.mass(ball).clone();
        }
        (carried > T::zero()).then(|| load * (mass * gravity) / carried)
    }

    /// Whether a ball that is anchored now only jitters, near the place in its record. One that `may_rattle`
    /// need only keep its height, within a radius of that place.
    fn stays(&self, ball: usize, may_rattle: bool) -> bool {
        let (world, Flight { position, velocity, radius, .. }) = (&self.world, &self.world.flights[ball]);
        world.settling[ball].as_ref().is_some_and(|record| {
            let (offset, play) = (position - &record.place, world.hops.play(radius));
            let offset = &offset - world.period.shift(world.period.nearest(offset.to_f64()));
            let keeps_height = offset.dot(&world.setting.gravity).abs() <= play.clone() * &world.hops.gravity;
            keeps_height
                && offset.length() <= if may_rattle { world.hops.scale(radius) } else { play }
                && velocity.length() <= world.hops.jitter(radius)
        })
    }

    /// Stops the gathered pile for good. It wakes as a whole, so its first ball can bear all of its `load`.
    fn sleep(&mut self, load: T) {
        for member in self.cluster.members.iter_mut().filter(|member| member.is_movable()) {
            member.stop(T::infinity());
            let record = self.world.settling[member.ball].take();
            member.course.wall_forces = record.map_or_else(Vec::new, |record| record.wall_forces);
        }
        self.cluster.members[0].course.load = load;
        self.world.totals.approximations += 1;
    }

    /// Frees the gathered pile of impacts for one hop's time. A heavy ball on a light one would otherwise take
    /// as many in that time as the ratio of their masses, and a ball with no room to hop would take endless ones.
    fn end_chatter(&mut self, seed: usize, balls: &[usize]) {
        let &mut Settling { chatters, slow_impacts, .. } = self.record_of(seed);
        if chatters < STOP_SLOW {
            self.find_recoils();
            self.with_cluster(Cluster::step);
        } else {
            self.cluster.enter_frame(&self.world.tolerance.rounding);
            self.stop_for_a_hop(slow_impacts / 8, chatters >= STOP_ALL);
            self.cluster.leave_frame(&mut []);
        }
        for &ball in balls {
            let record = self.record_of(ball);
            (record.slow_impacts, record.chatters) = (0, chatters.saturating_add(1));
        }
    }

    /// The last resort. It stops the gathered balls that have had so many `slow_impacts` and only jitter on something.
    /// Their neighbours may wake them at once, so to be sure that the clock advances it must stop `all`.
    fn stop_for_a_hop(&mut self, slow_impacts: u32, all: bool) {
        let (hops, duration) = (&self.world.hops, self.world.hops.duration(&self.cluster.least_radius()));
        let propped = self.cluster.propped(&self.world.setting.gravity);
        let lead = if all { self.cluster.lead_on_shake(&duration) } else { Vector::zero() };
        for (member, is_propped) in self.cluster.members.iter_mut().zip(propped) {
            let Some(record) = &self.world.settling[member.ball] else { continue };
            let jitters = is_propped && member.velocity.length() <= hops.jitter(&member.radius);
            if all || jitters && record.slow_impacts >= slow_impacts {
                member.stop(duration.clone());
                member.velocity += lead.clone();
            }
        }
        self.world.totals.approximations += 1;
        self.stall = Stall::NONE;
    }

    /// Whether a thin wall stands between `ball`, at `position`, and a ball that is `offset` behind it and within
    /// `margin`. Such a wall parts one pile from the next, so that neither wakes the other.
    #[inline(never)]
    pub(super) fn is_walled_off(
        &self,
        ball: usize,
        position: &Vector<T, D>,
        offset: &Vector<T, D>,
        margin: f64,
    ) -> bool {
        let world = &self.world;
        self.search.walls_near(world, ball, margin).into_iter().any(|(surface, image)| {
            let own = position - world.period.shift(image);
            world.surfaces[surface].separates(&own, &(&own - offset))
        })
    }

    /// A physical event, if there are any such: frees the held balls that `seed` is one of, or carries.
    pub(super) fn wake(&mut self, seed: usize) {
        let world = &self.world;
        let may_carry =
            !world.is_movable(seed) && !world.is_pocketed(seed) && !world.setting.gravity.is_zero();
        if !(may_carry || world.is_held(seed)) {
            return;
        }
        self.serial += 1;
        self.gather(&[seed], Reach::Held);
        self.with_cluster(|cluster, context| cluster.release(context));
        self.work += self.cluster.members.len() as u64;
        self.take_over_cluster();
        self.serial += 1;
    }
}

/// How many slow impacts in the time of one hop are chatter.
fn chatter<T, const D: usize>(record: &Settling<T, D>) -> u32 {
    record.pile_size.saturating_mul(CHATTER_PER_BALL).saturating_add(CHATTER)
}

fn is_chatter<T, const D: usize>(record: &Settling<T, D>) -> bool {
    record.slow_impacts >= chatter(record)
}
