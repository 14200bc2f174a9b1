//! Which rows of a table make each frame.
//!
//! A *block* is a series of rows that follow each other and have one time. In a table that is sorted by time, each
//! block is a frame. In one that is sorted by ball, or not at all, a frame is all the rows that have one time.

use std::collections::{HashMap, HashSet};

use super::headings::name_and_unit;
use super::rows::Table;
use crate::error::Error;
use crate::import::message::quoted;
use crate::import::numeral::number;

fn value(time: &str) -> Option<f64> {
    number(time)?.parse().ok()
}

/// Follows the column of times from row to row.
#[derive(Default)]
pub(super) struct Clock {
    column: usize,
    /// The latest time as it was written, and in a form in which `1` and `1.0` are the same.
    written: String,
    time: String,
    /// How many blocks have begun.
    blocks: usize,
}

impl Clock {
    pub fn new(column: usize) -> Self {
        Self { column, ..Self::default() }
    }

    /// Moves on to a row, and says whether it begins a block. An empty cell repeats the time above it.
    pub fn read(&mut self, cells: &[&str]) -> bool {
        let (written, before) = (cells.get(self.column).copied().unwrap_or(""), self.blocks);
        if self.blocks == 0 || !(written.is_empty() || written == self.written) {
            let time = value(written).map_or_else(|| written.into(), |value| format!("{:e}", value + 0.0));
            self.blocks += usize::from(self.blocks == 0 || time != self.time);
            (self.written, self.time) = (written.into(), time);
        }
        self.blocks > before
    }
}

/// The rows that have one time.
struct Instant {
    rows: usize,
    /// The number of its first block, the length of that, and the ID in its first row.
    first_block: usize,
    first_rows: usize,
    first_id: Option<String>,
}

/// What a first reading of a table shows of its times.
#[derive(Default)]
pub(super) struct Times {
    pub column: usize,
    heading: String,
    all_headings_are_capitals: bool,
    instants: HashMap<String, Instant>,
    blocks: usize,
    /// The lengths of the last block but one, and of the last.
    last_lengths: [usize; 2],
    /// Whether some ball has two rows, if there is a column of IDs to tell.
    ids_repeat: Option<bool>,
    /// Whether the rows of some frame lie apart.
    is_scattered: bool,
    /// The line on which a second trajectory begins, with times that the first one had.
    restart: Option<usize>,
}

impl Times {
    /// Reads the times in `column`, and the balls' IDs if there is a column of them.
    pub fn survey(table: Table, column: usize, id_column: Option<usize>) -> Result<Self, Error> {
        let headings = &table.header.cells;
        let mut times = Self {
            column,
            heading: headings[column].clone(),
            all_headings_are_capitals: !headings.iter().any(|cell| cell.starts_with(char::is_lowercase)),
            ids_repeat: id_column.map(|_| false),
            ..Self::default()
        };
        let (mut clock, mut ids) = (Clock::new(column), HashSet::new());
        table.each_row(|cells, line| {
            let id = id_column.map(|k| cells.get(k).copied().unwrap_or(""));
            if let Some(id) = id.filter(|id| !id.is_empty() && times.ids_repeat == Some(false)) {
                times.ids_repeat = Some(!ids.insert(id.to_owned()));
            }
            if clock.read(cells) {
                times.begin_block(&clock.time, id, line);
            }
            let instant = times.instants.get_mut(&clock.time).expect("its block has begun");
            instant.rows += 1;
            instant.first_rows += usize::from(instant.first_block == times.blocks);
            times.last_lengths[1] += 1;
            Ok(())
        })?;
        Ok(times)
    }

