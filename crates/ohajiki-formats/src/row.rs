//! One point of a sweep, as a row of its table.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use ohajiki_run::{Group, Run};
use ohajiki_scene::{AXES, Error};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::log::table::{Cell, Layout};

/// The varied values of one point, followed by the single numbers and words of its report, or by `error`.
///
/// It is serialised as a JSON object, with every digit.
#[derive(Clone, Debug)]
pub struct Row {
    pub(crate) cells: Vec<(String, Box<RawValue>)>,
    exit_status: u8,
}

impl Row {
    pub(crate) fn new(cells: Vec<(String, Box<RawValue>)>) -> Self {
        Self { cells, exit_status: 0 }
    }

    fn of_values(values: &[(&str, &str)]) -> Self {
        let cell = |&(key, text): &(&str, &str)| {
            let is_plain = serde_json::from_str(text)
                .is_ok_and(|value: serde_json::Value| !value.is_null() && is_single(text));
            let plain = is_plain.then(|| RawValue::from_string(text.into()).ok()).flatten();
            let number =
                || text.parse().ok().filter(|number: &f64| number.is_finite()).map(|number| json(&number));
            (key.into(), plain.or_else(number).unwrap_or_else(|| json(&text)))
        };
        Self::new(values.iter().map(cell).collect())
    }

    pub(crate) fn of_run(values: &[(&str, &str)], run: &Run) -> Self {
        let mut row = Self::of_values(values);
        let report = run.report();
        // The map of raw values keeps the digits, and the map of parsed ones keeps the order.
        let text = json(&report);
        let mut raw: HashMap<String, Box<RawValue>> = serde_json::from_str(text.get()).unwrap_or_default();
        let parsed = serde_json::to_value(&report).unwrap_or_default();
        for key in parsed.as_object().into_iter().flat_map(serde_json::Map::keys) {
            match raw.remove(key) {
                _ if key == "momentum" => {
                    row.cells.extend(
                        AXES.iter()
                            .zip(&report.momentum)
                            .map(|(axis, p)| (format!("momentum_{axis}"), json(p))),
                    );
                }
                Some(value) if is_single(value.get()) && row.get(key).is_none() => {
                    row.cells.push((key.clone(), value))
                }
                _ => {}
            }
        }
        let amounts = report.groups.iter().flat_map(Group::columns);
        row.cells.extend(amounts.filter_map(|(column, amount)| Some((column, json(amount?)))));
        row.cells.extend(run.warning().map(|warning| ("warning".into(), json(&warning))));
        row
    }

    pub(crate) fn of_error(values: &[(&str, &str)], error: &Error) -> Self {
        let mut row = Self { exit_status: error.exit_status(), ..Self::of_values(values) };
        row.cells.push(("error".into(), json(&error.to_string().lines().next())));
        row
    }

    /// The value in `column`, as JSON.
    pub fn get(&self, column: &str) -> Option<&str> {
        self.cell(column).map(RawValue::get)
    }

    fn cell(&self, column: &str) -> Option<&RawValue> {
        self.cells.iter().find(|cell| cell.0 == column).map(|cell| &*cell.1)
    }

    /// Why the point failed.
    pub fn error(&self) -> Option<String> {
        serde_json::from_str(self.get("error")?).ok()
    }

    /// What `ohajiki run` would have exited with at this point.
    pub fn exit_status(&self) -> u8 {
        self.exit_status
    }

    /// Writes `rows` as the table that the extension of `path` names: CSV, TSV or JSON Lines.
    pub fn write_table(rows: &[Self], path: &Path, out: &mut dyn Write) -> io::Result<()> {
        // A column that only a later row has goes in after its neighbour in that row.
        let (mut columns, mut known) = (Vec::<String>::new(), HashSet::new());
        for row in rows {
            let mut after = 0;
            for (key, _) in row.cells.iter().filter(|cell| cell.0 != "error") {
                // Rows mostly have the same columns, so the search starts where the last one ended.
                let search = || (after..columns.len()).chain(0..after).find(|&k| columns[k] == *key);
                let found = if known.insert(key) { None } else { search() };
                if found.is_none() {
                    columns.insert(after, key.clone());
                }
                after = 1 + found.unwrap_or(after);
            }
        }
        columns.push("error".into());
        let layout = Layout::new(path, columns.clone());
        layout.header(out)?;
        rows.iter().try_for_each(|row| {
            let own: HashMap<_, _> = row.cells.iter().rev().map(|(key, value)| (key, &**value)).collect();
            let cells: Vec<_> = columns.iter().map(|column| own.get(column).copied()).collect();
            let texts: Vec<Option<String>> =
                cells.iter().map(|cell| serde_json::from_str((*cell)?.get()).ok()).collect();
            let cells = cells.iter().zip(&texts).map(|pair| match pair {
                (_, Some(text)) => Cell::Text(text),
                (cell, None) => cell.map_or(Cell::Empty, Cell::Literal),
            });
            layout.row(&mut *out, cells)
        })
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.cells.iter().map(|(key, value)| (key, value)))
    }
}

/// Whether some JSON is neither a list nor an object.
fn is_single(json: &str) -> bool {
    !json.starts_with(['[', '{'])
}

fn json(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("numbers, words and reports are all JSON")
}

#[test]
fn a_column_of_a_later_row_goes_in_after_its_neighbour() {
    let rows = ["a c", "z a b c", "c d a e"]
        .map(|keys| Row::new(keys.split(' ').map(|key| (key.into(), json(&1))).collect()));
    let mut table = Vec::new();
    Row::write_table(&rows, Path::new("a.csv"), &mut table).unwrap();
    let table = String::from_utf8(table).unwrap();
    assert_eq!(Vec::from_iter(table.lines()), ["z,a,e,b,c,d,error", ",1,,,1,,", "1,1,,1,1,,", ",1,1,,1,1,"]);
}
