//! A scene from a file, which is on the disk or in memory.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use toml_writer::ToTomlValue;

use crate::error::Error;
use crate::examples::{EXAMPLES, Example};
use crate::import::Format;
use crate::keys::{TABLES, TOP_KEYS};
use crate::source::Source;
use crate::spelling;

/// What a checkpoint starts with, which tells it from a scene.
pub const CHECKPOINT_SIGNATURE: &str = "ohajiki checkpoint ";

/// The largest scene file, in bytes.
const MAX_BYTES: u64 = 2 << 30;
/// How much of a file is looked at to tell a scene from a particle file.
const START_BYTES: usize = 1 << 16;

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
                Error::naming_options(format!("there is no file or example of this name: {remedy}"))
                    .in_file(&name)
            }
            _ => Error::input(format!("cannot open it: {error}")).in_file(&name),
        };
        if path.is_dir() {
            return Err(Error::input("this is a folder: name a scene file in it").in_file(&name));
        }
        // A pipe can be read only once. So unless its name tells what it holds, it is kept in memory.
        let (mut start, mut piped) = (Vec::new(), None);
        let read = || read_whole(File::open(path).map_err(unopened)?).map_err(|error| error.in_file(&name));
        if path.metadata().map_err(unopened)?.is_file() {
            File::open(path)
                .and_then(|file| file.take(START_BYTES as u64).read_to_end(&mut start))
                .map_err(unopened)?;
        } else if Format::of_extension(path).is_none() {
            start.extend(piped.insert(read()?).iter().take(START_BYTES));
        }
        let source = match path.file_name().filter(|_| is_particle_file(path, &start)) {
            Some(file) => {
                let file = file.to_string_lossy();
                let source = Self::from_text(&name, importing(&file));
                piped.into_iter().fold(source, |source, bytes| source.with_file(&file, bytes))
            }
            None => {
                let text = decode(&piped.map_or_else(read, Ok)?).map_err(|error| error.in_file(&name))?;
                Self::from_text(&name, text)
            }
        };
        let folder = path.parent().map(Path::to_owned);
        Ok(Self { path: Some(path.into()), folder, ..source })
    }

    /// A scene file or a particle file that is called `name` and has these `contents`, without a disk.
    #[doc(hidden)]
    pub fn from_bytes(name: &str, contents: &[u8]) -> Result<Self, Error> {
        if is_particle_file(Path::new(name), &contents[..contents.len().min(START_BYTES)]) {
            return Ok(Self::from_text(name, importing(name)).with_file(name, contents));
        }
        Ok(Self::from_text(name, decode(contents).map_err(|error| error.in_file(name))?))
    }
}

/// A known extension decides. Under any other name, such as `data.melt`, a file is a scene if it `start`s like one.
fn is_particle_file(path: &Path, start: &[u8]) -> bool {
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let text = encoding_rs::UTF_8.decode(start).0;
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let starts_scene = |line: &str| {
        let key = line.split(['=', '.']).next().unwrap_or(line).trim_matches([' ', '\t', '"', '\'']);
        let is_key = line.contains('=') && spelling::hint(key, [TOP_KEYS, TABLES].concat()).is_some();
        is_key || line.starts_with('[') || line.starts_with(CHECKPOINT_SIGNATURE)
    };
    Format::of_extension(path).is_some() || !(is_toml || first.is_none_or(starts_scene))
}

/// The scene that is nothing but a particle file.
fn importing(file: &str) -> String {
    format!("[import]\nfile = {}\n", file.to_toml_value())
}

fn read_whole(file: File) -> Result<Vec<u8>, Error> {
    let too_large = || Error::input("a scene file may have 2 GiB at most: put the balls in an [import] file");
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let read = file.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Error::input(format!("cannot read it: {error}")))? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.starts_with(CHECKPOINT_SIGNATURE.as_bytes()) {
        return Err(Error::naming_options("this is a checkpoint, not a scene: use `ohajiki resume`"));
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if text.trim().is_empty() => {
            Err(Error::naming_options("the file is empty: `ohajiki examples` lists scenes to start from"))
        }
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
            Err(Error::input("this is not UTF-8 text: save the scene as UTF-8")
                .at_line(line.unwrap_or(0) + 1))
        }
    }
}
