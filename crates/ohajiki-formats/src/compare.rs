//! Methods and arithmetics, side by side against the true run.

use std::sync::atomic::{AtomicU64, Ordering};

use ohajiki::signal::Ticks;
use ohajiki::{Budget, Decimal, Real};
use ohajiki_run::{Driver, Observer, Run, Stopped};
use ohajiki_scene::{Arithmetic, Error, Method, Number, Source};
use rayon::prelude::*;
use serde::Serialize;

use crate::auto::{self, distances, unwrapped};
use crate::plan::Plan;
use crate::watch::{system_clock, watched};

/// The digits of the true run that are proved right, unless the tolerance needs more.
const TRUE_DIGITS: u32 = 20;
const MAX_STEPS: f64 = 1e7;
/// The most points in one run's curve of errors.
const CURVE_POINTS: f64 = 1000.0;
/// The true run goes ahead by as many steps as this many digits of its positions hold.
const DIGITS_AHEAD: usize = 1 << 22;

/// The options of `ohajiki compare`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The methods to try. By default, all.
    pub methods: Vec<Method>,
    /// The arithmetics to try each in. By default, `f64` and decimals of 15 and 1,000 digits.
    pub arithmetics: Vec<Arithmetic>,
    /// When to stop, if not at the scene's `duration`.
    pub until: Option<String>,
    /// How far a ball may be from its true place, if not a millionth of the least radius.
    pub tolerance: Option<String>,
    /// The significant digits that `auto` must get right, if it is among the arithmetics.
    pub digits: Option<u32>,
}

impl Default for Comparison {
    fn default() -> Self {
        let arithmetics = vec![Arithmetic::F64, Arithmetic::Decimal(15), Arithmetic::Decimal(1000)];
        Self { methods: Method::ALL.to_vec(), arithmetics, until: None, tolerance: None, digits: None }
    }
}

/// What a [`Comparison`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Compared {
    /// Each method in each arithmetic, methods outermost.
    pub runs: Vec<Verdict>,
    /// The time that they ran to.
    pub time: Number,
    /// The step of the fixed-step methods, which is also the time between judgements.
    pub dt: Number,
    /// How far a ball was allowed to be from its true place.
    pub tolerance: f64,
    /// The arithmetic of the true run, whose method is `event`.
    pub true_arithmetic: Arithmetic,
    /// An error below this cannot be told from the true run's own.
    #[serde(skip)]
    pub resolution: f64,
    /// What the user should be told of overlaps at the start.
    #[serde(skip)]
    pub warning: Option<String>,
}

/// How one method did in one arithmetic.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The method.
    pub method: Method,
    /// The arithmetic that was used.
    pub arithmetic: Arithmetic,
    /// Whether it ran to the end with every ball within the tolerance.
    pub agrees: bool,
    /// The first multiple of dt at which a ball was not.
    pub departs_at: Option<f64>,
    /// Its gain in energy less the true run's, as a part of the energy in play.
    pub energy_drift: Option<f64>,
    /// Why it could not start or finish.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Times, and the furthest that a ball was from its true place since the time before.
    #[serde(skip)]
    pub curve: Vec<[f64; 2]>,
}

struct Contender {
    /// The run and the energies that it started with, unless it has failed.
    run: Option<(Run, Energies)>,
    driver: Driver,
    verdict: Verdict,
}

