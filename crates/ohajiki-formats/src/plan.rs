//! What to do with a run: when to stop, and what to write on the way.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ohajiki::signal::Ticks;
use ohajiki::{Budget, Decimal, Real, Stop};
use serde::{Deserialize, Serialize};

use crate::choice::{Arithmetic, Method};
use crate::error::Error;
use crate::log::Logs;
use crate::number::Number;
use crate::observer::{Observer, Progress};
use crate::report::Stopped;
use crate::run::Run;
use crate::samples::Samples;
use crate::scene::Document;
use crate::slicer::Slicer;
use crate::source::Source;
use crate::{auto, checkpoint, measured, output, results, scene};

const MAX_TIME: f64 = 1e50;
const MAX_STEPS: f64 = 1e12;
const MAX_SAMPLES: f64 = 1e9;
const MAX_PER_DECADE: u32 = 1000;
const CHECKPOINT_SECONDS: f64 = 300.0;

/// The options of `ohajiki run`. A time is a number or an expression, on the scene's clock.
///
/// ```
/// use ohajiki_formats::{Plan, Source};
///
/// let mut plan = Plan::default();
/// plan.until = Some("100".into());
/// let mut run = plan.start(&Source::open("galperin")?, &mut ())?;
/// plan.drive(&mut run, &mut ())?;
/// assert_eq!(run.collision_count(), 3141);
/// # Ok::<(), ohajiki_formats::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Plan {
    /// When to stop, if not at the scene's `duration`.
    pub until: Option<String>,
    /// Stop sooner, once the run has had this many collisions in all.
    pub max_collisions: Option<u64>,
    /// When averages start.
    pub warm_up: Option<String>,
    /// What to measure from then on, besides the pressure: `diffusion`, `rdf` and `speeds`.
    pub measure: Vec<String>,
    /// The significant digits that `auto` must get right, if not 15.
    pub digits: Option<u32>,
    /// The time between samples. For a trajectory or a series, it is otherwise a hundredth of the run.
    pub every: Option<String>,
    /// In place of `every`: this many samples for each factor of ten in time.
    pub per_decade: Option<u32>,
    /// The power of ten that `per_decade` starts at. It is chosen once, and kept when a run is resumed.
    first_decade: Option<i32>,
    /// A table of every collision.
    pub events: Option<PathBuf>,
    /// Every ball at each sample.
    pub trajectory: Option<PathBuf>,
    /// A table of the totals at each sample.
    pub series: Option<PathBuf>,
    /// A folder for the measurements, as tables and plots.
    pub results: Option<PathBuf>,
    /// The final state, as a scene.
    pub save: Option<PathBuf>,
    /// A file to resume from, which is written at the start, at intervals and at the end.
    pub checkpoint: Option<PathBuf>,
    /// The seconds between checkpoints, if not 300.
    pub checkpoint_every: Option<f64>,
}

impl Plan {
    /// Starts `source`. If its arithmetic is `auto`, trial runs to this plan's end first find the precision.
    pub fn start(&self, source: &Source, observer: &mut dyn Observer) -> Result<Run, Error> {
        let document = Document::parse(source)?;
        match document.arithmetic()? {
            Arithmetic::Auto => auto::settle(source, self, observer).map(|pair| pair.coarse),
            _ => Run::of(&document),
        }
    }

    /// Advances `run` to this plan's end and writes its files. Logs that `run` wrote before are continued.
    pub fn drive(&self, run: &mut Run, observer: &mut dyn Observer) -> Result<Stopped, Error> {
        let until = self.end(run)?;
        let plan = self.settled(run, &until)?;
        let mut driver = Driver {
            samples: plan.samples(run, &until)?,
            interval: plan.interval()?,
            logs: Logs::open(&plan, run)?,
            plan: &plan,
            until,
        };
        let outcome = driver.drive(run, observer);
        let flushed = driver.logs.flush();
        let stopped = outcome.and_then(|stopped| flushed.map(|()| stopped))?;
        run.stopped_by = Some(stopped);
        driver.commit(run)?;
        if let Some(path) = &self.save {
            output::write_whole(path, |out| run.write_scene(out))?;
        }
        self.results.iter().try_for_each(|folder| results::write(folder, run))?;
        Ok(stopped)
    }

