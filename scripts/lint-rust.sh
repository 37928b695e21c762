#!/bin/sh
# Lints all Rust in the repository, and checks it with the oldest supported Rust and without default features.
set -eu
cd "$(dirname "$0")/.."

cargo fmt --all --check
rustfmt --check --edition 2024 .fuzz/readers.rs
cargo clippy --locked --profile checks --workspace --all-targets -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --locked --profile checks --no-deps --lib

cargo clippy --locked --profile checks --no-default-features --all-targets -- -D warnings
cargo test --locked --profile checks --no-default-features --test library

scripts/check-platforms.sh oldest
