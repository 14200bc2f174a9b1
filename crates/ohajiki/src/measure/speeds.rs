//! The distribution of speeds.

use std::f64::consts::PI;

use super::findings::{Figure, Findings, Speeds, Trace};
use super::measurement::{Field, Measurement};
use super::schedule::Schedule;
use super::snapshot::Snapshot;
use super::statistics::bin_middles;
use crate::error::Error;

const BINS: usize = 100;

#[derive(Clone, Debug, Default)]
pub(super) struct SpeedHistogram {
    schedule: Schedule,
    /// The upper end of the last bin, which doubles when a speed passes it. 0 until a ball moves.
    range: f64,
    /// The time that balls have spent in each bin.
    bins: Vec<f64>,
    /// The integral of Σ mv² over time.
    energy: f64,
}

impl SpeedHistogram {
    fn add(&mut self, snapshot: &Snapshot, span: f64) {
        snapshot.each_particle(|particle| {
            let speed = particle.speed_squared.sqrt();
            if self.range == 0.0 {
                self.range = 4.0 * speed;
            }
            while speed > self.range {
                self.bins = self.bins.chunks(2).map(|pair| pair[0] + pair[1]).collect();
                self.bins.resize(BINS, 0.0);
                self.range *= 2.0;
            }
            self.bins[((speed / self.range * BINS as f64) as usize).min(BINS - 1)] += span;
            self.energy += span * particle.mass * particle.speed_squared;
        });
    }

    fn result(&self, snapshot: &Snapshot) -> Option<Speeds> {
        let mut all = self.clone();
        if all.bins.iter().all(|&time| time == 0.0) {
            all.add(snapshot, 1.0);
        }
        let total: f64 = all.bins.iter().sum();
        let temperature = Some(all.energy / total / snapshot.dimensions as f64).filter(|&t| t > 0.0)?;
        let used = all.bins.iter().rposition(|&time| time > 0.0)? + 1;
        let speed: Vec<_> = bin_middles(all.range, BINS).take(used).collect();
        let density = all.bins[..used].iter().map(|time| time / total * BINS as f64 / all.range).collect();

        // A few thousand of the masses give the curve as well as a million do.
        let mut masses = Vec::new();
        snapshot.each_particle(|particle| masses.push(particle.mass));
        let masses: Vec<_> = masses.iter().step_by(masses.len() / 4096 + 1).collect();
        let mean = |&speed: &f64| {
            let each = masses.iter().map(|&mass| maxwell(snapshot.dimensions, mass / temperature, speed));
            each.sum::<f64>() / masses.len().max(1) as f64
        };
        Some(Speeds { maxwell: speed.iter().map(mean).collect(), speed, density })
    }
}

/// The density of `speed` in equilibrium, for a ball with this mass over temperature.
fn maxwell(dimensions: usize, m_over_kt: f64, speed: f64) -> f64 {
    let planar = m_over_kt * speed * libm::exp(-m_over_kt * speed * speed / 2.0);
    if dimensions == 2 { planar } else { planar * speed * (2.0 * m_over_kt / PI).sqrt() }
}

impl Measurement for SpeedHistogram {
    fn name(&self) -> &'static str {
        "speeds"
    }

    fn curve_names(&self) -> &'static [&'static str] {
        &["speeds"]
    }

    fn start(&mut self, snapshot: &Snapshot) -> Result<bool, Error> {
        self.schedule = Schedule::new(snapshot, 10.0);
        (self.range, self.bins) = (4.0 * snapshot.scales().speed, vec![0.0; BINS]);
        Ok(true)
    }

    fn next_time(&self) -> f64 {
        self.schedule.next_time()
    }

    fn sample(&mut self, snapshot: &Snapshot) {
        let span = self.schedule.step(snapshot);
        self.add(snapshot, span);
    }

    fn report(&self, snapshot: &Snapshot, findings: &mut Findings) {
        let Some(speeds) = self.result(snapshot) else { return };
        let Speeds { speed, density, maxwell } = &speeds;
        let figure = Figure::new("Speeds", ["speed", "probability density"])
            .with("measured", Trace::Points, density)
            .with("Maxwell and Boltzmann", Trace::Dashes, maxwell);
        findings.add_curve("speeds", &[("speed", speed), ("density", density), ("maxwell", maxwell)], figure);
        findings.speeds = Some(speeds);
    }

    fn fields(&mut self) -> Vec<(&'static str, Field<'_>)> {
        let own = [
            ("range", Field::Number(&mut self.range)),
            ("bins", Field::Array(&mut self.bins)),
            ("energy", Field::Number(&mut self.energy)),
        ];
        self.schedule.fields().into_iter().chain(own).collect()
    }

    fn is_valid(&self) -> bool {
        self.bins.len() == BINS && self.range >= 0.0
    }
}
