//! Shared by the unit tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::value::Value;

pub fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Values from a small alphabet, so that two of them have much in common.
pub fn any_value() -> impl Strategy<Value = Value<'static>> {
    let leaf = prop_oneof![
        Just(Value::Null),
        Just(Value::Unknown),
        "[0-2]".prop_map(|text| Value::Number(text.into())),
        "[ab]{0,2}".prop_map(|text| Value::String(text.into())),
    ];
    let tree = leaf.prop_recursive(3, 30, 5, |inner| {
        let members = prop::collection::btree_map("name|a|b|c", inner.clone(), 0..4);
        prop_oneof![
            prop::collection::vec(inner, 0..5).prop_map(Value::Array),
            members.prop_map(|members| Value::object(members.into_iter().map(|(key, value)| (key.into(), value)))),
        ]
    });
    prop::collection::vec(tree, 0..6).prop_map(Value::Array)
}
