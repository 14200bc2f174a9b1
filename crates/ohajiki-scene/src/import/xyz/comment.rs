//! The second line of an XYZ frame, which may be free text or `key=value` pairs.
//!
//! The grammar is that of <https://github.com/libAtoms/extxyz>.

/// The pairs of one line. A value keeps its quotes or brackets.
pub(super) struct Comment<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Comment<'a> {
    pub fn new(line: &'a str) -> Self {
        let (mut pairs, mut rest) = (Vec::new(), line.trim_start());
        while !rest.is_empty() {
            // Free text may have a stray quote or bracket, so only a whole quoted word counts as a key.
            let quoted_key = rest.starts_with('"').then(|| enclosed(rest)).flatten();
            let key =
                quoted_key.unwrap_or_else(|| bare(rest, |letter| letter == '=' || letter.is_whitespace()));
            rest = rest[key.len()..].trim_start();
            if let Some(after) = rest.strip_prefix('=').map(str::trim_start) {
                let is_open = after.starts_with(|letter| closer(letter).is_some());
                let value =
                    if is_open { enclosed(after).unwrap_or(after) } else { bare(after, char::is_whitespace) };
                pairs.push((key.trim_matches('"'), value));
                rest = after[value.len()..].trim_start();
            }
        }
        Self(pairs)
    }

    /// The items of the value of `key`. Other programs' own keys may differ from it in letter case alone,
    /// as in `lattice=fcc`, so such a key counts only if its items `fit`.
    pub fn items(&self, key: &str, fit: fn(&[&str]) -> bool) -> Option<Vec<&'a str>> {
        let exact = self.0.iter().find(|pair| pair.0 == key).map(|pair| items(pair.1));
        let alike = self.0.iter().filter(|pair| pair.0.eq_ignore_ascii_case(key)).map(|pair| items(pair.1));
        exact.or_else(|| alike.into_iter().find(|items| fit(items)))
    }
}

fn closer(opener: char) -> Option<char> {
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('{', '}'), ('[', ']')];
    pairs.iter().find(|pair| pair.0 == opener).map(|pair| pair.1)
}

/// The letters of `text` with their places, less each backslash and the letter that it escapes.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, letter)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && letter == '\\';
        !was_escaped && !is_escaped
    })
}

/// The start of `text`, up to a letter that `ends` it.
fn bare(text: &str, ends: fn(char) -> bool) -> &str {
    unescaped(text).find(|&(_, letter)| ends(letter)).map_or(text, |(end, _)| &text[..end])
}

/// The start of `text`, up to and with the quote or bracket that closes its first letter.
fn enclosed(text: &str) -> Option<&str> {
    let mut awaited = Vec::new();
    for (k, letter) in unescaped(text) {
        match awaited.last() {
            Some(&last) if last == letter => drop(awaited.pop()),
            None => awaited.push(closer(letter)?),
            // Brackets may hold strings and more brackets.
            Some(']' | '}') if matches!(letter, '"' | '[' | '{') => awaited.extend(closer(letter)),
            Some(_) => {}
        }
        if awaited.is_empty() {
            return Some(&text[..k + letter.len_utf8()]);
        }
    }
    None
}

/// The items of `"1 2"`, `{1 2}`, `[1, 2]` or `[[1, 2], [3, 4]]`, or a single value.
fn items(value: &str) -> Vec<&str> {
    let inside = value.trim_matches(['"', '\'', '“', '”', '{', '}']);
    // In `"1,5 2,5"` the commas are decimal marks.
    let has_decimal_commas = !inside.contains('[')
        && inside.split_whitespace().count() > 1
        && inside.split_whitespace().all(|word| word.trim_matches(',').matches(',').count() <= 1);
    let parts = |letter: char| {
        letter.is_whitespace() || matches!(letter, '[' | ']') || (letter == ',' && !has_decimal_commas)
    };
    inside.split(parts).map(|item| item.trim_matches(',')).filter(|item| !item.is_empty()).collect()
}
