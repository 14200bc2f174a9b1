//! A grid of runs, into one table.

mod journal;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use ohajiki_run::{Observer, Progress, Stopped};
use ohajiki_scene::{Caller, Document, Error, Source};

use crate::checkpoint::Checkpoint;
use crate::drive::RUNNING;
use crate::log::table;
use crate::output;
use crate::plan::Plan;
use crate::row::Row;
use crate::watch::{Pauses, watched};
use journal::Journal;

const MAX_POINTS: usize = 1_000_000;
/// Progress is counted in these parts of a point.
const PARTS: usize = 1000;

/// One plan, run for every combination of some values. The last key varies fastest.
///
/// ```
/// use ohajiki_formats::{Plan, Source, Sweep};
///
/// let sweep = Sweep::new(Source::open("galperin")?, Plan::default()).with_varied("parameters.digits=1..3")?;
/// let rows = sweep.run(None, None, &mut ())?;
/// assert_eq!(rows[2].get("ball_collisions"), Some("157"));
/// # Ok::<(), ohajiki_formats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep {
    source: Source,
    plan: Plan,
    axes: Vec<(String, Vec<String>)>,
    caller: Caller,
}

impl Sweep {
    /// A sweep of one point. Each file that `plan` names is written for each point, as `NAME-POINT.EXTENSION`.
    pub fn new(source: Source, plan: Plan) -> Self {
        Self { source, plan, axes: Vec::new(), caller: Caller::default() }
    }

    /// Has the errors in its rows name options as `caller` does.
    #[doc(hidden)]
    pub fn for_caller(self, caller: Caller) -> Self {
        Self { caller, ..self }
    }

    /// Varies `key` over `values`, each of which is TOML or a bare word.
    pub fn with_axis(mut self, key: &str, values: impl IntoIterator<Item = String>) -> Result<Self, Error> {
        let refuse = |message: &str| Err(Error::input(message).in_option(format_args!("--vary {key}")));
        let values: Vec<_> = values.into_iter().take(MAX_POINTS + 1).collect();
        if values.is_empty() || values.iter().any(|value| value.trim().is_empty()) {
            return refuse("a value is missing: give one or more");
        }
        if self.axes.iter().any(|axis| axis.0 == key) {
            return refuse("this key is varied twice: put all of its values in one list");
        }
        if self.point_count() * values.len() > MAX_POINTS {
            return refuse("a sweep has a million points at most: vary fewer values");
        }
        self.axes.push((key.into(), values));
        Ok(self)
    }

    /// Varies a key as `--vary` does: `gas.packing=0.1,0.2`, `gravity=[0,-1],[0,-2]` or `gas.seed=1..8`.
    pub fn with_varied(self, assignment: &str) -> Result<Self, Error> {
        let (key, list) = assignment.split_once('=').unwrap_or((assignment, ""));
        let (mut depth, mut is_quoted) = (0, false);
        let items = list.split(|letter| {
            match letter {
                '"' => is_quoted = !is_quoted,
                '[' | '{' | '(' if !is_quoted => depth += 1,
                ']' | '}' | ')' if !is_quoted => depth -= 1,
                _ => {}
            }
            letter == ',' && depth == 0 && !is_quoted
        });
        let items: Vec<_> = items.map(str::trim).collect();
        let is_fractional = |(a, b): (&str, &str)| {
            [a, b].iter().all(|end| end.parse::<f64>().is_ok()) && (a.contains('.') || b.contains('.'))
        };
        let refuse = |message| Err(Error::input(message).in_option(format_args!("--vary {assignment}")));
        if items.contains(&"") {
            return refuse(
                "a value is missing: write KEY=A,B,C, or KEY=FIRST..LAST for rising whole numbers",
            );
        }
        if items.iter().filter_map(|item| item.split_once("..")).any(is_fractional) {
            return refuse(
                "a range is of whole numbers: list the values, or vary a parameter that is scaled",
            );
        }
        let values = items.into_iter().flat_map(|item| {
            let range =
                item.split_once("..").and_then(|(a, b)| Some(a.parse::<i64>().ok()?..=b.parse().ok()?));
            let single = range.as_ref().is_none_or(|range| range.is_empty()).then(|| item.to_owned());
            range.into_iter().flatten().map(|whole| whole.to_string()).chain(single)
        });
        self.with_axis(key.trim(), values)
    }

    /// How many runs it makes.
    pub fn point_count(&self) -> usize {
        self.axes.iter().map(|axis| axis.1.len()).product()
    }

    /// Refuses a sweep whose files, with the `table` of its rows, would replace each other or any point's input.
    pub fn check_outputs(&self, table: Option<&Path>) -> Result<(), Error> {
        let mut inputs = self.source.files()?;
        for (key, values) in self.axes.iter().filter(|axis| axis.0.to_lowercase().starts_with("import")) {
            let sources = values.iter().map(|value| self.source.clone().with(String::new(), key, value));
            // A value that is wrong is for its own point to report.
            inputs.extend(sources.flat_map(|source| source.files().unwrap_or_default()));
        }
        let count = if self.plan.outputs().is_empty() { 0 } else { self.point_count() };
        let plans: Vec<_> = (0..count).map(|point| self.plan_of(point)).collect();
        let outputs = plans.iter().flat_map(Plan::outputs).chain(table);
        output::check_outputs(&outputs.collect::<Vec<_>>(), &inputs)?;
        table.into_iter().try_for_each(|path| table::check_name(path, &[]))
    }

