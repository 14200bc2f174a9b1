//! What can go wrong between a file and an answer.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::caller::Caller;

/// Why input was refused, or a run cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or an option is wrong.
    #[error(transparent)]
    Input(Box<InputError>),
    /// The balls cannot go on: they are wedged, for example.
    #[error(transparent)]
    Run(ohajiki::Error),
    /// A result could not be written.
    #[error("cannot write {}: {source}", path.display())]
    #[non_exhaustive]
    Output {
        /// Where it was to go.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The input was sound, but the work could not be finished. The text says why.
    #[error("{0}")]
    Failed(String),
    /// The caller asked to stop before there was any result.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Refuses some input. The `message` gives the cause and a remedy.
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(Box::new(InputError::new(message.into())))
    }

    /// The same, with a `message` that names the command's flags or subcommands. It must quote no text of the user's.
    #[doc(hidden)]
    pub fn naming_options(message: impl Into<String>) -> Self {
        Self::Input(Box::new(InputError { names_options: true, ..InputError::new(message.into()) }))
    }

    /// A failure to write to `path`.
    pub fn output(path: impl AsRef<Path>, source: impl Into<io::Error>) -> Self {
        Self::Output { path: path.as_ref().into(), source: source.into() }
    }

    /// Names the file, or the option, that is at fault, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        if let Self::Input(input) = &mut self {
            input.file.get_or_insert_with(|| file.to_string());
        }
        self
    }

    /// Names the option that is at fault as the command takes it, such as `--until 5`, unless a place is named already.
    #[doc(hidden)]
    pub fn in_option(mut self, option: impl fmt::Display) -> Self {
        if let Self::Input(input) = &mut self
            && input.file.is_none()
        {
            (input.file, input.is_in_option) = (Some(option.to_string()), true);
        }
        self
    }

    /// Names each option as `caller` does.
    #[doc(hidden)]
    pub fn for_caller(mut self, caller: Caller) -> Self {
        if let Self::Input(input) = &mut self {
            if std::mem::take(&mut input.is_in_option) {
                input.file = input.file.as_ref().map(|option| caller.option(option));
            }
            if std::mem::take(&mut input.names_options) {
                input.message = caller.sentence(&input.message);
            }
        }
        self
    }

    /// Names the line that is at fault, counted from 1, unless one is named already.
    #[doc(hidden)]
    pub fn at_line(mut self, line: usize) -> Self {
        if let Self::Input(input) = &mut self {
            input.line.get_or_insert(line);
        }
        self
    }

    /// Shows the bytes `span` of a file's `text` as the place at fault, unless a file is named already.
    pub(crate) fn at_span(mut self, file: &str, text: &str, span: Range<usize>) -> Self {
        if let Self::Input(input) = &mut self
            && input.file.is_none()
        {
            let from = text.floor_char_boundary(span.start);
            let line = text[..from].matches('\n').count() + 1;
            (input.file, input.line) = (Some(file.into()), Some(line));
            input.excerpt = Some(excerpt(text, from..span.end, line));
        }
        self
    }

    /// The line of the input that is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        if let Self::Input(input) = self { input.line } else { None }
    }

    /// The cause and the remedy on one line, without their place.
    pub fn cause(&self) -> String {
        if let Self::Input(input) = self { input.message.clone() } else { self.to_string() }
    }

    /// What the program exits with: 2 for wrong input, 130 when interrupted, and otherwise 1.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Interrupted => 130,
            _ => 1,
        }
    }
}

impl From<ohajiki::Error> for Error {
    fn from(error: ohajiki::Error) -> Self {
        match error {
            ohajiki::Error::Invalid { message, .. } => Self::input(message),
            error => Self::Run(error),
        }
    }
}

/// A fault in a file or an option.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub struct InputError {
    /// The cause and a remedy.
    pub message: String,
    /// The file, or the option, that is at fault.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// That line's text, with the fault underlined.
    pub excerpt: Option<String>,
    /// Whether `file` and `message` are in the command's terms, which a package translates.
    is_in_option: bool,
    names_options: bool,
}

impl InputError {
    fn new(message: String) -> Self {
        Self { message, file: None, line: None, excerpt: None, is_in_option: false, names_options: false }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)?;
        self.excerpt.iter().try_for_each(|excerpt| write!(f, "\n{excerpt}"))
    }
}

/// The line of `text` in which `span` starts, or as much of it as fits a terminal, with `span` underlined.
fn excerpt(text: &str, span: Range<usize>, line: usize) -> String {
    let start = text[..span.start].rfind('\n').map_or(0, |k| k + 1);
    let end = text[span.start..].find(['\r', '\n']).map_or(text.len(), |k| span.start + k);
    let start = text.floor_char_boundary(start.max(span.start.saturating_sub(60)));
    let end = text.floor_char_boundary(end.min(start + 120));
    let marked = span.start - start..text.floor_char_boundary(span.end.clamp(span.start, end)) - start;
    let snippet =
        Snippet::source(&text[start..end]).line_start(line).annotation(AnnotationKind::Primary.span(marked));
    Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)])
}