impl Comparison {
    /// Finds the true run of `source`, and then runs the others beside it on all cores.
    pub fn run(&self, source: &Source, observer: &mut dyn Observer) -> Result<Compared, Error> {
        let events = source.clone().with_method(Method::Event);
        let first = Run::start(&events.clone().with_arithmetic(Arithmetic::Decimal(TRUE_DIGITS)))?;
        let mut plan = Plan::default();
        plan.until.clone_from(&self.until);
        let time = plan.end(&first)?;
        let steps = time.to_f64() / first.dt().to_f64();
        if steps > MAX_STEPS {
            return Err(Error::naming_options(
                "that is more than ten million steps: shorten --until, or lengthen --dt",
            ));
        }
        let (tolerance, extent) = (self.tolerance(&first)?, extent(&first));
        let digits = TRUE_DIGITS.max((libm::log10(extent / tolerance).ceil() as u32).saturating_add(3));
        plan.digits = Some(digits);
        let mut truth = auto::settle(&events, &plan, observer)?.fine;
        plan.digits = self.digits;

        let mut contenders = Vec::new();
        for (&method, &arithmetic) in
            self.methods.iter().flat_map(|m| self.arithmetics.iter().map(move |a| (m, a)))
        {
            let source = source.clone().with_method(method).with_arithmetic(arithmetic);
            let run = if arithmetic == Arithmetic::Auto {
                plan.start(&source, observer)
            } else {
                Run::start(&source)
            };
            contenders.push(Contender::new(method, arithmetic, run)?);
        }
        let (until, warning) = (plan.end(&truth)?, first.warning().map(String::from));
        let race = Race { tolerance, stride: (steps / CURVE_POINTS).ceil().max(1.0) as usize };
        let before = energies(&truth);
        race.run(&mut truth, &mut contenders, &until, observer)?;

        let balance = Balance::new(&before, &energies(&truth), digits);
        let runs = contenders.into_iter().map(|Contender { run, verdict, .. }| Verdict {
            agrees: verdict.departs_at.is_none() && verdict.error.is_none(),
            energy_drift: run.map(|(run, before)| balance.drift(&before, &energies(&run))),
            ..verdict
        });
        let resolution = extent * libm::exp10(-f64::from(digits));
        Ok(Compared {
            runs: runs.collect(),
            time,
            dt: first.dt(),
            tolerance,
            true_arithmetic: truth.arithmetic(),
            resolution,
            warning,
        })
    }

    fn tolerance(&self, run: &Run) -> Result<f64, Error> {
        let Some(text) = &self.tolerance else {
            let least =
                run.balls::<3>().map(|ball| ball.radius).filter(|&radius| radius > 0.0).reduce(f64::min);
            return Ok(least.unwrap_or_else(|| extent(run)) / 1e6);
        };
        match run.option(text, "--tolerance")?.to_f64() {
            tolerance @ 1e-200..=1e200 => Ok(tolerance),
            _ => Err(Error::input("give a distance from 1e-200 to 1e200")
                .in_option(format_args!("--tolerance {text}"))),
        }
    }
}

/// The size of the numbers that positions are made of.
fn extent(run: &Run) -> f64 {
    let corners =
        run.setting::<3>().bounds.into_iter().flat_map(|bounds| [bounds.min.length(), bounds.max.length()]);
    let reaches = run.balls::<3>().map(|ball| ball.position.length() + ball.radius);
    corners.chain(reaches).filter(|&reach| reach > 0.0).reduce(f64::max).unwrap_or(1.0)
}

/// The kinetic and the potential energy.
type Energies = [Decimal; 2];

fn energies(run: &Run) -> Energies {
    let report = run.report();
    // Precision 0 is exact.
    [report.kinetic_energy, report.potential_energy].map(|energy| energy.to_decimal().with_digits(0))
}

fn gain(before: &Energies, after: &Energies) -> Decimal {
    &after[0] - &before[0] + (&after[1] - &before[1])
}

/// What became of the true run's energy.
struct Balance {
    /// The larger kinetic energy of its two ends, or the change in potential energy if that is larger.
    in_play: Decimal,
    gain: Decimal,
    /// How well `gain` is known.
    doubt: Decimal,
}

impl Balance {
    fn new(before: &Energies, after: &Energies, digits: u32) -> Self {
        let in_play = (&after[1] - &before[1]).abs().greater(before[0].clone()).greater(after[0].clone());
        match (gain(before, after), &in_play * Decimal::epsilon(digits)) {
            // The scene conserves energy, so the true gain is known exactly.
            (gain, doubt) if gain.abs() <= doubt => {
                Self { in_play, gain: Decimal::zero(), doubt: Decimal::zero() }
            }
            (gain, doubt) => Self { in_play, gain, doubt },
        }
    }

    fn drift(&self, before: &Energies, after: &Energies) -> f64 {
        match gain(before, after) - &self.gain {
            drift if drift.abs() <= self.doubt => 0.0,
            drift if self.in_play.is_zero() => drift.to_f64(),
            drift => drift.to_f64() / self.in_play.to_f64() + 0.0,
        }
    }
}

