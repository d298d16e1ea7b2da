#!/bin/sh
# Fetches the pull request's base branch as the ref $1, with as much history as it takes to reach the commit where the
# two part. It fails if it cannot.
set -eu

ref=$1
head=$(git rev-parse HEAD)
# A runner that is used again may have that of another pull request.
git update-ref -d "$ref"

# Only a pull_request event names its base. The token goes by standard input, where no other process can read it.
ask_for_the_branch() {
  printf 'Authorization: token %s\n' "$TFCAUSE_TOKEN" |
    curl --fail --silent --show-error --retry 2 --header @- "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pulls/$PULL_REQUEST" |
    jq -er .base.ref
}
branch=${GITHUB_BASE_REF:-$(ask_for_the_branch)}

# A checkout that kept no credentials is lent the token, for the service's own address alone.
fetch() {
  git fetch --quiet --no-tags "$@" ||
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" \
      GIT_CONFIG_VALUE_0="Authorization: basic $(printf 'x-access-token:%s' "$TFCAUSE_TOKEN" | base64 | tr -d '\n')" \
      git fetch --quiet --no-tags "$@"
}

if [ "$(git rev-parse --is-shallow-repository)" = false ]; then
  git update-ref "$ref" "refs/remotes/origin/$branch" || fetch origin "+refs/heads/$branch:$ref"
  exit
fi
for depth in 50 500 2147483647; do
  fetch --depth="$depth" origin "+refs/heads/$branch:$ref" "$head"
  if git merge-base "$ref" HEAD > /dev/null; then break; fi
done
