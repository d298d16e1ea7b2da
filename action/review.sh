#!/usr/bin/env bash
# The body of action.yml. Inputs arrive in the environment, and are never evaluated as shell.
set -euo pipefail

work=$(mktemp -d "${RUNNER_TEMP:-/tmp}/tfcause.XXXXXX")
tfcause=${INPUT_BINARY:-$(command -v tfcause || true)}
if [ -z "$tfcause" ]; then
  cargo install --locked --quiet --path "$GITHUB_ACTION_PATH/cli" --root "$work"
  tfcause=$work/bin/tfcause
fi

paths=(--) gate=() site=() lines=()
while IFS= read -r line; do [ -z "$line" ] || paths+=("$line"); done <<< "$INPUT_PATH"
[ -z "$INPUT_SITE" ] || site=("--site=$INPUT_SITE")
if [ -n "$INPUT_FAIL_ON" ]; then
  gate=("--fail-on=$INPUT_FAIL_ON")
  while IFS= read -r line; do [ -z "$line" ] || gate+=("--allow=$line"); done <<< "$INPUT_ALLOW"
fi

# Fetches the pull request's base branch, and as much history as it takes to reach the commit where the two part.
fetch_base() {
  local branch="+refs/heads/$GITHUB_BASE_REF:$BASE_REF" head depth
  head=$(git rev-parse HEAD) || return
  if [ "$(git rev-parse --is-shallow-repository)" = false ]; then
    git update-ref "$BASE_REF" "refs/remotes/origin/$GITHUB_BASE_REF" || git fetch --quiet --no-tags origin "$branch"
    return
  fi
  for depth in 50 500 2147483647; do
    git fetch --quiet --no-tags --depth="$depth" origin "$branch" "$head" || return
    ! git merge-base "$BASE_REF" HEAD > /dev/null || return 0
  done
}

# A base that was only guessed at must not fail a step that works without one. The comment then says why it has none.
find_base() {
  fetch_base 2> "$work/git" || true
  if "$tfcause" review "--base=$BASE_REF" "${paths[@]}" > /dev/null 2> "$work/without-base"; then
    paths=("--base=$BASE_REF" "${paths[@]}")
  elif "$tfcause" review "${paths[@]}" > /dev/null 2>&1; then
    echo "::warning::tfcause could not use the pull request's base. The review says why."
    cat "$work/git" >&2
    no_base="tfcause: reviewed without the pull request's base. Check the repository out in this job, with fetch-depth: 0 if it has no credentials, or set base: none.
$(cat "$work/without-base")"
  fi
}

BASE_REF=refs/tfcause/base no_base=""
case ${INPUT_BASE:-auto} in
  none) ;;
  auto) [ -z "${GITHUB_BASE_REF:-}" ] || find_base ;;
  *) paths=("--base=$INPUT_BASE" "${paths[@]}") ;;
esac
if [ -n "${GITHUB_SERVER_URL:-}" ] && commit=$(git rev-parse HEAD 2> /dev/null); then
  lines=("--source-url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$commit")
fi

status=0
"$tfcause" review --format json --out "$work/review.json" "${gate[@]}" "${paths[@]}" 2> "$work/said" || status=$?
[ -z "$no_base" ] || echo "$no_base" >> "$work/said"
cat "$work/said" >&2

# Writes the review as Markdown of at most $1 bytes, then what tfcause complained of. With nothing to review, the
# complaint still replaces the last comment, which would otherwise pass for a review of this commit.
markdown() {
  "$tfcause" review --format markdown --limit "$1" "${site[@]}" "${lines[@]}" "${paths[@]}" 2> /dev/null || true
  [ -s "$work/review.json" ] || echo "### The plan could not be reviewed"
  [ ! -s "$work/said" ] || { printf '\n---\n\n'; jq -Rrs '.[:800]' "$work/said" | sed 's/^/    /'; }
}
markdown 1000000 >> "$GITHUB_STEP_SUMMARY"

if [ -s "$work/review.json" ]; then
  jq -r '[.plans[].changes[]] | "changes=\(length)", "destroys=\(map(select(.action == "delete" or (.action == "replace" and (.forgets | not)))) | length)"' "$work/review.json"
  echo "json=$work/review.json"
  [ -z "$INPUT_SITE" ] || echo "link=$("$tfcause" link "${site[@]}" "${paths[@]}" 2> /dev/null || true)"
fi >> "$GITHUB_OUTPUT"
# An unreadable file makes the status 2, whether or not the gate tripped on the others.
echo "tripped=$(grep -q '^tfcause: the gate tripped on ' "$work/said" && echo true || echo false)" >> "$GITHUB_OUTPUT"

# Updates this plan's comment, or writes the first. Only our own are considered, since anyone can copy the marker.
comment() {
  local issues="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues" marker me existing
  marker="<!-- tfcause $(printf %s "${INPUT_NAME:-$INPUT_PATH}" | git hash-object --stdin) -->"
  # An installation token, such as the default one, has no user to ask about; its comments are a bot's.
  me=$(gh api "$GITHUB_API_URL/user" --jq .login 2> /dev/null) || me=""
  gh api --paginate "$issues/$PULL_REQUEST/comments?per_page=100" > "$work/comments.json" || return
  existing=$(jq -rs --arg marker "$marker" --arg me "$me" '
    [.[][] | select((.body | startswith($marker)) and (if $me == "" then .user.type == "Bot" else .user.login == $me end))][0].id // ""
  ' "$work/comments.json") || return
  { echo "$marker"; markdown 63000; } | jq -Rs '{body: .}' > "$work/comment.json"
  if [ -n "$existing" ]; then
    gh api --method PATCH "$issues/comments/$existing" --input "$work/comment.json" --jq .html_url
  else
    gh api --method POST "$issues/$PULL_REQUEST/comments" --input "$work/comment.json" --jq .html_url
  fi
}
if [ "$INPUT_COMMENT" = true ] && [ -n "$PULL_REQUEST" ]; then
  if url=$(comment); then
    echo "comment-url=$url" >> "$GITHUB_OUTPUT"
  else
    echo "::warning::tfcause could not comment, as happens with a fork's read-only token. The review is in the job summary."
  fi
fi
exit "$status"
