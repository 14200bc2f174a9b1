//! The time of impact with a shaken surface.
//!
//! The gap is a parabola less a sine, whose roots have no closed form. So the search steps forward, each time only
//! as far as a lower bound on the gap stays positive (conservative advancement). No root is skipped at any
//! frequency, and close to one the steps converge as fast as Halley's method. While the ball is clear of the whole
//! swing, one step spans any number of cycles.

use super::approach::{Approach, Tolerance};
use super::drive::{Drive, Sine};
use super::flight::Motion;
use super::surface::Surface;
use crate::number::Real;
use crate::scene::shape::geometry::Form;
use crate::vector::Vector;

/// The time from a ball's anchor is cut into windows of this many cycles, and the steps start afresh in each. So the
/// digits of a time of impact do not depend on when it is asked for, and old windows need not be searched again.
const CYCLES_PER_WINDOW: i64 = 4;

/// One search looks into no more windows than this.
const MOST_WINDOWS: usize = 8;

/// Nor does it take more steps than this in one window. It then calls for an impact, which only gives the ball a new
/// anchor if nothing closes. So a search always ends, whatever rounding does to its bounds.
const MOST_STEPS: usize = 4096;

/// After this many steps in a window the search crawls. A step is then bounded again if it is `LOOSE` times shorter
/// than the span that its bounds were made for.
const CRAWL: usize = 128;
const LOOSE: i64 = 16;

/// What a search found. Its times are waits from the ball's anchor.
pub(crate) enum Encounter<T> {
    Never,
    Impact(T),
    /// There is no impact before then, and the search must go on from there.
    NotBefore(T),
}

/// A ball in flight near a shaken surface.
pub(crate) struct Passage<'a, T, const D: usize> {
    pub surface: &'a Surface<T, D>,
    pub drive: &'a Drive<T, D>,
    pub sine: &'a Sine<T, D>,
    /// At its anchor.
    pub ball: &'a Motion<T, D>,
    pub shift: &'a Vector<T, D>,
    pub tolerance: &'a Tolerance<T>,
}

/// The ball at one instant, as seen from the middle of the swing and from the surface itself.
struct Instant<T, const D: usize> {
    from_middle: Motion<T, D>,
    displacement: Vector<T, D>,
    approach: Approach<T, D>,
    crawls: bool,
}

/// The first t > 0 at which `room` + `rate`·t + `pull`·t²/2 is 0, for a positive `room`. It may be infinite.
#[inline]
fn time_above_zero<T: Real>(room: &T, rate: T, pull: T) -> T {
    let discriminant = rate.squared() - (pull.clone() + &pull) * room;
    if discriminant < T::zero() || rate >= T::zero() && pull >= T::zero() {
        T::infinity()
    } else if rate < T::zero() {
        (room.clone() + room) / (discriminant.sqrt() - rate)
    } else {
        -(discriminant.sqrt() + rate) / pull
    }
}

