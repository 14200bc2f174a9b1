//! Text dumps of the styles `atom` and `custom`: <https://docs.lammps.org/dump.html>.

use ohajiki::{Decimal, Real};

use super::ids;
use crate::error::Error;
use crate::import::frames::Frames;
use crate::import::lines::Lines;
use crate::import::message::quoted;
use crate::import::particles::{Field, Particles};
use crate::import::side::{Side, cell, check_tilts, length};

/// The headings that each field may have, with the preferred one first.
/// A coordinate with a `u` is unwrapped, and one with an `s` is a fraction of the box's width.
const HEADINGS: [(Field, &[&str]); 14] = [
    (Field::X, &["x", "xu", "xs", "xsu"]),
    (Field::Y, &["y", "yu", "ys", "ysu"]),
    (Field::Z, &["z", "zu", "zs", "zsu"]),
    (Field::Vx, &["vx"]),
    (Field::Vy, &["vy"]),
    (Field::Vz, &["vz"]),
    (Field::SpinX, &["omegax"]),
    (Field::SpinY, &["omegay"]),
    (Field::SpinZ, &["omegaz"]),
    (Field::Radius, &["radius"]),
    (Field::Diameter, &["diameter"]),
    (Field::Mass, &["mass"]),
    (Field::Density, &["density"]),
    (Field::Name, &["type", "typelabel", "element"]),
];

/// What follows `ITEM:`, in lower case, if the `line` starts with that.
pub(super) fn item(line: &str) -> Option<String> {
    let (word, rest) = line.split_once(':')?;
    word.eq_ignore_ascii_case("item").then(|| rest.to_lowercase())
}

/// Reads from the present line, which is the first item.
pub(super) fn read(mut lines: Lines, frames: &mut Frames) -> Result<(), Error> {
    let (mut count, mut sides) = (None, Vec::new());
    loop {
        let Some(title) = item(lines.text()) else {
            let text = quoted(lines.text());
            return Err(
                lines.fault(format!("{text} stands where an ITEM should be: correct the count of atoms"))
            );
        };
        let title: Vec<_> = title.split_whitespace().collect();
        match title[..] {
            ["number", "of", "atoms"] => {
                next_line(&mut lines)?;
                count = Some(lines.count(0)?);
            }
            ["box", "bounds", ref form @ ..] => sides = read_box(&mut lines, form)?,
            ["atoms", ref headings @ ..] => {
                let count =
                    count.take().ok_or_else(|| lines.fault("ITEM: NUMBER OF ATOMS must come before this"))?;
                frames.offer(read_atoms(&mut lines, headings, count, std::mem::take(&mut sides))?)?;
            }
            ["timestep" | "time" | "units"] => next_line(&mut lines)?,
            _ => {
                let text = quoted(lines.text());
                return Err(
                    lines.fault(format!("{text} is not known: write the dump with the style atom or custom"))
                );
            }
        }
        if !(frames.wants_more() && lines.next()?) {
            return if title[0] == "atoms" { Ok(()) } else { Err(cut_short(&lines)) };
        }
    }
}

fn cut_short(lines: &Lines) -> Error {
    Error::input("the file ends before the atoms of a frame").at_line(lines.number - 1)
}

fn next_line(lines: &mut Lines) -> Result<(), Error> {
    if lines.next()? { Ok(()) } else { Err(cut_short(lines)) }
}

