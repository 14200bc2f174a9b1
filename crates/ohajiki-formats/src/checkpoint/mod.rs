//! Checkpoints: all that a run needs to go on bit for bit, as text with named fields.
//!
//! ```text
//! ohajiki checkpoint 1
//! {"release": …, "state": …, "plan": …}     one line of JSON
//! position,velocity,…                       CSV, with a row for each ball
//! crc32 0123abcd                            of every byte before this line
//! ```
//!
//! Every later release must read this. A new field gets a default; any other change gets a new version.

mod state;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ohajiki::{Decimal, Real};
use serde::{Deserialize, Serialize};
pub(crate) use state::{Stored, StoredTotals};

use crate::choice::Arithmetic;
use crate::error::Error;
use crate::log::{Kind, Mark};
use crate::output;
use crate::plan::Plan;
use crate::run::{Run, instantiate};
use crate::scene::Document;
use crate::source::Source;
use state::{StoredState, restore};

pub(crate) const SIGNATURE: &str = "ohajiki checkpoint ";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    release: String,
    state: StoredState,
    plan: Plan,
    logs: BTreeMap<Kind, Mark>,
    last_sample: Option<String>,
}

impl Header {
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let logs = self.logs.values_mut().map(|mark| &mut mark.path);
        self.plan.outputs_mut().chain(logs).filter(|path| !output::is_stream(path))
    }
}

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
        let read = || {
            if output::is_stream(path) {
                return Err(Error::input("a checkpoint must be an ordinary file: copy it to one"));
            }
            let bytes =
                std::fs::read(path).map_err(|error| Error::input(format!("cannot read it: {error}")))?;
            let mut checkpoint = read(&bytes, &folder_of(path))?;
            checkpoint.plan.checkpoint = Some(path.into());
            Ok(checkpoint)
        };
        read().map_err(|error| error.in_file(path.display()))
    }
}

impl Run {
    /// The bytes of a checkpoint of this run.
    pub fn to_checkpoint(&self) -> Vec<u8> {
        let stored = self.core.stored(&self.defaults);
        let header = header(stored.state, self, &Plan::default());
        // No plan goes with it, so it has no logs to continue.
        let header = Header { logs: BTreeMap::new(), ..header };
        output::text_of(|out| write_parts(out, &header, stored.balls)).into_bytes()
    }

    /// The run that [`to_checkpoint`](Self::to_checkpoint) stored.
    pub fn from_checkpoint(bytes: &[u8]) -> Result<Self, Error> {
        read(bytes, Path::new("")).map(|checkpoint| checkpoint.run)
    }
}

fn folder_of(path: &Path) -> PathBuf {
    output::resolved(path).parent().map(Path::to_owned).unwrap_or_default()
}

fn header(state: StoredState, run: &Run, plan: &Plan) -> Header {
    Header {
        release: env!("CARGO_PKG_VERSION").into(),
        state,
        plan: plan.clone(),
        logs: run.written.marks.clone(),
        last_sample: run.written.last_sample.as_ref().map(ToString::to_string),
    }
}

/// Replaces the checkpoint at `path`, atomically.
pub(crate) fn write(path: &Path, run: &Run, plan: &Plan) -> Result<(), Error> {
    let stored = run.core.stored(&run.defaults);
    let (mut header, folder) = (header(stored.state, run, plan), folder_of(path));
    // Files beside the checkpoint are stored relative to it, so that their folder can be moved.
    for file in header.paths() {
        let full = output::resolved(file);
        *file = full.strip_prefix(&folder).unwrap_or(&full).into();
    }
    output::write_whole(path, |out| write_parts(out, &header, stored.balls))
}

fn write_parts(
    out: &mut dyn Write,
    header: &Header,
    balls: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    let mut summed = Summed { out, sum: crc32fast::Hasher::new() };
    writeln!(summed, "{SIGNATURE}{VERSION}\n{}", serde_json::to_string(header)?)?;
    let mut rows = csv::Writer::from_writer(&mut summed);
    for ball in balls {
        rows.serialize(ball)?;
    }
    rows.flush()?;
    drop(rows);
    summed.out.write_all(last_line(summed.sum.finalize()).as_bytes())
}

fn last_line(sum: u32) -> String {
    format!("crc32 {sum:08x}\n")
}

struct Summed<'a> {
    out: &'a mut dyn Write,
    sum: crc32fast::Hasher,
}

impl Write for Summed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&written| self.sum.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the checkpoint is damaged ({cause}): use an earlier copy, or start again"))
}

fn read(bytes: &[u8], folder: &Path) -> Result<Checkpoint, Error> {
    let Some(rest) = bytes.strip_prefix(SIGNATURE.as_bytes()) else {
        return Err(Error::input("this is not a checkpoint: make one with `ohajiki run --checkpoint FILE`"));
    };
    let version =
        rest.split(u8::is_ascii_whitespace).next().and_then(|word| str::from_utf8(word).ok()?.parse().ok());
    if let Some(version) = version.filter(|version: &u32| *version > VERSION) {
        let cause =
            format!("this checkpoint has version {version}, which is newer than this release's {VERSION}");
        return Err(Error::input(format!("{cause}: update ohajiki")));
    }
    let (body, last) = bytes.split_at(bytes.len() - last_line(0).len());
    if last != last_line(crc32fast::hash(body)).as_bytes() {
        return Err(damaged("it is cut short, or its checksum does not match"));
    }
    let mut lines = body.splitn(3, |&byte| byte == b'\n').skip(1);
    let mut header: Header = serde_json::from_slice(lines.next().unwrap_or_default()).map_err(damaged)?;
    header.paths().for_each(|path| *path = folder.join(&path));

    let source = Source::from_text("the checkpoint's scene", std::mem::take(&mut header.state.scene));
    let document = Document::parse(&source)?;
    let rows = lines.next().unwrap_or_default();
    let mut run = instantiate!(
        restore(&document, &header.state, rows),
        document.arithmetic()?,
        header.state.dimensions
    )?;
    run.written.marks = header.logs;
    run.written.last_sample =
        header.last_sample.and_then(|time| Some(run.core.round(&Decimal::parse(&time, 0)?.into())));
    Ok(Checkpoint { run, plan: header.plan })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the cradle's checkpoint opens with this virial, under a checksum that matches.
    fn opens_with(virial: &str) -> bool {
        let sound = Run::start(&Source::open("cradle").unwrap()).unwrap().to_checkpoint();
        let body = str::from_utf8(&sound[..sound.len() - last_line(0).len()]).unwrap();
        let body = body.replace(r#""virial":"0.0""#, &format!(r#""virial":"{virial}""#));
        let file = body.clone() + &last_line(crc32fast::hash(body.as_bytes()));
        Run::from_checkpoint(file.as_bytes()).is_ok()
    }

    #[test]
    fn a_sound_checksum_does_not_vouch_for_the_totals() {
        assert_eq!(["7", "1e308", "inf", "nan"].map(opens_with), [true, false, false, false]);
    }

    #[test]
    fn a_number_may_not_claim_more_digits_than_the_limit() {
        assert_eq!(["7@100000", "7@100001"].map(opens_with), [true, false]);
    }
}
