//! What a link or a saved page hands to the viewer: a scene's text, with its timed actions. An input that starts as
//! a page does is opened as a saved page.
#![no_main]

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use ohajiki_formats::{Arithmetic, Run, Source};
use ohajiki_view::{Reply, Session};
use serde_json::{Value, json};

/// It runs fast, so that the session does little work for each answer.
fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed() * 20
}

/// The JSON of an answer, or of a frame's header.
fn ask(session: &mut Session, request: Value) -> Value {
    let json = match session.answer(&request.to_string()) {
        Reply::Json(text) => text.into_bytes(),
        Reply::Frame(packet) => {
            let (length, rest) = packet.split_first_chunk().unwrap();
            rest[..u32::from_le_bytes(*length) as usize].into()
        }
    };
    serde_json::from_slice(&json).expect("the page can read every answer")
}

/// Whether a scene is within the viewer's limits, but too heavy to try at a useful pace.
fn is_heavy(text: &str) -> bool {
    let source = Source::from_text("scene", text).with_max_balls(40);
    matches!(source.arithmetic(), Ok(Arithmetic::Decimal(100..)))
        || Run::start(&source).is_err_and(|error| error.cause().contains("limit"))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let session = &mut Session::new(clock);
    let document = if text.starts_with("<!doctype html>") {
        let files = json!({ "page.html": BASE64_STANDARD.encode(text) });
        ask(session, json!({ "do": "read", "files": files }))["document"].take()
    } else {
        json!({ "version": 1, "name": "link", "text": text })
    };
    if document["text"].as_str().is_some_and(is_heavy) {
        return;
    }
    if !ohajiki_fuzz::is_run(text.as_bytes()) {
        ask(session, json!({ "do": "load", "document": document, "time": 0, "fresh": true }));
        return;
    }
    ask(session, json!({ "do": "load", "document": document, "time": 3, "fresh": true }));
    for word in ["continue", "continue", "continue", "findings", "previous", "moment"] {
        ask(session, json!({ "do": word }));
    }
});
