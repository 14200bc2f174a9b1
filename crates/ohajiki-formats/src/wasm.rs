//! What a plan needs in WebAssembly, which has no clock and no files.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

#[allow(unsafe_code)]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// JavaScript's `performance.now()`, in milliseconds.
    safe fn now() -> f64;
}

/// The time since some fixed moment, on a clock that never goes back.
pub fn system_clock() -> Duration {
    Duration::from_secs_f64(now() / 1000.0)
}

/// A file that can never be opened, like those of `std::fs` here.
pub(crate) enum AtomicWriteFile {}

impl AtomicWriteFile {
    pub fn open(_: PathBuf) -> io::Result<Self> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn commit(self) -> io::Result<()> {
        match self {}
    }

    pub fn discard(self) -> io::Result<()> {
        match self {}
    }
}

impl Write for AtomicWriteFile {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        match *self {}
    }

    fn flush(&mut self) -> io::Result<()> {
        match *self {}
    }
}
