//! Fetches what the coming events will read, so that a large gas need not wait for memory. It changes no result.

use super::Engine;
use super::calendar::LOOKAHEAD;
use super::event::Cause;
use super::memory::prefetch;
use crate::number::Real;

/// With more balls than this their data does not fit in the nearest caches.
const PREFETCH_ABOVE: usize = 1000;
const PREFETCH_NEIGHBOURS_ABOVE: usize = 8000;

/// An event's neighbours are fetched this many events ahead. Its own balls are fetched sooner, since they name them.
const NEIGHBOURS_AHEAD: usize = 3;

impl<T: Real, const D: usize> Engine<T, D> {
    /// Call it whenever an event has left the calendar.
    #[inline(always)]
    pub(super) fn look_ahead(&self) {
        let count = self.world.flights.len();
        if count > PREFETCH_ABOVE {
            if let Some(event) = self.calendar.upcoming(LOOKAHEAD - 1) {
                self.prefetch_balls(event.balls(count));
            }
            if count > PREFETCH_NEIGHBOURS_ABOVE {
                self.prefetch_neighbours();
            }
        }
    }

    #[inline(always)]
    fn prefetch_balls(&self, balls: [usize; 2]) {
        let world = &self.world;
        for ball in balls {
            prefetch(world.flights.as_ptr().wrapping_add(ball));
            prefetch(world.bodies.as_ptr().wrapping_add(ball));
            self.search.prefetch(ball);
            self.calendar.prefetch(ball);
        }
        world.masses.prefetch(balls);
        if world.has_spin {
            balls.into_iter().for_each(|ball| prefetch(world.rotations.as_ptr().wrapping_add(ball)));
        }
    }

    #[inline(never)]
    fn prefetch_neighbours(&self) {
        let calendar = &self.calendar;
        calendar.prefetch_window();
        let [Some(event), Some(before)] = [0, 1].map(|sooner| calendar.upcoming(NEIGHBOURS_AHEAD - sooner))
        else {
            return;
        };
        let (ball, is_stale) = (event.ball as usize, self.is_stale(event));
        // Two balls often hold the same collision. A stale event with a runner-up is only put off.
        if (event.due == before.due) | !calendar.is_pending(event) | (is_stale & calendar.has_runner_up(ball))
        {
            return;
        }
        self.search.prefetch_neighbours(&self.world, ball, event.cause == Cause::Shell.pack());
        if let (Cause::Ball(other), false) = (event.cause.unpack(), is_stale) {
            self.search.prefetch_neighbours(&self.world, other, false);
        }
    }
}
