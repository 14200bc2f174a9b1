//! `ohajiki compress`.

use std::path::PathBuf;

use ohajiki_formats::{Compressed, Error, Run, check_outputs, write_whole};

use crate::options::SceneArgs;
use crate::progress::Watch;
use crate::summary::ReportArgs;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a particle file or the name of an example
    scene: PathBuf,
    /// The packing to reach, or the word jam
    #[arg(long, value_name = "PACKING|jam", allow_negative_numbers = true)]
    to: String,
    /// How fast the largest diameter grows, in thermal speeds [default: 0.01]
    #[arg(long, allow_negative_numbers = true)]
    rate: Option<String>,
    /// Measure these of the grown balls: contacts, order, rdf, structure, profile [default: contacts, if they jam]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    measure: Vec<String>,
    /// Write the grown balls as a scene
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    options: SceneArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn main(args: Args) -> Result<(), Error> {
    let (source, outputs) = (args.options.source(&args.scene)?, Vec::from_iter(args.save.as_deref()));
    args.report.check(&outputs)?;
    check_outputs(&outputs, &source.files()?)?;
    let mut start = Run::start(&source)?;
    let measures = ohajiki_run::measures(&args.measure);
    measures.and_then(|measures| start.measure(&measures)).map_err(|error| error.in_option("--measure"))?;
    start.warning().into_iter().for_each(terminal::warn);
    let mut watch = Watch::new();
    let Compressed { run, report, .. } = start.compress(&args.to, args.rate.as_deref(), &mut watch)?;
    outputs.iter().try_for_each(|path| write_whole(path, |out| run.write_scene(out)))?;
    drop(watch);
    args.report.print(&report, &run, &outputs)
}
