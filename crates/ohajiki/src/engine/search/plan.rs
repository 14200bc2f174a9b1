//! Chooses the search that suits a scene as it now is. No choice here changes a result.

use super::path::is_table;
use super::shells::{LONG, SHORT};
use super::tree::{Extent, Tree, union};
use crate::engine::world::World;
use crate::number::Real;

/// With no more balls than this, and few walls, every ball looks at everything.
const FEW_BALLS: usize = 24;
const FEW_SURFACES: usize = 16;

/// A shell should overlap about this many others, but its skin is no thinner than this part of a radius.
const NEIGHBOURS_2D: f64 = 6.0;
const NEIGHBOURS_3D: f64 = 12.0;
const LEAST_SKIN: f64 = 0.56;

/// Among steps a ball has many more events for each shell that it leaves, so a thinner skin pays.
const LEAST_SKIN_AMONG_STEPS: f64 = 0.2;

/// The number of balls, or of surfaces, whose surroundings are measured.
const SAMPLES: usize = 15;

/// How many of a sample's nearest neighbours are measured.
const NEAREST: usize = 40;

/// How a search is set up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// How far a ball may go from the centre of its shell. If it is infinite there are no shells.
    pub skin: f64,
    /// How many neighbours a ball can list at first: 16 or 24. If it is 0, a ball scans the cells at each prediction.
    pub list_length: usize,
    /// How far ahead of a ball its new shell is centred, as a part of the skin.
    pub lead: f64,
    /// Whether to use the vector kernel where it applies.
    pub vectors: bool,
}

impl Plan {
    pub(super) fn choose<T: Real, const D: usize>(
        world: &World<T, D>,
        has_obstacles: bool,
        among_walls: Option<f64>,
        now: &T,
    ) -> Self {
        let (balls, period) =
            (if has_partners(world) { world.flights.len() } else { 1 }, world.period.least());
        if is_table(world) {
            return Self { vectors: false, ..Self::all_pairs(balls) };
        }
        let nothing_repeats = period.is_infinite() || (balls <= 1 && !has_obstacles);
        if balls <= FEW_BALLS && world.surfaces.len() <= FEW_SURFACES && nothing_repeats {
            return Self::all_pairs(balls);
        }
        let ball = |k: usize| {
            let motion = world.motion(k, now);
            (motion.position.to_f64(), world.pairs.search_radius(k, motion.radius.to_f64()))
        };
        let among_balls = typical_gap(balls, if D == 2 { NEIGHBOURS_2D } else { NEIGHBOURS_3D }, ball, world);
        let sampled = (0..world.flights.len()).step_by(balls / SAMPLES + 1).take(SAMPLES);
        let radius = median(sampled.map(|k| ball(k).1).collect()).unwrap_or(0.0);
        let gaps = among_balls.into_iter().chain(among_walls);
        let gap = gaps.filter(|&gap| gap > f64::MIN_POSITIVE || radius > 0.0).fold(period / 2.0, f64::min);
        // With nothing to go by any skin will do, since a lonely ball widens its own.
        let gap = if gap.is_finite() { gap } else { 1.0 };
        let least = if world.pairs.has_steps { LEAST_SKIN_AMONG_STEPS } else { LEAST_SKIN };
        let skin = (gap / 2.0).max(least * radius).min(period / 4.0);
        // The more room, the further a ball flies straight, and the less often a list is read twice.
        let room = skin / radius;
        let list_length = match room {
            4.0.. => 0,
            _ if D == 2 || is_dense(skin, radius) => SHORT,
            _ => LONG,
        };
        Self { skin, list_length, lead: (0.55 * room).min(0.95), vectors: true }
    }

    /// No shells: every ball looks at everything.
    pub(super) fn all_pairs(balls: usize) -> Self {
        Self { skin: f64::INFINITY, list_length: 0, lead: 0.0, vectors: balls > 4 }
    }

    /// Whether it is worth building the search anew to go from this plan to `other`.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        self.skin > 1.2 * other.skin || other.skin > 1.2 * self.skin
    }
}

