//! A scene's TOML as a tree in which every value remembers where it was written.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::error::Error;
use crate::keys::TOP_KEYS;
use crate::source::Source;
use crate::spelling;

/// Where something was written.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// Between two bytes of the scene's text.
    Text(&'a Source, usize, usize),
    /// In this option.
    Option(&'a str),
}

impl Origin<'_> {
    /// Points `error` here.
    pub fn blame(self, error: Error) -> Error {
        match self {
            Self::Text(source, 0, 0) => error.in_file(source.name()),
            Self::Text(source, start, end) => error.at_span(source.name(), source.text(), start..end),
            Self::Option(label) => error.in_option(label),
        }
    }

    pub fn fault(self, message: impl Into<String>) -> Error {
        self.blame(Error::input(message))
    }

    /// Sorts by place in the text, with options last.
    pub fn order(self) -> usize {
        if let Self::Text(_, start, _) = self { start } else { usize::MAX }
    }

    /// The part `span` of what starts here.
    fn part(self, span: Range<usize>) -> Self {
        match self {
            Self::Text(source, start, _) => Self::Text(source, start + span.start, start + span.end),
            option => option,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub value: Value<'a>,
    pub origin: Origin<'a>,
}

#[derive(Clone)]
pub(crate) enum Value<'a> {
    /// A number, as it was written.
    Number(Cow<'a, str>),
    Text(Cow<'a, str>),
    Flag(bool),
    List(Vec<Node<'a>>),
    Table(Vec<Entry<'a>>),
    /// A `[[ball]]` section that is still text. As trees, a million of them would take gigabytes.
    Section(&'a str),
}

#[derive(Clone)]
pub(crate) struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub origin: Origin<'a>,
    pub node: Node<'a>,
}

/// Whether two keys are the same, apart from letter case and British spelling.
pub fn spells(a: &str, b: &str) -> bool {
    let either = |[british, american]: [&str; 2]| {
        [a, b].iter().all(|key| key.eq_ignore_ascii_case(british) || key.eq_ignore_ascii_case(american))
    };
    a.eq_ignore_ascii_case(b)
        || (a.starts_with(['c', 'C']) && (either(["colour", "color"]) || either(["centre", "center"])))
}

impl<'a> Node<'a> {
    /// The whole of a scene's text.
    pub fn parse(source: &'a Source) -> Result<Self, Error> {
        let (text, origin) = (source.text(), Origin::Text(source, 0, 0));
        let sections = ball_sections(text);
        // The sections are blanked out and not cut out, so that the rest keeps its place.
        // Those at the end are left off, since the parser reserves memory by the length of its text.
        let end =
            sections.iter().rfold(text.len(), |end, last| if last.end == end { last.start } else { end });
        let mut rest = text.as_bytes()[..end].to_vec();
        sections
            .iter()
            .filter(|section| section.end < end)
            .for_each(|section| rest[section.clone()].fill(b' '));
        let rest = String::from_utf8(rest).expect("a section starts and ends between characters");
        let table = parse_table(&rest, origin)?;
        let mut entries = entries(table, origin, |text| Cow::Owned(text.into_owned()))?;
        if let Some(first) = sections.first().map(|section| origin.part(section.clone())) {
            let section = |span: Range<usize>| Self {
                value: Value::Section(&text[span.clone()]),
                origin: origin.part(span),
            };
            let node =
                Self { value: Value::List(sections.into_iter().map(section).collect()), origin: first };
            entries.push(Entry { key: "ball".into(), origin: first, node });
        }
        Ok(Self { value: Value::Table(entries), origin })
    }

    /// The value of an option: TOML, or else a bare word.
    pub fn of_option(text: &'a str, origin: Origin<'a>) -> Result<Self, Error> {
        match DeValue::parse(text) {
            Ok(value) if !value.get_ref().is_datetime() => convert(value, origin, |text| text),
            Err(error) if text.starts_with(['[', '{', '"']) => Err(syntax_fault(&error, origin)),
            _ => Ok(Self { value: Value::Text(text.into()), origin }),
        }
    }

    /// The table that lines of `key = value` make.
    pub fn of_lines(text: &'a str, origin: Origin<'a>) -> Result<Self, Error> {
        Ok(Self { value: Value::Table(entries(parse_table(text, origin)?, origin, |text| text)?), origin })
    }

    /// This node, parsed if it is still a section of text.
    pub fn opened(&self) -> Result<Cow<'_, Self>, Error> {
        let Value::Section(text) = self.value else { return Ok(Cow::Borrowed(self)) };
        let mut entries = entries(parse_table(text, self.origin)?, self.origin, |text| text)?;
        match (entries.pop(), entries.is_empty()) {
            (Some(Entry { node: Node { value: Value::List(mut balls), .. }, .. }), true) => {
                Ok(Cow::Owned(balls.swap_remove(0)))
            }
            _ => Err(self.fault("spell `ball` alike in [[ball]] and in its [[ball.repeat]]")),
        }
    }

    pub fn fault(&self, message: impl Into<String>) -> Error {
        self.origin.fault(message)
    }

    /// A table's entries. Anything else has none.
    pub fn entries(&self) -> &[Entry<'a>] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| spells(&entry.key, key)).map(|entry| &entry.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Value::Table(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|entry| spells(&entry.key, key)).map(|entry| &mut entry.node)
    }

    /// A list's items. Anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub fn items_mut(&mut self) -> &mut [Self] {
        match self {
            Self { value: Value::List(items), .. } => items,
            one => std::slice::from_mut(one),
        }
    }

    /// The component of a vector that an option gave, which is likelier to be at fault than the rest.
    pub fn option_within(&self) -> Option<&Self> {
        self.items().iter().find(|item| matches!(item.origin, Origin::Option(_)))
    }

    /// The tables under `key`, which may be written `[key]` or `[[key]]`.
    pub fn all(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// Refuses anything but a table of the known `keys`, each given once. `title` names it in messages.
    pub fn check_keys(&self, title: &str, keys: &[&str]) -> Result<(), Error> {
        let Value::Table(entries) = &self.value else {
            return Err(self.fault(format!("expected the table {title}, with keys from {}", keys.join(", "))));
        };
        for (k, Entry { key: written, origin, .. }) in entries.iter().enumerate() {
            let Some(key) = keys.iter().find(|key| spells(written, key)) else {
                let remedy = match TOP_KEYS.iter().find(|key| spells(written, key)) {
                    Some(key) => format!("for the whole scene, put `{key}` above the first table"),
                    None => spelling::remedy(written, keys, "keys"),
                };
                return Err(
                    origin.fault(format!("{title} has no key `{}`: {remedy}", written.escape_debug()))
                );
            };
            if entries[..k].iter().any(|earlier| spells(&earlier.key, key)) {
                return Err(
                    origin.fault(format!("`{key}` is given in two ways: keep one, or spell both alike"))
                );
            }
        }
        Ok(())
    }
}

fn parse_table<'t>(text: &'t str, origin: Origin) -> Result<DeTable<'t>, Error> {
    DeTable::parse(text).map(Spanned::into_inner).map_err(|error| syntax_fault(&error, origin))
}

fn syntax_fault(error: &toml::de::Error, origin: Origin) -> Error {
    let origin = error.span().map_or(origin, |span| origin.part(span.start..span.end.max(span.start + 1)));
    let cause = error.message();
    // A word processor's quotes and spaces, or full-width signs, look just like the right ones.
    if let Origin::Text(source, start, end) = origin
        && let Some(near) = source.text().get(start..source.text().ceil_char_boundary(end))
        && let Some(stray) = near.chars().find(|letter| !letter.is_ascii() && !letter.is_alphabetic())
    {
        let code = u32::from(stray);
        return origin.fault(format!(
            "{stray:?} (U+{code:04X}) cannot stand outside quotes: retype it in plain ASCII"
        ));
    }
    let remedy = match cause {
        _ if cause.contains("carriage") => "save the file with Unix or Windows line ends",
        _ if cause.contains("escaped") || cause.contains("unicode") => {
            r"put text that has backslashes in single quotes, as in 'C:\data\balls.csv'"
        }
        _ if cause.contains("recurs") => "nest lists and tables less than 80 deep",
        _ if cause.contains("duplicate") => {
            "give each key once, and start each of several tables with [[name]]"
        }
        _ => "write `key = value`, with decimal points (0.5) and with quotes round words and expressions",
    };
    origin.fault(format!("this is not valid TOML ({cause}): {remedy}"))
}

/// How a string of the parsed text comes to live as long as the tree.
type Keep<'t, 'a> = fn(Cow<'t, str>) -> Cow<'a, str>;

fn entries<'t, 'a>(
    table: DeTable<'t>,
    base: Origin<'a>,
    keep: Keep<'t, 'a>,
) -> Result<Vec<Entry<'a>>, Error> {
    let entry = |(key, value): (Spanned<Cow<'t, str>>, _)| {
        Ok(Entry {
            origin: base.part(key.span()),
            key: keep(key.into_inner()),
            node: convert(value, base, keep)?,
        })
    };
    table.into_iter().map(entry).collect()
}

fn convert<'t, 'a>(
    value: Spanned<DeValue<'t>>,
    base: Origin<'a>,
    keep: Keep<'t, 'a>,
) -> Result<Node<'a>, Error> {
    let origin = base.part(value.span());
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(keep(text)),
        DeValue::Integer(whole) if whole.radix() == 10 => Value::Number(whole.as_str().to_owned().into()),
        DeValue::Integer(whole) => match u64::from_str_radix(whole.as_str(), whole.radix()) {
            Ok(whole) => Value::Number(whole.to_string().into()),
            Err(_) => return Err(origin.fault("this number is too large: write it in decimal")),
        },
        DeValue::Float(float) => Value::Number(float.as_str().to_owned().into()),
        DeValue::Boolean(flag) => Value::Flag(flag),
        DeValue::Datetime(_) => return Err(origin.fault("a scene has no dates: put quotes round it")),
        DeValue::Array(items) => {
            Value::List(items.into_iter().map(|item| convert(item, base, keep)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => Value::Table(entries(table, base, keep)?),
    };
    Ok(Node { value, origin })
}

/// The bytes of each `[[ball]]` and what belongs to it, found with TOML's own lexer.
fn ball_sections(text: &str) -> Vec<Range<usize>> {
    let mut sections: Vec<Range<usize>> = Vec::new();
    let (mut depth, mut line_is_empty, mut in_ball) = (0_usize, true, false);
    for token in toml_parser::Source::new(text).lex() {
        let (kind, start) = (token.kind(), token.span().start());
        match kind {
            TokenKind::LeftSquareBracket if depth == 0 && line_is_empty => {
                let name = text[start..].trim_start_matches(['[', ' ', '\t', '"', '\'']);
                let after = name.get(..4).filter(|word| spells(word, "ball")).map(|_| &name[4..]);
                let after = after.unwrap_or_default().trim_start_matches([' ', '\t', '"', '\'']);
                if !after.starts_with('.') {
                    if let Some(last) = sections.last_mut().filter(|_| in_ball) {
                        last.end = start;
                    }
                    in_ball = text[start..].starts_with("[[") && after.starts_with("]]");
                    sections.extend(in_ball.then_some(start..text.len()));
                }
                depth = 1;
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        line_is_empty = kind == TokenKind::Newline || (line_is_empty && kind == TokenKind::Whitespace);
    }
    sections
}
