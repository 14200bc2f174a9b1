//! Shares one run among threads, with the same bits as on one.
//!
//! The box is [cut](cuts) into slabs that overlap. Each [`Slab`] is an ordinary engine, and they all run through the
//! same short window of time without talking. What is wrong at a slab's open edges spreads inward only so fast. If every
//! two neighbours agree on all events in the band round their cut, each is right about its own balls, and the window
//! is [merged](merge) into the whole. If not, the window is tried again with a wider overlap.

mod cuts;
mod merge;
mod slab;

use self::cuts::{Cuts, Widths};
use self::slab::{Failure, Slab};
use super::calendar::Calendar;
use super::world::World;
use super::{Engine, Fault, Pause};
use crate::number::Real;
use crate::parallel::each_in_parallel;

/// A width that has proved too narrow is multiplied by this.
const WIDENING: f64 = 1.25;

/// Balls diffuse, so the cuts must be made anew now and then. If that is needed within so many windows, the bands are too narrow.
const LEAST_WINDOWS: u32 = 32;

/// A window is given up once it has this many times the events that were expected.
const SURGE: f64 = 3.0;

/// The rate is too unsteady to cut the box by if it has grown this many times since it was last seen.
const CLIMB: f64 = 1.5;

/// Every window looks at every ball, so one with fewer events than this for each ball is too short to pay.
const SHORT: f64 = 1.0 / 16.0;

/// After so many short windows in a row the run takes one thread.
const MOST_SHORT: u32 = 4;

/// A stretch on one thread doubles at most so often.
const MOST_RETREATS: u32 = 12;

/// The threads of a run, and what it has learnt about sharing.
#[derive(Clone, Debug)]
pub(crate) struct Sharing<T, const D: usize> {
    pub threads: usize,
    /// No slab has fewer balls of its own, or is narrower than so many of its margins.
    least_balls: usize,
    least_margins: f64,
    /// The slabs' bookkeeping, and waiting for the slowest of them, would use up a smaller ideal gain.
    least_gain: f64,
    /// The physical events for each ball in one window.
    window: f64,
    widths: Widths,
    slabs: Vec<Slab<T, D>>,
    /// Whether the whole engine has given up its search and its calendar.
    is_bare: bool,
    /// The time on the scene's clock that the slabs have reached, and the windows since they were cut.
    reached: T,
    windows: u32,
    short_windows: u32,
    /// The physical events in a unit of time, as last seen.
    rate: f64,
    /// The run keeps to one thread until it has had this many collisions. It began to at this time and count.
    alone_until: u64,
    alone_since: Option<(f64, u64)>,
    /// How often in a row it has had to. Each time it waits twice as long.
    retreats: u32,
    pub tally: Tally,
}

/// How a run has been shared.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The events in windows that were used.
    pub shared_events: u64,
    /// The windows in which two slabs disagreed.
    pub disagreements: u64,
    /// Those in which a ball left its lane.
    pub drifts: u64,
    /// Those that were left to one thread.
    pub unusual: u64,
}

impl Tally {
    fn count(&mut self, failure: Failure) {
        match failure {
            Failure::Disagreement => self.disagreements += 1,
            Failure::Drift => self.drifts += 1,
            Failure::Unusual => self.unusual += 1,
        }
    }
}

impl<T: Real, const D: usize> Sharing<T, D> {
    pub fn new(threads: usize) -> Self {
        Self {
            threads,
            least_balls: 10_000,
            least_margins: 3.0,
            least_gain: 1.5,
            window: if D == 2 { 1.0 } else { 0.6 },
            // A wide band costs disks little, and lets them drift for long before the box must be cut anew.
            widths: if D == 2 { Widths { band: 3.0, depth: 8.0 } } else { Widths { band: 1.0, depth: 5.5 } },
            slabs: Vec::new(),
            is_bare: false,
            reached: T::zero(),
            windows: 0,
            short_windows: 0,
            rate: 0.0,
            alone_until: 0,
            alone_since: None,
            retreats: 0,
            tally: Tally::default(),
        }
    }

    /// For tests: it shares even a small gas, and its first windows are bound to fail.
    pub fn with_thin_margins(threads: usize, window: f64) -> Self {
        let widths = Widths { band: 0.5, depth: 0.5 };
        Self { least_balls: 20, least_margins: 0.5, least_gain: 0.0, window, widths, ..Self::new(threads) }
    }

    /// Does what [`Engine::run`] does, but a window is never cut short for `work`.
    #[inline(never)]
    pub fn run(
        &mut self,
        engine: &mut Engine<T, D>,
        until: &T,
        collisions: u64,
        work: u64,
    ) -> Result<Pause, Fault> {
        if !T::IS_F64 || engine.world.flights.len() < 2 * self.least_balls || !is_plain_gas(&engine.world) {
            self.end(engine);
            return engine.run(until, collisions, work);
        }
        loop {
            let done = engine.world.collisions();
            if done >= collisions {
                return Ok(Pause::Collisions);
            }
            if self.alone_since.is_some() {
                let pause = engine.run(until, collisions.min(self.alone_until), work)?;
                if pause != Pause::Collisions || engine.world.collisions() >= collisions {
                    return Ok(pause);
                }
                self.measure_rate(engine);
            } else if engine.work >= work {
                return Ok(Pause::Work);
            } else if self.try_window(engine, until, collisions - done) {
                return Ok(Pause::Done);
            }
        }
    }

    /// Drops the slabs, and makes the whole engine fit to go on by itself.
    pub fn end(&mut self, engine: &mut Engine<T, D>) {
        self.slabs.clear();
        if std::mem::take(&mut self.is_bare) {
            engine.restart();
        }
    }