impl<T: Real, const D: usize> Passage<'_, T, D> {
    /// Whether the ball touches the surface at its anchor, and its first impact from the wait `elapsed` on.
    /// One that comes after `limit` may be left out.
    pub fn meet(&self, elapsed: &T, limit: &T) -> (bool, Encounter<T>) {
        let length = self.sine.period() * T::int(CYCLES_PER_WINDOW);
        // An impact at the very end of a window may be due now.
        let mut window = (elapsed.clone() / &length - T::from_f64(0.125, 0)).floor().greater(T::zero());
        let mut touches = false;
        for _ in 0..MOST_WINDOWS {
            let (mut wait, end) = (window.clone() * &length, (window.clone() + T::int(1)) * &length);
            for steps in 0.. {
                if wait > *limit || !wait.is_finite() {
                    return (touches, Encounter::Never);
                }
                match self.step(&wait, steps > CRAWL, &mut touches).filter(|_| steps < MOST_STEPS) {
                    Some(step) => wait = self.later(wait, step),
                    None => return (touches, Encounter::Impact(wait)),
                }
                if wait >= end {
                    break;
                }
            }
            window = (wait / &length).floor().greater(self.later(window, T::int(1)));
        }
        (touches, Encounter::NotBefore(window * length))
    }

    /// `start` + `step`, or else the next number that rounding allows.
    fn later(&self, start: T, step: T) -> T {
        step.greater(start.clone() * self.tolerance.rounding.half().half()) + start
    }

    /// How long after `wait` there is surely no impact, unless there is one then.
    fn step(&self, wait: &T, crawls: bool, touches_at_anchor: &mut bool) -> Option<T> {
        let from_middle = self.drive.seen_from_middle(&self.ball.after(wait));
        let clear = self.time_clear_of_swing(&from_middle);
        if clear.clone() * &self.sine.omega > T::int(1) {
            return Some(clear);
        }
        let Some(swing) = self.drive.swing(&(self.ball.time.clone() + wait)) else { return Some(clear) };
        let approach = self.approach(&swing.take_from(from_middle.clone()));
        if self.surface.touches(&approach, &self.ball.radius) {
            *touches_at_anchor |= wait.is_zero();
            let is_shut = wait.is_zero() || approach.gap() <= approach.slack.half();
            if is_shut && approach.rate(&approach.bearing()) < T::zero() {
                return None;
            }
        }
        let instant = Instant { from_middle, displacement: swing.displacement, approach, crawls };
        Some(self.time_out_of_contact(&instant).greater(clear))
    }

    fn approach(&self, seen: &Motion<T, D>) -> Approach<T, D> {
        self.surface.approach_in_place(seen, self.shift, self.tolerance)
    }

    /// How long the ball stays clear of all that the whole plane or sphere sweeps. This needs no sine.
    fn time_clear_of_swing(&self, from_middle: &Motion<T, D>) -> T {
        let (approach, amplitude) = (self.approach(from_middle), &self.sine.shake.amplitude);
        if matches!(approach.form, Form::Inside) {
            // A container is convex, so a ball that is inside it at both ends of the swing is inside it throughout.
            let waits = [1, -1].map(|sign| {
                let position = &from_middle.position + amplitude * T::int(sign);
                let approach = self.approach(&Motion { position, ..from_middle.clone() });
                let approach = Approach { reach: approach.reach.clone() - &approach.slack, ..approach };
                let endless = T::infinity();
                let wait = || approach.wait(&endless, &endless, |_| true).unwrap_or_else(T::infinity);
                if approach.touches() { T::zero() } else { wait() }
            });
            return waits.into_iter().fold(T::infinity(), T::lesser);
        }
        let normal = approach.bearing().normal;
        let room = approach.gap() - self.surface.squeezed(&normal).dot(amplitude).abs() - &approach.slack;
        if room > approach.slack {
            time_above_zero(&room, normal.dot(&approach.velocity), normal.dot(&approach.acceleration))
        } else {
            T::zero()
        }
    }

    /// How long the ball stays in front of the surface, or behind a thin one, or beyond one of its edges.
    fn time_out_of_contact(&self, instant: &Instant<T, D>) -> T {
        let approach = &instant.approach;
        let (gap, bearing) = (approach.gap(), approach.bearing());
        // A ball that touches without closing may sink by this much before it is looked at again.
        let least = approach.slack.half().half();
        // A closing speed that rounding could explain makes no impact, so it must not shorten the step either. Beside
        // a fast shape it can be large, and the steps would follow the ball in, a slack at a time.
        let is_noise = gap <= approach.slack.half() && approach.rate(&bearing).is_zero();
        let closing = (-bearing.normal.dot(&approach.velocity)).greater(T::zero());
        let noise = if is_noise { closing + &approach.speed_slack } else { T::zero() };
        let in_front = || {
            let room = [gap.clone().greater(least.clone()), noise.clone()];
            match approach.form {
                Form::Inside => self.time_inside(instant, room),
                _ => self.time_above_plane(instant, &bearing.normal, room),
            }
        };
        let Some(edges) = &self.surface.piece.edges else { return in_front() };
        let behind = -gap.clone() - (approach.reach.clone() - &self.surface.piece.radius).abs();
        let margins = edges.each_ref().map(|edge| {
            let [margin, ..] = self.surface.margin(edge, approach, &self.ball.radius);
            margin
        });
        let is_beyond = margins.iter().any(|margin| *margin < T::zero());
        let mut time = match approach.form {
            // Beyond an edge it may be deep in the whole plane or sphere, and must not keep that depth as it comes in.
            _ if behind <= T::zero() && is_beyond && gap < -approach.slack.clone() => T::zero(),
            _ if behind <= T::zero() => in_front(),
            Form::Outside => self.time_inside(instant, [behind + &least, T::zero()]),
            _ => self.time_above_plane(instant, &-bearing.normal.clone(), [behind + &least, T::zero()]),
        };
        for (edge, margin) in edges.iter().zip(margins) {
            if margin < T::zero() {
                time =
                    time.greater(self.time_above_plane(instant, &-edge.inward.clone(), [-margin, T::zero()]));
            }
        }
        time
    }

    /// How long the ball stays above a plane that moves with the surface, and is now `room` below it along `normal`.
    /// A convex surface lies behind its tangent plane, so this serves for one too. The plane may `recede` at some speed.
    fn time_above_plane(&self, instant: &Instant<T, D>, normal: &Vector<T, D>, [room, recede]: [T; 2]) -> T {
        let Instant { from_middle, displacement, approach, crawls } = instant;
        // The approach may be in a squeezed space. This gives the same products with vectors that are not.
        let gradient = self.surface.squeezed(normal);
        let swing = gradient.dot(&self.sine.shake.amplitude).abs();
        let beyond_swing = gradient.dot(displacement) - &swing + &room;
        let terms = [room, normal.dot(&approach.velocity) + recede, normal.dot(&approach.acceleration)];
        let within_cycle = self.time_above_cubic(terms, swing, *crawls, |_| T::zero());
        if beyond_swing <= approach.slack {
            return within_cycle;
        }
        let (rate, pull) = (gradient.dot(&from_middle.velocity), gradient.dot(&from_middle.acceleration));
        within_cycle.greater(time_above_zero(&beyond_swing, rate, pull))
    }

    /// How long the ball's distance from the form's centre grows by less than `room`, which widens at the speed `recede`.
    ///
    /// If the offset d changes by δ, half its square grows by d·δ + δ²/2. The first term is as for a plane, and the
    /// second is bounded by the greatest speed.
    fn time_inside(
        &self,
        Instant { from_middle, approach, crawls, .. }: &Instant<T, D>,
        [room, recede]: [T; 2],
    ) -> T {
        let (offset, Sine { shake, omega, .. }) = (&approach.offset, self.sine);
        let beyond_swing = room.clone() - shake.amplitude.length() * T::int(2);
        let room = (room.half() + offset.length()) * room;
        let terms = [
            room,
            recede * offset.length() - offset.dot(&approach.velocity),
            -offset.dot(&approach.acceleration),
        ];
        let greatest_pull = shake.amplitude.length() * omega.squared() + from_middle.acceleration.length();
        let within_cycle = self.time_above_cubic(
            terms,
            offset.dot(&self.surface.squeezed(&shake.amplitude)).abs(),
            *crawls,
            |time| ((greatest_pull.clone() * time).half() + approach.velocity.length()).squared(),
        );
        if beyond_swing <= approach.slack {
            return within_cycle;
        }
        let (speed, pull) = (from_middle.velocity.length(), from_middle.acceleration.length());
        within_cycle.greater(time_above_zero(&beyond_swing, -speed, -pull))
    }

    /// How long a distance stays positive, given its value and two derivatives, and the amplitude `swing` of the
    /// sine in it. `bend(t)` bounds what else may lower its second derivative until t.
    ///
    /// The sine's third derivative is at most swing × ω³. Until a first guess at the answer, the cubic term that this
    /// allows is no larger than a quadratic one. A guess that is far too long, as a slow shake's may be, makes the
    /// bounds so loose that they allow next to no step. If the search `crawls`, it is bisected, on a logarithmic scale.
    fn time_above_cubic(
        &self,
        [room, rate, pull]: [T; 3],
        swing: T,
        crawls: bool,
        bend: impl Fn(&T) -> T,
    ) -> T {
        let omega = &self.sine.omega;
        let guess = time_above_zero(&room, rate.clone(), pull.clone() - bend(&T::zero()));
        let mut too_long = guess.lesser(T::int(2) / omega);
        let jerk = swing * omega.squared() * omega;
        let time_within = |guess: &T| {
            let least_pull = pull.clone() - bend(guess) - jerk.clone() * guess / T::int(3);
            time_above_zero(&room, rate.clone(), least_pull).lesser(guess.clone())
        };
        let mut time = time_within(&too_long);
        while crawls && time > T::zero() && time.clone() * T::int(LOOSE) < too_long {
            let guess = time.sqrt() * too_long.sqrt();
            time = time.greater(time_within(&guess));
            if time < guess {
                too_long = guess;
            }
        }
        time
    }
}
