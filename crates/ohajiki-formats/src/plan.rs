//! What to do with a run: when to stop, and what to write on the way.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ohajiki::Real;
use ohajiki::signal::Ticks;
use ohajiki_run::{Kind, Run};
use ohajiki_scene::{Error, Method, Number};
use serde::{Deserialize, Serialize};

use crate::samples::Samples;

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
    /// What to measure from then on, besides the pressure: each a [`Measure::name`](ohajiki::Measure::name).
    pub measure: Vec<String>,
    /// The significant digits that `auto` must get right, if not 15.
    pub digits: Option<u32>,
    /// The time between samples. For a trajectory or a series, it is otherwise a hundredth of the run.
    pub every: Option<String>,
    /// In place of `every`: this many samples for each factor of ten in time.
    pub per_decade: Option<u32>,
    /// The power of ten that `per_decade` starts at. It is chosen once, and kept when a run is resumed.
    pub(crate) first_decade: Option<i32>,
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
    /// The most threads that a large gas may take, if not 1; 0 is one for each core. No result depends on it, and no checkpoint has it.
    #[serde(skip_serializing)]
    pub threads: Option<usize>,
    /// By option, the files that a checkpoint named and the user did not. They are checked before they are written.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) inherited: BTreeMap<String, Inherited>,
}

/// A path that came from a checkpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inherited {
    pub path: PathBuf,
    pub sharing: Sharing,
}

/// Whether another copy of a checkpoint leads to the same file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Sharing {
    No,
    /// One may: if the file has grown, that may be the other's work and not what a crash left.
    Perhaps,
    /// The file belongs to the folder that this checkpoint was copied from.
    Yes,
}

impl Plan {
    /// The files that it writes.
    pub fn outputs(&self) -> Vec<&Path> {
        let all = [&self.events, &self.trajectory, &self.series, &self.save, &self.checkpoint];
        all.into_iter().flatten().map(PathBuf::as_path).collect()
    }

    /// Each file and folder that it names, with the name of its option.
    pub(crate) fn outputs_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut PathBuf)> {
        [
            ("events", &mut self.events),
            ("trajectory", &mut self.trajectory),
            ("series", &mut self.series),
            ("results", &mut self.results),
            ("save", &mut self.save),
            ("checkpoint", &mut self.checkpoint),
        ]
        .into_iter()
        .filter_map(|(option, path)| Some((option, path.as_mut()?)))
    }

    /// The kind of log that an option names, if it names one.
    pub(crate) fn log_of(option: &str) -> Option<Kind> {
        serde_json::from_value(option.into()).ok()
    }

    /// Notes that the user has named the files of `given`, so that they are written as `run` would write them.
    #[doc(hidden)]
    pub fn name_again(&mut self, given: &Self) {
        given.clone().outputs_mut().for_each(|(option, _)| drop(self.inherited.remove(option)));
    }

    /// The plan that stops where this one does, and does nothing else.
    pub(crate) fn bare(&self) -> Self {
        let Self { max_collisions, threads, .. } = *self;
        Self { until: self.until.clone(), max_collisions, threads, ..Self::default() }
    }

    /// The time at which it stops `run`, which is infinite if only a count of collisions does.
    pub fn end(&self, run: &Run) -> Result<Number, Error> {
        let until = match (&self.until, run.duration()) {
            (Some(until), _) => run.round(&run.option(until, "--until")?.into()),
            (None, Some(duration)) => duration,
            (None, None) => f64::INFINITY.into(),
        };
        if !until.is_finite() && self.max_collisions.is_none() {
            return Err(Error::naming_options(
                "how long should it run? Give --until T, or put a `duration` in the scene",
            ));
        }
        if until < run.time() {
            return Err(Error::naming_options(format!(
                "the run is at time {} already: give a later --until",
                run.time()
            )));
        }
        if until.is_finite() && until.to_f64() > MAX_TIME {
            return Err(Error::naming_options(
                "a run ends by time 1e50: give an earlier --until, or choose larger units",
            ));
        }
        let steps = (until.to_f64() - run.time().to_f64()) / run.dt().to_f64();
        if run.method() != Method::Event && self.max_collisions.is_none() && steps > MAX_STEPS {
            return Err(Error::naming_options(
                "that is more than 1e12 steps: shorten --until, or lengthen --dt",
            ));
        }
        run.check_end(&until, self.max_collisions.is_some())?;
        Ok(until)
    }

    pub(crate) fn samples(&self, run: &Run, until: &Number) -> Result<Option<Samples>, Error> {
        match (&self.every, self.per_decade) {
            (None, None) => Ok(None),
            (Some(_), Some(_)) => {
                Err(Error::naming_options("--per-decade takes the place of --every: give one of them"))
            }
            (Some(text), None) => {
                let every = run.option(text, "--every")?;
                let refuse = |message| Error::input(message).in_option(format_args!("--every {text}"));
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
                Err(Error::input(format!("give a count from 1 to {MAX_PER_DECADE}"))
                    .in_option("--per-decade"))
            }
        }
    }

    /// The time between checkpoints.
    pub(crate) fn interval(&self) -> Result<Duration, Error> {
        let refuse = |message| Error::naming_options(message).in_option("--checkpoint-every");
        if self.checkpoint_every.is_some() && self.checkpoint.is_none() {
            return Err(refuse("there is no file to write to: add --checkpoint FILE"));
        }
        Duration::try_from_secs_f64(self.checkpoint_every.unwrap_or(CHECKPOINT_SECONDS))
            .map_err(|_| refuse("give a count of seconds, 0 or more"))
    }
}
