//! The files that grow as a run goes on.

mod file;
mod hoomd;
mod rows;
pub(crate) mod table;
mod xyz;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::checkpoint::StoredTotals;
use crate::error::Error;
use crate::number::Number;
use crate::output;
use crate::plan::Plan;
use crate::run::Run;
use rows::Rows;

/// A file that follows a run.
pub(crate) trait Log {
    /// Adds what it keeps of the run as it stands: after each slice for events, and otherwise at each sample.
    fn add(&mut self, run: &Run) -> Result<(), Error>;

    /// Hands what it has gathered to the system.
    fn flush(&mut self) -> Result<(), Error>;

    /// Puts everything on the disk, and says where to go on from.
    fn commit(&mut self) -> Result<Mark, Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Events,
    Trajectory,
    Series,
}

impl Kind {
    /// The extensions that it takes besides those of tables.
    fn other_formats(self) -> &'static [&'static str] {
        if self == Self::Trajectory { &["xyz", "exyz", "extxyz", "gsd"] } else { &[] }
    }

    /// Opens a log of this kind, in the format that the extension of `path` names.
    fn open(self, path: &Path, mark: Option<&Mark>, run: &Run) -> Result<Box<dyn Log>, Error> {
        Ok(match (self, output::extension(path).as_str()) {
            (Self::Trajectory, "xyz" | "exyz" | "extxyz") => Box::new(xyz::Xyz::open(path, mark)?),
            (Self::Trajectory, "gsd") => Box::new(hoomd::Hoomd::open(path, mark)?),
            _ => Box::new(Rows::open(self, path, mark, run)?),
        })
    }
}

/// How far a log had come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub path: PathBuf,
    pub length: u64,
    /// Tells the log from another file that has taken its name.
    pub tail_sum: u32,
    /// The totals at the last row of a series.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub totals: Option<StoredTotals>,
}

/// What a run has logged so far, so that it neither skips nor repeats a row when it goes on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Written {
    pub marks: BTreeMap<Kind, Mark>,
    pub last_sample: Option<Number>,
}

/// The open logs of a plan.
pub(crate) struct Logs(Vec<(Kind, PathBuf, Box<dyn Log>)>);

impl Logs {
    pub fn open(plan: &Plan, run: &Run) -> Result<Self, Error> {
        let wanted = [
            (Kind::Events, &plan.events),
            (Kind::Trajectory, &plan.trajectory),
            (Kind::Series, &plan.series),
        ];
        let open = |(kind, path): (Kind, &PathBuf)| {
            let full = if output::is_stream(path) { path.clone() } else { output::resolved(path) };
            let mark = run.written.marks.get(&kind).filter(|mark| mark.path == full);
            Ok((kind, full, kind.open(path, mark, run)?))
        };
        let named = wanted.into_iter().filter_map(|(kind, path)| Some((kind, path.as_ref()?)));
        named.clone().try_for_each(|(kind, path)| table::check_name(path, kind.other_formats()))?;
        named.map(open).collect::<Result<_, _>>().map(Self)
    }

    pub fn collisions(&mut self, run: &Run) -> Result<(), Error> {
        self.0.iter_mut().filter(|log| log.0 == Kind::Events).try_for_each(|log| log.2.add(run))
    }

    pub fn sample(&mut self, run: &Run) -> Result<(), Error> {
        self.0.iter_mut().filter(|log| log.0 != Kind::Events).try_for_each(|log| log.2.add(run))
    }

    /// Flushes every log, even if one fails.
    pub fn flush(&mut self) -> Result<(), Error> {
        let outcomes: Vec<_> = self.0.iter_mut().map(|log| log.2.flush()).collect();
        outcomes.into_iter().collect()
    }

    /// Puts every log on the disk, and has `run` remember how far each has come.
    pub fn commit(&mut self, run: &mut Run) -> Result<(), Error> {
        for (kind, path, log) in &mut self.0 {
            run.written.marks.insert(*kind, Mark { path: path.clone(), ..log.commit()? });
        }
        Ok(())
    }
}
