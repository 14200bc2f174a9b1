//! The box that a particle file gives.

use std::borrow::Cow;

use ohajiki::{Decimal, Real};

use super::message::quoted;
use super::numeral::number;
use crate::error::Error;

/// A box whose edges lean by no more than this many radians is upright. Programs that turn a cell's angles into
/// vectors leave cos 90° there, which is 6e-17 in double precision and 4e-8 in single.
const TILT_ROUNDING: f64 = 1e-7;

/// The box along one axis.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub min: Decimal,
    pub max: Decimal,
    pub periodic: bool,
    /// Whether each end is no wall, but only follows the outermost ball, as LAMMPS lets it.
    pub shrink_wrapped: [bool; 2],
}

impl Side {
    /// The periodic side from `min` to `max`.
    pub fn between(min: Decimal, max: Decimal) -> Self {
        Self { min, max, periodic: true, shrink_wrapped: [false; 2] }
    }

    /// The periodic side that runs from `min` for this `width`.
    pub fn new(min: Decimal, width: Decimal) -> Self {
        Self::between(min.clone(), min + width)
    }

    pub fn width(&self) -> Decimal {
        self.max.clone() - &self.min
    }

    pub fn is_flat(&self) -> bool {
        self.min == self.max
    }
}

/// A length of the box, with all its digits.
pub(super) fn length(text: &str) -> Result<Decimal, Error> {
    let within = |plain: &Cow<str>| plain.parse().is_ok_and(|x: f64| x.abs() < 1e99 && x.abs() > 1e-99);
    match number(text) {
        Some(plain) if plain.parse() == Ok(0.0) => Some(Decimal::zero()),
        plain => plain.filter(within).and_then(|plain| Decimal::parse(&plain, 0)),
    }
    .ok_or_else(|| Error::input(format!("the box has {} where a length should be", quoted(text))))
}

/// Refuses an edge of the box that leans over by `tilt` along its `width`. `key` names the tilt.
pub(super) fn check_upright(tilt: &Decimal, width: &Decimal, key: &str) -> Result<(), Error> {
    if tilt.to_f64().abs() > TILT_ROUNDING * width.to_f64().abs() {
        let message = format!("the box is tilted ({key}), but only a box along the axes can be simulated");
        return Err(Error::input(message));
    }
    Ok(())
}

/// Refuses a box with these `sides` unless its three `tilts`, which LAMMPS calls xy, xz and yz, leave it upright.
pub(super) fn check_tilts<'a>(
    tilts: impl IntoIterator<Item = &'a String>,
    sides: &[Side],
) -> Result<(), Error> {
    // xy leans the edge along y, and the other two lean that along z.
    for (tilt, side) in tilts.into_iter().zip([1, 2, 2]).filter_map(|(tilt, k)| Some((tilt, sides.get(k)?))) {
        check_upright(&length(tilt)?, &side.width(), "triclinic, with xy xz yz")?;
    }
    Ok(())
}

/// The sides of the box that two or three edge `vectors` span from `origin`. `key` names the vectors.
pub(super) fn cell(vectors: &[&str], origin: &[&str], key: &str) -> Result<Vec<Side>, Error> {
    let axes = vectors.len().isqrt();
    if !matches!(vectors.len(), 4 | 9) || origin.len() < axes {
        return Err(Error::input(format!("the box ({key}) needs nine numbers, and its origin three")));
    }
    let mut sides = Vec::new();
    for (axis, vector) in vectors.chunks(axes).enumerate() {
        let width = length(vector[axis])?;
        for across in (0..axes).filter(|&k| k != axis) {
            check_upright(&length(vector[across])?, &width, key)?;
        }
        sides.push(Side::new(length(origin[axis])?, width));
    }
    Ok(sides)
}
