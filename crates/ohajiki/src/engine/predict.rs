//! Finds a ball's next event.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, SimdBase};

use super::Engine;
use super::calendar::NO_RUNNER_UP;
use super::event::{Cause, Event, PackedCause};
use super::kernel::{NEVER, Proposal, propose};
use super::vectors::with_vectors;
use crate::number::Real;
use crate::physics::flight::Motion;

/// A ball's first event so far.
#[derive(Clone)]
pub(super) struct Prediction<T> {
    pub due: T,
    cause: PackedCause,
    /// How many things the ball touches. It means something only if the ball is anchored now.
    pub touching: u32,
}

impl<T: Real> Prediction<T> {
    /// Nothing happens to the ball until it must be looked at again, at `due`.
    #[inline(always)]
    pub fn until(due: T) -> Self {
        Self { due, cause: Cause::Shell.pack(), touching: 0 }
    }

    /// Takes an event if it comes first, with ties as in the calendar. It has no branch, because the
    /// processor could not predict one, and would find that out only at the end of a long calculation.
    #[inline(always)]
    pub fn offer(&mut self, due: T, cause: PackedCause) {
        let wins_tie = (due == self.due) & cause.wins_tie(self.cause);
        self.cause = select_unpredictable((due < self.due) | wins_tie, cause, self.cause);
        self.due = self.due.clone().lesser(due);
    }
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// The next event of a ball whose neighbours the search has just found.
    ///
    /// It passes over the nearest image of `except`, which must be parting from it on a straight line. It is `RULED`
    /// if the scene's pairs say where balls meet; `except` may then still lie ahead, at a step.
    #[inline(always)]
    fn predict<S: Simd, const BENT: bool, const RULED: bool>(
        &mut self,
        simd: S,
        ball: usize,
        except: usize,
    ) -> Prediction<T> {
        // Asked here, so that the kernel's callers are not even compiled for other number types.
        if !T::IS_F64 {
            return self.predict_scalar(ball, except);
        }
        match self.propose::<S, BENT, RULED>(simd, ball, except, false) {
            Some(proposal) => self.decide::<BENT, RULED>(ball, except, proposal, false),
            None => self.predict_scalar(ball, except),
        }
    }

    /// The `RULED` prediction, kept out of the plain gas's code.
    #[inline(never)]
    fn predict_by_rule<S: Simd>(&mut self, simd: S, ball: usize, except: usize) -> Prediction<T> {
        simd.vectorize(
            #[inline(always)]
            || match self.world.is_bent() {
                true => self.predict::<S, true, true>(simd, ball, except),
                false => self.predict::<S, false, true>(simd, ball, except),
            },
        )
    }

    /// The predictions of two balls that are anchored now, and are parting.
    #[inline(always)]
    pub(super) fn predict_pair<S: Simd, const BENT: bool>(
        &mut self,
        simd: S,
        ball: usize,
        other: usize,
    ) -> [Prediction<T>; 2] {
        if self.world.pairs.has_ranges {
            return self.predict_pair_by_rule(simd, ball, other);
        }
        self.predict_both::<S, BENT, false>(simd, ball, other)
    }

    /// The same where the scene's pairs say where balls meet.
    #[inline(never)]
    pub(super) fn predict_pair_by_rule<S: Simd>(
        &mut self,
        simd: S,
        ball: usize,
        other: usize,
    ) -> [Prediction<T>; 2] {
        if self.world.is_bent() {
            return [self.predict_next(ball, other, false), self.predict_next(other, ball, false)];
        }
        simd.vectorize(
            #[inline(always)]
            || self.predict_both::<S, false, true>(simd, ball, other),
        )
    }

    /// Both proposals come first, so that the processor can overlap them.
    #[inline(always)]
    fn predict_both<S: Simd, const BENT: bool, const RULED: bool>(
        &mut self,
        simd: S,
        ball: usize,
        other: usize,
    ) -> [Prediction<T>; 2] {
        if !T::IS_F64 {
            return [self.predict_next(ball, other, false), self.predict_next(other, ball, false)];
        }
        self.search.update_neighbours(simd, &self.world, ball, &self.now);
        // A partial proposal needs its ball's neighbours again, and the search may hold only one ball's.
        let Some(first) =
            self.propose::<S, BENT, RULED>(simd, ball, other, true).filter(|first| !first.is_partial)
        else {
            return [self.predict_next(ball, other, false), self.predict_next(other, ball, false)];
        };
        self.search.update_neighbours(simd, &self.world, other, &self.now);
        let Some(second) =
            self.propose::<S, BENT, RULED>(simd, other, ball, true).filter(|second| !second.is_partial)
        else {
            return [
                self.decide::<BENT, RULED>(ball, other, first, true),
                self.predict_next(other, ball, false),
            ];
        };
        [
            self.decide::<BENT, RULED>(ball, other, first, true),
            self.decide::<BENT, RULED>(other, ball, second, true),
        ]
    }

