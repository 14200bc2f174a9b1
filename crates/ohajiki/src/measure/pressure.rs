//! The pressure's error, from its means over equal blocks of time, and whether it can be trusted.

use super::findings::{Figure, Findings, Trace};
use super::measurement::{Field, Measurement};
use super::snapshot::Snapshot;
use super::statistics::{drifts, standard_error};
use crate::error::Error;
use crate::record::{Averages, Totals};

pub(super) const NAME: &str = "pressure";

/// With this many blocks, each two become one, so blocks outgrow any correlation in a long run.
const MOST_BLOCKS: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct BlockAverages {
    start: f64,
    /// The duration of a block.
    length: f64,
    /// The three [`Snapshot::integrals`] at the start, and at the end of each block.
    integrals: Vec<f64>,
}

/// The averages between two instants, each given as a time and the integrals then.
fn averages(snapshot: &Snapshot, ends: [(f64, [f64; 3]); 2]) -> Option<Averages> {
    let [earlier, later] = ends.map(|(time, [kinetic_integral, virial, side_impulse])| Totals {
        time,
        kinetic_integral,
        virial,
        side_impulse,
        ..Totals::default()
    });
    let (room, count) = (snapshot.room()?, snapshot.scales().count as usize);
    later.averages(&earlier, count, snapshot.dimensions, Some([&room.volume, &room.area]))
}

impl Measurement for BlockAverages {
    fn name(&self) -> &'static str {
        NAME
    }

    fn curve_names(&self) -> &'static [&'static str] {
        &["pressure"]
    }

    fn start(&mut self, snapshot: &Snapshot) -> Result<bool, Error> {
        if snapshot.has_cloth || (snapshot.room().is_none() && !snapshot.is_room_too_intricate()) {
            return Ok(false);
        }
        (self.start, self.length) = (snapshot.time, snapshot.scales().free_time);
        self.integrals = snapshot.integrals().into();
        Ok(true)
    }

    fn next_time(&self) -> f64 {
        self.start + self.length * (self.integrals.len() / 3) as f64
    }

    fn sample(&mut self, snapshot: &Snapshot) {
        self.integrals.extend(snapshot.integrals());
        if self.integrals.len() / 3 > MOST_BLOCKS {
            self.integrals = self.integrals.chunks(3).step_by(2).flatten().copied().collect();
            self.length *= 2.0;
        }
    }

    fn report(&self, snapshot: &Snapshot, findings: &mut Findings) {
        if snapshot.is_room_too_intricate() {
            let cause = "the room has too many slanted walls or containers for its volume to be measured";
            return findings.add_note("pressure", cause);
        }
        let integrals: &[[f64; 3]] = self.integrals.as_chunks().0;
        let end = |k: usize| (k as f64 * self.length, integrals[k]);
        let now = (snapshot.time - self.start, snapshot.integrals());
        let Some(mean) = averages(snapshot, [end(0), now]).and_then(|whole| whole.pressure) else { return };

        let blocks: Vec<_> =
            (1..integrals.len()).filter_map(|k| averages(snapshot, [end(k - 1), end(k)])).collect();
        let pressures: Vec<_> = blocks.iter().filter_map(|block| block.pressure).collect();
        let factors: Vec<_> = blocks.iter().filter_map(|block| block.compressibility_factor).collect();
        let times: Vec<_> =
            (0..pressures.len()).map(|k| self.start + (k as f64 + 0.5) * self.length).collect();
        findings.pressure_error = standard_error(&pressures);
        findings.compressibility_factor_error = standard_error(&factors);
        findings.pressures =
            times.iter().zip(&pressures).map(|(&time, &pressure)| [time, pressure]).collect();
        findings.add_quantity("pressure", None, findings.pressure_error);
        findings.add_quantity("compressibility_factor", None, findings.compressibility_factor_error);
        if !pressures.is_empty() {
            let figure = Figure::new("Pressure", ["time", "pressure"])
                .with("blocks", Trace::Points, &pressures)
                .with("mean", Trace::Dashes, &vec![mean; times.len()]);
            findings.add_curve("pressure", &[("time", &times), ("pressure", &pressures)], figure);
        }
        add_caveats(snapshot, &pressures, findings);
    }

    fn fields(&mut self) -> Vec<(&'static str, Field<'_>)> {
        vec![
            ("start", Field::Number(&mut self.start)),
            ("length", Field::Number(&mut self.length)),
            ("marks", Field::Array(&mut self.integrals)),
        ]
    }

    fn is_valid(&self) -> bool {
        self.length > 0.0 && !self.integrals.is_empty() && self.integrals.len().is_multiple_of(3)
    }
}

/// Says where the mean of the blocks' `pressures` is not the pressure of a uniform, steady gas.
fn add_caveats(snapshot: &Snapshot, pressures: &[f64], findings: &mut Findings) {
    let uneven = |why: &str| {
        let has_boundary = snapshot.room().is_some_and(|room| room.area > 0.0);
        let what = if has_boundary {
            "the mean on the room's boundary"
        } else {
            "from the collisions between balls alone"
        };
        format!("there is no single pressure {why}: this one is {what}, and PV/NkT is no equation of state")
    };
    if snapshot.has_gravity {
        // Balls that fall and settle are expected to drift, and the note already says not to rely on the mean.
        return findings.add_note("pressure", &uneven("under gravity"));
    }
    if snapshot.has_obstacles() {
        findings.add_note("pressure", &uneven("among obstacles"));
    }
    if drifts(pressures) {
        let cause = "the pressure's block averages drift, so the error bars do not hold";
        findings.add_warning("pressure", cause, "if the balls should have settled, give a longer warm-up");
    }
}
