//! A text file, line by line.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::message::{quoted, unreadable};
use super::particles::within_limit;
use crate::error::Error;
use crate::input::{Bytes, Input};

/// The most bytes in one line.
pub(super) const LONGEST: usize = 1 << 20;
/// The most bytes of a pipe that are kept in memory.
const MOST_PIPED: u64 = 2 << 30;

/// The text of a file in UTF-8, with a line feed alone at the end of each line, so that lines can be counted.
pub(super) struct Text {
    bytes: DecodeReaderBytes<Box<dyn Bytes>, Vec<u8>>,
    previous: u8,
    /// The bytes of the present line so far.
    column: usize,
}

pub(super) fn decoded(input: &Input) -> Result<Text, Error> {
    let file = input.open().map_err(unreadable)?;
    let bytes =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file);
    Ok(Text { bytes, previous: 0, column: 0 })
}

/// The text of `input` in a form that can be opened again. What comes through a pipe is kept in memory for that.
pub(super) fn rereadable(input: &Input) -> Result<Input, Error> {
    if !input.is_pipe() {
        return Ok(input.clone());
    }
    let mut text = Vec::new();
    if decoded(input)?.take(MOST_PIPED + 1).read_to_end(&mut text).map_err(unreadable)? as u64 > MOST_PIPED {
        return Err(Error::input("more than 2 GiB comes through the pipe: save it as a file first"));
    }
    Ok(Input::in_memory(&input.path.to_string_lossy(), text))
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.bytes.read(buffer)?, 0);
            for k in 0..count {
                let (byte, previous) = (buffer[k], std::mem::replace(&mut self.previous, buffer[k]));
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                self.column = if buffer[kept] == b'\n' { 0 } else { self.column + 1 };
                if self.column > LONGEST {
                    return Err(io::Error::other("a line is longer than 1 MiB: give each ball its own"));
                }
                kept += usize::from((previous, byte) != (b'\r', b'\n'));
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

pub(super) struct Lines {
    reader: BufReader<Text>,
    line: String,
    /// The present line's number, from 1.
    pub number: usize,
}

impl Lines {
    pub fn open(input: &Input) -> Result<Self, Error> {
        Ok(Self { reader: BufReader::new(decoded(input)?), line: String::new(), number: 0 })
    }

    /// Moves on by one line, unless the file has ended.
    pub fn step(&mut self) -> Result<bool, Error> {
        self.line.clear();
        self.number += 1;
        Ok(self.reader.read_line(&mut self.line).map_err(|error| unreadable(error).at_line(self.number))? > 0)
    }

    /// Moves on to the next line that is neither blank nor a comment, unless the file has ended.
    pub fn next(&mut self) -> Result<bool, Error> {
        while self.step()? {
            if !self.is_blank_or_comment() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves on to the line of one more ball, of `count`, when `found` have been read.
    pub fn next_ball(&mut self, found: usize, count: usize) -> Result<(), Error> {
        if self.next()? {
            return Ok(());
        }
        let message =
            format!("the count is {count} balls, but the file ends after {found}: correct the count");
        Err(Error::input(message).at_line(self.number - 1))
    }

    pub fn is_blank_or_comment(&self) -> bool {
        self.text().is_empty() || self.text().starts_with('#')
    }

    pub fn text(&self) -> &str {
        self.line.trim()
    }

    /// The line's words, up to a comment.
    pub fn words(&self) -> Vec<&str> {
        self.line.split_whitespace().take_while(|word| !word.starts_with('#')).collect()
    }

    /// The count of balls that this line holds, when `earlier` frames have been read.
    pub fn count(&self, earlier: usize) -> Result<usize, Error> {
        let fault = || {
            let more = if earlier > 0 { "there are more balls than the count says, or " } else { "" };
            self.fault(format!(
                "{more}{} stands where the count of balls should be, alone",
                quoted(self.text())
            ))
        };
        // In .sph files, & marks the start of a frame.
        let ([word] | ["&", word]) = self.words()[..] else { return Err(fault()) };
        let count = word.trim_start_matches('&').parse().map_err(|_| fault())?;
        within_limit(count).map_err(|error| error.at_line(self.number))
    }

    pub fn fault(&self, message: impl Into<String>) -> Error {
        Error::input(message).at_line(self.number)
    }
}
