//! The event loop: take the next event, resolve it, predict again.

mod anchoring;
mod calendar;
mod crossings;
mod event;
mod gate;
mod gather;
mod grip;
mod kernel;
mod levels;
mod lone;
mod lookahead;
mod masses;
mod meet;
mod memory;
mod moving;
mod pairs;
mod penetration;
mod period;
mod pile;
mod predict;
pub mod probe;
mod ranges;
mod reactions;
mod search;
mod sensors;
mod settling;
mod sharing;
mod slips;
mod spin;
mod steps;
mod strings;
mod surfaces;
mod vectors;
mod watch;
pub(crate) mod world;

use fearless_simd::Simd;

use self::calendar::{Calendar, Front};
use self::event::{Cause, Event};
pub(crate) use self::penetration::{MOST_IN_REACH, MOST_OVERLAPPING, Penetration};
use self::search::{Plan, Search};
pub(crate) use self::sharing::Sharing;
pub use self::vectors::limit_to_avx2;
use self::vectors::with_vectors;
pub(crate) use self::watch::Fault;
use self::watch::Stall;
use self::world::World;
use crate::ledger::Ledger;
use crate::number::Real;
use crate::physics::cluster::Cluster;
use crate::record::Collision;

/// The flights' clock is set back to 0 after this many physical events a ball, to keep its last place small.
const EVENTS_PER_REBASE: u64 = 1024;

/// Why [`Engine::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// No more events are due by the given time.
    Done,
    Collisions,
    Work,
    /// A ball has dropped or has ended a phase, which the caller may be waiting for.
    Change,
}

#[derive(Clone, Debug)]
pub(crate) struct Engine<T, const D: usize> {
    pub world: World<T, D>,
    /// The time of the last event of any kind, on the flights' clock.
    pub now: T,
    /// The count of physical events since the last rebase.
    pub serial: u32,
    /// The count at which the next rebase is due, or sooner the next look at the search.
    next_checkup: u32,
    /// A count of steps, which callers use to bound a call.
    pub work: u64,
    pub recording: bool,
    pub log: Vec<Collision<T, D>>,
    search: Search<D>,
    calendar: Calendar<T>,
    cluster: Cluster<T, D>,
    /// Each ball's place in the cluster, if it is a member.
    places: Vec<u32>,
    partners: Vec<usize>,
    stall: Stall<T>,
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// An engine whose balls will not grow beyond `radius_factor` times their radii. [`restart`](Self::restart) it before it runs.
    pub fn new(world: World<T, D>, now: T, radius_factor: f64) -> Self {
        Self {
            search: Search::new(&world, radius_factor),
            calendar: Calendar::new(),
            world,
            now,
            serial: 0,
            next_checkup: 0,
            work: 0,
            recording: false,
            log: Vec::new(),
            cluster: Cluster::default(),
            places: Vec::new(),
            partners: Vec::new(),
            stall: Stall::NONE,
        }
    }

    /// Searches and predicts afresh, after any change to the world's balls.
    pub fn restart(&mut self) {
        self.adopt(self.search.choose_plan(&self.world, &self.now));
        self.next_checkup = self.rebase_interval();
    }

    #[cold]
    fn adopt(&mut self, plan: Plan) {
        self.search.build(&self.world, &self.now, plan);
        if !self.world.levels.unplaced.is_empty() {
            self.find_levels();
        }
        self.calendar.reset(self.world.flights.len());
        (0..self.world.flights.len()).for_each(|ball| self.reschedule(ball));
    }

    /// The time of the last event, on the scene's clock.
    #[inline]
    pub fn time(&self) -> T {
        self.world.epoch.clone() + &self.now
    }

    /// A time on the scene's clock before which no event is due.
    #[inline]
    pub fn next_due(&mut self) -> T {
        self.calendar
            .first()
            .map_or_else(T::infinity, |event| event.due + &self.world.epoch)
            .lesser(self.world.leg_end.clone())
    }

