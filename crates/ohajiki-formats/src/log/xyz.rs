//! A trajectory as extended XYZ, with the columns that OVITO wants and those that ASE wants.

use std::io::{self, Write};
use std::path::Path;

use ohajiki_run::{ExactBall, Run};
use ohajiki_scene::{Error, INFINITE_MASS, NO_ELEMENT, Number};

use super::file::LogFile;
use super::{Log, Mark, measured};

/// `map_shift` is what OVITO calls the periodic image.
const COLUMNS: &str = "species:S:1:pos:R:3:velo:R:3:radius:R:1:masses:R:1:momenta:R:3:map_shift:I:3";

pub(super) struct Xyz(LogFile);

impl Xyz {
    pub fn open(path: &Path, mark: Option<&Mark>) -> Result<Self, Error> {
        LogFile::open(path, mark, Vec::new()).map(Self)
    }
}

/// A vector's components, with z = 0 in 2D.
fn spaced(vector: &[Number]) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| match vector {
        [x, y, z] => write!(f, "{x} {y} {z}"),
        _ => write!(f, "{} {} 0", vector[0], vector[1]),
    })
}

fn frame(out: &mut impl Write, run: &Run) -> io::Result<()> {
    let (dimensions, named) = (run.dimensions(), run.balls::<2>().any(|ball| ball.name.is_some()));
    let bounds = run.setting::<3>().frozen_at(&run.time().to_f64()).bounds.clone();
    writeln!(out, "{}", run.ball_count())?;
    if let Some((bounds, widths)) = bounds.as_ref().zip(run.widths()) {
        let depth = widths.get(2).cloned().unwrap_or(0.0.into());
        write!(out, "Lattice=\"{} 0 0 0 {} 0 0 0 {depth}\" ", widths[0], widths[1])?;
        write!(out, "Origin=\"{}\" ", spaced(&bounds.min.0.map(Number::from)))?;
    }
    let is_periodic = |k: usize| k < dimensions && bounds.as_ref().is_some_and(|bounds| bounds.periodic[k]);
    let flags = [0, 1, 2].map(|k| if is_periodic(k) { "T" } else { "F" }).join(" ");
    let mut names = String::from(if named { ":name:S:1" } else { "" });
    names.extend(measured::names(run).map(|name| format!(":{name}:R:1")));
    let mut measured: Vec<_> =
        measured::names(run).map(|name| measured::column(run, name).into_iter()).collect();
    let has_spin = run.has_spin();
    // OVITO takes `omega` for the angular velocity, and `spin` for a magnetic one.
    let spins = if has_spin { ":omega:R:3" } else { "" };
    write!(
        out,
        "Properties={COLUMNS}{names}{spins} pbc=\"{flags}\" Time={} dimensions={dimensions}",
        run.time()
    )?;
    // A cell cannot be empty, so a word that is no ball's name stands for no name.
    let mut unnamed = String::from(NO_ELEMENT);
    while named && run.balls::<2>().any(|ball| ball.name.as_deref() == Some(&unnamed)) {
        unnamed += NO_ELEMENT;
    }
    if unnamed != NO_ELEMENT {
        write!(out, " unnamed={unnamed}")?;
    }
    writeln!(out)?;

    for (ExactBall { name, position, velocity, radius, mass, spin, .. }, [i, j, k]) in
        run.exact_balls().zip(run.images())
    {
        let (inertia, mass) =
            if mass.is_finite() { (mass.to_f64(), mass) } else { (0.0, INFINITE_MASS.into()) };
        let momentum: Vec<_> = velocity.iter().map(|v| Number::from(inertia * v.to_f64())).collect();
        let (position, velocity, momentum) = (spaced(&position), spaced(&velocity), spaced(&momentum));
        // ASE takes no species but chemical symbols.
        write!(out, "{NO_ELEMENT} {position} {velocity} {radius} {mass} {momentum} {i} {j} {k}")?;
        if named {
            let is_break = |c: char| c.is_whitespace() || c.is_control() || c == '"';
            write!(
                out,
                " {}",
                name.as_deref().filter(|name| !name.is_empty()).unwrap_or(&unnamed).replace(is_break, "_")
            )?;
        }
        for column in &mut measured {
            write!(out, " {}", column.next().flatten().unwrap_or(f64::NAN))?;
        }
        if has_spin {
            write!(out, " {}", spaced(&spin.unwrap_or_else(|| vec![0.0.into(); 3])))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

impl Log for Xyz {
    fn add(&mut self, run: &Run) -> Result<(), Error> {
        frame(&mut self.0.pending, run).expect("writing to memory cannot fail");
        self.0.end_record()
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.0.flush()
    }

    fn commit(&mut self) -> Result<Mark, Error> {
        self.0.commit()
    }
}
