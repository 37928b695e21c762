#!/bin/sh
# Checks other platforms from x86-64 Linux. The arguments choose among these, and the default is all:
#
#   oldest    Type-checks all code with the oldest Rust that Cargo.toml allows.
#   windows   Type-checks it for Windows.
#   macos     Type-checks it for macOS on Arm.
#   arm       Runs the Rust tests for Linux on Arm under qemu, and compares its output with this machine's. It
#             needs Linux 6.7, and Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
set -eu
cd "$(dirname "$0")/.."
. scripts/toolchain.sh

oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
# conda-forge has no standard library for macOS on Arm in the oldest release.
macos=1.90.0

# Naming zstd's library skips its C code, which would need a compiler for the target.
check() {
    export PYO3_NO_PYTHON=1 PYO3_BUILD_EXTENSION_MODULE=1
    for manifest in Cargo.toml python/Cargo.toml; do
        with_rust "$1" "$2" cargo check --locked --all-targets --manifest-path $manifest --target "$2" \
            --config "target.$2.zstd.rustc-link-lib=['zstd']" --config "target.$2.rustflags=['-Dwarnings']"
    done
}

test_arm() {
    cargo build --locked
    with_rust "$oldest" aarch64-unknown-linux-gnu unshare --user --map-root-user --mount \
        scripts/test-arm.sh "${CARGO_TARGET_DIR:-target}/debug/slidemill"
}

[ $# -gt 0 ] || set -- oldest windows macos arm
for platform; do
    case $platform in
        oldest) check "$oldest" "$(rustc --print host-tuple)" ;;
        windows) check "$oldest" x86_64-pc-windows-msvc ;;
        macos) check $macos aarch64-apple-darwin ;;
        arm) test_arm ;;
        *) echo "there is no platform $platform: name oldest, windows, macos or arm" >&2 && exit 2 ;;
    esac
    echo "$platform: passed"
done