    /// The files that it writes.
    pub fn outputs(&self) -> Vec<&Path> {
        let all = [&self.events, &self.trajectory, &self.series, &self.save, &self.checkpoint];
        all.into_iter().flatten().map(PathBuf::as_path).collect()
    }

    pub(crate) fn outputs_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [
            &mut self.events,
            &mut self.trajectory,
            &mut self.series,
            &mut self.results,
            &mut self.save,
            &mut self.checkpoint,
        ]
        .into_iter()
        .flatten()
    }

    /// The plan that stops where this one does, and does nothing else.
    pub(crate) fn bare(&self) -> Self {
        Self { until: self.until.clone(), max_collisions: self.max_collisions, ..Self::default() }
    }

    /// The time at which it stops `run`, which is infinite if only a count of collisions does.
    pub fn end(&self, run: &Run) -> Result<Number, Error> {
        let until = match (&self.until, run.duration()) {
            (Some(until), _) => run.core.round(&time(until, "--until", run)?.into()),
            (None, Some(duration)) => duration,
            (None, None) => f64::INFINITY.into(),
        };
        if !until.is_finite() && self.max_collisions.is_none() {
            return Err(Error::input(
                "how long should it run? Give --until T, or put a `duration` in the scene",
            ));
        }
        if until < run.time() {
            return Err(Error::input(format!(
                "the run is at time {} already: give a later --until",
                run.time()
            )));
        }
        if until.is_finite() && until.to_f64() > MAX_TIME {
            return Err(Error::input(
                "a run ends by time 1e50: give an earlier --until, or choose larger units",
            ));
        }
        let steps = (until.to_f64() - run.time().to_f64()) / run.dt().to_f64();
        if run.method() != Method::Event && self.max_collisions.is_none() && steps > MAX_STEPS {
            return Err(Error::input("that is more than 1e12 steps: shorten --until, or lengthen --dt"));
        }
        Ok(until)
    }

    /// Checks this plan against `run`, starts its warm-up, and fills in the defaults that depend on `until`.
    fn settled(&self, run: &mut Run, until: &Number) -> Result<Self, Error> {
        let measures = measured::measures(&self.measure).map_err(|error| error.in_file("--measure"))?;
        let results = self.results.as_deref().map(results::prepare).transpose()?.unwrap_or_default();
        let outputs = self.outputs().into_iter().chain(results.iter().map(PathBuf::as_path));
        output::check_outputs(&outputs.collect::<Vec<_>>(), &run.inputs)?;
        if let Some(text) = &self.warm_up {
            let start = run.core.round(&time(text, "--warm-up", run)?.into());
            if start > *until && self.checkpoint.is_none() {
                let message =
                    format!("the run ends at time {until}, before its warm-up does: give a later --until");
                return Err(Error::input(message).in_file(format_args!("--warm-up {text}")));
            }
            run.core.average_from(&start).map_err(|error| error.in_file(format_args!("--warm-up {text}")))?;
        }
        run.core.measure(&measures).map_err(|error| error.in_file("--measure"))?;
        let mut plan = self.clone();
        if self.per_decade.is_some() {
            let last_decade = libm::log10(until.to_f64()).floor().clamp(-50.0, 0.0) as i32;
            plan.first_decade.get_or_insert(last_decade - 3);
        } else if self.every.is_none() && (self.trajectory.is_some() || self.series.is_some()) {
            if !until.is_finite() {
                return Err(Error::input(
                    "how often should it be sampled? Give --every DT or --per-decade N",
                ));
            }
            let until = until.to_decimal();
            plan.every =
                Some(if until.is_zero() { "1".into() } else { (until / Decimal::int(100)).to_string() });
        }
        Ok(plan)
    }

    fn samples(&self, run: &Run, until: &Number) -> Result<Option<Samples>, Error> {
        match (&self.every, self.per_decade) {
            (None, None) => Ok(None),
            (Some(_), Some(_)) => {
                Err(Error::input("--per-decade takes the place of --every: give one of them"))
            }
            (Some(text), None) => {
                let every = time(text, "--every", run)?;
                let refuse = |message| Error::input(message).in_file(format_args!("--every {text}"));
                let count = (until.to_f64() - run.time().to_f64()) / every.to_f64();
                let ticks = Ticks::every(every).map_err(|_| refuse("give a time from 1e-50 to 1e50"))?;
                if until.is_finite() && count > MAX_SAMPLES {
                    return Err(refuse("that makes more than a billion samples: give a longer time"));
                }
                Ok(Some(Samples::Even(ticks)))
            }
            (None, Some(count @ 1..=MAX_PER_DECADE)) => {
                let per_decade = i64::from(count);
                Ok(Some(Samples::Decades {
                    per_decade,
                    next: i64::from(self.first_decade.unwrap_or(0)) * per_decade,
                }))
            }
            (None, Some(_)) => {
                Err(Error::input(format!("give a count from 1 to {MAX_PER_DECADE}")).in_file("--per-decade"))
            }
        }
    }

    /// The time between checkpoints.
    fn interval(&self) -> Result<Duration, Error> {
        let refuse = |message| Error::input(message).in_file("--checkpoint-every");
        if self.checkpoint_every.is_some() && self.checkpoint.is_none() {
            return Err(refuse("there is no file to write to: add --checkpoint FILE"));
        }
        Duration::try_from_secs_f64(self.checkpoint_every.unwrap_or(CHECKPOINT_SECONDS))
            .map_err(|_| refuse("give a count of seconds, 0 or more"))
    }
}

