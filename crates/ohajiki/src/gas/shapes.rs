//! Lengths and shapes as a gas is placed among them.
//!
//! Places are worked out in `f64` from rounded lengths, so that every arithmetic makes the same choices.

use crate::number::Real;
use crate::scene::Shape;
use crate::vector::Vector;

/// The share of a length that [`coarse`] may lose.
pub(super) const GRAIN: f64 = 1.0 / (1u64 << 37) as f64;

/// `value` to 36 bits, on which `f64` and 15 or more decimal digits agree.
pub(super) fn coarse<T: Real>(value: &T) -> f64 {
    f64::from_bits((value.to_f64().to_bits() + 0x8000) & !0xffff)
}

pub(super) fn coarse_vector<T: Real, const D: usize>(vector: &Vector<T, D>) -> Vector<f64, D> {
    Vector::from_fn(|k| coarse(&vector[k]))
}

pub(super) fn coarse_shape<T: Real, const D: usize>(shape: &Shape<T, D>) -> Shape<f64, D> {
    shape.map(coarse, coarse_vector)
}

/// The corners of a box round `shape`, unless it blocks points at any distance.
pub(super) fn extent<const D: usize>(shape: &Shape<f64, D>) -> Option<[Vector<f64, D>; 2]> {
    match *shape {
        Shape::HalfSpace { .. } | Shape::Circle { inside: true, .. } => None,
        Shape::Segment { from, to } => {
            Some([f64::min, f64::max].map(|pick| Vector::from_fn(|k| pick(from[k], to[k]))))
        }
        Shape::Circle { center, radius, .. } | Shape::Arc { center, radius, .. } => {
            Some([center - Vector([radius; D]), center + Vector([radius; D])])
        }
    }
}

/// The distance from `point` to `shape`, negative behind it.
pub(super) fn clearance<const D: usize>(shape: &Shape<f64, D>, point: Vector<f64, D>) -> f64 {
    match *shape {
        Shape::HalfSpace { normal, offset } => (normal.dot(&point) + offset) / normal.length(),
        Shape::Segment { from, to } => {
            let along = ((point - from).dot(&(to - from)) / (to - from).squared()).clamp(0.0, 1.0);
            (point - from - (to - from) * along).length()
        }
        Shape::Circle { center, radius, inside: true } => radius - (point - center).length(),
        Shape::Circle { center, radius, inside: false } => (point - center).length() - radius,
        Shape::Arc { center, radius, from, to } => {
            let ray = point - center;
            let past = |angle: f64| (angle - from).rem_euclid(360.0);
            if past(to) == 0.0 || past(libm::atan2(ray[1], ray[0]).to_degrees()) <= past(to) {
                return (ray.length() - radius).abs();
            }
            let [first, last] = [from, to].map(|end| (ray - Vector::at_angle(&end) * radius).length());
            first.min(last)
        }
    }
}

/// `shape` moved by `shift`, which a half-space never is.
pub(super) fn moved<const D: usize>(shape: &Shape<f64, D>, shift: Vector<f64, D>) -> Shape<f64, D> {
    let mut shape = shape.clone();
    match &mut shape {
        Shape::HalfSpace { .. } => {}
        Shape::Segment { from, to } => (*from, *to) = (*from + shift, *to + shift),
        Shape::Circle { center, .. } | Shape::Arc { center, .. } => *center += shift,
    }
    shape
}
