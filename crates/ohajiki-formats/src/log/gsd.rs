//! Writes a GSD file of version 2 whose frames all have the same chunks.
//!
//! A frame's data reaches the file before its index entries do, so a crash leaves whole frames. The index
//! moves to the file's end when it is full, which makes the layout a function of the frames alone.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use ohajiki_scene::gsd::{ENTRY_BYTES, Entry, GsdReader, HEADER_BYTES, MAGIC, NAME_BYTES, read_at};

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
        file.write_all(&parts.concat())?;
        let end = index + entries * ENTRY_BYTES;
        Ok(Self { file, chunks: names.len() as u64, frames: 0, index, start: end, end })
    }

    /// Cuts a file back to what it was when [`commit`](Self::commit) gave this `length` and `sum`.
    /// Any other file is left as it is.
    pub fn reopen(path: &Path, names: &[&str], length: u64, sum: u32) -> io::Result<Option<Self>> {
        let Ok(GsdReader { mut index, .. }) =
            File::open(path).and_then(|file| GsdReader::new(Box::new(file)))
        else {
            return Ok(None);
        };
        index.retain(|entry| entry.location.saturating_add(entry.bytes()) <= length);
        let firsts: Vec<_> = index.chunks_exact(names.len()).map(|frame| frame[0].location).collect();
        let Some(&start) = firsts.last() else {
            return (sum == 0).then(|| Self::create(path, names)).transpose();
        };
        let (chunks, frames) = (names.len() as u64, firsts.len() as u64);
        // An index stands just before the first frame that needed it.
        let room = capacity(frames);
        let first = firsts[if room == FIRST_FRAMES { 0 } else { room as usize / 2 }];
        let location = first.saturating_sub(room * chunks * ENTRY_BYTES);
        let file = File::options().read(true).write(true).open(path)?;
        let mut writer = Self { file, chunks, frames, index: location, start, end: length };
        if writer.sum().ok() != Some(sum) {
            return Ok(None);
        }
        let unused = vec![0; ((room - frames) * chunks * ENTRY_BYTES) as usize];
        writer.write_at(location + frames * chunks * ENTRY_BYTES, &unused)?;
        writer.point_at_index(room)?;
        writer.file.set_len(length)?;
        Ok(Some(writer))
    }

    fn write_at(&mut self, location: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(location))?;
        self.file.write_all(bytes)
    }

    fn point_at_index(&mut self, frames: u64) -> io::Result<()> {
        self.write_at(8, &[self.index, frames * self.chunks].map(u64::to_le_bytes).concat())
    }

    /// Adds a frame with one array for each name.
    pub fn add(&mut self, arrays: &[Array]) -> io::Result<()> {
        let used = self.frames * self.chunks * ENTRY_BYTES;
        if self.frames == capacity(self.frames) {
            let mut index = read_at(&self.file, self.index, used)?;
            index.resize(2 * index.len(), 0);
            self.write_at(self.end, &index)?;
            (self.index, self.end) = (self.end, self.end + 2 * used);
            self.point_at_index(2 * self.frames)?;
        }
        let (mut entries, mut location) = (Vec::new(), self.end);
        for (name, &Array { code, columns, ref bytes }) in (0..).zip(arrays) {
            let mut entry = Entry { frame: self.frames, rows: 1, location, columns, name, code };
            entry.rows = bytes.len() as u64 / entry.bytes();
            entries.extend(entry.encode());
            self.write_at(location, bytes)?;
            location += bytes.len() as u64;
        }
        self.write_at(self.index + used, &entries)?;
        (self.start, self.end, self.frames) = (self.end, location, self.frames + 1);
        Ok(())
    }

    /// A checksum of the start of the latest frame.
    fn sum(&self) -> io::Result<u32> {
        Ok(crc32fast::hash(&read_at(&self.file, self.start, (self.end - self.start).min(4096))?))
    }

    /// Puts everything on the disk. Returns the file's length, and a checksum that identifies it.
    pub fn commit(&mut self) -> io::Result<(u64, u32)> {
        self.file.sync_data()?;
        Ok((self.end, self.sum()?))
    }
}