/// The value of an option, with digits to spare, so that three times "1/3" rounds to 1 in `run`'s arithmetic.
pub(crate) fn time(text: &str, option: &str, run: &Run) -> Result<Decimal, Error> {
    let refuse =
        |message: &str| Error::input(format!("this {message}")).in_file(format_args!("{option} {text}"));
    let value: Decimal = scene::evaluate(text, run.arithmetic().digits() + 20, &|_| None)
        .map_err(|fault| refuse(&fault.message(&[])))?;
    if value < Decimal::zero() {
        return Err(refuse("is negative: give 0 or more"));
    }
    Ok(value)
}

/// A plan at work.
struct Driver<'a> {
    plan: &'a Plan,
    until: Number,
    samples: Option<Samples>,
    interval: Duration,
    logs: Logs,
}

impl Driver<'_> {
    fn drive(&mut self, run: &mut Run, observer: &mut dyn Observer) -> Result<Stopped, Error> {
        let most = self.plan.max_collisions.unwrap_or(u64::MAX);
        let budget = Budget::default()
            .with_collisions(most)
            .with_record(self.plan.events.is_some() || observer.wants_collisions());
        let mut sample = self.next_sample(run);
        let mut slicer = Slicer::new();
        self.commit(run)?;
        let mut committed = Instant::now();
        loop {
            let stop = slicer.advance(run, sample.as_ref().unwrap_or(&self.until), budget)?;
            self.logs.collisions(run)?;
            if observer.wants_collisions() {
                observer.collisions(run)?;
            }
            match stop {
                Stop::Collisions => return Ok(Stopped::MaxCollisions),
                Stop::Until if sample.is_none() => return Ok(Stopped::Until),
                Stop::Until => {
                    self.logs.sample(run)?;
                    observer.sample(run)?;
                    run.written.last_sample = sample;
                    // No collision is left to end the run, so its samples would go on for ever.
                    if !self.until.is_finite() && run.is_at_rest() {
                        return Ok(Stopped::Until);
                    }
                    sample = self.next_sample(run);
                }
                _ => {}
            }
            if !slicer.is_pause_due() {
                continue;
            }
            self.logs.flush()?;
            let fraction =
                (run.time().to_f64() / self.until.to_f64()).max(run.collision_count() as f64 / most as f64);
            if observer.pause(&Progress { stage: Progress::RUNNING, fraction: fraction.min(1.0) }).is_break()
            {
                return Ok(Stopped::Interrupt);
            }
            if self.plan.checkpoint.is_some() && committed.elapsed() >= self.interval {
                self.commit(run)?;
                committed = Instant::now();
            }
        }
    }

    fn next_sample(&mut self, run: &Run) -> Option<Number> {
        self.samples.as_mut().map(|samples| samples.upcoming(run)).filter(|time| *time <= self.until)
    }

    /// The logs reach the disk first, so a checkpoint never counts on a row that a crash could lose.
    fn commit(&mut self, run: &mut Run) -> Result<(), Error> {
        self.logs.commit(run)?;
        self.plan.checkpoint.iter().try_for_each(|path| checkpoint::write(path, run, self.plan))
    }
}
