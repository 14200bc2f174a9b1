//! The scales of lasting contact: how fast, and for how long, a ball hops where a real one would rest.

use crate::number::Real;
use crate::vector::Vector;

/// A contact is level if its normal rises by less than 1 in this.
const LEVEL: i64 = 100;

/// Speeds up to this many least rebounds are a pile's own jitter.
const JITTER: i64 = 8;

/// A rebound off a flat wall that is this many times slower than the least rebound only skims it.
const SKIM: i64 = 32;

#[derive(Clone, Debug)]
pub(crate) struct Hops<T> {
    /// The length of the gravity vector.
    pub gravity: T,
    pub least_rebound: T,
    /// What a point takes for its radius: the smallest in the scene, or 0 if nothing in it is round.
    pub point_radius: T,
}

impl<T: Real> Hops<T> {
    /// The least rebound of a contact of this radius, whose gap is pressed shut with the acceleration `press`.
    ///
    /// Beside a nearly level contact there may be very little room: a ball that is higher than its
    /// neighbours by θ of a radius, in a row that spans its box, has only θ² to hop in.
    #[inline]
    pub fn rebound(&self, press: T, radius: &T) -> T {
        self.least_rebound.clone().lesser(press.half() / &self.gravity) * (press * radius).sqrt()
    }

    /// The length that the hops of a ball of this radius are measured by.
    #[inline]
    pub fn scale(&self, radius: &T) -> T {
        (if radius.is_zero() { &self.point_radius } else { radius }).clone()
    }

    /// The least rebound of a ball under its own weight.
    #[inline]
    pub fn speed(&self, radius: &T) -> T {
        self.least_rebound.clone().lesser(T::int(1).half()) * (self.scale(radius) * &self.gravity).sqrt()
    }

    /// How long a hop at that speed lasts.
    pub fn duration(&self, radius: &T) -> T {
        self.speed(radius) * T::int(2) / &self.gravity
    }

    /// The greatest speed that counts as jitter.
    #[inline]
    pub fn jitter(&self, radius: &T) -> T {
        self.speed(radius) * T::int(JITTER)
    }

    /// The greatest rebound off a flat wall that counts as skimming. A point never skims.
    #[inline]
    pub fn skim(&self, radius: &T) -> T {
        if radius.is_zero() { T::zero() } else { self.speed(radius) / T::int(SKIM) }
    }

    /// About the height of such a rebound. A ball that rattles in a narrower gap may count as touching both sides.
    pub fn rattle_gap(&self, radius: &T) -> T {
        self.play(radius) * &self.least_rebound / T::int(SKIM * SKIM)
    }

    /// How far a jittering ball may stray, and so how wide a gap it may leave to what carries it.
    pub fn play(&self, radius: &T) -> T {
        self.scale(radius) * self.least_rebound.clone().lesser(T::int(1).half())
    }
}

/// Whether a contact slopes enough to carry weight. A level one in a row that spans its box has no room to hop in.
#[inline]
pub(crate) fn carries_weight<T: Real, const D: usize>(normal: &Vector<T, D>, gravity: &Vector<T, D>) -> bool {
    normal.dot(gravity).squared() * T::int(LEVEL * LEVEL) > gravity.squared()
}

/// Whether a rebound off a flat wall, where lengths are uncertain by `slack`, is a hop that rounding would hide.
#[inline]
pub(crate) fn is_lost_in_rounding<T: Real, const D: usize>(
    rebound: &T,
    gravity: &Vector<T, D>,
    slack: &T,
) -> bool {
    rebound.squared() <= gravity.size() * slack * T::int(8)
}

/// The smaller of two radii that is not a point's.
#[inline]
pub(crate) fn smaller_radius<T: Real>(a: &T, b: &T) -> T {
    (if a.is_zero() || (b < a && !b.is_zero()) { b } else { a }).clone()
}
