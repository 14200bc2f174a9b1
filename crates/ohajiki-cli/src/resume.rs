//! `ohajiki resume`.

use std::path::PathBuf;

use ohajiki_formats::{Checkpoint, Error, Plan, check_outputs};

use crate::options::PlanArgs;
use crate::summary::ReportArgs;

#[derive(clap::Args)]
pub struct Args {
    /// What `run --checkpoint` wrote. Its options still hold, unless they are given again
    file: PathBuf,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn main(args: Args) -> Result<(), Error> {
    let Checkpoint { run, plan: stored, .. } = Checkpoint::open(&args.file)?;
    let (given, mut plan) = (args.plan.clone().over(Plan::default()), args.plan.over(stored));
    plan.name_again(&given);
    // A stored limit that has been reached gives way to a new limit of the other kind.
    match (given.until, given.max_collisions) {
        (Some(_), None) => {
            plan.max_collisions = plan.max_collisions.filter(|&most| run.collision_count() < most)
        }
        (None, Some(_)) if plan.end(&run)? == run.time() => plan.until = Some("inf".into()),
        _ => {}
    }
    let mut others = plan.clone();
    others.checkpoint = None;
    check_outputs(&others.outputs(), &[args.file])?;
    crate::run::finish(run, &plan, &args.report)
}
