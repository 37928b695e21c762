#!/bin/sh
# Makes the pictures in docs/images. SLIDEMILL names a binary to use in place of `cargo run`.
set -eu
cd "$(dirname "$0")/.."

slidemill() {
    if [ -n "${SLIDEMILL:-}" ]; then command "$SLIDEMILL" "$@"; else cargo run --quiet -- "$@"; fi
}

slidemill show '4/0 1 3/9 2 7 8 11/5 6 0/10' -o docs/images/solution.svg
slidemill report data/eleven-census.csv --title 'Every board of the eleven puzzle' -o docs/images/eleven-census.svg

# verify exits with 1, as some replies are wrong.
slidemill generate -p 3x3 -n 66 --depth 2,5,10,15,20 --unique --at-most --id --unsolvable 0.1 --disguise --seed 1 |
    slidemill verify - data/model-replies.jsonl --id-column id --moves-column reply --extract auto |
    slidemill report --by model,steps --title 'Two made-up models' -o docs/images/accuracy.svg
