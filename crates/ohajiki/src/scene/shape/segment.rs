//! A thin, two-sided line with ends.

use super::geometry::{Corners, Geometry, Piece, Refusal};
use crate::number::Real;
use crate::scene::range::SMALLEST;
use crate::vector::Vector;

pub(super) struct Segment<'a, T, const D: usize> {
    pub from: &'a Vector<T, D>,
    pub to: &'a Vector<T, D>,
}

impl<T: Real, const D: usize> Geometry<T, D> for Segment<'_, T, D> {
    fn noun(&self) -> (&'static str, &'static str) {
        ("a segment", "from")
    }

    fn size(&self) -> Option<(T, &'static str)> {
        Some(((self.to - self.from).length(), "to"))
    }

    fn check(&self, _: [bool; D]) -> Result<(), Refusal> {
        if D != 2 {
            return Err(("from", "a segment needs a 2D scene: use a wall or a sphere"));
        }
        if (self.to - self.from).size().to_f64() < SMALLEST {
            return Err(("to", "the segment has no length: part its ends, or use a circle of radius 0"));
        }
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<T, D>> {
        let Self { from, to } = *self;
        let (along, length) = ((to - from).unit(), (to - from).length());
        let edges = [(along.clone(), T::zero()), (-along.clone(), -length)];
        let face = |normal| Piece::plane(normal, from.clone()).between(edges.clone());
        vec![face(along.turned()), face(-along.turned()), Piece::end(from.clone()), Piece::end(to.clone())]
    }

    fn distance(&self, point: Vector<f64, D>) -> f64 {
        let [from, to] = [self.from, self.to].map(|end| Vector(end.to_f64()));
        let along = ((point - from).dot(&(to - from)) / (to - from).squared()).clamp(0.0, 1.0);
        (point - from - (to - from) * along).length()
    }

    fn extent(&self) -> Option<Corners<D>> {
        let [from, to] = [self.from.to_f64(), self.to.to_f64()];
        Some([f64::min, f64::max].map(|pick| Vector::from_fn(|k| pick(from[k], to[k]))))
    }
}
