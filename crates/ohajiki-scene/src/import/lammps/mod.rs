//! The data files and text dumps of LAMMPS and LIGGGHTS.

mod data;
mod dump;
mod header;
mod ids;
mod style;

use super::frames::Frames;
use super::lines::Lines;
use crate::error::Error;
use crate::input::Input;

/// Their names often do not tell the two apart, but a dump starts with an item and a data file with a title.
pub(super) fn read(input: &Input, frames: &mut Frames) -> Result<(), Error> {
    let mut lines = Lines::open(input)?;
    lines.step()?;
    // A title may be empty, or a comment.
    let has_more = !lines.is_blank_or_comment() || lines.next()?;
    match (dump::item(lines.text()), lines.number) {
        _ if !has_more => Ok(()),
        (Some(_), _) => dump::read(lines, frames),
        (None, 1) if !lines.next()? => Err(data::no_atoms()),
        (None, _) => frames.offer(data::read(lines)?),
    }
}
