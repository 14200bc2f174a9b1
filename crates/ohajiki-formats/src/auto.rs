//! `--arithmetic auto`: the precision doubles until two runs agree.

use ohajiki::{Decimal, Real};
use ohajiki_run::{ExactBall, Observer, Progress, Run, Stopped};
use ohajiki_scene::{Arithmetic, Document, Error, Number, Source};

use crate::plan::Plan;
use crate::watch::Pauses;

/// The precision at which the search gives up.
const CAP: u32 = 10_000;
/// The first trial has this many digits more than were asked for.
const SPARE: u32 = 10;

/// Two runs at their start, which were found to agree at their end.
pub(crate) struct Pair {
    /// The one that has been proved right.
    pub coarse: Run,
    /// The one that proved it.
    pub fine: Run,
}

struct Trial {
    start: Run,
    /// A run can also fail for want of digits, as when rounding wedges a row of balls.
    end: Result<Run, Error>,
}

impl Plan {
    /// Starts `source`. If its arithmetic is `auto`, trial runs to this plan's end first find the precision.
    pub fn start(&self, source: &Source, observer: &mut dyn Observer) -> Result<Run, Error> {
        let document = Document::parse(source)?;
        match document.arithmetic()? {
            Arithmetic::Auto => settle(source, self, observer).map(|pair| pair.coarse),
            _ => Run::of(&document),
        }
    }
}

pub(crate) fn settle(source: &Source, plan: &Plan, observer: &mut dyn Observer) -> Result<Pair, Error> {
    let wanted = plan.digits.unwrap_or(Decimal::DEFAULT_DIGITS);
    if !(1..=CAP / 2).contains(&wanted) {
        let message = format!("auto gets from 1 to {} digits right: for more, use decimal:DIGITS", CAP / 2);
        return Err(Error::input(message).in_option(format_args!("--digits {wanted}")));
    }
    let mut digits = wanted + SPARE;
    let mut coarse = Trial::run(source, plan, digits, observer)?;
    // Whether the last two runs agreed on the state, while the finer counted more collisions.
    let mut counts_grew = false;
    while digits < CAP {
        // The last two trials must not be close in precision, or they would share their errors.
        digits = if 3 * digits > CAP { CAP } else { 2 * digits };
        let fine = Trial::run(source, plan, digits, observer)?;
        match (coarse.end, &fine.end) {
            (Ok(end), Ok(finer)) if agree(&end, finer, &fine.start, wanted) => {
                // A ball that comes to rest, like a collapse, makes endless collisions, and each
                // precision counts more of them. Only that goes on while the state stands still.
                let grew = finer.collision_count() > end.collision_count();
                if counts(&end) == counts(finer) || grew && counts_grew {
                    return Ok(Pair { coarse: coarse.start, fine: fine.start });
                }
                counts_grew = grew;
            }
            (Err(error), Err(_)) => return Err(error),
            _ => counts_grew = false,
        }
        coarse = fine;
    }
    Err(Error::Failed(format!(
        "auto gave up at its cap of {CAP} digits, where two runs still differ within the first {wanted}: \
         run for a shorter time, or choose decimal:DIGITS yourself"
    )))
}

impl Trial {
    fn run(source: &Source, plan: &Plan, digits: u32, observer: &mut dyn Observer) -> Result<Self, Error> {
        let start = Run::start(&source.clone().with_arithmetic(Arithmetic::Decimal(digits)))?;
        let (mut run, stage) = (start.clone(), format!("trying {digits} digits"));
        let mut staged =
            Pauses(|progress: &Progress| observer.pause(&Progress::new(&stage, progress.fraction)));
        match plan.bare().drive(&mut run, &mut staged) {
            Ok(Stopped::Interrupt) => Err(Error::Interrupted),
            Ok(_) => Ok(Self { start, end: Ok(run) }),
            Err(error @ Error::Run(_)) => Ok(Self { start, end: Err(error) }),
            Err(error) => Err(error),
        }
    }
}

fn counts(run: &Run) -> [u64; 3] {
    let report = run.report();
    [report.ball_collisions, report.wall_collisions, run.collision_count()]
}

/// Whether two runs have the same time and vectors to `digits` digits.
///
/// A vector's digits are counted from its largest component. One that should be zero has only rounding
/// for digits, so they are never counted from below a millionth of the largest vector of its kind.
fn agree(a: &Run, b: &Run, start: &Run, digits: u32) -> bool {
    let unit = Decimal::epsilon(digits + 2);
    let is_near = |gap: Decimal, size: Decimal| gap <= size * &unit;
    let floor = |vector: fn(&ExactBall) -> &[Number]| {
        let largest = start.exact_balls().chain(b.exact_balls()).map(|ball| size(vector(&ball)));
        largest.fold(Decimal::zero(), Decimal::greater) / Decimal::int(1_000_000)
    };
    let position_floor = floor(|ball| &ball.position);
    let vectors_agree = |vector: fn(&ExactBall) -> &[Number]| {
        let floor = floor(vector);
        a.exact_balls().zip(b.exact_balls()).all(|(a, b)| {
            let gaps =
                vector(&a).iter().zip(vector(&b)).map(|(a, b)| (a.to_decimal() - b.to_decimal()).abs());
            is_near(gaps.fold(Decimal::zero(), Decimal::greater), size(vector(&b)).greater(floor.clone()))
        })
    };
    is_near((a.time().to_decimal() - b.time().to_decimal()).abs(), b.time().to_decimal())
        && (distances(&unwrapped(a), &unwrapped(b), a.dimensions()).zip(b.exact_balls()))
            .all(|(gap, ball)| is_near(gap, size(&ball.position).greater(position_floor.clone())))
        && vectors_agree(|ball| &ball.velocity)
        && vectors_agree(|ball| ball.spin.as_deref().unwrap_or_default())
}

fn size(vector: &[Number]) -> Decimal {
    vector.iter().map(|component| component.to_decimal().abs()).fold(Decimal::zero(), Decimal::greater)
}

/// The components of every position in a row, as if no ball had been wrapped into a periodic box.
pub(crate) fn unwrapped(run: &Run) -> Vec<Decimal> {
    let widths: Vec<_> = run.widths().iter().flatten().map(Number::to_decimal).collect();
    let mut all = Vec::new();
    for (ball, image) in run.exact_balls().zip(run.images()) {
        all.extend(ball.position.iter().enumerate().map(|(k, x)| match image[k] {
            0 => x.to_decimal(),
            // Precision 0 is exact.
            turns => x.to_decimal().with_digits(0) + widths[k].with_digits(0) * Decimal::int(turns.into()),
        }));
    }
    all
}

/// How far each ball is from itself, in two results of [`unwrapped`].
pub(crate) fn distances(a: &[Decimal], b: &[Decimal], dimensions: usize) -> impl Iterator<Item = Decimal> {
    a.chunks(dimensions).zip(b.chunks(dimensions)).map(|(a, b)| {
        let gaps = a.iter().zip(b).map(|(a, b)| (a - b).with_digits(Decimal::DEFAULT_DIGITS));
        gaps.fold(Decimal::zero(), |sum, gap| sum + gap.squared()).sqrt()
    })
}
