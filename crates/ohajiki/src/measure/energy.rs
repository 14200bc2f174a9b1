//! The mean of the potential energy over time, from gravity and from steps.

use super::blocks::Blocks;
use super::findings::{Findings, MeasuredCurve, Trace};
use super::measurement::Field;
use super::snapshot::Snapshot;
use super::statistics::{drifts, standard_error};
use super::time_average::TimeAverage;
use crate::error::Error;
use crate::vector::Vector;

const KEY: &str = "mean_potential_energy";

#[derive(Clone, Debug, Default)]
pub(super) struct PotentialEnergy {
    /// The time of the start, the time since then, and the integral of the energy over that.
    start: f64,
    duration: f64,
    integral: f64,
    samples: f64,
    /// Those two totals at the ends of blocks, whose clock is the count of samples.
    blocks: Blocks<2>,
}

fn potential_energy(snapshot: &Snapshot) -> f64 {
    let mut energy = snapshot.run.step_energy();
    if snapshot.has_gravity {
        let (gravity, origin) = (snapshot.setting().gravity, Vector(snapshot.origin));
        snapshot.each_particle(|ball| energy -= ball.mass * gravity.dot(&(Vector(ball.position) + origin)));
    }
    energy
}

impl TimeAverage for PotentialEnergy {
    const NAME: &str = "energy";

    fn start(&mut self, snapshot: &Snapshot) -> Result<f64, Error> {
        *self = Self { start: snapshot.time, blocks: Blocks::new(0.0, 1.0, [0.0; 2]), ..Self::default() };
        Ok(5.0)
    }

    fn add(&mut self, snapshot: &Snapshot, span: f64) {
        self.duration += span;
        self.integral += span * potential_energy(snapshot);
        self.samples += 1.0;
        if self.samples >= self.blocks.next_time() {
            self.blocks.end_block([self.duration, self.integral]);
        }
    }

    fn needs_present(&self) -> bool {
        false
    }

    fn report(&self, _: &Snapshot, findings: &mut Findings) {
        let (times, means): (Vec<f64>, Vec<f64>) = (self.blocks.marks().array_windows())
            .map(|[[from, before], [to, after]]| {
                (self.start + from.midpoint(*to), (after - before) / (to - from))
            })
            .unzip();
        let error = standard_error(&means).filter(|error| error.is_finite());
        let mean = error.map(|_| self.integral / self.duration);
        findings.add_quantity(KEY, mean, error);
        let Some(mean) = mean else {
            return findings.leave_out(KEY, "the run is too short", "run for longer");
        };
        if drifts(&means) {
            let cause = "the potential energy drifts, so its error bar does not hold";
            findings.add_warning(KEY, cause, "if the balls should have settled, give a longer warm-up");
        }
        let labels = ["Potential energy", "time", "potential energy"];
        let mut curve = MeasuredCurve::new(Self::NAME, ("time", &times), labels);
        curve.add_drawn("potential_energy", "blocks", Trace::Points, &means);
        curve.draw("mean", Trace::Dashes, &vec![mean; times.len()]);
        findings.curves.push(curve);
    }

    fn fields(&mut self) -> Vec<(&'static str, Field<'_>)> {
        // The blocks always start at sample 0.
        let [_, length, marks] = self.blocks.fields();
        vec![
            ("start", Field::Number(&mut self.start)),
            ("duration", Field::Number(&mut self.duration)),
            ("integral", Field::Number(&mut self.integral)),
            ("samples", Field::Number(&mut self.samples)),
            length,
            marks,
        ]
    }

    fn is_valid(&self) -> bool {
        self.blocks.is_valid()
    }
}