    /// Goes on with one thread for a while.
    fn retreat(&mut self, engine: &mut Engine<T, D>) {
        self.end(engine);
        let (done, stretch) = (engine.world.collisions(), engine.world.flights.len() as u64 / 8 + 1);
        self.alone_until = done.saturating_add(stretch << self.retreats);
        self.alone_since = Some((engine.time().to_f64(), done));
        (self.retreats, self.short_windows) = ((self.retreats + 1).min(MOST_RETREATS), 0);
    }

    /// Ends a stretch on one thread. Another follows if the rate is still climbing, as it does after a start on a lattice.
    fn measure_rate(&mut self, engine: &mut Engine<T, D>) {
        if let Some((time, done)) = self.alone_since.take() {
            let rate = (engine.world.collisions() - done) as f64 / (engine.time().to_f64() - time);
            if rate > CLIMB * std::mem::replace(&mut self.rate, rate) {
                self.retreat(engine);
            }
        }
    }

    /// Tries one window of fewer than `collisions`, or else retreats. It says whether the run has reached `until`.
    fn try_window(&mut self, engine: &mut Engine<T, D>, until: &T, collisions: u64) -> bool {
        // The event that ends the budget, or that is followed by a rebase, is left to the whole engine.
        let most = collisions.min(engine.rebase_interval().saturating_sub(engine.serial).into());
        let balls = engine.world.flights.len() as f64;
        let start = if self.slabs.is_empty() { engine.time() } else { self.reached.clone() };
        let wanted = (self.window * balls).min(most as f64 / 2.0);
        let span = (wanted / self.rate).min((until.clone() - &start).to_f64());
        let expected = span * self.rate;
        self.short_windows = if expected >= SHORT * balls { 0 } else { self.short_windows + 1 };
        let may_be_short = if self.slabs.is_empty() { 0 } else { MOST_SHORT };
        if !span.is_finite() || self.short_windows > may_be_short || !self.cut(engine) {
            self.retreat(engine);
            return false;
        }
        let end = if span < wanted / self.rate { until.clone() } else { T::from_f64(span, 0) + &start };
        let end = end.lesser(until.clone());
        match self.run_slabs(&engine.world, [&engine.now, &end], SURGE * expected.max(SHORT * balls), most) {
            Ok(events) => {
                merge::merge(engine, &self.slabs);
                if self.short_windows == 0 {
                    self.rate = events as f64 / span;
                }
                self.windows += 1;
                self.retreats = if self.windows > LEAST_WINDOWS { 0 } else { self.retreats };
                self.reached = end;
                self.tally.shared_events += events;
                self.reached == *until
            }
            Err(failure) => {
                self.tally.count(failure);
                self.slabs.clear();
                match failure {
                    Failure::Disagreement => self.widths.depth *= WIDENING,
                    Failure::Drift if self.windows < LEAST_WINDOWS => self.widths.band *= WIDENING,
                    Failure::Drift => {}
                    Failure::Unusual => self.retreat(engine),
                }
                false
            }
        }
    }

    /// Cuts the box into slabs, unless it is cut already. It says whether there are any.
    fn cut(&mut self, engine: &mut Engine<T, D>) -> bool {
        if self.slabs.is_empty() {
            let most = self.threads.min(engine.world.flights.len() / self.least_balls);
            let cuts = Cuts::new(&engine.world, &engine.now, self.widths, most, self.least_margins);
            let Some(cuts) = cuts.filter(|cuts| cuts.ideal_gain() >= self.least_gain) else { return false };
            // The slabs need their memory.
            engine.search.index_walls(&engine.world);
            (engine.calendar, self.is_bare) = (Calendar::new(), true);
            let mut slabs = vec![None; cuts.count()];
            each_in_parallel(&mut slabs, |k, slab| *slab = Some(Slab::new(engine, &cuts, k)));
            (self.slabs, self.windows) = (slabs.into_iter().flatten().collect(), 0);
        }
        true
    }

    /// Runs every slab from `now` to `end`. Returns the count of true events, which must be less than `most`.
    fn run_slabs(
        &mut self,
        whole: &World<T, D>,
        [now, end]: [&T; 2],
        surge: f64,
        most: u64,
    ) -> Result<u64, Failure> {
        // The events may all be in one slab, and some of them are not its own.
        each_in_parallel(&mut self.slabs, |_, slab| slab.run(whole, now, end, 2.0 * surge));
        self.slabs.iter().try_for_each(|slab| slab.failure.map_or(Ok(()), Err))?;
        let events = self.slabs.iter().map(|slab| slab.entries.len() as u64).sum();
        let mut neighbours = self.slabs.iter().zip(self.slabs.iter().cycle().skip(1));
        if events >= most || events as f64 > surge {
            Err(Failure::Unusual)
        } else if neighbours.any(|(lower, upper)| lower.bands[1] != upper.bands[0]) {
            Err(Failure::Disagreement)
        } else {
            Ok(events)
        }
    }
}

/// Whether balls fly straight in a box, and an event changes only their flights and the totals that [`merge`] knows.
fn is_plain_gas<T: Real, const D: usize>(world: &World<T, D>) -> bool {
    let setting = &world.setting;
    setting.bounds.is_some()
        && setting.thermostat.is_none()
        && setting.bonds.is_empty()
        && setting.pairs.is_empty()
        && !(world.is_bent() || world.has_spin || setting.has_moving_shapes() || world.ledger.is_kept())
        && world.sensors.is_none()
        && world.surfaces.iter().all(|surface| surface.heat.is_none())
}
