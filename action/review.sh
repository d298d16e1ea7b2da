#!/usr/bin/env bash
# The body of action.yml. Inputs arrive in the environment, and are never evaluated as shell.
set -euo pipefail

work=$(mktemp -d "${RUNNER_TEMP:-/tmp}/tfcause.XXXXXX")
tfcause=${INPUT_BINARY:-$(command -v tfcause || true)}
if [ -z "$tfcause" ]; then
  cargo install --locked --quiet --path "$GITHUB_ACTION_PATH/cli" --root "$work"
  tfcause=$work/bin/tfcause
fi

paths=(--) gate=() site=()
while IFS= read -r line; do [ -z "$line" ] || paths+=("$line"); done <<< "$INPUT_PATH"
[ -z "$INPUT_SITE" ] || site=("--site=$INPUT_SITE")
if [ -n "$INPUT_FAIL_ON" ]; then
  gate=("--fail-on=$INPUT_FAIL_ON")
  while IFS= read -r line; do [ -z "$line" ] || gate+=("--allow=$line"); done <<< "$INPUT_ALLOW"
fi

status=0
"$tfcause" review --format json --out "$work/review.json" "${gate[@]}" "${paths[@]}" 2> "$work/said" || status=$?
cat "$work/said" >&2

# Writes the review as Markdown of at most $1 bytes, then what tfcause complained of. With nothing to review, the
# complaint still replaces the last comment, which would otherwise pass for a review of this commit.
markdown() {
  "$tfcause" review --format markdown --limit "$1" "${site[@]}" "${paths[@]}" 2> /dev/null || true
  [ -s "$work/review.json" ] || echo "### The plan could not be reviewed"
  [ ! -s "$work/said" ] || { printf '\n---\n\n'; jq -Rrs '.[:500]' "$work/said" | sed 's/^/    /'; }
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
