//! A grid of cells that holds the centres of shells.
//!
//! The cells are folded onto a table of bounded size, so a far-off ball or a huge box costs no
//! memory. A centre is stored relative to its cell, in `f32`, so sixteen are tested at once.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::axis::{Axis, Span};
use crate::engine::memory::{large_vec, prefetch};

const LANES: usize = 16;

/// An unused lane. A value from `LINK` up to this, in the last lane, names the cell's next block.
const EMPTY: u32 = u32::MAX;
const LINK: u32 = 1 << 31;

/// The cells of a dense gas all hold nearly as many centres, so they can be this full and seldom overflow.
const EVENLY_FULL: f64 = 11.5;

/// A scan among balls of one size reads no more cells.
const MOST_PREFETCHED: usize = 18;

/// A grid with no more cells than this stays in the cache.
pub(super) const CACHED_CELLS: usize = 12_000;

/// Covers the rounding of `f32` in a search's radius.
const MARGIN: f64 = 1.0 + 1e-5;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Block<const D: usize> {
    /// In cell widths from the cell's middle; infinite in a lane that holds no ball.
    centres: [[f32; LANES]; D],
    balls: [u32; LANES],
}

impl<const D: usize> Block<D> {
    const NEW: Self = Self { centres: [[f32::INFINITY; LANES]; D], balls: [EMPTY; LANES] };

    #[inline(always)]
    fn next(&self) -> Option<usize> {
        let last = self.balls[LANES - 1];
        (LINK..EMPTY).contains(&last).then(|| (last - LINK) as usize)
    }

    #[inline(always)]
    fn lane_of<S: Simd>(&self, simd: S, ball: u32) -> Option<usize> {
        let lanes = u32x16::load_array_ref(simd, &self.balls).simd_eq(ball).to_bitmask();
        (lanes != 0).then(|| lanes.trailing_zeros() as usize)
    }

