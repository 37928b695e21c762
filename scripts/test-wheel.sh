#!/bin/sh
# Builds the wheel, installs it in a new environment outside the checkout, and solves the samples there.
# Arguments go to maturin: with --features share-test-build, it packs what scripts/test.sh has compiled.
set -eu
cd "$(dirname "$0")/.."
. scripts/venv.sh

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
maturin build --locked --out "$outside" "$@"
cp data/eleven.in data/eleven.ans "$outside"
cd "$outside"
python3 -m venv env
env/bin/pip install --quiet --no-compile slidemill-*-abi3-*.whl
export SLIDEMILL_CACHE="$outside/cache"

env/bin/slidemill solve eleven.in --to judge -o eleven.out
cmp eleven.out eleven.ans

env/bin/python -I - <<'PYTHON'
import sys
from pathlib import Path

import numpy as np
import slidemill

package = Path(slidemill.__file__).resolve().parent
assert package.is_relative_to(Path(sys.prefix).resolve()), package
assert (package / "py.typed").exists() and (package / "_native.pyi").exists()

boards = np.array(Path("eleven.in").read_text().split()[1:], dtype=int).reshape(-1, 13)
steps = slidemill.solve(boards, max_steps=20)["steps"].tolist()
answers = ["No solution!" if count is None else str(count) for count in steps]
assert answers == Path("eleven.ans").read_text().splitlines()
PYTHON
echo "the wheel works"
