//! The radial distribution function.

use std::array;
use std::f64::consts::PI;

use super::findings::{Figure, Findings, Rdf, Trace};
use super::measurement::{Field, Measurement};
use super::schedule::Schedule;
use super::snapshot::{Cell, Snapshot};
use super::statistics::bin_middles;
use crate::error::{Error, Place};

const BINS_PER_DIAMETER: f64 = 50.0;

#[derive(Clone, Debug, Default)]
pub(super) struct PairHistogram {
    schedule: Schedule,
    range: f64,
    /// The mean diameter, which is how much narrower solid sides make the room for centres.
    diameter: f64,
    /// The integral over time of the count of pairs in each bin.
    bins: Vec<f64>,
    /// The same for all pairs, per unit volume.
    ideal: f64,
}

/// The volume within `radius` of a point.
fn volume_within(dimensions: usize, radius: f64) -> f64 {
    PI * radius * radius * if dimensions == 2 { 1.0 } else { radius * 4.0 / 3.0 }
}

impl PairHistogram {
    fn add(&mut self, snapshot: &Snapshot, span: f64) {
        let Some(room) = snapshot.room().filter(|_| !self.bins.is_empty()) else { return };
        let widths = widths_for_centres(&room.cell, self.diameter);
        let solid: Vec<_> =
            (0..snapshot.dimensions).filter(|&k| room.is_box && !room.cell.periodic[k]).collect();
        let rows = Rows::new(snapshot, room.cell, self.range);
        let (scale, last) = (self.bins.len() as f64 / self.range, self.bins.len() - 1);
        rows.pairs(|apart, squared| {
            // Between solid sides, only this share of the places has room for a partner so far off.
            let share: f64 = solid.iter().map(|&k| 1.0 - apart[k].abs() / widths[k]).product();
            self.bins[last.min((squared.sqrt() * scale) as usize)] += span / share;
        });
        let volume = if room.is_box {
            widths[..snapshot.dimensions].iter().product()
        } else {
            // The centres keep a radius from the boundary. This is exact if a sphere touches all of its faces.
            let dimensions = snapshot.dimensions as f64;
            let shrunk = 1.0 - self.diameter / 2.0 * room.area / (dimensions * room.volume);
            room.volume * libm::pow(shrunk, dimensions)
        };
        let count = rows.points.len() as f64;
        self.ideal += span * count * (count - 1.0) / 2.0 / volume;
    }

    fn result(&self, snapshot: &Snapshot) -> Option<Rdf> {
        let mut all = self.clone();
        if all.ideal == 0.0 {
            all.add(snapshot, 1.0);
        }
        let within =
            |k: usize| volume_within(snapshot.dimensions, k as f64 * all.range / all.bins.len() as f64);
        let g = all.bins.iter().enumerate().map(|(k, pairs)| pairs / all.ideal / (within(k + 1) - within(k)));
        (all.ideal > 0.0).then(|| Rdf { r: bin_middles(all.range, all.bins.len()).collect(), g: g.collect() })
    }
}

fn widths_for_centres(cell: &Cell, diameter: f64) -> [f64; 3] {
    array::from_fn(|k| cell.widths[k] - if cell.periodic[k] { 0.0 } else { diameter })
}

impl Measurement for PairHistogram {
    fn name(&self) -> &'static str {
        "rdf"
    }

    fn curve_names(&self) -> &'static [&'static str] {
        &["rdf"]
    }

    /// Measures to 4 mean diameters, or 8 in 2D, but to no more than half of the room's least width.
    fn start(&mut self, snapshot: &Snapshot) -> Result<bool, Error> {
        let Some(room) = snapshot.room() else {
            let message = "rdf compares with the mean density, so it needs a box or a container: add a [box]";
            return Err(Error::invalid(Place::Scene, "measure", message));
        };
        let (dimensions, scales) = (snapshot.dimensions, snapshot.scales());
        let spacing = || libm::pow(scales.density, -1.0 / dimensions as f64);
        let widths = widths_for_centres(&room.cell, scales.diameter);
        let least = widths[..dimensions].iter().copied().fold(f64::INFINITY, f64::min);
        let unit = if scales.diameter > 0.0 { scales.diameter } else { spacing().min(least) };
        let reach = f64::min(if dimensions == 2 { 8.0 } else { 4.0 }, least / 2.0 / unit);
        self.bins = vec![0.0; (reach * BINS_PER_DIAMETER) as usize];
        (self.range, self.diameter) = (self.bins.len() as f64 * unit / BINS_PER_DIAMETER, scales.diameter);
        let neighbours = scales.density * volume_within(dimensions, self.range);
        self.schedule = Schedule::new(snapshot, 20.0 + neighbours / 4.0);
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
        let Some(rdf) = self.result(snapshot) else { return };
        let figure =
            Figure::new("Radial distribution function", ["distance r", "g(r)"]).with("", Trace::Line, &rdf.g);
        findings.add_curve("rdf", &[("r", &rdf.r), ("g", &rdf.g)], figure);
        if snapshot.room().is_some_and(|room| !room.is_box) {
            findings.add_note(
                "rdf",
                "g(r) falls off with r, since it does not allow for slanted or curved walls",
            );
        }
        findings.rdf = Some(rdf);
    }

    fn fields(&mut self) -> Vec<(&'static str, Field<'_>)> {
        let own = [
            ("range", Field::Number(&mut self.range)),
            ("diameter", Field::Number(&mut self.diameter)),
            ("bins", Field::Array(&mut self.bins)),
            ("ideal", Field::Number(&mut self.ideal)),
        ];
        self.schedule.fields().into_iter().chain(own).collect()
    }

    fn is_valid(&self) -> bool {
        self.bins.is_empty() || self.range > 0.0
    }
}

