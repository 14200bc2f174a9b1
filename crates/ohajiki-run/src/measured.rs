//! A run's measurements, as the report gives them.

use std::collections::BTreeMap;

use ohajiki::{Findings, Measure, MeasuredCurve, Quantity};
use ohajiki_scene::{Error, spelling};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// The measures that `words` name.
pub fn measures(words: &[String]) -> Result<Vec<Measure>, Error> {
    let measure = |word: &String| {
        let found = Measure::ALL.iter().find(|measure| measure.name().eq_ignore_ascii_case(word.trim()));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Measure::ALL.iter().map(|measure| measure.name()).collect();
            let remedy = spelling::remedy(word, &names, "choices");
            Error::input(format!("{word:?} cannot be asked for (a box always gives its pressure): {remedy}"))
        })
    };
    words.iter().map(measure).collect()
}

/// The words for `measures`.
pub(crate) fn words(measures: &[Measure]) -> Vec<String> {
    Measure::ALL
        .iter()
        .filter(|measure| measures.contains(measure))
        .map(|measure| measure.name().into())
        .collect()
}

/// Named columns of one length, the first of which is the abscissa. It is serialised as an object of lists.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve(Vec<(&'static str, Vec<f64>)>);

impl Curve {
    /// Each column, with its name.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &[f64])> {
        self.0.iter().map(|(name, values)| (*name, &values[..]))
    }
}

impl Serialize for Curve {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns())
    }
}

/// The statistics of a run since its warm-up. What was not asked for, or needs a longer run, is `None`.
///
/// It is serialised from [`findings`](Self::findings), which has every result. The other fields repeat some by name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Measured {
    /// The pressure's standard error, from block averages.
    pub pressure_error: Option<f64>,
    /// The same for PV/NkT.
    pub compressibility_factor_error: Option<f64>,
    /// The diffusion coefficient.
    pub diffusion: Option<f64>,
    /// Its standard error.
    pub diffusion_error: Option<f64>,
    /// The mean squared displacement: `lag` and `msd`.
    pub msd: Option<Curve>,
    /// The radial distribution function: `r` and `g`.
    pub rdf: Option<Curve>,
    /// The distribution of speeds: `speed`, `density` and `maxwell`.
    pub speeds: Option<Curve>,
    /// The block averages: `time` and `pressure`.
    pub pressures: Option<Curve>,
    /// Every number, curve and note.
    pub findings: Findings,
}

impl Measured {
    pub(crate) fn of(findings: Findings) -> Self {
        let curve = |name: &str, columns: &[&'static str]| {
            let found = findings.curves.iter().find(|curve| curve.name == name)?;
            Some(Curve(
                columns
                    .iter()
                    .zip(&found.columns)
                    .map(|(&name, (_, values))| (name, values.clone()))
                    .collect(),
            ))
        };
        Self {
            pressure_error: findings.pressure_error,
            compressibility_factor_error: findings.compressibility_factor_error,
            diffusion: findings.diffusion.as_ref().map(|diffusion| diffusion.coefficient),
            diffusion_error: findings.diffusion.as_ref().and_then(|diffusion| diffusion.error),
            msd: curve("msd", &["lag", "msd"]),
            rdf: curve("rdf", &["r", "g"]),
            speeds: curve("speeds", &["speed", "density", "maxwell"]),
            pressures: curve("pressure", &["time", "pressure"]),
            findings,
        }
    }

    /// What the user should be warned of: a number that is left out, or one whose error bar does not hold.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.findings.notes.iter().filter(|note| note.remedy.is_some()).map(ToString::to_string)
    }

    /// The single numbers that are of all the balls, and not of one species.
    #[doc(hidden)]
    pub fn overall(&self) -> impl Iterator<Item = &Quantity> {
        self.findings.quantities.iter().filter(|quantity| quantity.species.is_none())
    }

    /// The curves that are in the report. One that shares its name with a number is only in `--results`.
    #[doc(hidden)]
    pub fn reported_curves(&self) -> impl Iterator<Item = &MeasuredCurve> {
        let Findings { quantities, curves, .. } = &self.findings;
        curves.iter().filter(|curve| quantities.iter().all(|quantity| quantity.key != curve.name))
    }
}

impl Serialize for Measured {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Columns<'a>(&'a MeasuredCurve);

        impl Serialize for Columns<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.columns.iter().map(|(name, values)| (name, values)))
            }
        }

        /// Curves whose names are the same up to a dot, by the rest of their names.
        struct Family<'a>(&'a [&'a MeasuredCurve]);

        impl Serialize for Family<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(
                    self.0
                        .iter()
                        .map(|curve| (curve.name.rsplit('.').next().unwrap_or_default(), Columns(curve))),
                )
            }
        }

        let mut map = serializer.serialize_map(None)?;
        for quantity in self.overall() {
            let key = &quantity.key;
            match quantity.value {
                Some(count) if quantity.is_count => map.serialize_entry(key, &(count as u64))?,
                value => value.iter().try_for_each(|value| map.serialize_entry(key, value))?,
            }
            quantity
                .error
                .iter()
                .try_for_each(|error| map.serialize_entry(&format!("{key}_error"), error))?;
        }
        let mut notes = BTreeMap::<&str, Vec<String>>::new();
        self.findings
            .notes
            .iter()
            .for_each(|note| notes.entry(&note.key).or_default().push(note.to_string()));
        notes
            .iter()
            .try_for_each(|(key, texts)| map.serialize_entry(&format!("{key}_note"), &texts.join("; ")))?;
        let curves: Vec<_> = self.reported_curves().collect();
        for family in curves.chunk_by(|a, b| a.name.split('.').next() == b.name.split('.').next()) {
            match family[0].name.split_once('.') {
                Some((key, _)) => map.serialize_entry(key, &Family(family))?,
                None => map.serialize_entry(family[0].name, &Columns(family[0]))?,
            }
        }
        map.end()
    }
}
