//! Whole planes and pegs, which most walls are. They get the same answers as from the general code, but sooner,
//! since each of the two forms has a copy of it that stays in the processor's registers.

use std::hint::select_unpredictable;

use super::Surface;
use crate::number::Real;
use crate::physics::approach::{Approach, Bearing, Tolerance};
use crate::physics::flight::Motion;
use crate::scene::shape::geometry::Form;
use crate::vector::Vector;

impl<T: Real, const D: usize> Surface<T, D> {
    /// The approach of `ball` to a simple surface of this `form`.
    #[inline(always)]
    fn simple_approach(
        &self,
        form: Form<T, D>,
        ball: &Motion<T, D>,
        shift: &Vector<T, D>,
        tolerance: &Tolerance<T>,
    ) -> Approach<T, D> {
        let (reach, growth) = (ball.radius.clone() + &self.piece.radius, ball.growth.clone());
        Approach { form, reach, growth, may_graze: true, ..self.approach_unstretched(ball, shift, tolerance) }
    }

    /// What `ask` makes of the [`approach`](Self::approach) of `ball` to its image at `shift`.
    #[inline(always)]
    fn with_approach<R>(
        &self,
        ball: &Motion<T, D>,
        shift: &Vector<T, D>,
        tolerance: &Tolerance<T>,
        ask: impl Fn(Approach<T, D>) -> R,
    ) -> R {
        if !(T::IS_F64 && self.is_simple && self.drive.is_none()) {
            return ask(self.general_approach(ball.clone(), shift.clone(), tolerance));
        }
        match &self.piece.form {
            Form::Flat(normal) => {
                ask(self.simple_approach(Form::Flat(normal.clone()), ball, shift, tolerance))
            }
            _ => ask(self.simple_approach(Form::Outside, ball, shift, tolerance)),
        }
    }

    #[inline(never)]
    fn general_approach(
        &self,
        ball: Motion<T, D>,
        shift: Vector<T, D>,
        tolerance: &Tolerance<T>,
    ) -> Approach<T, D> {
        self.approach(&ball, &shift, tolerance)
    }

    /// Whether `ball` touches its image at `shift`.
    #[inline(always)]
    pub fn is_touched_by(&self, ball: &Motion<T, D>, shift: &Vector<T, D>, tolerance: &Tolerance<T>) -> bool {
        // Only what touches the whole plane or sphere can touch a part of it.
        self.with_approach(
            ball,
            shift,
            tolerance,
            #[inline(always)]
            |approach| approach.touches(),
        ) && (self.is_simple
            || self.touches(&self.general_approach(ball.clone(), shift.clone(), tolerance), &ball.radius))
    }

    /// The speed at which `ball` closes on its image at `shift`, the shape of their gap, and the slack in it.
    #[inline(always)]
    pub fn closing(
        &self,
        ball: &Motion<T, D>,
        shift: &Vector<T, D>,
        tolerance: &Tolerance<T>,
    ) -> (T, Bearing<T, D>, T) {
        self.with_approach(
            ball,
            shift,
            tolerance,
            #[inline(always)]
            |approach| {
                let bearing = approach.bearing();
                (-approach.rate(&bearing), bearing, approach.slack)
            },
        )
    }

    /// What [`meet`](Self::meet) gives, if it is simple and the flight is straight. A wait that never ends is infinite.
    #[inline(always)]
    pub fn meet_simply(
        &self,
        ball: &Motion<T, D>,
        shift: &Vector<T, D>,
        tolerance: &Tolerance<T>,
    ) -> Option<(bool, T)> {
        if !(T::IS_F64 && self.is_simple && ball.acceleration.is_zero() && ball.growth.is_zero()) {
            return None;
        }
        if let Form::Flat(normal) = &self.piece.form {
            let approach = self.simple_approach(Form::Flat(normal.clone()), ball, shift, tolerance);
            // Half of all planes lie ahead, so the processor could not predict a branch.
            let rate = normal.dot(&approach.velocity);
            let wait = (-approach.gap() / &rate).greater(T::zero());
            let wait = select_unpredictable(rate < -approach.speed_slack.clone(), wait, T::infinity());
            return Some((approach.touches(), wait));
        }
        let approach = self.simple_approach(Form::Outside, ball, shift, tolerance);
        let wait = approach.straight_wait().filter(|_| !approach.reach.is_zero());
        Some((approach.touches(), wait.unwrap_or_else(T::infinity)))
    }
}
