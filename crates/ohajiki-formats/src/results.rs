//! `--results`: a folder with each measurement as a table and as a plot.

use std::path::{Path, PathBuf};

use ohajiki::{Figure, MeasuredCurve, Measurements, Trace};
use ohajiki_render::{Axis, Plot, Series, SpeciesColors};
use ohajiki_run::Run;
use ohajiki_scene::{Error, Number};

use crate::log::table::{Cell, Layout};
use crate::output;
use crate::row::Row;

/// Makes `folder`, and gives the files that may be written there.
pub(crate) fn prepare(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    std::fs::create_dir_all(folder).map_err(|error| {
        Error::input(format!("cannot make this folder for the results: {error}")).in_file(folder.display())
    })?;
    Ok(files(folder))
}

pub(crate) fn files(folder: &Path) -> Vec<PathBuf> {
    Measurements::file_names()
        .into_iter()
        .chain(["summary.csv".into()])
        .map(|name| folder.join(name))
        .collect()
}

pub(crate) fn write(folder: &Path, run: &Run) -> Result<(), Error> {
    let path = folder.join("summary.csv");
    output::write_whole(&path, |out| Row::write_table(&[Row::of_run(&[], run)], &path, out))?;
    let species = SpeciesColors::of(run.balls());
    for curve in &run.report().measured.findings.curves {
        write_table(&folder.join(format!("{}.csv", curve.name)), curve)?;
        for figure in &curve.figures {
            let (path, picture) =
                (folder.join(format!("{}.svg", figure.name)), plot(curve, figure, &species).to_svg());
            output::write_whole(&path, |out| out.write_all(picture.as_bytes()))?;
        }
    }
    Ok(())
}

fn write_table(path: &Path, curve: &MeasuredCurve) -> Result<(), Error> {
    let layout = Layout::new(path, curve.columns.iter().map(|(name, _)| name.clone()).collect());
    output::write_whole(path, |out| {
        layout.header(out)?;
        (0..curve.columns[0].1.len()).try_for_each(|k| {
            let row: Vec<Number> = curve.columns.iter().map(|(_, values)| values[k].into()).collect();
            layout.row(
                &mut *out,
                row.iter().map(|value| if value.is_finite() { Cell::Number(value) } else { Cell::Empty }),
            )
        })
    })
}

fn plot(curve: &MeasuredCurve, figure: &Figure, species: &SpeciesColors) -> Plot {
    let [x, y] = [0, 1].map(|k| {
        if figure.is_log[k] { Axis::log(figure.axis_labels[k]) } else { Axis::linear(figure.axis_labels[k]) }
    });
    figure.traces.iter().enumerate().fold(
        Plot::new(figure.title, x, y),
        |plot, (k, (label, trace, values))| {
            let points = curve.columns[0].1.iter().zip(values).map(|(&x, &y)| [x, y]);
            let series = match trace {
                Trace::Points if k == 0 => Series::points(label, points).with_errors(figure.errors.clone()),
                Trace::Points => Series::points(label, points),
                Trace::Line => Series::line(label, points),
                Trace::Dashes => Series::line(label, points).dashed(),
            };
            plot.with(series.with_color(species.get(label)))
        },
    )
}
