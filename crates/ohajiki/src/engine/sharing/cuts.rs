//! Where the box is cut, and what each ball is to each slab.

use crate::engine::world::World;
use crate::number::Real;

/// The widths round a cut, in mean distances between balls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Widths {
    /// How far the band reaches to each side, besides a radius. A ball may drift so far before the cuts are made anew.
    pub band: f64,
    /// How far a slab goes on past the band. Errors from its edge must not cross that in one window.
    pub depth: f64,
}

/// Where a ball was, for one slab, when the box was cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Zone {
    LowBand,
    HighBand,
    Inside,
    Outside,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Role {
    pub zone: Zone,
    /// Whether this slab answers for the ball. If not, it has only a copy, which may go wrong.
    pub is_own: bool,
}

/// A stretch of the axis, which repeats with the box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    middle: f64,
    half_width: f64,
    period: f64,
}

impl Lane {
    fn offset(&self, place: f64) -> f64 {
        let offset = place - self.middle;
        if offset.abs() <= self.period / 2.0 {
            offset
        } else {
            offset - (offset / self.period).round() * self.period
        }
    }

    /// Whether it holds the whole of a move from `place`.
    #[inline]
    pub fn holds(&self, place: f64, displacement: f64) -> bool {
        let start = self.offset(place);
        start.abs().max((start + displacement).abs()) <= self.half_width
    }
}

/// Planes across the box's longest axis, with as many balls between each two.
pub(super) struct Cuts {
    pub axis: usize,
    /// Each ball's place on that axis.
    places: Vec<f64>,
    /// Slab k lies between cuts k and k + 1. The first and the last are one in a periodic box, and else outside it.
    cuts: Vec<f64>,
    /// Infinite if the axis is not periodic.
    period: f64,
    /// A little more than the largest radius, and the widths as lengths.
    radius: f64,
    band: f64,
    margin: f64,
}

impl Cuts {
    /// Up to `most` slabs, none narrower than `least_margins` of its margins, if there is room for two.
    pub fn new<T: Real, const D: usize>(
        world: &World<T, D>,
        now: &T,
        widths: Widths,
        most: usize,
        least_margins: f64,
    ) -> Option<Self> {
        let (bounds, count) = (world.setting.bounds.as_ref()?, world.flights.len());
        let (low, sides) = (bounds.min.to_f64(), (&bounds.max - &bounds.min).to_f64());
        let axis = (1..D).fold(0, |longest, k| if sides[k] > sides[longest] { k } else { longest });
        let (low, side) = (low[axis], sides[axis]);
        let period = if bounds.periodic[axis] { side } else { f64::INFINITY };
        let place = |ball: usize| {
            let place = world.flights[ball].position_at(now)[axis].to_f64();
            if period.is_finite() { low + (place - low).rem_euclid(period) } else { place }
        };
        let places: Vec<f64> = (0..count).map(place).collect();

        let largest = world.flights.iter().map(|flight| flight.radius.to_f64()).fold(0.0, f64::max);
        // What nearly touches takes part in an impact too.
        let radius = largest + 1e-9 * (low.abs() + side);
        let spacing = libm::pow(sides.iter().product::<f64>() / count as f64, 1.0 / D as f64);
        let band = radius + widths.band * spacing;
        let margin = band + widths.depth * spacing;
        let ends =
            if period.is_finite() { [low, low + side] } else { [low - 2.0 * band, low + side + 2.0 * band] };
        let least_width = (least_margins * margin).max(4.0 * band);
        let cuts = even_cuts(&places, ends, most, least_width)?;
        Some(Self { axis, places, cuts, period, radius, band, margin })
    }

    /// How many times as many balls the whole gas has as a slab, if they are spread evenly. Threads can gain no more.
    pub fn ideal_gain(&self) -> f64 {
        let side = self.cuts[self.count()] - self.cuts[0];
        let margins = if self.period.is_finite() || self.count() > 2 { 2.0 } else { 1.0 };
        side / (side / self.count() as f64 + margins * self.margin)
    }

    pub fn count(&self) -> usize {
        self.cuts.len() - 1
    }

    /// The lane of this half width round a cut.
    fn round_cut(&self, cut: usize, half_width: f64) -> Lane {
        // Both slabs at a cut must come to the same answers, to the last bit.
        let cut = if self.period.is_finite() { cut % self.count() } else { cut };
        Lane { middle: self.cuts[cut], half_width, period: self.period }
    }

    /// The lane of a slab, with `extra` on each side.
    fn round_slab(&self, slab: usize, extra: f64) -> Lane {
        let (low, high) = (self.cuts[slab], self.cuts[slab + 1]);
        Lane { middle: low.midpoint(high), half_width: (high - low) / 2.0 + extra, period: self.period }
    }

    /// The lanes that the balls of a slab's two bands and of its inside must keep to. While they do, two balls
    /// can only meet if one slab has the true flights of both.
    pub fn lanes(&self, slab: usize) -> [Lane; 3] {
        let narrowest = self.cuts.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
        let [low, high] = [slab, slab + 1].map(|cut| self.round_cut(cut, narrowest / 2.0 - self.radius));
        [low, high, self.round_slab(slab, -self.radius)]
    }

    /// The balls that a slab holds, in order, with their roles.
    pub fn members(&self, slab: usize) -> impl Iterator<Item = (u32, Role)> {
        let (held, bands) =
            (self.round_slab(slab, self.margin), [slab, slab + 1].map(|cut| self.round_cut(cut, self.band)));
        let inner_cuts = &self.cuts[1..self.count()];
        (0..).zip(&self.places).filter(move |&(_, &place)| held.holds(place, 0.0)).map(
            move |(ball, &place)| {
                let is_own = inner_cuts.partition_point(|&cut| cut <= place) == slab;
                let zone = match bands.map(|band| band.holds(place, 0.0)) {
                    [true, _] => Zone::LowBand,
                    [_, true] => Zone::HighBand,
                    _ if is_own => Zone::Inside,
                    _ => Zone::Outside,
                };
                (ball, Role { zone, is_own })
            },
        )
    }
}

/// The cuts between `ends` that share out `places` evenly, among as many slabs as are wide enough, from `most` down to two.
fn even_cuts(places: &[f64], [low, high]: [f64; 2], most: usize, least_width: f64) -> Option<Vec<f64>> {
    let most = most.min(((high - low) / least_width) as usize);
    if most < 2 || places.iter().any(|&place| place < low || place > high) {
        return None;
    }
    let mut sorted = places.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    (2..=most).rev().find_map(|slabs| {
        let inner = (1..slabs).map(|k| sorted[k * sorted.len() / slabs]);
        let cuts: Vec<f64> = [low].into_iter().chain(inner).chain([high]).collect();
        cuts.windows(2).all(|pair| pair[1] - pair[0] >= least_width).then_some(cuts)
    })
}
