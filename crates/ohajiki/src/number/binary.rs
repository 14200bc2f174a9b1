//! `f64` as a [`Real`]. Its functions come from `libm`, because the platforms' own differ in the last bit.

use super::{Real, sealed::Sealed};

impl Sealed for f64 {
    const IS_F64: bool = true;
}

impl Real for f64 {
    #[inline]
    fn int(value: i64) -> Self {
        value as f64
    }

    #[inline]
    fn infinity() -> Self {
        f64::INFINITY
    }

    #[inline]
    fn parse(text: &str, _: u32) -> Option<Self> {
        text.parse().ok()
    }

    #[inline]
    fn from_f64(value: f64, _: u32) -> Self {
        value
    }

    #[inline]
    fn to_f64(&self) -> f64 {
        *self
    }

    #[inline]
    fn digits(&self) -> u32 {
        0
    }

    #[inline]
    fn with_digits(&self, _: u32) -> Self {
        *self
    }

    #[inline]
    fn epsilon(_: u32) -> Self {
        f64::EPSILON
    }

    #[inline]
    fn pi(_: u32) -> Self {
        std::f64::consts::PI
    }

    #[inline]
    fn sqrt(&self) -> Self {
        f64::sqrt(*self)
    }

    #[inline]
    fn sin(&self) -> Self {
        libm::sin(*self)
    }

    #[inline]
    fn cos(&self) -> Self {
        libm::cos(*self)
    }

    #[inline]
    fn pow(&self, exponent: &Self) -> Self {
        libm::pow(*self, *exponent)
    }

    #[inline]
    fn floor(&self) -> Self {
        f64::floor(*self)
    }

    #[inline]
    fn abs(&self) -> Self {
        f64::abs(*self)
    }

    #[inline]
    fn is_finite(&self) -> bool {
        f64::is_finite(*self)
    }
}
