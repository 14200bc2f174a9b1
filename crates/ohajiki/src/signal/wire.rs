//! Wires, and the ways to join them.

use std::{fmt, mem};

use super::{MAX_CHAIN, endless_chain};
use crate::error::Error;
use crate::number::Real;
use crate::scene::{Place, Range};

/// What a wire knows during one step, and where it asks for the next.
#[derive(Debug)]
pub struct Moment<T = f64> {
    pub(super) now: T,
    pub(super) pace: T,
    pub(super) wake: T,
}

impl<T: Real> Moment<T> {
    /// The time on the driver's clock.
    #[inline]
    pub fn now(&self) -> &T {
        &self.now
    }

    /// How much of the wire's own time passes in a unit of the driver's; see [`Wire::faster`].
    #[inline]
    pub fn pace(&self) -> &T {
        &self.pace
    }

    /// How long a `span` of the wire's own time lasts on the driver's clock.
    #[inline]
    pub(super) fn driver_span(&self, span: T) -> T {
        if self.pace == T::int(1) && self.pace.digits() == 0 {
            return span;
        }
        std::hint::cold_path();
        span / &self.pace
    }

    /// Asks for a step at `time`, which may be this same instant. Each step must ask anew.
    #[inline]
    pub fn wake_at(&mut self, time: &T) {
        if *time < self.wake {
            self.wake = time.clone().greater(self.now.clone());
        }
    }

    /// Asks for another step before any time passes.
    pub fn wake_again(&mut self) {
        self.wake = self.now.clone();
    }
}

/// A signal function from `A` to `B`, over time of type `T`.
///
/// Its own time starts at its first step: when the driver starts, or when it is switched in.
#[must_use = "a wire does nothing until a driver runs it"]
pub struct Wire<A, B, T = f64>(Kind<A, B, T>);

type Step<A, B, T> = Box<dyn FnMut(&mut Moment<T>, A) -> Result<B, Error>>;

/// An output, and perhaps the wire that takes over.
type OutputAndSuccessor<A, B, T> = (B, Option<Wire<A, B, T>>);

enum Kind<A, B, T> {
    Fixed(Step<A, B, T>),
    /// When it switches, its successor replaces it instead of being wrapped by it, so memory does not grow.
    Switching(Step<A, OutputAndSuccessor<A, B, T>, T>),
}

impl<A, B, T> fmt::Debug for Wire<A, B, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Wire").finish_non_exhaustive()
    }
}

impl<A: 'static, B: 'static, T: Real> Wire<A, B, T> {
    /// A new kind of wire. Steps that it did not ask for must not change what it does later.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let is_late = Wire::new(|moment, ()| {
    ///     if *moment.now() < 5.0 {
    ///         moment.wake_at(&5.0);
    ///     }
    ///     Ok(*moment.now() >= 5.0)
    /// });
    /// assert_eq!(Driver::new(is_late).sample([4.0, 6.0])?, [false, true]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn new(step: impl FnMut(&mut Moment<T>, A) -> Result<B, Error> + 'static) -> Self {
        Self(Kind::Fixed(Box::new(step)))
    }

    /// Takes one step, as a part of a wire made with [`Wire::new`].
    #[inline]
    pub fn step(&mut self, moment: &mut Moment<T>, input: A) -> Result<B, Error> {
        match &mut self.0 {
            Kind::Fixed(step) => step(moment, input),
            Kind::Switching(step) => {
                std::hint::cold_path();
                let (output, successor) = step(moment, input)?;
                if let Some(successor) = successor {
                    *self = successor;
                    moment.wake_again();
                }
                Ok(output)
            }
        }
    }

    /// Feeds this wire's output to `next`.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let wire = constant(20).then(map(|n: i32| n + 1));
    /// assert_eq!(Driver::<(), _>::new(wire).advance(1.0)?, 21);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn then<C: 'static>(mut self, mut next: Wire<B, C, T>) -> Wire<A, C, T> {
        Wire::new(move |moment, input| {
            let middle = self.step(moment, input)?;
            next.step(moment, middle)
        })
    }

    /// Applies a function to the output: short for `then(map(function))`.
    pub fn map<C: 'static>(self, function: impl Fn(B) -> C + 'static) -> Wire<A, C, T> {
        self.map_at(move |_, output| function(output))
    }

    /// Applies a function of the present time and the output, to read a [`Curve`](super::Curve).
    ///
    /// The reading is for a frame to show or an event to carry. Integrate the curve itself: a sum of
    /// readings would depend on when the frames fall.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let wire = time().map_at(|now, time| (&time * &time).at(now));
    /// assert_eq!(Driver::<(), _>::new(wire).sample([2.0, 3.0])?, [4.0, 9.0]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn map_at<C: 'static>(mut self, function: impl Fn(&T, B) -> C + 'static) -> Wire<A, C, T> {
        Wire::new(move |moment, input| self.step(moment, input).map(|output| function(&moment.now, output)))
    }

    /// Works on the first of a pair, and passes the second by.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let wire = constant((3, "red")).then(map(|n| n * n).first());
    /// assert_eq!(Driver::<(), _>::new(wire).advance(1.0)?, (9, "red"));
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn first<C: 'static>(mut self) -> Wire<(A, C), (B, C), T> {
        Wire::new(move |moment, (input, other)| Ok((self.step(moment, input)?, other)))
    }

    /// Gives the input to both wires, and pairs their outputs.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let wire = constant(3).then(map(|n| n + 1).fanout(map(|n| n * n)));
    /// assert_eq!(Driver::<(), _>::new(wire).advance(1.0)?, (4, 9));
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn fanout<C: 'static>(mut self, mut other: Wire<A, C, T>) -> Wire<A, (B, C), T>
    where
        A: Clone,
    {
        Wire::new(move |moment, input: A| Ok((self.step(moment, input.clone())?, other.step(moment, input)?)))
    }

    /// This wire until the first event of `signal`, and from then on `next`.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let light = constant("red").until(after(2.0), constant("green"));
    /// assert_eq!(Driver::<(), _>::new(light).sample([1.9, 2.0])?, ["red", "green"]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn until<E: 'static>(self, signal: Wire<A, Vec<E>, T>, next: Self) -> Self
    where
        A: Clone,
    {
        self.fanout(signal).switch(|_| next)
    }

    /// Runs this wire's own time `factor` times as fast; below 1 it is slow motion.
    ///
    /// Its spans shrink and its integrals grow. Its input and output stay on the driver's clock.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let events = Driver::<(), _>::new(every(1.0).faster(4.0)).events(0.6)?;
    /// assert_eq!(events, [(0.25, ()), (0.5, ())]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn faster(mut self, factor: T) -> Self {
        let checked = Range::Positive.check(&factor, Place::Scene, "factor", || "`faster`".into());
        Self::new(move |moment, input| {
            checked.clone()?;
            let pace = factor.clone() * &moment.pace;
            let outer = mem::replace(&mut moment.pace, pace);
            let output = self.step(moment, input);
            moment.pace = outer;
            output
        })
    }
}

