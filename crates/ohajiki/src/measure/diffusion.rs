//! The mean squared displacement, at lags that grow geometrically, and the diffusion coefficient.
//!
//! Level l keeps the last four sets of positions from every 2^l ticks. Each new one is compared with those, for
//! lags of 3 and 4 steps; level 0 adds 1 and 2. So every lag is averaged over the whole run.

use std::ops::Range;

use super::findings::{Diffusion, Figure, Findings, Trace};
use super::measurement::{Field, Measurement};
use super::snapshot::Snapshot;
use super::statistics::standard_error;
use crate::error::Error;
use crate::number::significant;

/// The most balls that are followed.
const TRACKED: usize = 4096;
/// The positions that each level keeps.
const DEPTH: usize = 4;
/// More than any run can fill. Each level in use takes 400 kB at most.
const LEVELS: u32 = 50;
/// The balls are summed in this many groups, whose scatter gives the error.
const GROUPS: usize = 8;
/// A tick, in mean free times.
const TICK: f64 = 4.0;

/// A lag that gives the coefficient is at least this many mean free times, and fits into the run this many times.
const SHORTEST_LAG: f64 = 24.0;
const LAGS_IN_RUN: f64 = 10.0;
/// The displacement is diffusive if its mean square grows as the lag to a power this near to 1.
const EXPONENT_TOLERANCE: f64 = 0.15;
/// Walls lower the slope by a twentieth once balls have spread over this share of the width between them.
const FREE_SHARE: f64 = 0.03;

#[derive(Clone, Debug, Default)]
pub(super) struct Displacements {
    start: f64,
    tick: f64,
    /// The ticks up to the latest snapshot.
    ticks: f64,
    /// The lowest level in use. It rises when collisions become too rare to pay for the samples.
    base: f64,
    /// The count of collisions when that was last judged.
    collisions: f64,
    /// The count of balls, of which every so many are followed.
    count: f64,
    /// By level from the base up, by step modulo [`DEPTH`], by ball and by axis: unwrapped positions.
    history: Vec<f64>,
    /// By level, by lag and by group: the sum of the mean squared displacements. Then their count.
    sums: Vec<f64>,
}

impl Displacements {
    fn stride(&self) -> usize {
        (self.count as usize).div_ceil(TRACKED).max(1)
    }

    fn tracked(&self) -> usize {
        (self.count as usize).div_ceil(self.stride())
    }

    /// Where the followed balls are, unless balls have come or gone.
    fn positions(&self, snapshot: &Snapshot) -> Option<Vec<f64>> {
        let mut positions = Vec::with_capacity(3 * self.tracked());
        let (mut moment, mut mass, mut count, mut next) = ([0.0; 3], 0.0, 0, 0);
        let stride = self.stride();
        snapshot.each_particle(|particle| {
            let place = [0, 1, 2].map(|k| particle.position[k] + particle.image[k] * snapshot.periods[k]);
            (0..3).for_each(|k| moment[k] += particle.mass * place[k]);
            mass += particle.mass;
            if count == next {
                positions.extend(place);
                next += stride;
            }
            count += 1;
        });
        if snapshot.is_bulk && count > 1 {
            let center = moment.map(|moment| moment / mass);
            positions.chunks_mut(3).for_each(|place| (0..3).for_each(|k| place[k] -= center[k]));
        }
        (count as f64 == self.count).then_some(positions)
    }

    /// Adds the displacements from a level's earlier positions to those `now`, and keeps those.
    fn compare(&mut self, level: u32, now: &[f64]) {
        let (size, steps) = (now.len(), (self.ticks as u64 >> level) as usize);
        let offset = (level - self.base as u32) as usize * DEPTH * size;
        if self.history.len() == offset {
            // A new level's step 0 is the start, which the level below still has in its first place.
            let below = offset - DEPTH * size;
            (0..DEPTH).for_each(|_| self.history.extend_from_within(below..below + size));
        }
        let kept = &mut self.history[offset..offset + DEPTH * size];
        let balls = size / 3;
        for lag in (if level == 0 { 1 } else { 3 })..=steps.min(DEPTH) {
            let then = &kept[(steps - lag) % DEPTH * size..][..size];
            let sums = &mut self.sums[(level as usize * DEPTH + lag - 1) * (GROUPS + 1)..];
            for (group, sum) in sums[..GROUPS].iter_mut().enumerate() {
                let part = 3 * (balls * group / GROUPS)..3 * (balls * (group + 1) / GROUPS);
                *sum +=
                    now[part.clone()].iter().zip(&then[part]).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
            }
            sums[GROUPS] += 1.0;
        }
        kept[steps % DEPTH * size..][..size].copy_from_slice(now);
    }

