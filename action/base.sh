#!/bin/sh
# Fetches the pull request's base branch as the ref $1, with as much history as it takes to reach the commit where the
# two part. It fails if it cannot.
set -eu

ref=$1
head=$(git rev-parse HEAD)

# Only a pull_request event names its base. The token goes by standard input, where no other process can read it.
ask_for_the_branch() {
  printf 'Authorization: token %s\n' "$TFCAUSE_TOKEN" |
    curl --fail --silent --show-error --retry 2 --header @- "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pulls/$PULL_REQUEST" |
    jq -er .base.ref
}
branch=${GITHUB_BASE_REF:-$(ask_for_the_branch)}

if [ "$(git rev-parse --is-shallow-repository)" = false ]; then
  git update-ref "$ref" "refs/remotes/origin/$branch" || git fetch --quiet --no-tags origin "+refs/heads/$branch:$ref"
  exit
fi
for depth in 50 500 2147483647; do
  git fetch --quiet --no-tags --depth="$depth" origin "+refs/heads/$branch:$ref" "$head"
  if git merge-base "$ref" HEAD > /dev/null; then break; fi
done
