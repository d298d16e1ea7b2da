#!/bin/sh
set -eu
cargo fmt --all --check
rustfmt --check --edition 2024 fuzz/fuzz_targets/*.rs
leptosfmt --check web/src > /dev/null
cargo clippy --all-targets -- -D warnings
cargo clippy -p tfcause-bindgen -- -D warnings
cargo clippy --target wasm32-unknown-unknown -p tfcause-core -p tfcause-web -p tfcause-worker -p tfcause-js -- -D warnings
cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
tests/node_modules/.bin/biome ci
tests/node_modules/.bin/tsc --project tests
shellcheck dev .ci/run scripts/*.sh action/*.sh
actionlint
