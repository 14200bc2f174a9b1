//! Parts of the messages that several readers give.

use crate::error::Error;

pub(super) const BONDS_IGNORED: &str = "its bonds are ignored, so each ball moves by itself";

pub(super) fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::input(format!("the file cannot be read: {error}"))
}

/// Some of a file's text, quoted for a message.
pub(super) fn quoted(text: &str) -> String {
    let end = text.floor_char_boundary(40);
    format!("{:?}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

/// A fault at a line of a text file, or in a binary file, which has none.
pub(super) fn fault_at(line: Option<usize>, message: impl Into<String>) -> Error {
    line.into_iter().fold(Error::input(message), Error::at_line)
}
