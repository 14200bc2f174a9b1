//! Tables with a header row, as spreadsheets, data frames and `--trajectory` save them.

use std::collections::HashSet;
use std::io::Read;

use csv::{ReaderBuilder, StringRecord};
use ohajiki::Color;

use super::lines::{LONGEST, decoded};
use super::particles::{Field, Particles};
use super::{Frames, quoted, unreadable};
use crate::Error;
use crate::input::Input;

const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// A blank row that is put after the file. It ends the last line, and only an open quote takes it in.
const END: &str = "\n\u{c}";
/// What a row that adds up the others is called.
const TOTALS: [&str; 5] = ["total", "totals", "grand total", "sum", "合計"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value(Field),
    Color,
    /// Rows that follow each other with one value here are a frame.
    Time,
}

/// The headings of each role, in lower case and without marks.
const HEADINGS: &[(Role, &[&str])] = &[
    (Role::Value(Field::X), &["x", "posx", "xpos", "positionx", "xposition"]),
    (Role::Value(Field::Y), &["y", "posy", "ypos", "positiony", "yposition"]),
    (Role::Value(Field::Z), &["z", "posz", "zpos", "positionz", "zposition"]),
    (Role::Value(Field::Vx), &["vx", "velx", "xvel", "velocityx", "xvelocity"]),
    (Role::Value(Field::Vy), &["vy", "vely", "yvel", "velocityy", "yvelocity"]),
    (Role::Value(Field::Vz), &["vz", "velz", "zvel", "velocityz", "zvelocity"]),
    (Role::Value(Field::Radius), &["radius", "radii", "r"]),
    (Role::Value(Field::Diameter), &["diameter", "diameters"]),
    (Role::Value(Field::Mass), &["mass", "masses", "m"]),
    (Role::Value(Field::Name), &["name"]),
    (Role::Color, &["color", "colour"]),
    (Role::Time, &["time", "t", "frame"]),
];

pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    // The file is read once, since it may be a pipe.
    let (mut text, mut start) = (decoded(input)?, Vec::new());
    text.by_ref().take(LONGEST as u64).read_to_end(&mut start).map_err(unreadable)?;
    let (separator, header) = find_header(&start)?;
    let columns = Columns::new(&header).map_err(|error| error.at_line(header.line))?;
    let mut rows = Rows::new(start.chain(text).chain(END.as_bytes()), separator);
    let (mut particles, mut time) = (Particles::default(), String::new());
    while frames.wants_more() && rows.step()? {
        if rows.record.as_slice().ends_with(END) {
            let start = rows.line() + 1 - rows.record.as_slice().matches('\n').count();
            return Err(Error::input("a quote is never closed: close it, or remove it").at_line(start));
        }
        let (cells, line) = (rows.cells(), rows.line());
        let is_void = cells.iter().all(|cell| cell.is_empty()) || cells[0].starts_with("# ");
        if line <= header.line || is_void || cells == header.cells {
            continue;
        }
        if let Some(now) = columns.find(Role::Time).and_then(|k| cells.get(k)).filter(|now| **now != time) {
            if particles.len() > 0 && !now.is_empty() {
                frames.offer(std::mem::take(&mut particles))?;
            }
            time = now.to_string();
        }
        columns.add(&cells, line, separator, &mut particles).map_err(|error| error.at_line(line))?;
    }
    // A table does not say how long a frame is, so a run that was killed can leave part of one.
    if let Some(before) =
        frames.kept.as_ref().filter(|kept| frames.wanted == -1 && kept.len() > particles.len())
    {
        let (now, before, frame) = (particles.len(), before.len(), frames.seen);
        return Err(Error::input(format!(
            "the file ends after {now} of {before} balls: if that is all of them, set import.frame = {frame}"
        )));
    }
    if particles.len() > 0 && frames.wants_more() { frames.offer(particles) } else { Ok(()) }
}

struct Rows<R> {
    reader: csv::Reader<R>,
    record: StringRecord,
    separator: u8,
}

impl<R: Read> Rows<R> {
    fn new(text: R, separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        Self { reader: builder.from_reader(text), record: StringRecord::new(), separator }
    }

    fn step(&mut self) -> Result<bool, Error> {
        self.reader.read_record(&mut self.record).map_err(|error| unreadable(error).at_line(self.line() + 1))
    }

    fn cells(&self) -> Vec<&str> {
        let cells = self.record.iter().map(|cell| cell.trim().trim_matches('"'));
        cells.filter(|cell| self.separator != b' ' || !(cell.is_empty() || *cell == "#")).collect()
    }

    /// The line on which the row ends.
    fn line(&self) -> usize {
        self.reader.position().line() as usize - 1
    }
}

struct Header {
    cells: Vec<String>,
    line: usize,
}

