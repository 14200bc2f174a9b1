//! One type for a run of any method, arithmetic and dimension.

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use ohajiki::{Ball, Budget, Command, Decimal, Measure, Real, Scene, SensorTotals, Stop};
use ohajiki_scene::{
    Arithmetic, Defaults, Document, Error, Method, Number, Particles, Reading, Scalar, Source,
};
use serde::{Serialize, Serializer};

use crate::core::Erased;
use crate::engine::{Core, Engine};
use crate::records::{ExactBall, ExactCollision};
use crate::report::{Report, Stopped};
use crate::stored::StoredTotals;
use crate::written::Written;

/// Calls a function that is generic over the number type and the dimension.
macro_rules! instantiate {
    ($function:ident $arguments:tt, $arithmetic:expr, $dimensions:expr) => {
        match ($arithmetic, $dimensions) {
            (Arithmetic::F64, 2) => $function::<f64, 2> $arguments,
            (Arithmetic::F64, _) => $function::<f64, 3> $arguments,
            (_, 2) => $function::<ohajiki::Decimal, 2> $arguments,
            _ => $function::<ohajiki::Decimal, 3> $arguments,
        }
    };
}
pub(crate) use instantiate;

/// A scene in motion, by whichever method, arithmetic and dimension its [`Source`] asks for.
///
/// A clone goes on with the same bits. Methods with a parameter `D` give the nearest `f64`s in that
/// dimension, with z as zero or left out.
///
/// ```
/// # mod ohajiki_formats { pub use {ohajiki_run::*, ohajiki_scene::*}; }
/// use ohajiki_formats::{Arithmetic, Run, Source};
///
/// let source = Source::open("cradle")?.with_arithmetic(Arithmetic::Decimal(30));
/// let mut run = Run::start(&source)?;
/// run.advance(&4.0.into(), Default::default())?;
/// assert_eq!(run.balls::<2>().last().unwrap().position, [8.0, 0.0]);
/// # Ok::<(), ohajiki_formats::Error>(())
/// ```
pub struct Run {
    pub(crate) core: Box<dyn Erased>,
    pub(crate) defaults: Defaults,
    /// The reader's warnings and then the engine's, a line each, until a command changes the scene.
    pub(crate) start_warnings: Option<Arc<str>>,
    /// The files that it came from, which no output may replace.
    #[doc(hidden)]
    pub inputs: Vec<PathBuf>,
    #[doc(hidden)]
    pub written: Written,
    #[doc(hidden)]
    pub stopped_by: Option<Stopped>,
}

impl Run {
    /// The scene of `source` at time 0. For [`Arithmetic::Auto`], use `Plan::start`.
    pub fn start(source: &Source) -> Result<Self, Error> {
        Self::of(&Document::parse(source)?)
    }

    #[doc(hidden)]
    pub fn of(document: &Document) -> Result<Self, Error> {
        let (arithmetic, import) = (document.arithmetic()?, document.import()?);
        if arithmetic == Arithmetic::Auto {
            return Err(Error::input(
                "`auto` needs to know when the run ends: choose f64 or decimal:DIGITS here",
            ));
        }
        let dimensions = document.dimensions(import.as_ref())?;
        let mut run = instantiate!(start(document, import.as_ref()), arithmetic, dimensions)?;
        run.inputs = document.files();
        Ok(run)
    }

    pub(crate) fn new(core: Box<dyn Erased>, defaults: Defaults) -> Self {
        Self {
            core,
            defaults,
            start_warnings: None,
            inputs: Vec::new(),
            written: Written::default(),
            stopped_by: None,
        }
    }

    /// Runs to the time `until`, or to the end of `budget`. How a run is sliced never changes it.
    pub fn advance(&mut self, until: &Number, budget: Budget) -> Result<Stop, Error> {
        self.stopped_by = None;
        Ok(self.core.advance(until, budget)?)
    }

    /// The collisions of the last [`advance`](Self::advance), if its budget asked to record them.
    pub fn collisions(&self) -> impl ExactSizeIterator<Item = ExactCollision> {
        self.core.collisions()
    }

