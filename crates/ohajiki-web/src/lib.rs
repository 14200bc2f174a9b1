//! The engine as WebAssembly. package/engine.js is the other side of this boundary.
//!
//! A call passes only bytes. The engine takes each argument from JavaScript in turn, and gives back each result.

mod host;
mod library;

use std::cell::RefCell;

use library::Library;

thread_local! {
    static LIBRARY: RefCell<Library> = RefCell::default();
}

/// Answers a call of the npm package's. The last result is JSON, with a `value` or an `error`.
#[allow(unsafe_code)]
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn call() {
    host::give(LIBRARY.with_borrow_mut(|library| library.answer(&host::take())).as_bytes());
}