    /// Stores the balls other than `ball` that are within the spans' radius of a point, and counts them.
    /// `offset` leads from that point to the cell's middle, in radii.
    #[inline(always)]
    fn select_within<S: Simd>(
        &self,
        simd: S,
        spans: &[Span; 3],
        offset: [f32; 3],
        ball: u32,
        out: &mut [u32],
    ) -> usize {
        let out = &mut out[..LANES];
        // Vectors of the machine's own width are used, since only they can be compressed without a branch.
        let (lanes, mut kept) = (S::f32s::LEN, 0);
        for first in (0..LANES / lanes).map(|part| part * lanes) {
            let mut squared = S::f32s::splat(simd, 0.0);
            for k in 0..D {
                let d = S::f32s::from_slice(simd, &self.centres[k][first..][..lanes]);
                let d = d.mul_add(spans[k].width, offset[k]);
                squared = d.mul_add(d, squared);
            }
            let balls = S::u32s::from_slice(simd, &self.balls[first..][..lanes]);
            let near = squared.simd_le(1.0) & !balls.simd_eq(ball);
            balls.compress(near).store_slice(&mut out[kept..][..lanes]);
            kept += near.to_bitmask().count_ones() as usize;
        }
        kept
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, ball: u32, centre: [f32; D]) {
        self.balls[lane] = ball;
        (0..D).for_each(|k| self.centres[k][lane] = centre[k]);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Grid<const D: usize> {
    axes: [Axis; D],
    /// The table's cells, and after them the blocks that full cells run on into.
    blocks: Vec<Block<D>>,
    pub cells: usize,
    spare: Vec<u32>,
    /// Whether the table has a cell for each cell of the region that it was made for.
    pub covers: bool,
}

impl<const D: usize> Grid<D> {
    /// A grid for about `population` centres between two corners, to be searched within `radius`. Its cells are
    /// longer if the gas `is_dense`.
    pub fn new(
        [low, high]: [[f64; D]; 2],
        periods: [f64; D],
        radius: f64,
        population: usize,
        is_dense: bool,
    ) -> Self {
        // Such cells hold six to eight shells of a gas, and seldom overflow their first block.
        let mut widths: [f64; D] =
            std::array::from_fn(|k| if D == 2 || k == 0 { 2.0 * radius } else { radius });
        let held = (0..D).fold(population as f64, |held, k| held * widths[k] / (high[k] - low[k]));
        if is_dense && (EVENLY_FULL / 2.0..EVENLY_FULL).contains(&held) {
            // A whole number of them fills the box.
            let (side, cells) = (high[0] - low[0], (high[0] - low[0]) / (widths[0] * EVENLY_FULL / held));
            widths[0] = widths[0].max(side / (cells.ceil() + 0.01));
        }
        let needed: [f64; D] = std::array::from_fn(|k| match periods[k] {
            0.0 => ((high[k] - low[k]) / widths[k]).floor() + 1.0,
            period => (period / widths[k]).floor().max(1.0),
        });
        let mut lengths = needed.map(|cells| cells.min(1e9) as u32);
        while lengths.map(f64::from).iter().product::<f64>() > 0.3 * population as f64 + 1.0 {
            if let Some(longest) = lengths.iter_mut().max() {
                *longest -= (*longest / 8).max(1);
            }
        }
        let (covers, mut cells) = (lengths.map(f64::from) == needed, 1);
        let axes = std::array::from_fn(|k| {
            let (length, stride) = (f64::from(lengths[k]), cells);
            let width = match periods[k] {
                0.0 => widths[k],
                period => period / ((needed[k] / length).floor() * length),
            };
            cells *= lengths[k];
            // The corner of a vast box would cost the centres their last digits.
            let origin = if covers { low[k] + width / 2.0 } else { 0.0 };
            Axis { origin, inverse_width: 1.0 / width, length: lengths[k], stride }
        });
        let cells = cells as usize;
        let mut blocks = large_vec(cells + cells / 16);
        blocks.resize(cells, Block::NEW);
        Self { axes, blocks, cells, spare: Vec::new(), covers }
    }

    /// Adds a ball, and returns its cell.
    #[inline(always)]
    pub fn insert<S: Simd>(&mut self, simd: S, ball: u32, centre: [f64; D]) -> u32 {
        let (mut cell, mut within) = (0, [0.0; D]);
        for (k, axis) in self.axes.iter().enumerate() {
            let x = (centre[k] - axis.origin) * axis.inverse_width;
            let (row, middle) = axis.locate(x);
            (cell, within[k]) = (cell + row * axis.stride, (x - middle) as f32);
        }
        let mut block = cell as usize;
        loop {
            if let Some(lane) = self.blocks[block].lane_of(simd, EMPTY) {
                self.blocks[block].set(lane, ball, within);
                return cell;
            }
            block = self.blocks[block].next().unwrap_or_else(|| self.extend(block));
        }
    }

    /// Chains a new block to a full one, whose last ball moves there.
    #[cold]
    fn extend(&mut self, full: usize) -> usize {
        let new = self.spare.pop().map_or(self.blocks.len(), |block| block as usize);
        if new == self.blocks.len() {
            self.blocks.push(Block::NEW);
        }
        let Block { centres, balls } = self.blocks[full];
        self.blocks[new].set(0, balls[LANES - 1], centres.map(|lanes| lanes[LANES - 1]));
        self.blocks[full].set(LANES - 1, LINK + new as u32, [f32::INFINITY; D]);
        new
    }

    #[inline(always)]
    pub fn remove<S: Simd>(&mut self, simd: S, ball: u32, cell: u32) {
        let (mut block, mut previous) = (cell as usize, None);
        loop {
            let held = &mut self.blocks[block];
            if let Some(lane) = held.lane_of(simd, ball) {
                held.set(lane, EMPTY, [f32::INFINITY; D]);
                if let Some(previous) = previous.filter(|_| held.balls == [EMPTY; LANES]) {
                    Block::set(&mut self.blocks[previous], LANES - 1, EMPTY, [f32::INFINITY; D]);
                    self.spare.push(block as u32);
                }
                return;
            }
            let Some(next) = held.next() else { return };
            (block, previous) = (next, Some(block));
        }
    }

    /// Prefetches the cells that a [`scan`](Self::scan) would read, unless they are many.
    #[inline(never)]
    pub fn prefetch(&self, centre: [f64; D], radius: f64) {
        let (spans, cells) = self.spans(centre, radius);
        if cells > MOST_PREFETCHED {
            return;
        }
        for (plane, _) in spans[2].cells() {
            for (line, _) in spans[1].cells() {
                for (cell, _) in spans[0].cells() {
                    let block = self.blocks.as_ptr().wrapping_add((plane + line + cell) as usize);
                    (0..=D).for_each(|row| prefetch(block.cast::<[f32; LANES]>().wrapping_add(row)));
                }
            }
        }
    }

    /// The cells that a sphere reaches into along each axis, and how many that makes.
    #[inline(always)]
    fn spans(&self, centre: [f64; D], radius: f64) -> ([Span; 3], usize) {
        let (mut spans, mut cells) = ([Span::SINGLE; 3], 1usize);
        for k in 0..D {
            spans[k] = Span::new(&self.axes[k], centre[k], radius * MARGIN);
            cells = cells.saturating_mul(spans[k].count as usize);
        }
        (spans, cells)
    }

    /// Every ball in the grid.
    pub fn balls(&self) -> impl Iterator<Item = u32> {
        self.blocks.iter().flat_map(|block| block.balls).filter(|&ball| ball < LINK)
    }

    /// Adds to `found` the balls other than `ball` whose centres are within `radius` of `centre`, and those of
    /// cells that are folded onto theirs. Returns false instead if that is more work than to take them all.
    #[inline(always)]
    pub fn scan<S: Simd>(
        &self,
        simd: S,
        centre: [f64; D],
        radius: f64,
        ball: u32,
        found: &mut Found,
    ) -> bool {
        let (spans, cells) = self.spans(centre, radius);
        if cells > self.cells {
            return false;
        }
        found.reserve(LANES * cells);
        let (blocks, mut buffer, mut kept) = (&self.blocks[..], &mut found.buffer[..], found.count);
        // The first axis has the fewest cells.
        for (cell, x) in spans[0].cells() {
            for (plane, z) in spans[2].cells() {
                for (line, y) in spans[1].cells() {
                    let mut block = &blocks[(plane + line + cell) as usize];
                    loop {
                        kept += block.select_within(simd, &spans, [x, y, z], ball, &mut buffer[kept..]);
                        let Some(next) = block.next() else { break };
                        std::hint::cold_path();
                        lengthen(&mut found.buffer, kept + LANES * (cells + 1));
                        (block, buffer) = (&blocks[next], &mut found.buffer[..]);
                    }
                }
            }
        }
        found.count = kept;
        true
    }
}

#[inline(always)]
fn lengthen(buffer: &mut Vec<u32>, length: usize) {
    if buffer.len() < length {
        std::hint::cold_path();
        buffer.resize(2 * length, 0);
    }
}

/// The balls that a search has found, in a buffer that a whole vector can be stored into.
#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    pub buffer: Vec<u32>,
    pub count: usize,
}

impl Found {
    /// Makes sure of this many places after those in use.
    #[inline(always)]
    pub fn reserve(&mut self, places: usize) {
        lengthen(&mut self.buffer, self.count + places);
    }

    pub fn push(&mut self, ball: u32) {
        self.reserve(1);
        self.buffer[self.count] = ball;
        self.count += 1;
    }

    /// Keeps, of those from `start` on, the ones that `keep` allows.
    pub fn retain_from(&mut self, start: usize, keep: impl Fn(u32) -> bool) {
        let end = std::mem::replace(&mut self.count, start);
        for k in start..end {
            let ball = self.buffer[k];
            self.buffer[self.count] = ball;
            self.count += usize::from(keep(ball));
        }
    }
}
