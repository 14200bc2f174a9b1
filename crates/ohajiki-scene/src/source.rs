//! A scene as its user wrote it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ohajiki::MAX_BALLS;

use crate::choice::{Arithmetic, Method};
use crate::error::Error;
use crate::input::Input;

/// A new value for the key at the end of a path, such as `ball.0.velocity.x`.
#[derive(Clone, Debug)]
pub(crate) struct Override {
    /// The option as it was given, for messages.
    pub label: String,
    pub key: String,
    pub value: String,
}

/// The text of a scene, with the changes that its user asked for. A `Run` starts from one.
///
/// Numbers stay text until a run reads them in its own arithmetic. A clone shares the text.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: Arc<str>,
    pub(crate) text: Arc<String>,
    pub(crate) path: Option<PathBuf>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) given_files: BTreeMap<String, Arc<[u8]>>,
    pub(crate) overrides: Vec<Override>,
    pub(crate) max_balls: usize,
}

impl Source {
    /// The scene that `text` describes, called `name` in messages. It may not read any file.
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        let text = Arc::new(text.into());
        Self {
            name: name.into(),
            text,
            path: None,
            folder: None,
            given_files: BTreeMap::new(),
            overrides: Vec::new(),
            max_balls: MAX_BALLS,
        }
    }

    /// Lets the scene import files, whose names are relative to `folder`.
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Lets the scene import these `contents` as the file `name`, without a disk.
    pub fn with_file(mut self, name: &str, contents: impl Into<Arc<[u8]>>) -> Self {
        self.given_files.insert(name.into(), contents.into());
        self
    }

    /// The file that the scene calls `name`, or else why there is none.
    pub(crate) fn input(&self, name: &str) -> Result<Input, String> {
        if let Some(contents) = self.given_files.get(name) {
            return Ok(Input::in_memory(name, contents.clone()));
        }
        match self.folder.as_ref().map(|folder| folder.join(name)) {
            Some(path) if path.exists() => Ok(Input::on_disk(path)),
            Some(path) => {
                Err(format!("there is no file {}: give its path from the scene's folder", path.display()))
            }
            None => Err(format!("the file {name} did not come with this scene: open the two together")),
        }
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
            return Err(Error::input("write KEY=VALUE, such as restitution=0.9").in_option(label));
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
    #[doc(hidden)]
    pub fn with(mut self, label: String, key: &str, value: &str) -> Self {
        self.overrides.push(Override { label, key: key.trim().into(), value: value.trim().into() });
        self
    }

    /// Each key that is overridden, with its value.
    #[doc(hidden)]
    pub fn overrides(&self) -> Vec<(&str, &str)> {
        self.overrides.iter().map(|change| (&*change.key, &*change.value)).collect()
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
}
