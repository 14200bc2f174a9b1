//! The choice of one frame from a trajectory.

use super::particles::Particles;
use crate::error::Error;

/// Keeps the frame that is wanted, or the latest, so that memory does not grow with a trajectory's length.
pub(super) struct Frames {
    /// From 0, or back from -1.
    pub wanted: i64,
    /// How many frames have been read or passed over. A fault is taken to be in the next one.
    pub seen: usize,
    /// The latest frame that could be the wanted one, with its number.
    pub kept: Option<(usize, Particles)>,
}

impl Frames {
    pub fn wants_more(&self) -> bool {
        self.wanted < 0 || self.seen as i64 <= self.wanted
    }

    /// Takes the next frame of the file.
    pub fn offer(&mut self, particles: Particles) -> Result<(), Error> {
        particles.marks.check()?;
        if self.wanted < 0 || self.seen as i64 == self.wanted {
            self.kept = Some((self.seen, particles));
        }
        self.seen += 1;
        Ok(())
    }

    /// The number of the wanted frame in a file that has `count`, if it is there.
    pub fn number_among(&self, count: usize) -> Option<usize> {
        let number = if self.wanted < 0 { self.wanted + count as i64 } else { self.wanted };
        usize::try_from(number).ok().filter(|&number| number < count)
    }

    /// For a reader that knows the `count` of frames, and can `read` one by its number.
    pub fn pick(
        &mut self,
        count: usize,
        read: impl FnOnce(usize) -> Result<Particles, Error>,
    ) -> Result<(), Error> {
        if let Some(number) = self.number_among(count) {
            self.seen = number;
            self.offer(read(number)?)?;
        }
        self.seen = count;
        Ok(())
    }
}
