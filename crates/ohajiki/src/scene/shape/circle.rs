//! A circle or a sphere: a peg, or a container.

use super::geometry::{Corners, Geometry, Piece, Refusal, corners_of_sphere};
use crate::number::Real;
use crate::vector::Vector;

pub(super) struct Circle<'a, T, const D: usize> {
    pub center: &'a Vector<T, D>,
    pub radius: &'a T,
    pub inside: bool,
}

impl<T: Real, const D: usize> Geometry<T, D> for Circle<'_, T, D> {
    fn noun(&self) -> (&'static str, &'static str) {
        ("a circle", "center")
    }

    fn everyday_name(&self) -> &'static str {
        if self.inside { "a container" } else { "a peg" }
    }

    fn size(&self) -> Option<(T, &'static str)> {
        Some((self.radius.clone(), "radius"))
    }

    fn check(&self, periodic: [bool; D]) -> Result<(), Refusal> {
        if self.inside && periodic.contains(&true) {
            return Err((
                "inside",
                "a container cannot be used with periodic sides: make the box solid, or remove it",
            ));
        }
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<T, D>> {
        vec![Piece::sphere(self.center.clone(), self.radius.clone(), self.inside)]
    }

    fn distance(&self, point: Vector<f64, D>) -> f64 {
        let outside = (point - Vector(self.center.to_f64())).length() - self.radius.to_f64();
        if self.inside { -outside } else { outside }
    }

    fn extent(&self) -> Option<Corners<D>> {
        (!self.inside).then(|| corners_of_sphere(self.center, self.radius))
    }

    fn interior(&self) -> Option<Corners<D>> {
        self.inside.then(|| corners_of_sphere(self.center, self.radius))
    }
}
