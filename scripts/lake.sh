#!/bin/sh
# Runs the pinned toolchain's Lake on the Lean package.
set -eu
scripts=$(dirname "$0")
root=$("$scripts/find-lean.sh")
cd "$scripts/../lean"
PATH="$root/bin:$PATH" exec lake "$@"
