//! The balls and the box that a frame of a particle file makes.

use std::collections::HashSet;
use std::sync::Arc;

use ohajiki::{Ball, Bounds, Decimal, Real, Scene, Vector};

use super::message::{fault_at, quoted};
use super::particles::{Field, Particles};
use super::side::Side;
use crate::error::Error;

/// A z within this fraction of the box's depth is 0. A 2D file has such values once a program has moved its
/// box in single precision, or has written z to six digits as a fraction of the depth.
const Z_ROUNDING: f64 = 1e-6;

/// What `[import]` says of the things that a file leaves open.
#[derive(Default)]
pub(crate) struct Settings<T> {
    pub radius: Option<T>,
    pub mass: Option<T>,
    pub temperature: Option<T>,
    pub seed: u64,
    pub dimensions: Option<usize>,
}

impl Particles {
    fn value_as_f64(&self, field: Field, row: usize) -> Option<f64> {
        self.cell(field, row)?.parse().ok()
    }

    fn depth(&self) -> Option<f64> {
        self.sides.get(2).map(|side| side.width().to_f64())
    }

    /// The first ball that leaves the plane z = 0.
    pub(super) fn off_the_plane(&self) -> Option<usize> {
        self.off_the_plane_of(None)
    }

    /// The first ball that leaves the plane which has the z of this `ball`, or else z = 0.
    fn off_the_plane_of(&self, ball: Option<usize>) -> Option<usize> {
        let along_z = |values: &[Decimal], absent| values.get(2).map_or(absent, Decimal::to_f64);
        let (scale, shift) = (along_z(&self.scale, 1.0), along_z(&self.shift, 0.0));
        let z = |row| self.value_as_f64(Field::Z, row).map_or(0.0, |z| z * scale + shift);
        let (level, rounding) = (ball.map_or(0.0, z), Z_ROUNDING * self.depth().unwrap_or(0.0).abs());
        let rises = |row| {
            [Field::Vz, Field::Pz].iter().any(|&field| self.value_as_f64(field, row).unwrap_or(0.0) != 0.0)
        };
        (0..self.len()).find(|&row| (z(row) - level).abs() > rounding || rises(row))
    }

    /// Whether the file says that it is 2D, or has no third dimension at all.
    fn is_planar(&self) -> bool {
        let no_z = !self.has(Field::Z) && (self.len() > 0 || self.sides.is_empty());
        self.stated_dimensions == Some(2) || self.sides.len() == 2 || self.depth() == Some(0.0) || no_z
    }

    /// Whether the box is of the kind that a format with three axes gives to a 2D system.
    fn is_slab(&self, default_radius: Option<f64>) -> bool {
        let Some(depth) = self.depth() else { return false };
        // LAMMPS and OVITO make such a box 1 deep, whatever the size of its balls.
        let is_nominal =
            depth == 1.0 && (self.sides[2].min.to_f64() == -0.5 || self.sides[0].width().to_f64() != 1.0);
        let radius = |row| self.radius(row, &default_radius, 0);
        is_nominal || (0..self.len()).any(|row| depth < 4.0 * radius(row))
    }

    /// The dimensions of a scene that holds this file alone.
    pub(crate) fn dimensions(&self, default_radius: Option<f64>) -> usize {
        let looks_flat = || self.off_the_plane().is_none() && self.is_slab(default_radius);
        if self.is_planar() || (self.stated_dimensions.is_none() && looks_flat()) { 2 } else { 3 }
    }

