//! Measurements along a run: error bars, g(r), speeds and diffusion.
//!
//! They look at the balls now and then, at times that follow from the run's physics alone, and so
//! give the same result however the run is sliced, stored or resumed. Being statistics, they are
//! worked out in `f64` in every arithmetic.

mod blocks;
mod diffusion;
mod look;
mod pace;
mod rdf;
mod speeds;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::collections::BTreeMap;

pub use diffusion::Diffusion;
pub use look::Measurable;
pub use rdf::Rdf;
pub use speeds::Speeds;

use crate::error::Error;
use crate::number::Real;
use crate::scene::Place;
use look::Look;

/// Something that can be measured, at a cost of under a fifth of the run's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// The mean squared displacement, and its slope.
    Diffusion,
    /// The radial distribution function g(r). It needs a box.
    Rdf,
    /// The distribution of speeds.
    Speeds,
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
/// while measurements.next_time() <= 20.0 {
///     simulation.advance_to(measurements.next_time())?;
///     measurements.observe(&simulation);
/// }
/// assert!(measurements.findings(&simulation).diffusion.is_some());
/// # Ok::<(), ohajiki::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measurements {
    blocks: Option<blocks::Blocks>,
    diffusion: Option<diffusion::Tracks>,
    rdf: Option<rdf::Pairs>,
    speeds: Option<speeds::Histogram>,
}

/// What has been measured so far. What was not asked for, or needs a longer run, is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Findings {
    /// The standard error of the mean pressure, from 4 to 32 equal blocks of time.
    pub pressure_error: Option<f64>,
    /// The same for PV/NkT.
    pub compressibility_factor_error: Option<f64>,
    /// The pressure in each block: the time at its middle, and its mean.
    pub pressures: Vec<[f64; 2]>,
    /// See [`Measure::Diffusion`].
    pub diffusion: Option<Diffusion>,
    /// See [`Measure::Rdf`].
    pub rdf: Option<Rdf>,
    /// See [`Measure::Speeds`].
    pub speeds: Option<Speeds>,
}

/// One measurement in progress.
trait Probe {
    /// When it next wants a look.
    fn due(&self) -> f64;

    fn observe(&mut self, look: &Look);

    /// All of its state, under the names that it is stored by. These names must never change.
    fn slots(&mut self) -> Vec<(&'static str, Slot<'_>)>;

    /// Whether a restored state has arrays of the right lengths.
    fn is_whole(&self) -> bool;
}

