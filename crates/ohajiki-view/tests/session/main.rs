//! A session, asked as its page asks it.

mod counting;
mod documents;
mod editing;
mod features;
mod observing;
mod pushing;
mod stepping;

use std::time::Duration;

use ohajiki_scene::{Example, Source};
use ohajiki_view::{Document, Reply, Session};
use serde_json::{Value, json};

/// A ball that reaches another at time 1.5, which then reaches the wall at time 3.75.
const PAIR: &str = "\
# Two balls
[box]
min = [-5, -4]
max = [5, 4]

[[ball]]
position = [-4, 0]    # on the left
velocity = [2, 0]

# The target.
[[ball]]
position = [0, 0]
";

/// What a page knows.
struct Page {
    session: Session,
    /// The last frame's header, and the last description of the scene and of the balls' looks.
    header: Value,
    scene: Value,
    looks: Value,
}

impl Page {
    fn of(document: impl serde::Serialize) -> Self {
        // A clock that stands still lets every request finish in one turn.
        let session = Session::new(Duration::default);
        let mut page = Self { session, header: Value::Null, scene: Value::Null, looks: Value::Null };
        page.demand(json!({ "do": "load", "document": document, "time": 0, "fresh": true }));
        page
    }

    fn open(text: &str) -> Self {
        Self::of(Document::new(&Source::from_text("test", text), None).unwrap())
    }

    fn example(name: &str) -> Self {
        Self::open(Example::named(name).unwrap().text)
    }

    fn ask(&mut self, request: Value) -> Value {
        let packet = match self.session.answer(&request.to_string()) {
            Reply::Json(text) => return serde_json::from_str(&text).unwrap(),
            Reply::Frame(packet) => packet,
        };
        let length = u32::from_le_bytes(packet[..4].try_into().unwrap()) as usize;
        self.header = serde_json::from_slice(&packet[4..4 + length]).unwrap();
        for (known, news) in
            [(&mut self.scene, &self.header["note"]["scene"]), (&mut self.looks, &self.header["looks"])]
        {
            if !news.is_null() {
                *known = news.clone();
            }
        }
        self.header.clone()
    }

    /// Asks for what must not be refused.
    #[track_caller]
    fn demand(&mut self, request: Value) -> Value {
        let reply = self.ask(request);
        assert_eq!(reply["error"], Value::Null);
        reply
    }

    #[track_caller]
    fn edit(&mut self, change: Value) {
        self.demand(json!({ "do": "edit", "change": change }));
    }

    #[track_caller]
    fn change_ball(&mut self, verb: &str, ball: usize, values: Value) {
        self.edit(json!({ "do": "ball", "verb": verb, "ball": ball, "values": values }));
    }

    fn seek(&mut self, time: f64) -> &mut Self {
        self.demand(json!({ "do": "seek", "time": time }));
        self
    }

    /// Goes to the "next" or the "previous" collision, and gives its time.
    fn step(&mut self, way: &str) -> f64 {
        self.demand(json!({ "do": way }))["time"].as_f64().unwrap()
    }

    fn text(&self) -> &str {
        self.scene["text"].as_str().unwrap()
    }

    /// The present state, with every digit.
    fn moment(&mut self) -> String {
        self.demand(json!({ "do": "moment" }))["text"].as_str().unwrap().into()
    }

    /// Each ball's `position` or `velocity`.
    fn vectors(&mut self, key: &str) -> Vec<Vec<f64>> {
        let (moment, start) = (self.moment(), format!("{key} = "));
        moment
            .lines()
            .filter_map(|line| line.strip_prefix(&start))
            .map(|list| serde_json::from_str(list).unwrap())
            .collect()
    }

    fn colors(&self) -> Vec<Value> {
        self.looks.as_array().unwrap().iter().map(|look| look["color"].clone()).collect()
    }
}
