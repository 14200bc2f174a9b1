//! A scene's `[parameters]`, and the numbers that are worked out with them.

use std::cell::Cell;
use std::collections::HashMap;

use ohajiki::Real;

use crate::error::Error;
use crate::expression::{self, BUILT_IN, Fault};
use crate::tree::{Entry, Node, Origin, Value};

const MAX_PARAMETERS: usize = 1000;

/// Reads numbers in one arithmetic, with a scene's parameters.
pub(crate) struct Numbers<'a, T> {
    pub digits: u32,
    parameters: Vec<Parameter<'a, T>>,
    /// Where each parameter is, by its name and by that in lower case.
    exact: HashMap<&'a str, usize>,
    lower: HashMap<String, usize>,
}

struct Parameter<'a, T> {
    entry: &'a Entry<'a>,
    value: Option<T>,
    is_used: Cell<bool>,
}

impl<'a, T: Real> Numbers<'a, T> {
    /// Works out the `[parameters]`, which may use each other in any order.
    pub fn new(table: Option<&'a Node<'a>>, digits: u32) -> Result<Self, Error> {
        let entries = table.map_or(&[][..], Node::entries);
        if let Some(table) = table.filter(|table| !matches!(table.value, Value::Table(_))) {
            return Err(table.fault("expected the table [parameters], with lines such as angle = 30"));
        }
        if let Some(extra) = entries.get(MAX_PARAMETERS) {
            return Err(extra
                .origin
                .fault(format!("a scene has {MAX_PARAMETERS} parameters at most: remove some")));
        }
        entries.iter().try_for_each(check_name)?;
        let parameter = |entry| Parameter { entry, value: None, is_used: Cell::new(false) };
        let names = || entries.iter().enumerate().rev().map(|(k, entry)| (&*entry.key, k));
        let mut numbers = Self {
            digits,
            parameters: entries.iter().map(parameter).collect(),
            exact: names().collect(),
            lower: names().map(|(name, k)| (name.to_ascii_lowercase(), k)).collect(),
        };
        // A parameter waits on this stack beneath those that it lacks. To wait twice, it must be among them.
        let (mut waiting, mut has_waited) =
            (Vec::from_iter((0..entries.len()).rev()), vec![false; entries.len()]);
        while let Some(k) = waiting.pop() {
            let is_lacking = |k: &usize| numbers.parameters[*k].value.is_none();
            if !is_lacking(&k) {
                continue;
            }
            let Entry { key, node, .. } = &entries[k];
            let text = if let Value::Text(text) = &node.value { text } else { "" };
            let lacking: Vec<_> =
                expression::words(text).filter_map(|word| numbers.find(word)).filter(is_lacking).collect();
            if lacking.is_empty() {
                numbers.parameters[k].value = Some(numbers.value(node, key)?);
            } else if std::mem::replace(&mut has_waited[k], true) {
                return Err(node.fault(format!("{key} depends on itself: give it a number")));
            } else {
                waiting.push(k);
                waiting.extend(lacking);
            }
        }
        Ok(numbers)
    }

    /// The parameter that is called exactly `name`, so that `m` and `M` can differ, or else in another case.
    fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.lower.get(&name.to_ascii_lowercase())).copied()
    }

    /// The number or the expression at `node`, which is called `key` in messages.
    pub fn value(&self, node: &Node, key: &str) -> Result<T, Error> {
        let lookup = |name: &str| {
            let parameter = &self.parameters[self.find(name)?];
            parameter.is_used.set(true);
            parameter.value.clone()
        };
        let value = match &node.value {
            Value::Number(text) if text.ends_with("nan") => Err(Fault::Other("is nan: give a number".into())),
            Value::Number(text) | Value::Text(text) => expression::evaluate(text, self.digits, &lookup),
            _ => Err(Fault::Other("must be a number, or an expression in quotes".into())),
        };
        value.map_err(|fault| {
            let names: Vec<_> = self.parameters.iter().map(|parameter| &*parameter.entry.key).collect();
            node.fault(format!("{key} {}", fault.message(&names)))
        })
    }

    /// Refuses a parameter that only an option gave and nothing used, since that is a misspelling.
    pub fn check_all_used(&self) -> Result<(), Error> {
        let is_added = |parameter: &&Parameter<T>| matches!(parameter.entry.origin, Origin::Option(_));
        let Some(Parameter { entry, .. }) =
            self.parameters.iter().filter(is_added).find(|p| !p.is_used.get())
        else {
            return Ok(());
        };
        let declared = self.parameters.iter().filter(|p| !is_added(p)).map(|p| &*p.entry.key);
        let remedy = crate::spelling::hint(&entry.key, declared).unwrap_or("use it in an expression".into());
        Err(entry.origin.fault(format!("the scene has no parameter `{}`: {remedy}", entry.key)))
    }
}

fn check_name(Entry { key, origin, .. }: &Entry) -> Result<(), Error> {
    if BUILT_IN.iter().any(|name| name.eq_ignore_ascii_case(key)) {
        Err(origin.fault(format!("`{key}` is built in: give the parameter another name")))
    } else if !key.chars().all(expression::is_name_letter) || key.chars().next().is_none_or(char::is_numeric)
    {
        Err(origin
            .fault("an expression cannot use this name: start with a letter, then use letters, digits and _"))
    } else {
        Ok(())
    }
}
