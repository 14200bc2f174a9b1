//! Numbers as people and spreadsheets write them.

use std::borrow::Cow;

use crate::error::Error;

/// What may stand between groups of three digits, besides a point or a comma.
const GAPS: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\''];

/// `text` as a number that [`Real::parse`](ohajiki::Real::parse) reads, if it is one.
///
/// Its last point or comma is the decimal mark, and the digits before that may be in groups of three.
/// Fortran starts an exponent with D.
pub(super) fn number(text: &str) -> Option<Cow<'_, str>> {
    // Only the word `inf` is infinite, and not a number that overflows.
    let is_word = |text: &str| text.ends_with(char::is_alphabetic);
    let is_number =
        |text: &str| text.parse().is_ok_and(|x: f64| x.is_finite() || (x.is_infinite() && is_word(text)));
    if is_number(text) {
        return Some(text.into());
    }
    let (whole, rest) = text.split_at(text.rfind(['.', ',']).unwrap_or(text.len()));
    let other_mark = if rest.starts_with(',') { '.' } else { ',' };
    let groups: Vec<_> = whole.split(|c| c == other_mark || GAPS.contains(&c)).collect();
    let plain = (groups.concat() + &rest.replace(',', ".")).replace('−', "-").replace(['d', 'D'], "e");
    (groups[1..].iter().all(|group| group.len() == 3) && is_number(&plain)).then(|| plain.into())
}

/// What the numbers of a file have shown of its decimal mark.
#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    /// The first lines on which a number's last mark was a point, and a comma.
    point: Option<usize>,
    comma: Option<usize>,
    /// Whether a comma is known not to group thousands.
    pub comma_is_decimal: bool,
}

impl Marks {
    pub fn note(&mut self, number: &str, line: usize) {
        let Some(mark) = number.bytes().rposition(|byte| matches!(byte, b'.' | b',')) else { return };
        let (whole, rest) = (number[..mark].trim_start_matches(['-', '+', '−']), &number[mark..]);
        if rest.starts_with('.') {
            self.point.get_or_insert(line);
        } else {
            self.comma.get_or_insert(line);
            self.comma_is_decimal |=
                !(1..=3).contains(&whole.len()) || whole.starts_with('0') || rest.len() != 4;
        }
    }

    /// Refuses a file in which `1,234` could mean two things.
    pub fn check(&self) -> Result<(), Error> {
        let Some(comma) = self.comma else { return Ok(()) };
        let cause = match self.point {
            Some(point) => format!("a number on line {point} has a point, and one here a comma"),
            None if self.comma_is_decimal => return Ok(()),
            None => "a comma here could also group thousands".into(),
        };
        let message = format!("{cause}, so the decimal mark is unclear: use points, and no thousands marks");
        Err(Error::input(message).at_line(comma))
    }
}
