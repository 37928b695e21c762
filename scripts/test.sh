#!/bin/sh
# Runs every test: the Rust crate's, then the Python package's, which it builds in .venv.
# Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."

cargo test --locked --workspace

. scripts/venv.sh
maturin develop --locked --features share-test-build --extras dask,gym,dev
pytest "$@"
