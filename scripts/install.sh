#!/bin/sh
# Installs whatever is missing of the tools for one purpose: build, test, cross, dist or bench.
# System packages come from apt. Without it, or without the right to use it, this names them and fails.
set -eu
missing=

# want PACKAGE TEST...: asks for the Debian package unless the test succeeds.
want() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

has_header() {
    echo "#include <$1>" | cc -E -x c -
}

has_archive() {
    test -f "$(cc -print-file-name="$1")"
}

install_packages() {
    echo "Installing:$missing" >&2
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    if command -v apt-get >/dev/null; then
        # One unreachable source fails the update, though the packages may be in another.
        $as_root apt-get update -qq || true
        # shellcheck disable=SC2086 # The list is meant to be split.
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >&2 &&
            return
    fi
    echo "error: cannot install these packages (Debian's names):$missing" >&2
    echo "help: install them with your system's package manager, and run make again" >&2
    exit 1
}

# from_conda FOLDER ARGUMENT...: makes a folder of just these packages, unless an earlier run finished it.
from_conda() {
    folder=$1
    shift
    [ ! -e "$folder/installed" ] || return 0
    echo "Installing from conda-forge into $folder" >&2
    rm -rf "$folder"
    micromamba create --yes --quiet --no-deps --override-channels --channel conda-forge --prefix "$folder" "$@" >&2
    touch "$folder/installed"
}

case ${1:-} in
build)
    want build-essential has_header stdint.h
    want m4 command -v m4
    command -v cargo >/dev/null || want 'curl ca-certificates' command -v curl
    ;;
test)
    for tool in gcc g++ clang nasm valgrind shellcheck git pkg-config openssl; do
        want "$tool" command -v "$tool"
    done
    want golang-go command -v go
    want default-jdk-headless command -v javac
    want lld command -v ld.lld
    want man-db command -v man
    want qemu-user command -v qemu-aarch64
    want python3-venv python3 -c 'import ensurepip'
    want libssl-dev has_header openssl/kdf.h
    want libgmp-dev has_header gmp.h
    ;;
cross)
    want libc6-dev-arm64-cross test -f /usr/aarch64-linux-gnu/lib/libc.so
    want libgcc-12-dev-arm64-cross ls /usr/lib/gcc-cross/aarch64-linux-gnu/*/libgcc.a
    ;;
dist)
    want python3 command -v python3
    ;;
bench)
    want libgmp-dev has_header gmp.h
    want libssl-dev has_archive libcrypto.a
    want libsodium-dev has_header sodium.h
    ;;
*)
    echo "usage: $0 build|test|cross|dist|bench" >&2
    exit 2
    ;;
esac
[ -z "$missing" ] || install_packages

# The oldest Rust that the crates support, with its library, OpenSSL and GMP for AArch64. It prints their folder.
if [ "$1" = cross ]; then
    rust=1.88.0
    cross=${XDG_CACHE_HOME:-$HOME/.cache}/limbsmith/cross-$rust
    from_conda "$cross/rust" "rust=$rust" "rust-std-x86_64-unknown-linux-gnu=$rust" \
        "rust-std-aarch64-unknown-linux-gnu=$rust"
    from_conda "$cross/aarch64" --platform linux-aarch64 'openssl=3' gmp
    echo "$cross"
elif ! command -v cargo >/dev/null; then
    echo "Installing Rust with rustup" >&2
    installer=$(curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs)
    echo "$installer" | sh -s -- -y --no-modify-path >&2
elif [ "$1" = test ] && ! { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1; then
    rustup component add clippy rustfmt
fi
