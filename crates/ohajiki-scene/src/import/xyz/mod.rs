//! Extended XYZ: a count, a line of `key=value` that names the columns and the box, then the balls.

mod comment;
mod elements;

use std::collections::HashSet;

use super::frames::Frames;
use super::lines::Lines;
use super::message::quoted;
use super::numeral::number;
use super::particles::{Field, Particles, color};
use super::side::{Side, cell};
use crate::error::Error;
use crate::input::Input;
use comment::Comment;

/// The columns of a file that names none.
const PLAIN: &str = "species:S:1:pos:R:3";

/// What stands for an infinite mass, since the format's numbers are all finite.
pub const INFINITE_MASS: f64 = 1e300;
/// The chemical symbol for no element. It stands for no name too, unless the key `unnamed` gives another word.
pub const NO_ELEMENT: &str = "X";

pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    let mut lines = Lines::open(input)?;
    while frames.wants_more() && lines.next()? {
        let count = lines.count(frames.seen)?;
        lines.step()?;
        let (mut particles, layout) = header(lines.text()).map_err(|error| error.at_line(lines.number))?;
        let mut first_long_line = None;
        for found in 0..count {
            lines.next_ball(found, count)?;
            let words =
                if layout.is_plain { lines.words() } else { lines.text().split_whitespace().collect() };
            layout.add(&words, lines.number, &mut particles).map_err(|error| error.at_line(lines.number))?;
            if words.len() > layout.width {
                first_long_line.get_or_insert((lines.number, words.len()));
            }
        }
        if let Some((line, found)) = first_long_line {
            if !starts_with_species(&particles) {
                return Err(unnamed_columns(found).at_line(line));
            }
            let warning =
                "the columns after `species x y z` are ignored: to use them, name them in Properties";
            particles.warnings.push(warning.into());
        }
        frames.offer(particles)?;
    }
    Ok(())
}

/// Whether the first column of a plain file holds species. Numbers there may as well be IDs or coordinates,
/// as in `id x y vx vy`, unless they are atomic numbers that several balls share.
fn starts_with_species(particles: &Particles) -> bool {
    let names: HashSet<_> = (0..particles.len()).filter_map(|row| particles.cell(Field::Name, row)).collect();
    names.iter().all(|name| number(name).is_none())
        || (names.len() < particles.len() && names.iter().all(|name| elements::with_number(name).is_some()))
}

fn unnamed_columns(found: usize) -> Error {
    Error::input(format!(
        "the line has {found} values, and nothing says what they are: name them on the line after the count, \
         as in Properties=id:I:1:pos:R:2:velo:R:2:radius:R:1"
    ))
}

fn header(line: &str) -> Result<(Particles, Layout), Error> {
    let (comment, mut particles) = (Comment::new(line), Particles::default());
    let dimensions = comment.items("dimensions", |_| true).and_then(|items| items.concat().parse().ok());
    particles.stated_dimensions = dimensions.filter(|dimensions| (2..=3).contains(dimensions));
    particles.sides = sides(&comment)?;
    let flags = comment.items("pbc", |_| true).unwrap_or_default();
    for (side, flag) in particles.sides.iter_mut().zip(flags.iter().cycle()) {
        side.periodic = match flag.to_lowercase().as_str() {
            "t" | "true" | "1" => true,
            "f" | "false" | "0" => false,
            _ => return Err(Error::input(format!("pbc has {}, where T or F should be", quoted(flag)))),
        };
    }
    let properties = comment.items("Properties", |items| items.concat().contains(':'));
    let layout = Layout::new(properties.map(|items| items.concat()).as_deref())?;
    let unnamed = comment.items("unnamed", |_| false).map_or(NO_ELEMENT.into(), |items| items.concat());
    Ok((particles, Layout { unnamed, ..layout }))
}

fn is_vector(items: &[&str]) -> bool {
    items.len() > 1 && items.iter().all(|item| number(item).is_some())
}

fn sides(comment: &Comment) -> Result<Vec<Side>, Error> {
    let Some(lattice) = comment.items("Lattice", is_vector) else { return Ok(Vec::new()) };
    // Origin is OVITO's addition to the format. Elsewhere it may say where the data came from.
    let origin = comment.items("Origin", is_vector).filter(|items| is_vector(items)).unwrap_or(vec!["0"; 3]);
    let sides = match lattice[..] {
        [x, y, z] => cell(&[x, "0", "0", "0", y, "0", "0", "0", z], &origin, "Lattice")?,
        _ => cell(&lattice, &origin, "Lattice")?,
    };
    Ok(if sides[0].is_flat() { Vec::new() } else { sides })
}

