//! The steps of a potential between two balls, and the law of crossing one.

use super::approach::{Approach, Bearing};
use super::impulses::lone_impulse;
use crate::number::Real;
use crate::scene::Step;
use crate::sort::sort_by_key;

/// The steps of one pair, from the outermost in. Two balls' *level* is how many of them they are within.
#[derive(Clone, Debug)]
pub(crate) struct Stairs<T> {
    pub steps: Vec<Step<T>>,
    /// The squares of their radii, for the kernel.
    pub squares: Vec<f64>,
}

/// A step as two balls meet it, from one side.
pub(crate) struct Crossing<T, const D: usize> {
    pub approach: Approach<T, D>,
    /// Their level beyond it, and how much more energy they have there.
    pub level: usize,
    pub price: T,
}

impl<T: Real> Stairs<T> {
    pub fn new(mut steps: Vec<Step<T>>) -> Self {
        sort_by_key(&mut steps, |step| -step.within.clone());
        Self { squares: steps.iter().map(|step| step.within.to_f64().squared()).collect(), steps }
    }

    pub fn energy(&self, level: usize) -> T {
        level.checked_sub(1).map_or_else(T::zero, |step| self.steps[step].energy.clone())
    }

    /// The level of two balls at this `distance`.
    pub fn level_at(&self, distance: &T) -> usize {
        self.steps.partition_point(|step| *distance <= step.within)
    }

    /// The place of the step that is nearest to this `distance`, and how far off it is.
    pub fn nearest(&self, distance: &T) -> (usize, T) {
        let level = self.level_at(distance);
        let [outer, inner] = [level.max(1) - 1, level.min(self.steps.len() - 1)]
            .map(|step| (step, (self.steps[step].within.clone() - distance).abs()));
        if outer.1 < inner.1 { outer } else { inner }
    }

    /// The radius of the step that two balls on this `level` are within, unless a string would stop them first, at
    /// the distance `tether`.
    #[inline(always)]
    pub fn outer(&self, level: usize, tether: Option<&T>) -> Option<&T> {
        Some(&self.steps[level.checked_sub(1)?].within)
            .filter(|within| tether.is_none_or(|tether| *within < tether))
    }

    /// The radius of the next step in, unless they would touch first, at the distance `contact`.
    #[inline(always)]
    pub fn inner(&self, level: usize, contact: Option<&T>) -> Option<&T> {
        Some(&self.steps.get(level)?.within).filter(|within| contact.is_none_or(|contact| *within > contact))
    }

    /// The steps that two balls on this `level` are within `margin` of, or touch: the outer one and the inner.
    #[inline(always)]
    pub fn crossings<const D: usize>(
        &self,
        level: usize,
        approach: &Approach<T, D>,
        [contact, tether]: [Option<&T>; 2],
        margin: &T,
    ) -> [Option<Crossing<T, D>>; 2] {
        let crossing = |approach: Approach<T, D>, beyond: usize| {
            let price = || self.energy(beyond) - self.energy(level);
            approach.is_within(margin).then(|| Crossing { price: price(), approach, level: beyond })
        };
        [
            self.outer(level, tether)
                .and_then(|radius| crossing(approach.clone().within(radius.clone()), level - 1)),
            self.inner(level, contact)
                .and_then(|radius| crossing(approach.clone().outside(radius.clone()), level + 1)),
        ]
    }
}

impl<T: Real, const D: usize> Crossing<T, D> {
    /// Whether the balls are going into the step, or are pressed into it. This is when their time to it is 0.
    #[inline(always)]
    pub fn is_due(&self, bearing: &Bearing<T, D>) -> bool {
        let (approach, zero) = (&self.approach, T::zero());
        approach.rate(bearing) < zero
            || approach.rate(&Bearing { may_graze: false, ..bearing.clone() }) <= zero
                && approach.gap_acceleration(bearing) < zero
    }

    /// The impulse against the crossing with which the balls pay its price, if they can. They close at the `speed` v,
    /// and go on at √(v² − 2 × price / μ), where μ is their reduced mass.
    #[inline(always)]
    pub fn impulse(&self, speed: &T, inverse_masses: [&T; 2]) -> Option<T> {
        let (twice, mobility) =
            (self.price.clone() + &self.price, inverse_masses[0].clone() + inverse_masses[1]);
        let left = speed.squared() - twice.clone() * &mobility;
        match (*speed > T::zero(), twice > T::zero()) {
            (true, is_uphill) if !is_uphill || left > T::zero() => Some(twice / (left.sqrt() + speed)),
            (false, false) => Some((speed.clone() - left.sqrt()) / mobility),
            _ => None,
        }
    }

    /// The impulse with which they rebound instead.
    #[inline(always)]
    pub fn rebound(bearing: &Bearing<T, D>, speed: &T, inverse_masses: [&T; 2]) -> T {
        lone_impulse(&bearing.normal, speed, inverse_masses) * T::int(2)
    }
}