impl<A: 'static, T: Real> Wire<A, A, T> {
    /// Passes its input on.
    pub fn identity() -> Self {
        map(|input| input)
    }
}

impl<A: 'static, B: 'static, E: 'static, T: Real> Wire<A, (B, Vec<E>), T> {
    /// Gives the first of the pair until the second has an event, and then becomes `next(event)`.
    ///
    /// The new wire starts at that same instant, in the following step, so no input is seen twice.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// fn count_from(n: u32) -> Wire<(), u32> {
    ///     constant(n).fanout(after(1.0)).switch(move |()| count_from(n + 1))
    /// }
    /// assert_eq!(Driver::new(count_from(0)).sample([0.5, 1.0, 100.5])?, [0, 1, 100]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn switch(mut self, next: impl FnOnce(E) -> Wire<A, B, T> + 'static) -> Wire<A, B, T> {
        let mut next = Some(next);
        Wire(Kind::Switching(Box::new(move |moment, input| {
            let (output, events) = self.step(moment, input)?;
            let successor = events.into_iter().next().and_then(|event| Some(next.take()?(event)));
            Ok((output, successor))
        })))
    }
}

impl<A: 'static, B: 'static, E: 'static, T: Real> Wire<(A, Vec<E>), (B, Vec<E>), T> {
    /// Closes a loop: the events that come out go back in, at the same instant, in the following step.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// // Each event below 5 causes the next.
    /// let chain = map(|(mut events, fed_back): (Vec<u32>, Vec<u32>)| {
    ///     events.extend(fed_back);
    ///     let next = events.iter().filter(|&&n| n < 5).map(|n| n + 1).collect();
    ///     (events, next)
    /// });
    /// let wire = after(2.0).map_events(|()| Some(3)).then(chain.feedback());
    /// assert_eq!(Driver::<(), _>::new(wire).events(9.0)?, [(2.0, 3), (2.0, 4), (2.0, 5)]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn feedback(mut self) -> Wire<A, B, T> {
        let (mut waiting, mut chain) = (Vec::new(), 0);
        Wire::new(move |moment, input| {
            let output;
            (output, waiting) = self.step(moment, (input, mem::take(&mut waiting)))?;
            if waiting.is_empty() {
                chain = 0;
            } else if chain > MAX_CHAIN {
                return Err(endless_chain(&moment.now));
            } else {
                chain += waiting.len();
                moment.wake_again();
            }
            Ok(output)
        })
    }
}

/// Always gives `value`.
///
/// ```
/// # use ohajiki::signal::*;
/// assert_eq!(Driver::<(), _>::new(constant('a')).sample([0.0, 9.0])?, ['a', 'a']);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn constant<A: 'static, B: Clone + 'static, T: Real>(value: B) -> Wire<A, B, T> {
    map(move |_| value.clone())
}

/// Applies a function to its input.
///
/// ```
/// # use ohajiki::signal::*;
/// let wire = constant("four").then(map(str::len));
/// assert_eq!(Driver::<(), _>::new(wire).advance(1.0)?, 4);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn map<A: 'static, B: 'static, T: Real>(function: impl Fn(A) -> B + 'static) -> Wire<A, B, T> {
    Wire::new(move |_, input| Ok(function(input)))
}

/// Gives the input to any number of wires, and lists their outputs.
///
/// ```
/// # use ohajiki::signal::*;
/// let powers = constant(2).then(all((1..=3).map(|power| map(move |n: i32| n.pow(power)))));
/// assert_eq!(Driver::<(), _>::new(powers).advance(1.0)?, [2, 4, 8]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn all<A: Clone + 'static, B: 'static, T: Real>(
    wires: impl IntoIterator<Item = Wire<A, B, T>>,
) -> Wire<A, Vec<B>, T> {
    let mut wires: Vec<_> = wires.into_iter().collect();
    Wire::new(move |moment, input: A| wires.iter_mut().map(|wire| wire.step(moment, input.clone())).collect())
}
