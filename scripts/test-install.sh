#!/bin/sh
# Installs the last commit with cargo and with pip, from the repository's URL. Each installed command then runs
# the README's examples outside the checkout, and must print what the README shows.
set -eu
cd "$(dirname "$0")/.."
checkout=$PWD outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
git archive HEAD README.md data | tar -x -C "$outside"
cd "$outside"
export SLIDEMILL_CACHE="$outside/cache"

cargo install --git "file://$checkout" --locked --root with-cargo slidemill
python3 -m venv with-pip
with-pip/bin/pip install --quiet "slidemill[dask] @ git+file://localhost$checkout"

sed -n '/^```console/,/^```$/p' README.md | grep -v -e '^```' -e '^$' >examples
grep -v '^\$ ' examples >expected
for installed in with-cargo with-pip; do
    sed -n 's/^\$ //p' examples | PATH="$outside/$installed/bin:$PATH" sh -e | diff expected -
done
with-pip/bin/slidemill-dask solve data/boards.csv -o parts --to csv -q
with-cargo/bin/slidemill solve data/boards.csv -q | cmp - parts/part-00000000.csv
echo "both installations work"
