//! A trajectory as GSD, in HOOMD-blue's schema: single precision, diameters, and a box round the origin.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use ohajiki::{Ball, Vector};
use ohajiki_run::Run;
use ohajiki_scene::Error;
use ohajiki_scene::gsd::{self, GsdReader, code};

use super::gsd::{Array, GsdWriter};
use super::{Log, Mark, measured};

const NAMES: [&str; 14] = [
    "configuration/step",
    "configuration/dimensions",
    "configuration/box",
    "log/time",
    gsd::PERIODIC,
    gsd::CORNERS,
    "particles/N",
    "particles/position",
    "particles/velocity",
    "particles/image",
    "particles/diameter",
    "particles/mass",
    "particles/types",
    "particles/typeid",
];

/// The last chunks of a frame, where the balls can spin.
const SPIN_NAMES: [&str; 2] = [gsd::MOMENT_OF_INERTIA, gsd::ANGULAR_MOMENTUM];

pub(super) struct Hoomd {
    has_spin: bool,
    path: PathBuf,
    file: GsdWriter,
    /// The measures whose chunks follow those of [`NAMES`]. They stay as they were when the file was begun.
    measures: Vec<String>,
}

impl Hoomd {
    pub fn open(path: &Path, mark: Option<&Mark>, run: &Run) -> Result<Self, Error> {
        let measures: Vec<String> = mark.map_or_else(
            || measured::names(run).map(String::from).collect(),
            |mark| mark.group_columns.clone(),
        );
        let logged: Vec<_> = measures.iter().map(|name| format!("log/particles/{name}")).collect();
        // A file that has been begun keeps its chunks.
        let begun = mark.and_then(|_| GsdReader::new(Box::new(File::open(path).ok()?)).ok());
        let has_spin =
            begun.map_or_else(|| run.has_spin(), |file| file.names.iter().any(|name| name == SPIN_NAMES[0]));
        let spins = SPIN_NAMES.into_iter().filter(|_| has_spin);
        let names: Vec<_> = NAMES.into_iter().chain(logged.iter().map(String::as_str)).chain(spins).collect();
        let file = match mark {
            None => GsdWriter::create(path, &names).map(Some),
            Some(mark) => GsdWriter::reopen(path, &names, mark),
        };
        let file =
            file.map_err(|error| Error::output(path, error))?.ok_or_else(|| super::file::changed(path))?;
        Ok(Self { has_spin, path: path.into(), file, measures })
    }
}

fn singles(columns: usize, values: impl IntoIterator<Item = f64>) -> Array {
    Array::new(code::F32, columns, values.into_iter().map(|value| (value as f32).to_le_bytes()))
}

/// The names that the balls have, and which each has.
fn types(balls: &[Ball<f64, 3>]) -> [Array; 2] {
    let (mut names, mut numbers) = (Vec::new(), HashMap::new());
    let is_taken = balls.iter().any(|ball| ball.name.as_deref() == Some(gsd::UNNAMED));
    let unnamed = if is_taken { "" } else { gsd::UNNAMED };
    let mut id = |name| {
        *numbers.entry(name).or_insert_with(|| {
            names.push(name);
            (names.len() as u32 - 1).to_le_bytes()
        })
    };
    let types =
        balls.iter().map(|ball| ball.name.as_deref().filter(|name| !name.is_empty()).unwrap_or(unnamed));
    let ids = Array::new(code::U32, 1, types.map(&mut id));
    if is_taken {
        id(unnamed);
    }
    let width = names.iter().map(|name| name.len()).max().unwrap_or(1) + 1;
    let padded = names.iter().flat_map(|name| name.bytes().chain(std::iter::repeat(0)).take(width));
    [Array::new(code::I8, width, padded.map(|byte| [byte])), ids]
}

