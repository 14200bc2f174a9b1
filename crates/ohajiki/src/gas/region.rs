//! The part of space that a species starts in.

use std::array;

use super::coarse::{COARSE_ERROR, coarse_shape, coarse_vector};
use crate::number::Real;
use crate::room::Room;
use crate::scene::Scene;
use crate::vector::Vector;

/// A box along the axes, which may be endless. It is periodic along those axes of the scene's box that it spans.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Region<const D: usize> {
    pub min: Vector<f64, D>,
    pub max: Vector<f64, D>,
    pub periodic: [bool; D],
}

impl<const D: usize> Region<D> {
    /// What the scene's box has in common with the boxes round its containers.
    pub fn of<T: Real>(scene: &Scene<T, D>) -> Self {
        let far = Vector([f64::INFINITY; D]);
        let whole =
            scene.bounds.as_ref().map_or(Self { min: -far, max: far, periodic: [false; D] }, |bounds| Self {
                min: coarse_vector(&bounds.min),
                max: coarse_vector(&bounds.max),
                periodic: bounds.periodic,
            });
        let interiors = scene.walls.iter().filter_map(|wall| coarse_shape(&wall.shape).geometry().interior());
        interiors.fold(whole, |region, [low, high]| region.between(Some(low), Some(high)))
    }

    /// The part of it that is above `low` and below `high`.
    pub fn between(self, low: Option<Vector<f64, D>>, high: Option<Vector<f64, D>>) -> Self {
        let min = Vector::from_fn(|k| low.map_or(self.min[k], |low| low[k].max(self.min[k])));
        let max = Vector::from_fn(|k| high.map_or(self.max[k], |high| high[k].min(self.max[k])));
        let periodic = array::from_fn(|k| self.periodic[k] && min[k] == self.min[k] && max[k] == self.max[k]);
        Self { min, max, periodic }
    }

    /// The part of it that is in the box round `room`.
    pub fn within<T: Real>(self, room: Option<&Room<T, D>>) -> Self {
        let bounds = room.map(|room| &room.bounds);
        self.between(bounds.map(|it| coarse_vector(&it.min)), bounds.map(|it| coarse_vector(&it.max)))
    }

    /// Where it is one diameter thick, this adds the margin that rounding needs, as far as `limits` allow.
    pub fn widened_for(mut self, radius: f64, limits: &Self) -> Self {
        let margin = self.padded(0.0);
        for k in (0..D).filter(|&k| !self.periodic[k]) {
            if (self.max[k] - self.min[k] - 2.0 * radius).abs() < 2.0 * margin {
                self.min[k] = limits.min[k].max(self.min[k] - 5.0 * margin);
                self.max[k] = limits.max[k].min(self.max[k] + 5.0 * margin);
            }
        }
        self
    }

    pub fn width(&self, axis: usize) -> f64 {
        self.max[axis] - self.min[axis]
    }

    pub fn volume(&self) -> f64 {
        (0..D).map(|k| self.width(k)).product()
    }

    pub fn is_endless(&self) -> bool {
        !(self.max - self.min).size().is_finite()
    }

    /// An axis along which a ball of this `radius` does not fit. A ball may touch its own image, but not two sides.
    pub fn too_thin_axis(&self, radius: f64) -> Option<usize> {
        let margin = |k: usize| if self.periodic[k] { -self.padded(0.0) } else { self.padded(0.0) };
        (0..D).find(|&k| self.width(k) < 2.0 * (radius + margin(k)))
    }

    /// `radius`, and enough more to cover all that was rounded.
    pub fn padded(&self, radius: f64) -> f64 {
        radius + 4.0 * COARSE_ERROR * (self.min.size() + self.max.size())
    }
}
