//! What must hold for any input that a parser accepts.

use ohajiki::{Budget, Decimal, Measure};
use ohajiki_formats::{Arithmetic, Error, Run, Source};
use ohajiki_scene::Document;

/// Running takes far longer than reading, so only one input in this many is run.
const RUN_ONE_IN: u32 = 16;

/// Whether `input` is one of those that are run. The same input always gets the same answer.
pub fn is_run(input: &[u8]) -> bool {
    crc32fast::hash(input).is_multiple_of(RUN_ONE_IN)
}

/// Reads the scene that was made from `input`, and perhaps runs it. A run's own checkpoint must open.
pub fn try_scene(source: Source, input: &[u8]) {
    let source = source.with_max_balls(40);
    if !is_run(input) {
        read(&source).unwrap_or_else(|error| assert!(!error.to_string().is_empty()));
    } else if !matches!(source.arithmetic(), Ok(Arithmetic::Decimal(100..)))
        && let Some(checkpoint) = examine(Run::start(&source).map(measured))
    {
        Run::from_checkpoint(&checkpoint).expect("a run's own checkpoint opens");
    }
}

/// Reads a scene and the file that it imports, unless its digits alone would make that slow.
fn read(source: &Source) -> Result<(), Error> {
    let document = Document::parse(source)?;
    let import = document.import()?;
    let import = import.as_ref();
    match (document.arithmetic()?, document.dimensions(import)?) {
        (Arithmetic::F64, 2) => document.read::<f64, 2>(import).map(drop),
        (Arithmetic::F64, _) => document.read::<f64, 3>(import).map(drop),
        (Arithmetic::Decimal(..100), 2) => document.read::<Decimal, 2>(import).map(drop),
        (Arithmetic::Decimal(..100), _) => document.read::<Decimal, 3>(import).map(drop),
        _ => Ok(()),
    }
}

/// Starts one measurement, which the scene picks. A scene that it does not suit refuses it.
fn measured(mut run: Run) -> Run {
    let pick = crc32fast::hash(run.scene_text().as_bytes()) as usize % Measure::ALL.len();
    run.measure(&[Measure::ALL[pick]]).ok();
    run
}

/// A refusal must be printable, and a run must hold numbers after a few steps. Returns its checkpoint.
pub fn examine(run: Result<Run, Error>) -> Option<Vec<u8>> {
    let mut run = run.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()?;
    run.advance(&(run.time().to_f64() + 1.0).into(), Budget::default().with_events(8)).ok()?;
    assert!(!run.report().kinetic_energy.to_f64().is_nan());
    for ball in run.exact_balls() {
        assert!(ball.position.iter().chain(&ball.velocity).all(|x| x.is_finite()), "{ball:?}");
    }
    Some(run.to_checkpoint())
}
