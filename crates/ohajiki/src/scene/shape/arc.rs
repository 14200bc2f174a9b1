//! A thin, two-sided part of a circle, with ends.

use super::geometry::{Corners, Geometry, Piece, Refusal, corners_of_sphere};
use crate::number::Real;
use crate::vector::Vector;

pub(super) struct Arc<'a, T, const D: usize> {
    pub center: &'a Vector<T, D>,
    pub radius: &'a T,
    pub from: &'a T,
    pub to: &'a T,
}

impl<T: Real, const D: usize> Geometry<T, D> for Arc<'_, T, D> {
    fn noun(&self) -> (&'static str, &'static str) {
        ("an arc of a circle", "arc")
    }

    fn size(&self) -> Option<(T, &'static str)> {
        Some((self.radius.clone(), "radius"))
    }

    fn check(&self, _: [bool; D]) -> Result<(), Refusal> {
        if D != 2 {
            return Err(("arc", "an arc needs a 2D scene: use a whole sphere"));
        }
        if self.from == self.to {
            return Err(("arc", "the arc has no length: give two different angles"));
        }
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<T, D>> {
        let Self { center, radius, from, to } = *self;
        let turn = T::int(360);
        let span = to.clone() - from;
        let span = span.clone() - (span / &turn).floor() * &turn;
        let span = if span.is_zero() { turn } else { span };
        // Two edges can only bound less than a half circle.
        let parts = (span.to_f64() / 120.0).ceil().max(1.0) as i64;
        let spoke = |k| Vector::at_angle(&(span.clone() * T::int(k) / T::int(parts) + from));
        let faces = (0..parts).flat_map(|k| {
            let edges = [(spoke(k).turned(), T::zero()), (-spoke(k + 1).turned(), T::zero())];
            [false, true]
                .map(|inside| Piece::sphere(center.clone(), radius.clone(), inside).between(edges.clone()))
        });
        faces.chain([0, parts].map(|k| Piece::end(spoke(k) * radius + center))).collect()
    }

    fn distance(&self, point: Vector<f64, D>) -> f64 {
        let [radius, from, to] = [self.radius, self.from, self.to].map(T::to_f64);
        let ray = point - Vector(self.center.to_f64());
        let past = |angle: f64| (angle - from).rem_euclid(360.0);
        if past(to) == 0.0 || past(libm::atan2(ray[1], ray[0]).to_degrees()) <= past(to) {
            return (ray.length() - radius).abs();
        }
        let [first, last] = [from, to].map(|end| (ray - Vector::at_angle(&end) * radius).length());
        first.min(last)
    }

    fn extent(&self) -> Option<Corners<D>> {
        Some(corners_of_sphere(self.center, self.radius))
    }
}
