# Sourced from the repository's root: makes or reuses .venv, with maturin in it, and enters it.
[ -x .venv/bin/pip ] || python3 -m venv .venv
. .venv/bin/activate
export PIP_DISABLE_PIP_VERSION_CHECK=1
[ -x .venv/bin/maturin ] || pip install --quiet 'maturin>=1.9.4,<2'

# In the crate's own target folder, most dependencies are compiled already.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
