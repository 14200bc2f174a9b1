//! What is done to a ball at one time of a run, and the line that records it.

use std::fmt;

use ohajiki_scene::Error;
use serde::{Deserialize, Serialize};
use toml_edit::{InlineTable, Key};

use crate::text::SceneText;
use crate::values::{Values, to_json, to_toml};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    /// Sets keys of the ball.
    Set,
    Add,
    Remove,
    /// Strikes the ball with the keys of a `[[shot]]`.
    Shoot,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct BallChange {
    pub verb: Verb,
    #[serde(default)]
    pub ball: usize,
    #[serde(default)]
    pub values: Values,
}

impl BallChange {
    /// Makes the change in a text that lists the ball.
    pub fn apply(&self, text: &mut SceneText) -> Result<(), Error> {
        match self.verb {
            Verb::Set => text.set("ball", self.ball, &self.values),
            Verb::Add => text.add("ball", &self.values),
            Verb::Remove => text.remove_ball(self.ball),
            Verb::Shoot => {
                let mut shot = self.values.clone();
                shot.extend((self.ball > 0).then(|| ("ball".into(), self.ball.into())));
                text.add("shot", &shot)
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Action {
    pub time: f64,
    #[serde(flatten)]
    pub change: BallChange,
}

impl Action {
    /// What an action's line starts with. To TOML the line is a comment.
    const MARK: &str = "#@";

    /// The action on a `line`, or none if it is any other line.
    pub fn parse(line: &str) -> Option<Result<Self, Error>> {
        let keys =
            line.trim().strip_prefix(Self::MARK).filter(|keys| keys.trim_start().starts_with("time ="))?;
        let example = r#"#@ time = 1.5, do = "set", ball = 0, velocity = [2, 0]"#;
        Some(
            Self::read(keys)
                .ok_or_else(|| Error::input(format!("this change cannot be read: write it like {example}"))),
        )
    }

    fn read(keys: &str) -> Option<Self> {
        let table: toml_edit::Value = format!("{{{keys}}}").parse().ok()?;
        let entries = table.as_inline_table().map(InlineTable::get_values)?.into_iter();
        let path = |keys: Vec<&Key>| keys.iter().map(|key| key.get()).collect::<Vec<_>>().join(".");
        let mut values: Values = entries.map(|(keys, value)| (path(keys), to_json(value))).collect();
        let time =
            values.shift_remove("time")?.as_str()?.parse().ok().filter(|time| (0.0..=1e50).contains(time))?;
        let verb = serde_json::from_value(values.shift_remove("do")?).ok()?;
        let ball = values.shift_remove("ball").map_or(Some(0), |ball| ball.as_str()?.parse().ok())?;
        Some(Self { time, change: BallChange { verb, ball, values } })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let BallChange { verb, ball, values } = &self.change;
        write!(f, "{} time = {:?}, do = {}", Self::MARK, self.time, serde_json::json!(verb))?;
        if matches!(verb, Verb::Set | Verb::Remove) || *ball > 0 {
            write!(f, ", ball = {ball}")?;
        }
        values.iter().try_for_each(|(path, value)| write!(f, ", {path} = {}", to_toml(value)))
    }
}

/// Keeps the `later` actions on the balls that they were for, when `verb` has just added or removed the ball `number`.
pub fn renumber(later: &mut Vec<Action>, verb: Verb, number: usize) {
    // The ball's number, in whichever of the two runs has it, for as long as the runs differ by it.
    let mut odd = matches!(verb, Verb::Add | Verb::Remove).then_some(number);
    later.retain_mut(|Action { change, .. }| {
        let Some(number) = odd.filter(|_| change.verb != Verb::Add) else { return true };
        let is_gone = verb == Verb::Remove && change.ball == number;
        if change.verb == Verb::Remove && (is_gone || change.ball < number) {
            odd = (!is_gone).then(|| number - 1);
        }
        if change.ball >= number && !is_gone {
            change.ball = if verb == Verb::Add { change.ball + 1 } else { change.ball - 1 };
        }
        !is_gone
    });
}
