//! Evenly spaced instants.

use crate::error::Error;
use crate::number::Real;
use crate::scene::{Place, Range};

/// The instants 0, p, 2p and so on without end: the frames of a film, the rows of a log, fixed steps.
///
/// Each is worked out afresh from its number, so they do not drift. A period that is a short decimal
/// counts as that decimal, in `f64` too.
///
/// ```
/// use ohajiki::signal::Ticks;
///
/// let times: Vec<f64> = Ticks::every(0.1)?.take_while(|time| *time <= 0.3).collect();
/// assert_eq!(times, [0.0, 0.1, 0.2, 0.3]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ticks<T = f64> {
    origin: T,
    /// The period is `span` / `count`.
    span: T,
    count: T,
    next: u64,
}

/// Later ticks share the time of this one. No run gets so far one tick at a time.
const LAST_TICK: u64 = 1 << 62;

impl<T: Real> Ticks<T> {
    /// Ticks that are `period` apart.
    pub fn every(period: T) -> Result<Self, Error> {
        Range::Positive.check(&period, Place::Scene, "period", || "the samples".into())?;
        Ok(Self::dividing(period, T::int(1)))
    }

    /// The times that a film shows at `fps` frames a second, if a second covers `speed` units of time.
    pub fn frames(fps: T, speed: T) -> Result<Self, Error> {
        Range::Positive.check(&fps, Place::Scene, "fps", || "the frames".into())?;
        Range::Positive.check(&speed, Place::Scene, "speed", || "the frames".into())?;
        Ok(Self::dividing(speed, fps))
    }

    /// `count` ticks in each `span`. Both are scaled by ten until the span is a whole number, if it becomes one.
    /// Then index × span is exact, and the time of a tick is rounded only once, by the division.
    fn dividing(span: T, count: T) -> Self {
        let scaled = (0..10).map(|places| T::int(10i64.pow(places))).find_map(|scale| {
            let whole = (span.clone() * &scale + T::from_f64(0.5, 0)).floor();
            (whole.clone() / &scale == span).then(|| (whole, scale * &count))
        });
        let (span, count) = scaled.unwrap_or((span, count));
        Self { origin: T::zero(), span, count, next: 0 }
    }

    /// The same ticks, with the first at `origin`.
    pub fn starting_at(self, origin: T) -> Self {
        Self { origin, ..self }
    }

    /// The time of tick number `index`, counted from 0.
    pub fn at(&self, index: u64) -> T {
        T::int(index.min(LAST_TICK) as i64) * &self.span / &self.count + &self.origin
    }

    /// The tick that comes next.
    pub fn upcoming(&self) -> T {
        self.at(self.next)
    }

    /// Leaves out the ticks before `time`.
    pub fn skip_to(&mut self, time: &T) {
        self.skip_all(|tick| tick < time);
    }

    /// Leaves out the ticks up to and including `time`.
    pub fn skip_past(&mut self, time: &T) {
        self.skip_all(|tick| tick <= time);
    }

    /// Finds the first tick that is not `early`, by doubling a stride and then halving it.
    fn skip_all(&mut self, early: impl Fn(&T) -> bool) {
        let fits = |ticks: &Self, stride| {
            ticks.next + stride <= LAST_TICK && early(&ticks.at(ticks.next + stride - 1))
        };
        let doublings = (0..63).take_while(|power| fits(self, 1 << power)).count();
        for power in (0..doublings).rev() {
            if fits(self, 1 << power) {
                self.next += 1 << power;
            }
        }
    }
}

impl<T: Real> Iterator for Ticks<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.next += 1;
        Some(self.at(self.next - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_finds_the_tick_that_counting_finds() {
        for time in [-1.0, 0.0, 0.3, 0.35, 7.0, 123.4] {
            let all = Ticks::every(0.1).unwrap();
            let (mut to, mut past) = (all.clone(), all.clone());
            to.skip_to(&time);
            past.skip_past(&time);
            assert_eq!(to.next(), all.clone().find(|tick| *tick >= time));
            assert_eq!(past.next(), all.clone().find(|tick| *tick > time));
        }
        let mut ticks = Ticks::frames(30.0, 0.1).unwrap();
        ticks.skip_to(&1e12);
        assert_eq!(ticks.upcoming(), 1e12);
    }
}