    /// Runs the point numbered `point`, on one thread unless the plan says otherwise. One that fails is a row with its error.
    pub fn point(&self, point: usize, observer: &mut dyn Observer) -> Result<Row, Error> {
        if point >= self.point_count() {
            return Err(Error::input(format!(
                "there is no point {point}: the sweep has {}",
                self.point_count()
            )));
        }
        self.run_point(point, false, self.plan.threads, observer)
    }

    /// Runs every point, `jobs` at a time or one for each core, and gives the rows in order. A point takes its
    /// plan's [threads](Plan::threads) only as far as there are cores for them.
    ///
    /// If `observer` stops it, there are fewer rows than points. A `journal` is a file that lets the same
    /// call go on from there, even after a crash. It is for the caller to remove once the rows are safe.
    pub fn run(
        &self,
        jobs: Option<usize>,
        journal: Option<&Path>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Row>, Error> {
        self.check_outputs(None)?;
        let count = self.point_count();
        let journal = Journal::open(journal, self.fingerprint()?, count)?;
        let (jobs, threads) = share_cores(ohajiki::cores(), count, jobs, self.plan.threads);
        let (next, parts) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |goes_on: &(dyn Fn() -> bool + Sync)| {
            while let Some(point) =
                Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&k| k < count && goes_on())
            {
                let mut done = 0;
                let mut reach = |now: usize| {
                    parts.fetch_add(now.saturating_sub(done), Ordering::Relaxed);
                    done = done.max(now);
                };
                if !journal.has_row(point) {
                    let mut pauses = Pauses(|progress: &Progress| {
                        reach((progress.fraction * PARTS as f64) as usize);
                        // By a run's first pause, its checkpoint is this sweep's and no earlier one's.
                        if progress.stage == RUNNING {
                            journal.begin(point);
                        }
                        if goes_on() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                    });
                    let Ok(row) = self.run_point(point, journal.has_begun(point), Some(threads), &mut pauses)
                    else {
                        break;
                    };
                    journal.finish(point, row);
                }
                reach(PARTS);
            }
        };
        let fraction = || parts.load(Ordering::Relaxed) as f64 / (count * PARTS) as f64;
        watched(observer, &format!("{count} points"), fraction, |goes_on| {
            // If the system has no more threads to give, those that started do the work.
            thread::scope(|scope| {
                let _ = (1..jobs)
                    .try_for_each(|_| thread::Builder::new().spawn_scoped(scope, || work(goes_on)).map(drop));
                work(goes_on);
            });
        });
        journal.into_rows()
    }

    /// Each key, with its value at `point`.
    fn values(&self, point: usize) -> Vec<(&str, &str)> {
        let mut stride = self.point_count();
        let values = self.axes.iter().map(|(key, values)| {
            stride /= values.len();
            (&**key, &*values[point / stride % values.len()])
        });
        values.collect()
    }

    /// The plan, with the number of `point` in the name of each file.
    fn plan_of(&self, point: usize) -> Plan {
        let mut plan = self.plan.clone();
        for (_, path) in plan.outputs_mut().filter(|(_, path)| !output::is_stream(path)) {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{point}"));
            *path = path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
        }
        plan
    }

    /// The only error is an interruption.
    fn run_point(
        &self,
        point: usize,
        has_begun: bool,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Row, Error> {
        let values = self.values(point);
        let vary =
            |source: Source, &(key, value): &_| source.with(format!("--vary {key}={value}"), key, value);
        let source = values.iter().fold(self.source.clone(), vary);
        let plan = Plan { threads, ..self.plan_of(point) };
        let mut finish = || {
            let mut run = match plan.checkpoint.as_ref().filter(|path| has_begun && path.exists()) {
                Some(path) => Checkpoint::open(path)?.run,
                None => plan.start(&source, observer)?,
            };
            match plan.drive(&mut run, observer)? {
                Stopped::Interrupt => Err(Error::Interrupted),
                _ => Ok(Row::of_run(&values, &run)),
            }
        };
        finish().or_else(|error| match error {
            Error::Interrupted => Err(error),
            _ => Ok(Row::of_error(&values, &error.for_caller(self.caller))),
        })
    }

    /// Differs between sweeps that could give different rows.
    fn fingerprint(&self) -> Result<u32, Error> {
        let mut sum = crc32fast::Hasher::new();
        let overrides = self.source.overrides();
        let imported = Document::parse(&self.source)?.imported_path().and_then(|path| path.metadata().ok());
        let imported = imported.map(|file| (file.len(), file.modified().ok()));
        sum.update(self.source.text().as_bytes());
        sum.update(
            format!("{:?}", (overrides, imported, &self.plan, &self.axes, env!("CARGO_PKG_VERSION")))
                .as_bytes(),
        );
        Ok(sum.finalize())
    }
}

/// How many of `points` run at once, and the threads of each, given what the user asked for.
fn share_cores(cores: usize, points: usize, jobs: Option<usize>, threads: Option<usize>) -> (usize, usize) {
    let threads = threads.map_or(1, |threads| ohajiki::threads_for(threads, cores));
    let jobs = jobs.unwrap_or(cores / threads).clamp(1, points);
    (jobs, (cores / jobs).clamp(1, threads))
}

#[test]
fn threads_never_add_to_a_full_machine() {
    assert_eq!(share_cores(8, 100, None, None), (8, 1));
    assert_eq!(share_cores(8, 3, None, None), (3, 1));
    assert_eq!(share_cores(8, 100, None, Some(4)), (2, 4));
    assert_eq!(share_cores(8, 100, None, Some(16)), (1, 8));
    assert_eq!(share_cores(8, 100, Some(4), Some(4)), (4, 2));
    assert_eq!(share_cores(8, 100, Some(16), None), (16, 1));
    assert_eq!(share_cores(8, 1, None, Some(1)), (1, 1));
}
