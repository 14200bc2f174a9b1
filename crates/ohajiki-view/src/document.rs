//! The one value that a viewer shows, edits, stores and shares.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ohajiki_scene::{Document as Tree, Error, Source};
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::text::SceneText;
use crate::values::to_toml;

/// The newest version, which this release writes. Browsers keep documents, so every earlier one must stay readable.
const VERSION: u32 = 1;

/// A scene's text, with its timed actions and the particle file that it imports.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Document {
    version: u32,
    /// What it is saved as, without an extension.
    pub(crate) name: String,
    pub(crate) text: String,
    /// The contents of files in base64, by the names that the text gives them.
    #[serde(default)]
    pub(crate) files: BTreeMap<String, String>,
}

impl Document {
    /// The text of `source` with its overrides written into it, and the contents of the file that it `imports`.
    pub fn new(source: &Source, imports: Option<&[u8]>) -> Result<Self, Error> {
        let mut document = Self::of_text(source.name(), source.text());
        document.files.extend(imported_name(source).zip(imports.map(|bytes| BASE64_STANDARD.encode(bytes))));
        if source.overrides().is_empty() {
            return Ok(document);
        }
        // Some overrides have no place in the text, such as those of one ball of a gas.
        let start = limits::start(source)?;
        let written = document.overridden(source, start.dimensions()).ok().filter(|written| {
            written
                .source()
                .and_then(|source| limits::start(&source))
                .is_ok_and(|run| run.scene_text() == start.scene_text())
        });
        Ok(written.unwrap_or_else(|| Self::of_text(source.name(), &start.scene_text())))
    }

    /// The start of `source` with every ball written out, which needs no other file.
    pub fn written_out(source: &Source) -> Result<Self, Error> {
        Ok(Self::of_text(source.name(), &limits::start(source)?.scene_text()))
    }

    /// The files that a user has picked, in base64: a scene, a particle file, a saved page, or a scene with its import.
    pub(crate) fn of_files(files: &BTreeMap<String, String>) -> Result<Self, Error> {
        let is_scene =
            |name: &&String| Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        let name = files
            .keys()
            .find(is_scene)
            .or(files.keys().next())
            .ok_or_else(|| Error::input("choose a file"))?;
        let contents = decoded(&files[name])?;
        if let Some(saved) = Self::of_saved_page(&contents) {
            return saved;
        }
        let source = Source::from_bytes(name, &contents)?;
        let mut document = Self::of_text(name, source.text());
        if let Some(imported) = imported_name(&source) {
            let base = imported.rsplit(['/', '\\']).next().unwrap_or_default();
            let missing =
                || Error::input(format!("{name} takes its balls from {base}: choose both files at once"));
            let contents = files.get(base).ok_or_else(missing)?.clone();
            document.files.insert(imported, contents);
        }
        Ok(document)
    }

    /// The document of a page that the one-file viewer has saved, if `contents` are such a page.
    fn of_saved_page(contents: &[u8]) -> Option<Result<Self, Error>> {
        let page = str::from_utf8(contents).ok()?.strip_prefix("<!doctype html>")?;
        // The engine and the scripts are in base64, so they cannot hold this tag.
        let (_, rest) = page.split_once(r#"<script id="document" type="application/json">"#)?;
        let json = rest.split('<').next().unwrap_or_default();
        Some(serde_json::from_str(json).map_err(|_| Error::input("this page holds no scene, or is damaged")))
    }

    pub(crate) fn of_text(path: &str, text: &str) -> Self {
        let name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into();
        // A browser's text box has only this kind of line end.
        Self { version: VERSION, name, text: text.replace("\r\n", "\n"), files: BTreeMap::new() }
    }

    pub(crate) fn with_text(&self, text: String) -> Self {
        Self { version: self.version, name: self.name.clone(), text, files: self.files.clone() }
    }

    /// The scene, which can import the document's own files and no others.
    pub(crate) fn source(&self) -> Result<Source, Error> {
        if self.version != VERSION {
            return Err(Error::input("a later release of ohajiki made this: update ohajiki to open it"));
        }
        let source = Source::from_text(&self.name, &*self.text);
        self.files
            .iter()
            .try_fold(source, |source, (name, contents)| Ok(source.with_file(name, decoded(contents)?)))
    }

    fn overridden(&self, source: &Source, dimensions: usize) -> Result<Self, Error> {
        let mut text = SceneText::parse(&self.text, dimensions)?;
        for (path, value) in source.overrides() {
            text.put(path, value.parse().unwrap_or_else(|_| to_toml(&value.into())))?;
        }
        Ok(self.with_text(text.to_string()))
    }
}

fn decoded(contents: &str) -> Result<Vec<u8>, Error> {
    BASE64_STANDARD
        .decode(contents)
        .map_err(|_| Error::input("a file of this scene is damaged: open it again"))
}

/// The file that `source` imports, as its text names it.
fn imported_name(source: &Source) -> Option<String> {
    Tree::parse(source).ok()?.imported_name().map(String::from)
}