    /// The lags that have been measured, rising.
    fn lags(&self) -> Vec<Lag<'_>> {
        let rows = self.sums.chunks(GROUPS + 1).enumerate().filter(|(_, sums)| sums[GROUPS] > 0.0);
        let ticks = |k: usize| (((k % DEPTH + 1) as u64) << (k / DEPTH)) as f64;
        rows.map(|(k, sums)| Lag { ticks: ticks(k), balls: self.tracked(), sums }).collect()
    }

    /// The fewest ticks in which a ball surely forgets its velocity, by collisions or by a thermostat's kicks.
    fn shortest_lag(&self, snapshot: &Snapshot) -> f64 {
        let free_time = f64::min(1.0 / TICK, 1.0 / (snapshot.kick_rate * self.tick));
        // A slope needs two lags.
        (SHORTEST_LAG * free_time).ceil().max(2.0)
    }

    /// The coefficient and its error, from the first long lag at which the displacement is diffusive.
    fn coefficient(&self, snapshot: &Snapshot) -> Result<Slope, NoSlope> {
        // A long lag has less bias, but more noise: the fewer the balls, the more often it should fit into the run.
        let fits = (20_000.0 / self.tracked() as f64).min(self.ticks.sqrt()).max(LAGS_IN_RUN);
        let lags = self.lags();
        let preferred = lags.iter().rposition(|lag| lag.ticks <= self.ticks / fits).unwrap_or(0);
        let is_usable =
            |&k: &usize| (self.shortest_lag(snapshot)..=self.ticks / LAGS_IN_RUN).contains(&lags[k].ticks);
        let mut outcome =
            Err(if self.history.is_empty() { NoSlope::BallsChanged } else { NoSlope::ShortRun });
        for k in (preferred..lags.len()).filter(is_usable) {
            outcome = self.slope(&lags[k.saturating_sub(3)], &lags[k], snapshot);
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    /// The coefficient and its error from the slope between two lags, if that is a slope of diffusion.
    fn slope(&self, early: &Lag, late: &Lag, snapshot: &Snapshot) -> Result<Slope, NoSlope> {
        let [near, far] = [early, late].map(|lag| lag.msd(0..GROUPS));
        let axes = free_axes(snapshot, near, far).ok_or(NoSlope::Walls)?;
        let exponent = libm::log(far / near) / libm::log(late.ticks / early.ticks);
        // Twice the exponent's own standard error, for this many independent displacements.
        let noise = (late.ticks / (self.ticks * self.tracked() as f64)).sqrt();
        if exponent > 1.0 + EXPONENT_TOLERANCE + noise {
            return Err(NoSlope::Fast(exponent));
        } else if far.sqrt() <= snapshot.scales().diameter {
            return Err(NoSlope::Caged);
        } else if exponent < 1.0 - EXPONENT_TOLERANCE - noise {
            return Err(NoSlope::Slow(exponent));
        }
        let slope = |groups: Range<usize>| {
            let rise = late.msd(groups.clone()) - early.msd(groups);
            rise / ((late.ticks - early.ticks) * self.tick) / (2 * axes) as f64
        };
        let slopes: Vec<_> = (0..GROUPS).map(|k| slope(k..k + 1)).filter(|slope| slope.is_finite()).collect();
        Ok(Slope { coefficient: slope(0..GROUPS), error: standard_error(&slopes), axes })
    }

    /// The ticks between samples.
    fn step(&self) -> f64 {
        (1u64 << self.base as u32) as f64
    }
}

/// A diffusion coefficient, along this many axes.
struct Slope {
    coefficient: f64,
    error: Option<f64>,
    axes: usize,
}

/// The sums for one lag.
struct Lag<'a> {
    ticks: f64,
    balls: usize,
    sums: &'a [f64],
}

impl Lag<'_> {
    /// The mean squared displacement of the balls in these groups.
    fn msd(&self, groups: Range<usize>) -> f64 {
        let members = self.balls * groups.end / GROUPS - self.balls * groups.start / GROUPS;
        self.sums[groups].iter().sum::<f64>() / self.sums[GROUPS] / members as f64
    }
}

/// Along how many axes the balls spread freely, while their mean squared displacement goes from `near` to `far`.
///
/// Across a narrow slit they have spread as far as they can, which adds nothing to the slope. There is no
/// answer if that holds of every axis, or if walls are only beginning to hold them back.
fn free_axes(snapshot: &Snapshot, near: f64, far: f64) -> Option<usize> {
    let Some(room) = snapshot.room() else { return Some(snapshot.dimensions) };
    let [near, far] = [near, far].map(|msd| (msd / snapshot.dimensions as f64).sqrt());
    let mut free = 0;
    for k in 0..snapshot.dimensions {
        let width = room.cell.widths[k] - snapshot.scales().diameter;
        if room.cell.periodic[k] || far < FREE_SHARE * width {
            free += 1;
        } else if near < width {
            return None;
        }
    }
    (free > 0).then_some(free)
}

/// Why there is no coefficient.
enum NoSlope {
    ShortRun,
    BallsChanged,
    Walls,
    Caged,
    /// The mean squared displacement grows as the lag to this power.
    Fast(f64),
    Slow(f64),
}