    /// Whether the ball that `event` would hit has changed its flight since that was predicted.
    #[inline(always)]
    fn is_stale(&self, event: &Event<T>) -> bool {
        let (bodies, predicted) = (&self.world.bodies, || self.calendar.made(event.ball as usize));
        event.cause.partner(bodies.len()).is_some_and(|other| bodies[other].changed > predicted())
    }

    #[inline(always)]
    fn take(&mut self) {
        self.calendar.take();
        self.look_ahead();
    }

    /// The first event, if there is any at a finite time.
    #[inline(always)]
    fn first(&mut self) -> Option<Event<T>> {
        loop {
            match self.calendar.front()? {
                Front::Pending(event) => return Some(event),
                Front::Replaced => self.look_ahead(),
            }
        }
    }

    /// Resolves the events up to `until` on the scene's clock, or until the totals reach `collisions` or `work`.
    #[inline]
    pub fn run(&mut self, until: &T, collisions: u64, work: u64) -> Result<Pause, Fault> {
        if self.world.leg_end.is_finite() {
            return self.run_legs(until, collisions, work);
        }
        self.run_leg(until, collisions, work)
    }

    /// The same, where no shape changes its velocity before `until`.
    #[inline(never)]
    fn run_leg(&mut self, until: &T, collisions: u64, work: u64) -> Result<Pause, Fault> {
        with_vectors!(self.search.level, simd => self.run_with(simd, until, collisions, work))
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, until: &T, collisions: u64, work: u64) -> Result<Pause, Fault> {
        // An event that only rounding puts after `until` has happened.
        let until = until.abs() * self.world.tolerance.rounding.half().half() + until;
        loop {
            if self.world.collisions() >= collisions {
                return Ok(Pause::Collisions);
            }
            let Some(event) = self.first() else { return Ok(Pause::Done) };
            if self.is_stale(&event) {
                // This changes no flight, so it need not wait for its time.
                self.take();
                self.replace_stale(event);
                continue;
            }
            if event.due.clone() + &self.world.epoch > until {
                if event.cause.unpack() == Cause::Shell && self.renew_early(&event) {
                    continue;
                }
                return Ok(Pause::Done);
            }
            if self.work >= work {
                return Ok(Pause::Work);
            }
            self.work += 1;
            self.take();
            if self.resolve(simd, event)? {
                return Ok(Pause::Change);
            }
        }
    }

    /// Resolves one event, and says whether it was a [`Pause::Change`].
    #[inline(always)]
    fn resolve<S: Simd>(&mut self, simd: S, event: Event<T>) -> Result<bool, Fault> {
        let ball = event.ball as usize;
        self.now = self.now.clone().greater(event.due);
        let mut change = false;
        match event.cause.unpack() {
            Cause::Shell => {
                self.renew(ball);
                return Ok(false);
            }
            Cause::Phase => {
                self.disturb(ball, |_| {});
                return Ok(true);
            }
            Cause::Wall => {
                self.serial += 1;
                self.anchor(ball);
                change = !self.world.setting.pockets.is_empty() && self.drop_into_pocket(ball);
                if !(change || self.try_lone_wall(ball)) {
                    self.collide_cluster(&[ball])?;
                }
            }
            Cause::Ball(other) => {
                let (ball, other) = (ball.min(other), ball.max(other));
                self.serial += 1;
                self.anchor(ball);
                self.anchor(other);
                let is_step = self.world.pairs.has_steps && self.try_step(simd, ball, other)?;
                if !(is_step || self.try_lone_pair(simd, ball, other)) {
                    self.collide_cluster(&[ball, other])?;
                }
            }
        }
        if self.serial >= self.next_checkup {
            self.refuse_crush()?;
            self.check_up();
        }
        Ok(change)
    }

    /// Renews a shell that its ball is about to leave. A caller who steps by events then need not stop for it.
    #[inline(never)]
    fn renew_early(&mut self, event: &Event<T>) -> bool {
        let ball = event.ball as usize;
        let left = (self.world.flights[ball].velocity.size() * (event.due.clone() - &self.now)).to_f64();
        let is_near =
            !(self.world.has_courses || self.world.has_drives) && left < self.search.skin(ball) / 8.0;
        if is_near {
            self.take();
            self.renew(ball);
        }
        is_near
    }