    fn begin_block(&mut self, time: &str, id: Option<&str>, line: usize) {
        (self.blocks, self.last_lengths) = (self.blocks + 1, [self.last_lengths[1], 0]);
        let Some(earlier) = self.instants.get(time) else {
            let first_id = id.map(String::from);
            self.instants
                .insert(time.into(), Instant { rows: 0, first_block: self.blocks, first_rows: 0, first_id });
            return;
        };
        // A time comes back either for another ball, or because two trajectories were joined.
        if id.map_or(earlier.first_rows > 1, |id| earlier.first_id.as_deref() == Some(id)) {
            self.restart.get_or_insert(line);
        } else {
            self.is_scattered = true;
        }
    }

    fn is_one_letter(&self) -> bool {
        name_and_unit(&self.heading).0 == "t"
    }

    /// Whether every time has the same count of rows, and more than one.
    fn is_regular(&self) -> bool {
        let counts: HashSet<_> = self.instants.values().map(|instant| instant.rows).collect();
        counts.len() == 1 && !counts.contains(&1)
    }

    /// Whether the times first come in rising order.
    fn run_forward(&self) -> bool {
        self.in_order().is_sorted_by_key(|time| self.instants[*time].first_block)
    }

    /// The times from the earliest. Those that are no numbers keep the order in which they first came.
    fn in_order(&self) -> Vec<&String> {
        let key =
            |(time, instant): (&String, &Instant)| (value(time).unwrap_or(f64::MIN), instant.first_block);
        let mut order: Vec<_> = self.instants.iter().map(|pair| (key(pair), pair.0)).collect();
        order.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        order.into_iter().map(|(_, time)| time).collect()
    }

    /// Whether the column holds times at all. `T` is more often a temperature, and `t` may be a type.
    pub fn are_times(&self) -> bool {
        if !self.is_one_letter() || self.ids_repeat == Some(true) {
            return true;
        }
        let fits = match self.heading.starts_with('T') {
            true => self.all_headings_are_capitals && self.is_regular(),
            false => self.is_regular() || (self.ids_repeat.is_none() && self.run_forward()),
        };
        fits && self.instants.keys().all(|time| value(time).is_some())
    }

    pub fn frame_count(&self) -> usize {
        if self.is_scattered { self.instants.len() } else { self.blocks }
    }

    /// A test of whether the row that a clock has come to is in the frame with this `number`.
    pub fn frame(&self, number: usize) -> impl Fn(&Clock) -> bool {
        let time = self.is_scattered.then(|| self.in_order()[number]);
        move |clock| time.map_or(clock.blocks == number + 1, |time| clock.time == *time)
    }

    /// A table does not say how long a frame is, so a run that was killed can leave part of one at its end.
    pub fn check_ending(&self) -> Result<(), Error> {
        match self.last_lengths {
            [before, last] if last < before && !self.is_scattered => Err(Error::input(format!(
                "the file ends after {last} of {before} balls: if that is all of them, set import.frame = {}",
                self.blocks - 1
            ))),
            _ => Ok(()),
        }
    }

    /// What the user may not expect of the frame with this `number`, which has so many `balls`.
    pub fn warning(&self, number: usize, balls: usize) -> Option<String> {
        let (heading, count) = (quoted(&self.heading), self.frame_count());
        let most = self.instants.values().map(|instant| instant.rows).max().unwrap_or(0);
        let is_doubtful =
            balls == 1 || (self.is_one_letter() && (self.heading.starts_with('T') || !self.is_regular()));
        let taken =
            format!("frame {number} of {count}, with {balls} {}", if balls == 1 { "ball" } else { "balls" });
        match self.restart {
            Some(line) if !self.is_scattered => Some(format!(
                "the times start again on line {line}, as a second trajectory would; this is {taken}"
            )),
            _ if self.is_scattered && balls < most => {
                Some(format!("this is {taken}, but another has {most}: import.frame chooses one"))
            }
            _ if count > 1 && is_doubtful && self.ids_repeat != Some(true) => Some(format!(
                "the column {heading} is taken as the time, and this is {taken}: if every row is a ball, rename that column"
            )),
            _ => None,
        }
    }
}
