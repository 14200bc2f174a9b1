//! Everything behind a plane.

use super::geometry::{Corners, Geometry, Piece, Refusal};
use crate::number::Real;
use crate::scene::range::SMALLEST;
use crate::vector::Vector;

pub(super) struct HalfSpace<'a, T, const D: usize> {
    pub normal: &'a Vector<T, D>,
    pub offset: &'a T,
}

impl<T: Real, const D: usize> Geometry<T, D> for HalfSpace<'_, T, D> {
    fn noun(&self) -> (&'static str, &'static str) {
        ("a flat wall", "normal")
    }

    fn size(&self) -> Option<(T, &'static str)> {
        None
    }

    fn check(&self, periodic: [bool; D]) -> Result<(), Refusal> {
        if self.normal.size().to_f64() < SMALLEST {
            return Err(("normal", "the wall's normal has no direction: point it to where the balls are"));
        }
        if (0..D).any(|k| periodic[k] && !self.normal[k].is_zero()) {
            return Err((
                "normal",
                "the wall cuts across a periodic axis: make that axis solid, or use a segment, which repeats with the box",
            ));
        }
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<T, D>> {
        let point = self.normal * (-self.offset.clone() / self.normal.squared());
        vec![Piece::plane(self.normal.unit(), point)]
    }

    fn distance(&self, point: Vector<f64, D>) -> f64 {
        let normal = Vector(self.normal.to_f64());
        (normal.dot(&point) + self.offset.to_f64()) / normal.length()
    }

    fn extent(&self) -> Option<Corners<D>> {
        None
    }
}
