//! Which reader a file needs.

use std::path::Path;

use super::frames::Frames;
use super::particles::Particles;
use super::{algs4, hoomd, lammps, lines, sheet, sph, xyz};
use crate::error::Error;
use crate::input::Input;

/// A kind of particle file.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    /// What `import.format` calls it. Each extension will do there too.
    names: &'static [&'static str],
    extensions: &'static [&'static str],
    /// Reads a file, and offers each of its frames in turn.
    read: fn(&Input, &mut Frames) -> Result<(), Error>,
}

const FORMATS: [Format; 6] = [
    Format { names: &["algs4"], extensions: &["txt"], read: algs4::read },
    Format { names: &["csv", "table"], extensions: &["csv", "tsv"], read: sheet::read },
    Format { names: &["xyz"], extensions: &["xyz", "exyz", "extxyz"], read: xyz::read },
    Format { names: &["sph"], extensions: &["sph"], read: sph::read },
    Format { names: &["gsd", "hoomd"], extensions: &["gsd"], read: hoomd::read },
    Format {
        names: &["lammps", "lammps-data", "lammps-dump", "liggghts"],
        extensions: &["data", "dat", "lmp", "dump", "lammpstrj"],
        read: lammps::read,
    },
];

const COMPRESSED: [&str; 5] = ["gz", "bz2", "xz", "zst", "zip"];

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| word.eq_ignore_ascii_case(known))
}

impl Format {
    /// The format that `import.format` names, or else a remedy.
    pub fn named(name: &str) -> Result<Self, String> {
        let word = name.trim().trim_start_matches('.');
        let found =
            FORMATS.iter().find(|format| is_among(word, format.names) || is_among(word, format.extensions));
        found.copied().ok_or_else(|| crate::spelling::remedy(word, &Self::names(), "formats"))
    }

    fn names() -> [&'static str; FORMATS.len()] {
        FORMATS.map(|format| format.names[0])
    }

    fn with_extension(extension: &str) -> Option<Self> {
        FORMATS.into_iter().find(|format| is_among(extension, format.extensions))
    }

    /// The format that the extension of `path` stands for.
    pub fn of_extension(path: &Path) -> Option<Self> {
        Self::with_extension(path.extension()?.to_str()?)
    }

    /// The format that the last known word of a file's name stands for.
    /// LAMMPS's users put that word first, as in `data.melt` and `dump1000.chute`.
    fn of_name(path: &Path) -> Result<Self, Error> {
        if path.extension().is_some_and(|extension| is_among(&extension.to_string_lossy(), &COMPRESSED)) {
            return Err(Error::input("the file is compressed: unpack it first"));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.rsplit(|letter: char| !letter.is_alphabetic()).find_map(Self::with_extension).ok_or_else(|| {
            Error::input(format!(
                "the name does not tell the format: set import.format to one of {}; or, if this is a scene, \
                 end its name in .toml",
                Self::names().join(", ")
            ))
        })
    }

    fn read_frame(self, input: &Input, frame: i64) -> Result<Particles, Error> {
        let mut frames = Frames { wanted: frame, seen: 0, kept: None };
        (self.read)(input, &mut frames).map_err(|error| match (error, frames.seen) {
            (Error::Input(mut input), seen @ 1..) => {
                input.message +=
                    &format!(" (in frame {seen}; import.frame = {} takes the one before)", seen - 1);
                Error::Input(input)
            }
            (error, _) => error,
        })?;
        let count = frames.seen;
        match (frames.number_among(count), frames.kept) {
            _ if count == 0 => Err(Error::input("the file holds no balls")),
            (Some(wanted), Some((number, particles))) if number == wanted => Ok(particles),
            // Only now is it known which frame is so far from the end.
            (Some(wanted), _) if frame < 0 => self.read_frame(input, wanted as i64),
            _ => Err(Error::input(format!(
                "there is no frame {frame}: the file has {count}, so set import.frame from 0 to {}",
                count - 1
            ))),
        }
    }
}

impl Particles {
    /// Reads one frame of a file. Frames count from 0, or back from -1, which is the last and the default.
    pub(crate) fn open(input: &Input, format: Option<Format>, frame: Option<i64>) -> Result<Self, Error> {
        let read = || {
            let format = format.map_or_else(|| Format::of_name(&input.path), Ok)?;
            match frame.unwrap_or(-1) {
                frame @ ..-1 => format.read_frame(&lines::rereadable(input)?, frame),
                frame => format.read_frame(input, frame),
            }
        };
        let mut particles = read().map_err(|error: Error| error.in_file(input.path.display()))?;
        particles.file = input.path.display().to_string();
        Ok(particles)
    }
}
