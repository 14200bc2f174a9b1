//! Extended XYZ: a count, a line of `key=value` that names the columns and the box, then the balls.

use super::lines::Lines;
use super::particles::{Field, Particles, color};
use super::side::cell;
use super::{Frames, quoted};
use crate::Error;
use crate::input::Input;

/// The columns of a file that names none.
const PLAIN: &str = "species:S:1:pos:R:3";

pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    let mut lines = Lines::open(input)?;
    while frames.wants_more() && lines.next()? {
        let count = lines.count(frames.seen)?;
        lines.step()?;
        let (mut particles, layout) = header(lines.text()).map_err(|error| error.at_line(lines.number))?;
        for found in 0..count {
            lines.next_ball(found, count)?;
            layout.add(&lines, &mut particles).map_err(|error| error.at_line(lines.number))?;
        }
        frames.offer(particles)?;
    }
    Ok(())
}

fn header(line: &str) -> Result<(Particles, Layout), Error> {
    let pairs = pairs(line);
    let value = |wanted| pairs.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|pair| pair.1);
    let mut particles = Particles::default();
    particles.planar = value("dimensions") == Some("2");
    if let Some(lattice) = value("Lattice") {
        particles.sides = cell(&items(lattice), &items(value("Origin").unwrap_or("0 0 0")), "Lattice")?;
        if particles.sides[0].is_flat() {
            particles.sides.clear();
        }
    }
    let flags = items(value("pbc").unwrap_or("T"));
    for (side, flag) in particles.sides.iter_mut().zip(flags.iter().cycle()) {
        side.periodic = match flag.to_lowercase().as_str() {
            "t" | "true" | "1" => true,
            "f" | "false" | "0" => false,
            _ => return Err(Error::input(format!("pbc has {}, where T or F should be", quoted(flag)))),
        };
    }
    Ok((particles, Layout::new(value("Properties"))?))
}

/// The `key=value` pairs of a line, without the values' quotes or brackets.
fn pairs(mut line: &str) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    while let Some((before, after)) = line.split_once('=') {
        let after = after.trim_start();
        let closers = [("\"", "\""), ("'", "'"), ("“", "”"), ("{", "}"), ("[[", "]]"), ("[", "]")];
        let enclosed = closers.iter().find_map(|(open, close)| Some((after.strip_prefix(open)?, close)));
        let value;
        (value, line) = match enclosed {
            Some((inside, close)) => inside.split_once(close).unwrap_or((inside, "")),
            None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
        };
        pairs.push((before.split_whitespace().next_back().unwrap_or("").trim_matches('"'), value));
    }
    pairs
}

/// The items of an array, which is old style (`1 2`) or new style (`1, 2], [3, 4`).
fn items(array: &str) -> Vec<&str> {
    let apart: &[char] = if array.contains([' ', '\t']) { &[' ', '\t', '[', ']'] } else { &[',', '[', ']'] };
    array.split(apart).map(|item| item.trim_matches(',')).filter(|item| !item.is_empty()).collect()
}

/// What the columns hold.
struct Layout {
    width: usize,
    fields: Vec<(Field, usize)>,
    color: Option<usize>,
    named: bool,
}

impl Layout {
    fn new(properties: Option<&str>) -> Result<Self, Error> {
        let mut layout = Self { width: 0, fields: Vec::new(), color: None, named: properties.is_some() };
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
                ("radius" | "radii", 1) => &[Field::Radius],
                ("diameter" | "diameters", 1) => &[Field::Diameter],
                ("mass" | "masses", 1) => &[Field::Mass],
                ("species" | "type" | "name", 1) => &[Field::Name],
                ("color" | "colour", 3) => {
                    layout.color = Some(layout.width);
                    &[]
                }
                _ => &[],
            };
            // A later column takes over, as a name does from the species.
            layout.fields.retain(|(field, _)| !fields.contains(field));
            layout.fields.extend(fields.iter().copied().zip(layout.width..layout.width + width));
            layout.width += width;
        }
        if !layout.fields.iter().any(|(field, _)| *field == Field::X) {
            return Err(Error::input("Properties names no positions: add pos:R:3, or pos:R:2"));
        }
        Ok(layout)
    }

    fn add(&self, lines: &Lines, particles: &mut Particles) -> Result<(), Error> {
        let words: Vec<_> = lines.text().split_whitespace().collect();
        let (found, width) = (words.len(), self.width);
        if found != width {
            return Err(Error::input(if self.named {
                format!("the line has {found} values, but Properties names {width} columns")
            } else {
                format!(
                    "the line has {found} values, and nothing says what they are: name them on the line \
                     after the count, as in Properties=id:I:1:pos:R:2:velo:R:2:radius:R:1"
                )
            }));
        }
        // X is the chemical symbol for "no element".
        let cell = |&(field, k): &(Field, usize)| match (field, words[k]) {
            (Field::Name, "X") => (field, ""),
            cell => cell,
        };
        particles.push(Some(lines.number), self.fields.iter().map(cell))?;
        if let Some(k) = self.color {
            // Colours run from 0 to 1, but some programs write bytes.
            let channels = &words[k..k + 3];
            particles.colors.push(Some(color(channels, 1.0).or_else(|_| color(channels, 255.0))?));
        }
        Ok(())
    }
}
