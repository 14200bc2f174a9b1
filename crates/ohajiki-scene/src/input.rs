//! A file to import, which is on the disk or was handed over in memory.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;

/// An open file. Only binary formats seek, so text may come through a pipe.
pub trait Bytes: Read + Seek {}

impl<B: Read + Seek> Bytes for B {}

#[derive(Clone)]
pub(crate) struct Input {
    /// It tells the format, and names the file in messages.
    pub path: PathBuf,
    contents: Option<Arc<[u8]>>,
}

impl Input {
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), contents: None }
    }

    pub fn in_memory(name: &str, contents: impl Into<Arc<[u8]>>) -> Self {
        Self { path: name.into(), contents: Some(contents.into()) }
    }

    /// Whether it can be read only once.
    pub fn is_pipe(&self) -> bool {
        self.contents.is_none() && !self.path.is_file()
    }

    /// Opens it at its start.
    pub fn open(&self) -> io::Result<Box<dyn Bytes>> {
        Ok(match &self.contents {
            Some(contents) => Box::new(Cursor::new(contents.clone())),
            None => Box::new(File::open(&self.path)?),
        })
    }
}