    /// Appends the file's balls to `scene`, which also gets the file's box if it has none. Returns warnings.
    pub(crate) fn add_to<T: Real, const D: usize>(
        &self,
        scene: &mut Scene<T, D>,
        settings: &Settings<T>,
        digits: u32,
    ) -> Result<Vec<String>, Error> {
        self.check::<T, D>(settings, scene.bounds.is_some()).map_err(|error| error.in_file(&self.file))?;
        let first = scene.balls.len();
        let own = |values: &[Decimal]| values.iter().map(|value| rounded(value, digits)).collect::<Vec<T>>();
        let (scale, shift) = (own(&self.scale), own(&self.shift));
        let mut names = HashSet::<Arc<str>>::new();
        scene.balls.extend((0..self.len()).map(|row| {
            let mut ball = self.ball(row, settings, digits);
            ball.position.0.iter_mut().zip(&scale).for_each(|(x, scale)| *x = x.clone() * scale);
            ball.position.0.iter_mut().zip(&shift).for_each(|(x, shift)| *x += shift.clone());
            ball.name = self.name(row).map(|name| {
                let shared = names.get(name).cloned().unwrap_or_else(|| name.into());
                names.insert(shared.clone());
                shared
            });
            ball
        }));
        let mut warnings = self.all_warnings::<T, D>(settings);
        if scene.bounds.is_none() {
            scene.bounds = self.bounds(&scene.balls[first..], digits);
            if scene.bounds.is_some()
                && self.sides[..D].iter().any(|side| side.shrink_wrapped.contains(&true))
            {
                let warning = "a shrink-wrapped side of the box is taken as solid, just clear of the balls: \
                               give [box] its min and max to put it elsewhere";
                warnings.push(warning.into());
            }
        }
        Ok(warnings.iter().map(|warning| format!("{}: {warning}", self.file)).collect())
    }

    /// Gives the file's `balls` the velocities of a gas, if it has none and there is a temperature.
    pub(crate) fn thermalize<T: Real, const D: usize>(
        &self,
        balls: &mut [Ball<T, D>],
        settings: &Settings<T>,
        digits: u32,
    ) -> Result<(), ohajiki::Error> {
        let moves = Field::VELOCITY.iter().chain(&Field::MOMENTUM).any(|&field| self.has(field));
        let temperature = settings.temperature.clone().or(self.thermal.then(|| T::int(1)));
        if let Some(temperature) = temperature.filter(|_| !moves) {
            ohajiki::thermalize(balls, &temperature.with_digits(digits), settings.seed)?;
        }
        Ok(())
    }

    /// Refuses a file that does not fit a scene of `D` dimensions.
    fn check<T, const D: usize>(&self, settings: &Settings<T>, scene_has_box: bool) -> Result<(), Error> {
        if let Some((line, reason)) = self.unsized_reason.as_ref().filter(|_| settings.radius.is_none()) {
            return Err(fault_at(*line, format!("{reason}: to take them as balls, set import.radius")));
        }
        // What is said to be 2D may lie at any one z. OVITO's GSD files have it at the bottom of their box.
        let first = (settings.dimensions.or(self.stated_dimensions) == Some(2)).then_some(0);
        if let Some(row) = (D == 2).then(|| self.off_the_plane_of(first)).flatten() {
            let message =
                format!("the scene is 2D, but ball {row} leaves its plane along z: make the scene 3D");
            return Err(self.locate(row, message));
        }
        if D == 3 && self.is_planar() && settings.dimensions.is_none() {
            return Err(Error::input(
                "the file is 2D, but the scene is 3D: give the scene's vectors two components, or set \
                 import.dimensions = 3",
            ));
        }
        if D == 3 && !scene_has_box && !self.sides.is_empty() && self.depth().is_none_or(|depth| depth == 0.0)
        {
            return Err(Error::input(
                "the scene is 3D, but the file's box has no depth: give [box] its min and max",
            ));
        }
        Ok(())
    }

    /// The reader's warnings, and those of values that may not be what the file's author meant.
    fn all_warnings<T, const D: usize>(&self, settings: &Settings<T>) -> Vec<String> {
        let (mut warnings, rows) = (self.warnings.clone(), || 0..self.len());
        let is_undecoded = |name: &&str| name.contains(char::REPLACEMENT_CHARACTER);
        if let Some((row, name)) = rows().find_map(|row| Some((row, self.name(row).filter(is_undecoded)?))) {
            let name = quoted(name);
            warnings.push(format!(
                "the name of ball {row} could not be decoded, and reads {name}: save the file as UTF-8"
            ));
        }
        for (field, cause) in
            [(Field::ElementMass, "is of no chemical element"), (Field::Density, "has no density")]
        {
            let weighs_nothing =
                |&row: &usize| self.value_as_f64(field, row).is_none_or(|value| value == 0.0);
            if self.has(field)
                && settings.mass.is_none()
                && let Some(row) =
                    rows().find(|row| weighs_nothing(row) && self.cell(Field::Mass, *row).is_none())
            {
                warnings.push(format!("ball {row} {cause}, so its mass is 1: set import.mass for another"));
            }
        }
        // Any two balls lie in a plane, so they show nothing.
        let is_unstated = settings.dimensions.or(self.stated_dimensions).is_none();
        if D == 3 && is_unstated && self.len() > 2 && self.off_the_plane().is_none() {
            warnings.push("every z is 0, but this runs in 3D: set import.dimensions to 2 or 3".into());
        }
        warnings
    }

