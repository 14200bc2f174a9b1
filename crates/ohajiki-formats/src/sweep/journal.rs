//! The rows of a sweep so far, kept on disk as they come so that the sweep can go on after a stop.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ohajiki_scene::Error;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::output;
use crate::row::Row;

/// One line of the file.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    /// The fingerprint of the sweep, which comes first.
    Sweep(u32),
    Begun(usize),
    Finished(usize, Vec<(String, Box<RawValue>)>),
}

pub(super) struct Journal(Mutex<Contents>);

struct Contents {
    rows: Vec<Option<Row>>,
    begun: Vec<bool>,
    file: Option<(PathBuf, File)>,
    failure: Option<Error>,
}

impl Journal {
    /// Without a `path`, it is kept in memory alone.
    pub fn open(path: Option<&Path>, fingerprint: u32, points: usize) -> Result<Self, Error> {
        let mut contents =
            Contents { rows: vec![None; points], begun: vec![false; points], file: None, failure: None };
        if let Some(path) = path {
            let (file, lines) = whole_lines(path).map_err(|error| Error::output(path, error))?;
            let mut entries = serde_json::Deserializer::from_slice(&lines).into_iter::<Entry>();
            contents.file = Some((path.into(), file));
            match entries.next() {
                None => contents.write(&Entry::Sweep(fingerprint)),
                Some(Ok(Entry::Sweep(stored))) if stored == fingerprint => {}
                _ => {
                    let cause = "this is left from an unfinished sweep with another scene or other options";
                    let message =
                        format!("{cause}: finish that one, remove this file, or choose another output");
                    return Err(Error::input(message).in_file(path.display()));
                }
            }
            for entry in entries.map_while(Result::ok) {
                match entry {
                    Entry::Begun(point) if point < points => contents.begun[point] = true,
                    Entry::Finished(point, cells) if point < points => {
                        contents.rows[point] = Some(Row::new(cells))
                    }
                    _ => {}
                }
            }
        }
        contents.failure.take().map_or(Ok(Self(Mutex::new(contents))), Err)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_row(&self, point: usize) -> bool {
        self.contents().rows[point].is_some()
    }

    pub fn has_begun(&self, point: usize) -> bool {
        self.contents().begun[point]
    }

    pub fn begin(&self, point: usize) {
        let mut contents = self.contents();
        if !std::mem::replace(&mut contents.begun[point], true) {
            contents.write(&Entry::Begun(point));
        }
    }

    /// A failure is not written down, so that its point is tried again.
    pub fn finish(&self, point: usize, row: Row) {
        let mut contents = self.contents();
        if row.exit_status() == 0 {
            contents.write(&Entry::Finished(point, row.cells.clone()));
        }
        contents.rows[point] = Some(row);
    }

    /// The rows that are finished. If all are, it no longer matters whether the file kept up.
    pub fn into_rows(self) -> Result<Vec<Row>, Error> {
        let Contents { rows, failure, .. } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        match failure.filter(|_| rows.iter().any(Option::is_none)) {
            Some(error) => Err(error),
            None => Ok(rows.into_iter().flatten().collect()),
        }
    }
}

impl Contents {
    fn write(&mut self, entry: &Entry) {
        let Some((path, file)) = self.file.as_mut().filter(|_| self.failure.is_none()) else { return };
        let line = serde_json::to_string(entry).map_err(io::Error::from);
        let outcome = line.and_then(|line| file.write_all((line + "\n").as_bytes()));
        self.failure = outcome.err().map(|error| Error::output(path, error));
    }
}

/// Opens the file to add to, less any line that a crash left unfinished.
fn whole_lines(path: &Path) -> io::Result<(File, Vec<u8>)> {
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1));
    output::cut(&file, bytes.len() as u64)?;
    Ok((file, bytes))
}
