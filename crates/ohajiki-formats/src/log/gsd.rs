//! Writes a GSD file of version 2 whose frames all have the same chunks.
//!
//! A frame's data reaches the file before its index entries do, so a crash leaves whole frames. The index
//! moves to the file's end when it is full, which makes the layout a function of the frames alone.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use ohajiki_run::Mark;
use ohajiki_scene::gsd::{ENTRY_BYTES, Entry, GsdReader, HEADER_BYTES, MAGIC, NAME_BYTES, read_at};

use super::file::{committed, goes_on_with, verified};
use crate::checksum::Checksum;

/// The start of the header, up to where it stops saying where the index is.
const POINTER_END: u64 = 24;
/// The frames that the first index has room for. Each later one has twice as many.
const FIRST_FRAMES: u64 = 16;

/// The values of one chunk.
pub(crate) struct Array {
    code: u8,
    columns: u32,
    bytes: Vec<u8>,
}

impl Array {
    /// Rows of `columns` values of the type `code`, each as its little-endian bytes.
    pub fn new<const N: usize>(code: u8, columns: usize, values: impl IntoIterator<Item = [u8; N]>) -> Self {
        Self { code, columns: columns as u32, bytes: values.into_iter().flatten().collect() }
    }
}

pub(crate) struct GsdWriter {
    file: File,
    /// The count of chunks in a frame.
    chunks: u64,
    pub frames: u64,
    /// Where the index is, and where the latest frame starts and ends.
    index: u64,
    start: u64,
    end: u64,
    /// The checksum of what never changes once it is written: the header, the names, and each frame's chunks.
    sum: Checksum,
    /// Whether frames follow a mark that was made before any. They are left alone until the first is found to be ours.
    is_in_doubt: bool,
}

/// The frames that the index of a file with so many `frames` has room for.
fn capacity(frames: u64) -> u64 {
    frames.next_power_of_two().max(FIRST_FRAMES)
}

impl GsdWriter {
    /// Starts a file in HOOMD-blue's schema, whose chunks have these `names`.
    pub fn create(path: &Path, names: &[&str]) -> io::Result<Self> {
        let padded = |text: &str, length: u64| {
            text.bytes().chain(std::iter::repeat(0)).take(length as usize).collect()
        };
        let list = names.join("\0");
        let units = list.len() as u64 / NAME_BYTES + 2;
        let (index, entries) = (HEADER_BYTES + units * NAME_BYTES, FIRST_FRAMES * names.len() as u64);
        let (schema_version, file_version) = (0x1_0004u32, 0x2_0000u32);
        let parts: [Vec<u8>; 6] = [
            [MAGIC, index, entries, HEADER_BYTES, units].map(u64::to_le_bytes).concat(),
            [schema_version, file_version].map(u32::to_le_bytes).concat(),
            padded(concat!("ohajiki ", env!("CARGO_PKG_VERSION")), 64),
            padded("hoomd", 64 + 80),
            padded(&list, units * NAME_BYTES),
            padded("", entries * ENTRY_BYTES),
        ];
        let mut file = File::options().read(true).write(true).create(true).truncate(true).open(path)?;
        let (bytes, mut sum) = (parts.concat(), Checksum::default());
        file.write_all(&bytes)?;
        sum.add(&bytes[POINTER_END as usize..index as usize]);
        let end = index + entries * ENTRY_BYTES;
        Ok(Self {
            file,
            chunks: names.len() as u64,
            frames: 0,
            index,
            start: end,
            end,
            sum,
            is_in_doubt: false,
        })
    }

