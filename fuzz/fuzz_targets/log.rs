#![no_main]

use tfcause_core::{Input, Review};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let log = format!("2026-01-01T00:00:00.000Z [INFO]  Terraform version: 1.15.5\n{text}");
    Review::new(&[Input::new("tf.log", log.into())])
        .into_iter()
        .for_each(tfcause_fuzz::exercise);
});
