//! A checkpoint, with its checksum put right so that the rest is read.
#![no_main]

use ohajiki_formats::Run;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = &bytes[..bytes.len().saturating_sub("crc32 01234567\n".len())];
    let sum = format!("crc32 {:08x}\n", crc32fast::hash(body));
    ohajiki_fuzz::examine(Run::from_checkpoint(&[body, sum.as_bytes()].concat()));
});
