//! Times of impact.

use super::approach::{Approach, Bearing};
use super::flight::cap_error;
use crate::number::Real;
use crate::polynomial::{evaluate, monotonic_pieces, refine};
use crate::scene::shape::geometry::Form;
use crate::vector::Vector;

/// A fall that has not met its form after so many steps to a tangent plane only just hits or misses it.
const TANGENT_STEPS: usize = 10;

/// The wait until two balls on straight relative paths touch: the lesser root of |d + ut| = `reach`.
///
/// It is c / (−b + √(b² − ac)), with b² − ac taken as a·reach² − |d × u|², which does not cancel
/// for distant pairs. It is 0 for a pair that overlaps and closes. A pair that parts, misses or
/// grazes within `slack` has none.
#[inline(always)]
fn straight_wait<T: Real, const D: usize>(
    d: &Vector<T, D>,
    u: &Vector<T, D>,
    reach: &T,
    slack: &T,
) -> Option<T> {
    let b = d.dot(u);
    let cross = |j: usize, k: usize| (d[j].clone() * &u[k] - d[k].clone() * &u[j]).squared();
    let miss = if D == 2 { cross(0, 1) } else { cross(0, 1) + cross(1, D - 1) + cross(D - 1, 0) };
    let discriminant = u.squared() * reach.squared() - miss;
    if (b < T::zero()) & (discriminant > u.squared() * reach * cap_error(slack.clone(), reach)) {
        return Some(((d.squared() - reach.squared()) / (discriminant.sqrt() - b)).greater(T::zero()));
    }
    None
}

/// Whether `room` + `rate`·t + `pull`·t²/2, which starts above zero, stays so until t = `span`.
#[inline]
fn stays_positive<T: Real>(room: T, rate: T, pull: T, span: &T) -> bool {
    let turns_back_in_time = rate < T::zero() && pull > T::zero() && -rate.clone() < pull.clone() * span;
    if turns_back_in_time {
        rate.squared().half() < room * pull
    } else if rate >= T::zero() && pull >= T::zero() {
        true
    } else {
        span.is_finite() && (pull.half() * span + rate) * span + room > T::zero()
    }
}

impl<T: Real, const D: usize> Approach<T, D> {
    /// Whether the relative path is a straight line towards something of fixed size.
    #[inline]
    pub fn is_straight(&self) -> bool {
        self.acceleration.is_zero() && self.growth.is_zero()
    }

    /// The wait until a ball hits another, within `horizon`. It may be left out if it is past `limit`.
    #[inline]
    pub fn wait_for_ball(&self, horizon: &T, limit: &T) -> Option<T> {
        if self.is_straight() { self.straight_wait() } else { self.wait(horizon, limit, |_| true) }
    }

    /// The same, if the approach [`is_straight`](Self::is_straight).
    #[inline(always)]
    pub fn straight_wait(&self) -> Option<T> {
        let wait = straight_wait(&self.offset, &self.velocity, &self.reach, &self.slack)?;
        (!self.touches() || self.rate(&self.bearing()) < T::zero()).then_some(wait)
    }

    /// The same, if they grow and have no relative acceleration.
    ///
    /// A closed form would be quicker. But it would round otherwise, and so give a stored scene's grown gas another start.
    #[inline]
    pub fn growing_wait(&self) -> Option<T> {
        if self.reach.is_zero() { None } else { self.curved_wait(&T::infinity(), &|_| true) }
    }

    /// The wait until a straight path meets a plane.
    #[inline(always)]
    fn flat_wait(&self) -> Option<T> {
        let rate = self.rate(&self.bearing());
        (rate < T::zero()).then(|| (-self.gap() / rate).greater(T::zero()))
    }

    /// The first wait, within `horizon` and allowed by `accept`, after which the gap is shut and
    /// about to shrink. A graze no deeper than rounding is a miss.
    ///
    /// It may be left out if it is past `limit`, but its digits never depend on `limit`.
    #[inline]
    pub fn wait(&self, horizon: &T, limit: &T, accept: impl Fn(&T) -> bool) -> Option<T> {
        let span = horizon.clone().lesser(limit.clone());
        match &self.form {
            Form::Flat(_) if self.is_straight() => self.flat_wait().filter(accept),
            Form::Outside if self.reach.is_zero() => None,
            Form::Outside if self.is_straight() => self.straight_wait().filter(accept),
            _ if self.stays_clear(&span) => None,
            Form::Flat(_) | Form::Outside if self.growth.is_zero() => {
                self.falling_wait(&span, &accept).unwrap_or_else(|| self.curved_wait(horizon, &accept))
            }
            _ => self.curved_wait(horizon, &accept),
        }
    }

    /// A quick test that the gap stays open for `span`. The gap to a convex form is no less than the gap to
    /// its tangent plane, and that is a quadratic.
    pub fn stays_clear(&self, span: &T) -> bool {
        let room = self.gap() - self.slack_after(span);
        if room <= T::zero() {
            return false;
        }
        if matches!(self.form, Form::Inside) {
            return stays_positive(
                room,
                self.growth.clone() - self.velocity.size(),
                -self.acceleration.size(),
                span,
            );
        }
        let normal = self.bearing().normal;
        stays_positive(room, normal.dot(&self.velocity) - &self.growth, normal.dot(&self.acceleration), span)
    }

    /// A quick test that the ball stays more than `depth` behind a plane for `span`.
    pub fn stays_behind(&self, depth: &T, span: &T) -> bool {
        let Form::Flat(normal) = &self.form else { return false };
        let room = -self.gap() - depth - self.slack_after(span);
        room > T::zero()
            && stays_positive(room, -normal.dot(&self.velocity), -normal.dot(&self.acceleration), span)
    }

