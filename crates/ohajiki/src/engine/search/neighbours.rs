//! Finds, lists and reads the balls whose shells overlap a ball's.

use fearless_simd::{Fallback, Simd};

use super::grid::CACHED_CELLS;
use super::shells::{LONG, SHORT, Shell, UNLISTED};
use super::tiers::CROWD;
use super::{Search, squared_distance};
use crate::engine::kernel::GROUP;
use crate::engine::memory::prefetch;
use crate::engine::vectors::with_vectors;
use crate::engine::world::World;
use crate::number::Real;

/// Short lists may overflow once in so many collisions. That costs about 3% of the time.
const COLLISIONS_PER_OVERFLOW: u64 = 16;

impl<const D: usize> Search<D> {
    /// Puts a ball whose shell was just renewed on its neighbours' lists. This is apart from
    /// [`renew`](Self::renew) so that other work can be done while those lists are fetched.
    #[inline(always)]
    pub fn join_lists<S: Simd>(&mut self, simd: S, ball: usize) {
        if self.plan.list_length > 0 {
            self.shells.join_lists(simd, ball as u32, &self.found.buffer[..self.found.count]);
        }
    }

    /// Finds the shells that overlap a ball's, and lists them if they fit.
    #[inline(always)]
    pub(super) fn scan<S: Simd, T: Real>(&mut self, simd: S, world: &World<T, D>, ball: usize) {
        self.scan_within(simd, world, ball, 0.0);
        let found = &mut self.found;
        self.work += 16 + found.count;
        if self.plan.list_length > 0 && found.count <= self.shells.list_length() {
            found.reserve(LONG);
            self.shells.set_list(simd, ball, &found.buffer, found.count);
        }
    }

    /// The balls whose shells come within `margin` of that of `ball`, and perhaps the ball itself.
    pub fn balls_near<T: Real>(&mut self, world: &World<T, D>, ball: usize, margin: f64) -> &[u32] {
        if !self.shells.is_empty() {
            self.scan_within(Fallback::new(), world, ball, margin);
        }
        &self.found.buffer[..self.found.count]
    }

    /// Finds the shells that come within `margin` of a ball's.
    #[inline(always)]
    fn scan_within<S: Simd, T: Real>(&mut self, simd: S, world: &World<T, D>, ball: usize, margin: f64) {
        let Shell { centre, tier, .. } = self.shells[ball];
        let (own, found) = (self.tiers[usize::from(tier)].reach + margin, &mut self.found);
        found.count = 0;
        for tier in &self.tiers {
            let (start, reach) = (found.count, own + tier.reach);
            let scanned = tier.grid.cells > 1 && tier.grid.scan(simd, centre, reach, ball as u32, found);
            if !scanned {
                tier.grid.balls().filter(|&other| other as usize != ball).for_each(|other| found.push(other));
            }
            if !(scanned && tier.grid.covers && world.setting.bounds.is_some()) {
                found.retain_from(start, |other| {
                    squared_distance(&world.period, centre, self.shells[other as usize].centre)
                        <= reach * reach
                });
            }
        }
    }

    /// Makes [`neighbours`](Self::neighbours) ready for a ball whose shell was not just renewed.
    #[inline(always)]
    pub fn update_neighbours<S: Simd, T: Real>(
        &mut self,
        simd: S,
        world: &World<T, D>,
        ball: usize,
        now: &T,
    ) {
        let Some(&Shell { listed, tier, .. }) = self.shells.get(ball) else { return };
        if listed == UNLISTED || usize::from(tier) >= self.classes {
            self.rescan(simd, world, ball, now);
        }
    }

    /// The same, for a caller that has not chosen an instruction set. On a table it finds only those that may touch now.
    pub fn find_neighbours<T: Real>(&mut self, world: &World<T, D>, ball: usize, now: &T) {
        if !self.shells.is_empty() {
            with_vectors!(self.level, simd => self.update_neighbours(simd, world, ball, now));
        } else if !self.paths.is_empty() {
            self.scan_beside_path(ball, now.to_f64());
        }
    }