    /// Whether the search suits the kernel. Once it does not, it never does until it is built anew.
    #[inline(always)]
    fn uses_kernel(&self) -> bool {
        self.search.plan.vectors && !self.search.narrow
    }

    /// The present motion of a ball that falls freely. It costs less if the ball `is_anchored` now.
    #[inline(always)]
    pub(super) fn motion_now<const BENT: bool>(&self, ball: usize, is_anchored: bool) -> Motion<T, D> {
        if is_anchored {
            self.world.free_motion_at_anchor::<BENT>(ball)
        } else {
            self.world.free_motion::<BENT>(ball, &self.now)
        }
    }

    /// The kernel's view of a ball's neighbours, where it applies.
    #[inline(always)]
    fn propose<S: Simd, const BENT: bool, const RULED: bool>(
        &mut self,
        simd: S,
        ball: usize,
        except: usize,
        is_anchored: bool,
    ) -> Option<Proposal> {
        // Two lanes do not pay for the transposes, unless the machine has nothing wider to offer.
        if const { S::f64s::LEN <= 2 && !cfg!(any(target_arch = "aarch64", target_feature = "simd128")) } {
            return None;
        }
        if !self.uses_kernel() || BENT && !self.world.falls_freely(ball) {
            return None;
        }
        let (own, candidates) =
            (self.motion_now::<BENT>(ball, is_anchored), self.search.padded_neighbours(ball));
        Some(propose::<S, T, D, BENT, RULED>(
            simd,
            &self.world,
            &own,
            [ball as u32, except as u32],
            candidates,
        ))
    }

    /// The exact prediction, from a proposal. It also notes the ball's [runner-up time](Self::replace_stale).
    #[inline(always)]
    fn decide<const BENT: bool, const RULED: bool>(
        &mut self,
        ball: usize,
        except: usize,
        proposal: Proposal,
        is_anchored: bool,
    ) -> Prediction<T> {
        let mut prediction = self.shell_exit(ball, &self.motion_now::<BENT>(ball, is_anchored));
        let runner_up = self.now.to_f64() + proposal.runner_up;
        *self.calendar.runner_up(ball) = runner_up;
        if self.search.is_near_walls(&self.world, ball) || proposal.is_partial {
            prediction = if BENT {
                self.meet_the_rest(ball, proposal.is_partial, runner_up, prediction)
            } else {
                self.meet_walls_straight(ball, prediction)
            };
            *self.calendar.runner_up(ball) = runner_up.min(prediction.due.to_f64());
        }
        // The kernel has passed over the ball that this one is parting from, but a step may lie ahead of them.
        if RULED && except != ball && self.world.pairs.has_steps {
            let touching = prediction.touching;
            self.meet_falling::<BENT, RULED>(ball, except, is_anchored, &mut prediction);
            prediction.touching = touching;
            *self.calendar.runner_up(ball) = runner_up.min(prediction.due.to_f64());
        }
        // An exact time costs more where flights are bent, so it is not worked out for what comes too late.
        if proposal.wait < NEVER && !(BENT && self.now.to_f64() + proposal.wait > prediction.due.to_f64()) {
            self.meet_falling::<BENT, RULED>(ball, proposal.other as usize, is_anchored, &mut prediction);
        }
        if runner_up <= prediction.due.to_f64().min(NEVER) {
            return self.search_and_predict(ball, except);
        }
        prediction
    }

    /// Meets what the kernel does not: the walls, and the `neighbours` that do not fall freely. Whatever comes
    /// after the `runner_up` may be left out.
    #[inline(never)]
    fn meet_the_rest(
        &self,
        ball: usize,
        neighbours: bool,
        runner_up: f64,
        mut prediction: Prediction<T>,
    ) -> Prediction<T> {
        let world = &self.world;
        let bound =
            Prediction { due: prediction.due.clone().lesser(T::from_f64(runner_up, 0)), ..prediction };
        let at_anchor = world.free_motion_at_anchor::<true>(ball);
        let latest = bound.due.clone();
        let mut first = self.meet_walls::<true>(ball, &at_anchor, &T::infinity(), bound);
        for other in self.search.neighbours(ball).iter().filter(|_| neighbours).map(|&other| other as usize) {
            if !world.falls_freely(other) {
                self.meet_any(ball, &at_anchor, other, false, &mut first);
            }
        }
        prediction.touching = first.touching;
        if first.cause != prediction.cause || first.due < latest {
            prediction.offer(first.due, first.cause);
        }
        prediction
    }

