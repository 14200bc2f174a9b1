//! A scene's text. Lines that start with `--set ` are overrides.
#![no_main]

use ohajiki_formats::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split("\n--set ");
    let source = Source::from_text("scene", parts.next().unwrap_or_default());
    if let Ok(source) = parts.try_fold(source, Source::with_override) {
        ohajiki_fuzz::try_scene(source, text.as_bytes());
    }
});
