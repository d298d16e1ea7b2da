#!/bin/sh
# Runs each fuzz target for the given number of seconds, five minutes by default, or only the targets named after it.
set -eu
seconds=${1:-300}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- address wrapper stream saved text log cty link language
command -v cargo-fuzz > /dev/null || cargo install cargo-fuzz --version 0.13.1 --root .tools
for target in "$@"; do
  mkdir -p "fuzz/corpus/$target"
  case $target in
    wrapper | stream) find tests/recorded/corpus -name plan.json -size -20k ;;
    saved) find tests/recorded -name '*.tfplan' -size -20k ;;
    text) find tests/recorded -name plan.txt -size -20k ;;
    log | cty) find tests/recorded/consistency \( -name 'console*' -o -name '*.log' -o -name '*.jsonl' \) -size -20k ;;
    language) find tests/recorded -type f \( -name '*.tf' -o -name '*.yaml' -o -name '*.tftpl' \) ;;
    link) jq -c 'del(.plans[].changes[1:][].detail, .explanations)' tests/frozen/v1.json > fuzz/corpus/link/frozen ;;
  esac | while read -r seed; do cp "$seed" "fuzz/corpus/$target/$(echo "$seed" | tr / -)"; done
  # The crate has no unsafe code, so a sanitizer, which needs nightly Rust, would add little.
  cargo fuzz run --sanitizer none --debug-assertions "$target" -- -max_total_time="$seconds" -timeout=10 -max_len=65536 -dict=fuzz/words.dict
done
