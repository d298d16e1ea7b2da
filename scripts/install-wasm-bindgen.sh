#!/bin/sh
# Installs the wasm-bindgen that matches Cargo.lock into .tools, so that Trunk has nothing to download.
set -eu
version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
if [ "$(wasm-bindgen --version 2> /dev/null)" != "wasm-bindgen $version" ]; then
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install wasm-bindgen-cli --version "$version" --bin wasm-bindgen --root .tools --force
fi
