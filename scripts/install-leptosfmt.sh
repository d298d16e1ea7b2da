#!/bin/sh
# Compiles leptosfmt into .tools, as conda-forge does not have it. Unoptimised, it still formats web/ in seconds.
set -eu
version=0.1.33
if [ "$(leptosfmt --version 2> /dev/null)" != "leptosfmt $version" ]; then
  CARGO_PROFILE_DEV_DEBUG=false cargo install leptosfmt --version "$version" --locked --debug --root .tools --force
fi
