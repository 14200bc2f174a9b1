//! An expression, in binary and in decimal.
#![no_main]

use ohajiki_formats::{Arithmetic, Run, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::from_text("scene", format!("duration = '{text}'\n[parameters]\na = 3\nb = 'a'"));
    for arithmetic in [Arithmetic::F64, Arithmetic::Decimal(1), Arithmetic::Decimal(30)] {
        let source = source.clone().with_dt("b").with_arithmetic(arithmetic);
        if let Some(value) = Run::start(&source).ok().and_then(|run| run.duration()) {
            assert!(value.is_finite(), "{value}");
        }
    }
});
