//! Each ball's one pending event, and which of them comes next.
//!
//! Only the events within a short window of time are kept in order. When they are used up, one sweep
//! over all balls finds those of the next window. So to schedule an event is usually a single store,
//! to cancel one costs nothing, and the coming events are known early enough to prefetch their data.

use std::collections::binary_heap::{BinaryHeap, PeekMut};
use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x8};

use super::event::{Cause, Event, PackedCause};
use super::memory::{filled, large_vec, prefetch};
use super::vectors::{best_level, with_vectors};
use crate::number::Real;

/// With so few balls it is quickest to look at all of them.
const FEW: usize = 22;

/// A window lasts for no fewer events.
const LEAST_WINDOW: usize = 8;

/// How many events ahead [`Calendar::upcoming`] is right.
pub(super) const LOOKAHEAD: usize = 9;

/// A window should last for about one event in this many balls.
const BALLS_PER_EVENT: usize = 12;

/// A window is served in slices of this many events, so that the heap of late ones stays in the cache.
const SLICE: usize = 8192;

/// In place of a runner-up time that is not known.
pub(super) const NO_RUNNER_UP: f64 = f64::NEG_INFINITY;

/// What was at the front of the calendar.
pub(crate) enum Front<T> {
    Pending(Event<T>),
    /// An event whose ball has since been given another. It is now gone.
    Replaced,
}

/// A ball's pending event, but for its time.
#[derive(Clone, Debug)]
struct Pending {
    cause: PackedCause,
    /// The count of events when it was predicted.
    made: u32,
    /// A time before which nothing else can happen to the ball.
    runner_up: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Calendar<T> {
    /// The times are kept apart, since a sweep reads only them.
    dues: Vec<T>,
    pending: Vec<Pending>,
    level: Level,
    /// The window's events as the sweep found them, earliest last. Some have since been replaced.
    window: Vec<Event<T>>,
    /// Events that were scheduled into the window after the sweep: within the present slice, and after it.
    late: BinaryHeap<Event<T>>,
    later: Vec<Event<T>>,
    /// The slice's last time, and how many of the window's events are not before it.
    slice_end: T,
    beyond_slice: usize,
    /// The window holds every event that is due no later than this.
    end: T,
    width: f64,
    /// Events taken since the sweep.
    taken: usize,
    found: Vec<Event<T>>,
    counts: Vec<u32>,
    /// Whether the end of the window has been found to be the first event, and nothing has changed since.
    settled: bool,
}

impl<T: Real> Calendar<T> {
    pub fn new() -> Self {
        Self {
            dues: Vec::new(),
            pending: Vec::new(),
            level: best_level(),
            window: Vec::new(),
            late: BinaryHeap::new(),
            later: Vec::new(),
            slice_end: -T::infinity(),
            beyond_slice: 0,
            end: -T::infinity(),
            width: 0.0,
            taken: 0,
            found: Vec::new(),
            counts: Vec::new(),
            settled: false,
        }
    }

    /// Replaces the event of `event.ball`.
    #[inline(always)]
    pub fn schedule(&mut self, event: Event<T>, made: u32) {
        self.settled = false;
        if event.due <= self.end {
            if event.due <= self.slice_end {
                self.late.push(event.clone())
            } else {
                self.later.push(event.clone())
            }
        }
        let pending = &mut self.pending[event.ball as usize];
        (self.dues[event.ball as usize], pending.cause, pending.made) = (event.due, event.cause, made);
    }

    /// A time before which only its pending event can happen to a ball.
    #[inline(always)]
    pub fn runner_up(&mut self, ball: usize) -> &mut f64 {
        &mut self.pending[ball].runner_up
    }

    #[inline(always)]
    pub fn has_runner_up(&self, ball: usize) -> bool {
        self.pending[ball].runner_up != NO_RUNNER_UP
    }

    /// When a ball's pending event was predicted.
    #[inline]
    pub fn made(&self, ball: usize) -> u32 {
        self.pending[ball].made
    }

    /// When a ball's pending event is due.
    pub fn due(&self, ball: usize) -> T {
        self.dues[ball].clone()
    }

    /// An event that will probably come `distance` events from now.
    #[inline]
    pub fn upcoming(&self, distance: usize) -> Option<&Event<T>> {
        self.window.get(self.window.len().wrapping_sub(distance + 1))
    }

    /// Prefetches a ball's entry.
    #[inline]
    pub fn prefetch(&self, ball: usize) {
        prefetch(self.dues.as_ptr().wrapping_add(ball));
        prefetch(self.pending.as_ptr().wrapping_add(ball));
    }

    /// Prefetches the part of the window that will soon come into view.
    #[inline]
    pub fn prefetch_window(&self) {
        prefetch(self.window.as_ptr().wrapping_add(self.window.len()).wrapping_sub(4 * LOOKAHEAD));
    }

