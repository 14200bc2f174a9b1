//! A file that grows by whole records, and can be taken up again where a checkpoint left it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use ohajiki_scene::Error;

use super::Mark;
use crate::checksum::Checksum;
use crate::output::{self, cut};

/// How many bytes are gathered before they are written.
const BATCH: usize = 1 << 16;
/// How many of a log's last bytes its `tail_sum` covers.
const TAIL: u64 = 4096;

pub(crate) struct LogFile {
    path: PathBuf,
    sink: Sink,
    /// The bytes in the file, all of them in whole records.
    length: u64,
    /// Their checksum.
    sum: Checksum,
    /// Whether more follows a mark that was made before any record. Nothing shows yet that this run wrote it, so
    /// it is left alone until the first record is found to be the same.
    is_in_doubt: bool,
    /// Records that are still to be written. Call [`end_record`](Self::end_record) after adding each.
    pub pending: Vec<u8>,
}

enum Sink {
    File(File),
    Stream(Box<dyn Write + Send>),
}

impl LogFile {
    /// Starts the file afresh with `header` or, with a `mark`, cuts it back to what it was then.
    pub fn open(path: &Path, mark: Option<&Mark>, header: Vec<u8>) -> Result<Self, Error> {
        let failed = |error| Error::output(path, error);
        let fresh = |sink| Self {
            path: path.into(),
            sink,
            length: 0,
            sum: Checksum::default(),
            is_in_doubt: false,
            pending: header.clone(),
        };
        if let Some(stream) = output::open_stream(path).map_err(failed)? {
            return Ok(fresh(Sink::Stream(stream)));
        }
        let Some(mark) = mark else {
            let file = File::options().read(true).write(true).create(true).truncate(true).open(path);
            return Ok(fresh(Sink::File(file.map_err(failed)?)));
        };
        let file = File::options().read(true).write(true).open(path).map_err(|_| changed(path))?;
        let sum =
            verified(&file, mark, tail_sum(&file, mark.length), |sum| sum.add_part(&file, 0..mark.length));
        let sum = sum.ok_or_else(|| changed(path))?;
        let is_in_doubt =
            mark.length <= header.len() as u64 && file.metadata().map_err(failed)?.len() > mark.length;
        if !is_in_doubt {
            cut(&file, mark.length).map_err(failed)?;
        }
        let pending = if mark.length == 0 { header } else { Vec::new() };
        Ok(Self { path: path.into(), sink: Sink::File(file), length: mark.length, sum, is_in_doubt, pending })
    }

    pub fn end_record(&mut self) -> Result<(), Error> {
        if let (true, Sink::File(file)) = (self.is_in_doubt, &self.sink) {
            let failed = |error| Error::output(&self.path, error);
            if !goes_on_with(file, self.length, &self.pending).map_err(failed)? {
                return Err(changed(&self.path));
            }
            cut(file, self.length).map_err(failed)?;
            self.is_in_doubt = false;
        }
        if self.pending.len() < BATCH { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        let outcome = match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(&self.pending).and_then(|()| stream.flush()),
            Sink::File(_) if self.is_in_doubt => return Ok(()),
            // A disk that fills up takes part of a record, which has to go again.
            Sink::File(file) => file.write_all(&self.pending).inspect_err(|_| drop(cut(file, self.length))),
        };
        if outcome.is_ok() {
            self.length += self.pending.len() as u64;
            self.sum.add(&self.pending);
        }
        self.pending.clear();
        outcome.map_err(|error| Error::output(&self.path, error))
    }

    /// Puts everything on the disk, and says how far the file has come.
    pub fn commit(&mut self) -> Result<Mark, Error> {
        self.flush()?;
        let Sink::File(file) = &self.sink else { return Ok(Mark::default()) };
        let mark = tail_sum(file, self.length).and_then(|tail| committed(file, self.length, &self.sum, tail));
        mark.map_err(|error| Error::output(&self.path, error))
    }
}

/// Puts `file` on the disk, and marks how far it has come.
pub(super) fn committed(file: &File, length: u64, sum: &Checksum, tail_sum: u32) -> io::Result<Mark> {
    file.sync_data()?;
    let modified = file.metadata()?.modified().ok();
    Ok(Mark { length, sum: Some(sum.value()), tail_sum, modified, ..Mark::default() })
}

/// The checksum of `file` up to `mark`, as `read` finds it, if the file is still what it was then.
pub(super) fn verified(
    file: &File,
    mark: &Mark,
    tail_sum: io::Result<u32>,
    read: impl FnOnce(&mut Checksum) -> io::Result<()>,
) -> Option<Checksum> {
    tail_sum.ok().filter(|&sum| sum == mark.tail_sum)?;
    // A script that drives a run in many short legs would otherwise read its whole log for each.
    if let (Some(sum), Some(modified)) = (mark.sum, mark.modified)
        && file.metadata().and_then(|found| found.modified()).is_ok_and(|found| found == modified)
    {
        return Some(Checksum::after(sum));
    }
    let mut sum = Checksum::default();
    read(&mut sum).ok()?;
    mark.sum.is_none_or(|stored| stored == sum.value()).then_some(sum)
}

/// Whether `file` has `bytes` at `location`, or as many of them as were written before a crash.
pub(super) fn goes_on_with(mut file: &File, location: u64, bytes: &[u8]) -> io::Result<bool> {
    let mut found = Vec::new();
    file.seek(SeekFrom::Start(location))?;
    file.take(bytes.len() as u64).read_to_end(&mut found)?;
    Ok(bytes.starts_with(&found))
}

/// Refuses to go on with a log that is not the one that the run wrote.
pub(super) fn changed(path: &Path) -> Error {
    let cause = "this log is missing, or has changed since the run wrote it";
    Error::input(format!("{cause}: put it back, or name a new file for the rest")).in_file(path.display())
}

/// A checksum of the bytes before `length`, where it leaves the file's cursor.
fn tail_sum(file: &File, length: u64) -> io::Result<u32> {
    let mut sum = Checksum::default();
    sum.add_part(file, length.saturating_sub(TAIL)..length).map(|()| sum.value())
}
