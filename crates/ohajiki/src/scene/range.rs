//! The range of each number in a scene.

use super::{Ball, Place, Shot};
use crate::error::Error;
use crate::number::Real;
use crate::vector::Vector;

/// Times of impact multiply up to six values, and the product must stay within the range of `f64`.
const LARGEST: f64 = 1e50;
pub(super) const SMALLEST: f64 = 1e-50;

/// The values that a number may take.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Range {
    Any,
    NotNegative,
    Positive,
    Mass,
    Fraction,
    UpperHalf,
    Friction,
    SignedFraction,
}

impl Range {
    /// What `value` should have been, if it is out of range.
    #[inline]
    pub fn fault<T: Real>(self, exact: &T) -> Option<&'static str> {
        // Most numbers are coordinates of an ordinary size.
        if self == Self::Any && exact.to_f64().abs() <= LARGEST { None } else { self.any_fault(exact) }
    }

    fn any_fault<T: Real>(self, exact: &T) -> Option<&'static str> {
        // A decimal may lie beyond the range of `f64`, and is then neither infinite nor zero.
        let value = match exact.to_f64() {
            value if value.is_infinite() && exact.is_finite() => f64::MAX.copysign(value),
            0.0 if *exact > T::zero() => f64::MIN_POSITIVE,
            0.0 if *exact < T::zero() => -f64::MIN_POSITIVE,
            value => value,
        };
        match self {
            Self::Mass | Self::Friction if value == f64::INFINITY => None,
            Self::Mass if value <= 0.0 => Some("must be above 0, or inf"),
            Self::Friction if value < 0.0 => Some("must be 0 or more, or inf"),
            _ if !value.is_finite() => Some("must be a finite number"),
            Self::Fraction if !(0.0..=1.0).contains(&value) => Some("must be from 0 to 1"),
            Self::SignedFraction if !(-1.0..=1.0).contains(&value) => Some("must be from -1 to 1"),
            Self::UpperHalf if !(0.5..=1.0).contains(&value) => Some("must be from 0.5 to 1"),
            Self::NotNegative if value < 0.0 => Some("must be 0 or more"),
            Self::Positive if value <= 0.0 => Some("must be above 0"),
            _ if value.abs() > LARGEST => Some("must be no larger than 1e50: choose larger units"),
            Self::NotNegative | Self::Positive | Self::Mass | Self::Friction
                if value > 0.0 && value < SMALLEST =>
            {
                Some("must be no smaller than 1e-50: choose smaller units")
            }
            _ => None,
        }
    }

    /// Refuses a `value` that is out of range. `owner` is only called to word the error.
    pub fn check<T: Real>(
        self,
        value: &T,
        place: Place,
        key: &'static str,
        owner: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        self.fault(value).map_or(Ok(()), |rule| {
            let shown = match value.to_f64() {
                near if near.is_normal() || T::IS_F64 => format!("{near:?}"),
                _ => value.with_digits(3).to_string(),
            };
            Err(Error::invalid(place, key, format!("the {key} of {} is {shown}, but it {rule}", owner())))
        })
    }
}

/// A function that is called for every number of a scene, with its key and its range.
pub(super) type Visitor<'a, T> = dyn FnMut(&'static str, Range, &mut T) + 'a;

pub(super) fn visit_vector<T, const D: usize>(
    key: &'static str,
    vector: &mut Vector<T, D>,
    visit: &mut Visitor<T>,
) {
    vector.0.iter_mut().for_each(|component| visit(key, Range::Any, component));
}

pub(super) fn visit_surface<T>(
    restitution: Option<&mut T>,
    friction: Option<&mut T>,
    tangential_restitution: Option<&mut T>,
    visit: &mut Visitor<T>,
) {
    restitution.into_iter().for_each(|value| visit("restitution", Range::Fraction, value));
    friction.into_iter().for_each(|value| visit("friction", Range::Friction, value));
    tangential_restitution
        .into_iter()
        .for_each(|value| visit("tangential_restitution", Range::SignedFraction, value));
}

/// A part of a scene that holds numbers.
pub(crate) trait Part<T: Real> {
    fn visit(&mut self, visit: &mut Visitor<T>);

    /// Brings every number to `digits`, and refuses the first that is out of range.
    fn prepare(&mut self, digits: u32, place: Place, owner: &dyn Fn() -> String) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.visit(&mut |key, range, value| {
            *value = value.with_digits(digits);
            if outcome.is_ok() && range.fault(value).is_some() {
                outcome = range.check(value, place, key, owner);
            }
        });
        outcome
    }
}

impl<T: Real, F: FnMut(&mut Visitor<T>)> Part<T> for F {
    fn visit(&mut self, visit: &mut Visitor<T>) {
        self(visit);
    }
}

impl<T: Real, const D: usize> Part<T> for Ball<T, D> {
    fn visit(&mut self, visit: &mut Visitor<T>) {
        visit_vector("position", &mut self.position, visit);
        visit_vector("velocity", &mut self.velocity, visit);
        visit_vector("spin", &mut self.spin, visit);
        visit("radius", Range::NotNegative, &mut self.radius);
        visit("mass", Range::Mass, &mut self.mass);
        self.inertia.iter_mut().for_each(|inertia| visit("inertia", Range::Positive, inertia));
    }
}

impl<T: Real> Part<T> for Shot<T> {
    fn visit(&mut self, visit: &mut Visitor<T>) {
        visit("speed", Range::NotNegative, &mut self.speed);
        visit("angle", Range::Any, &mut self.angle);
        visit("top", Range::Any, &mut self.top);
        visit("side", Range::Any, &mut self.side);
        visit("elevation", Range::NotNegative, &mut self.elevation);
        self.squirt.iter_mut().for_each(|ratio| visit("squirt", Range::Positive, ratio));
    }
}