    /// Those of the [`collisions`](Self::collisions) that share the latest instant. A drop is not counted as one.
    #[doc(hidden)]
    pub fn latest_collisions(&self) -> Vec<ExactCollision> {
        self.core.latest_collisions()
    }

    /// Changes the running scene. An error changes nothing.
    pub fn apply<T: Real + Into<Number>, const D: usize>(
        &mut self,
        command: Command<T, D>,
    ) -> Result<(), Error> {
        if D != self.dimensions() {
            return Err(Error::input(format!(
                "the scene is {}D, but the command is {D}D",
                self.dimensions()
            )));
        }
        self.start_warnings = None;
        self.core.apply(command.convert(|value| value.clone().into().to_decimal()))
    }

    /// The time on the scene's clock.
    pub fn time(&self) -> Number {
        self.core.time()
    }

    /// The scene's `duration`.
    pub fn duration(&self) -> Option<Number> {
        self.defaults.duration.clone()
    }

    /// The step of the fixed-step methods.
    pub fn dt(&self) -> Number {
        self.defaults.dt.clone()
    }

    /// The method.
    pub fn method(&self) -> Method {
        self.defaults.method
    }

    /// The arithmetic, which is never `Auto`.
    pub fn arithmetic(&self) -> Arithmetic {
        self.defaults.arithmetic
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.core.dimensions()
    }

    /// What the user should be told of the start, or of the latest command, a line for each thing:
    /// overlaps, balls off the table, and what was ignored in an imported file.
    pub fn warning(&self) -> Option<&str> {
        self.start_warnings.as_deref().or(self.core.warning())
    }

    /// How many balls there are.
    pub fn ball_count(&self) -> usize {
        self.core.balls().len()
    }

    /// The collisions so far, of balls and with walls.
    pub fn collision_count(&self) -> u64 {
        self.core.collision_count()
    }

    /// The part of the potential energy that the balls have in each other's steps.
    #[doc(hidden)]
    pub fn step_energy(&self) -> f64 {
        self.core.step_energy()
    }

    /// What the sensors of each name have counted since time 0.
    pub fn crossings(&self) -> Vec<SensorTotals> {
        self.core.crossings()
    }

    /// Whether nothing moves and no shot is left.
    pub fn is_at_rest(&self) -> bool {
        self.core.is_at_rest()
    }

    /// The balls now.
    pub fn balls<const D: usize>(&self) -> impl ExactSizeIterator<Item = Ball<f64, D>> {
        self.core.balls().map(|ball| ball.convert(f64::clone))
    }

    /// Whether a ball spins, or friction or a cloth can make one spin. Trajectories then hold the spins.
    #[doc(hidden)]
    pub fn has_spin(&self) -> bool {
        self.setting::<3>().can_spin() || self.balls::<2>().any(|ball| !ball.spin.is_zero())
    }

    /// The balls now, with every digit.
    pub fn exact_balls(&self) -> impl ExactSizeIterator<Item = ExactBall> {
        self.core.exact_balls()
    }

    /// For each ball, how many widths of a periodic box it has been wrapped by along x, y and z.
    pub fn images(&self) -> impl ExactSizeIterator<Item = [i32; 3]> {
        self.core.images()
    }

    /// The scene without its balls. Its shapes are given from time 0.
    pub fn setting<const D: usize>(&self) -> Scene<f64, D> {
        self.core.setting().convert(f64::clone)
    }

    /// The scene now.
    pub fn scene<const D: usize>(&self) -> Scene<f64, D> {
        let mut scene = self.setting().continued_from(&self.time().to_f64());
        scene.balls.extend(self.balls());
        scene
    }

    /// The totals and averages so far.
    pub fn report(&self) -> Report {
        Report { stopped_by: self.stopped_by, ..self.core.report(&self.defaults, None) }
    }

    /// Writes the present state as a scene file, with every digit.
    pub fn write_scene(&self, out: &mut dyn Write) -> io::Result<()> {
        self.core.write_scene(out, &self.defaults)
    }

