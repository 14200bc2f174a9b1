//! `--results`: a folder with each measurement as a table and as a plot.

use std::path::{Path, PathBuf};

use ohajiki_render::{Axis, Plot, Series};
use ohajiki_run::{Curve, Run};
use ohajiki_scene::{Error, Number};

use crate::log::table::{Cell, Layout};
use crate::output;
use crate::row::Row;

const CURVES: [&str; 4] = ["pressure", "msd", "rdf", "speeds"];

/// Makes `folder`, and gives the files that may be written there.
pub(crate) fn prepare(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    std::fs::create_dir_all(folder).map_err(|error| {
        Error::input(format!("cannot make this folder for the results: {error}")).in_file(folder.display())
    })?;
    let curves = CURVES.iter().flat_map(|name| ["csv", "svg"].map(|kind| format!("{name}.{kind}")));
    Ok(curves.chain(["summary.csv".into()]).map(|name| folder.join(name)).collect())
}

pub(crate) fn write(folder: &Path, run: &Run) -> Result<(), Error> {
    let path = folder.join("summary.csv");
    output::write_whole(&path, |out| Row::write_table(&[Row::of_run(&[], run)], &path, out))?;

    let report = run.report();
    let measured = &report.measured;
    let pressure = |curve: &Curve| {
        let mean = report.pressure.as_ref().map_or(f64::NAN, Number::to_f64);
        Plot::new("Pressure", Axis::linear("time"), Axis::linear("pressure"))
            .with(Series::points("blocks", curve.points(1)))
            .with(Series::line("mean", curve.points(1).map(|[time, _]| [time, mean])).dashed())
    };
    let msd = |curve: &Curve| {
        let slope = 2.0 * run.dimensions() as f64 * measured.diffusion.unwrap_or(f64::NAN);
        let line = curve.points(1).map(|[lag, _]| [lag, slope * lag]);
        Plot::new("Mean squared displacement", Axis::log("lag t"), Axis::log("mean squared displacement"))
            .with(Series::points("measured", curve.points(1)))
            .with(Series::line(format!("{}Dt", 2 * run.dimensions()), line).dashed())
    };
    let rdf = |curve: &Curve| {
        Plot::new("Radial distribution function", Axis::linear("distance r"), Axis::linear("g(r)"))
            .with(Series::line("", curve.points(1)))
    };
    let speeds = |curve: &Curve| {
        Plot::new("Speeds", Axis::linear("speed"), Axis::linear("probability density"))
            .with(Series::points("measured", curve.points(1)))
            .with(Series::line("Maxwell and Boltzmann", curve.points(2)).dashed())
    };
    let curves = [&measured.pressures, &measured.msd, &measured.rdf, &measured.speeds];
    let plots: [&dyn Fn(&Curve) -> Plot; 4] = [&pressure, &msd, &rdf, &speeds];
    for ((name, curve), plot) in CURVES.into_iter().zip(curves).zip(plots) {
        let Some(curve) = curve else { continue };
        write_table(&folder.join(format!("{name}.csv")), curve)?;
        let picture = plot(curve).to_svg();
        output::write_whole(&folder.join(format!("{name}.svg")), |out| out.write_all(picture.as_bytes()))?;
    }
    Ok(())
}

fn write_table(path: &Path, curve: &Curve) -> Result<(), Error> {
    let layout = Layout::new(path, curve.columns().map(|(name, _)| name.into()).collect());
    output::write_whole(path, |out| {
        layout.header(out)?;
        (0..curve.points(0).count()).try_for_each(|k| {
            let row: Vec<Number> = curve.columns().map(|(_, values)| values[k].into()).collect();
            layout.row(&mut *out, row.iter().map(Cell::Number))
        })
    })
}
