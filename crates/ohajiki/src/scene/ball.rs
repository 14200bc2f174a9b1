//! One ball.

use std::sync::Arc;

use crate::number::Real;
use crate::vector::Vector;

/// A disk or a sphere.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball<T = f64, const D: usize = 2> {
    /// The centre.
    pub position: Vector<T, D>,
    /// The centre's velocity.
    pub velocity: Vector<T, D>,
    /// 0 is a point.
    pub radius: T,
    /// Nothing deflects a ball of infinite mass, not even gravity.
    pub mass: T,
    /// On cloth: the angular velocity in radians per unit time, with z up.
    pub spin: Vector<T, 3>,
    /// Whether it has dropped into a pocket, where nothing touches it.
    pub pocketed: bool,
    /// Used in messages and pictures.
    pub name: Option<Arc<str>>,
    /// Used in pictures.
    pub color: Option<Color>,
}

impl<T: Real, const D: usize> Ball<T, D> {
    /// A ball of diameter 1 and mass 1, at rest.
    pub fn at(position: impl Into<Vector<T, D>>) -> Self {
        Self {
            position: position.into(),
            velocity: Vector::zero(),
            radius: T::from_f64(0.5, 0),
            mass: T::int(1),
            spin: Vector::zero(),
            pocketed: false,
            name: None,
            color: None,
        }
    }

    /// Sets the velocity.
    pub fn with_velocity(self, velocity: impl Into<Vector<T, D>>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets the radius.
    pub fn with_radius(self, radius: T) -> Self {
        Self { radius, ..self }
    }

    /// Sets the mass.
    pub fn with_mass(self, mass: T) -> Self {
        Self { mass, ..self }
    }

    /// Sets the spin.
    pub fn with_spin(self, spin: impl Into<Vector<T, 3>>) -> Self {
        Self { spin: spin.into(), ..self }
    }

    /// Sets the name.
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the colour.
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// The area of a disk, or the volume of a sphere.
    pub fn volume(&self) -> T {
        Self::unit_volume(self.radius.digits()) * Self::power(&self.radius)
    }

    /// The volume at radius 1.
    pub(crate) fn unit_volume(digits: u32) -> T {
        if D == 2 { T::pi(digits) } else { T::pi(digits) * T::int(4) / T::int(3) }
    }

    /// `length` to the power of the dimension.
    pub(crate) fn power(length: &T) -> T {
        if D == 2 { length.squared() } else { length.squared() * length }
    }

    /// The energy of its motion and of its spin, as a solid sphere's; 0 if its mass is infinite.
    pub fn kinetic_energy(&self) -> T {
        if !self.mass.is_finite() {
            return T::zero();
        }
        (Self::squared_speeds(&self.velocity, &self.spin, &self.radius) * &self.mass).half()
    }

    /// Twice a solid sphere's kinetic energy per unit of mass.
    pub(crate) fn squared_speeds(velocity: &Vector<T, D>, spin: &Vector<T, 3>, radius: &T) -> T {
        velocity.squared() + spin.squared() * radius.squared() * T::from_f64(0.4, 0)
    }
}

/// Red, green, blue and opacity, each from 0 to 255, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);
