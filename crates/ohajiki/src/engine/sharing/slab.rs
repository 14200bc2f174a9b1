//! One thread's part of a run: an engine with its own balls, and copies of those round them.

use super::cuts::{Cuts, Lane, Role, Zone};
use crate::engine::event::{Cause, Event};
use crate::engine::masses::Masses;
use crate::engine::memory::{large_vec, prefetch};
use crate::engine::world::World;
use crate::engine::{Engine, Pause};
use crate::number::Real;
use crate::physics::flight::Flight;

/// Why a window cannot be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Failure {
    /// Errors from a slab's edge have reached a band.
    Disagreement,
    /// A ball has left its lane.
    Drift,
    /// Something is left to one thread: an impact of several contacts, a rebase, or a surge of events.
    Unusual,
}

/// An event, by the whole run's numbers for its balls, and what it added to the totals.
#[derive(Clone, Debug)]
pub(super) struct Entry<T> {
    pub event: Event<T>,
    /// The kinetic integrals of the flights that it ended. At a wall only the first counts.
    pub kinetic: [T; 2],
    /// Its virial if it is between balls, and else its impulse on the room's boundary.
    pub push: T,
}

/// A ball in a band, its partner in an event or else itself, and its flight after that.
type Witness<T, const D: usize> = (u32, u32, Flight<T, D>);

#[derive(Clone, Debug)]
pub(super) struct Slab<T, const D: usize> {
    pub engine: Engine<T, D>,
    /// Each ball's number in the whole run. They are in order, so ties fall as they do there.
    pub numbers: Vec<u32>,
    pub roles: Vec<Role>,
    axis: usize,
    lanes: [Lane; 3],
    /// The last window's events, if the first of their balls is this slab's own.
    pub entries: Vec<Entry<T>>,
    /// All that happened then in the low band and in the high one.
    pub bands: [Vec<Witness<T, D>>; 2],
    pub failure: Option<Failure>,
}

impl<T: Real, const D: usize> Slab<T, D> {
    pub fn new(whole: &Engine<T, D>, cuts: &Cuts, slab: usize) -> Self {
        let count = cuts.members(slab).count();
        let mut members = (large_vec(count), large_vec(count));
        members.extend(cuts.members(slab));
        let (numbers, roles): (Vec<u32>, Vec<Role>) = members;
        let mut world = World::new(whole.world.setting.clone(), whole.world.digits, None);
        (world.flights, world.bodies) = (large_vec(count), large_vec(count));
        world.masses = Masses::with_capacity(count);
        for ball in numbers.iter().map(|&ball| ball as usize) {
            world.masses.insert(world.flights.len(), whole.world.masses.of(ball).clone());
            world.flights.push(whole.world.flights[ball].clone());
            world.bodies.push(whole.world.bodies[ball].clone());
        }
        world.bodies.iter_mut().for_each(|body| body.changed = 0);
        world.epoch = whole.world.epoch.clone();
        let mut engine = Engine::new(world, whole.now.clone(), 1.0);
        engine.search.level = whole.search.level;
        engine.restart();
        let (axis, lanes, bands) = (cuts.axis, cuts.lanes(slab), [Vec::new(), Vec::new()]);
        let entries = large_vec(2 * count);
        Self { engine, numbers, roles, axis, lanes, entries, bands, failure: None }
    }

    /// Runs from the flights of the `whole` at `now` until `end` on the scene's clock, in at most `most` physical events.
    pub fn run(&mut self, whole: &World<T, D>, now: &T, end: &T, most: f64) {
        self.entries.clear();
        self.bands.iter_mut().for_each(Vec::clear);
        self.correct_copies(whole, now);
        let most = self.engine.serial.saturating_add(most as u32).min(self.engine.rebase_interval() - 1);
        self.failure = self.follow(now, end, most).err();
        self.renumber();
    }

    /// Gives the copies that went wrong in the last window their true flights.
    fn correct_copies(&mut self, whole: &World<T, D>, now: &T) {
        let engine = &mut self.engine;
        (engine.serial, engine.now) = (engine.serial + 1, engine.now.clone().greater(now.clone()));
        let mut wrong = Vec::new();
        for ball in (0..self.roles.len()).filter(|&ball| self.roles[ball].zone == Zone::Outside) {
            let truth = &whole.flights[self.numbers[ball] as usize];
            if engine.world.flights[ball] != *truth {
                (engine.world.flights[ball], engine.world.bodies[ball].changed) =
                    (truth.clone(), engine.serial);
                wrong.push(ball);
            }
        }
        for ball in wrong {
            let position = engine.world.flights[ball].position_at(&engine.now).to_f64();
            let prediction = engine.predict_next(ball, ball, !engine.search.is_in_shell(ball, position));
            engine.schedule(ball, prediction);
        }
    }

