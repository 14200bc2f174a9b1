//! Checksums, which tell a file that a run wrote from any other.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use crc32fast::Hasher;

/// Takes bytes, and keeps only their CRC-32.
#[derive(Clone, Default)]
pub(crate) struct Checksum(Hasher);

impl Checksum {
    /// Goes on from bytes whose checksum was `sum`.
    pub fn after(sum: u32) -> Self {
        Self(Hasher::new_with_initial(sum))
    }

    pub fn of_file(path: &Path) -> io::Result<u32> {
        let mut sum = Self::default();
        io::copy(&mut File::open(path)?, &mut sum).map(|_| sum.value())
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Adds a `part` of `file`, which must be there in full.
    pub fn add_part(&mut self, mut file: &File, part: Range<u64>) -> io::Result<()> {
        let length = part.end.saturating_sub(file.seek(SeekFrom::Start(part.start))?);
        if io::copy(&mut file.take(length), self)? < length {
            Err(io::ErrorKind::UnexpectedEof.into())
        } else {
            Ok(())
        }
    }

    pub fn value(&self) -> u32 {
        self.0.clone().finalize()
    }
}

impl Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
