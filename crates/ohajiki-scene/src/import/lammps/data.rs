//! Data files, as `write_data` writes them: <https://docs.lammps.org/read_data.html>.

use std::collections::HashMap;

use super::header::Header;
use super::{ids, style};
use crate::error::Error;
use crate::import::lines::Lines;
use crate::import::message::{BONDS_IGNORED, quoted};
use crate::import::numeral::number;
use crate::import::particles::{Field, Particles};
use crate::import::side::{Side, length};

const FIELDS: [(&str, Field); 6] = [
    ("type", Field::Name),
    ("diameter", Field::Diameter),
    ("density", Field::Density),
    ("x", Field::X),
    ("y", Field::Y),
    ("z", Field::Z),
];

/// A part of the file whose length is not given by the count of atoms.
#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Header,
    Labels,
    Masses,
    /// After the last row of Atoms or Velocities.
    Finished,
    Ignored,
}

#[derive(Default)]
struct Data {
    header: Header,
    particles: Particles,
    /// The mass of each type, by its number or its label.
    masses: HashMap<String, String>,
    /// The IDs of the rows of Atoms, in order, and those of Velocities.
    atoms: Option<Vec<u64>>,
    velocities: Option<Vec<u64>>,
}

pub(super) fn no_atoms() -> Error {
    Error::input("there is no Atoms section, so this is no LAMMPS data file: set import.format to what it is")
}

/// Reads from the present line, which is the first after the title.
pub(super) fn read(mut lines: Lines) -> Result<Particles, Error> {
    let (mut data, mut part) = (Data::default(), Part::Header);
    loop {
        let lower: Vec<_> = lines.words().iter().map(|word| word.to_lowercase()).collect();
        let words: Vec<_> = lower.iter().map(String::as_str).collect();
        // A row may start with a type's label, but only a section's title has no number.
        let is_title =
            words.iter().all(|word| number(word).is_none()) && lines.text().starts_with(char::is_alphabetic);
        match (&words[..], part) {
            (["atoms"], _) if data.atoms.is_none() => data.read_atoms(&mut lines)?,
            (["velocities"], _) if data.velocities.is_none() => data.read_velocities(&mut lines)?,
            (["atoms" | "velocities"], _) => return Err(lines.fault("the section comes twice: remove one")),
            _ if is_title => {}
            (_, Part::Header) => {
                data.header.add(&words, lines.number).map_err(|error| error.at_line(lines.number))?
            }
            (_, Part::Finished) => {
                return Err(lines.fault("there are more rows than atoms: correct the count"));
            }
            ([_, _, ..], Part::Labels | Part::Masses) => {
                let map =
                    if part == Part::Labels { &mut data.particles.type_labels } else { &mut data.masses };
                map.insert(lines.words()[0].into(), lines.words()[1].into());
            }
            _ => {}
        }
        part = match words[..] {
            ["atoms" | "velocities"] => Part::Finished,
            ["atom", "type", "labels"] => Part::Labels,
            ["masses"] => Part::Masses,
            // Before any count, such a line is more of the title.
            _ if is_title && data.header.count.is_some() => Part::Ignored,
            _ => part,
        };
        if !lines.next()? {
            return data.finish();
        }
    }
}

impl Data {
    /// Reads the section whose title is the present line.
    fn read_atoms(&mut self, lines: &mut Lines) -> Result<(), Error> {
        let (count, title) = (self.header.count(lines)?, lines.number);
        let hint = lines.text().split_once('#').map_or("", |(_, hint)| hint).to_lowercase();
        let mut style: Vec<_> = hint.split_whitespace().collect();
        // A style that is not named in full has to be told from the rows: the first, or for a hybrid all of them.
        let mut ahead = Vec::new();
        for found in 0..if style == ["hybrid"] { count } else { count.min(1) } {
            lines.next_ball(found, count)?;
            ahead.push((lines.number, lines.words().join(" ")));
        }
        let width = ahead.first().map_or(0, |(_, row)| row.split(' ').count());
        if style.is_empty() {
            // Spheres have masses of their own, so LAMMPS refuses Masses with them.
            style.push(if matches!(width, 5 | 8) || !self.masses.is_empty() { "atomic" } else { "sphere" });
        }
        let columns = match style[..] {
            ["hybrid"] => self.hybrid_columns(&ahead, width),
            _ => style::columns(&style).ok_or_else(|| {
                let style = quoted(&style.join(" "));
                Error::input(format!("the style {style} is not known: write the data with atom_style sphere"))
            }),
        };
        let columns = columns.map_err(|error| error.at_line(title))?;
        if !columns.contains(&"diameter") {
            let reason = "the atoms have no diameters, as they would with atom_style sphere";
            self.particles.unsized_reason = Some((Some(title), reason.into()));
        }
        let place = |(name, field)| Some((field, columns.iter().position(|column| *column == name)?));
        let places: Vec<_> = FIELDS.into_iter().filter_map(place).collect();
        let mut ids = Vec::new();
        let mut add = |line: usize, words: &[&str]| {
            let fits = words.len() == columns.len() || words.len() == columns.len() + 3;
            let meaning = || {
                let (style, columns) = (style.join(" "), columns.join(" "));
                format!(
                    "atom_style {style} has {columns}, and perhaps three image flags; name another after \"Atoms #\""
                )
            };
            ids.push(id(words, fits, [ids.len(), count], meaning).map_err(|error| error.at_line(line))?);
            self.particles.push(Some(line), places.iter().map(|&(field, k)| (field, words[k])))
        };
        ahead.iter().try_for_each(|(line, row)| add(*line, &row.split(' ').collect::<Vec<_>>()))?;
        for found in ahead.len()..count {
            lines.next_ball(found, count)?;
            add(lines.number, &lines.words())?;
        }
        let fields: Vec<_> = places.iter().map(|place| place.0).collect();
        self.atoms = Some(ids::sort(&mut self.particles, &fields, &ids)?);
        Ok(())
    }