/// Centres in rows along x, each at least half the range wide and sorted. Empty rows cost nothing.
struct Rows {
    cell: Cell,
    range: f64,
    /// The count of rows along z and y.
    counts: [i64; 2],
    /// Each centre, after its row's numbers along z and y.
    points: Vec<([i64; 2], [f64; 3])>,
}

/// The axes across the rows.
const ACROSS: [usize; 2] = [2, 1];

impl Rows {
    fn new(snapshot: &Snapshot, cell: Cell, range: f64) -> Self {
        let counts = ACROSS.map(|axis| (2.0 * cell.widths[axis] / range).clamp(1.0, 1e15) as i64);
        let mut points = Vec::new();
        snapshot.each_particle(|particle| {
            let position: [f64; 3] = array::from_fn(|k| particle.position[k] - cell.corner[k]);
            let row = |k: usize| (position[ACROSS[k]] / cell.widths[ACROSS[k]] * counts[k] as f64) as i64;
            points.push((array::from_fn(|k| row(k).clamp(0, counts[k] - 1)), position));
        });
        points.sort_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
        Self { cell, range, counts, points }
    }

    /// Shows `each` every pair within the range once: the way from one to the other, and its square.
    fn pairs(&self, mut each: impl FnMut([f64; 3], f64)) {
        let rows: Vec<_> = self.points.chunk_by(|a, b| a.0 == b.0).collect();
        let offsets = (0..=2).flat_map(|z| (-2..=2).map(move |y| [z, y])).filter(|offset| *offset >= [0, 0]);
        for (row, offset) in rows.iter().flat_map(|row| offsets.clone().map(move |offset| (row, offset))) {
            let (mut key, mut shift) = (array::from_fn(|k| row[0].0[k] + offset[k]), [0.0; 3]);
            for (k, axis) in ACROSS.into_iter().enumerate().filter(|&(_, axis)| self.cell.periodic[axis]) {
                shift[axis] = key[k].div_euclid(self.counts[k]) as f64 * self.cell.widths[axis];
                key[k] = key[k].rem_euclid(self.counts[k]);
            }
            let Ok(found) = rows.binary_search_by_key(&key, |row| row[0].0) else { continue };
            // Within one row, a ball meets only those after it, and their images further on.
            let same = offset == [0, 0];
            for turns in [-1.0, 0.0, 1.0] {
                if turns == 0.0 || (self.cell.periodic[0] && !(same && turns < 0.0)) {
                    shift[0] = turns * self.cell.widths[0];
                    self.sweep(row, rows[found], shift, same && turns == 0.0, &mut each);
                }
            }
        }
    }

    /// The pairs between `row` and the image of `other` at `shift`; if `onward`, only later partners.
    fn sweep(
        &self,
        row: &[([i64; 2], [f64; 3])],
        other: &[([i64; 2], [f64; 3])],
        shift: [f64; 3],
        onward: bool,
        each: &mut impl FnMut([f64; 3], f64),
    ) {
        let mut start = 0;
        for (n, (_, point)) in row.iter().enumerate() {
            let [x, y, z] = [point[0] - shift[0], point[1] - shift[1], point[2] - shift[2]];
            while start < other.len() && (other[start].1[0] < x - self.range || (onward && start <= n)) {
                start += 1;
            }
            for (_, partner) in &other[start..] {
                let apart = [partner[0] - x, partner[1] - y, partner[2] - z];
                if apart[0] > self.range {
                    break;
                }
                let squared = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
                if squared < self.range * self.range {
                    each(apart, squared);
                }
            }
        }
    }
}
