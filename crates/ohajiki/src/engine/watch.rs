//! Tells a run that can never end from one that is only busy.

use super::Engine;
use super::world::World;
use crate::number::Real;

/// A ball is being crushed when all the events between two rebases fall within this part of the time
/// so far, and it is this many times faster than the infinite mass that it keeps hitting.
const CRUSH_SPAN: f64 = 1e-9;
const CRUSH_SPEED: f64 = 1e6;

/// A squeeze is a crush once the time left is under this part of the time so far for each collision so far, or at
/// most under `SQUEEZE_SPAN` of it. The balls must then be `SQUEEZE_SPEED` times faster than any shape.
const SQUEEZE_SPAN_PER_COLLISION: f64 = 1e-10;
const SQUEEZE_SPAN: f64 = 0.01;
const SQUEEZE_SPEED: f64 = 100.0;

/// How many impacts at one instant make a stall, besides so many for each ball.
const AT_ONCE: usize = 100_000;
const AT_ONCE_PER_BALL: usize = 16;

/// How many hops no higher than rounding make a stall, and how many of them one real hop makes up for.
const TINY_HOPS: usize = 100_000;
const REAL_HOP: usize = 64;

/// Why the engine cannot go on, and the balls concerned.
#[derive(Debug)]
pub(crate) enum Fault {
    Wedged(Vec<usize>),
    /// A wedge that a moving shape has made, or is about to.
    Crushed(Vec<usize>),
    Stalled(Vec<usize>),
}

/// The evidence of a stall so far.
#[derive(Clone, Debug)]
pub(super) struct Stall<T> {
    /// The time of the last cluster, and how many others were resolved then.
    time: Option<T>,
    at_once: usize,
    tiny_hops: usize,
}

impl<T> Stall<T> {
    pub const NONE: Self = Self { time: None, at_once: 0, tiny_hops: 0 };
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// Looks at a cluster that has just been resolved, with an approximation or without.
    ///
    /// That should leave nothing more to do at its instant, so a long string of clusters at one instant
    /// means that rounding keeps the clock from advancing. The same is true of a ball in a cup of its own radius, or a point in a cusp: it has no room for
    /// its least rebound, and hops for ever by less than the rounding of its position.
    pub(super) fn watch_for_stall(&mut self, approximated: bool) -> Result<(), Fault> {
        let (time, members) = (Some(self.time()), &self.cluster.members);
        let at_once = if time == self.stall.time { self.stall.at_once + 1 } else { 0 };
        let mut tiny_hops = self.stall.tiny_hops;
        if let Some(contact) = self.cluster.contacts.first().filter(|_| approximated) {
            let gravity = &self.world.tolerance.gravity;
            let is_tiny = |ball| (self.calendar.due(ball) - &self.now).squared() * gravity < contact.slack;
            let tiny = !gravity.is_zero() && members.iter().any(|member| is_tiny(member.ball));
            tiny_hops = if tiny { tiny_hops + 1 } else { tiny_hops.saturating_sub(REAL_HOP) };
        }
        self.stall = Stall { time, at_once, tiny_hops };
        if self.world.has_drives && self.is_shaken_in_vain() {
            return Err(Fault::Crushed(members.iter().map(|member| member.ball).collect()));
        }
        if at_once > AT_ONCE + AT_ONCE_PER_BALL * self.world.flights.len() || tiny_hops > TINY_HOPS {
            let balls = members.iter().map(|member| member.ball).collect();
            let is_crush = self.cluster.contacts.iter().any(|contact| contact.is_squeezed());
            return Err(if is_crush { Fault::Crushed(balls) } else { Fault::Stalled(balls) });
        }
        Ok(())
    }

    /// The same for two balls that have just met a step, which may be all that parts a row that spans its box.
    #[inline]
    pub(super) fn watch_pair_for_stall(&mut self, balls: [usize; 2]) -> Result<(), Fault> {
        let time = Some(self.time());
        self.stall.at_once = if time == self.stall.time { self.stall.at_once + 1 } else { 0 };
        self.stall.time = time;
        if self.stall.at_once > AT_ONCE + AT_ONCE_PER_BALL * self.world.flights.len() {
            return Err(Fault::Stalled(balls.into()));
        }
        Ok(())
    }

    /// An elastic ball that a piston is crushing never gets to touch it and the wall at once: it only
    /// collides ever faster. This tells that from a long way into the endless series.
    #[cold]
    pub(super) fn refuse_crush(&self) -> Result<(), Fault> {
        let World { flights, bodies, .. } = &self.world;
        let busy = || (0..flights.len()).filter(|&ball| bodies[ball].changed > self.serial / 2);
        if self.world.has_drives && self.serial >= self.rebase_interval() && self.is_squeeze_endless() {
            return Err(Fault::Crushed(busy().collect()));
        }
        if self.serial < self.rebase_interval() || self.now.to_f64() > CRUSH_SPAN * self.time().to_f64() {
            return Ok(());
        }
        let speed = |ball: usize| flights[ball].velocity.size().to_f64();
        let piston = busy().filter(|&ball| !self.world.is_movable(ball)).map(speed).fold(0.0, f64::max);
        if piston > 0.0 && busy().any(|ball| speed(ball) > CRUSH_SPEED * piston) {
            return Err(Fault::Wedged(busy().collect()));
        }
        Ok(())
    }

    /// Whether a moving shape is about to leave elastic balls no room, as seen when a rebase is due.
    ///
    /// With a time δ to go, their energy and their rate of collisions both grow as 1/δ². Each is then t/δ times its
    /// mean over the time t so far, which tells δ. To halve δ takes as many collisions as all before, so a
    /// gas is given up at a greater δ than one ball is.
    fn is_squeeze_endless(&self) -> bool {
        let World { flights, surfaces, totals, leg_end, .. } = &self.world;
        let (time, collisions) = (self.time().to_f64(), self.world.collisions() as f64);
        let speeds = || flights.iter().map(|flight| flight.velocity.length().to_f64());
        let energy: f64 = speeds()
            .enumerate()
            .map(|(ball, speed)| self.world.mass(ball).to_f64() * speed * speed / 2.0)
            .sum();
        let by_energy = totals.kinetic_integral.to_f64() / energy;
        let by_rate = collisions * self.now.to_f64() / f64::from(self.serial);
        let left = by_energy.max(by_rate);
        let shapes =
            surfaces.iter().filter_map(|surface| Some(surface.displacing_drive()?.top_speed().to_f64()));
        left < time * SQUEEZE_SPAN.min(SQUEEZE_SPAN_PER_COLLISION * collisions)
            && time + 4.0 * left < leg_end.to_f64()
            && shapes
                .reduce(f64::max)
                .is_some_and(|shape| speeds().any(|speed| speed > SQUEEZE_SPEED * shape))
    }
}
