//! A scene as its user wrote it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ohajiki::{MAX_BALLS, Scene};
use toml_writer::ToTomlValue;

use crate::choice::{Arithmetic, Method};
use crate::error::Error;
use crate::examples::{EXAMPLES, Example};
use crate::scene::{self, Document, Override};
use crate::{import, spelling};

/// The largest scene file, in bytes.
const MAX_BYTES: u64 = 2 << 30;

/// The text of a scene, with the changes that its user asked for. A [`Run`](crate::Run) starts from one.
///
/// Numbers stay text until a run reads them in its own arithmetic. A clone shares the text.
#[derive(Clone, Debug)]
pub struct Source {
    name: Arc<str>,
    text: Arc<String>,
    path: Option<PathBuf>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) overrides: Vec<Override>,
    pub(crate) max_balls: usize,
}

impl Source {
    /// A scene file, a particle file or, if there is no file of this name, a built-in example.
    pub fn open(name: impl AsRef<Path>) -> Result<Self, Error> {
        let path = name.as_ref();
        let name = path.display().to_string();
        if let Some(example) = Example::named(&name).ok().filter(|_| !path.is_file()) {
            return Ok(Self::from_text(example.name, example.text).with_folder(""));
        }
        let unopened = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => {
                let hint = spelling::hint(&name, EXAMPLES.iter().map(|example| example.name));
                let remedy = hint.unwrap_or_else(|| "`ohajiki examples` lists the examples".into());
                Error::input(format!("there is no file or example of this name: {remedy}")).in_file(&name)
            }
            _ => Error::input(format!("cannot open it: {error}")).in_file(&name),
        };
        // A particle file is opened only by its reader, since it may be a pipe.
        path.metadata().map_err(unopened)?;
        let text = match path.file_name().filter(|_| import::is_particle_file(path)) {
            Some(file) => format!("[import]\nfile = {}\n", file.to_string_lossy().to_toml_value()),
            None => read_text(File::open(path).map_err(unopened)?).map_err(|error| error.in_file(&name))?,
        };
        let folder = path.parent().map(Path::to_owned);
        Ok(Self { path: Some(path.into()), folder, ..Self::from_text(&name, text) })
    }

    /// The scene that `text` describes, called `name` in messages. It may not read any file.
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        let text = Arc::new(text.into());
        Self {
            name: name.into(),
            text,
            path: None,
            folder: None,
            overrides: Vec::new(),
            max_balls: MAX_BALLS,
        }
    }

    /// A scene that was built in code.
    pub fn from_scene<const D: usize>(scene: &Scene<f64, D>) -> Self {
        Self::from_text("scene", scene::text_of(scene))
    }

    /// Lets the scene import files, whose names are relative to `folder`.
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Replaces the text, and keeps the rest.
    pub fn with_text(self, text: impl Into<String>) -> Self {
        Self { text: Arc::new(text.into()), ..self }
    }

    /// Refuses more balls than this, before any of them is made.
    pub fn with_max_balls(self, count: usize) -> Self {
        Self { max_balls: count.min(MAX_BALLS), ..self }
    }

    /// Changes one value, as `--set` does: `gas.packing=0.3`, or `ball.target.velocity.x=2`.
    pub fn with_override(self, assignment: &str) -> Result<Self, Error> {
        let label = format!("--set {assignment}");
        let Some((key, value)) = assignment.split_once('=') else {
            return Err(Error::input("write KEY=VALUE, such as restitution=0.9").in_file(label));
        };
        Ok(self.with(label, key, value))
    }

    /// Sets the method, whatever the scene says.
    pub fn with_method(self, method: Method) -> Self {
        self.with(format!("--method {method}"), "method", &method.to_string())
    }

    /// Sets the arithmetic, whatever the scene says.
    pub fn with_arithmetic(self, arithmetic: Arithmetic) -> Self {
        self.with(format!("--arithmetic {arithmetic}"), "arithmetic", &arithmetic.to_string())
    }

    /// Sets the step of the fixed-step methods, as a number or an expression.
    pub fn with_dt(self, dt: &str) -> Self {
        self.with(format!("--dt {dt}"), "dt", dt)
    }

    /// Sets `key` to `value`. Errors name it by `label`.
    pub(crate) fn with(mut self, label: String, key: &str, value: &str) -> Self {
        self.overrides.push(Override { label, key: key.trim().into(), value: value.trim().into() });
        self
    }

    /// What messages call it: the file's path, or the example's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, without the overrides.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The file that it was read from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The files that a run of it reads: its own, and the one that it imports.
    pub fn files(&self) -> Result<Vec<PathBuf>, Error> {
        Ok(Document::parse(self)?.files())
    }

    /// The arithmetic that it asks for.
    pub fn arithmetic(&self) -> Result<Arithmetic, Error> {
        Document::parse(self)?.arithmetic()
    }
}

fn read_text(file: File) -> Result<String, Error> {
    let too_large = || Error::input("a scene file may have 2 GiB at most: put the balls in an [import] file");
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let read = file.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Error::input(format!("cannot read it: {error}")))? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    if bytes.starts_with(crate::checkpoint::SIGNATURE.as_bytes()) {
        return Err(Error::input("this is a checkpoint, not a scene: use `ohajiki resume`"));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if text.trim().is_empty() => {
            Err(Error::input("the file is empty: `ohajiki examples cradle` prints a scene to start from"))
        }
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
            Err(Error::input("this is not UTF-8 text: save the scene as UTF-8")
                .at_line(line.unwrap_or(0) + 1))
        }
    }
}
