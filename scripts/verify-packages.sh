#!/bin/sh
# Writes contest packages, and has problemtools' verifyproblem check each. It needs g++, pdflatex with the
# packages that problemtools lists, and Python 3.11, and installs problemtools in target/problemtools.
# SLIDEMILL names a binary to use in place of `cargo run`.
set -eu
cd "$(dirname "$0")/.."

slidemill() {
    if [ -n "${SLIDEMILL:-}" ]; then command "$SLIDEMILL" "$@"; else cargo run --quiet -- "$@"; fi
}

tools=target/problemtools
[ -x $tools/bin/verifyproblem ] || { python3 -m venv $tools && $tools/bin/pip install --quiet problemtools; }
packages=$(mktemp -d)
trap 'rm -rf "$packages"' EXIT

for judge in hdu3095 uva10085 hdu3600 aoj0190 uva10181 poj1077 uva652; do
    slidemill generate -q --package "$packages/$judge" --to $judge
done
slidemill generate -q --package "$packages/walls" --goal '1 2 3/4 . 5/6 0 0' --max-steps 12 --template '{steps}' --otherwise -1
slidemill generate -q --package "$packages/snail" -p 3x4 --goal snail --template 'Case #{case}: {steps}' --otherwise 'Case #{case}: "none" \o/'

failed=0
for package in "$packages"/*; do
    $tools/bin/verifyproblem "$package" || failed=1
done
exit $failed