/// Reads the three lines of a box. Its `form` ends in the kinds of its sides, such as `pp pp fs`.
fn read_box(lines: &mut Lines, form: &[&str]) -> Result<Vec<Side>, Error> {
    let (title, mut rows) = (lines.number, Vec::new());
    let (width, kinds) = match form {
        ["abc", "origin", kinds @ ..] => (4, kinds),
        ["xy", "xz", "yz", kinds @ ..] => (3, kinds),
        kinds => (2, kinds),
    };
    for _ in 0..3 {
        next_line(lines)?;
        rows.push(lines.words().into_iter().map(String::from).collect::<Vec<_>>());
        if lines.words().len() != width {
            return Err(lines.fault(format!("each of the box's three lines needs {width} numbers")));
        }
    }
    let mut sides = sides(&rows).map_err(|error| error.at_line(title))?;
    for (side, kind) in sides.iter_mut().zip(kinds) {
        let ends = match *kind.as_bytes() {
            [low, high] if kind.chars().all(|end| "pfsm".contains(end)) => [low, high],
            _ => {
                let message =
                    format!("a side is of the kind {}, but should be two of p, f, s and m", quoted(kind));
                return Err(Error::input(message).at_line(title));
            }
        };
        side.periodic = ends == *b"pp";
        side.shrink_wrapped = ends.map(|end| matches!(end, b's' | b'm'));
    }
    Ok(sides)
}

/// Each of the three `rows` is `low high`, or `low high tilt`, or an edge's vector and a part of the origin.
fn sides(rows: &[Vec<String>]) -> Result<Vec<Side>, Error> {
    if rows[0].len() == 4 {
        let edges: Vec<_> = rows.iter().flat_map(|row| &row[..3]).map(String::as_str).collect();
        return cell(&edges, &[0, 1, 2].map(|k| rows[k][3].as_str()), "triclinic, with abc origin");
    }
    let side = |row: &Vec<String>| Ok(Side::between(length(&row[0])?, length(&row[1])?));
    let sides = rows.iter().map(side).collect::<Result<Vec<_>, Error>>()?;
    check_tilts(rows.iter().filter_map(|row| row.get(2)), &sides)?;
    Ok(sides)
}

/// Reads `count` rows under these `headings`.
fn read_atoms(
    lines: &mut Lines,
    headings: &[&str],
    count: usize,
    sides: Vec<Side>,
) -> Result<Particles, Error> {
    let find = |wanted: &str| headings.iter().position(|heading| *heading == wanted);
    let place = |(field, names): (Field, &[&str])| Some((field, names.iter().find_map(|name| find(name))?));
    let (fields, places): (Vec<_>, Vec<_>) = HEADINGS.into_iter().filter_map(place).unzip();
    if !fields.starts_with(&[Field::X, Field::Y]) || sides.is_empty() {
        return Err(lines
            .fault("a frame needs ITEM: BOX BOUNDS, and columns named x and y, or xs and ys, or xu and yu"));
    }
    let mut particles = Particles::default();
    for ((field, &k), side) in fields.iter().zip(&places).zip(&sides) {
        let is_scaled = Field::POSITION.contains(field) && headings[k].contains('s');
        particles.scale.push(if is_scaled { side.width() } else { Decimal::int(1) });
        particles.shift.push(if is_scaled { side.min.clone() } else { Decimal::zero() });
    }
    particles.sides = sides;
    let (id, label) = (find("id"), find("type").zip(find("typelabel").or(find("element"))));
    let mut ids = Vec::new();
    for found in 0..count {
        lines.next_ball(found, count)?;
        let words = lines.words();
        if words.len() != headings.len() {
            let (found, named) = (words.len(), headings.len());
            return Err(
                lines.fault(format!("the line has {found} values, but ITEM: ATOMS names {named} columns"))
            );
        }
        particles
            .push(Some(lines.number), fields.iter().zip(&places).map(|(&field, &k)| (field, words[k])))?;
        if let Some(k) = id {
            ids.push(
                words[k].parse().map_err(|_| lines.fault(format!("{} is no atom's ID", quoted(words[k]))))?,
            );
        }
        if let Some((number, label)) =
            label.filter(|&(number, _)| particles.type_label(words[number]).is_none())
        {
            particles.type_labels.insert(words[number].into(), words[label].into());
        }
    }
    ids::sort(&mut particles, &fields, &ids)?;
    Ok(particles)
}
