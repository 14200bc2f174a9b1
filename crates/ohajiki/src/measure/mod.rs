//! Measurements along a run: error bars, g(r), speeds and diffusion.
//!
//! They sample the balls at times that follow from the run's physics alone, and so give the same
//! result however the run is sliced, stored or resumed. Being statistics, they are worked out in
//! `f64` in every arithmetic. Each is one file, which implements [`Measurement`].

mod diffusion;
mod findings;
mod measurement;
mod pressure;
mod rdf;
mod schedule;
mod snapshot;
mod speeds;
mod statistics;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use findings::{Diffusion, Figure, Findings, MeasuredCurve, Note, Quantity, Rdf, Speeds, Trace};
pub use snapshot::Measurable;

use crate::error::{Error, Place};
use crate::number::Real;
use measurement::{Field, Measurement};
use snapshot::Snapshot;

/// Makes [`Measure`] and the list of all measurements from one line for each.
macro_rules! measurements {
    (always: $($always:ty),*; on request: $($variant:ident => $state:ty, $doc:literal;)*) => {
        /// Something that can be measured, at a cost of under a fifth of the run's own.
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
    Rdf => rdf::PairHistogram, "The radial distribution function g(r). It needs a room.";
    Speeds => speeds::SpeedHistogram, "The distribution of speeds.";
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
            } else if measure.is_none_or(|measure| measures.contains(&measure)) && new.start(snapshot)? {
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

    /// The results so far. Before their first sample, g(r) and the speeds are those of this instant.
    pub fn findings<T: Real, const D: usize>(&self, run: &impl Measurable<T, D>) -> Findings {
        Snapshot::with(run, |snapshot| self.findings_at(snapshot))
    }

    fn findings_at(&self, snapshot: &Snapshot) -> Findings {
        let mut findings = Findings::default();
        self.running.iter().for_each(|measurement| measurement.report(snapshot, &mut findings));
        findings
    }

    /// The [`name`](MeasuredCurve::name) of every curve that a measurement may give.
    #[doc(hidden)]
    pub fn curve_names() -> Vec<&'static str> {
        unstarted().iter().flat_map(|(_, measurement)| measurement.curve_names()).copied().collect()
    }

    /// The whole state as named arrays of finite numbers, which every later release will restore.
    pub fn state(&self) -> BTreeMap<String, Vec<f64>> {
        let mut state = BTreeMap::new();
        for mut measurement in self.running.clone() {
            let prefix = measurement.name();
            state.extend(measurement.fields().into_iter().map(|(name, field)| match field {
                Field::Number(value) => (format!("{prefix}.{name}"), vec![*value]),
                Field::Array(values) => (format!("{prefix}.{name}"), std::mem::take(values)),
            }));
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
