//! Particle files that other programs and spreadsheets write.
//!
//! Each reader turns one frame of a file into [`Particles`], whose numbers are still text, so that a
//! run takes them in its own arithmetic.

mod algs4;
mod balls;
mod format;
mod frames;
mod hoomd;
mod lammps;
mod lines;
mod message;
mod numeral;
mod particles;
mod sheet;
mod side;
mod sph;
#[cfg(test)]
mod tests;
mod xyz;

pub(crate) use balls::Settings;
pub(crate) use format::Format;
pub use particles::Particles;
pub use sheet::FORMULA_STARTS;
pub use xyz::{INFINITE_MASS, NO_ELEMENT};
