#!/bin/sh
# Installs Chromium unless $CHROMIUM names one or one is on the PATH. tests/support/chromium.ts looks in the same places.
set -eu
for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome; do
  if command -v "$name" > /dev/null; then exit 0; fi
done
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes chromium fonts-dejavu-core > /dev/null
else
  cd tests && npx playwright install --with-deps chromium
fi
