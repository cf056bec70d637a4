#!/bin/sh
# Builds the C library, and installs it under PREFIX with its header and its pkg-config file.
# DESTDIR goes before every path that is written, for packagers.
set -eu
case $#:${1:-} in
1:/*) prefix=$1 ;;
*)
    echo "usage: $0 PREFIX, where PREFIX is an absolute path" >&2
    exit 2
    ;;
esac
root=$(cd "$(dirname "$0")/.." && pwd)
source=$root/crates/crypto-c
target=${CARGO_TARGET_DIR:-$root/target}
to=${DESTDIR:-}$prefix
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/Cargo.toml")

# Under sudo there is often no Cargo, so an earlier build is taken as it is.
if command -v cargo >/dev/null; then
    cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir "$target"
fi
install -d "$to/include" "$to/lib/pkgconfig"
install -m 644 "$source/include/limbsmith_crypto.h" "$to/include"
install -m 644 "$target/release/liblimbsmith_crypto.a" "$to/lib"
install -m 755 "$target/release/liblimbsmith_crypto.so" "$to/lib"
{
    printf 'prefix=%s\n' "$prefix" | sed 's/ /\\ /g'
    sed "s/@version@/$version/" "$source/limbsmith-crypto.pc.in"
} >"$to/lib/pkgconfig/limbsmith-crypto.pc"
