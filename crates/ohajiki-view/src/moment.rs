//! The state at one time. A clone goes on with the same bits, which is what makes rewinding exact.

use std::sync::Arc;

use ohajiki::Budget;
use ohajiki_render::{Frame, live};
use ohajiki_run::{Driver, Follower, Run, Stopped};
use ohajiki_scene::{Arithmetic, Error, Method, Number, Source};

use crate::action::{BallChange, Verb};
use crate::counters::Counters;
use crate::frames::frame;
use crate::impact::Impact;
use crate::limits::{self, decimal_digits};
use crate::pushing::{Travels, push};

/// The most events in a slice. A run holds its last slice's collisions, and so does every clone of it.
const SLICE_EVENTS: u64 = 512;

#[derive(Clone)]
pub struct Moment {
    /// On the timeline's clock.
    pub time: f64,
    /// Each action starts a new run, whose own clock reads 0 at the time `origin`, after `counted` collisions.
    pub run: Run,
    pub origin: f64,
    counted: u64,
    /// The true run, if it is wanted. It may lag behind.
    pub ghost: Option<Run>,
    pub impact: Option<Impact>,
    /// Whether the run has failed here, so that nothing can follow.
    pub has_failed: bool,
    /// How many actions are behind it.
    pub done: usize,
    /// The numbers that balls had when they were removed, in order of time.
    removed: Vec<usize>,
    /// Once an action may have changed them: the colours that the balls had.
    pub colors: Option<Arc<[[u8; 4]]>>,
    pub travels: Travels,
    pub counters: Counters,
}

impl Moment {
    /// The start of `source`. `ghost` says whether to make the true run too; by default, for all but the usual way to run.
    pub fn start(source: &Source, ghost: Option<bool>) -> Result<Self, Error> {
        let run = limits::start(source)?;
        let is_usual = run.method() == Method::Event && run.arithmetic() == Arithmetic::F64;
        // The ghost is an aid: a scene that is too heavy for it is shown without.
        let truth = source.clone().with_method(Method::Event).with_arithmetic(true_arithmetic(&run));
        let ghost = ghost.unwrap_or(!is_usual).then(|| limits::start(&truth).ok()).flatten();
        Ok(Self {
            time: 0.0,
            run,
            origin: 0.0,
            counted: 0,
            ghost,
            impact: None,
            has_failed: false,
            done: 0,
            removed: Vec::new(),
            colors: None,
            travels: Travels::default(),
            counters: Counters::default(),
        })
    }

    /// The moment just after `change`.
    ///
    /// Going by way of text keeps every digit, works for every method, and gets the checks that a scene file gets.
    pub fn after(&self, change: &BallChange) -> Result<Self, Error> {
        if change.verb == Verb::Shoot && !self.run.is_at_rest() {
            return Err(Error::input(match self.run.setting::<3>().has_moving_shapes() {
                true => {
                    "a shot must wait until the balls and the shapes have stopped, and a shake never does"
                }
                false => "a shot must wait until the balls have stopped",
            }));
        }
        let text = change.applied_to(&self.run.scene_text(), self.run.dimensions())?;
        let mut next = Self::start(&Source::from_text("scene", text), Some(self.ghost.is_some()))?;
        // What cannot be measured any more is explained in its panel.
        _ = next.run.measure(self.run.measures());
        if change.verb == Verb::Push {
            [&mut next.run]
                .into_iter()
                .chain(&mut next.ghost)
                .try_for_each(|run| push(run, &change.values))?;
        }
        let count = self.run.ball_count() + usize::from(change.verb == Verb::Add);
        if next.run.ball_count() + usize::from(change.verb == Verb::Remove) != count {
            return Err(Error::input("a change on the way is for one ball, so it cannot have a `repeat`"));
        }
        let mut removed = self.removed.clone();
        let mut colors = self.colors.as_deref().map_or_else(|| live::colors(&self.frame()), Vec::from);
        match change.verb {
            Verb::Add => colors.extend(live::colors(&next.frame()).pop()),
            Verb::Remove => {
                colors.remove(change.ball);
                removed.push(change.ball);
            }
            Verb::Set if change.values.contains_key("color") => {
                colors[change.ball] = live::colors(&next.frame())[change.ball]
            }
            Verb::Set | Verb::Shoot | Verb::Push => {}
        }
        Ok(Self {
            time: self.time,
            origin: self.time,
            counted: self.collisions(),
            impact: self.impact.as_ref().map(Impact::without_balls),
            done: self.done,
            removed,
            colors: Some(colors.into()),
            travels: self.travels.after(&self.run),
            counters: self.counters.after(&self.run),
            ..next
        })
    }

    pub fn collisions(&self) -> u64 {
        self.counted + self.run.collision_count()
    }

