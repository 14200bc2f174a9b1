//! The exact times at which a ball meets another, or its walls. Each is offered to the ball's prediction.

use super::Engine;
use super::event::Cause;
use super::pairs::Meeting;
use super::predict::Prediction;
use super::world::World;
use crate::number::Real;
use crate::physics::approach::Approach;
use crate::physics::flight::Motion;

impl<T: Real, const D: usize> Engine<T, D> {
    /// Meets the nearest image of `other`, where both fall freely. Their time comes from the later anchor.
    #[inline(always)]
    pub(super) fn meet_falling<const BENT: bool, const RULED: bool>(
        &self,
        ball: usize,
        other: usize,
        is_anchored: bool,
        prediction: &mut Prediction<T>,
    ) {
        let world @ World { flights, period, tolerance, .. } = &self.world;
        let start = if is_anchored {
            self.now.clone()
        } else {
            flights[ball].time.clone().greater(flights[other].time.clone())
        };
        let own = if is_anchored {
            self.motion_now::<BENT>(ball, true)
        } else {
            world.free_motion::<BENT>(ball, &start)
        };
        let theirs = world.free_motion::<BENT>(other, &start);
        // The nearest image is the one that is nearest now.
        let offset = if is_anchored || BENT && start == self.now {
            &own.position - &theirs.position
        } else {
            self.motion_now::<BENT>(ball, false).position - self.motion_now::<BENT>(other, false).position
        };
        let approach =
            Approach::between(&own, &theirs, &period.shift(period.nearest(offset.to_f64())), tolerance);
        if RULED {
            let Meeting { touches, contact, step } =
                world.meet_by_rule([ball, other], &approach, true, [&T::infinity(); 2]);
            prediction.touching += u32::from(touches);
            for wait in contact.into_iter().chain(step) {
                prediction.offer(wait + &start, Cause::Ball(other).pack());
            }
            return;
        }
        if approach.touches() {
            // This is rare. Left out of this function, it spares all other pairs the work on their tolerances.
            *prediction = self.meet_touching(ball, other, prediction.clone());
            return;
        }
        let wait =
            if BENT && !world.growth.is_zero() { approach.growing_wait() } else { approach.straight_wait() };
        if let Some(wait) = wait {
            prediction.offer(wait + start, Cause::Ball(other).pack());
        }
    }

    #[cold]
    #[inline(never)]
    fn meet_touching(&self, ball: usize, other: usize, mut prediction: Prediction<T>) -> Prediction<T> {
        let at_anchor = self.world.motion(ball, &self.world.flights[ball].time);
        self.meet_any(ball, &at_anchor, other, false, &mut prediction);
        prediction
    }

    /// Meets every image of `other`, but for the nearest if it is `parting`. A pair's time comes from its
    /// two flights alone, from the later anchor.
    #[inline(never)]
    pub(super) fn meet_any(
        &self,
        ball: usize,
        at_anchor: &Motion<T, D>,
        other: usize,
        parting: bool,
        prediction: &mut Prediction<T>,
    ) {
        let (world, anchor) = (&self.world, &self.world.flights[ball].time);
        if other == ball || world.is_pocketed(other) {
            return;
        }
        let start = anchor.clone().greater(world.flights[other].time.clone());
        let later = (start > *anchor).then(|| world.motion(ball, &start));
        let (own, theirs) = (later.as_ref().unwrap_or(at_anchor), world.motion(other, &start));
        let horizon = world.horizon(ball, &start).lesser(world.horizon(other, &start));
        self.search.images(world, ball, other, 0.0, |image| {
            let is_nearest = || image == world.period.nearest((&own.position - &theirs.position).to_f64());
            let is_parting = parting && is_nearest();
            if is_parting && !world.pairs.has_steps {
                return;
            }
            let approach = Approach::between(own, &theirs, &world.period.shift(image), &world.tolerance);
            let approach = Approach { is_held: world.is_held(ball) && world.is_held(other), ..approach };
            let limit = self.limit(prediction, &start);
            let Meeting { touches, contact, step } = if world.pairs.has_ranges {
                world.meet_by_rule(
                    [ball, other],
                    &approach,
                    !self.search.narrow || is_nearest(),
                    [&horizon, &limit],
                )
            } else {
                Meeting {
                    touches: approach.touches(),
                    contact: approach.wait_for_ball(&horizon, &limit),
                    step: None,
                }
            };
            prediction.touching += u32::from(touches && !is_parting);
            let is_walled_off = |wait: &T| {
                let position = || world.motion(ball, &(wait.clone() + &start)).position;
                (world.is_held(ball) || world.is_held(other))
                    && self.is_walled_off(ball, &position(), &approach.after(wait).offset, 0.0)
            };
            for wait in contact.filter(|wait| !is_walled_off(wait)).into_iter().chain(step) {
                prediction.offer(wait + &start, Cause::Ball(other).pack());
            }
        });
    }