    /// The `width` columns of these `rows` of a hybrid style whose sub-styles are not named.
    fn hybrid_columns(&mut self, rows: &[(usize, String)], width: usize) -> Result<Vec<&'static str>, Error> {
        let mut columns = style::COMMON.to_vec();
        columns.resize(width.max(columns.len()), "_");
        let remedy = "name them in their order, as in \"Atoms # hybrid sphere bond\"";
        match style::diameter_columns(rows, self.header.has_bond_types)[..] {
            [] => {}
            [k] => {
                columns[k..k + 2].copy_from_slice(&["diameter", "density"]);
                self.particles.warnings.push(format!(
                    "the sub-styles of its atoms are not named, so column {} is taken as the diameter and the next \
                     as the density: to be sure, {remedy}",
                    k + 1
                ));
            }
            _ => {
                return Err(Error::input(format!(
                    "the diameters' column depends on the sub-styles: {remedy}"
                )));
            }
        }
        Ok(columns)
    }

    fn read_velocities(&mut self, lines: &mut Lines) -> Result<(), Error> {
        let (count, mut ids) = (self.header.count(lines)?, Vec::new());
        for found in 0..count {
            lines.next_ball(found, count)?;
            let words = lines.words();
            let meaning = || "it should have id vx vy vz, and perhaps wx wy wz".into();
            let fits = words.len() > 1 && words.len() % 3 == 1;
            ids.push(id(&words, fits, [found, count], meaning).map_err(|error| error.at_line(lines.number))?);
            self.particles
                .extend(Some(lines.number), Field::VELOCITY.into_iter().zip(words[1..].iter().copied()))?;
            let spin = if words.len() == 7 { &words[4..] } else { &[""; 3] };
            self.particles.extend(Some(lines.number), Field::SPIN.into_iter().zip(spin.iter().copied()))?;
        }
        self.velocities =
            Some(ids::sort(&mut self.particles, &[Field::VELOCITY, Field::SPIN].concat(), &ids)?);
        Ok(())
    }

    fn finish(self) -> Result<Particles, Error> {
        let Self { header, mut particles, masses, atoms, velocities } = self;
        let atoms = atoms.ok_or_else(no_atoms)?;
        if velocities.is_some_and(|velocities| velocities != atoms) {
            return Err(Error::input(
                "the IDs under Velocities are not those under Atoms: give each atom one row",
            ));
        }
        if !particles.has(Field::Density) {
            // Only spheres have angular velocities after their velocities. Ellipsoids have angular momenta there.
            particles.reorder(&Field::SPIN, &[]);
            // Masses and Atoms may each give a type by its number or by its label.
            let label = |name: &str| particles.type_label(name).unwrap_or(name).to_owned();
            let masses: HashMap<_, _> =
                masses.iter().map(|(name, mass)| (label(name), mass.as_str())).collect();
            let mass = |row| masses.get(&label(particles.cell(Field::Name, row)?)).copied();
            let column: Vec<_> =
                (0..particles.len()).map(|row| (Field::Mass, mass(row).unwrap_or(""))).collect();
            particles.extend(None, column)?;
        }
        if header.has_bonds {
            particles.warnings.push(BONDS_IGNORED.into());
        }
        particles.sides = header.sides()?;
        if particles.sides.len() == 2 && particles.off_the_plane().is_none() {
            particles.sides.push(Side::between(length("-0.5")?, length("0.5")?));
        }
        if particles.sides.len() < 3 {
            return Err(Error::input("the box is not complete: give xlo xhi, ylo yhi and zlo zhi"));
        }
        Ok(particles)
    }
}

/// The ID that a row starts with, if the count of its `words` `fits`. It follows `found` rows, of `count`.
fn id(
    words: &[&str],
    fits: bool,
    [found, count]: [usize; 2],
    meaning: impl Fn() -> String,
) -> Result<u64, Error> {
    words.first().and_then(|id| id.parse().ok()).filter(|_| fits).ok_or_else(|| {
        Error::input(format!(
            "row {} of {count} is {}, but {}",
            found + 1,
            quoted(&words.join(" ")),
            meaning()
        ))
    })
}
