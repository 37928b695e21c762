#!/bin/sh
# Runs every test: the Rust crate's, then the Python package's, which it builds in .venv.
# Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."

cargo test --locked

. scripts/venv.sh
maturin develop --locked --extras dask,dev
pytest "$@"