    #[inline(never)]
    fn rescan<S: Simd, T: Real>(&mut self, simd: S, world: &World<T, D>, ball: usize, now: &T) {
        simd.vectorize(
            #[inline(always)]
            || self.scan(simd, world, ball),
        );
        if self.shells.list_length() == SHORT && (SHORT + 1..=LONG).contains(&self.found.count) {
            self.note_overflow(world.collisions());
        }
        if usize::from(self.shells[ball].tier) >= self.classes && self.count_found(ball) > CROWD {
            self.narrow_shell(world, ball, now);
        }
    }

    /// Counts a scan that a long list would have spared. If there are many, the lists are made long.
    #[cold]
    fn note_overflow(&mut self, collisions: u64) {
        self.overflows += 1;
        let since_built = collisions.saturating_sub(self.collisions_when_built);
        if self.overflows > self.shells.len() as u64 / 8 + since_built / COLLISIONS_PER_OVERFLOW {
            self.shells.lengthen_lists();
        }
    }

    /// The balls that `ball` may meet before it leaves its shell. It may be among them itself, and there may be repeats.
    #[inline]
    pub fn neighbours(&self, ball: usize) -> &[u32] {
        match self.shells.get(ball) {
            Some(shell) if shell.listed != UNLISTED => &self.shells.list(ball)[..usize::from(shell.listed)],
            _ => &self.found.buffer[..self.found.count],
        }
    }

    /// The same, padded to whole groups with the ball itself.
    #[inline(always)]
    pub fn padded_neighbours(&mut self, ball: usize) -> &[u32] {
        match self.shells.get(ball) {
            Some(shell) if shell.listed != UNLISTED => {
                &self.shells.list(ball)[..usize::from(shell.listed).next_multiple_of(GROUP)]
            }
            _ => {
                self.found.reserve(GROUP);
                self.found.buffer[self.found.count..][..GROUP].fill(ball as u32);
                &self.found.buffer[..self.found.count.next_multiple_of(GROUP)]
            }
        }
    }

    /// Calls `each` with every image of `other` whose shell may come within `margin` of that of `ball`.
    #[inline]
    pub fn images<T: Real>(
        &self,
        world: &World<T, D>,
        ball: usize,
        other: usize,
        margin: f64,
        mut each: impl FnMut([f64; D]),
    ) {
        if self.shells.is_empty() {
            return each([0.0; D]);
        }
        let (a, b) = (&self.shells[ball], &self.shells[other]);
        let offset: [f64; D] = std::array::from_fn(|k| a.centre[k] - b.centre[k]);
        if !self.narrow && margin == 0.0 {
            return each(world.period.nearest(offset));
        }
        let reach = self.tiers[usize::from(a.tier)].reach + self.tiers[usize::from(b.tier)].reach + margin;
        world.period.images(offset.map(|x| x - reach), offset.map(|x| x + reach), each);
    }

    /// Prefetches a ball's shell and its list.
    #[inline]
    pub fn prefetch(&self, ball: usize) {
        self.shells.prefetch(ball);
    }

    /// Prefetches the flights on a ball's list, and the cells round it if it has no list or `renews` its shell.
    #[inline(always)]
    pub fn prefetch_neighbours<T: Real>(&self, world: &World<T, D>, ball: usize, renews: bool) {
        let Some(shell) = self.shells.get(ball) else { return };
        if self.plan.list_length > 0 {
            // Few lists are longer, and a fixed length needs no branch.
            for &other in &self.shells.list(ball)[..if D == 2 { GROUP + 2 } else { SHORT }] {
                prefetch(world.flights.as_ptr().wrapping_add(other as usize));
            }
        }
        if renews || shell.listed == UNLISTED {
            let tier = &self.tiers[usize::from(shell.tier)];
            if tier.grid.cells > CACHED_CELLS {
                tier.grid.prefetch(shell.centre, 2.0 * tier.reach);
            }
        }
    }
}
