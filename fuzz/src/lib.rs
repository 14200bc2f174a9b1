//! What must hold for any input that a parser accepts.

use ohajiki::Budget;
use ohajiki_formats::{Arithmetic, Run, Source};

/// Starts a scene, unless its size alone would make it slow.
pub fn start(source: Source) {
    if !matches!(source.arithmetic(), Ok(Arithmetic::Decimal(100..))) {
        examine(Run::start(&source.with_max_balls(40)));
    }
}

/// A refusal must be printable. A run must hold numbers, take a few steps, and come back from a checkpoint.
pub fn examine(run: Result<Run, ohajiki_formats::Error>) {
    let mut run = match run {
        Ok(run) => run,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    if run.advance(&(run.time().to_f64() + 1.0).into(), Budget::default().with_events(8)).is_ok() {
        assert!(!run.report().kinetic_energy.to_f64().is_nan());
        for ball in run.exact_balls() {
            assert!(ball.position.iter().chain(&ball.velocity).all(|x| x.is_finite()), "{ball:?}");
        }
        Run::from_checkpoint(&run.to_checkpoint()).expect("a run's own checkpoint opens");
    }
}
