//! Bytes to and from JavaScript.

#[cfg_attr(target_family = "wasm", link(wasm_import_module = "host"))]
unsafe extern "C" {
    safe fn argument_length() -> usize;
    fn take_argument(start: *mut u8);
    fn give_result(start: *const u8, length: usize);
}

/// The next argument of the call.
pub fn take() -> Vec<u8> {
    let mut bytes = vec![0; argument_length()];
    // SAFETY: JavaScript writes as many bytes as it has just said.
    unsafe { take_argument(bytes.as_mut_ptr()) };
    bytes
}

/// The same, for one that was a string.
pub fn take_text() -> String {
    String::from_utf8(take()).expect("JavaScript encodes a string as UTF-8")
}

/// Adds to the results of the call.
pub fn give(bytes: &[u8]) {
    // SAFETY: JavaScript copies the bytes before it returns.
    unsafe { give_result(bytes.as_ptr(), bytes.len()) };
}