/// What the columns hold.
#[derive(Default)]
struct Layout {
    width: usize,
    fields: Vec<(Field, usize)>,
    color: Option<usize>,
    species: Option<usize>,
    atomic_number: Option<usize>,
    /// Whether the file has no `Properties`.
    is_plain: bool,
    /// The word that stands for no name.
    unnamed: String,
}

impl Layout {
    fn new(properties: Option<&str>) -> Result<Self, Error> {
        let mut layout = Self { is_plain: properties.is_none(), ..Self::default() };
        let parts: Vec<_> = properties.unwrap_or(PLAIN).split(':').filter(|part| !part.is_empty()).collect();
        for part in parts.chunks(3) {
            let Some(width) = part.get(2).and_then(|width| width.parse::<u16>().ok()).map(usize::from) else {
                let part = quoted(&part.join(":"));
                return Err(Error::input(format!(
                    "Properties has {part}, where name:type:columns should be"
                )));
            };
            let name = part[0].to_lowercase();
            let fields: &[Field] = match (name.as_str(), width) {
                ("pos" | "position" | "positions", 2 | 3) => &Field::POSITION,
                ("velo" | "vel" | "velocity" | "velocities", 2 | 3) => &Field::VELOCITY,
                ("momenta" | "momentum", 2 | 3) => &Field::MOMENTUM,
                ("omega", 3) => &Field::SPIN,
                ("radius" | "radii", 1) => &[Field::Radius],
                ("diameter" | "diameters", 1) => &[Field::Diameter],
                ("mass" | "masses", 1) => &[Field::Mass],
                ("species" | "type" | "name", 1) => &[Field::Name],
                _ => &[],
            };
            match (name.as_str(), width) {
                ("color" | "colour", 3) => layout.color = Some(layout.width),
                ("species", 1) => layout.species = Some(layout.width),
                ("z", 1) => layout.atomic_number = Some(layout.width),
                _ => {}
            }
            // A later column takes over, as a name does from the species.
            layout.fields.retain(|(field, _)| !fields.contains(field));
            layout.fields.extend(fields.iter().copied().zip(layout.width..layout.width + width));
            layout.width += width;
        }
        if !layout.has(Field::X) {
            return Err(Error::input("Properties names no positions: add pos:R:3, or pos:R:2"));
        }
        Ok(layout)
    }

    fn has(&self, wanted: Field) -> bool {
        self.fields.iter().any(|(field, _)| *field == wanted)
    }

    fn add(&self, words: &[&str], line: usize, particles: &mut Particles) -> Result<(), Error> {
        let (found, width) = (words.len(), self.width);
        if self.is_plain && found < width {
            return Err(unnamed_columns(found));
        }
        if !self.is_plain && found != width {
            return Err(Error::input(format!(
                "the line has {found} values, but Properties names {width} columns"
            )));
        }
        let element = || match (self.atomic_number, self.species) {
            (Some(k), _) => elements::with_number(words[k]),
            (None, species) => elements::with_symbol(species.map_or(NO_ELEMENT, |k| words[k])),
        };
        let mut cells: Vec<_> = self.fields.iter().map(|&(field, k)| (field, words[k])).collect();
        if self.atomic_number.is_some() && !self.has(Field::Name) {
            cells.push((Field::Name, element().map_or("", |(symbol, _)| symbol)));
        }
        // ASE leaves out masses that are the elements' own, but its momenta still depend on them.
        if self.has(Field::Px) && !self.has(Field::Mass) {
            cells.push((Field::ElementMass, element().map_or("", |(_, mass)| mass)));
        }
        let meaning = |cell| match cell {
            (Field::Name, name) if name == self.unnamed => (Field::Name, ""),
            (Field::Mass, mass) if str::parse(mass) == Ok(INFINITE_MASS) => (Field::Mass, "inf"),
            cell => cell,
        };
        particles.push(Some(line), cells.into_iter().map(meaning))?;
        if let Some(k) = self.color {
            // Colours run from 0 to 1, but some programs write bytes.
            let channels = &words[k..k + 3];
            particles.colors.push(Some(color(channels, 1.0).or_else(|_| color(channels, 255.0))?));
        }
        Ok(())
    }
}
