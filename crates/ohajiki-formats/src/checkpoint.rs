//! Checkpoints as files, with the plan that their run follows.

use std::path::{Path, PathBuf};

use ohajiki_run::{Run, read_checkpoint, write_checkpoint};
use ohajiki_scene::Error;

use crate::output;
use crate::plan::Plan;

/// A run as it was stored, with the plan that it was following.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The run.
    pub run: Run,
    /// Driving the run with this finishes the job, and goes on writing to this checkpoint's file.
    pub plan: Plan,
}

impl Checkpoint {
    /// Reads a checkpoint, or says why it cannot be trusted.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::read(path).map_err(|error| error.in_file(path.display()))
    }

    fn read(path: &Path) -> Result<Self, Error> {
        if output::is_stream(path) {
            return Err(Error::input("a checkpoint must be an ordinary file: copy it to one"));
        }
        let bytes = std::fs::read(path).map_err(|error| Error::input(format!("cannot read it: {error}")))?;
        let (mut run, plan) = read_checkpoint(&bytes)?;
        let mut plan: Plan = serde_json::from_value(plan).map_err(ohajiki_run::damaged)?;
        let folder = folder_of(path);
        let logs = run.written.marks.values_mut().map(|mark| &mut mark.path);
        for file in plan.outputs_mut().chain(logs).filter(|file| !output::is_stream(file)) {
            *file = folder.join(&file);
        }
        plan.checkpoint = Some(path.into());
        Ok(Self { run, plan })
    }
}

fn folder_of(path: &Path) -> PathBuf {
    output::resolved(path).parent().map(Path::to_owned).unwrap_or_default()
}

/// Replaces the checkpoint at `path`, atomically.
pub(crate) fn write(path: &Path, run: &Run, plan: &Plan) -> Result<(), Error> {
    let (mut plan, mut marks, folder) = (plan.clone(), run.written.marks.clone(), folder_of(path));
    // Files beside the checkpoint are stored relative to it, so that their folder can be moved.
    let logs = marks.values_mut().map(|mark| &mut mark.path);
    for file in plan.outputs_mut().chain(logs).filter(|file| !output::is_stream(file)) {
        let full = output::resolved(file);
        *file = full.strip_prefix(&folder).unwrap_or(&full).into();
    }
    output::write_whole(path, |out| write_checkpoint(out, run, serde_json::to_value(plan)?, marks))
}