impl NoSlope {
    /// The cause and a remedy. The shortest run that can give a coefficient lasts `least_time`.
    fn explain(self, least_time: f64) -> (String, String) {
        let longer = || "run for longer, or look at the curve msd".into();
        let power = |how, exponent: f64| {
            format!(
                "the mean squared displacement grows {how} than in diffusion, as time to the power {exponent:.2}"
            )
        };
        match self {
            Self::ShortRun => {
                let rough = significant(1.05 * least_time, 2);
                (
                    "the run is too short".into(),
                    format!("measure for a time of {rough} at least, after the warm-up"),
                )
            }
            Self::BallsChanged => {
                ("balls came or went too early".into(), "keep the same balls in play".into())
            }
            Self::Walls => (
                "the walls hold the balls back".into(),
                "use a periodic box, or a narrow slit and a long run".into(),
            ),
            Self::Caged => {
                ("the balls are still caged, within a diameter of where they were".into(), longer())
            }
            Self::Fast(exponent) => (power("faster", exponent), longer()),
            Self::Slow(exponent) => (power("slower", exponent), longer()),
        }
    }
}

impl Measurement for Displacements {
    fn name(&self) -> &'static str {
        "diffusion"
    }

    fn curve_names(&self) -> &'static [&'static str] {
        &["msd"]
    }

    fn start(&mut self, snapshot: &Snapshot) -> Result<bool, Error> {
        (self.start, self.collisions) = (snapshot.time, snapshot.collisions);
        (self.tick, self.count) = (TICK * snapshot.scales().free_time, snapshot.scales().count);
        self.sums = vec![0.0; LEVELS as usize * DEPTH * (GROUPS + 1)];
        self.history = self.positions(snapshot).unwrap_or_default().repeat(DEPTH);
        Ok(true)
    }

    fn next_time(&self) -> f64 {
        let is_over = self.history.is_empty() || self.ticks >= (1u64 << (LEVELS - 1)) as f64;
        if is_over { f64::INFINITY } else { self.start + (self.ticks + self.step()) * self.tick }
    }

    fn sample(&mut self, snapshot: &Snapshot) {
        let Some(now) = self.positions(snapshot) else {
            // These are no longer the balls that set out, so what has been measured stands.
            return self.history.clear();
        };
        self.ticks += self.step();
        let (base, aligned) = (self.base as u32, (self.ticks as u64).trailing_zeros());
        (base..=aligned).for_each(|level| self.compare(level, &now));

        if aligned >= base + 6 {
            let per_sample = (snapshot.collisions - self.collisions) / 64.0;
            self.collisions = snapshot.collisions;
            if per_sample < TICK * self.count / 8.0 {
                self.history.drain(..DEPTH * now.len());
                self.base += 1.0;
            }
        }
    }

    fn report(&self, snapshot: &Snapshot, findings: &mut Findings) {
        let (lag, msd): (Vec<_>, Vec<_>) =
            self.lags().iter().map(|lag| (lag.ticks * self.tick, lag.msd(0..GROUPS))).unzip();
        let mut figure = Figure::new("Mean squared displacement", ["lag t", "mean squared displacement"])
            .with("measured", Trace::Points, &msd);
        figure.is_log_log = true;
        match self.coefficient(snapshot) {
            Ok(Slope { coefficient, error, axes }) => {
                let line: Vec<_> = lag.iter().map(|lag| 2.0 * axes as f64 * coefficient * lag).collect();
                figure = figure.with(&format!("{}Dt", 2 * axes), Trace::Dashes, &line);
                findings.add_quantity("diffusion", Some(coefficient), error);
                if axes < snapshot.dimensions {
                    findings.add_note("diffusion", "the diffusion is that along the walls");
                }
                findings.diffusion =
                    Some(Diffusion { lag: lag.clone(), msd: msd.clone(), coefficient, error });
            }
            Err(reason) => {
                let (cause, remedy) = reason.explain(self.shortest_lag(snapshot) * LAGS_IN_RUN * self.tick);
                findings.add_warning("diffusion", &format!("diffusion is left out, since {cause}"), &remedy);
            }
        }
        if lag.len() > 1 {
            findings.add_curve("msd", &[("lag", &lag), ("msd", &msd)], figure);
        }
    }

    fn fields(&mut self) -> Vec<(&'static str, Field<'_>)> {
        vec![
            ("start", Field::Number(&mut self.start)),
            ("tick", Field::Number(&mut self.tick)),
            ("ticks", Field::Number(&mut self.ticks)),
            ("base", Field::Number(&mut self.base)),
            ("collisions", Field::Number(&mut self.collisions)),
            ("count", Field::Number(&mut self.count)),
            ("snapshots", Field::Array(&mut self.history)),
            ("sums", Field::Array(&mut self.sums)),
        ]
    }

    fn is_valid(&self) -> bool {
        self.tick > 0.0
            && (0.0..f64::from(LEVELS)).contains(&self.base)
            && self.sums.len() == LEVELS as usize * DEPTH * (GROUPS + 1)
            && self.history.len().is_multiple_of(3 * DEPTH * self.tracked())
    }
}
