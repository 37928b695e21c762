#!/bin/sh
# Runs the Rust tests for Linux on Arm under qemu, and compares that build's output with the given binary's.
# scripts/check-platforms.sh runs this with the right toolchain, in a user namespace of its own.
set -eu
cd "$(dirname "$0")/.."
native=$1 target=aarch64-unknown-linux-gnu

# The tests start the command themselves, so every Arm program must start under qemu. The rule for that
# lasts only as long as the namespace.
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
printf %s ":arm:M:18:\xb7\x00::$(command -v qemu-aarch64):" >/proc/sys/fs/binfmt_misc/register
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc

# qemu needs memory of its own, so it ignores the limits that those tests set.
cargo test --locked --no-fail-fast --target $target -- --skip limits::

# Work whose output must be the same bytes on every machine.
seeded_work() {
    for puzzle in 3x3 4x4 2x7 30x30; do "$1" generate -q -p $puzzle -n 200 --seed 7 --unsolvable 0.3 --id; done
    "$1" generate -q -p eleven -n 200 --seed 7
    "$1" generate -q -p 4x4 -n 60 --seed 7 --depth 10..29 --unique | "$1" solve -q --columns moves,solutions
    "$1" generate -q -p eleven -n 200 --seed 7 --walk 18 | "$1" solve -q
    "$1" generate -q -p 3x3 -n 20 --seed 7 | "$1" farthest -q
    for level in 1 2 3 4 5; do
        for puzzle in 5x5 7x7 4x12 20x20 eleven; do
            "$1" generate -q -p $puzzle -n 2 --seed $level | "$1" solve -q --effort $level
        done
    done
    for level in 6 7 8 9; do "$1" generate -q -p 4x4 -n 1 --seed $level | "$1" solve -q --effort $level; done
    walls='1 2 3 4/5 . 6 7/8 9 10 11/12 13 14 0'
    "$1" generate -q --goal "$walls" -n 5 --seed 7 | "$1" solve -q --goal "$walls" --effort 3
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SLIDEMILL_CACHE="$work"
seeded_work "$native" >"$work/native"
seeded_work "$CARGO_TARGET_DIR/$target/debug/slidemill" >"$work/arm"
cmp "$work/native" "$work/arm"
echo "$(wc -l <"$work/arm") lines of seeded output are the same on Arm"