    /// Cuts a file back to what it was when [`commit`](Self::commit) gave this `mark`. Any other is left as it is.
    pub fn reopen(path: &Path, names: &[&str], mark: &Mark) -> io::Result<Option<Self>> {
        let reader = File::open(path).and_then(|file| GsdReader::new(Box::new(file)));
        let Ok(GsdReader { mut index, .. }) = reader else { return Ok(None) };
        let (end, has_frames) = (mark.length, !index.is_empty());
        index.retain(|entry| entry.location.saturating_add(entry.bytes()) <= end);
        let starts: Vec<_> = index.chunks_exact(names.len()).map(|frame| frame[0].location).collect();
        let (chunks, frames) = (names.len() as u64, starts.len() as u64);
        // An index stands just before the first frame that needed it.
        let index_for = |room: u64| {
            let first = starts.get(if room == FIRST_FRAMES { 0 } else { room as usize / 2 });
            first.unwrap_or(&end).saturating_sub(room * chunks * ENTRY_BYTES)
        };
        let (file, start) =
            (File::options().read(true).write(true).open(path)?, *starts.last().unwrap_or(&end));
        let read = |sum: &mut Checksum| {
            sum.add_part(&file, POINTER_END..index_for(FIRST_FRAMES))?;
            index.iter().try_for_each(|entry| {
                sum.add(&entry.encode());
                sum.add_part(&file, entry.location..entry.location + entry.bytes())
            })
        };
        let Some(sum) = verified(&file, mark, tail_sum(&file, start, end), read) else { return Ok(None) };
        let (index, is_in_doubt) = (index_for(capacity(frames)), frames == 0 && has_frames);
        let mut writer = Self { file, chunks, frames, index, start, end, sum, is_in_doubt };
        if !is_in_doubt {
            writer.cut_back()?;
        }
        Ok(Some(writer))
    }

    /// Drops whatever the file holds beyond this writer's frames.
    fn cut_back(&mut self) -> io::Result<()> {
        let (room, frame_bytes) = (capacity(self.frames), self.chunks * ENTRY_BYTES);
        let unused = vec![0; ((room - self.frames) * frame_bytes) as usize];
        self.write_at(self.index + self.frames * frame_bytes, &unused)?;
        self.point_at_index(room)?;
        self.is_in_doubt = false;
        self.file.set_len(self.end)
    }

    fn write_at(&mut self, location: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(location))?;
        self.file.write_all(bytes)
    }

    fn point_at_index(&mut self, frames: u64) -> io::Result<()> {
        self.write_at(8, &[self.index, frames * self.chunks].map(u64::to_le_bytes).concat())
    }

    /// Adds a frame with one array for each name, unless that shows the file to be another run's. Says whether it did.
    pub fn add(&mut self, arrays: &[Array]) -> io::Result<bool> {
        if self.is_in_doubt {
            let bytes: Vec<_> = arrays.iter().flat_map(|array| array.bytes.iter().copied()).collect();
            if !goes_on_with(&self.file, self.end, &bytes)? {
                return Ok(false);
            }
            self.cut_back()?;
        }
        let used = self.frames * self.chunks * ENTRY_BYTES;
        if self.frames == capacity(self.frames) {
            let mut index = read_at(&self.file, self.index, used)?;
            index.resize(2 * index.len(), 0);
            self.write_at(self.end, &index)?;
            (self.index, self.end) = (self.end, self.end + 2 * used);
            self.point_at_index(2 * self.frames)?;
        }
        let (mut entries, mut location, mut sum) = (Vec::new(), self.end, self.sum.clone());
        for (name, &Array { code, columns, ref bytes }) in (0..).zip(arrays) {
            let mut entry = Entry { frame: self.frames, rows: 1, location, columns, name, code };
            entry.rows = bytes.len() as u64 / entry.bytes();
            entries.extend(entry.encode());
            self.write_at(location, bytes)?;
            sum.add(&entry.encode());
            sum.add(bytes);
            location += bytes.len() as u64;
        }
        self.write_at(self.index + used, &entries)?;
        (self.start, self.end, self.frames, self.sum) = (self.end, location, self.frames + 1, sum);
        Ok(true)
    }

    /// Puts everything on the disk, and says how far the file has come.
    pub fn commit(&mut self) -> io::Result<Mark> {
        committed(&self.file, self.end, &self.sum, tail_sum(&self.file, self.start, self.end)?)
    }
}

/// A checksum of the first bytes of the latest frame, which lies from `start` to `end`.
fn tail_sum(file: &File, start: u64, end: u64) -> io::Result<u32> {
    Ok(crc32fast::hash(&read_at(file, start, (end - start).min(4096))?))
}
