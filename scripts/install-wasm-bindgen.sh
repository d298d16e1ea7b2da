#!/bin/sh
# Puts the wasm-bindgen that matches Cargo.lock in .tools/bin, where Trunk and scripts/package-js.sh find it.
set -eu
version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')

is_installed() {
  [ "$(wasm-bindgen --version 2> /dev/null | cut -d ' ' -f 2)" = "$version" ]
}

# Trunk downloads its tools only in the middle of a build, so it is given an empty program to build.
# It keeps them under $XDG_CACHE_HOME on Linux, and under $HOME on macOS.
download() {
  scratch="$PWD/.tools/download"
  rm -rf "$scratch"
  mkdir -p "$scratch/src"
  printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' > "$scratch/Cargo.toml"
  printf '[tools]\nwasm_bindgen = "%s"\n' "$version" > "$scratch/Trunk.toml"
  echo 'fn main() {}' > "$scratch/src/main.rs"
  echo '<html><head><link data-trunk rel="rust"></head><body></body></html>' > "$scratch/index.html"
  HOME="$scratch" XDG_CACHE_HOME="$scratch" trunk build --config "$scratch/Trunk.toml" --skip-version-check \
    > .tools/download.log 2>&1 || true
  find "$scratch" -type f -path "*/wasm-bindgen-$version/wasm-bindgen" -exec cp {} .tools/bin/ \;
  rm -rf "$scratch"
}

compile() {
  echo "Trunk could not download wasm-bindgen (see .tools/download.log), so its generator is compiled instead."
  cargo build --locked --profile serve --package tfcause-bindgen --target-dir target
  cp target/serve/tfcause-bindgen .tools/bin/wasm-bindgen
}

mkdir -p .tools/bin
is_installed || download
is_installed || compile
