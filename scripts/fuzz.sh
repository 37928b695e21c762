#!/bin/sh
# Fuzzes the readers for so many seconds (default 300), starting from the samples. It needs cargo-fuzz.
set -eu
cd "$(dirname "$0")/.."

mkdir -p .fuzz/corpus/readers
cp data/* .fuzz/corpus/readers
cargo fuzz run --fuzz-dir .fuzz --sanitizer none readers -- -max_total_time="${1:-300}" -max_len=512 -timeout=10