    #[inline]
    fn event(&self, ball: usize) -> Event<T> {
        Event { due: self.due(ball), ball: ball as u32, cause: self.pending[ball].cause }
    }

    /// Whether an event of the window is still its ball's.
    #[inline(always)]
    pub fn is_pending(&self, event: &Event<T>) -> bool {
        *event == self.event(event.ball as usize)
    }

    /// The first event, if there is any at a finite time. It stays first until its ball gets another.
    #[inline]
    pub fn first(&mut self) -> Option<Event<T>> {
        loop {
            if let Front::Pending(event) = self.front()? {
                return Some(event);
            }
        }
    }

    /// One step towards that.
    #[inline(always)]
    pub fn front(&mut self) -> Option<Front<T>> {
        if self.settled {
            return self.window.last().cloned().map(Front::Pending);
        }
        if self.pending.len() <= FEW {
            let (mut first, mut least) = (0, self.dues.first()?);
            for (ball, due) in self.dues.iter().enumerate().skip(1) {
                if due == least && due.is_finite() {
                    std::hint::cold_path();
                    first = if self.event(ball).precedes(&self.event(first)) { ball } else { first };
                }
                (first, least) = select_unpredictable(due < least, (ball, due), (first, least));
            }
            return least.is_finite().then(|| Front::Pending(self.event(first)));
        }
        loop {
            if self.window.len() < self.beyond_slice {
                self.next_slice();
            }
            if self
                .late
                .peek()
                .is_some_and(|late| self.upcoming(LOOKAHEAD).is_none_or(|edge| late.precedes(edge)))
            {
                self.merge_late();
            }
            match self.window.last() {
                Some(first) if self.is_pending(first) => {
                    self.settled = true;
                    return Some(Front::Pending(first.clone()));
                }
                Some(_) => {
                    self.window.pop();
                    return Some(Front::Replaced);
                }
                None => self.sweep()?,
            }
        }
    }

    #[cold]
    fn next_slice(&mut self) {
        self.beyond_slice = self.window.len().saturating_sub(SLICE);
        self.slice_end =
            self.window[..self.beyond_slice].last().map_or(&self.end, |event| &event.due).clone();
        self.late.extend(self.later.extract_if(.., |event| event.due <= self.slice_end));
    }

    /// Moves late events into the window, as far as its near end can be seen.
    #[inline(never)]
    fn merge_late(&mut self) {
        while let Some(late) = self.late.peek_mut() {
            let near = self.window.len().saturating_sub(LOOKAHEAD + 1);
            if self.window.len() > LOOKAHEAD && !late.precedes(&self.window[near]) {
                break;
            }
            let place = near + self.window[near..].iter().filter(|event| late.precedes(event)).count();
            self.window.insert(place, PeekMut::pop(late));
        }
        if self.late.len() + self.later.len() > self.wanted() {
            // The rate has leapt, and the window is far too wide.
            (self.width, self.taken) = (self.width / 4.0, self.wanted());
            self.close_window();
        }
    }

    /// Removes the event that [`first`](Self::first) gave. Its ball must then get another.
    #[inline]
    pub fn take(&mut self) {
        self.settled = false;
        self.taken += 1;
        self.window.pop();
    }

    /// Makes ready for all of `balls` to be scheduled anew.
    pub fn reset(&mut self, balls: usize) {
        let pending = Pending { cause: Cause::Shell.pack(), made: 0, runner_up: NO_RUNNER_UP };
        if balls == self.pending.len() {
            self.pending.fill(pending);
        } else {
            (self.dues, self.pending) = (filled(T::infinity(), balls), filled(pending, balls));
            let room = self.room();
            (self.window, self.found, self.counts) = (large_vec(room), large_vec(room), large_vec(2 * room));
        }
        self.width = 0.0;
        self.close_window();
    }

    /// How many events a window should last for.
    fn wanted(&self) -> usize {
        self.pending.len() / BALLS_PER_EVENT + LEAST_WINDOW
    }

    /// How many events a window has memory for.
    fn room(&self) -> usize {
        2 * self.wanted()
    }

    fn close_window(&mut self) {
        self.settled = false;
        self.window.clear();
        self.late.clear();
        self.later.clear();
        (self.end, self.beyond_slice) = (-T::infinity(), 0);
    }

