//! Text to a scene and back, for the [`ohajiki`] simulator: text → tree → overrides → [`Scene`](ohajiki::Scene).
//!
//! This crate is a part of `ohajiki-formats`, which re-exports what users need. The rest may change in any
//! release. It builds for WebAssembly, and touches the disk only for [`Source::open`] and [`Source::with_folder`].

mod activity;
mod balls;
mod bonds;
mod caller;
mod choice;
mod document;
mod edits;
mod error;
mod evaluated;
mod examples;
mod expression;
#[doc(hidden)]
pub mod gsd;
mod import;
mod input;
mod keys;
mod lines;
mod number;
mod numbers;
mod open;
mod overrides;
mod pairs;
mod parts;
mod places;
mod preset;
mod read;
mod sensors;
mod shapes;
mod source;
pub mod spelling;
mod tree;
mod values;
mod write;

pub use caller::Caller;
pub use choice::{Arithmetic, Method};
pub use document::Document;
pub use error::{Error, InputError};
pub use examples::{EXAMPLES, Example};
pub use expression::{Fault, evaluate};
pub use import::{FORMULA_STARTS, INFINITE_MASS, NO_ELEMENT, Particles};
pub use input::Bytes;
pub use number::{Number, Scalar};
pub use open::CHECKPOINT_SIGNATURE;
pub use places::Places;
pub use read::Reading;
pub use shapes::table_of;
pub use source::Source;
pub use tree::spells;
pub use write::{Defaults, hex, text_of, write};

/// The names of a vector's components.
pub const AXES: [&str; 3] = ["x", "y", "z"];
