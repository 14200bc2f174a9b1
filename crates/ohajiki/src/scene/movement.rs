//! How a shape moves: steadily, as a sine, or both. It never turns.

use std::f64::consts::TAU;

use super::range::{Part, Range, Visitor, visit_vector};
use crate::number::Real;
use crate::vector::Vector;

/// The most for a steady velocity, and for a shake. A contact that closes no faster than the rounding of the fastest
/// shape's speed has no impact, and at a much higher speed that would be true of balls in everyday units.
const TOP_SPEED: f64 = 1e12;

/// How far a shape is from the place that its scene gives it, at each time. The default is to stand still.
///
/// ```
/// use ohajiki::{Movement, Wall};
///
/// let push = Movement::steady([-0.5, 0.0]).during(2.0, 6.0);
/// assert_eq!(push.displacement(&10.0), [-2.0, 0.0]);
/// let piston = Wall::half_space([-1.0, 0.0], [10.0, 0.0]).with_movement(push);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement<T = f64, const D: usize = 2> {
    /// Its steady velocity.
    pub velocity: Vector<T, D>,
    /// The times at which that velocity starts and ends. The end may be infinite.
    pub during: [T; 2],
    /// A vibration that is added at all times.
    pub shake: Option<Shake<T, D>>,
}

/// The displacement `amplitude` × sin(2π × `frequency` × t + `phase`).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shake<T = f64, const D: usize = 2> {
    /// The greatest displacement, and its direction.
    pub amplitude: Vector<T, D>,
    /// The cycles in a unit of time.
    pub frequency: T,
    /// In degrees.
    pub phase: T,
}

impl<T: Real, const D: usize> Default for Movement<T, D> {
    fn default() -> Self {
        Self::steady(Vector::zero())
    }
}

impl<T: Real, const D: usize> Movement<T, D> {
    /// A constant velocity, from time 0 on.
    pub fn steady(velocity: impl Into<Vector<T, D>>) -> Self {
        Self { velocity: velocity.into(), during: [T::zero(), T::infinity()], shake: None }
    }

    /// A vibration alone.
    pub fn shaken(shake: Shake<T, D>) -> Self {
        Self { shake: Some(shake), ..Self::default() }
    }

    /// Limits the steady velocity to the time from `start` to `end`.
    pub fn during(self, start: T, end: T) -> Self {
        Self { during: [start, end], ..self }
    }

    /// Whether the shape is always in its place.
    #[doc(hidden)]
    pub fn is_still(&self) -> bool {
        self.velocity.is_zero() && self.shake.as_ref().is_none_or(|shake| shake.amplitude.is_zero())
    }

    /// How far the shape is from its place at `time`.
    pub fn displacement(&self, time: &T) -> Vector<T, D> {
        self.mean_displacement(time, time)
    }

    /// The mean of that from time `from` to time `to`.
    pub(crate) fn mean_displacement(&self, from: &T, to: &T) -> Vector<T, D> {
        let [first, last] = [from, to].map(|time| self.time_in_motion(time));
        let mut moved = (first.clone() + &last).half();
        if to > from {
            // It stands at its first place until it starts, and at its last once it has ended.
            let ended = (to.clone() - self.during[1].clone().greater(from.clone())).greater(T::zero());
            moved = (moved * (last.clone() - first) + ended * last) / (to.clone() - from);
        }
        let steady = &self.velocity * moved;
        match &self.shake {
            Some(shake) => steady + &shake.amplitude * shake.mean_sine(from, to),
            None => steady,
        }
    }

    /// The part of the displacement at `time` that is due to the steady velocity.
    #[doc(hidden)]
    pub fn travel(&self, time: &T) -> Vector<T, D> {
        &self.velocity * self.time_in_motion(time)
    }

    fn time_in_motion(&self, time: &T) -> T {
        let [start, end] = &self.during;
        (time.clone().lesser(end.clone()) - start).greater(T::zero())
    }

    /// Whether it has its steady velocity just after `time`.
    pub(crate) fn travels_at(&self, time: &T) -> bool {
        !self.velocity.is_zero() && self.during[0] <= *time && *time < self.during[1]
    }