    /// A wait from `start` beyond which nothing can come before the event in hand.
    #[inline]
    pub(super) fn limit(&self, prediction: &Prediction<T>, start: &T) -> T {
        let due = &prediction.due;
        due.abs() * &self.world.tolerance.rounding + due - start
    }

    /// Meets the walls near a ball that flies straight. The code for walls that move is kept apart, since it would slow all others.
    #[inline(always)]
    pub(super) fn meet_walls_straight(&self, ball: usize, mut prediction: Prediction<T>) -> Prediction<T> {
        if self.world.has_drives {
            return self.meet_moving_walls(ball, prediction);
        }
        let (due, touching) = self.meet_still_walls(ball, prediction.due.clone());
        prediction.offer(due, Cause::Wall.pack());
        prediction.touching += touching;
        prediction
    }

    /// The time of the first wall, or else `latest`, and how many the ball touches. Unlike a whole prediction, these
    /// two are passed in registers.
    #[inline(never)]
    fn meet_still_walls(&self, ball: usize, latest: T) -> (T, u32) {
        let motion = self.world.flights[ball].motion_at_anchor();
        let first = self.meet_walls::<false>(ball, &motion, &T::infinity(), Prediction::until(latest));
        (first.due, first.touching)
    }

    #[inline(never)]
    fn meet_moving_walls(&self, ball: usize, prediction: Prediction<T>) -> Prediction<T> {
        self.meet_walls::<true>(
            ball,
            &self.world.flights[ball].motion_at_anchor(),
            &T::infinity(),
            prediction,
        )
    }

    /// Meets the walls near a ball, given its motion at its anchor and how long that holds. They may be `MOVING`.
    #[inline(always)]
    pub(super) fn meet_walls<const MOVING: bool>(
        &self,
        ball: usize,
        motion: &Motion<T, D>,
        horizon: &T,
        mut prediction: Prediction<T>,
    ) -> Prediction<T> {
        let (world, anchor) = (&self.world, &self.world.flights[ball].time);
        if MOVING && let Some(expiry) = self.search.expiry(ball) {
            prediction.offer(T::from_f64(expiry, 0), Cause::Shell.pack());
        }
        self.search.each_wall(
            world,
            ball,
            #[inline(always)]
            |surface, shift| {
                let drive = surface.displacing_drive().filter(|_| MOVING);
                if drive.is_none()
                    && let Some((touches, wait)) = surface.meet_simply(motion, &shift, &world.tolerance)
                {
                    prediction.touching += u32::from(touches);
                    return prediction.offer(wait + anchor, Cause::Wall.pack());
                }
                let limit = self.limit(&prediction, anchor);
                let (touches, due) = match drive {
                    Some(drive) => {
                        self.meet_moving((surface, drive), motion.clone(), shift, [horizon, &limit])
                    }
                    None => {
                        let (touches, wait) =
                            surface.meet(motion.clone(), shift, &world.tolerance, horizon, &limit);
                        (touches, wait.map(|wait| (wait, Cause::Wall)))
                    }
                };
                prediction.touching += u32::from(touches);
                if let Some((wait, cause)) = due {
                    prediction.offer(wait + anchor, cause.pack());
                }
            },
        );
        prediction
    }
}
