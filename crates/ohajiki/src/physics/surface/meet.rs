//! When a ball next meets a surface.

use super::Surface;
use crate::number::Real;
use crate::physics::approach::{Approach, Tolerance};
use crate::physics::drive::Drive;
use crate::physics::flight::Motion;
use crate::polynomial::crossings;
use crate::scene::shape::geometry::Edge;
use crate::vector::Vector;

impl<T: Real, const D: usize> Surface<T, D> {
    /// Whether `ball` touches its image at `shift`, and the wait until it hits that or slides over one
    /// of its edges. See [`Approach::wait`]. Its motion must be relative to the surface.
    #[inline(never)]
    pub fn meet(
        &self,
        ball: Motion<T, D>,
        shift: Vector<T, D>,
        tolerance: &Tolerance<T>,
        horizon: &T,
        limit: &T,
    ) -> (bool, Option<T>) {
        let approach = self.approach_in_place(&ball, &shift, tolerance);
        let wait = match &self.piece.edges {
            Some(edges) => self.wait_for_face(edges, &approach, &ball.radius, horizon, limit),
            None if self.is_pocket() && approach.gap() < -approach.slack.clone() => Some(T::zero()),
            None => approach.wait(horizon, limit, |_| true),
        };
        (self.touches(&approach, &ball.radius), wait)
    }

    /// The same for a surface that moves steadily, and a ball's own motion.
    #[inline(always)]
    pub fn meet_travelling(
        &self,
        drive: &Drive<T, D>,
        ball: &Motion<T, D>,
        shift: &Vector<T, D>,
        tolerance: &Tolerance<T>,
        [horizon, limit]: [&T; 2],
    ) -> (bool, Option<T>) {
        let seen = drive.seen_from_middle(ball);
        if let Some((touches, wait)) = self.meet_simply(&seen, shift, tolerance) {
            return (touches, Some(wait));
        }
        if !self.is_thin() {
            return self.meet(seen, shift.clone(), tolerance, horizon, limit);
        }
        // A point and a wall may go far together before they meet. Rounding is then coarser than at the anchor, so
        // the point must be stopped sooner, by as much as its stand-in radius has grown.
        let slack = |wait: &T| drive.seen_from_middle(&ball.after(wait)).magnitude * &tolerance.rounding;
        let is_point = ball.radius.is_zero();
        let limit = if is_point { limit.clone() + limit } else { limit.clone() };
        let (touches, wait) = self.meet(seen.clone(), shift.clone(), tolerance, horizon, &limit);
        let sooner = |wait: T| {
            let then = self.approach_in_place(&seen, shift, tolerance).after(&wait);
            let (growth, rate) = ((slack(&wait) - slack(&T::zero())) * T::int(4), then.rate(&then.bearing()));
            if rate < T::zero() && growth > T::zero() {
                wait.half().greater(growth / rate + wait)
            } else {
                wait
            }
        };
        (touches, if is_point { wait.map(sooner) } else { wait })
    }

    fn wait_for_face(
        &self,
        edges: &[Edge<T, D>; 2],
        approach: &Approach<T, D>,
        radius: &T,
        horizon: &T,
        limit: &T,
    ) -> Option<T> {
        let (span, depth) =
            (horizon.clone().lesser(limit.clone()), (approach.reach.clone() - &self.piece.radius).abs());
        if approach.stays_clear(&span) || approach.stays_behind(&depth, &span) {
            return None;
        }
        let hit = approach.wait(horizon, limit, |wait| self.faces(edges, &approach.after(wait), radius));
        let end = hit.clone().unwrap_or_else(|| horizon.clone());
        let passes = edges.iter().flat_map(|edge| crossings(&self.margin(edge, approach, radius), &end));
        let slides = passes.filter(|wait| {
            wait <= limit && {
                let then = approach.after(wait);
                then.touches() && self.is_in_front(&then)
            }
        });
        slides.chain(hit).reduce(T::lesser)
    }
}
