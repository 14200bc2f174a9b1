//! The arithmetic that a run is carried out in.

mod binary;
mod decimal;

pub use decimal::Decimal;

use std::fmt::{Debug, Display};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

mod sealed {
    pub trait Sealed {
        /// Whether the type is `f64`. This is the one way for generic code to ask.
        const IS_F64: bool = false;
    }
}

/// A number type that the engine can run in.
///
/// Arithmetic is total, as in IEEE 754: there are infinities and NaN, and nothing panics.
///
/// A type of variable precision carries its count of significant `digits` in each value, and a
/// result takes the larger count of its operands. A count of 0 marks an exact constant, which
/// adopts the precision of whatever it meets. `f64` ignores all counts.
pub trait Real:
    sealed::Sealed
    + Clone
    + Debug
    + Display
    + PartialOrd
    + Send
    + Sync
    + 'static
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
    + for<'a> Div<&'a Self, Output = Self>
    + AddAssign
    + SubAssign
{
    /// An exact whole number.
    fn int(value: i64) -> Self;

    /// Positive infinity.
    fn infinity() -> Self;

    /// Reads text such as `-1.5e-3` or `inf`, rounded once to `digits`.
    fn parse(text: &str, digits: u32) -> Option<Self>;

    /// The shortest decimal that identifies `value`, rounded to `digits`: `0.1` gives one tenth.
    fn from_f64(value: f64, digits: u32) -> Self;

    /// The nearest `f64`.
    fn to_f64(&self) -> f64;

    /// The count of significant digits that this value carries.
    fn digits(&self) -> u32;

    /// This value at a precision of `digits`.
    fn with_digits(&self, digits: u32) -> Self;

    /// The distance from 1 to the next larger number.
    fn epsilon(digits: u32) -> Self;

    /// π.
    fn pi(digits: u32) -> Self;

    /// The correctly rounded square root.
    fn sqrt(&self) -> Self;

    /// The sine of an angle in radians, the same on every machine.
    fn sin(&self) -> Self;

    /// The cosine of an angle in radians, the same on every machine.
    fn cos(&self) -> Self;

    /// This value to the power of `exponent`, the same on every machine.
    fn pow(&self, exponent: &Self) -> Self;

    /// The largest whole number that is not above this one.
    fn floor(&self) -> Self;

    /// The absolute value.
    fn abs(&self) -> Self;

    /// Whether this is neither infinite nor NaN.
    fn is_finite(&self) -> bool;

    /// Zero.
    #[inline]
    fn zero() -> Self {
        Self::int(0)
    }

    /// Whether this is zero.
    #[inline]
    fn is_zero(&self) -> bool {
        *self == Self::zero()
    }

    /// This value times itself.
    #[inline]
    fn squared(&self) -> Self {
        self.clone() * self
    }

    /// Half of this value.
    #[inline]
    fn half(&self) -> Self {
        Self::from_f64(0.5, 0) * self
    }

    /// The lesser of two values; `self` if they cannot be compared.
    #[inline]
    fn lesser(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// The greater of two values; `self` if they cannot be compared.
    #[inline]
    fn greater(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

/// The sum of `terms`, from left to right.
#[inline]
pub(crate) fn sum<T: Real>(terms: impl IntoIterator<Item = T>) -> T {
    terms.into_iter().reduce(|total, term| total + term).unwrap_or_else(T::zero)
}

/// `value` to this many significant `digits`, as a message shows it.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let value = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) { format!("{value}") } else { format!("{value:e}") }
}
