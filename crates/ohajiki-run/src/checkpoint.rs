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

use std::collections::BTreeMap;
use std::io::{self, Write};

use ohajiki::{Decimal, Real};
use ohajiki_scene::{
    Arithmetic, CHECKPOINT_SIGNATURE as SIGNATURE, Document, Error, Scalar, Source, text_of,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::run::{Run, instantiate};
use crate::stored::{self, StoredState, damaged};
use crate::written::{Kind, Mark};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    release: String,
    state: StoredState,
    /// What the run is to do, in the terms of whoever drives it.
    plan: Value,
    logs: BTreeMap<Kind, Mark>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sums: BTreeMap<String, u32>,
    last_sample: Option<String>,
}

impl Run {
    /// The bytes of a checkpoint of this run.
    pub fn to_checkpoint(&self) -> Vec<u8> {
        // No plan goes with it, so it has no logs to continue.
        text_of(|out| write_checkpoint(out, self, serde_json::json!({}), BTreeMap::new())).into_bytes()
    }

    /// The run that [`to_checkpoint`](Self::to_checkpoint) stored.
    pub fn from_checkpoint(bytes: &[u8]) -> Result<Self, Error> {
        read_checkpoint(bytes).map(|(run, _)| run)
    }
}

/// Writes a checkpoint of `run`, with the `plan` that it follows and the `logs` that it has written.
pub fn write_checkpoint(
    out: &mut dyn Write,
    run: &Run,
    plan: Value,
    logs: BTreeMap<Kind, Mark>,
) -> io::Result<()> {
    let stored = run.core.stored(&run.defaults);
    let last_sample = run.written.last_sample.as_ref().map(ToString::to_string);
    let header = Header {
        release: env!("CARGO_PKG_VERSION").into(),
        state: stored.state,
        plan,
        logs,
        sums: run.written.sums.clone(),
        last_sample,
    };
    let mut summed = Summed { out, sum: crc32fast::Hasher::new() };
    writeln!(summed, "{SIGNATURE}{VERSION}\n{}", serde_json::to_string(&header)?)?;
    let mut rows = csv::Writer::from_writer(&mut summed);
    for ball in stored.balls {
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

/// The run in a checkpoint, and its plan.
pub fn read_checkpoint(bytes: &[u8]) -> Result<(Run, Value), Error> {
    let Some(rest) = bytes.strip_prefix(SIGNATURE.as_bytes()) else {
        return Err(Error::naming_options(
            "this is not a checkpoint: a run makes one with --checkpoint FILE",
        ));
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

    let source = Source::from_text("the checkpoint's scene", std::mem::take(&mut header.state.scene));
    let document = Document::parse(&source)?;
    let rows = lines.next().unwrap_or_default();
    let mut run = instantiate!(
        restore(&document, &header.state, rows),
        document.arithmetic()?,
        header.state.dimensions
    )?;
    (run.written.marks, run.written.sums) = (header.logs, header.sums);
    run.written.last_sample =
        header.last_sample.and_then(|time| Some(run.core.round(&Decimal::parse(&time, 0)?.into())));
    Ok((run, header.plan))
}

fn restore<T: Scalar, const D: usize>(
    document: &Document,
    state: &StoredState,
    rows: &[u8],
) -> Result<Run, Error> {
    stored::restore::<T, D>(document, state, rows).map(|(core, defaults)| Run::new(Box::new(core), defaults))
}
