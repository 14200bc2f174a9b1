//! The viewer as one HTML file.

use ohajiki_render::live;

/// Pairs the names of modules in the web folder with their text.
macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../web/", $name, ".js")))),*]
    };
}

/// The page, with more `modules` and with `markup` at its end.
///
/// One of the modules must be "transport", which reaches a [`Session`](crate::Session) as web/protocol.js describes.
pub fn page(modules: &[(&str, &str)], markup: &str) -> String {
    #[rustfmt::skip]
    let own = modules![
        "viewer", "actions", "collision", "connection", "cue", "editor", "fields", "files", "flick", "gallery", "ghost",
        "inspector", "lesson", "moving", "observing", "parameters", "physics", "plans", "playback", "protocol", "revisions",
        "score", "shapes", "slider", "startup", "stick", "storage", "tools", "tying", "workspace",
    ];
    let (style, body) = (include_str!("../web/viewer.css"), include_str!("../web/viewer.html"));
    live::page(&[&own, modules].concat(), &format!("<style>{style}</style>{body}{markup}"))
}
