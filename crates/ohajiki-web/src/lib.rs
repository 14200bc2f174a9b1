//! The engine as WebAssembly. package/engine.js is the other side of this boundary.
//!
//! A call passes only bytes. The engine takes each argument from JavaScript in turn, and gives back each result.
#![allow(unsafe_code)]

mod host;
mod library;

use std::cell::RefCell;

use library::Library;
use ohajiki_formats::system_clock;
use ohajiki_view::{Reply, Session};

thread_local! {
    static LIBRARY: RefCell<Library> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::new(Session::new(system_clock));
}

/// Answers a call of the npm package's. The last result is JSON, with a `value` or an `error`.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn call() {
    host::give(LIBRARY.with_borrow_mut(|library| library.answer(&host::take())).as_bytes());
}

/// Answers a request of the viewer's. The results are "frame" or "json", and the reply.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn view() {
    let (kind, reply) = match SESSION.with_borrow_mut(|session| session.answer(&host::take_text())) {
        Reply::Frame(packet) => ("frame", packet),
        Reply::Json(text) => ("json", text.into_bytes()),
    };
    host::give(kind.as_bytes());
    host::give(&reply);
}

/// Gives the viewer's page. The arguments are more modules, as JSON pairs of a name and a text, and more markup.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn page() {
    let modules: Vec<(String, String)> =
        serde_json::from_slice(&host::take()).expect("assemble.js gives pairs");
    let modules: Vec<_> = modules.iter().map(|(name, text)| (&**name, &**text)).collect();
    host::give(ohajiki_view::page(&modules, &host::take_text()).as_bytes());
}
