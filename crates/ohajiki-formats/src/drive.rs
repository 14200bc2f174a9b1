//! A plan at work: it takes a run from sample to sample, and writes its files on the way.

use std::path::PathBuf;
use std::time::Duration;

use ohajiki::{Budget, Decimal, Real};
use ohajiki_run::{Driver, Follower, Kind, Observer, Progress, Run, Stopped};
use ohajiki_scene::{Error, Number};

use crate::log::Logs;
use crate::plan::Plan;
use crate::samples::Samples;
use crate::watch::system_clock;
use crate::{checkpoint, inherited, output, results};

/// The stage of a run that a plan is driving.
pub(crate) const RUNNING: &str = "running";

impl Plan {
    /// Advances `run` to this plan's end and writes its files. Logs that `run` wrote before are continued.
    pub fn drive(&self, run: &mut Run, observer: &mut dyn Observer) -> Result<Stopped, Error> {
        let until = self.end(run)?;
        let plan = self.settled(run, &until)?;
        let samples = plan.samples(run, &until)?;
        run.set_threads(self.threads.unwrap_or(1));
        let logs = [
            (Kind::Events, &plan.events),
            (Kind::Trajectory, &plan.trajectory),
            (Kind::Series, &plan.series),
        ];
        let mut job = Job {
            interval: plan.interval()?,
            logs: Logs::open(logs, run)?,
            observer,
            paused: system_clock(),
            committed: system_clock(),
            plan: &plan,
            until,
        };
        let outcome = job.run(run, samples);
        let flushed = job.logs.flush();
        let stopped = outcome.and_then(|stopped| flushed.map(|()| stopped))?;
        run.stopped_by = Some(stopped);
        job.commit(run)?;
        if let Some(path) = &self.save {
            output::write_whole(path, |out| run.write_scene(out))?;
        }
        self.results.iter().try_for_each(|folder| results::write(folder, run))?;
        if self.save.is_some() || self.results.is_some() {
            // The checkpoint came first, in case those failed. Now it must learn that they are this run's.
            inherited::remember(self, run);
            job.commit(run)?;
        }
        Ok(stopped)
    }

    /// Checks this plan against `run`, starts its warm-up, and fills in the defaults that depend on `until`.
    fn settled(&self, run: &mut Run, until: &Number) -> Result<Self, Error> {
        let measures = ohajiki_run::measures(&self.measure).map_err(|error| error.in_option("--measure"))?;
        inherited::check(self, run)?;
        let results = self.results.as_deref().map(results::prepare).transpose()?.unwrap_or_default();
        let outputs = self.outputs().into_iter().chain(results.iter().map(PathBuf::as_path));
        output::check_outputs(&outputs.collect::<Vec<_>>(), &run.inputs)?;
        if let Some(text) = &self.warm_up {
            let start = run.round(&run.option(text, "--warm-up")?.into());
            if start > *until && self.checkpoint.is_none() {
                let message =
                    format!("the run ends at time {until}, before its warm-up does: give a later --until");
                return Err(Error::naming_options(message).in_option(format_args!("--warm-up {text}")));
            }
            run.average_from(&start).map_err(|error| error.in_option(format_args!("--warm-up {text}")))?;
        }
        run.measure(&measures).map_err(|error| error.in_option("--measure"))?;
        let mut plan = self.clone();
        if self.per_decade.is_some() {
            let last_decade = libm::log10(until.to_f64()).floor().clamp(-50.0, 0.0) as i32;
            plan.first_decade.get_or_insert(last_decade - 3);
        } else if self.every.is_none() && (self.trajectory.is_some() || self.series.is_some()) {
            if !until.is_finite() {
                return Err(Error::naming_options(
                    "how often should it be sampled? Give --every DT or --per-decade N",
                ));
            }
            let until = until.to_decimal();
            plan.every =
                Some(if until.is_zero() { "1".into() } else { (until / Decimal::int(100)).to_string() });
        }
        Ok(plan)
    }
}

struct Job<'a> {
    plan: &'a Plan,
    until: Number,
    logs: Logs,
    observer: &'a mut dyn Observer,
    /// The time between checkpoints.
    interval: Duration,
    /// When the observer was last heard, and when the last checkpoint was written.
    paused: Duration,
    committed: Duration,
}

impl Job<'_> {
    fn run(&mut self, run: &mut Run, mut samples: Option<Samples>) -> Result<Stopped, Error> {
        let budget = Budget::default()
            .with_collisions(self.most_collisions())
            .with_record(self.plan.events.is_some() || self.observer.wants_collisions());
        let (mut driver, until) = (Driver::new(system_clock), self.until.clone());
        self.commit(run)?;
        self.paused = system_clock();
        while let Some(time) =
            samples.as_mut().map(|samples| samples.upcoming(run)).filter(|time| *time <= until)
        {
            match driver.drive(run, &time, budget, self)? {
                Stopped::Until => {}
                early => return Ok(early),
            }
            self.logs.sample(run)?;
            self.observer.sample(run)?;
            run.written.last_sample = Some(time);
            // No collision is left to end the run, so its samples would go on for ever.
            if !until.is_finite() && run.is_at_rest() {
                return Ok(Stopped::Until);
            }
        }
        driver.drive(run, &until, budget, self)
    }

    fn most_collisions(&self) -> u64 {
        self.plan.max_collisions.unwrap_or(u64::MAX)
    }

    /// The logs reach the disk first, so a checkpoint never counts on a row that a crash could lose.
    fn commit(&mut self, run: &mut Run) -> Result<(), Error> {
        self.logs.commit(run)?;
        self.plan.checkpoint.iter().try_for_each(|path| checkpoint::write(path, run, self.plan))?;
        self.committed = system_clock();
        Ok(())
    }
}

impl Follower for Job<'_> {
    fn goes_on(&mut self, run: &mut Run) -> Result<bool, Error> {
        if system_clock() - self.paused < Driver::SLICE {
            return Ok(true);
        }
        self.logs.flush()?;
        let fraction = (run.time().to_f64() / self.until.to_f64())
            .max(run.collision_count() as f64 / self.most_collisions() as f64);
        if self.observer.pause(&Progress::new(RUNNING, fraction.min(1.0))).is_break() {
            return Ok(false);
        }
        if self.plan.checkpoint.is_some() && system_clock() - self.committed >= self.interval {
            self.commit(run)?;
        }
        self.paused = system_clock();
        Ok(true)
    }

    fn after_slice(&mut self, run: &Run) -> Result<(), Error> {
        self.logs.collisions(run)?;
        if self.observer.wants_collisions() { self.observer.collisions(run) } else { Ok(()) }
    }
}