    /// Opens the next window, unless nothing is ever due.
    #[inline(never)]
    fn sweep(&mut self) -> Option<()> {
        self.width *= (self.wanted() as f64 / self.taken as f64).clamp(0.25, 4.0);
        self.taken = 0;
        let mut start = self.end.clone();
        if !(start.is_finite() && self.collect(&start, self.room())) {
            let mut dues: Vec<f64> =
                self.dues.iter().step_by(self.dues.len() / 1024 + 1).map(T::to_f64).collect();
            start = self.dues.iter().cloned().fold(T::infinity(), T::lesser);
            if !start.is_finite() {
                return None;
            }
            if self.width == 0.0 {
                dues.retain(|due| due.is_finite() && *due > start.to_f64());
                dues.sort_unstable_by(f64::total_cmp);
                self.width = dues.get(dues.len() / BALLS_PER_EVENT).map_or(0.0, |due| due - start.to_f64());
            }
            self.collect(&start, usize::MAX);
        }
        self.sort(start.to_f64());
        self.next_slice();
        Some(())
    }

    /// Finds the events up to one width after `start`, and says whether they make a window. More than `most`
    /// do not: the rate has leapt, as it does after a start on a lattice, and the width must be found anew.
    fn collect(&mut self, start: &T, most: usize) -> bool {
        self.width = self.width.min(1e200);
        self.end = T::from_f64(self.width, 0) + start;
        self.found.clear();
        with_vectors!(self.level, simd => {
            for (chunk, dues) in self.dues.chunks(64).enumerate() {
                let mut due = due_by(simd, dues, &self.end);
                while due != 0 {
                    let ball = 64 * chunk + due.trailing_zeros() as usize;
                    self.found.push(Event { due: self.due(ball), ball: ball as u32, cause: Cause::Shell.pack() });
                    due &= due - 1;
                }
                if self.found.len() > most {
                    self.width = 0.0;
                    return false;
                }
            }
            // In a loop of their own, many of these loads can be under way at once.
            self.found.iter_mut().for_each(|event| event.cause = self.pending[event.ball as usize].cause);
            !self.found.is_empty()
        })
    }

    /// Sorts the found events into the window: by counting, as their times are usually spread evenly.
    fn sort(&mut self, start: f64) {
        let buckets = 2 * self.found.len();
        let scale = buckets as f64 / self.width;
        let bucket = |event: &Event<T>| {
            buckets - 1 - (((event.due.to_f64() - start) * scale) as u32 as usize).min(buckets - 1)
        };
        self.counts.clear();
        self.counts.resize(buckets, 0);
        self.found.iter().for_each(|event| self.counts[bucket(event)] += 1);
        let (mut total, mut fullest) = (0, 0);
        for count in &mut self.counts {
            fullest = fullest.max(*count);
            total += std::mem::replace(count, total);
        }
        self.window.clone_from(&self.found);
        if fullest > 16 {
            return self.window.sort_unstable();
        }
        for event in self.found.drain(..) {
            let place = &mut self.counts[bucket(&event)];
            self.window[*place as usize] = event;
            *place += 1;
        }
        for sorted in 1..self.window.len() {
            let mut k = sorted;
            while k > 0 && self.window[k - 1].precedes(&self.window[k]) {
                self.window.swap(k - 1, k);
                k -= 1;
            }
        }
    }
}

/// A bit for each of up to 64 `dues` that is no later than `end`.
#[inline(always)]
fn due_by<S: Simd, T: Real>(simd: S, dues: &[T], end: &T) -> u64 {
    let mut bits = 0;
    if T::IS_F64 && dues.len() == 64 {
        for (k, dues) in dues.as_chunks::<8>().0.iter().enumerate() {
            let dues = f64x8::from_fn(simd, |lane| dues[lane].to_f64());
            bits |= dues.simd_le(end.to_f64()).to_bitmask() << (8 * k);
        }
    } else {
        dues.iter().enumerate().for_each(|(k, due)| bits |= u64::from(due <= end) << k);
    }
    bits
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::random::Random;

    #[test]
    fn events_come_in_order_through_many_slices_ties_and_replacements() {
        let (balls, mut random) = (4 * SLICE * BALLS_PER_EVENT, Random::new(1, 0));
        let (mut calendar, mut sorted, mut dues) = (Calendar::new(), BTreeSet::new(), vec![0; balls]);
        calendar.reset(balls);
        let mut changed: Vec<usize> = (0..balls).collect();
        let mut now = 0;
        for _ in 0..12 * SLICE {
            for ball in changed {
                sorted.remove(&(dues[ball], ball));
                dues[ball] = now + random.below(100_000);
                sorted.insert((dues[ball], ball));
                calendar.schedule(
                    Event { due: dues[ball] as f64, ball: ball as u32, cause: Cause::Wall.pack() },
                    0,
                );
            }
            let first = calendar.first().unwrap();
            now = first.due as usize;
            assert_eq!(sorted.first(), Some(&(now, first.ball as usize)));
            calendar.take();
            changed = vec![first.ball as usize, random.below(balls)];
        }
    }
}