    #[inline(never)]
    fn renew(&mut self, ball: usize) {
        let prediction = self.predict_next(ball, ball, true);
        self.schedule(ball, prediction);
        if let Some(plan) = self.search.review(&self.world, &self.now) {
            self.adopt(plan);
            if plan.skin.is_infinite() {
                // All pairs cost as much again after about one event a ball, so that is when to go back to shells.
                self.next_checkup =
                    self.rebase_interval().min(self.serial.saturating_add(self.world.flights.len() as u32));
            }
        }
    }

    /// Re-anchors a ball now, as a part of the current physical event.
    #[inline(always)]
    fn anchor(&mut self, ball: usize) {
        self.world.bodies[ball].changed = self.serial;
        if let Some(turns) = self.world.anchor(ball, &self.now) {
            self.search.follow(&self.world, ball, turns);
        }
    }

    /// A physical event in which `change` alters the velocity or spin of one ball, which is anchored now.
    pub fn disturb(&mut self, ball: usize, change: impl FnOnce(&mut World<T, D>)) {
        self.wake(ball);
        self.serial += 1;
        self.anchor(ball);
        change(&mut self.world);
        self.world.release(ball);
        self.reschedule(ball);
        if self.serial >= self.next_checkup {
            self.check_up();
        }
    }

    /// A physical event in which `change` may alter any walls and balls, which are all anchored at the time it is given.
    pub fn disturb_all(&mut self, change: impl FnOnce(&mut World<T, D>, T)) {
        self.rebase_world();
        change(&mut self.world, self.now.clone());
        self.rebuild();
    }

    /// Works out afresh all that follows from the balls and the scene.
    fn rebuild(&mut self) {
        self.world.index_strings();
        self.world.index_pairs();
        (0..self.world.flights.len()).for_each(|ball| self.world.release(ball));
        self.world.build_surfaces();
        self.world.ledger = Ledger::new(&self.world.setting, std::mem::take(&mut self.world.ledger.totals));
        if self.world.setting.is_rough() {
            self.world.allow_spin();
        }
        self.world.forget_piles();
        self.world.forget_lookout();
        self.search.index_walls(&self.world);
        self.restart();
    }

    /// The count of physical events at which a rebase is due. Radii grow by the flights' clock, so then none is.
    fn rebase_interval(&self) -> u32 {
        let interval = (EVENTS_PER_REBASE * self.world.flights.len() as u64).min(1 << 31) as u32;
        if self.world.growth.is_zero() { interval } else { u32::MAX }
    }

    /// Rebases if that is due, and chooses the search anew.
    #[cold]
    fn check_up(&mut self) {
        if self.serial >= self.rebase_interval() {
            self.rebase_world();
        }
        self.restart();
    }

    /// Anchors every ball now, and moves the epoch up to now.
    #[cold]
    fn rebase_world(&mut self) {
        self.rebase_world_to(self.time());
    }

    /// The same, for an `epoch` that is now to within rounding.
    #[cold]
    fn rebase_world_to(&mut self, epoch: T) {
        let world = &mut self.world;
        (0..world.flights.len()).for_each(|ball| _ = world.anchor(ball, &self.now));
        // What the epoch cannot hold stays on the flights' clock, so no time is lost.
        self.now -= epoch.clone() - &world.epoch;
        world.epoch = epoch;
        world.flights.iter_mut().for_each(|flight| flight.time = self.now.clone());
        world.bodies.iter_mut().for_each(|body| body.changed = 0);
        world.rebase_lookout(&self.now);
        self.serial = 0;
        if world.follow_epoch() {
            self.search.index_walls(world);
        }
    }

    /// Takes up a stored run at its `epoch`.
    pub fn resume_at(&mut self, epoch: T) {
        self.world.epoch = epoch;
        if self.world.setting.has_moving_shapes() {
            self.world.build_surfaces();
            self.search.index_walls(&self.world);
        }
    }
}
