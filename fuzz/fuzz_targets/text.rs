#![no_main]

use tfcause_core::{Input, Review};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Review::new(&[Input::new("plan.txt", bytes.into())])
        .into_iter()
        .for_each(tfcause_fuzz::exercise);
});
