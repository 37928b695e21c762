#!/bin/sh
# Checks other platforms from x86-64 Linux. The arguments choose among these, and the default is all:
#
#   oldest    Type-checks all code with the oldest Rust that Cargo.toml allows.
#   windows   Type-checks the library, the command and the Python binding for Windows.
#   macos     Type-checks the same for macOS on Arm.
#   arm       Runs the Rust tests for Linux on Arm under qemu, and compares its output with this machine's. It
#             needs Linux 6.7, and Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
set -eu
cd "$(dirname "$0")/.."
. scripts/toolchain.sh

oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
# conda-forge has no standard library for macOS on Arm in the oldest release.
macos=1.90.0

# The arguments are a release of Rust, a target, and any more for cargo. Naming zstd's library skips its C code,
# which would need a compiler for the target.
check() {
    version=$1 target=$2
    shift 2
    export PYO3_NO_PYTHON=1 PYO3_BUILD_EXTENSION_MODULE=1
    with_rust "$version" "$target" cargo check --locked --profile checks --workspace --target "$target" "$@" \
        --config "target.$target.zstd.rustc-link-lib=['zstd']" --config "target.$target.rustflags=['-Dwarnings']"
}

test_arm() {
    cargo build --locked
    with_rust "$oldest" aarch64-unknown-linux-gnu unshare --user --map-root-user --mount \
        scripts/test-arm.sh "${CARGO_TARGET_DIR:-target}/debug/slidemill"
}

[ $# -gt 0 ] || set -- oldest windows macos arm
for platform; do
    case $platform in
        oldest) check "$oldest" "$(rustc --print host-tuple)" --all-targets ;;
        windows) check "$oldest" x86_64-pc-windows-msvc ;;
        macos) check $macos aarch64-apple-darwin ;;
        arm) test_arm ;;
        *) echo "there is no platform $platform: name oldest, windows, macos or arm" >&2 && exit 2 ;;
    esac
    echo "$platform: passed"
done
