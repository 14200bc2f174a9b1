//! Measurements along a run: error bars, structure, transport and chaos.
//!
//! They sample the balls at times that follow from the run's physics alone, and so give the same
//! result however the run is sliced, stored or resumed. Being statistics, they are worked out in
//! `f64` in every arithmetic. Each is one file, which implements [`Measurement`].

mod blocks;
mod contacts;
mod diffusion;
mod energy;
mod findings;
mod instant;
mod laws;
mod lyapunov;
mod measurable;
mod measurement;
mod neighbours;
mod order;
mod origins;
mod periods;
mod pressure;
mod profile;
mod rdf;
mod rows;
mod scattering;
mod schedule;
mod snapshot;
mod species;
mod speeds;
mod statistics;
mod structure;
mod tangent;
mod time_average;
mod transport;
mod waves;

use std::collections::BTreeMap;

pub use findings::{Diffusion, Figure, Findings, MeasuredCurve, Note, Quantity, Rdf, Speeds, Trace};
pub use measurable::Measurable;

use crate::error::{Error, Place};
use crate::number::Real;
use instant::Present;
use measurement::{Field, Measurement};
use snapshot::Snapshot;
use time_average::Sampled;

/// Makes [`Measure`] and the list of all measurements from one line for each.
macro_rules! measurements {
    (always: $($always:ty),*; on request: $($variant:ident => $state:ty, $doc:literal;)*) => {
        /// Something that can be measured. Most cost under a sixth of the run's own time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Measure {
            $(#[doc = $doc] $variant,)*
        }

        impl Measure {
            /// Every measure.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word for it in `--measure`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => <$state>::default().name(),)*
                }
            }
        }

        /// Every measurement before its start, in the report's order, with the measure that asks for it.
        fn unstarted() -> Vec<(Option<Measure>, Box<dyn Measurement>)> {
            vec![$((None, Box::<$always>::default()),)* $((Some(Measure::$variant), Box::<$state>::default()),)*]
        }
    };
}

measurements! {
    always: pressure::BlockAverages;
    on request:
    Diffusion => diffusion::Displacements, "The mean squared displacement, and its slope.";
    Rdf => Sampled<rdf::PairHistogram>, "The radial distribution function g(r). It needs a room.";
    Speeds => Sampled<speeds::SpeedHistogram>, "The distribution of speeds.";
    Profile => Sampled<profile::Profiles>, "Density, temperature and flow along each axis. It needs a room.";
    Order => Present<order::Order>, "The present bond-orientational order: ψ6 in 2D, and Q6 in 3D.";
    Structure => Sampled<structure::StructureFactor>, "The structure factor S(k). It needs a room.";
    Scattering => scattering::SelfScattering, "The self scattering function at the peak of S(k), and S(k) too.";
    Transport => transport::HelfandMoments, "Viscosity and thermal conductivity. It follows the collisions.";
    Contacts => Present<contacts::Contacts>, "The present contacts and rattlers of a packing.";
    Lyapunov => lyapunov::TangentVector, "The largest Lyapunov exponent. It follows the collisions.";
    Energy => Sampled<energy::PotentialEnergy>, "The mean potential energy, from gravity and from steps.";
}

impl Measure {
    /// The measures of one instant, which also have a value for [each ball](Self::of_each_ball).
    #[doc(hidden)]
    pub const INSTANT: &[Self] = &[Self::Order, Self::Contacts];

    /// Each ball's own value, for [`Order`](Self::Order) and [`Contacts`](Self::Contacts). Other measures have none,
    /// and nor has a ball that the measure does not cover.
    ///
    /// ```
    /// use ohajiki::{Ball, Measure, Scene};
    ///
    /// let row: Scene = [0.0, 1.0, 2.5].into_iter().fold(Scene::new(), |row, x| row.with_ball(Ball::at([x, 0.0])));
    /// assert_eq!(Measure::Contacts.of_each_ball(&row), Some(vec![Some(1.0), Some(1.0), Some(0.0)]));
    /// ```
    pub fn of_each_ball<T: Real, const D: usize>(
        self,
        run: &impl Measurable<T, D>,
    ) -> Option<Vec<Option<f64>>> {
        Snapshot::with(run, |snapshot| self.of_each_ball_at(snapshot))
    }

    fn of_each_ball_at(self, snapshot: &Snapshot) -> Option<Vec<Option<f64>>> {
        match self {
            Self::Order => Some(order::Order::of(snapshot).local),
            Self::Contacts => Some(contacts::Contacts::of(snapshot).of_each_ball(snapshot.run.ball_count())),
            _ => None,
        }
    }

