//! Guesses at what a misspelt word was meant to be.

/// "did you mean …?", if one of `known` is close to `word`.
pub fn hint<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
    let distance = |other: &str| {
        let edits = strsim::osa_distance(&word, &other.to_lowercase());
        if word.len() > 2 && other.starts_with(&word) { edits.min(1) } else { edits }
    };
    let (edits, nearest) =
        known.into_iter().map(|other| (distance(other), other)).min_by_key(|pair| pair.0)?;
    (edits <= word.len().div_ceil(3)).then(|| format!("did you mean `{nearest}`?"))
}

/// A hint, or else a list of the `known` words, which are `what`.
pub fn remedy(word: &str, known: &[&str], what: &str) -> String {
    hint(word, known.iter().copied()).unwrap_or_else(|| format!("the {what} are {}", known.join(", ")))
}
