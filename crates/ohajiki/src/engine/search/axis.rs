//! One axis of a grid.

use std::hint::select_unpredictable;

use crate::engine::period::WHOLE;

/// Cell k of an axis is centred k widths from the origin, and is kept in row k modulo `length` of the table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub origin: f64,
    pub inverse_width: f64,
    /// A periodic axis has a whole number of these lengths in its period.
    pub length: u32,
    /// How far apart its rows are in the table.
    pub stride: u32,
}

impl Axis {
    /// The row of the cell that holds `x`, and that cell's number. Both count in cell widths.
    #[inline(always)]
    pub fn locate(&self, x: f64) -> (u32, f64) {
        let (rounded, length) = (x + WHOLE, i64::from(self.length));
        let cell = rounded.to_bits().wrapping_sub(WHOLE.to_bits()) as i64;
        // Most are in the table or just outside it, and need no division.
        let near = cell.wrapping_add(length & (cell >> 63)) - i64::from(cell >= length) * length;
        let row = if (0..length).contains(&near) { near } else { cell.rem_euclid(length) };
        (row as u32, rounded - WHOLE)
    }
}

/// The cells along one axis that a sphere reaches into. Distances are in units of its radius, so
/// that no scene is too large or too small for `f32`.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// The first cell's part of an index, and how far its middle is from the sphere's centre.
    index: u32,
    offset: f32,
    pub count: u32,
    pub width: f32,
    stride: u32,
    end: u32,
}

impl Span {
    /// For an axis that the scene does not have.
    pub const SINGLE: Self = Self { index: 0, offset: 0.0, count: 1, width: 0.0, stride: 0, end: 0 };

    #[inline(always)]
    pub fn new(axis: &Axis, centre: f64, radius: f64) -> Self {
        let (x, reach) = ((centre - axis.origin) * axis.inverse_width, radius * axis.inverse_width);
        let ((row, first), width) = (axis.locate(x - reach), 1.0 / reach);
        Self {
            index: row * axis.stride,
            offset: ((first - x) * width) as f32,
            count: (x + reach + WHOLE - WHOLE - first + 1.0) as u32,
            width: width as f32,
            stride: axis.stride,
            end: axis.length * axis.stride,
        }
    }

    /// Each cell's index and offset.
    #[inline(always)]
    pub fn cells(mut self) -> impl Iterator<Item = (u32, f32)> {
        (0..self.count).map(move |step| {
            let (index, next) = (self.index, self.index + self.stride);
            self.index = select_unpredictable(next == self.end, 0, next);
            (index, self.offset + step as i32 as f32 * self.width)
        })
    }
}
