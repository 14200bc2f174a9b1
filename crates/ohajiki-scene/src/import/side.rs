//! The box that a particle file gives.

use std::borrow::Cow;

use ohajiki::{Decimal, Real};

use super::numeral::number;
use super::quoted;
use crate::Error;

/// The box along one axis.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub min: Decimal,
    pub max: Decimal,
    pub periodic: bool,
}

impl Side {
    /// The periodic side that runs from `min` for this `width`.
    pub fn new(min: Decimal, width: Decimal) -> Self {
        Self { max: min.clone() + width, min, periodic: true }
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

pub(super) fn tilted(key: &str) -> Error {
    Error::input(format!("the box is tilted ({key}), but only a box along the axes can be simulated"))
}

/// The sides of the box that two or three edge `vectors` span from `origin`. `key` names the vectors.
pub(super) fn cell(vectors: &[&str], origin: &[&str], key: &str) -> Result<Vec<Side>, Error> {
    let axes = vectors.len().isqrt();
    if !matches!(vectors.len(), 4 | 9) || origin.len() < axes {
        return Err(Error::input(format!("the box ({key}) needs nine numbers, and its origin three")));
    }
    let mut sides = Vec::new();
    for (k, text) in vectors.iter().enumerate() {
        let (axis, value) = (k / axes, length(text)?);
        if k % axes == axis {
            sides.push(Side::new(length(origin[axis])?, value));
        // Programs that turn a cell's angles into vectors leave cos 90° = 6e-17 off the diagonal.
        } else if value.to_f64().abs() > 1e-15 * length(vectors[axis * (axes + 1)])?.to_f64().abs() {
            return Err(tilted(key));
        }
    }
    Ok(sides)
}
