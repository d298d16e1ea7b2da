//! The data model: plans, states, logs and configuration, each in one shape whatever format it was read from.
//!
//! These types hold unmasked values, so they must never be shown directly.

pub mod action;
pub mod address;
pub mod base;
pub mod cache;
pub mod change;
pub mod cidr;
pub mod config;
pub mod deltas;
pub mod duration;
pub mod history;
pub mod inputs;
pub mod limits;
pub mod log;
pub mod options;
pub mod parallel;
pub mod path;
pub mod plan;
pub mod policy;
pub mod quoted;
pub mod revision;
pub mod scalar;
pub mod schema;
pub mod setup;
pub mod sides;
pub mod state;
pub mod stored;
pub mod value;
pub mod wildcard;

pub use tfcause_order as order;

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
