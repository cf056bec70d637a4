# docs/building.md describes these targets. Each installs what it needs and does not find.

CARGO_TARGET_DIR ?= $(CURDIR)/target
TARGET := $(abspath $(CARGO_TARGET_DIR))
# `make test` runs the dev profile's executable, which is optimised too, and comes with the Rust tests' build.
PROFILE := release
FOLDER := $(TARGET)/$(PROFILE:dev=debug)
LIMBSMITH := $(FOLDER)/limbsmith
PREFIX ?= /usr/local
VENV := target/python
DEMO := target/demo
# The executable acts as fiat-crypto's programs under these names.
FIAT_NAMES := fiat_crypto fiat-crypto unsaturated_solinas word_by_word_montgomery saturated_solinas \
	solinas_reduction dettman_multiplication base_conversion
LAKE := scripts/lake.sh
# Where rustup puts a toolchain that was missing.
export PATH := $(PATH):$(or $(CARGO_HOME),$(HOME)/.cargo)/bin

.PHONY: all binary library install-library library-kernels proofs audit demo lint dist bench bench-library fuzz clean
.PHONY: test test-rust test-kernels test-python test-full build-tools test-tools
# Cargo and Lake each use every core.
.NOTPARALLEL:

all: binary library proofs

build-tools:
	@scripts/install.sh build
	@scripts/find-lean.sh >/dev/null

test-tools: build-tools
	@scripts/install.sh test

$(VENV)/installed: tests/requirements.txt | test-tools
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

binary: build-tools
	cargo build --locked --profile $(PROFILE) $(if $(PROFILE:dev=),--package limbsmith,--workspace --all-targets)
	@for name in $(FIAT_NAMES); do ln -sf limbsmith "$(FOLDER)/$$name" || exit; done

# It needs only Cargo.
library:
	cargo build --release --locked --package limbsmith-crypto-c
	cp crates/crypto-c/include/limbsmith_crypto.h "$(TARGET)/release/"

install-library:
	scripts/install-library.sh "$(PREFIX)"

library-kernels: build-tools
	cargo run --locked --package limbsmith-crypto-gen --example generate -- --jobs "$$(nproc)" $(ARGS)
	python3 scripts/label_table.py

proofs: build-tools
	$(LAKE) build --wfail

audit: proofs
	$(LAKE) env lean Audit.lean

demo: binary
	"$(LIMBSMITH)" gen '2^255 - 19' --name fe -o $(DEMO)
	$(CC) -O2 -Wall -Wextra -I$(DEMO) examples/x25519.c $(DEMO)/fe.c $(DEMO)/fe_x86_64.S -o $(DEMO)/x25519
	$(DEMO)/x25519

lint: $(VENV)/installed
	cargo fmt --all --check
	cargo fmt --manifest-path bench/Cargo.toml --check
	cargo fmt --manifest-path bench/library/Cargo.toml --check
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	@scripts/install.sh bench
	cd bench && cargo clippy --locked --examples --config lint.toml -- -D warnings
	cd bench/library && cargo clippy --locked --examples --config ../lint.toml --target-dir ../target -- -D warnings
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	shellcheck .ci/run scripts/*.sh

# Two halves run side by side, as each has long stretches on one core. What both need is made first.
test: TESTED := dev
test test-full: $(VENV)/installed
	@scripts/install.sh bench
	$(MAKE) --no-print-directory PROFILE=$(TESTED) binary library
	printf '%s\n' 'lint test-rust test-kernels' 'audit demo test-python' | \
		xargs -P 2 -L 1 $(MAKE) --no-print-directory PROFILE=$(TESTED)

# The same tests on wider samples and on the release build, and the ways to install.
test-full: TESTED := release
test-full: export LIMBSMITH_FULL = 1

test-rust: test-tools
	cargo test --locked --workspace

# Proves every kernel of the library again, and compares it with what is committed and with what is compiled.
test-kernels: build-tools library
	cargo build --locked --workspace --all-targets
	"$(TARGET)/debug/examples/generate" --check --library "$(TARGET)/release/liblimbsmith_crypto.so"

test-python: binary library $(VENV)/installed
	LIMBSMITH="$(LIMBSMITH)" $(VENV)/bin/pytest

dist: build-tools
	@scripts/install.sh dist
	python3 scripts/dist.py $(FIAT_NAMES)

bench: binary
	@scripts/install.sh bench
	cd bench && cargo run --release --locked --features plonky3 --example compare -- "$(LIMBSMITH)" $(ARGS)

bench-library:
	@scripts/install.sh bench
	cd bench/library && cargo run --release --locked --example compare -- $(ARGS)

fuzz: test-tools
	scripts/fuzz.sh $(or $(ARGS),600)

clean:
	rm -rf target dist bench/target bench/library/target fuzz/target lean/.lake
