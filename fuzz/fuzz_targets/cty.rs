#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tfcause_core::internal::parsers::cty(text));