struct Race {
    tolerance: f64,
    /// How many steps share one point of a curve.
    stride: usize,
}

/// The true positions at one multiple of dt.
struct Step {
    number: usize,
    time: Number,
    positions: Vec<Decimal>,
}

impl Race {
    fn run(
        &self,
        truth: &mut Run,
        contenders: &mut [Contender],
        until: &Number,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let ticks = Ticks::every(truth.dt().to_decimal())?;
        let ahead = DIGITS_AHEAD
            / (1 + truth.ball_count() * truth.dimensions() * truth.arithmetic().digits() as usize);
        let reached = AtomicU64::new(0);
        let progress = || f64::from_bits(reached.load(Ordering::Relaxed)) / until.to_f64();
        watched(observer, "comparing", progress, |goes_on| {
            let mut driver = Driver::new(system_clock);
            let mut times = ticks.map(Number::from).take_while(|time| time <= until).enumerate();
            loop {
                let mut steps = Vec::new();
                for (number, time) in times.by_ref().take(ahead.clamp(1, self.stride.max(10) * 10)) {
                    reach(truth, &mut driver, &time, goes_on)?;
                    steps.push(Step { number, time, positions: unwrapped(truth) });
                }
                let Some(last) = steps.last() else { break };
                contenders.par_iter_mut().try_for_each(|contender| {
                    steps.iter().try_for_each(|step| {
                        contender.reach(&step.time, goes_on).map(|()| self.judge(contender, step))
                    })
                })?;
                reached.store(last.time.to_f64().to_bits(), Ordering::Relaxed);
            }
            reach(truth, &mut driver, until, goes_on)?;
            contenders.par_iter_mut().try_for_each(|contender| contender.reach(until, goes_on))
        })
    }

    fn judge(&self, Contender { run, verdict, .. }: &mut Contender, step: &Step) {
        let Some((run, _)) = run else { return };
        let positions = unwrapped(run);
        let error = distances(&positions, &step.positions, run.dimensions())
            .map(|gap| gap.to_f64())
            .fold(0.0, f64::max);
        let time = step.time.to_f64();
        if error > self.tolerance {
            verdict.departs_at.get_or_insert(time);
        }
        match verdict.curve.last_mut().filter(|_| !step.number.is_multiple_of(self.stride)) {
            Some(point) => *point = [time, point[1].max(error)],
            None => verdict.curve.push([time, error]),
        }
    }
}

fn reach(run: &mut Run, driver: &mut Driver, time: &Number, goes_on: &dyn Fn() -> bool) -> Result<(), Error> {
    match driver.reach(run, time, Budget::default(), |_| goes_on())? {
        Stopped::Interrupt => Err(Error::Interrupted),
        _ => Ok(()),
    }
}

impl Contender {
    fn new(method: Method, arithmetic: Arithmetic, run: Result<Run, Error>) -> Result<Self, Error> {
        let arithmetic = run.as_ref().map_or(arithmetic, Run::arithmetic);
        let verdict = Verdict {
            method,
            arithmetic,
            agrees: false,
            departs_at: None,
            energy_drift: None,
            error: None,
            curve: Vec::new(),
        };
        let mut contender = Self { run: None, driver: Driver::new(system_clock), verdict };
        match run.map(|run| (energies(&run), run)) {
            Ok((before, run)) => contender.run = Some((run, before)),
            Err(error) => contender.retire(error)?,
        }
        Ok(contender)
    }

    fn reach(&mut self, time: &Number, goes_on: &dyn Fn() -> bool) -> Result<(), Error> {
        let Some((run, _)) = &mut self.run else { return Ok(()) };
        reach(run, &mut self.driver, time, goes_on).or_else(|error| self.retire(error))
    }

    /// A run that fails is a verdict, and the others go on.
    fn retire(&mut self, error: Error) -> Result<(), Error> {
        if matches!(error, Error::Interrupted) {
            return Err(error);
        }
        (self.run, self.verdict.error) = (None, Some(error.cause()));
        Ok(())
    }
}
