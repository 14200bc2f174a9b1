//! Which balls an edit is for, and what to say when that is none, or not those that its user meant.

use ohajiki::Ball;

use crate::error::Error;
use crate::overrides::Target;
use crate::places::Places;
use crate::spelling;

impl Places<'_> {
    /// Whether `target` stands for the ball with this `number` and `name`.
    pub(crate) fn is_target(&self, target: &Target, number: usize, name: Option<&str>) -> bool {
        match target {
            Target::Number(wanted) => number == *wanted,
            Target::Name(wanted) => name.is_some_and(|name| name.eq_ignore_ascii_case(wanted)),
            Target::Species(wanted) => name == Some(wanted) || self.is_imported_as(number, wanted),
        }
    }

    /// Whether the ball with this `number` came from a file, as one of the type `kind`.
    fn is_imported_as(&self, number: usize, kind: &str) -> bool {
        let import = self.import.filter(|_| self.imported.contains(&number));
        import.is_some_and(|import| import.is_of_type(number - self.imported.start, kind))
    }

    /// A warning, if an edit picks a ball by a number that is also one of the imported file's types.
    pub(crate) fn types_taken_for_numbers(&self) -> Option<String> {
        self.document.edits.iter().find_map(|edit| {
            let Target::Number(number) = edit.target else { return None };
            let (kind, key) = (number.to_string(), edit.path.join("."));
            self.imported.clone().any(|ball| self.is_imported_as(ball, &kind)).then(|| {
                format!("ball.{kind}.{key} changes ball {kind} alone: for all of type {kind}, set species.{kind}.{key}")
            })
        })
    }

    /// Refuses an edit that was for none of the `balls`.
    pub(crate) fn check_all_edited<T, const D: usize>(&self, balls: &[Ball<T, D>]) -> Result<(), Error> {
        let mut edits = self.document.edits.iter().zip(&self.edited);
        let Some((edit, _)) = edits.find(|(edit, edited)| edited.is_empty() && !edit.is_in_gas) else {
            return Ok(());
        };
        let mut names = Vec::new();
        for name in balls.iter().filter_map(|ball| ball.name.as_deref()) {
            if names.len() < MOST_NAMES && !names.contains(&name) {
                names.push(name);
            }
        }
        let by_number = || format!("give a name, or a number below {}", balls.len());
        Err(edit.value.fault(match &edit.target {
            Target::Number(number) if names.contains(&&*number.to_string()) => {
                format!("there is no ball `{number}`: for the balls of that name, set species.{number}.KEY")
            }
            Target::Number(number) => format!("there is no ball `{number}`: {}", by_number()),
            Target::Name(name) => {
                format!(
                    "there is no ball `{name}`: {}",
                    spelling::hint(name, names).unwrap_or_else(by_number)
                )
            }
            Target::Species(name) if names.is_empty() => {
                format!("there is no species `{name}`: no ball has a name")
            }
            // Any short name is a slip away from any other, so a hint would mislead.
            Target::Species(name) => {
                format!("there is no species `{name}`: the names are {}", names.join(", "))
            }
        }))
    }
}

/// The most names that a message considers.
const MOST_NAMES: usize = 100;
