//! GSD files in HOOMD-blue's schema: <https://gsd.readthedocs.io/en/stable/schema-hoomd.html>.

mod shape;
mod spin;

use ohajiki::{Decimal, Real};

use super::frames::Frames;
use super::message::{BONDS_IGNORED, quoted, unreadable};
use super::particles::{Field, Particles, within_limit};
use super::side::{Side, check_upright, length};
use crate::error::Error;
use crate::gsd::{self, Chunk, GsdReader};
use crate::input::Input;
use shape::Shape;

const CHUNKS: [(&str, &[Field]); 3] = [
    ("particles/position", &Field::POSITION),
    ("particles/velocity", &Field::VELOCITY),
    ("particles/mass", &[Field::Mass]),
];

/// HOOMD-blue 2 keeps the shapes of a Monte Carlo run under this name.
const OLD_SHAPES: &str = "state/hpmc/";

pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    let file = input.open().and_then(GsdReader::new).map_err(unreadable)?;
    if file.schema != "hoomd" {
        return Err(Error::input(format!(
            "the schema is {}, but only \"hoomd\" is known",
            quoted(&file.schema)
        )));
    }
    let count = file.frame_count().min(u32::MAX.into()) as usize;
    frames.pick(count, |number| Frame { file: &file, number: number as u64 }.particles())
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

    fn is_our_own(&self) -> bool {
        self.file.names.iter().any(|name| name == gsd::CORNERS)
    }

    fn particles(&self) -> Result<Particles, Error> {
        let count = within_limit(self.whole("particles/N")?.unwrap_or(0).into())?;
        let mut particles = Particles::default();
        // 3 is the schema's default, so from another program it may only mean that nobody said 2.
        let dimensions = self.whole("configuration/dimensions")?.map(|dimensions| dimensions as usize);
        particles.stated_dimensions = dimensions.filter(|&stated| stated == 2 || self.is_our_own());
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
        self.add_spins(count, &mut particles)?;
        let ids = self.chunk("particles/typeid", Some(count))?;
        let id = |row| ids.as_ref().and_then(|ids| ids.whole(row)).unwrap_or(0) as usize;
        let ids: Vec<_> = (0..count).map(id).collect();
        self.add_names(&ids, &mut particles)?;
        self.add_diameters(&ids, &mut particles)?;
        if self.whole("bonds/N")?.is_some_and(|bonds| bonds > 0) {
            particles.warnings.push(BONDS_IGNORED.into());
        }
        Ok(particles)
    }

    /// Adds the angular velocities that the angular momenta give, if the frame has them.
    fn add_spins(&self, count: usize, particles: &mut Particles) -> Result<(), Error> {
        let values = |name, width| {
            let chunk = self.chunk(name, Some(count * width))?;
            let parse = |text: String| text.parse().unwrap_or(f64::NAN);
            Ok::<_, Error>(chunk.map(|chunk| chunk.texts().map(parse).collect::<Vec<f64>>()))
        };
        let Some((momenta, moments)) =
            values(gsd::ANGULAR_MOMENTUM, 4)?.zip(values(gsd::MOMENT_OF_INERTIA, 3)?)
        else {
            return Ok(());
        };
        let orientations = values("particles/orientation", 4)?;
        (0..count).try_for_each(|row| {
            let quaternion = |values: &[f64]| std::array::from_fn(|k| values[4 * row + k]);
            let orientation = orientations.as_deref().map_or([1.0, 0.0, 0.0, 0.0], quaternion);
            let spin =
                spin::of(orientation, quaternion(&momenta), &moments[3 * row..]).map(|part| part.to_string());
            particles.extend(None, Field::SPIN.into_iter().zip(spin.iter().map(String::as_str)))
        })
    }

    /// Adds a ball for each of these type `ids`, with its type's name.
    fn add_names(&self, ids: &[usize], particles: &mut Particles) -> Result<(), Error> {
        let types = self.chunk("particles/types", None)?.map_or(vec!["A".into()], |chunk| chunk.strings());
        let unnamed = (self.is_our_own() && !types.contains(&String::new())).then_some(gsd::UNNAMED);
        for &id in ids {
            let name = types.get(id).cloned().unwrap_or_else(|| id.to_string());
            particles.push(None, [(Field::Name, if Some(&*name) == unnamed { "" } else { &name })])?;
        }
        if let Some(row) = ids.iter().position(|&id| id >= types.len()) {
            particles.warnings.push(format!(
                "ball {row} is of type {}, which particles/types does not define, so it is named by that number",
                ids[row]
            ));
        }
        Ok(())
    }

    /// The shape of each type that has one.
    fn shapes(&self, ids: &[usize]) -> Result<Vec<Shape>, Error> {
        if let Some(chunk) = self.chunk("particles/type_shapes", None)? {
            return chunk.strings().iter().map(|json| Shape::of_json(json)).collect();
        }
        if let Some(radii) = self.chunk(&format!("{OLD_SHAPES}sphere/radius"), None)? {
            return radii.texts().map(|radius| Shape::of_radius(&radius)).collect();
        }
        let mut kinds =
            self.file.names.iter().filter_map(|name| name.strip_prefix(OLD_SHAPES)?.split('/').next());
        let other =
            kinds.find(|kind| !matches!(*kind, "integrate" | "sphere")).map(|kind| Shape::Other(kind.into()));
        Ok(other.map_or(Vec::new(), |shape| vec![shape; ids.len()]))
    }

    /// A ball's own diameter counts before that of its type's shape, unless all have the default of 1.
    fn add_diameters(&self, ids: &[usize], particles: &mut Particles) -> Result<(), Error> {
        let (shapes, own) = (self.shapes(ids)?, self.chunk("particles/diameter", Some(ids.len()))?);
        let are_default = own.as_ref().is_none_or(|chunk| chunk.texts().all(|text| text == "1.0"));
        let mut own = own.iter().flat_map(Chunk::texts);
        for (row, &id) in ids.iter().enumerate() {
            let own = own.next().unwrap_or_default();
            let diameter = match shapes.get(id) {
                Some(Shape::Sphere { diameter }) if are_default => diameter,
                Some(Shape::Other(kind)) => {
                    particles.unsized_reason.get_or_insert_with(|| {
                        (
                            None,
                            format!(
                                "ball {row} and its like have the shape {}, and are no spheres",
                                quoted(kind)
                            ),
                        )
                    });
                    ""
                }
                _ => &own,
            };
            particles.extend(None, [(Field::Diameter, diameter)])?;
        }
        Ok(())
    }

    fn add_box(&self, particles: &mut Particles) -> Result<(), Error> {
        let lengths = self.texts("configuration/box", 6)?;
        let lengths = lengths.unwrap_or(["1", "1", "1", "0", "0", "0"].map(From::from).into());
        // The tilts are fractions of the box's widths. In 2D only the first has a meaning.
        let tilts = if particles.stated_dimensions == Some(2) { &lengths[3..4] } else { &lengths[3..] };
        for tilt in tilts {
            check_upright(&length(tilt)?, &Decimal::int(1), "configuration/box has xy, xz or yz")?;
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
            *side = Side::between(length(&corners[k])?, length(&corners[3 + k])?);
            side.periodic = periodic[k] != "0";
            particles.shift.push((side.min.clone() + &side.max).half());
        }
        if particles.sides[0].is_flat() {
            particles.sides.clear();
        }
        Ok(())
    }
}
