//! How a run is carried out: its method and its arithmetic.

use std::fmt;
use std::str::FromStr;

use ohajiki::Decimal;
use serde::{Serialize, Serializer};

use crate::error::Error;

const MAX_DIGITS: u32 = Decimal::MAX_DIGITS;

/// How collisions are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Each collision at its true time.
    #[default]
    Event,
    /// Fixed steps; balls collide once they are found touching.
    Stepped,
    /// Fixed steps; balls collide if they would overlap after the next.
    Lookahead,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Event, Self::Stepped, Self::Lookahead];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Event => "event",
            Self::Stepped => "stepped",
            Self::Lookahead => "lookahead",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|method| method.to_string().eq_ignore_ascii_case(word.trim()));
        found.copied().ok_or_else(|| {
            Error::input(format!("there is no method {word:?}: choose event, stepped or lookahead"))
        })
    }
}

/// The numbers that a run is carried out in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arithmetic {
    /// Binary floating point, with 53 bits.
    #[default]
    F64,
    /// Decimals of this many significant digits.
    Decimal(u32),
    /// Decimals of as many digits as it takes to get the final state right.
    Auto,
}

impl Arithmetic {
    /// The count of significant decimal digits that tells its numbers apart.
    #[doc(hidden)]
    pub fn digits(self) -> u32 {
        if let Self::Decimal(digits) = self { digits } else { 17 }
    }
}

impl fmt::Display for Arithmetic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::F64 => f.pad("f64"),
            Self::Decimal(digits) => f.pad(&format!("decimal:{digits}")),
            Self::Auto => f.pad("auto"),
        }
    }
}

impl FromStr for Arithmetic {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let lower = word.trim().to_ascii_lowercase();
        match (lower.as_str(), lower.strip_prefix("decimal:")) {
            ("f64" | "binary", _) => Ok(Self::F64),
            ("decimal", _) => Ok(Self::Decimal(Decimal::DEFAULT_DIGITS)),
            ("auto", _) => Ok(Self::Auto),
            (_, Some(digits)) => match digits.trim().parse() {
                Ok(digits @ 1..=MAX_DIGITS) => Ok(Self::Decimal(digits)),
                _ => Err(Error::input(format!(
                    "a decimal has from 1 to {MAX_DIGITS} digits, not {digits:?}: try decimal:100"
                ))),
            },
            _ => Err(Error::input(format!(
                "there is no arithmetic {word:?}: choose f64, decimal, decimal:DIGITS or auto"
            ))),
        }
    }
}

impl Serialize for Method {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Arithmetic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
