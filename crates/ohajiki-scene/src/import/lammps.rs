//! LAMMPS and LIGGGHTS data files, for `atom_style sphere`.

use ohajiki::Real;

use super::lines::Lines;
use super::particles::{Field, Particles};
use super::side::{Side, cell, length, tilted};
use super::{Frames, quoted};
use crate::Error;
use crate::input::Input;

/// The columns of Atoms, after the ID. Three image flags may follow.
const ATOM: [Field; 6] = [Field::Name, Field::Diameter, Field::Density, Field::X, Field::Y, Field::Z];

pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    let mut lines = Lines::open(input)?;
    // The first line is a title, whatever it says.
    lines.step()?;
    let mut header = Header::default();
    let mut particles = Particles::default();
    let (mut atoms, mut velocities) = (None, None);
    // The rows of the section that was last read are over, and so may not be skipped.
    let mut after_rows = false;
    while lines.next()? {
        let words: Vec<_> = lines.words().iter().map(|word| word.to_lowercase()).collect();
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["atoms"] if atoms.is_none() => {
                let count = header.spheres(&lines)?;
                atoms = Some(rows(&mut lines, count, ATOM_ROW, |line, words| {
                    particles.push(Some(line), ATOM.into_iter().zip(words.iter().copied()))
                })?);
                after_rows = true;
            }
            ["velocities"] if velocities.is_none() => {
                velocities =
                    Some(rows(&mut lines, header.count.unwrap_or(0), VELOCITY_ROW, |line, words| {
                        particles.extend(Some(line), Field::VELOCITY.into_iter().zip(words.iter().copied()))
                    })?);
                after_rows = true;
            }
            ["atoms" | "velocities"] => return Err(lines.fault("the section comes twice: remove one")),
            [first, ..] if first.starts_with(char::is_alphabetic) => {
                header.has_masses |= first == "masses";
                after_rows = false;
            }
            _ if after_rows => return Err(lines.fault("there are more rows than atoms: correct the count")),
            ref words => header.add(words).map_err(|error| error.at_line(lines.number))?,
        }
    }
    let atoms = atoms.ok_or_else(|| {
        Error::input(
            "there is no Atoms section, so this is no LAMMPS data file; name a table with a header .csv",
        )
    })?;
    let ids = sort(&mut particles, &ATOM, &atoms)?;
    if let Some(velocities) = velocities
        && sort(&mut particles, &Field::VELOCITY, &velocities)? != ids
    {
        return Err(Error::input(
            "the IDs under Velocities are not those under Atoms: give each atom one row",
        ));
    }
    // Only the input script says that a system is 2D. Its data has z = 0, and LAMMPS's default depth.
    let is_default = |side: &Side| side.min.to_f64() == -0.5 && side.max.to_f64() == 0.5;
    particles.sides = header.sides()?;
    particles.planar = particles.sides.get(2).is_none_or(is_default) && particles.off_the_plane().is_none();
    if particles.sides.len() < (if particles.planar { 2 } else { 3 }) {
        return Err(Error::input("the box is not complete: give xlo xhi, ylo yhi and zlo zhi"));
    }
    frames.offer(particles)
}

#[derive(Default)]
struct Header {
    count: Option<usize>,
    sides: [Option<Side>; 3],
    /// The box in its general form, which need not be tilted.
    edges: [Vec<String>; 3],
    origin: Vec<String>,
    has_masses: bool,
}

