//! Lengths and shapes, rounded for placing a gas among them.
//!
//! Places are worked out in `f64` from rounded lengths, so that every arithmetic makes the same choices.

use crate::number::Real;
use crate::scene::Shape;
use crate::vector::Vector;

/// The share of a length that [`coarse`] may lose.
pub(super) const COARSE_ERROR: f64 = 1.0 / (1u64 << 37) as f64;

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