enum Slot<'a> {
    One(&'a mut f64),
    Many(&'a mut Vec<f64>),
}

impl Measurements {
    /// Starts to measure `run` from its present time. The pressure's error is always measured, in a box
    /// without a cloth.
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
        look::with(run, |look| {
            if measures.contains(&Measure::Rdf) && look.cell.is_none() {
                let message = "rdf compares with the mean density, so it needs a box: add a [box]";
                return Err(Error::invalid(Place::Scene, "measure", message));
            }
            let scales = LazyCell::new(|| pace::Scales::of(look));
            if look.cell.is_some() && run.setting().cloth.is_none() {
                self.blocks.get_or_insert_with(|| blocks::Blocks::new(look, &scales));
            }
            if measures.contains(&Measure::Diffusion) {
                self.diffusion.get_or_insert_with(|| diffusion::Tracks::new(look, &scales));
            }
            if let Some(cell) = look.cell.filter(|_| measures.contains(&Measure::Rdf)) {
                self.rdf.get_or_insert_with(|| rdf::Pairs::new(look, &cell, &scales));
            }
            if measures.contains(&Measure::Speeds) {
                self.speeds.get_or_insert_with(|| speeds::Histogram::new(look, &scales));
            }
            Ok(())
        })
    }

    fn probes(&mut self) -> impl Iterator<Item = (&'static str, &mut dyn Probe)> {
        fn erased<P: Probe>(probe: &mut Option<P>) -> Option<&mut dyn Probe> {
            probe.as_mut().map(|probe| probe as _)
        }
        let Self { blocks, diffusion, rdf, speeds } = self;
        let probes = [erased(blocks), erased(diffusion), erased(rdf), erased(speeds)];
        NAMES.into_iter().zip(probes).filter_map(|(name, probe)| Some((name, probe?)))
    }

    /// The time that the run must be at for the next call of [`observe`](Self::observe). It may be infinite.
    pub fn next_time(&self) -> f64 {
        fn due(probe: &Option<impl Probe>) -> f64 {
            probe.as_ref().map_or(f64::INFINITY, Probe::due)
        }
        let next = due(&self.blocks).min(due(&self.diffusion)).min(due(&self.rdf)).min(due(&self.speeds));
        // No run goes past this time.
        if next > 1e50 { f64::INFINITY } else { next }
    }

    /// Looks at `run`, which has been advanced to [`next_time`](Self::next_time).
    #[inline(never)]
    pub fn observe<T: Real, const D: usize>(&mut self, run: &impl Measurable<T, D>) {
        let now = self.next_time();
        look::with(run, |look| {
            self.probes().filter(|(_, probe)| probe.due() == now).for_each(|(_, probe)| probe.observe(look));
        });
    }

    /// The results so far. Before its first look, g(r) or the speeds are those of this instant.
    pub fn findings<T: Real, const D: usize>(&self, run: &impl Measurable<T, D>) -> Findings {
        look::with(run, |look| Findings {
            diffusion: self.diffusion.as_ref().and_then(|tracks| tracks.result(look.dimensions)),
            rdf: self.rdf.as_ref().and_then(|pairs| pairs.result(look)),
            speeds: self.speeds.as_ref().and_then(|histogram| histogram.result(look)),
            ..self.blocks.as_ref().map(|blocks| blocks.result(look, run.setting())).unwrap_or_default()
        })
    }

    /// The whole state as named arrays of finite numbers, which every later release will restore.
    pub fn state(&self) -> BTreeMap<String, Vec<f64>> {
        let mut state = BTreeMap::new();
        for (probe, slots) in self.clone().probes().map(|(name, probe)| (name, probe.slots())) {
            state.extend(slots.into_iter().map(|(name, slot)| match slot {
                Slot::One(value) => (format!("{probe}.{name}"), vec![*value]),
                Slot::Many(values) => (format!("{probe}.{name}"), std::mem::take(values)),
            }));
        }
        state
    }

    /// Goes on from a [`state`](Self::state), bit for bit.
    pub fn restore(mut state: BTreeMap<String, Vec<f64>>) -> Result<Self, Error> {
        let [blocks, diffusion, rdf, speeds] =
            NAMES.map(|probe| state.keys().any(|key| key.starts_with(probe)));
        let mut restored = Self {
            blocks: blocks.then(Default::default),
            diffusion: diffusion.then(Default::default),
            rdf: rdf.then(Default::default),
            speeds: speeds.then(Default::default),
        };
        for (prefix, probe) in restored.probes() {
            let damaged =
                || Error::invalid(Place::Scene, "measure", format!("the stored {prefix} is damaged"));
            for (name, slot) in probe.slots() {
                match (slot, state.remove(&format!("{prefix}.{name}"))) {
                    (Slot::One(value), Some(stored)) if stored.len() == 1 => *value = stored[0],
                    (Slot::Many(values), Some(stored)) => *values = stored,
                    _ => return Err(damaged()),
                }
            }
            probe.is_whole().then_some(()).ok_or_else(damaged)?;
        }
        Ok(restored)
    }
}

/// What the probes are stored by.
const NAMES: [&str; 4] = ["pressure", "diffusion", "rdf", "speeds"];

/// The standard error of the mean of independent `values`, if there are four or more.
fn standard_error(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).squared()).sum();
    (values.len() >= 4).then(|| (squares / (count * (count - 1.0))).sqrt())
}

/// The middles of `count` bins that divide the span from 0 to `range`.
fn middles(range: f64, count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |k| (k as f64 + 0.5) * range / count as f64)
}