    /// The present values of those of the `measures` that are of one [instant](Self::INSTANT).
    #[doc(hidden)]
    pub fn at_present<T: Real, const D: usize>(measures: &[Self], run: &impl Measurable<T, D>) -> Findings {
        Snapshot::with(run, |snapshot| Self::at(measures, snapshot))
    }

    fn at(measures: &[Self], snapshot: &Snapshot) -> Findings {
        let is_wanted = |measure: &Self| Self::INSTANT.contains(measure) && measures.contains(measure);
        let wanted = unstarted().into_iter().filter(|(measure, _)| measure.as_ref().is_some_and(is_wanted));
        Measurements { running: wanted.map(|(_, measurement)| measurement).collect() }.findings_at(snapshot)
    }

    /// Whether it has to be measured for `asked` to be.
    fn is_needed_by(self, asked: Self) -> bool {
        self == asked || (self, asked) == (Self::Structure, Self::Scattering)
    }
}

/// Measurements in progress, over the balls of finite mass. Their memory is bounded.
///
/// ```
/// use ohajiki::{Gas, Measure, Measurements, Scene, Simulation, Species};
///
/// let mut scene = Scene::<f64, 3>::new();
/// Gas::new([Species::new(256)]).with_packing(0.3).fill(&mut scene)?;
/// let mut simulation = Simulation::new(scene)?;
/// let mut measurements = Measurements::start(&simulation, &[Measure::Diffusion])?;
/// while measurements.next_time() <= 60.0 {
///     simulation.advance_to(measurements.next_time())?;
///     measurements.observe(&simulation);
/// }
/// assert!(measurements.findings(&simulation).diffusion.is_some());
/// # Ok::<(), ohajiki::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Measurements {
    running: Vec<Box<dyn Measurement>>,
}

impl Measurements {
    /// Starts to measure `run` from its present time. The pressure's error is always measured, in a
    /// [`Room`](crate::Room) without a cloth.
    pub fn start<T: Real, const D: usize>(
        run: &impl Measurable<T, D>,
        measures: &[Measure],
    ) -> Result<Self, Error> {
        let mut measurements = Self::default();
        measurements.add(run, measures).map(|()| measurements)
    }

    /// Starts those of `measures` that are not being measured yet. An error changes nothing.
    #[inline(never)]
    pub fn add<T: Real, const D: usize>(
        &mut self,
        run: &impl Measurable<T, D>,
        measures: &[Measure],
    ) -> Result<(), Error> {
        Snapshot::with(run, |snapshot| self.add_at(snapshot, measures))
    }

    fn add_at(&mut self, snapshot: &Snapshot, measures: &[Measure]) -> Result<(), Error> {
        let mut running = Vec::new();
        for (measure, mut new) in unstarted() {
            if let Some(started) = self.running.iter().find(|started| started.name() == new.name()) {
                running.push(started.clone());
            } else if measure.is_none_or(|it| measures.iter().any(|&asked| it.is_needed_by(asked)))
                && new.start(snapshot)?
            {
                running.push(new);
            }
        }
        self.running = running;
        Ok(())
    }

    /// Starts the pressure's block averages again, as is needed when the room has changed.
    #[doc(hidden)]
    pub fn restart_pressure<T: Real, const D: usize>(
        &mut self,
        run: &impl Measurable<T, D>,
    ) -> Result<(), Error> {
        self.running.retain(|measurement| measurement.name() != pressure::NAME);
        self.add(run, &[])
    }

    /// Starts those again that a command breaks, since they take every change of a velocity to be a collision.
    #[doc(hidden)]
    pub fn restart_after_command<T: Real, const D: usize>(
        &mut self,
        run: &impl Measurable<T, D>,
    ) -> Result<(), Error> {
        for measure in [Measure::Transport, Measure::Lyapunov] {
            if let Some(place) =
                self.running.iter().position(|measurement| measurement.name() == measure.name())
            {
                self.running.remove(place);
                self.add(run, &[measure])?;
            }
        }
        Ok(())
    }

    /// Whether the run must [record](crate::Budget::record) its collisions, and be [followed](Self::follow).
    pub fn wants_collisions(&self) -> bool {
        self.running.iter().any(|measurement| measurement.wants_collisions())
    }

