//! `ohajiki run`.

use std::path::PathBuf;
use std::time::Instant;

use ohajiki_formats::{Arithmetic, Error, Plan, Run, Stopped};

use crate::options::{PlanArgs, SceneArgs};
use crate::progress::Watch;
use crate::summary::{ReportArgs, rounded};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a particle file or the name of an example
    scene: PathBuf,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    options: SceneArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn main(args: Args) -> Result<(), Error> {
    let (source, plan) = (args.options.source(&args.scene)?, args.plan.over(Plan::default()));
    if plan.digits.is_some() && source.arithmetic()? != Arithmetic::Auto {
        return Err(Error::input("this is for --arithmetic auto: add that, or use decimal:DIGITS")
            .in_option("--digits"));
    }
    let run = plan.start(&source, &mut Watch::unguarded())?;
    drop(source);
    finish(run, &plan, &args.report)
}

/// Drives `run` to the end of `plan`, and prints the result.
pub fn finish(mut run: Run, plan: &Plan, report: &ReportArgs) -> Result<(), Error> {
    report.check(&plan.outputs())?;
    run.warning().into_iter().for_each(terminal::warn);
    if run.ball_count() == 0 {
        terminal::warn("the scene has no balls: add a [[ball]], a [gas] or an [import]");
    }
    if (plan.every.is_some() || plan.per_decade.is_some())
        && plan.trajectory.is_none()
        && plan.series.is_none()
    {
        terminal::warn("nothing is written at the samples: add --trajectory FILE or --series FILE");
    }
    let (started, earlier) = (Instant::now(), run.collision_count());
    if plan.drive(&mut run, &mut Watch::new())? == Stopped::Until && !plan.end(&run)?.is_finite() {
        terminal::warn("the run ended before --max-collisions, since no more collisions will come");
    }
    let (seconds, collisions) = (started.elapsed().as_secs_f64(), run.collision_count() - earlier);
    // The speed of a shorter run says more about starting than about running.
    if seconds > 0.1 && collisions > 0 {
        let speed = rounded(collisions as f64 / seconds, 3);
        terminal::note(format_args!("{collisions} collisions in {seconds:.2} s, {speed} a second"));
    }
    report.print(&run.report(), &run, &plan.outputs())
}