    /// The first time after `time` at which the steady velocity starts or ends.
    pub(crate) fn next_change(&self, time: &T) -> Option<&T> {
        let changes = !self.velocity.is_zero() && self.during[0] < self.during[1];
        self.during.iter().find(|change| changes && *change > time && change.is_finite())
    }

    /// What is left of it, on a clock that reads 0 at `time`. A negative time puts it off.
    pub(crate) fn counted_from(&self, time: &T) -> Self {
        let shake = self.shake.as_ref().map(|shake| {
            let phase = if time.is_zero() { shake.phase.clone() } else { shake.cycle(time) * T::int(360) };
            Shake { phase, ..shake.clone() }
        });
        let during = self.during.clone().map(|change| (change - time).greater(T::zero()));
        if self.velocity.is_zero() || during[1] <= during[0] {
            return Self { shake, ..Self::default() };
        }
        Self { velocity: self.velocity.clone(), during, shake }
    }

    /// The key of a scene file that makes it move, if any does.
    pub(crate) fn key(&self) -> Option<&'static str> {
        (!self.is_still()).then(|| if self.velocity.is_zero() { "shake" } else { "velocity" })
    }

    /// The key and the message for a movement that makes no sense.
    pub(crate) fn fault(&self) -> Option<(&'static str, &'static str)> {
        let swing = |shake: &Shake<T, D>| shake.amplitude.length().to_f64() * shake.frequency.to_f64() * TAU;
        let too_fast = "a shape's speed may be at most 1e12: slow it down, or choose other units";
        if self.during[1] < self.during[0] {
            Some(("during", "the motion ends before it starts: write during = [start, end]"))
        } else if self.velocity.length().to_f64() > TOP_SPEED {
            Some(("velocity", too_fast))
        } else {
            self.shake.as_ref().filter(|shake| swing(shake) > TOP_SPEED).map(|_| ("shake", too_fast))
        }
    }
}

impl<T: Real, const D: usize> Part<T> for Movement<T, D> {
    fn visit(&mut self, visit: &mut Visitor<T>) {
        visit_vector("velocity", &mut self.velocity, visit);
        let [start, end] = &mut self.during;
        visit("during", Range::NotNegative, start);
        if *end != T::infinity() {
            visit("during", Range::NotNegative, end);
        }
        if let Some(Shake { amplitude, frequency, phase }) = &mut self.shake {
            visit_vector("amplitude", amplitude, visit);
            visit("frequency", Range::NotNegative, frequency);
            visit("phase", Range::Any, phase);
        }
    }
}

impl<T: Real, const D: usize> Shake<T, D> {
    /// A vibration with a phase of 0.
    pub fn new(amplitude: impl Into<Vector<T, D>>, frequency: T) -> Self {
        Self { amplitude: amplitude.into(), frequency, phase: T::zero() }
    }

    /// Sets the phase, in degrees.
    pub fn with_phase(self, phase: T) -> Self {
        Self { phase, ..self }
    }

    /// Whether its displacement ever changes.
    pub(crate) fn vibrates(&self) -> bool {
        !(self.amplitude.is_zero() || self.frequency.is_zero())
    }

    /// 2π, at its precision.
    pub(crate) fn full_turn(&self) -> T {
        T::pi(self.frequency.digits()) * T::int(2)
    }

    /// How far through its cycle it is at `time`, from 0 to 1.
    #[inline]
    pub(crate) fn cycle(&self, time: &T) -> T {
        let cycles = self.frequency.clone() * time + self.phase.clone() / T::int(360);
        cycles.clone() - cycles.floor()
    }

    /// The mean of its sine from time `from` to time `to`.
    fn mean_sine(&self, from: &T, to: &T) -> T {
        let middle = (self.cycle(&(from.clone() + to).half()) * self.full_turn()).sin();
        let half_angle = ((to.clone() - from) * &self.frequency * self.full_turn()).half();
        if half_angle.is_zero() { middle } else { middle * half_angle.sin() / half_angle }
    }
}
