#![no_main]

use tfcause_core::internal::report::AddressParts;
use tfcause_model::address::{self, Address};
use tfcause_model::path;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parts = Address::split(text);
    std::hint::black_box((parts.block(), parts.instance_key(), AddressParts::of(text)));
    std::hint::black_box((address::take(text), address::canonical(text), path::parse(text)));
});
