//! What the page's panel of measurements is about, and what it is told of that.

use std::collections::BTreeMap;

use ohajiki::{Figure, Measure, MeasuredCurve, Trace};
use ohajiki_render::SpeciesColors;
use ohajiki_run::{Report, Run};
use ohajiki_scene::Error;
use serde_json::{Value, json};

/// A plot cannot tell more species apart.
const MOST_SPECIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    /// These four are always measured.
    Pressure,
    Species,
    Walls,
    Sensors,
    Asked(Measure),
}

impl Topic {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Pressure, Self::Species, Self::Walls, Self::Sensors]
            .into_iter()
            .chain(Measure::ALL.iter().copied().map(Self::Asked))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pressure => "pressure",
            Self::Species => "species",
            Self::Walls => "walls",
            Self::Sensors => "sensors",
            Self::Asked(measure) => measure.name(),
        }
    }

    pub fn named(name: &str) -> Result<Self, Error> {
        Self::all()
            .find(|topic| topic.name() == name)
            .ok_or_else(|| Error::input(format!("{name:?} cannot be measured")))
    }

    /// Has `run` measure it, or says why that cannot be done.
    pub fn start(self, run: &mut Run) -> Result<(), Error> {
        if let Self::Asked(measure) = self { run.measure(&[measure]) } else { Ok(()) }
    }

    /// The numbers of one instant that are plotted against time, by their names in the plot.
    pub fn followed(self, report: &Report) -> BTreeMap<String, f64> {
        if self != Self::Species {
            let own = report.measured.overall().filter(|quantity| quantity.key == self.name());
            return own.filter_map(|quantity| Some((quantity.key.clone(), quantity.value?))).collect();
        }
        let species = report.groups.iter().filter(|group| group.family == self.name()).take(MOST_SPECIES);
        let temperatures = species.filter_map(|group| {
            let (_, amounts) = group.present().find(|(key, _)| *key == "temperature")?;
            Some((group.name.clone(), amounts[0].to_f64()))
        });
        temperatures.collect()
    }

    /// Its numbers, notes and plots so far, as `Findings` in web/protocol.js.
    pub fn findings(self, run: &Run) -> Value {
        let report = run.report();
        let found = &report.measured.findings;
        let is_shown = |key: &str| {
            (self == Self::Pressure)
                == ["pressure", "compressibility_factor", "pressure-volume"].contains(&key)
        };

        let mut numbers = Vec::new();
        for quantity in found.quantities.iter().filter(|quantity| is_shown(&quantity.key)) {
            let exact =
                if quantity.key == "pressure" { &report.pressure } else { &report.compressibility_factor };
            let value = if self == Self::Pressure {
                exact.as_ref().map(|mean| mean.to_f64())
            } else {
                quantity.value
            };
            let of = quantity.species.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
            let name = quantity.key.replace("compressibility_factor", "PV/NkT").replace('_', " ") + &of;
            numbers
                .extend(value.map(|value| json!({ "name": name, "value": value, "error": quantity.error })));
        }
        if self == Self::Pressure && report.volume.is_some() {
            let present = [("volume", &report.volume), ("temperature", &report.temperature)];
            numbers.extend(present.into_iter().filter_map(|(name, value)| {
                Some(json!({ "name": name, "value": value.as_ref()?.to_f64(), "error": null }))
            }));
        }
        let mut notes: Vec<_> =
            found.notes.iter().filter(|note| is_shown(&note.key)).map(|note| note.cause.clone()).collect();
        match self {
            Self::Asked(measure) if !run.measures().contains(&measure) => {
                notes.extend(self.start(&mut run.clone()).err().map(|error| error.cause().to_string()));
            }
            Self::Pressure if report.volume.is_none() => {
                notes.push("there is a pressure only in a closed room".into())
            }
            Self::Species if self.followed(&report).is_empty() => {
                notes.push("the balls need two or more names".into())
            }
            _ => {}
        }
        let mut curves: Vec<_> = found.curves.iter().filter(|curve| is_shown(curve.name)).collect();
        if self == Self::Asked(Measure::Profile) {
            // Only the first plots are in sight, and the profile along gravity has the most to show.
            let gravity = run.setting::<3>().gravity;
            let pull = |curve: &MeasuredCurve| {
                let axis =
                    ["profile.x", "profile.y", "profile.z"].iter().position(|name| *name == curve.name);
                axis.map_or(0.0, |axis| gravity[axis].abs())
            };
            curves.sort_by(|a, b| pull(b).total_cmp(&pull(a)));
        }
        let plots: Vec<_> =
            curves.iter().flat_map(|curve| curve.figures.iter().map(|figure| plot(curve, figure))).collect();
        let species = SpeciesColors::of(run.balls());
        json!({ "numbers": numbers, "notes": notes, "plots": plots, "species": species.listed() })
    }
}

fn plot(curve: &MeasuredCurve, figure: &Figure) -> Value {
    let series = figure.traces.iter().enumerate().map(|(k, (name, trace, values))| {
        let rows = || (0..values.len()).filter(|&row| values[row].is_finite());
        let points = rows().map(|row| [curve.columns[0].1[row], values[row]]);
        let has_errors = k == 0 && !figure.errors.is_empty();
        json!({
            "name": name,
            "dots": *trace == Trace::Points,
            "points": Vec::from_iter(points),
            "errors": has_errors.then(|| Vec::from_iter(rows().map(|row| figure.errors[row]))),
        })
    });
    let [x, y] = figure.axis_labels;
    json!({ "title": figure.title, "axes": { "x": x, "y": y }, "log": figure.is_log, "series": Vec::from_iter(series) })
}
