//! Scene files, reports, logs and checkpoints for the [`ohajiki`] simulator.
//!
//! A [`Source`] is a scene's text. A [`Run`] is that scene in motion, in whichever arithmetic and
//! dimension it asks for. A [`Plan`] drives a run to its end and writes its files, and a [`Report`]
//! is the answer. The `ohajiki` program is little more than these four.

mod auto;
mod checkpoint;
mod choice;
mod compare;
mod compress;
mod error;
mod examples;
mod gsd;
mod import;
mod log;
mod measured;
mod number;
mod observer;
mod output;
mod plan;
mod report;
mod results;
mod run;
mod samples;
mod scene;
mod slicer;
mod source;
mod spelling;
mod sweep;

pub use checkpoint::Checkpoint;
pub use choice::{Arithmetic, Method};
pub use compare::{Compared, Comparison, Verdict};
pub use compress::Compressed;
pub use error::{Error, InputError};
pub use examples::{EXAMPLES, Example};
pub use measured::{Curve, Measured};
pub use number::Number;
pub use observer::{Observer, Progress};
pub use plan::Plan;
pub use report::{Report, Stopped, with_balls};
pub use run::{ExactBall, ExactCollision, Run};
pub use source::Source;
pub use sweep::{Row, Sweep};
#[cfg(feature = "internal")]
#[doc(hidden)]
pub use {
    output::{check_outputs, is_standard_output, write_whole},
    slicer::Slicer,
};

/// The names of a vector's components.
const AXES: [&str; 3] = ["x", "y", "z"];
