//! The calls of the npm package. It knows each run by a number, and gives every other number as text.

use std::collections::HashMap;

use ohajiki_formats::{
    Caller, EXAMPLES, Error, Example, Observer, Plan, Run, Source, system_clock, with_balls,
};
use ohajiki_run::binding::{self, Collisions, Column, Fields, Order, Property, Samples, Shots};
use ohajiki_run::{Driver, Wanted};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::host;

/// WebAssembly has 4 GiB at most, and browsers may grant less.
const MAX_BALLS: usize = 2_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Call {
    Version,
    /// The words for what a ball can meet.
    Kinds,
    Examples,
    Example(String),
    /// The arithmetic that a scene asks for.
    Arithmetic(Scene),
    Start(Scene, Box<Plan>),
    /// The checkpoint is the next argument.
    Resume,
    Copy(u64),
    Free(u64),
    Run(u64, Method),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Method {
    Drive {
        plan: Box<Plan>,
        collisions: bool,
        samples: bool,
    },
    /// Up to a time, of these kinds and balls.
    NextImpact(String, Option<Vec<String>>, Option<Vec<usize>>),
    Curves,
    Apply(Order),
    TryShots(Shots),
    /// To a packing, at a rate.
    Compress(String, Option<String>),
    Column(Property),
    Status,
    Names,
    Report {
        balls: bool,
    },
    SceneText,
    Checkpoint,
}

#[derive(Deserialize)]
struct Scene {
    name: String,
    text: String,
    overrides: Vec<String>,
    /// The names of the files that it may import. Their contents are the next arguments.
    files: Vec<String>,
}

impl Scene {
    fn source(self) -> Result<Source, Error> {
        let source = Source::from_text(&self.name, self.text).with_max_balls(MAX_BALLS);
        let source = self.files.iter().fold(source, |source, name| source.with_file(name, host::take()));
        self.overrides.iter().try_fold(source, |source, change| source.with_override(change))
    }
}

/// The runs that JavaScript holds.
#[derive(Default)]
pub struct Library {
    runs: HashMap<u64, Run>,
    made: u64,
}

impl Library {
    pub fn answer(&mut self, call: &[u8]) -> String {
        let call = serde_json::from_slice(call)
            .map_err(|error| Error::input(format!("an argument is wrong: {error}")));
        match call.and_then(|call| self.obey(call)).map_err(|error| error.for_caller(Caller::JavaScript)) {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "error": error.to_string(), "isInput": matches!(error, Error::Input(_)) }),
        }
        .to_string()
    }

    fn obey(&mut self, call: Call) -> Result<Value, Error> {
        Ok(match call {
            Call::Version => env!("CARGO_PKG_VERSION").into(),
            Call::Kinds => ohajiki::Other::KINDS.into(),
            Call::Examples => EXAMPLES.iter().map(|example| (example.name, example.summary())).collect(),
            Call::Example(name) => Example::named(&name)?.text.into(),
            Call::Arithmetic(scene) => scene.source()?.arithmetic()?.to_string().into(),
            Call::Start(scene, plan) => self.keep(plan.start(&scene.source()?, &mut ())?),
            Call::Resume => self.keep(Run::from_checkpoint(&host::take())?),
            Call::Copy(run) => {
                let copy = self.run(run)?.clone();
                self.keep(copy)
            }
            Call::Free(run) => self.runs.remove(&run).is_some().into(),
            Call::Run(run, method) => method.call(self.run(run)?)?,
        })
    }

    fn keep(&mut self, run: Run) -> Value {
        self.made += 1;
        self.runs.insert(self.made, run);
        self.made.into()
    }

    fn run(&mut self, number: u64) -> Result<&mut Run, Error> {
        self.runs.get_mut(&number).ok_or_else(|| Error::input("this simulation has been disposed of"))
    }
}

impl Method {
    fn call(self, run: &mut Run) -> Result<Value, Error> {
        Ok(match self {
            Self::Drive { plan, collisions, samples } => {
                let mut gathered = Gathered {
                    collisions: collisions.then(Default::default),
                    samples: samples.then(Default::default),
                };
                plan.drive(run, &mut gathered)?;
                give_all(
                    gathered
                        .collisions
                        .map(Fields::from)
                        .or(gathered.samples.map(Fields::from))
                        .unwrap_or_default(),
                )
            }
            Self::NextImpact(until, kinds, balls) => {
                let (wanted, driver) = (Wanted::new(kinds.as_deref(), balls)?, Driver::new(system_clock));
                give_all(binding::next_impact(run, &until, wanted, driver, || true)?.into())
            }
            Self::Curves => json!(binding::curves(run)),
            Self::Apply(order) => order.apply(run).map(|()| Value::Null)?,
            Self::TryShots(shots) => give_all(shots.try_on(run, &mut || true)?),
            Self::Compress(to, rate) => {
                let grown = run.compress(&to, rate.as_deref(), &mut ())?;
                json!([grown.run.scene_text(), text_of(&grown.report)?])
            }
            Self::Column(property) => {
                let mut column = Column::default();
                column.add_balls(run, property);
                give_all(vec![("column", column)])
            }
            Self::Status => json!({
                "time": run.time().to_string(),
                "duration": run.duration().map(|duration| duration.to_string()),
                "arithmetic": run.arithmetic().to_string(),
                "dimensions": run.dimensions(),
                "ballCount": run.ball_count(),
                "collisionCount": run.collision_count(),
                "warning": run.warning(),
                "isAtRest": run.is_at_rest(),
            }),
            Self::Names => run.balls::<2>().map(|ball| ball.name.as_deref().map(String::from)).collect(),
            Self::Report { balls: true } => text_of(&with_balls(&run.report(), run))?.into(),
            Self::Report { balls: false } => text_of(&run.report())?.into(),
            Self::SceneText => run.scene_text().into(),
            Self::Checkpoint => {
                host::give(&run.to_checkpoint());
                Value::Null
            }
        })
    }
}

/// As text, a report keeps every digit.
fn text_of(report: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string(report).map_err(|error| Error::Failed(error.to_string()))
}

/// Gives each column's bytes as a result, and returns their names and texts in the same order.
fn give_all(fields: Fields) -> Value {
    let give = |(name, column): (&str, Column)| {
        host::give(&column.bytes);
        json!([name, column.texts])
    };
    fields.into_iter().map(give).collect()
}

/// What is gathered while a run is driven.
struct Gathered {
    collisions: Option<Collisions>,
    samples: Option<Samples>,
}

impl Observer for Gathered {
    fn wants_collisions(&self) -> bool {
        self.collisions.is_some()
    }

    fn collisions(&mut self, run: &Run) -> Result<(), Error> {
        if let Some(collisions) = &mut self.collisions {
            collisions.add(run);
        }
        Ok(())
    }

    fn sample(&mut self, run: &Run) -> Result<(), Error> {
        if let Some(samples) = &mut self.samples {
            samples.add(run);
        }
        Ok(())
    }
}
