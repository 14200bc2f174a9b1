//! GSD files in HOOMD-blue's schema.

use ohajiki::Real;

use super::particles::{Field, Particles, within_limit};
use super::side::{Side, length, tilted};
use super::{Frames, quoted, unreadable};
use crate::Error;
use crate::gsd::{self, Chunk, GsdReader};
use crate::input::Input;

const CHUNKS: [(&str, &[Field]); 4] = [
    ("particles/position", &Field::POSITION),
    ("particles/velocity", &Field::VELOCITY),
    ("particles/diameter", &[Field::Diameter]),
    ("particles/mass", &[Field::Mass]),
];

pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    let file = input.open().and_then(GsdReader::new).map_err(unreadable)?;
    if file.schema != "hoomd" {
        return Err(Error::input(format!(
            "the schema is {}, but only \"hoomd\" is known",
            quoted(&file.schema)
        )));
    }
    // The index lets us go straight to the frame.
    let count = file.frame_count().min(u32::MAX.into()) as usize;
    let number = usize::try_from(frames.wanted).unwrap_or(count.saturating_sub(1));
    if number < count {
        frames.kept = Some(Frame { file: &file, number: number as u64 }.particles()?);
    }
    frames.seen = count;
    Ok(())
}

struct Frame<'a> {
    file: &'a GsdReader,
    number: u64,
}

impl Frame<'_> {
    /// A chunk of `length` values. One that a frame lacks is taken from frame 0, if it fits.
    fn chunk(&self, name: &str, length: Option<usize>) -> Result<Option<Chunk>, Error> {
        let fits = |chunk: &Chunk| length.is_none_or(|length| chunk.len() == length);
        match self.file.chunk(self.number, name).map_err(unreadable)? {
            Some(chunk) if !fits(&chunk) => Err(unreadable(format!("{name} has the wrong size"))),
            None => Ok(self.file.chunk(0, name).map_err(unreadable)?.filter(fits)),
            chunk => Ok(chunk),
        }
    }

    fn whole(&self, name: &str) -> Result<Option<u64>, Error> {
        Ok(self.chunk(name, Some(1))?.and_then(|chunk| chunk.whole(0)))
    }

    fn texts(&self, name: &str, length: usize) -> Result<Option<Vec<String>>, Error> {
        Ok(self.chunk(name, Some(length))?.map(|chunk| chunk.texts().collect()))
    }

    fn particles(&self) -> Result<Particles, Error> {
        let count = within_limit(self.whole("particles/N")?.unwrap_or(0).into())?;
        let mut particles = Particles::default();
        particles.planar = self.whole("configuration/dimensions")? == Some(2);
        self.add_box(&mut particles)?;
        for (name, fields) in CHUNKS {
            match self.chunk(name, Some(count * fields.len()))? {
                Some(chunk) => (chunk.texts().zip(fields.iter().cycle()))
                    .try_for_each(|(text, &field)| particles.extend(None, [(field, text.as_str())]))?,
                None if fields != Field::POSITION => {}
                // Positions that are all zero are left out, which is sound for one ball only.
                None if count == 1 => particles.extend(None, Field::POSITION.map(|field| (field, "0")))?,
                None if count == 0 => {}
                None => {
                    return Err(Error::input("the frame has no particles/position: give the balls places"));
                }
            }
        }
        let types = self.chunk("particles/types", None)?.map(|chunk| chunk.strings()).unwrap_or_default();
        let ids = self.chunk("particles/typeid", Some(count))?;
        for row in 0..count {
            let id = ids.as_ref().and_then(|ids| ids.whole(row)).unwrap_or(0);
            let name = types.get(id as usize).map(String::as_str).filter(|&name| name != gsd::UNNAMED);
            particles.push(None, [(Field::Name, name.unwrap_or(""))])?;
        }
        Ok(particles)
    }

    fn add_box(&self, particles: &mut Particles) -> Result<(), Error> {
        let lengths = self
            .texts("configuration/box", 6)?
            .unwrap_or(["1", "1", "1", "0", "0", "0"].map(From::from).into());
        for tilt in &lengths[3..] {
            if !length(tilt)?.is_zero() {
                return Err(tilted("configuration/box has xy, xz or yz"));
            }
        }
        for width in &lengths[..3] {
            let width = length(width)?;
            particles.sides.push(Side::new(-width.half(), width));
        }
        // A trajectory of our own says where its box really was, and of what kind.
        let Some((corners, periodic)) = self.texts(gsd::CORNERS, 6)?.zip(self.texts(gsd::PERIODIC, 3)?)
        else {
            return Ok(());
        };
        for (k, side) in particles.sides.iter_mut().enumerate() {
            *side = Side {
                min: length(&corners[k])?,
                max: length(&corners[3 + k])?,
                periodic: periodic[k] != "0",
            };
            particles.shift.push((side.min.clone() + &side.max).half());
        }
        if particles.sides[0].is_flat() {
            particles.sides.clear();
        }
        Ok(())
    }
}
