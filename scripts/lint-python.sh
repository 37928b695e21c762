#!/bin/sh
# Lints all Python in the repository. Run scripts/test.sh first, for the tools.
set -eu
cd "$(dirname "$0")/.."
. scripts/venv.sh

ruff check
ruff format --check
mypy
