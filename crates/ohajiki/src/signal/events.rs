//! Wires that make, keep and fold events.

use std::collections::VecDeque;

use super::{MAX_CHAIN, Ticks, Wire, endless_chain};
use crate::number::Real;
use crate::scene::{Place, Range};

/// One event, `span` after the wire starts.
///
/// ```
/// # use ohajiki::signal::*;
/// assert_eq!(Driver::<(), _>::new(after(2.5)).events(9.0)?, [(2.5, ())]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn after<A: 'static, T: Real>(span: T) -> Wire<A, Vec<()>, T> {
    let mut start = vec![()];
    Wire::new(move |_, _| Ok(std::mem::take(&mut start))).then(delay(span))
}

/// An event at the end of each `period` since the wire started.
///
/// ```
/// # use ohajiki::signal::*;
/// assert_eq!(Driver::<(), _>::new(every(0.1)).events(0.3)?, [(0.1, ()), (0.2, ()), (0.3, ())]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn every<A: 'static, T: Real>(period: T) -> Wire<A, Vec<()>, T> {
    let mut schedule = None;
    Wire::new(move |moment, _| {
        let (ticks, count, due) = match &mut schedule {
            Some(schedule) => schedule,
            None => {
                let ticks = Ticks::every(moment.driver_span(period.clone()))?.starting_at(moment.now.clone());
                let due = ticks.at(1);
                schedule.insert((ticks, 1, due))
            }
        };
        let mut events = Vec::new();
        while *due <= moment.now {
            if events.len() > MAX_CHAIN {
                return Err(endless_chain(&moment.now));
            }
            events.push(());
            *count += 1;
            *due = ticks.at(*count);
        }
        moment.wake_at(due);
        Ok(events)
    })
}

/// Passes each event on, `span` later.
///
/// ```
/// # use ohajiki::signal::*;
/// let echo = every(1.0).then(delay(1.5));
/// assert_eq!(Driver::<(), _>::new(echo).events(4.0)?, [(2.5, ()), (3.5, ())]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn delay<E: 'static, T: Real>(span: T) -> Wire<Vec<E>, Vec<E>, T> {
    let checked = Range::NotNegative.check(&span, Place::Scene, "span", || "a delay".into());
    let mut waiting = VecDeque::new();
    Wire::new(move |moment, events: Vec<E>| {
        checked.clone()?;
        waiting
            .extend(events.into_iter().map(|event| (moment.driver_span(span.clone()) + &moment.now, event)));
        let ready = waiting.iter().take_while(|(due, _)| *due <= moment.now).count();
        if let Some((due, _)) = waiting.get(ready) {
            moment.wake_at(due);
        }
        Ok(waiting.drain(..ready).map(|(_, event)| event).collect())
    })
}

/// Folds the events so far into a state, which is the output.
///
/// ```
/// # use ohajiki::signal::*;
/// let doubling = every(1.0).then(scan(1, |n, ()| *n *= 2));
/// assert_eq!(Driver::<(), _>::new(doubling).sample([0.5, 1.0, 10.5])?, [1, 2, 1024]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn scan<E: 'static, S: Clone + 'static, T: Real>(
    mut state: S,
    update: impl Fn(&mut S, E) + 'static,
) -> Wire<Vec<E>, S, T> {
    Wire::new(move |_, events: Vec<E>| {
        events.into_iter().for_each(|event| update(&mut state, event));
        Ok(state.clone())
    })
}

/// The latest event, or `initial` before the first.
///
/// ```
/// # use ohajiki::signal::*;
/// let door = after(1.0).map_events(|()| Some("open")).then(hold("shut"));
/// assert_eq!(Driver::<(), _>::new(door).sample([0.5, 1.5])?, ["shut", "open"]);
/// # Ok::<(), ohajiki::Error>(())
/// ```
pub fn hold<E: Clone + 'static, T: Real>(initial: E) -> Wire<Vec<E>, E, T> {
    scan(initial, |latest, event| *latest = event)
}

impl<A: 'static, E: 'static, T: Real> Wire<A, Vec<E>, T> {
    /// Turns each event into any number of others: an `Option` filters them.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let wire = after(1.0).map_events(|()| 1..=4).map_events(|n| (n % 2 == 0).then_some(n));
    /// assert_eq!(Driver::<(), _>::new(wire).events(2.0)?, [(1.0, 2), (1.0, 4)]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn map_events<I: IntoIterator<Item: 'static>>(
        self,
        function: impl Fn(E) -> I + 'static,
    ) -> Wire<A, Vec<I::Item>, T> {
        self.map(move |events| events.into_iter().flat_map(&function).collect())
    }

    /// Replaces each event by a reading of the time and of this wire's input at that instant.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let readings = every(1.0).snapshot(|now, square: &Curve| square.at(now));
    /// let wire = time().map(|t| &t * &t).then(readings);
    /// assert_eq!(Driver::<(), _>::new(wire).events(2.5)?, [(1.0, 1.0), (2.0, 4.0)]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn snapshot<F: 'static>(self, read: impl Fn(&T, &A) -> F + 'static) -> Wire<A, Vec<F>, T>
    where
        A: Clone,
    {
        let both = Wire::identity().fanout(self);
        both.map_at(move |now, (input, events)| events.iter().map(|_| read(now, &input)).collect())
    }

    /// The events of both wires. In one step, this wire's come first; none is lost.
    ///
    /// ```
    /// # use ohajiki::signal::*;
    /// let [tick, tock] = [(2.0, "tick"), (3.0, "tock")]
    ///     .map(|(period, word)| every(period).map_events(move |()| Some(word)));
    /// let events = Driver::<(), _>::new(tick.merge(tock)).events(6.0)?;
    /// assert_eq!(events, [(2.0, "tick"), (3.0, "tock"), (4.0, "tick"), (6.0, "tick"), (6.0, "tock")]);
    /// # Ok::<(), ohajiki::Error>(())
    /// ```
    pub fn merge(self, other: Self) -> Self
    where
        A: Clone,
    {
        self.fanout(other).map(|(mut events, others)| {
            events.extend(others);
            events
        })
    }
}
