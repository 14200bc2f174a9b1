//! Holds each ball's shell, and right after it in memory its list of neighbours. Lists are short while that is enough, to save memory.
//!
//! A list has all balls whose shells overlap the ball's, some that no longer do, and then the ball itself as padding.
#![allow(unsafe_code)]

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8};

use crate::engine::kernel::GROUP;
use crate::engine::memory::{large_vec, prefetch};

/// The count of a list that is not to be trusted: it overflowed, or lists are not kept.
pub(super) const UNLISTED: u8 = u8::MAX;

/// The lengths that lists can have, besides 0.
pub(super) const SHORT: usize = 2 * GROUP;
pub(super) const LONG: usize = 3 * GROUP;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Shell<const D: usize> {
    /// In the same periodic image as the ball's flight.
    pub centre: [f64; D],
    pub cell: u32,
    pub tier: u8,
    /// How many neighbours are on its list.
    pub listed: u8,
    pub lonely: u8,
    /// How many surfaces may reach into it, up to 255.
    pub walls: u8,
}

/// Two groups, or a shell and a group.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Line([[u32; GROUP]; 2]);

#[derive(Clone, Debug, Default)]
pub(super) struct Shells<const D: usize> {
    /// Room for `count` strides, and for the longest list after the last shell.
    lines: Vec<Line>,
    count: usize,
    /// How many groups a shell and its list take.
    stride: usize,
}

impl<const D: usize> Shells<D> {
    /// Makes room for `count` shells, each with a list of this `length`. They are all still to be placed.
    pub fn reset(&mut self, count: usize, length: usize) {
        const { assert!(size_of::<Entry<D>>() <= 2 * size_of::<Line>()) };
        assert!([0, SHORT, LONG].contains(&length));
        if count != self.count {
            // The old ones go first, so that memory never holds both. Room that short lists leave takes no memory.
            self.lines = Vec::new();
            self.lines = large_vec(2 * count + 2);
        }
        self.count = count;
        self.set_list_length(length);
        let shell = Shell { centre: [0.0; D], cell: 0, tier: 0, listed: UNLISTED, lonely: 0, walls: 0 };
        (0..count).for_each(|ball| self[ball] = shell);
    }

    fn set_list_length(&mut self, length: usize) {
        self.stride = 1 + length / GROUP;
        self.lines.resize((self.count * self.stride).div_ceil(2) + 2, Line([[0; GROUP]; 2]));
    }

    /// Makes short lists into long ones, in place.
    #[cold]
    pub fn lengthen_lists(&mut self) {
        let (short, long) = (self.stride, 1 + LONG / GROUP);
        self.set_list_length(LONG);
        let group = |k: usize| (k / 2, k % 2);
        // From the last ball back, none is written over before it has moved.
        for ball in (0..self.count).rev() {
            for k in (0..short).rev() {
                let (from, to) = (group(ball * short + k), group(ball * long + k));
                self.lines[to.0].0[to.1] = self.lines[from.0].0[from.1];
            }
            self.entry_mut(ball).list[SHORT..].fill(ball as u32);
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    pub fn list_length(&self) -> usize {
        (self.stride - 1) * GROUP
    }

    /// A function from a ball to its entry. In a loop, what it holds stays in registers.
    #[inline(always)]
    fn entries<'a>(&'a self) -> impl Fn(usize) -> &'a Entry<D> + Copy {
        let (first, count, stride) = (self.lines.as_ptr().cast::<[u32; GROUP]>(), self.count, self.stride);
        #[inline(always)]
        move |ball| {
            assert!(ball < count);
            // SAFETY: see `Entry`.
            unsafe { &*first.add(ball * stride).cast() }
        }
    }

    #[inline(always)]
    fn entry_mut(&mut self, ball: usize) -> &mut Entry<D> {
        assert!(ball < self.count);
        // SAFETY: see `Entry`.
        unsafe { &mut *self.lines.as_mut_ptr().cast::<[u32; GROUP]>().add(ball * self.stride).cast() }
    }

    #[inline(always)]
    pub fn get(&self, ball: usize) -> Option<&Shell<D>> {
        (ball < self.count).then(|| &self[ball])
    }

    #[inline(always)]
    pub fn get_mut(&mut self, ball: usize) -> Option<&mut Shell<D>> {
        (ball < self.count).then(|| &mut self[ball])
    }

    /// A ball's list. Only its first [`list_length`](Self::list_length) places are its own.
    #[inline(always)]
    pub fn list(&self, ball: usize) -> &[u32; LONG] {
        &self.entries()(ball).list
    }

    /// Where each group of a list begins. A short list has its last twice, so that no code needs a branch.
    #[inline(always)]
    fn group_starts(&self) -> [usize; 3] {
        [0, GROUP, if self.list_length() == LONG { 2 * GROUP } else { GROUP }]
    }

    /// Makes a ball's list of the first `count` of `found`.
    #[inline(always)]
    pub fn set_list<S: Simd>(&mut self, simd: S, ball: usize, found: &[u32], count: usize) {
        let (starts, found) = (self.group_starts(), &found[..LONG]);
        let Entry { shell, list } = self.entry_mut(ball);
        for first in starts {
            let used = mask32x8::from_bitmask(simd, ((1 << count) - 1) >> first);
            used.select(u32x8::from_slice(simd, &found[first..][..GROUP]), u32x8::splat(simd, ball as u32))
                .store_slice(&mut list[first..][..GROUP]);
        }
        shell.listed = count as u8;
    }

    /// Puts `ball` on the lists of `others`. Nothing is ever struck off: a list that overflows is just made anew.
    #[inline(always)]
    pub fn join_lists<S: Simd>(&mut self, simd: S, ball: u32, others: &[u32]) {
        let (length, starts) = (self.list_length(), self.group_starts());
        // Most list it already. The others are marked first, so that no branch or store delays the loads.
        for others in others.chunks(64) {
            let (mut missing, entry) = (0u64, self.entries());
            for &other in others.iter().rev() {
                let (list, mut is_in) = (&entry(other as usize).list, mask32x8::splat(simd, false));
                for first in starts {
                    is_in |= u32x8::from_slice(simd, &list[first..][..GROUP]).simd_eq(ball);
                }
                missing = 2 * missing + u64::from(!is_in.any_true());
            }
            while missing != 0 {
                let Entry { shell, list } =
                    self.entry_mut(others[missing.trailing_zeros() as usize] as usize);
                list[usize::from(shell.listed).min(length - 1)] = ball;
                shell.listed = if usize::from(shell.listed) < length { shell.listed + 1 } else { UNLISTED };
                missing &= missing - 1;
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, ball: usize) {
        let shell = self.lines.as_ptr().cast::<[u32; GROUP]>().wrapping_add(ball * self.stride);
        prefetch(shell);
        prefetch(shell.wrapping_add(2));
    }
}

/// A view of a shell and what follows it. That is sound, since it lies within `lines` and is aligned, has no padding
/// bytes, and is valid whatever its bits are.
#[repr(C)]
struct Entry<const D: usize> {
    shell: Shell<D>,
    list: [u32; LONG],
}

impl<const D: usize> Index<usize> for Shells<D> {
    type Output = Shell<D>;

    #[inline(always)]
    fn index(&self, ball: usize) -> &Shell<D> {
        &self.entries()(ball).shell
    }
}

impl<const D: usize> IndexMut<usize> for Shells<D> {
    #[inline(always)]
    fn index_mut(&mut self, ball: usize) -> &mut Shell<D> {
        &mut self.entry_mut(ball).shell
    }
}
