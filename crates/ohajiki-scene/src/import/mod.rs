//! Particle files that other programs and spreadsheets write.
//!
//! Each reader turns one frame of a file into [`Particles`], whose numbers are still text, so that a
//! run takes them in its own arithmetic.

mod algs4;
mod hoomd;
mod lammps;
mod lines;
mod numeral;
mod particles;
mod sheet;
mod side;
mod sph;
#[cfg(test)]
mod tests;
mod xyz;

use std::path::Path;

pub(crate) use particles::Defaults;
pub use particles::Particles;

use crate::Error;
use crate::input::Input;

/// Reads a file, and offers each of its frames in turn.
type Reader = fn(&Input, &mut Frames) -> Result<(), Error>;

const READERS: &[(&str, Reader)] = &[
    ("txt", algs4::read),
    ("csv", sheet::read),
    ("tsv", sheet::read),
    ("xyz", xyz::read),
    ("exyz", xyz::read),
    ("extxyz", xyz::read),
    ("sph", sph::read),
    ("gsd", hoomd::read),
    ("data", lammps::read),
    ("dat", lammps::read),
    ("lmp", lammps::read),
];

fn reader(path: &Path) -> Option<Reader> {
    let extension = path.extension()?;
    READERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, reader)| *reader)
}

/// Whether the extension of `path` is that of a particle file.
pub(crate) fn is_particle_file(path: &Path) -> bool {
    reader(path).is_some()
}

impl Particles {
    /// Reads one frame of a file. Frames count from 0, or back from -1, which is the last and the default.
    pub(crate) fn open(input: &Input, frame: Option<i64>) -> Result<Self, Error> {
        let path = &input.path;
        let mut particles =
            pick(input, frame.unwrap_or(-1)).map_err(|error| error.in_file(path.display()))?;
        particles.file = path.display().to_string();
        Ok(particles)
    }
}

fn pick(input: &Input, frame: i64) -> Result<Particles, Error> {
    let read = reader(&input.path).ok_or_else(|| {
        let known: Vec<_> = READERS.iter().map(|(extension, _)| *extension).collect();
        Error::input(format!("the format is not known: the name must end in .{}", known.join(", .")))
    })?;
    let mut frames = Frames { wanted: frame, seen: 0, kept: None };
    read(input, &mut frames).map_err(|error| match (error, frames.seen) {
        (Error::Input(mut input), seen @ 1..) => {
            input.message += &format!(" (in frame {seen}; import.frame = {} takes the one before)", seen - 1);
            Error::Input(input)
        }
        (error, _) => error,
    })?;
    let count = frames.seen as i64;
    match frames.kept {
        _ if count == 0 => Err(Error::input("the file holds no balls")),
        Some(particles) if frame >= -1 => Ok(particles),
        _ if (-count..0).contains(&frame) => pick(input, count + frame),
        _ => Err(Error::input(format!(
            "there is no frame {frame}: the file has {count}, so set import.frame from 0 to {}",
            count - 1
        ))),
    }
}

/// Keeps the frame that is wanted, or the latest, so that memory does not grow with a trajectory's length.
struct Frames {
    /// From 0, or back from -1.
    wanted: i64,
    seen: usize,
    kept: Option<Particles>,
}

impl Frames {
    fn wants_more(&self) -> bool {
        self.wanted < 0 || self.seen as i64 <= self.wanted
    }

    fn offer(&mut self, particles: Particles) -> Result<(), Error> {
        particles.marks.check()?;
        if self.wanted < 0 || self.seen as i64 == self.wanted {
            self.kept = Some(particles);
        }
        self.seen += 1;
        Ok(())
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::input(format!("the file cannot be read: {error}"))
}

/// Some of a file's text, quoted for a message.
fn quoted(text: &str) -> String {
    let end = text.floor_char_boundary(40);
    format!("{:?}{}", &text[..end], if end < text.len() { "…" } else { "" })
}
