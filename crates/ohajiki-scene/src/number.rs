//! A number of whichever arithmetic a run was given.

use std::cmp::Ordering;
use std::fmt;

use ohajiki::{Decimal, Real};
use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

/// A number in a run's arithmetic. It is written with all of its digits, in JSON too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Number {
    /// A binary floating-point number.
    Binary(f64),
    /// A decimal of any precision.
    Decimal(Decimal),
}

impl Number {
    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Binary(value) => *value,
            Self::Decimal(value) => value.to_f64(),
        }
    }

    /// This number as it is written, as a decimal.
    pub fn to_decimal(&self) -> Decimal {
        match self {
            Self::Binary(value) => Decimal::from_f64(*value, 17),
            Self::Decimal(value) => value.clone(),
        }
    }

    /// Whether this is neither infinite nor NaN.
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Binary(value) => value.is_finite(),
            Self::Decimal(value) => value.is_finite(),
        }
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        // Adding zero turns −0 into 0.
        Self::Binary(value + 0.0)
    }
}

impl From<Decimal> for Number {
    fn from(value: Decimal) -> Self {
        Self::Decimal(value)
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Binary(a), Self::Binary(b)) => a.partial_cmp(b),
            _ => self.to_decimal().partial_cmp(&other.to_decimal()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Binary(value) => f.write_str(zmij::Buffer::new().format(*value)),
            Self::Decimal(value) => value.fmt(f),
        }
    }
}

impl Serialize for Number {
    /// JSON has no infinity, so that is the string `"inf"`.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !self.is_finite() => serializer.collect_str(self),
            Self::Binary(value) => serializer.serialize_f64(*value),
            Self::Decimal(value) => {
                RawValue::from_string(value.to_string()).map_err(ser::Error::custom)?.serialize(serializer)
            }
        }
    }
}

/// A number type that a [`Number`] can hold.
pub trait Scalar: Real + Into<Number> {
    /// The nearest value to `number` that has `digits`.
    fn of(number: &Number, digits: u32) -> Self;

    /// This value as a [`Number`].
    fn erased(&self) -> Number {
        self.clone().into()
    }
}

impl Scalar for f64 {
    fn of(number: &Number, _: u32) -> Self {
        number.to_f64()
    }
}

impl Scalar for Decimal {
    fn of(number: &Number, digits: u32) -> Self {
        number.to_decimal().with_digits(digits)
    }
}