    /// The number that `ball` had at the start. One that was added since gets a number past all of those.
    pub fn first_number(&self, ball: usize) -> usize {
        self.removed.iter().rfold(ball, |ball, &gone| ball + usize::from(ball >= gone))
    }

    pub fn frame(&self) -> Frame {
        frame(&self.run, self.time)
            .with_collisions(self.collisions())
            .with_crossings(self.counters.crossings(&self.run))
    }

    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        let parts = SLICE_EVENTS as usize + self.run.ball_count() + self.run.setting::<3>().walls.len();
        let runs = [&self.run].into_iter().chain(&self.ghost);
        runs.map(|run| parts * (500 + 1000 * run.measures().len() + 10 * decimal_digits(run.arithmetic())))
            .sum()
    }

    /// Runs on to `time`, or to the instant that brings the collisions to `count`, for as long as `goes_on`.
    pub fn advance(
        &mut self,
        driver: &mut Driver,
        time: f64,
        count: u64,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Stopped, Error> {
        // Standing on a collision, the run's clock has more digits than `time`, and must not be moved off it.
        let until = if time > self.time { self.on_own_clock(time) } else { self.run.time() };
        let stopped = self.drive(driver, &until, count, goes_on);
        self.time = match stopped {
            Ok(Stopped::Until) => time,
            _ => time.min(self.origin + self.run.time().to_f64()),
        }
        .max(self.time);
        if self.collisions() < count {
            return stopped;
        }
        stopped.and_then(|_| self.finish_instant(driver, self.run.time()))?;
        self.time = self.impact.as_ref().map_or(self.time, |impact| impact.time);
        Ok(Stopped::MaxCollisions)
    }

    /// Goes to the last collision that comes `within` so long after the present, if there is one.
    ///
    /// A time with few digits may name a collision and yet fall just short of it. The result depends only on
    /// `self.time`, and not on the way here.
    pub fn snap_to_collision(&mut self, driver: &mut Driver, within: f64) -> Result<(), Error> {
        let (time, end) = (self.time, self.on_own_clock(self.time + within));
        self.finish_instant(driver, self.on_own_clock(time))?;
        let mut ahead = self.run.clone();
        // If the run fails just ahead, that is no fault of the present.
        let _ = driver.reach(&mut ahead, &end, Budget::default(), |_| true);
        let count = self.counted + ahead.collision_count();
        if count > self.collisions() {
            self.advance(driver, time + within, count, &mut || true)?;
        }
        Ok(())
    }

    /// Runs to `until`, with every collision of that instant.
    ///
    /// The engine counts a collision that only rounding puts later as having happened. The clock is taken on to it.
    fn finish_instant(&mut self, driver: &mut Driver, until: Number) -> Result<(), Error> {
        let mut next = Some(until);
        while let Some(until) = next {
            self.drive(driver, &until, u64::MAX, &mut || true)?;
            next = self
                .impact
                .as_ref()
                .and_then(|impact| impact.instant.clone())
                .filter(|instant| *instant > until);
        }
        Ok(())
    }

    /// `time` on the run's clock, or the present if that is later.
    fn on_own_clock(&self, time: f64) -> Number {
        Some(Number::from(time - self.origin))
            .filter(|time| *time > self.run.time())
            .unwrap_or_else(|| self.run.time())
    }

    fn drive(
        &mut self,
        driver: &mut Driver,
        until: &Number,
        count: u64,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Stopped, Error> {
        let Self { run, origin, counted, impact, has_failed, .. } = self;
        let own_count = if count == u64::MAX { count } else { count.saturating_sub(*counted) };
        let budget = Budget::default()
            .with_collisions(own_count)
            .with_events(SLICE_EVENTS)
            .with_record(true)
            .without_crossings();
        let mut watch = Watch { impact, origin: *origin, counted: *counted, goes_on };
        driver.drive(run, until, budget, &mut watch).inspect_err(|_| *has_failed = true)
    }
}

/// Keeps a moment's last impact as its run goes on.
struct Watch<'a> {
    impact: &'a mut Option<Impact>,
    origin: f64,
    counted: u64,
    goes_on: &'a mut dyn FnMut() -> bool,
}

impl Follower for Watch<'_> {
    fn goes_on(&mut self, _: &mut Run) -> Result<bool, Error> {
        Ok((self.goes_on)())
    }

    fn after_slice(&mut self, run: &Run) -> Result<(), Error> {
        Impact::follow(self.impact, run, self.origin, self.counted);
        Ok(())
    }
}

/// Far more digits than `run` has. In a crowd, though, the fault of a fixed step dwarfs any rounding.
fn true_arithmetic(run: &Run) -> Arithmetic {
    match decimal_digits(run.arithmetic()) {
        0 if run.method() != Method::Event && run.ball_count() > 50 => Arithmetic::F64,
        digits => Arithmetic::Decimal(digits as u32 + 50),
    }
}