impl Header {
    /// Takes in a line that starts with a number, if it is one that matters.
    fn add(&mut self, words: &[&str]) -> Result<(), Error> {
        match words {
            [count, "atoms"] => {
                let fault = |_| Error::input(format!("the count of atoms is {}", quoted(count)));
                self.count = Some(super::particles::within_limit(count.parse().map_err(fault)?)?);
            }
            [min, max, low @ ("xlo" | "ylo" | "zlo"), _] => {
                let side = Side { min: length(min)?, max: length(max)?, periodic: true };
                self.sides[usize::from(low.as_bytes()[0] - b'x')] = Some(side);
            }
            [tilts @ .., "xy", "xz", "yz"] => {
                for tilt in tilts {
                    if !length(tilt)?.is_zero() {
                        return Err(tilted("triclinic, with xy xz yz"));
                    }
                }
            }
            [x, y, z, "abc", "origin"] => self.origin = [x, y, z].map(|text| text.to_string()).into(),
            [x, y, z, edge @ ("avec" | "bvec" | "cvec")] => {
                self.edges[usize::from(edge.as_bytes()[0] - b'a')] =
                    [x, y, z].map(|text| text.to_string()).into();
            }
            _ => {}
        }
        Ok(())
    }

    fn sides(self) -> Result<Vec<Side>, Error> {
        let edges: Vec<_> = self.edges.iter().flatten().map(String::as_str).collect();
        if edges.is_empty() {
            return Ok(self.sides.into_iter().map_while(|side| side).collect());
        }
        let origin: Vec<_> = self.origin.iter().map(String::as_str).chain(["0"; 3]).collect();
        cell(&edges, &origin, "triclinic, with avec, bvec and cvec")
    }

    /// The count of atoms, if they are spheres. `lines` is at the title of their section.
    fn spheres(&self, lines: &Lines) -> Result<usize, Error> {
        let style = lines.text().split_once('#').and_then(|(_, hint)| hint.split_whitespace().next());
        match style.map(str::to_lowercase).as_deref() {
            Some("sphere" | "granular") => {}
            // Spheres have masses of their own, so LAMMPS refuses Masses with them.
            None if !self.has_masses => {}
            _ => {
                return Err(lines.fault(
                    "the atoms are of a style with no diameters: write the data with atom_style sphere, \
                     whose section starts with \"Atoms # sphere\"",
                ));
            }
        }
        self.count
            .ok_or_else(|| lines.fault("the count is missing: put a title first, then a line \"N atoms\""))
    }
}

/// The counts of values that a section's rows may have, and what they are.
type Row = ([usize; 2], &'static str);
const ATOM_ROW: Row = ([7, 10], "id type diameter density x y z, and perhaps three image flags");
const VELOCITY_ROW: Row = ([4, 7], "id vx vy vz, and perhaps wx wy wz");

/// Shows `each` the `count` rows of a section, without their IDs, which it returns.
fn rows(
    lines: &mut Lines,
    count: usize,
    (widths, meaning): Row,
    mut each: impl FnMut(usize, &[&str]) -> Result<(), Error>,
) -> Result<Vec<u64>, Error> {
    let mut ids = Vec::new();
    for found in 0..count {
        lines.next_ball(found, count)?;
        let words = lines.words();
        let id = words.first().and_then(|id| id.parse().ok()).filter(|_| widths.contains(&words.len()));
        ids.push(id.ok_or_else(|| {
            let text = quoted(lines.text());
            lines
                .fault(format!("row {} of {count} is {text}, but atom_style sphere has {meaning}", found + 1))
        })?);
        each(lines.number, &words[1..])?;
    }
    Ok(ids)
}

/// Puts `fields` in the order of their rows' `ids`, and returns those in order.
fn sort(particles: &mut Particles, fields: &[Field], ids: &[u64]) -> Result<Vec<u64>, Error> {
    let mut order: Vec<_> = (0..ids.len()).collect();
    order.sort_by_key(|&row| ids[row]);
    let sorted: Vec<_> = order.iter().map(|&row| ids[row]).collect();
    // A system without IDs has 0 for all.
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1] && pair[0] != 0) {
        return Err(Error::input(format!("two rows of one section have the ID {}: renumber one", pair[0])));
    }
    if sorted != ids {
        particles.reorder(fields, &order);
    }
    Ok(sorted)
}