    /// Replaces an event whose other ball has changed its flight.
    ///
    /// Each ball that has changed since holds its own prediction against this one, and all else comes
    /// no sooner than the runner-up did. So the stale event is only put off until the runner-up's time.
    /// Most balls are hit before then, and never need the new prediction.
    #[inline(never)]
    pub(super) fn replace_stale(&mut self, Event { ball, cause, .. }: Event<T>) {
        let ball = ball as usize;
        let runner_up = std::mem::replace(self.calendar.runner_up(ball), NO_RUNNER_UP);
        if runner_up == NO_RUNNER_UP || !self.uses_kernel() {
            return self.reschedule(ball);
        }
        let mut prediction = if self.world.is_bent() {
            self.shell_exit(ball, &self.world.free_motion::<true>(ball, &self.now))
        } else {
            self.shell_exit(ball, &self.world.free_motion::<false>(ball, &self.now))
        };
        let soonest = select_unpredictable(runner_up < NEVER, runner_up.next_down(), f64::INFINITY);
        prediction.offer(T::from_f64(soonest, 0), cause);
        let Prediction { due, cause, .. } = prediction;
        self.calendar.schedule(Event { due, ball: ball as u32, cause }, self.calendar.made(ball));
    }

    #[inline(never)]
    fn search_and_predict(&mut self, ball: usize, except: usize) -> Prediction<T> {
        self.search.find_neighbours(&self.world, ball, &self.now);
        self.predict_scalar(ball, except)
    }

    /// The prediction with no help from the kernel.
    #[inline(never)]
    fn predict_scalar(&mut self, ball: usize, except: usize) -> Prediction<T> {
        *self.calendar.runner_up(ball) = NO_RUNNER_UP;
        if self.world.is_bent() || self.search.narrow || self.world.pairs.has_ranges {
            self.search.follow_path(&self.world, ball, &self.now);
            return self.predict_any(ball, except);
        }
        let mut prediction = self.shell_exit(ball, &self.world.flights[ball].motion_at(&self.now, None));
        for other in self.search.neighbours(ball).iter().map(|&other| other as usize) {
            if other != ball && other != except {
                self.meet_falling::<false, false>(ball, other, false, &mut prediction);
            }
        }
        if self.search.is_near_walls(&self.world, ball) {
            self.meet_walls_straight(ball, prediction)
        } else {
            prediction
        }
    }

    #[inline(always)]
    fn shell_exit(&self, ball: usize, motion: &Motion<T, D>) -> Prediction<T> {
        Prediction::until(T::from_f64(self.search.time_to_exit(ball, motion), 0) + &self.now)
    }

    /// The prediction for any flights in any box.
    #[inline(never)]
    fn predict_any(&self, ball: usize, except: usize) -> Prediction<T> {
        let world = &self.world;
        if world.is_pocketed(ball) {
            return Prediction::until(T::infinity());
        }
        let anchor = &world.flights[ball].time;
        let mut prediction = self.shell_exit(ball, &world.motion(ball, &self.now));
        if let Some(course) = world.courses.get(ball) {
            prediction.offer(course.duration.clone() + anchor, Cause::Phase.pack());
        }
        let at_anchor = world.motion(ball, anchor);
        let mut prediction =
            self.meet_walls::<true>(ball, &at_anchor, &world.horizon(ball, anchor), prediction);
        for other in self.search.neighbours(ball).iter().map(|&other| other as usize) {
            self.meet_any(ball, &at_anchor, other, other == except, &mut prediction);
        }
        if world.is_tied(ball) {
            self.meet_strings(ball, &mut prediction);
        }
        prediction
    }

    /// Finds and schedules a ball's next event.
    #[inline(never)]
    pub(super) fn reschedule(&mut self, ball: usize) {
        let prediction = self.predict_next(ball, ball, false);
        self.schedule(ball, prediction);
    }

    #[inline(always)]
    pub(super) fn schedule(&mut self, ball: usize, Prediction { due, cause, .. }: Prediction<T>) {
        self.calendar.schedule(Event { due, ball: ball as u32, cause }, self.serial);
    }

    /// The next event of a ball, in a new shell if `renew`. See [`predict`](Self::predict) for `except`.
    #[inline(never)]
    pub(super) fn predict_next(&mut self, ball: usize, except: usize, renew: bool) -> Prediction<T> {
        if self.search.plan.skin.is_infinite() && !self.search.plan.vectors {
            return self.predict_scalar(ball, except);
        }
        with_vectors!(self.search.level, simd => {
            if renew {
                self.search.renew(simd, &self.world, ball, &self.now);
            } else {
                self.search.update_neighbours(simd, &self.world, ball, &self.now);
            }
            let prediction = if self.world.pairs.has_ranges {
                self.predict_by_rule(simd, ball, except)
            } else if self.world.is_bent() {
                self.predict::<_, true, false>(simd, ball, except)
            } else {
                self.predict::<_, false, false>(simd, ball, except)
            };
            if renew {
                self.search.join_lists(simd, ball);
            }
            prediction
        })
    }
}
