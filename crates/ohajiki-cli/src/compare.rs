//! `ohajiki compare`.

use std::path::PathBuf;

use ohajiki_formats::{
    Arithmetic, Compared, Comparison, Error, Method, Source, Verdict, check_outputs, write_whole,
};
use ohajiki_render::{Axis, Plot, Series};

use crate::options::Overrides;
use crate::progress::Watch;
use crate::summary::rounded;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a particle file or the name of an example
    scene: PathBuf,
    /// The methods to try [default: event,stepped,lookahead]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    method: Vec<Method>,
    /// The arithmetics to try each in [default: f64,decimal,decimal:1000]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    arithmetic: Vec<Arithmetic>,
    /// Stop at this time [default: the scene's duration]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    until: Option<String>,
    /// How far a ball may be from its true place [default: 1e-6 of the least radius]
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true)]
    tolerance: Option<String>,
    /// The significant digits that auto must get right [default: 15]
    #[arg(long, value_name = "N")]
    digits: Option<u32>,
    /// Plot the errors against time
    #[arg(short, long, value_name = "FILE.svg")]
    output: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn main(args: Args) -> Result<(), Error> {
    let source = args.overrides.apply(Source::open(&args.scene)?)?;
    if let Some(path) = &args.output {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            return Err(
                Error::input("the plot is SVG: give a name that ends in .svg").in_file(path.display())
            );
        }
        check_outputs(&[path], &source.files()?)?;
    }
    let mut comparison = Comparison::default();
    (comparison.until, comparison.tolerance, comparison.digits) = (args.until, args.tolerance, args.digits);
    if !args.method.is_empty() {
        comparison.methods = args.method;
    }
    if !args.arithmetic.is_empty() {
        comparison.arithmetics = args.arithmetic;
    }
    let compared = comparison.run(&source, &mut Watch::new())?;
    compared.warning.iter().for_each(terminal::warn);
    if let Some(path) = &args.output {
        write_whole(path, |out| out.write_all(plot(source.name(), &compared).to_svg().as_bytes()))?;
    }
    if args.json {
        terminal::print_json(&compared)
    } else {
        terminal::print(|out| out.write_all(table(&compared).as_bytes()))
    }
}

fn table(compared: &Compared) -> String {
    let row = |run: &Verdict| {
        let mut row = vec![
            run.method.to_string(),
            run.arithmetic.to_string(),
            if run.agrees { "yes" } else { "no" }.into(),
        ];
        let optional = |value: Option<f64>, digits| value.map_or("-".into(), |value| rounded(value, digits));
        row.extend([optional(run.departs_at, 10), optional(run.energy_drift, 2)]);
        row.extend(run.error.clone());
        row
    };
    let header = ["method", "arithmetic", "agrees", "departs at", "energy drift"].map(String::from).to_vec();
    let rows: Vec<_> = std::iter::once(header).chain(compared.runs.iter().map(row)).collect();
    format!(
        "{}\nTo agree is to stay within {} of the true run (event, {}) until time {}, in steps of {}.\n",
        terminal::columns(&rows),
        rounded(compared.tolerance, 3),
        compared.true_arithmetic,
        rounded(compared.time.to_f64(), 10),
        rounded(compared.dt.to_f64(), 10),
    )
}

fn plot(name: &str, compared: &Compared) -> Plot {
    let axis = format!("largest error (exact runs are drawn at {})", rounded(compared.resolution, 1));
    let plot =
        Plot::new(format!("{name}: distance from the true run"), Axis::linear("time"), Axis::log(axis));
    let curves = compared.runs.iter().filter(|run| !run.curve.is_empty()).map(|run| {
        let points = run.curve.iter().map(|&[time, error]| [time, error.max(compared.resolution)]);
        Series::line(format!("{}, {}", run.method, run.arithmetic), points)
    });
    let limit =
        Series::line("tolerance", [0.0, compared.time.to_f64()].map(|time| [time, compared.tolerance]));
    curves.fold(plot, Plot::with).with(limit.dashed())
}
