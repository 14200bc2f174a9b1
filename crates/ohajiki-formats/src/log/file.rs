//! A file that grows by whole records, and can be taken up again where a checkpoint left it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use ohajiki_scene::Error;

use super::Mark;
use crate::output;

/// How many bytes are gathered before they are written.
const BATCH: usize = 1 << 16;
/// How many of a log's last bytes identify it.
const TAIL: u64 = 4096;

pub(crate) struct LogFile {
    path: PathBuf,
    sink: Sink,
    /// The bytes in the file, all of them in whole records.
    length: u64,
    /// Records that are still to be written. Call [`end_record`](Self::end_record) after adding each.
    pub pending: Vec<u8>,
}

enum Sink {
    File(File),
    Stream(Box<dyn Write + Send>),
}

impl LogFile {
    /// Starts the file afresh or, with a `mark`, cuts it back to what it was then.
    pub fn open(path: &Path, mark: Option<&Mark>) -> Result<Self, Error> {
        let failed = |error| Error::output(path, error);
        let (sink, length) = match (output::open_stream(path).map_err(failed)?, mark) {
            (Some(stream), _) => (Sink::Stream(stream), 0),
            (None, None) => {
                let file = File::options().read(true).write(true).create(true).truncate(true).open(path);
                (Sink::File(file.map_err(failed)?), 0)
            }
            (None, Some(mark)) => {
                let file = File::options().read(true).write(true).open(path).ok();
                let is_intact =
                    |file: &File| tail_sum(file, mark.length).is_ok_and(|sum| sum == mark.tail_sum);
                let file = file.filter(is_intact).ok_or_else(|| changed(path))?;
                file.set_len(mark.length).map_err(failed)?;
                (Sink::File(file), mark.length)
            }
        };
        Ok(Self { path: path.into(), sink, length, pending: Vec::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0 && self.pending.is_empty()
    }

    pub fn end_record(&mut self) -> Result<(), Error> {
        if self.pending.len() < BATCH { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        let outcome = match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(&self.pending).and_then(|()| stream.flush()),
            // A disk that fills up takes part of a record, which has to go again.
            Sink::File(file) => {
                file.write_all(&self.pending).inspect_err(|_| drop(file.set_len(self.length)))
            }
        };
        let written = self.pending.len() as u64;
        self.pending.clear();
        outcome.map(|()| self.length += written).map_err(|error| Error::output(&self.path, error))
    }

    /// Puts everything on the disk, and says how far the file has come.
    pub fn commit(&mut self) -> Result<Mark, Error> {
        self.flush()?;
        let tail_sum = match &self.sink {
            Sink::Stream(_) => Ok(0),
            Sink::File(file) => file.sync_data().and_then(|()| tail_sum(file, self.length)),
        };
        let tail_sum = tail_sum.map_err(|error| Error::output(&self.path, error))?;
        Ok(Mark { length: self.length, tail_sum, ..Mark::default() })
    }
}

/// Refuses to go on with a log that is not the one that the run wrote.
pub(super) fn changed(path: &Path) -> Error {
    let cause = "this log is missing, or has changed since the run wrote it";
    Error::input(format!("{cause}: put it back, or name a new file for the rest")).in_file(path.display())
}

/// A checksum of the bytes before `length`, where it leaves the file's cursor.
fn tail_sum(mut file: &File, length: u64) -> io::Result<u32> {
    let mut tail = vec![0; length.min(TAIL) as usize];
    file.seek(SeekFrom::Start(length - tail.len() as u64))?;
    file.read_exact(&mut tail)?;
    Ok(crc32fast::hash(&tail))
}