/// The principal moments of inertia, and the angular momenta.
fn spins(balls: &[Ball<f64, 3>], run: &Run) -> [Array; 2] {
    let usual = if run.dimensions() == 2 {
        run.setting::<2>().usual_inertia()
    } else {
        run.setting::<3>().usual_inertia()
    };
    // In the schema a moment of 0 marks what cannot be turned.
    let moment = |ball: &Ball<f64, 3>| match ball.mass.is_finite() {
        true => ball.inertia.unwrap_or(usual) * ball.mass * ball.radius.powi(2),
        false => 0.0,
    };
    // For a ball that has not been turned from the axes, HOOMD-blue's quaternion is (0, 2L).
    let momentum = |ball: &Ball<f64, 3>| [0.0].into_iter().chain((ball.spin * (2.0 * moment(ball))).0);
    [singles(3, balls.iter().flat_map(|ball| [moment(ball); 3])), singles(4, balls.iter().flat_map(momentum))]
}

impl Log for Hoomd {
    fn add(&mut self, run: &Run) -> Result<(), Error> {
        let (scene, dimensions) = (run.scene::<3>(), run.dimensions());
        let (balls, bounds) = (&scene.balls, scene.bounds.as_ref());
        let (min, max) = bounds.map_or((Vector::zero(), Vector::zero()), |bounds| (bounds.min, bounds.max));
        let periodic = [0, 1, 2].map(|k| k < dimensions && bounds.is_some_and(|bounds| bounds.periodic[k]));
        // The schema knows no open space, so that gets a box with plenty of room.
        let reach = |k| {
            balls.iter().map(|ball: &Ball<f64, 3>| ball.position[k].abs() + ball.radius).fold(0.0, f64::max)
        };
        let open = || 4.0 * (0..dimensions).map(reach).fold(f64::from(f32::MIN_POSITIVE), f64::max);
        let widths = [0, 1, 2].map(|k| match bounds {
            _ if k >= dimensions => 0.0,
            Some(_) => max[k] - min[k],
            None => open(),
        });
        // Rounding must not put a ball on the upper side, which is outside the box.
        let upper = widths.map(|width| f64::from((width as f32 / 2.0).next_down().max(0.0)));
        let centered = |ball: &Ball<f64, 3>| {
            [0, 1, 2].map(|k| (ball.position[k] - min[k].midpoint(max[k])).min(upper[k]))
        };
        let [names, ids] = types(balls);
        let arrays: [Array; NAMES.len()] = [
            Array::new(code::U64, 1, [self.file.frames.to_le_bytes()]),
            Array::new(code::U8, 1, [[dimensions as u8]]),
            singles(1, widths.into_iter().chain([0.0; 3])),
            Array::new(code::F64, 1, [run.time().to_f64().to_le_bytes()]),
            Array::new(code::U8, 1, periodic.map(|flag| [flag.into()])),
            Array::new(code::F64, 1, min.0.into_iter().chain(max.0).map(f64::to_le_bytes)),
            Array::new(code::U32, 1, [(balls.len() as u32).to_le_bytes()]),
            singles(3, balls.iter().flat_map(centered)),
            singles(3, balls.iter().flat_map(|ball| ball.velocity.0)),
            Array::new(code::I32, 3, run.images().flatten().map(i32::to_le_bytes)),
            singles(1, balls.iter().map(|ball| 2.0 * ball.radius)),
            singles(1, balls.iter().map(|ball| ball.mass)),
            names,
            ids,
        ];
        let column =
            |name| singles(1, measured::column(run, name).iter().map(|value| value.unwrap_or(f64::NAN)));
        let mut arrays: Vec<_> =
            arrays.into_iter().chain(self.measures.iter().map(String::as_str).map(column)).collect();
        if self.has_spin {
            arrays.extend(spins(balls, run));
        }
        let is_added = self.file.add(&arrays).map_err(|error| Error::output(&self.path, error))?;
        if is_added { Ok(()) } else { Err(super::file::changed(&self.path)) }
    }

    /// Each frame is written as it comes.
    fn flush(&mut self) -> Result<(), Error> {
        Ok(())
    }

    fn commit(&mut self) -> Result<Mark, Error> {
        let mark = self.file.commit().map_err(|error| Error::output(&self.path, error))?;
        Ok(Mark { group_columns: self.measures.clone(), ..mark })
    }
}
