//! The gap between a ball and a surface, and whether they touch.

use super::Surface;
use crate::number::Real;
use crate::physics::approach::{Approach, Tolerance};
use crate::physics::flight::Motion;
use crate::record::Other;
use crate::scene::shape::geometry::{Edge, Form};
use crate::vector::Vector;

/// For a point, a face runs on past its ends by this many stand-in radii, so that none slips through a convex corner.
const OVERHANG: i64 = 16;

impl<T: Real, const D: usize> Surface<T, D> {
    /// The radius with which `ball` meets this surface.
    ///
    /// Rounding would land a point on the far side of a thin wall half of the time, so a point meets
    /// one as a ball whose radius is that rounding. It then stays on the side that it came from.
    #[inline]
    fn stand_in_radius(&self, ball: &Motion<T, D>, slack: &T) -> T {
        match self.owner {
            Other::Pocket(_) => T::zero(),
            _ if self.is_thin() => ball.radius.clone().greater(slack.clone() * T::int(4)),
            _ => ball.radius.clone(),
        }
    }

    /// The approach of `ball` to the whole plane or sphere, or to its image at `shift`, in the surface's own frame.
    #[inline(always)]
    pub fn approach(
        &self,
        ball: &Motion<T, D>,
        shift: &Vector<T, D>,
        tolerance: &Tolerance<T>,
    ) -> Approach<T, D> {
        let approach = match self.displacing_drive() {
            Some(drive) => self.approach_unstretched(&drive.seen_from_surface(ball), shift, tolerance),
            None => self.approach_unstretched(ball, shift, tolerance),
        };
        match self.stretch() {
            Some(stretch) => stretch.at_contact(approach),
            None => approach,
        }
    }

    /// The approach that gives times of impact, for a ball whose motion is relative to the surface already.
    #[inline(always)]
    pub(in crate::physics) fn approach_in_place(
        &self,
        ball: &Motion<T, D>,
        shift: &Vector<T, D>,
        tolerance: &Tolerance<T>,
    ) -> Approach<T, D> {
        let approach = self.approach_unstretched(ball, shift, tolerance);
        match self.stretch() {
            Some(stretch) => stretch.squeeze(approach),
            None => approach,
        }
    }

    #[inline(always)]
    pub(super) fn approach_unstretched(
        &self,
        ball: &Motion<T, D>,
        shift: &Vector<T, D>,
        tolerance: &Tolerance<T>,
    ) -> Approach<T, D> {
        let slack = (ball.magnitude.clone() + &self.magnitude) * &tolerance.rounding;
        let (radius, growth) = (self.stand_in_radius(ball, &slack), ball.growth.clone());
        let may_graze = radius == ball.radius;
        // A ball that just fills an arc is given the least room that still tells where the arc is.
        let (reach, growth) = match self.piece.form {
            Form::Inside => {
                ((self.piece.radius.clone() - radius).greater(slack.clone() * T::int(8)), -growth)
            }
            _ => (radius + &self.piece.radius, growth),
        };
        Approach {
            form: self.piece.form.clone(),
            offset: &ball.position - shift - &self.piece.point,
            velocity: ball.velocity.clone(),
            acceleration: ball.acceleration.clone(),
            reach,
            may_graze,
            is_held: false,
            speed_slack: (ball.velocity.size() + &ball.growth) * &tolerance.rounding
                + tolerance.least_speed(&slack),
            acceleration_slack: (ball.acceleration.size() + &tolerance.gravity) * &tolerance.rounding,
            growth,
            slack,
        }
    }

    /// Whether the ball of `approach`, whose own radius is `radius`, is in contact with it.
    #[inline]
    pub fn touches(&self, approach: &Approach<T, D>, radius: &T) -> bool {
        approach.touches()
            && self.piece.edges.as_ref().is_none_or(|edges| self.faces(edges, approach, radius))
    }

    /// Whether it is in contact, or would be if the gap were narrower by `margin`.
    pub fn is_within(&self, approach: &Approach<T, D>, radius: &T, margin: &T) -> bool {
        approach.is_within(margin)
            && self.piece.edges.as_ref().is_none_or(|edges| self.faces(edges, approach, radius))
    }

    /// How far inside `edge` a ball's centre is, as a polynomial in the wait.
    pub(in crate::physics) fn margin(
        &self,
        edge: &Edge<T, D>,
        approach: &Approach<T, D>,
        radius: &T,
    ) -> [T; 3] {
        let stand_in = (approach.reach.clone() - &self.piece.radius).abs();
        let overhang = if *radius < stand_in.half() { stand_in * T::int(OVERHANG) } else { T::zero() };
        let terms = [
            (edge.inward.dot(&approach.offset) - &edge.start + overhang, &approach.slack),
            (edge.inward.dot(&approach.velocity), &approach.speed_slack),
            (edge.inward.dot(&approach.acceleration).half(), &approach.acceleration_slack),
        ];
        // Leading terms that rounding could explain count as 0.
        let mut is_significant = false;
        terms.map(|(term, error)| {
            is_significant |= term.abs() > *error;
            if is_significant { term } else { T::zero() }
        })
    }

    pub(super) fn is_in_front(&self, approach: &Approach<T, D>) -> bool {
        approach.gap() + (approach.reach.clone() - &self.piece.radius).abs() > T::zero()
    }

    /// Whether the ball is in front of this face and between its edges. One that slides off an edge is not.
    pub(super) fn faces(&self, edges: &[Edge<T, D>; 2], approach: &Approach<T, D>, radius: &T) -> bool {
        self.is_in_front(approach)
            && edges.iter().all(|edge| {
                let margin = self.margin(edge, approach, radius);
                margin.iter().find(|term| !term.is_zero()).is_none_or(|term| *term > T::zero())
                    || (margin[0].is_zero() && approach.rate(&approach.bearing()) < T::zero())
            })
    }
}