/// Whether a gas is so dense that its skin is about the thinnest. Its balls then all have nearly as many neighbours.
pub(super) fn is_dense(skin: f64, radius: f64) -> bool {
    skin < 1.07 * LEAST_SKIN * radius
}

/// The typical distance from a segment or peg to the eighth nearest other.
pub(super) fn wall_spacing<T: Real, const D: usize>(world: &World<T, D>, tree: &Tree<D>) -> Option<f64> {
    let leaves: Vec<_> = tree.leaves().collect();
    let middle =
        |k: usize| (std::array::from_fn(|axis| (leaves[k][0][axis] + leaves[k][1][axis]) / 2.0), 0.0);
    typical_gap(leaves.len(), 8.0, middle, world)
}

/// Whether any two balls can collide. Points pass through each other.
pub(super) fn has_partners<T: Real, const D: usize>(world: &World<T, D>) -> bool {
    world.pairs.has_ranges || world.flights.iter().any(|flight| !flight.radius.is_zero())
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The median, over some of `count` spheres, of the gap within which each has `wanted` others.
fn typical_gap<T: Real, const D: usize>(
    count: usize,
    wanted: f64,
    sphere: impl Fn(usize) -> ([f64; D], f64),
    world: &World<T, D>,
) -> Option<f64> {
    let (period, kept) = (&world.period, NEAREST.min(count.checked_sub(1).filter(|&others| others > 0)?) + 1);
    // A stride near the golden section keeps the samples off any one plane of a lattice.
    let samples: Vec<_> = (1..=SAMPLES.min(count))
        .map(|k| sphere(((k as f64 * 0.618_034).fract() * count as f64) as usize))
        .collect();
    let mut nearest = vec![vec![f64::INFINITY; kept]; samples.len()];
    for (centre, radius) in (0..count).map(sphere) {
        for ((sample, own), gaps) in samples.iter().zip(&mut nearest) {
            let squared = super::squared_distance(period, *sample, centre);
            if squared < (gaps[kept - 1] + radius + own).powi(2) {
                let gap = (squared.sqrt() - radius - own).max(0.0);
                gaps.insert(gaps.partition_point(|&nearer| nearer < gap), gap);
                gaps.pop();
            }
        }
    }
    // Each of the farther half tells the volume that one sphere has. Their mean smooths over a lattice's shells.
    let gap = |((_, radius), gaps): (&([f64; D], f64), &Vec<f64>)| {
        let volumes = (kept / 2..kept).map(|k| (gaps[k] + 2.0 * radius).powi(D as i32) / k as f64);
        libm::pow(wanted * volumes.sum::<f64>() / (kept - kept / 2) as f64, 1.0 / D as f64) - 2.0 * radius
    };
    median(samples.iter().zip(&nearest).map(gap).map(|gap| gap.max(f64::MIN_POSITIVE)).collect())
}

/// Balls of about one size: the largest radius among them, their number, and the box round their centres.
pub(super) struct Class<const D: usize> {
    pub radius: f64,
    pub population: usize,
    pub extent: Extent<D>,
}

/// Sorts balls into classes, smallest first, within each of which shells differ by at most twice.
/// So one big ball does not make the cells big for a thousand small ones.
pub(super) fn classes<const D: usize>(
    balls: impl Iterator<Item = ([f64; D], f64)> + Clone,
    skin: f64,
) -> Vec<Class<D>> {
    let least = balls.clone().fold(f64::INFINITY, |least, (_, radius)| least.min(radius)) + skin;
    let mut classes = std::collections::BTreeMap::new();
    for (centre, radius) in balls {
        let octave = ((radius + skin) / least).to_bits() >> 52;
        let class = classes.entry(octave).or_insert(Class { radius, population: 0, extent: [centre; 2] });
        *class = Class {
            radius: class.radius.max(radius),
            population: class.population + 1,
            extent: union(class.extent, [centre; 2]),
        };
    }
    classes.into_values().collect()
}
