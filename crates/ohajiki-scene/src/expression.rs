//! Arithmetic in strings, such as `"2 * cos(angle * pi / 180)"`, by recursive descent.

use ohajiki::Real;

use crate::spelling;

/// The deepest nesting of brackets, signs and powers.
const MAX_DEPTH: usize = 100;
/// The names that no parameter may take.
pub(crate) const BUILT_IN: [&str; 5] = ["sqrt", "sin", "cos", "pi", "inf"];

/// Why an expression has no value.
#[derive(Debug, PartialEq)]
pub enum Fault {
    /// It uses a name that has none.
    Unknown(String),
    /// Any other cause, with its remedy.
    Other(String),
}

impl Fault {
    /// The cause and a remedy, where `parameters` are the names that exist.
    pub fn message(self, parameters: &[&str]) -> String {
        match self {
            Self::Unknown(name) => {
                let known = [parameters, &BUILT_IN].concat();
                format!("uses the unknown name `{name}`: {}", spelling::remedy(&name, &known, "names"))
            }
            Self::Other(message) => message,
        }
    }
}

/// The value of `text`, with every operation rounded to `digits`.
pub fn evaluate<T: Real>(text: &str, digits: u32, lookup: &dyn Fn(&str) -> Option<T>) -> Result<T, Fault> {
    let mut parser = Parser { rest: text, depth: 0, digits, lookup };
    let value = parser.sum()?;
    if !parser.rest.trim().is_empty() {
        return Err(parser.unexpected("one of + - * / ^"));
    }
    if value.partial_cmp(&T::zero()).is_none() {
        return Err(Fault::Other("is not a number: look for 0/0, or the root of a negative number".into()));
    }
    Ok(value)
}

struct Parser<'a, T> {
    rest: &'a str,
    depth: usize,
    digits: u32,
    lookup: &'a dyn Fn(&str) -> Option<T>,
}

impl<'a, T: Real> Parser<'a, T> {
    fn sum(&mut self) -> Result<T, Fault> {
        let mut value = self.product()?;
        while let Some(sign) = self.take(&['+', '-']) {
            value = if sign == '+' { value + self.product()? } else { value - self.product()? };
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<T, Fault> {
        let mut value = self.power()?;
        while let Some(sign) = self.take(&['*', '/']) {
            value = if sign == '*' { value * self.power()? } else { value / self.power()? };
        }
        Ok(value)
    }

    /// A power binds tighter than a sign, and groups from the right: `-2^2` is −4 and `2^3^2` is 512.
    fn power(&mut self) -> Result<T, Fault> {
        if self.depth > MAX_DEPTH {
            let remedy = "give its parts names under [parameters]";
            return Err(Fault::Other(format!("is nested more than {MAX_DEPTH} deep: {remedy}")));
        }
        self.depth += 1;
        let value = match self.take(&['+', '-']) {
            Some('-') => -self.power()?,
            Some(_) => self.power()?,
            None => {
                let base = self.atom()?;
                if self.take(&['^']).is_some() { base.pow(&self.power()?) } else { base }
            }
        };
        self.depth -= 1;
        Ok(value)
    }

    fn atom(&mut self) -> Result<T, Fault> {
        self.rest = self.rest.trim_start();
        match self.rest.chars().next() {
            Some('(') => self.bracket(),
            Some('0'..='9' | '.') => self.number(),
            Some(letter) if letter.is_alphabetic() || letter == '_' => self.name(),
            _ => Err(self.unexpected("a number, a name or a bracket")),
        }
    }

    fn bracket(&mut self) -> Result<T, Fault> {
        self.take(&['(']).ok_or_else(|| self.unexpected("("))?;
        let value = self.sum()?;
        self.take(&[')']).ok_or_else(|| self.unexpected(")"))?;
        Ok(value)
    }

    fn number(&mut self) -> Result<T, Fault> {
        let mut previous = ' ';
        let text = self.take_while(|next| {
            let is_exponent_sign = matches!((previous, next), ('e' | 'E', '+' | '-'));
            previous = next;
            is_exponent_sign || matches!(next, '0'..='9' | '.' | 'e' | 'E')
        });
        match T::parse(text, self.digits) {
            Some(value) if value.is_finite() => Ok(value),
            Some(_) => Err(Fault::Other(format!("has {text:.20}, which is too large: choose larger units"))),
            None => Err(Fault::Other(format!("has the malformed number {text:.20}: write it like 1.5e-3"))),
        }
    }

    fn name(&mut self) -> Result<T, Fault> {
        let name = self.take_while(is_name_letter);
        match name.to_ascii_lowercase().as_str() {
            "sqrt" => Ok(self.bracket()?.sqrt()),
            "sin" => Ok(self.bracket()?.sin()),
            "cos" => Ok(self.bracket()?.cos()),
            "pi" => Ok(T::pi(self.digits)),
            "inf" => Ok(T::infinity()),
            _ => (self.lookup)(name).ok_or_else(|| Fault::Unknown(name.into())),
        }
    }

    /// Takes the next sign, if it is one of `signs`.
    fn take(&mut self, signs: &[char]) -> Option<char> {
        let rest = self.rest.trim_start();
        self.rest = rest.strip_prefix(signs)?;
        rest.chars().next()
    }

    fn take_while(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|next| !belongs(next)).unwrap_or(self.rest.len()));
        taken
    }

    fn unexpected(&self, expected: &str) -> Fault {
        Fault::Other(match self.rest.trim_start().chars().next() {
            None => format!("ends too soon: add {expected}"),
            Some(',') => {
                "has a comma: write decimals with a point, and large numbers without separators".into()
            }
            Some(found) => format!("has {found:?} where it needs {expected}"),
        })
    }
}

/// The names and numbers in `text`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_name_letter(letter) && letter != '.')
}

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<f64, Fault> {
        evaluate(text, 0, &|name| (name == "angle").then_some(60.0))
    }

    #[test]
    fn operators_bind_as_in_school_arithmetic() {
        let cases = [
            ("1 + 2 * 3", 7.0),
            ("(1 + 2) * 3", 9.0),
            ("8 - 3 - 2", 3.0),
            ("8 / 4 / 2", 1.0),
            ("2 ^ 3 ^ 2", 512.0),
            ("-2^2", -4.0),
            ("2^-1", 0.5),
            ("3 * -.5E+1-1", -16.0),
            ("SQRT(angle + 4) + cos(pi)", 7.0),
            ("-inf", f64::NEG_INFINITY),
        ];
        for (text, expected) in cases {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn malformed_expressions_have_no_value() {
        for text in [
            "", "1 +", "(1", "1)", "2 pi", "0,5", "1..2", "1e", "sqrt 4", "sqrt(-1)", "0/0", "2**3", "é",
            "1e400",
        ] {
            assert!(value(text).is_err(), "{text}");
        }
    }

    #[test]
    fn nesting_is_limited_and_length_is_not() {
        let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(value(&nested(MAX_DEPTH)), Ok(1.0));
        for deep in [nested(MAX_DEPTH + 1), "-".repeat(100_000), "1^".repeat(100_000)] {
            assert!(value(&deep).unwrap_err().message(&[]).contains("nested"));
        }
        assert_eq!(value(&["1"; 100_000].join("+")), Ok(100_000.0));
    }
}