    /// The answer of [`wait`](Self::wait) for a convex form, unless the ball grazes it or lingers on it.
    ///
    /// The gap to the tangent plane is a quadratic, and never wider than the true gap. So stepping to its root
    /// skips no impact, and converges as Newton's method does. That is several times quicker than the quartic.
    fn falling_wait(&self, limit: &T, accept: &dyn Fn(&T) -> bool) -> Option<Option<T>> {
        let (mut wait, mut then) = (T::zero(), self.clone());
        for step in 0..TANGENT_STEPS {
            let (gap, bearing) = (then.gap(), then.bearing());
            let (rate, pull) = (bearing.normal.dot(&then.velocity), bearing.normal.dot(&then.acceleration));
            let touches = gap <= if step == 0 { then.slack.clone() } else { then.slack.half().half() };
            // The depth that it would reach against `pull`, or the height of its hop, must be clear of rounding.
            let is_clear =
                || !then.rate(&bearing).is_zero() && rate.squared() > pull.abs() * &then.slack * T::int(4);
            if gap < -then.slack.clone() || touches && !is_clear() {
                return None;
            }
            if touches && rate < T::zero() {
                let is_hit = accept(&wait);
                return (is_hit || bearing.curvature.is_zero()).then(|| is_hit.then_some(wait));
            }
            let gap = gap.greater(T::zero());
            let discriminant = rate.squared() - (pull.clone() + &pull) * &gap;
            if discriminant < T::zero() || rate >= T::zero() && pull >= T::zero() {
                return Some(None);
            }
            let root = discriminant.sqrt();
            wait +=
                if rate < T::zero() { (gap.clone() + gap) / (root - rate) } else { -(root + rate) / pull };
            if wait > *limit {
                return Some(None);
            }
            then = self.after(&wait);
        }
        None
    }

    /// A polynomial in the wait that has the gap's sign, and the value in it of a gap of one slack.
    fn polynomial(&self) -> ([T; 5], T) {
        let (d, u, a) = (&self.offset, &self.velocity, &self.acceleration);
        let (reach, growth) = (&self.reach, &self.growth);
        if let Form::Flat(normal) = &self.form {
            let terms = [self.gap(), normal.dot(u) - growth, normal.dot(a).half(), T::zero(), T::zero()];
            return (terms, self.slack.clone());
        }
        // Half the difference of the squares of the distance and the reach.
        let terms = [
            (d.squared() - reach.squared()).half(),
            d.dot(u) - reach.clone() * growth,
            (u.squared() + d.dot(a) - growth.squared()).half(),
            u.dot(a).half(),
            a.squared().half().half().half(),
        ];
        let sign = T::int(if matches!(self.form, Form::Inside) { -1 } else { 1 });
        (terms.map(|term| term * &sign), reach.clone() * &self.slack)
    }

    fn curved_wait(&self, horizon: &T, accept: &dyn Fn(&T) -> bool) -> Option<T> {
        let zero = T::zero();
        let (mut terms, depth) = self.polynomial();
        let touches = self.touches();
        if touches {
            let bearing = self.bearing();
            let exact = Bearing { may_graze: false, ..bearing.clone() };
            // A ball may creep along a curve so slowly that its least rebound would be lost in the error of speeds.
            let creeps = || {
                self.acceleration.is_zero()
                    && self.velocity.squared() * &bearing.error < self.speed_slack.squared()
            };
            let presses = !self.is_held
                && self.rate(&exact) <= zero
                && self.gap_acceleration(&bearing) < zero
                && !creeps();
            if (self.rate(&bearing) < zero || presses) && accept(&zero) {
                return Some(zero);
            }
            // A graze is no reason to collide, but it does shape the path.
            if self.rate(&exact).is_zero() {
                terms[1] = T::zero();
                if self.gap_acceleration(&exact).is_zero() {
                    terms[2] = T::zero();
                }
            }
        }
        // A contact that neither closes nor is pressed may still sink in, by a higher derivative. It is met
        // once it is a slack deep, where it has a closing speed to resolve.
        let first_level = if touches { terms[0].clone().lesser(T::zero()) - &depth } else { T::zero() };
        let floor = terms[0].clone().lesser(T::zero()) - &depth - &depth;
        // Lowered to the floor, so that the last piece reaches below it if the polynomial ever does.
        let lowered = |level: &T| {
            std::array::from_fn::<T, 5, _>(
                |k| if k == 0 { terms[0].clone() - level } else { terms[k].clone() },
            )
        };
        monotonic_pieces(&lowered(&floor), horizon).windows(2).find_map(|piece| {
            let (start, end) = (&piece[0], &piece[1]);
            let top = evaluate(&terms, start);
            if evaluate(&terms, end) >= top.clone().lesser(T::zero()) - &depth {
                return None;
            }
            let wait = match (start.is_zero(), top > zero) {
                (true, _) if touches => refine(&lowered(&first_level), start, end),
                (_, true) => self.polish(refine(&terms, start, end), start, end),
                (_, false) => start.clone(),
            };
            accept(&wait).then_some(wait)
        })
    }

    /// One step of Newton's method on the gap itself, since the squares cancel after a long flight.
    fn polish(&self, root: T, start: &T, end: &T) -> T {
        let then = self.after(&root);
        let better = root.clone() - then.gap() / then.rate(&then.bearing());
        if better > *start && better < *end && self.after(&better).gap().abs() < then.gap().abs() {
            better
        } else {
            root
        }
    }
}
