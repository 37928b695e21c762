#!/bin/sh
# Lints all Python in the repository, and the package's Rust. Run scripts/test.sh first, for the tools.
set -eu
cd "$(dirname "$0")/.."
. scripts/venv.sh

ruff check
ruff format --check
mypy
cargo fmt --manifest-path python/Cargo.toml --check
cargo clippy --manifest-path python/Cargo.toml --locked -- -D warnings
