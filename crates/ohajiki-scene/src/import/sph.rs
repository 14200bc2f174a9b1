//! .sph files: a count, the periodic box's widths, then `letter x y z radius` for each ball.

use ohajiki::{Decimal, Real};

use super::frames::Frames;
use super::lines::Lines;
use super::particles::{Field, Particles};
use super::side::{Side, cell, length};
use crate::error::Error;
use crate::input::Input;

const FIELDS: [Field; 5] = [Field::Name, Field::X, Field::Y, Field::Z, Field::Radius];

pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    let mut lines = Lines::open(input)?;
    while frames.wants_more() && lines.next()? {
        let count = lines.count(frames.seen)?;
        lines.next_ball(0, count)?;
        let mut particles = Particles::default();
        particles.thermal = true;
        particles.sides = sides(&lines.words()).map_err(|error| error.at_line(lines.number))?;
        for found in 0..count {
            lines.next_ball(found, count)?;
            let words = lines.words();
            if words.len() != FIELDS.len() {
                let found = words.len();
                return Err(lines.fault(format!("a ball needs 5 values (letter x y z radius), not {found}")));
            }
            particles.push(Some(lines.number), FIELDS.into_iter().zip(words))?;
        }
        frames.offer(particles)?;
    }
    Ok(())
}

fn sides(words: &[&str]) -> Result<Vec<Side>, Error> {
    match words.len() {
        _ if words.first() == Some(&"ball") => Err(Error::input(
            "the balls are in a spherical container, which is not read: give the box's three widths",
        )),
        2 | 3 => words.iter().map(|word| Ok(Side::new(Decimal::zero(), length(word)?))).collect(),
        9 => cell(words, &["0"; 3], "it is given as three vectors"),
        _ => Err(Error::input("the line after the count must hold the box's three widths")),
    }
}
