#!/bin/sh
# Fits the weights in src/engine/search/approximate/weights again, from seeded boards that it generates. It takes
# about 12 minutes on two cores. The training uses floating point, so another platform may get other weights.
set -eu
cd "$(dirname "$0")/.."

cargo test --release --lib write_weights -- --ignored
