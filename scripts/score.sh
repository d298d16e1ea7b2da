#!/bin/sh
# Scores the binary against the recorded corpora, which hold third-party files and so lie outside the project.
set -eu
shared=${1:-../shared}
binary=${TFCAUSE:-target/tfcause}
score() { python "$shared/tools/score.py" "$binary" "$@"; }
for check in actions roots sources moves drift quiet; do
  score "$check" "$shared/corpus"
done
score secrets "$shared/corpus" --formats text,json,markdown,html
score findings "$shared/consistency"
score public "$shared/public"
for kind in gates statements inputs secrets diffs drift sources providers leaks policy attribution repositories history previews risks wording ci scale; do
  score faults "$shared/faults/$kind"
done
score findings "$shared/pull-requests"
for cases in corpus pull-requests; do
  score saved "$shared/$cases"
  score text "$shared/$cases"
done
score sources "$shared/pull-requests"
score origins "$shared/pull-requests"
score edits "$shared/pull-requests"
score claims "$shared/pull-requests"
for check in edits claims history bumps downstream; do
  python "$shared/tools/score_repositories.py" "$binary" "$check" "$shared/repositories"
done
score preview "$shared/pull-requests"
MODULES=$(cd "$shared/modules" && pwd) cargo test -q --test language every_folder -- --ignored --nocapture | grep '^modules:'
cases=$(cd "$shared" && pwd)
CASES="$cases/corpus:$cases/pull-requests" cargo test -q --test evaluated
