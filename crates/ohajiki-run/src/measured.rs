//! A run's measurements, as the report gives them.

use ohajiki::{Findings, Measure};
use ohajiki_scene::{Error, spelling};
use serde::{Serialize, Serializer};

const NAMES: [(&str, Measure); 3] =
    [("diffusion", Measure::Diffusion), ("rdf", Measure::Rdf), ("speeds", Measure::Speeds)];

/// The measures that `words` name.
pub fn measures(words: &[String]) -> Result<Vec<Measure>, Error> {
    let measure = |word: &String| {
        let found = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
        found.map(|&(_, measure)| measure).ok_or_else(|| {
            let remedy = spelling::remedy(word, &NAMES.map(|(name, _)| name), "choices");
            Error::input(format!("{word:?} cannot be asked for: {remedy}; a box always gives its pressure"))
        })
    };
    words.iter().map(measure).collect()
}

/// The words for `measures`.
pub(crate) fn words(measures: &[Measure]) -> Vec<String> {
    NAMES.iter().filter(|(_, measure)| measures.contains(measure)).map(|&(name, _)| name.into()).collect()
}

/// Named columns of one length, the first of which is the abscissa. It is serialised as an object of lists.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve(Vec<(&'static str, Vec<f64>)>);

impl Curve {
    /// Each column, with its name.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &[f64])> {
        self.0.iter().map(|(name, values)| (*name, &values[..]))
    }

    /// Column `k` against the first.
    #[doc(hidden)]
    pub fn points(&self, k: usize) -> impl Iterator<Item = [f64; 2]> {
        self.0[0].1.iter().zip(&self.0[k].1).map(|(&x, &y)| [x, y])
    }
}

impl Serialize for Curve {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns())
    }
}

/// The statistics of a run since its warm-up. What was not asked for, or needs a longer run, is `None`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Measured {
    /// The pressure's standard error, from block averages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressure_error: Option<f64>,
    /// The same for PV/NkT.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compressibility_factor_error: Option<f64>,
    /// The diffusion coefficient.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diffusion: Option<f64>,
    /// Its standard error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diffusion_error: Option<f64>,
    /// The mean squared displacement: `lag` and `msd`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub msd: Option<Curve>,
    /// The radial distribution function: `r` and `g`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rdf: Option<Curve>,
    /// The distribution of speeds: `speed`, `density` and `maxwell`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speeds: Option<Curve>,
    /// The block averages: `time` and `pressure`.
    #[serde(skip)]
    pub pressures: Option<Curve>,
}

impl Measured {
    pub(crate) fn of(found: Findings) -> Self {
        let (times, pressures) = found.pressures.iter().map(|&[time, pressure]| (time, pressure)).unzip();
        Self {
            pressure_error: found.pressure_error,
            compressibility_factor_error: found.compressibility_factor_error,
            diffusion: found.diffusion.as_ref().map(|diffusion| diffusion.coefficient),
            diffusion_error: found.diffusion.as_ref().and_then(|diffusion| diffusion.error),
            msd: found.diffusion.map(|it| Curve(vec![("lag", it.lag), ("msd", it.msd)])),
            rdf: found.rdf.map(|it| Curve(vec![("r", it.r), ("g", it.g)])),
            speeds: (found.speeds)
                .map(|it| Curve(vec![("speed", it.speed), ("density", it.density), ("maxwell", it.maxwell)])),
            pressures: (!found.pressures.is_empty())
                .then(|| Curve(vec![("time", times), ("pressure", pressures)])),
        }
    }
}
