//! One frame of a particle file, and the balls that it makes.

use std::collections::HashSet;
use std::sync::Arc;

use ohajiki::{Ball, Bounds, Color, Decimal, MAX_BALLS, Real, Scene, Vector};

use super::numeral::{Marks, number};
use super::quoted;
use super::side::Side;
use crate::Error;

/// What a column of a file can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    X,
    Y,
    Z,
    Vx,
    Vy,
    Vz,
    Px,
    Py,
    Pz,
    Radius,
    Diameter,
    Mass,
    Density,
    Name,
}

impl Field {
    pub const POSITION: [Self; 3] = [Self::X, Self::Y, Self::Z];
    pub const VELOCITY: [Self; 3] = [Self::Vx, Self::Vy, Self::Vz];
    pub const MOMENTUM: [Self; 3] = [Self::Px, Self::Py, Self::Pz];

    pub fn label(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Many short texts in one allocation.
#[derive(Clone, Debug, Default)]
struct Column {
    text: String,
    ends: Vec<usize>,
}

impl Column {
    fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    /// The cell in `row`, unless it is empty.
    fn get(&self, row: usize) -> Option<&str> {
        let end = *self.ends.get(row)?;
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        (start < end).then(|| &self.text[start..end])
    }
}

/// Values for what a file lacks.
pub(crate) struct Defaults<T> {
    pub radius: Option<T>,
    pub mass: Option<T>,
    pub temperature: Option<T>,
    pub seed: u64,
}

/// One frame of a particle file, with its numbers as text.
#[derive(Clone, Debug, Default)]
pub struct Particles {
    pub(super) file: String,
    columns: [Column; Field::Name as usize + 1],
    /// Each ball's line, in a text file.
    lines: Vec<Option<u32>>,
    pub(super) colors: Vec<Option<Color>>,
    /// Empty, if the file gives no box.
    pub(super) sides: Vec<Side>,
    /// Whether the file says that it is 2D, whatever its columns.
    pub(super) planar: bool,
    /// Whether balls without velocities are at temperature 1, and not at rest.
    pub(super) thermal: bool,
    pub(super) marks: Marks,
    /// Added to the positions, in a format that moves the box's centre to the origin.
    pub(super) shift: Vec<Decimal>,
}

pub(super) fn within_limit(count: u128) -> Result<usize, Error> {
    if count > MAX_BALLS as u128 {
        return Err(Error::input(format!("the count of balls is {count}, but the limit is {MAX_BALLS}")));
    }
    Ok(count as usize)
}

impl Particles {
    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    /// Adds a ball. Each ball of a frame has the same fields, though cells may be empty.
    pub(super) fn push<'a>(
        &mut self,
        line: Option<usize>,
        cells: impl IntoIterator<Item = (Field, &'a str)>,
    ) -> Result<(), Error> {
        self.lines.push(line.and_then(|line| line.try_into().ok()));
        within_limit(self.len() as u128)?;
        self.extend(line, cells)
    }

    /// Adds cells to the ends of their columns.
    pub(super) fn extend<'a>(
        &mut self,
        line: Option<usize>,
        cells: impl IntoIterator<Item = (Field, &'a str)>,
    ) -> Result<(), Error> {
        for (field, cell) in cells {
            let column = &mut self.columns[field as usize];
            if field == Field::Name || (cell.is_empty() && !Field::POSITION.contains(&field)) {
                column.push(cell);
            } else if let Some(plain) = number(cell) {
                column.push(&plain);
                line.into_iter().for_each(|line| self.marks.note(cell, line));
            } else {
                let (row, label, cell) = (column.ends.len(), field.label(), quoted(cell));
                let message = format!(
                    "the {label} of ball {row} is {cell}, which is not a number: write one such as -1234.5, \
                     with no unit"
                );
                return Err(at(line, Error::input(message)));
            }
        }
        Ok(())
    }

    /// Puts the cells of `fields` in the order of these `rows`; with the positions, their lines too.
    pub(super) fn reorder(&mut self, fields: &[Field], rows: &[usize]) {
        for &field in fields {
            let old = std::mem::take(&mut self.columns[field as usize]);
            rows.iter().for_each(|&row| self.columns[field as usize].push(old.get(row).unwrap_or("")));
        }
        if fields.contains(&Field::X) {
            self.lines = rows.iter().map(|&row| self.lines[row]).collect();
        }
    }

    fn has(&self, field: Field) -> bool {
        !self.columns[field as usize].ends.is_empty()
    }

    /// The first ball that leaves the plane z = 0.
    pub(super) fn off_the_plane(&self) -> Option<usize> {
        let is_off = |cell: &str| cell.parse() != Ok(0.0);
        let columns = [Field::Z, Field::Vz, Field::Pz].map(|field| &self.columns[field as usize]);
        (0..self.len()).find(|&row| columns.iter().any(|column| column.get(row).is_some_and(is_off)))
    }

    /// The dimensions of a scene that holds this file alone.
    pub(crate) fn dimensions(&self) -> usize {
        let flat_box = self.sides.len() == 2 || self.sides.get(2).is_some_and(Side::is_flat);
        let no_depth = !self.has(Field::Z) && (self.len() > 0 || self.sides.is_empty());
        if self.planar || flat_box || no_depth { 2 } else { 3 }
    }

    /// The file's box.
    fn bounds<T: Real, const D: usize>(&self, digits: u32) -> Option<Bounds<T, D>> {
        let sides = self.sides.get(..D).filter(|sides| !sides.iter().any(Side::is_flat))?;
        let corner = |end: fn(&Side) -> &Decimal| Vector::from_fn(|k| rounded::<T>(end(&sides[k]), digits));
        let mut bounds = Bounds::solid(corner(|side| &side.min), corner(|side| &side.max));
        bounds.periodic = std::array::from_fn(|k| sides[k].periodic);
        Some(bounds)
    }

    /// Appends the file's balls to `scene`, which also gets the file's box if it has none.
    pub(crate) fn add_to<T: Real, const D: usize>(
        &self,
        scene: &mut Scene<T, D>,
        defaults: &Defaults<T>,
        digits: u32,
    ) -> Result<(), Error> {
        if D == 3 && self.dimensions() == 2 {
            let message = "the file is 2D, but the scene is 3D: give the scene's vectors two components";
            return Err(Error::input(message).in_file(&self.file));
        }
        if let Some(row) = (D == 2).then(|| self.off_the_plane()).flatten() {
            let message =
                format!("the scene is 2D, but ball {row} leaves the plane z = 0: make the scene 3D");
            return Err(self.locate(row, message));
        }
        scene.bounds = scene.bounds.take().or_else(|| self.bounds(digits));
        let (first, balls) = (scene.balls.len(), &mut scene.balls);
        let shift: Vec<T> = self.shift.iter().map(|shift| rounded(shift, digits)).collect();
        let mut names = HashSet::<Arc<str>>::new();
        balls.extend((0..self.len()).map(|row| {
            let mut ball = self.ball(row, defaults, digits);
            ball.position.0.iter_mut().zip(&shift).for_each(|(x, shift)| *x += shift.clone());
            ball.name = self.columns[Field::Name as usize].get(row).map(|name| {
                let shared = names.get(name).cloned().unwrap_or_else(|| name.into());
                names.insert(shared.clone());
                shared
            });
            ball
        }));
        let moves = Field::VELOCITY.iter().chain(&Field::MOMENTUM).any(|&field| self.has(field));
        let temperature = defaults.temperature.clone().or(self.thermal.then(|| T::int(1)));
        if let Some(temperature) = temperature.filter(|_| !moves) {
            ohajiki::thermalize(&mut balls[first..], &temperature.with_digits(digits), defaults.seed)?;
        }
        Ok(())
    }

    fn ball<T: Real, const D: usize>(&self, row: usize, defaults: &Defaults<T>, digits: u32) -> Ball<T, D> {
        let value = |field: Field| T::parse(self.columns[field as usize].get(row)?, digits);
        let mut ball = Ball::at(Vector::from_fn(|k| value(Field::POSITION[k]).unwrap_or_else(T::zero)));
        let radius = value(Field::Radius).or_else(|| value(Field::Diameter).as_ref().map(T::half));
        ball.radius = radius.or_else(|| defaults.radius.clone()).unwrap_or(ball.radius);
        // As in LAMMPS: a density is that of a sphere, in 2D too, and a point's "density" is its mass.
        let from_density = |density: T| match ball.radius.is_zero() {
            true => density,
            false => density * ball.radius.squared() * &ball.radius * T::pi(digits) * T::int(4) / T::int(3),
        };
        let mass = value(Field::Mass).or_else(|| value(Field::Density).map(from_density));
        ball.mass = mass.or_else(|| defaults.mass.clone()).unwrap_or(ball.mass);
        ball.velocity = Vector::from_fn(|k| {
            let from_momentum = || value(Field::MOMENTUM[k]).filter(|p| !p.is_zero()).map(|p| p / &ball.mass);
            value(Field::VELOCITY[k]).or_else(from_momentum).unwrap_or_else(T::zero)
        });
        ball.color = self.colors.get(row).copied().flatten();
        ball
    }

    /// A fault at the line of the file's ball number `row`.
    pub(crate) fn locate(&self, row: usize, message: String) -> Error {
        let line = self.lines.get(row).copied().flatten();
        at(line.map(|line| line as usize), Error::input(message).in_file(&self.file))
    }
}

fn at(line: Option<usize>, error: Error) -> Error {
    line.into_iter().fold(error, Error::at_line)
}

fn rounded<T: Real>(value: &Decimal, digits: u32) -> T {
    T::parse(&value.to_string(), digits).expect("every number type reads what a decimal prints")
}

/// The colour whose red, green and blue run from 0 to `full`.
pub(super) fn color(channels: &[&str], full: f64) -> Result<Color, Error> {
    let mut color = [u8::MAX; 4];
    for (channel, text) in color.iter_mut().zip(channels) {
        let value = number(text).and_then(|plain| plain.parse().ok()).filter(|x| (0.0..=full).contains(x));
        let fault = || Error::input(format!("a colour is {}, but it must be from 0 to {full}", quoted(text)));
        *channel = (value.ok_or_else(fault)? / full * 255.0).round() as u8;
    }
    Ok(Color(color))
}
