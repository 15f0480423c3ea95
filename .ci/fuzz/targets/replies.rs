#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    evoku::fuzz::replies(bytes);
});