    /// Takes in the collisions that `run` recorded as it last advanced. Call it once after each advance, and before
    /// [`observe`](Self::observe).
    ///
    /// ```
    /// use ohajiki::{Budget, Gas, Measure, Measurements, Scene, Simulation, Species, Stop};
    ///
    /// let mut scene = Scene::<f64, 2>::new();
    /// Gas::new([Species::new(64)]).with_packing(0.3).fill(&mut scene)?;
    /// let mut simulation = Simulation::new(scene)?;
    /// let mut measurements = Measurements::start(&simulation, &[Measure::Lyapunov])?;
    /// while measurements.next_time() <= 50.0 {
    ///     let budget = Budget::default().with_record(true).with_events(1000);
    ///     let stop = simulation.advance(measurements.next_time(), budget)?;
    ///     measurements.follow(&simulation);
    ///     if stop == Stop::Until {
    ///         measurements.observe(&simulation);
    ///     }
    /// }
    /// let findings = measurements.findings(&simulation);
    /// assert!(findings.quantities.iter().any(|it| it.key == "lyapunov" && it.value > Some(1.0)));
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    #[inline(never)]
    pub fn follow<T: Real, const D: usize>(&mut self, run: &impl Measurable<T, D>) {
        let following = self.running.iter_mut().filter(|measurement| measurement.wants_collisions());
        Snapshot::with(run, |snapshot| following.for_each(|measurement| measurement.follow(snapshot)));
    }

    /// The time that the run must be at for the next call of [`observe`](Self::observe). It may be infinite.
    pub fn next_time(&self) -> f64 {
        let next = self.running.iter().map(|it| it.next_time()).fold(f64::INFINITY, f64::min);
        // No run goes past this time.
        if next > 1e50 { f64::INFINITY } else { next }
    }

    /// Samples `run`, which has been advanced to [`next_time`](Self::next_time).
    #[inline(never)]
    pub fn observe<T: Real, const D: usize>(&mut self, run: &impl Measurable<T, D>) {
        Snapshot::with(run, |snapshot| self.sample(snapshot));
    }

    fn sample(&mut self, snapshot: &Snapshot) {
        let now = self.next_time();
        self.running.iter_mut().filter(|it| it.next_time() == now).for_each(|it| it.sample(snapshot));
    }

    /// The results so far. Before their first sample, the averages over time are those of this instant.
    pub fn findings<T: Real, const D: usize>(&self, run: &impl Measurable<T, D>) -> Findings {
        Snapshot::with(run, |snapshot| self.findings_at(snapshot))
    }

    fn findings_at(&self, snapshot: &Snapshot) -> Findings {
        let mut findings = Findings::default();
        self.running.iter().for_each(|measurement| measurement.report(snapshot, &mut findings));
        findings
    }

    /// The name of every table and plot that `--results` may hold.
    #[doc(hidden)]
    pub fn file_names() -> Vec<String> {
        let files = |(_, measurement): (_, Box<dyn Measurement>)| {
            let tables = measurement.curve_names().iter().map(|name| format!("{name}.csv"));
            tables.chain(measurement.figure_names().iter().map(|name| format!("{name}.svg")))
        };
        unstarted().into_iter().flat_map(files).collect()
    }

    /// The whole state as named arrays of finite numbers, which every later release will restore.
    pub fn state(&self) -> BTreeMap<String, Vec<f64>> {
        let mut state = BTreeMap::new();
        for mut measurement in self.running.clone() {
            let prefix = measurement.name();
            for (name, field) in measurement.fields() {
                let values = match field {
                    Field::Number(value) => vec![*value],
                    Field::Optional(values) if values.is_empty() => continue,
                    Field::Array(values) | Field::Optional(values) => std::mem::take(values),
                };
                state.insert(format!("{prefix}.{name}"), values);
            }
        }
        state
    }

    /// Goes on from a [`state`](Self::state), bit for bit.
    pub fn restore(mut state: BTreeMap<String, Vec<f64>>) -> Result<Self, Error> {
        let mut running = Vec::new();
        for (_, mut measurement) in unstarted() {
            let prefix = measurement.name();
            if !state.keys().any(|key| key.split('.').next() == Some(prefix)) {
                continue;
            }
            let damaged =
                || Error::invalid(Place::Scene, "measure", format!("the stored {prefix} is damaged"));
            for (name, field) in measurement.fields() {
                match (field, state.remove(&format!("{prefix}.{name}"))) {
                    (Field::Number(value), Some(stored)) if stored.len() == 1 => *value = stored[0],
                    (Field::Array(values), Some(stored)) => *values = stored,
                    (Field::Optional(values), stored) => *values = stored.unwrap_or_default(),
                    _ => return Err(damaged()),
                }
            }
            if !measurement.is_valid() {
                return Err(damaged());
            }
            running.push(measurement);
        }
        Ok(Self { running })
    }
}

impl PartialEq for Measurements {
    fn eq(&self, other: &Self) -> bool {
        self.state() == other.state()
    }
}
