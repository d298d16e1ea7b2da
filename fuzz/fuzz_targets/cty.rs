#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    std::hint::black_box(tfcause_read::split_message(text));
});
