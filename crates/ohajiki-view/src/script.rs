//! A document's text in its two parts: the scene, and the actions that follow it as comments.

use std::fmt;

use ohajiki_scene::Error;

use crate::action::Action;

const HEADING: &str =
    "# The viewer makes these changes on the way. To other commands they are only comments.";
const MAX_ACTIONS: usize = 1000;

#[derive(Clone)]
pub struct Script {
    pub scene: String,
    /// In order of time.
    pub actions: Vec<Action>,
}

impl Script {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut script = Self { scene: String::new(), actions: Vec::new() };
        for (line, number) in text.split_inclusive('\n').zip(1..) {
            match Action::parse(line) {
                Some(_) if script.actions.len() == MAX_ACTIONS => {
                    let message = format!(
                        "a run may have {MAX_ACTIONS} changes on the way: take the present state, and go on from that"
                    );
                    return Err(Error::input(message).at_line(number));
                }
                Some(action) => script.actions.push(action.map_err(|error| error.at_line(number))?),
                None if line.trim() == HEADING => {}
                None => script.scene.push_str(line),
            }
        }
        script.actions.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(script)
    }

    pub fn has_same_scene(&self, other: &Self) -> bool {
        self.scene.trim_end() == other.scene.trim_end()
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.scene.trim_end())?;
        if !self.actions.is_empty() {
            writeln!(f, "\n{HEADING}")?;
        }
        self.actions.iter().try_for_each(|action| writeln!(f, "{action}"))
    }
}