    /// The file's box, which holds these `balls`.
    fn bounds<T: Real, const D: usize>(&self, balls: &[Ball<T, D>], digits: u32) -> Option<Bounds<T, D>> {
        let sides = self.sides.get(..D).filter(|sides| !sides.iter().any(Side::is_flat))?;
        if sides.iter().all(|side| side.shrink_wrapped == [true; 2]) {
            return None;
        }
        // A shrink-wrapped side passes through the outermost centre.
        let largest = || balls.iter().map(|ball| ball.radius.clone()).fold(T::zero(), T::greater);
        let margin = |k: usize, end: usize| if sides[k].shrink_wrapped[end] { largest() } else { T::zero() };
        let mut bounds = Bounds::solid(
            Vector::from_fn(|k| rounded::<T>(&sides[k].min, digits) - margin(k, 0)),
            Vector::from_fn(|k| rounded::<T>(&sides[k].max, digits) + margin(k, 1)),
        );
        bounds.periodic = std::array::from_fn(|k| sides[k].periodic);
        Some(bounds)
    }

    fn name(&self, row: usize) -> Option<&str> {
        self.cell(Field::Name, row).map(|name| self.type_label(name).unwrap_or(name))
    }

    fn radius<T: Real>(&self, row: usize, default: &Option<T>, digits: u32) -> T {
        let value = |field| T::parse(self.cell(field, row)?, digits);
        let radius = value(Field::Radius).or_else(|| value(Field::Diameter).as_ref().map(T::half));
        radius.or_else(|| default.clone()).unwrap_or_else(|| Ball::<T, 2>::at(Vector::zero()).radius)
    }

    fn ball<T: Real, const D: usize>(&self, row: usize, settings: &Settings<T>, digits: u32) -> Ball<T, D> {
        let value = |field| T::parse(self.cell(field, row)?, digits);
        let nonzero = |field| value(field).filter(|value| !value.is_zero());
        let mut ball = Ball::at(Vector::from_fn(|k| value(Field::POSITION[k]).unwrap_or_else(T::zero)));
        ball.radius = self.radius(row, &settings.radius, digits);
        // As in LAMMPS: a density is that of a sphere, in 2D too, and a point's "density" is its mass.
        let from_density = |density: T| match ball.radius.is_zero() {
            true => density,
            false => density * ball.radius.squared() * &ball.radius * T::pi(digits) * T::int(4) / T::int(3),
        };
        // OVITO writes a density of 0 for particles that have no mass.
        let mass = value(Field::Mass).or_else(|| nonzero(Field::Density).map(from_density));
        ball.mass =
            mass.or_else(|| settings.mass.clone()).or_else(|| value(Field::ElementMass)).unwrap_or(ball.mass);
        ball.velocity = Vector::from_fn(|k| {
            let from_momentum = || nonzero(Field::MOMENTUM[k]).map(|momentum| momentum / &ball.mass);
            value(Field::VELOCITY[k]).or_else(from_momentum).unwrap_or_else(T::zero)
        });
        ball.spin = Vector(Field::SPIN.map(|field| value(field).unwrap_or_else(T::zero)));
        ball.color = self.colors.get(row).copied().flatten();
        ball
    }
}

fn rounded<T: Real>(value: &Decimal, digits: u32) -> T {
    T::parse(&value.to_string(), digits).expect("every number type reads what a decimal prints")
}
