//! How heavy a scene may be to watch.

use ohajiki_run::Run;
use ohajiki_scene::{Arithmetic, Error, Source};

/// More balls or walls than this cannot be drawn at a pace worth watching.
const MAX_BALLS: usize = 100_000;
/// In decimal arithmetic: the most balls × digits, with fewer than 50 digits counted as 50.
const MAX_BALL_DIGITS: usize = 1_000_000;

/// Refuses a scene that is at fault, or too heavy to watch.
pub fn check(source: &Source) -> Result<(), Error> {
    start(source).map(drop)
}

/// Starts `source`, unless it is too heavy to watch.
pub fn start(source: &Source) -> Result<Run, Error> {
    let most = match source.arithmetic()? {
        Arithmetic::F64 => MAX_BALLS,
        decimal => MAX_BALL_DIGITS / decimal_digits(decimal).max(50),
    };
    let run = Run::start(&source.clone().with_max_balls(most))?;
    if run.setting::<3>().walls.len() > most {
        return Err(Error::input(format!("the viewer shows {most} walls at most: use `ohajiki render`")));
    }
    Ok(run)
}

/// The digits of a decimal arithmetic, or 0 for `f64`.
pub fn decimal_digits(arithmetic: Arithmetic) -> usize {
    if let Arithmetic::Decimal(digits) = arithmetic { digits as usize } else { 0 }
}
