//! The files of Sedgewick and Wayne's *Algorithms*: a count, then a line for each disk in the unit box.

use ohajiki::{Decimal, Real};

use super::frames::Frames;
use super::lines::Lines;
use super::particles::{Field, Particles, color};
use super::side::Side;
use crate::error::Error;
use crate::input::Input;

const FIELDS: [Field; 6] = [Field::X, Field::Y, Field::Vx, Field::Vy, Field::Radius, Field::Mass];

pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    let mut lines = Lines::open(input)?;
    if !lines.next()? {
        return Ok(());
    }
    let count = lines.count(0).map_err(|mut error| {
        if let Error::Input(input) = &mut error {
            input.message +=
                " (.txt is the algs4 format; set import.format for another, or name a scene .toml)";
        }
        error
    })?;
    let mut particles = Particles::default();
    particles.sides = vec![Side { periodic: false, ..Side::new(Decimal::zero(), Decimal::int(1)) }; 2];
    for found in 0..count {
        lines.next_ball(found, count)?;
        let words = lines.words();
        if words.len() != FIELDS.len() + 3 {
            return Err(lines.fault(format!(
                "a ball needs 9 numbers with spaces between them (x y vx vy radius mass red green blue), \
                 but this line has {}",
                words.len()
            )));
        }
        let (numbers, channels) = words.split_at(FIELDS.len());
        particles.push(Some(lines.number), FIELDS.into_iter().zip(numbers.iter().copied()))?;
        particles.colors.push(Some(color(channels, 255.0).map_err(|error| error.at_line(lines.number))?));
    }
    if lines.next()? {
        return Err(
            lines.fault(format!("the count is {count} balls, but more lines follow: correct the count"))
        );
    }
    frames.offer(particles)
}
