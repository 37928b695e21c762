#!/bin/sh
# Times each level of --effort on seeded random boards, prints the figures, and draws docs/images/effort.svg.
# Run it on an idle machine, after `cargo build --release`. It takes about three minutes on two cores.
set -eu
cd "$(dirname "$0")/.."
slidemill="${SLIDEMILL:-target/release/slidemill}"
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

for batch in 5x5:10 7x7:6 10x10:2 20x20:2; do
    shape=${batch%:*}
    "$slidemill" generate -q -p "$shape" -n "${batch#*:}" -o "$folder/$shape"
    for level in 1 2 3 4 5 6 7 8 9; do
        "$slidemill" bench -q "$folder/$shape" --effort $level --threads 2 --runs 1 --cold --to csv
    done
done | awk 'NR == 1 || !/^bench_format/' | tee "$folder/levels.csv"
"$slidemill" report "$folder/levels.csv" --title 'Random boards at levels 1 to 9' -o docs/images/effort.svg
