//! The header and the rows of a table, whatever parts its cells.

use std::io::{Cursor, Read};

use csv::{ReaderBuilder, StringRecord};

use super::headings::{Role, name_and_unit, role};
use crate::error::Error;
use crate::import::lines::{LONGEST, decoded};
use crate::import::message::unreadable;
use crate::import::particles::Field;
use crate::input::Input;

const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// A blank row that is put after the file. It ends the last line, and only an open quote takes it in.
const END: &str = "\n\u{c}";

pub(super) struct Header {
    pub cells: Vec<String>,
    pub line: usize,
}

pub(super) struct Table {
    pub header: Header,
    rows: Rows<Box<dyn Read>>,
}

impl Table {
    pub fn open(input: &Input) -> Result<Self, Error> {
        let (mut text, mut start) = (decoded(input)?, Vec::new());
        text.by_ref().take(LONGEST as u64).read_to_end(&mut start).map_err(unreadable)?;
        let (separator, header) = find_header(&start)?;
        let whole: Box<dyn Read> = Box::new(Cursor::new(start).chain(text).chain(END.as_bytes()));
        Ok(Self { header, rows: Rows::new(whole, separator) })
    }

    pub fn separator(&self) -> u8 {
        self.rows.separator
    }

    /// Shows `visit` the cells and the line of each row under the header, but for blanks, comments and more headers.
    pub fn each_row(self, mut visit: impl FnMut(&[&str], usize) -> Result<(), Error>) -> Result<(), Error> {
        let Self { header, mut rows } = self;
        while rows.step()? {
            if rows.record.as_slice().ends_with(END) {
                let start = rows.line() + 1 - rows.record.as_slice().matches('\n').count();
                return Err(Error::input("a quote is never closed: close it, or remove it").at_line(start));
            }
            let (cells, line) = (rows.cells(), rows.line());
            let is_void = cells.iter().all(|cell| cell.is_empty()) || cells[0].starts_with("# ");
            if line > header.line && !is_void && cells != header.cells {
                visit(&cells, line)?;
            }
        }
        Ok(())
    }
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
            let roles: Vec<_> = cells.iter().filter_map(|cell| role(&name_and_unit(cell).0)).collect();
            if [Field::X, Field::Y].iter().all(|&field| roles.contains(&Role::Value(field))) {
                let cells = cells.into_iter().map(String::from).collect();
                return Ok((separator, Header { cells, line: rows.line() }));
            }
        }
    }
    Err(Error::input("no row names the columns x and y: add a header such as x,y,vx,vy,radius,mass"))
}
