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

# Cargo's shared library has no SONAME, so that it works under the one name that Cargo gives it. The installed one is
# linked from the same objects, and exports the header's functions.
soname=liblimbsmith_crypto.so.1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
grep -o 'limbsmith_[a-z0-9_]*(' "$source/include/limbsmith_crypto.h" | tr -d '(' | sort -u >"$scratch/names"
printf '{ global: %s local: *; };\n' "$(sed 's/$/;/' "$scratch/names")" >"$scratch/exports"
sed 's/^/-Wl,-u,/' "$scratch/names" >"$scratch/roots"
cc -shared -s -o "$scratch/$soname" "@$scratch/roots" "$target/release/liblimbsmith_crypto.a" -lpthread -ldl -lm \
    "-Wl,-soname,$soname,--version-script,$scratch/exports" -Wl,--gc-sections,-z,defs,-z,relro,-z,now,-z,noexecstack
install -m 755 "$scratch/$soname" "$to/lib"
ln -sf "$soname" "$to/lib/liblimbsmith_crypto.so"
{
    printf 'prefix=%s\n' "$prefix" | sed 's/ /\\ /g'
    sed "s/@version@/$version/" "$source/limbsmith-crypto.pc.in"
} >"$to/lib/pkgconfig/limbsmith-crypto.pc"
