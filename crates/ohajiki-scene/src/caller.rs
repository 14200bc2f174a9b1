//! How each front end writes an option. Messages are written for the command, and translated for the packages.

/// The front end whose user reads a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Caller {
    /// `--warm-up 5`
    #[default]
    Command,
    /// `warm_up=5`
    Python,
    /// `warmUp=5`
    JavaScript,
}

impl Caller {
    /// An option with any value, such as `--warm-up 5`. The value is the user's own text, and stays as it is.
    pub(crate) fn option(self, option: &str) -> String {
        match option.split_once(' ') {
            _ if self == Self::Command => option.into(),
            // A package takes these as a table of keys and values, so the key says which is meant.
            Some(("--set" | "--vary", assignment)) => assignment.into(),
            Some((flag, value)) => format!("{}={value}", self.argument(flag)),
            None => self.argument(option),
        }
    }

    /// A sentence that names flags, as in "give --until T", or subcommands, as in "use `ohajiki resume`".
    pub(crate) fn sentence(self, sentence: &str) -> String {
        if self == Self::Command {
            return sentence.into();
        }
        let (mut words, mut previous) = (Vec::<String>::new(), "");
        for word in sentence.split(' ') {
            let (stem, punctuation) = word.split_at(word.trim_end_matches([',', ':', '`']).len());
            let is_placeholder = previous.starts_with("--") && stem.chars().all(|c| c.is_ascii_uppercase());
            match words.last_mut() {
                Some(flag) if is_placeholder => *flag += punctuation,
                Some(program) if previous == "`ohajiki" => *program = format!("`{stem}(){punctuation}"),
                _ if stem.starts_with("--") => words.push(format!("`{}`{punctuation}", self.argument(stem))),
                _ => words.push(word.into()),
            }
            previous = word;
        }
        words.join(" ")
    }

    fn argument(self, flag: &str) -> String {
        let mut words = flag.trim_start_matches('-').split('-');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| match self {
            Self::JavaScript => name + &word[..1].to_uppercase() + &word[1..],
            _ => name + "_" + word,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Caller;
    use crate::{Error, Source};

    fn messages(error: impl Fn() -> Error) -> [String; 3] {
        [Caller::Command, Caller::Python, Caller::JavaScript]
            .map(|caller| error().for_caller(caller).to_string())
    }

    #[test]
    fn each_front_end_names_its_own_argument() {
        let error = || Error::naming_options("give --until T, or --per-decade N").in_option("--warm-up 5");
        let expected = [
            "--warm-up 5: give --until T, or --per-decade N",
            "warm_up=5: give `until`, or `per_decade`",
            "warmUp=5: give `until`, or `perDecade`",
        ];
        assert_eq!(messages(error), expected);
        assert_eq!(messages(|| Error::naming_options("use `ohajiki resume` here"))[1], "use `resume()` here");
    }

    #[test]
    fn what_the_user_wrote_stays_as_it_is() {
        assert_eq!(messages(|| Error::input("no --ball").in_file("--a b")), ["--a b: no --ball"; 3]);
        let error = || Source::from_text("a", "").with_override("method=--x y").unwrap();
        let error = || crate::Document::parse(&error()).unwrap().method().unwrap_err();
        assert!(messages(error)[1].starts_with("method=--x y: there is no method \"--x y\""));
    }
}
