//! Wires that make and watch curves.

use std::collections::VecDeque;
use std::iter;

use super::{Curve, Moment, Wire, constant, endless_chain};
use crate::error::Error;
use crate::number::Real;
use crate::polynomial::crossings;
use crate::scene::Place;

/// The time since the wire started.
///
/// ```
/// # use ohajiki::signal::*;
/// let curve = Driver::<(), _>::new(time()).advance(2.0)?;
/// assert_eq!(curve.at(&2.0), 2.0);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn time<A: 'static, T: Real>() -> Wire<A, Curve<T>, T> {
    constant(T::int(1)).then(integral(T::zero()))
}

/// `initial` plus the exact integral of the input, which is a curve or a number.
///
/// ```
/// # use ohajiki::signal::*;
/// let height = constant(-10.0).then(integral(0.0)).then(integral(20.0));
/// assert_eq!(Driver::<(), _>::new(height).advance(2.0)?.at(&2.0), 0.0);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn integral<A: Into<Curve<T>> + 'static, T: Real>(initial: T) -> Wire<A, Curve<T>, T> {
    let (mut rate, mut total) = (None, Curve::from(initial));
    Wire::new(move |moment, input: A| {
        let input: Curve<T> = input.into();
        if rate.as_ref() != Some(&input) {
            let terms =
                input.about(&moment.now).into_iter().zip(1..).map(|(c, k)| c * &moment.pace / T::int(k));
            total = Curve::new(
                moment.now.clone(),
                Vec::from_iter(iter::once(total.at(&moment.now)).chain(terms)),
            );
            rate = Some(input);
        }
        Ok(total.clone())
    })
}

/// The way in which a curve passes through zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// It becomes positive.
    Up,
    /// It becomes negative.
    Down,
}

/// An event at each instant when the input changes sign, smoothly or by a jump.
///
/// A curve that starts at zero crosses as it leaves; one that only touches zero does not. Where an
/// event bends a curve that is zero but for rounding, it counts as zero, so a bounce is one `Down`
/// and one `Up`. Crossings that crowd closer than the clock can tell are an error.
///
/// ```
/// # use ohajiki::signal::*;
/// let parabola = time().map(|t| (&t - 1.0) * (&t - 3.0));
/// let events = Driver::<(), _>::new(parabola.then(crosses())).events(9.0)?;
/// assert_eq!(events, [(1.0, Crossing::Down), (3.0, Crossing::Up)]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn crosses<T: Real>() -> Wire<Curve<T>, Vec<Crossing>, T> {
    let mut tracker =
        SignTracker { curve: None, side: None, roots: VecDeque::new(), crossed_at: None, scale: T::zero() };
    Wire::new(move |moment, curve| tracker.step(moment, curve))
}

/// An event each time that the input crosses zero downwards, as a gap does when it closes.
///
/// ```
/// # use ohajiki::signal::*;
/// let fuel = constant(-2.0).then(integral(5.0));
/// assert_eq!(Driver::<(), _>::new(fuel.then(falls())).events(9.0)?, [(2.5, ())]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn falls<T: Real>() -> Wire<Curve<T>, Vec<()>, T> {
    crosses().map_events(|crossing| (crossing == Crossing::Down).then_some(()))
}

/// The state of [`crosses`].
struct SignTracker<T> {
    curve: Option<Curve<T>>,
    /// Which side of zero the curve is on, once it has been on either.
    side: Option<Crossing>,
    /// The times at which the curve will change sign.
    roots: VecDeque<T>,
    crossed_at: Option<T>,
    /// The largest value that any new curve has started with. Rounding is judged relative to it.
    scale: T,
}

impl<T: Real> SignTracker<T> {
    fn step(&mut self, moment: &mut Moment<T>, curve: Curve<T>) -> Result<Vec<Crossing>, Error> {
        let mut events = Vec::new();
        while self.roots.pop_front_if(|root| *root <= moment.now).is_some() {
            let side = if self.side == Some(Crossing::Up) { Crossing::Down } else { Crossing::Up };
            events.push(*self.side.insert(side));
            self.crossed_at = Some(moment.now.clone());
        }
        if self.curve.as_ref() != Some(&curve) {
            events.extend(self.set_curve(curve, &moment.now)?);
        }
        if let Some(root) = self.roots.front() {
            moment.wake_at(root);
        }
        Ok(events)
    }

    /// Changes to a new curve, and says whether the change is itself a crossing.
    fn set_curve(&mut self, curve: Curve<T>, now: &T) -> Result<Option<Crossing>, Error> {
        let mut terms = curve.about(now);
        if !terms.iter().all(T::is_finite) {
            let message =
                format!("a curve is not finite at time {}: look for a division by zero", now.to_f64());
            return Err(Error::invalid(Place::Scene, "curve", message));
        }
        let has_just_crossed = self.crossed_at.as_ref() == Some(now);
        let rounding = T::epsilon(terms.iter().map(T::digits).max().unwrap_or(0)) * T::int(64);
        if let Some(value) = terms.first_mut() {
            let old = self.curve.as_ref().filter(|_| has_just_crossed);
            let root_error = old.map_or_else(T::zero, |old| old.at(now).abs());
            self.scale = value.abs().greater(self.scale.clone());
            if value.abs() <= rounding.clone() * &self.scale + root_error {
                *value = T::zero();
            }
        }
        self.curve = Some(curve);
        let zeros = terms.iter().take_while(|term| term.is_zero()).count();
        let spans = crossings(&terms[zeros..], &T::infinity());
        if has_just_crossed && spans.first().is_some_and(|span| *span < rounding * now.abs()) {
            return Err(endless_chain(now));
        }
        self.roots = spans.into_iter().map(|span| span + now).collect();
        let Some(leading) = terms.get(zeros) else { return Ok(None) };
        let side = if *leading > T::zero() { Crossing::Up } else { Crossing::Down };
        let crosses = self.side.replace(side).map_or(zeros > 0, |before| before != side);
        if crosses && zeros > 0 {
            self.crossed_at = Some(now.clone());
        }
        Ok(crosses.then_some(side))
    }
}