    /// What [`write_scene`](Self::write_scene) writes.
    pub fn scene_text(&self) -> String {
        ohajiki_scene::text_of(|out| self.write_scene(out))
    }
}

/// What plans and logs need besides.
#[doc(hidden)]
impl Run {
    /// The value of an option, with digits to spare, so that three times "1/3" rounds to 1 in the run's arithmetic.
    pub fn option(&self, text: &str, option: &str) -> Result<Decimal, Error> {
        let refuse = |message: &str| {
            Error::input(format!("this {message}")).in_option(format_args!("{option} {text}"))
        };
        let value: Decimal = ohajiki_scene::evaluate(text, self.arithmetic().digits() + 20, &|_| None)
            .map_err(|fault| refuse(&fault.message(&[])))?;
        if value < Decimal::zero() {
            return Err(refuse("is negative: give 0 or more"));
        }
        Ok(value)
    }

    /// The nearest number in the run's arithmetic.
    pub fn round(&self, number: &Number) -> Number {
        self.core.round(number)
    }

    /// The widths of the box, with every digit.
    pub fn widths(&self) -> Option<Vec<Number>> {
        self.core.widths()
    }

    /// Refuses a run to time `until` that could never get there, unless it `may_stop_sooner` at a count of collisions.
    pub fn check_end(&self, until: &Number, may_stop_sooner: bool) -> Result<(), Error> {
        self.core.check_end(until, may_stop_sooner)
    }

    /// Lets a large gas take up to so many threads, as [`ohajiki::Simulation::set_threads`] does.
    pub fn set_threads(&mut self, threads: usize) {
        self.core.set_threads(threads);
    }

    /// Starts the averages at `time`, which is now or later.
    pub fn average_from(&mut self, time: &Number) -> Result<(), Error> {
        self.core.average_from(time)
    }

    /// Measures these too, from now or from the end of the warm-up.
    pub fn measure(&mut self, measures: &[Measure]) -> Result<(), Error> {
        self.core.measure(measures)
    }

    /// What it has been asked to measure.
    pub fn measures(&self) -> &[Measure] {
        self.core.measures()
    }

    /// See [`Measure::of_each_ball`].
    pub fn of_each_ball(&self, measure: Measure) -> Option<Vec<Option<f64>>> {
        self.core.of_each_ball(measure)
    }

    /// The totals so far.
    pub fn totals(&self) -> StoredTotals {
        self.core.totals()
    }

    /// A report whose averages are those since the `earlier` totals, with only the measurements of this instant.
    pub fn report_since(&self, earlier: &StoredTotals) -> Report {
        self.core.report(&self.defaults, Some(earlier))
    }
}

/// Adds the key `balls` to `report`. They are taken from `run` one by one as they are serialised.
pub fn with_balls<'a>(report: &'a impl Serialize, run: &'a Run) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Whole<'a, R> {
        #[serde(flatten)]
        report: &'a R,
        #[serde(serialize_with = "balls")]
        balls: &'a Run,
    }

    fn balls<S: Serializer>(run: &&Run, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(run.exact_balls())
    }

    Whole { report, balls: run }
}

fn start<T: Scalar, const D: usize>(document: &Document, import: Option<&Particles>) -> Result<Run, Error> {
    let Reading { scene, defaults, dt, places, mut warnings } = document.read::<T, D>(import)?;
    let engine = Engine::new(scene, defaults.method, dt).map_err(|error| places.blame(error))?;
    let mut run = Run::new(Box::new(Core::new(engine)), defaults);
    if !warnings.is_empty() {
        warnings.extend(run.warning().map(String::from));
        run.start_warnings = Some(warnings.join("\n").into());
    }
    Ok(run)
}

impl Clone for Run {
    fn clone(&self) -> Self {
        let (inputs, written) = (self.inputs.clone(), self.written.clone());
        Self {
            inputs,
            written,
            start_warnings: self.start_warnings.clone(),
            stopped_by: self.stopped_by,
            ..Self::new(self.core.boxed(), self.defaults.clone())
        }
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Run")
            .field("time", &self.time())
            .field("balls", &self.ball_count())
            .finish_non_exhaustive()
    }
}
