//! A particle file, whose extension is in the variable `FORMAT`.
#![no_main]

use std::sync::LazyLock;

use ohajiki_formats::{Arithmetic, Source};

static NAME: LazyLock<String> =
    LazyLock::new(|| format!("a.{}", std::env::var("FORMAT").expect("FORMAT is an extension, such as csv")));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let arithmetic = if bytes.len() % 4 == 0 { Arithmetic::Decimal(20) } else { Arithmetic::F64 };
    // Spins are read only where there is friction.
    let friction = format!("friction={}", bytes.len() % 3);
    let source = Source::from_bytes(&NAME, bytes).unwrap().with_override(&friction).unwrap();
    ohajiki_fuzz::try_scene(source.with_arithmetic(arithmetic), bytes);
});