/// The first row that one of the separators splits into headings for x and y.
fn find_header(start: &[u8]) -> Result<(u8, Header), Error> {
    let start = String::from_utf8_lossy(start) + END;
    for separator in SEPARATORS {
        let mut rows = Rows::new(start.as_bytes(), separator);
        for _ in 0..1000 {
            if !rows.step()? {
                break;
            }
            let cells = rows.cells();
            let roles: Vec<_> = cells.iter().filter_map(|cell| role(&heading(cell).0)).collect();
            if [Field::X, Field::Y].iter().all(|&field| roles.contains(&Role::Value(field))) {
                let cells = cells.into_iter().map(String::from).collect();
                return Ok((separator, Header { cells, line: rows.line() }));
            }
        }
    }
    Err(Error::input("no row names the columns x and y: add a header such as x,y,vx,vy,radius,mass"))
}

/// A heading's letters in lower case, and its unit: `Position X [mm]` gives `positionx` and `mm`.
fn heading(cell: &str) -> (String, &str) {
    let (name, unit) = cell.split_once(['(', '[']).unwrap_or((cell, ""));
    (name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""), unit.trim_end_matches([')', ']']))
}

fn role(heading: &str) -> Option<Role> {
    HEADINGS.iter().find(|(_, names)| names.contains(&heading)).map(|(role, _)| *role)
}

/// Where each role is in a row.
struct Columns {
    roles: Vec<(Role, usize)>,
    width: usize,
}

impl Columns {
    fn new(header: &Header) -> Result<Self, Error> {
        let headings: Vec<_> = header.cells.iter().map(|cell| heading(cell)).collect();
        let names: HashSet<_> = headings.iter().map(|(name, _)| name.as_str()).collect();
        let has = |name: &str| names.contains(name);
        let mut columns = Self { roles: Vec::new(), width: header.cells.len() };
        let mut length_unit = None;
        for (k, (name, unit)) in headings.iter().enumerate() {
            let cell = quoted(&header.cells[k]);
            match role(name) {
                // Beside g and b, r is red.
                Some(_) if name == "r" && (has("radius") || has("g") && has("b")) => continue,
                Some(Role::Time) if columns.find(Role::Time).is_some() => continue,
                Some(role) if columns.find(role).is_some() => {
                    return Err(Error::input(format!(
                        "the column {cell} repeats an earlier one: remove one"
                    )));
                }
                Some(role) => columns.roles.push((role, k)),
                None => columns.check_spelling(name, &cell, has)?,
            }
            let is_length =
                |field| matches!(field, Field::X | Field::Y | Field::Z | Field::Radius | Field::Diameter);
            if matches!(role(name), Some(Role::Value(field)) if is_length(field))
                && !unit.is_empty()
                && !length_unit.get_or_insert(unit).eq_ignore_ascii_case(unit)
            {
                return Err(Error::input(format!(
                    "the column {cell} has another unit than x: use one for all"
                )));
            }
        }
        Ok(columns)
    }

    /// Refuses an unknown heading that is one slip away from a value's, which would silently get its default.
    fn check_spelling(&self, name: &str, cell: &str, has: impl Fn(&str) -> bool) -> Result<(), Error> {
        let mut near = ["radius", "diameter", "mass"].into_iter().filter(|known| !has(known));
        match near.find(|known| strsim::damerau_levenshtein(name, known) == 1) {
            Some(known) => {
                Err(Error::input(format!("the column {cell} is not known: did you mean {known}?")))
            }
            None => Ok(()),
        }
    }

    fn find(&self, wanted: Role) -> Option<usize> {
        self.roles.iter().find(|(role, _)| *role == wanted).map(|(_, k)| *k)
    }

    fn add(
        &self,
        cells: &[&str],
        line: usize,
        separator: u8,
        particles: &mut Particles,
    ) -> Result<(), Error> {
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |k| k + 1);
        if used > self.width || self.roles.iter().any(|(_, k)| *k >= cells.len()) {
            let (width, commas) = (self.width, used > self.width && separator == b',');
            let remedy =
                if commas { "write decimals with a point" } else { "give it a cell for each column" };
            return Err(Error::input(format!(
                "the row has {used} cells, but the header has {width}: {remedy}"
            )));
        }
        if let Some(cell) =
            cells.iter().find(|cell| TOTALS.iter().any(|word| cell.eq_ignore_ascii_case(word)))
        {
            return Err(Error::input(format!(
                "a row marked {} is no ball: remove it, or rename it",
                quoted(cell)
            )));
        }
        let values = self.roles.iter().filter_map(|&(role, k)| match role {
            Role::Value(field) => Some((field, cells[k])),
            _ => None,
        });
        // Spreadsheets part cells with semicolons just where the comma is taken.
        particles.marks.comma_is_decimal |= separator == b';';
        particles.push(Some(line), values)?;
        if let Some(cell) = self.find(Role::Color).map(|k| cells[k]) {
            let fault = |_| Error::input(format!("{} is no CSS colour: try \"crimson\"", quoted(cell)));
            let color = (!cell.is_empty()).then(|| csscolorparser::parse(cell)).transpose().map_err(fault)?;
            particles.colors.push(color.map(|color| Color(color.to_rgba8())));
        }
        Ok(())
    }
}
