#!/bin/sh
# Prints the root of the pinned Lean toolchain, after installing it if there is none.
# crates/checker/build.rs looks in the same places, in the same order.
set -eu
cd "$(dirname "$0")/../lean"
pin=$(cat lean-toolchain)
version=${pin##*:v}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/limbsmith/lean-$version
elan_home=${ELAN_HOME:-$HOME/.elan}

# Ends the script if the program $1 is the pinned Lean.
use() {
    if [ "$("$1" --short-version 2>/dev/null)" = "$version" ]; then
        exec "$1" --print-prefix
    fi
}

fail() {
    echo "error: $1" >&2
    echo "help: install Lean $version, and put it on PATH or name its root in LEAN_SYSROOT" >&2
    exit 1
}

if [ -n "${LEAN_SYSROOT:-}" ]; then
    use "$LEAN_SYSROOT/bin/lean"
    fail "LEAN_SYSROOT is $LEAN_SYSROOT, which does not hold Lean $version"
fi
use lean
use "$cache/bin/lean"

if command -v micromamba >/dev/null; then
    echo "Installing Lean $version from conda-forge into $cache" >&2
    rm -rf "$cache"
    # An interrupted installation could answer to its version and still lack libraries.
    trap 'rm -rf "$cache"' EXIT
    trap 'exit 1' HUP INT TERM
    if micromamba create --yes --quiet --prefix "$cache" --override-channels --channel conda-forge \
        "lean4=$version" >&2; then
        trap - EXIT
        use "$cache/bin/lean"
    fi
    rm -rf "$cache"
    trap - EXIT
fi

echo "Getting Lean $version through elan, in $elan_home" >&2
if [ ! -x "$elan_home/bin/elan" ]; then
    installer=$(curl --proto '=https' --fail --silent --show-error --location \
        https://elan.lean-lang.org/elan-init.sh) || fail "cannot download elan"
    echo "$installer" | sh -s -- -y --no-modify-path --default-toolchain none >&2
fi
# elan's `lean` reads lean-toolchain, and downloads that version if need be.
use "$elan_home/bin/lean"
fail "elan did not provide Lean $version"