    /// Steps the engine from event to event, until `end`. Its count of physical events must stay below `most`.
    fn follow(&mut self, start: &T, end: &T, most: u32) -> Result<(), Failure> {
        let mut pause = self.engine.run(end, u64::MAX, self.engine.work);
        while let (Ok(Pause::Work), Some(event)) = (&pause, self.engine.calendar.first()) {
            if event.cause.unpack() == Cause::Shell {
                pause = self.engine.run(end, u64::MAX, self.engine.work + 1);
                continue;
            }
            if self.engine.serial >= most {
                return Err(Failure::Unusual);
            }
            let [a, b] = event.balls(self.roles.len());
            let (balls, due) = ([a.min(b), a.max(b)], event.due.greater(self.engine.now.clone()));
            // The roles arrive in the cache while the event is resolved.
            balls.into_iter().for_each(|ball| prefetch(self.roles.as_ptr().wrapping_add(ball)));
            let moves = balls.map(|ball| self.move_between(ball, start, &due));
            let kinetic = balls.map(|ball| self.engine.world.kinetic_integral(ball, &due, None));
            pause = self.engine.run(end, u64::MAX, self.engine.work + 1);
            let zones = balls.map(|ball| self.roles[ball].zone);
            let is_trespass = zones.contains(&Zone::Inside) & zones.contains(&Zone::Outside);
            if is_trespass || !(self.keeps_lane(balls[0], moves[0]) && self.keeps_lane(balls[1], moves[1])) {
                return Err(Failure::Drift);
            }
            self.write_down(due, balls, kinetic);
        }
        if !matches!(pause, Ok(Pause::Done)) || !self.engine.cluster.members.is_empty() {
            return Err(Failure::Unusual);
        }
        let end = end.clone() - &self.engine.world.epoch;
        (0..self.roles.len())
            .all(|ball| self.keeps_lane(ball, self.move_between(ball, start, &end)))
            .then_some(())
            .ok_or(Failure::Drift)
    }

    /// Where along the axis a ball's present flight is at `start`, or when it begins, and how far it goes by `end`.
    #[inline(always)]
    fn move_between(&self, ball: usize, start: &T, end: &T) -> [f64; 2] {
        let Flight { position, velocity, time, .. } = &self.engine.world.flights[ball];
        let (speed, anchor) = (velocity[self.axis].to_f64(), time.to_f64());
        let start = anchor.greater(start.to_f64());
        [position[self.axis].to_f64() + speed * (start - anchor), speed * (end.to_f64() - start)]
    }

    #[inline(always)]
    fn keeps_lane(&self, ball: usize, [place, displacement]: [f64; 2]) -> bool {
        self.lanes.get(self.roles[ball].zone as usize).is_none_or(|lane| lane.holds(place, displacement))
    }

    /// Notes the event that has just been resolved. Its two `balls` are the same if it was with a wall.
    #[inline(always)]
    fn write_down(&mut self, due: T, balls: [usize; 2], kinetic: [T; 2]) {
        let ([first, second], world) = (balls, &mut self.engine.world);
        let (total, cause) = if first == second {
            (&mut world.totals.side_impulse, Cause::Wall)
        } else {
            (&mut world.totals.virial, Cause::Ball(second))
        };
        let push = std::mem::replace(total, T::zero());
        if self.roles[first].is_own {
            self.entries.push(Entry {
                event: Event { due, ball: first as u32, cause: cause.pack() },
                kinetic,
                push,
            });
        }
        for (ball, partner) in [(first, second), (second, first)] {
            if let Some(band) = self.bands.get_mut(self.roles[ball].zone as usize) {
                band.push((self.numbers[ball], self.numbers[partner], world.flights[ball].clone()));
            }
        }
    }

    /// Gives the entries the whole run's numbers for their balls. In a loop of their own, the loads overlap.
    fn renumber(&mut self) {
        for Entry { event, .. } in &mut self.entries {
            event.ball = self.numbers[event.ball as usize];
            if let Some(other) = event.cause.partner(self.numbers.len()) {
                event.cause = Cause::Ball(self.numbers[other] as usize).pack();
            }
        }
    }
}
