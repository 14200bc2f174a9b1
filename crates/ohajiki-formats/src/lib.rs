//! Scene files, reports, logs and checkpoints for the [`ohajiki`] simulator.
//!
//! A [`Source`] is a scene's text. A [`Run`] is that scene in motion, in whichever arithmetic and
//! dimension it asks for. A [`Plan`] drives a run to its end and writes its files, and a [`Report`]
//! is the answer. The `ohajiki` program is little more than these four.

mod auto;
mod checkpoint;
mod checksum;
mod compare;
mod drive;
mod inherited;
mod log;
mod output;
mod plan;
mod results;
mod row;
mod samples;
mod sweep;
#[cfg(test)]
mod tests;
#[cfg(target_family = "wasm")]
mod wasm;
mod watch;

pub use checkpoint::Checkpoint;
pub use compare::{Compared, Comparison, Verdict};
#[doc(inline)]
pub use ohajiki_run::{
    Amount, Compressed, Curve, ExactBall, ExactCollision, Group, Measured, Observer, Progress, Report, Run,
    Stopped, with_balls,
};
#[doc(inline)]
pub use ohajiki_scene::{Arithmetic, EXAMPLES, Error, Example, InputError, Method, Number, Source};
pub use plan::Plan;
pub use row::Row;
pub use sweep::Sweep;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub use {
    ohajiki_scene::Caller,
    output::{check_outputs, is_standard_output, is_stream, write_whole},
    watch::system_clock,
};
