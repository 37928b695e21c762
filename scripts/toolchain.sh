# Sourced from the repository's root. `with_rust VERSION TARGET COMMAND...` runs a command with that release
# of Rust and the standard library for TARGET. It installs them from conda-forge if there is micromamba, and
# else with rustup.
with_rust() (
    version=$1 target=$2
    shift 2
    # Each release of Rust would otherwise discard what the others have compiled.
    export CARGO_TARGET_DIR="$PWD/target/rust-$version"
    if command -v micromamba >/dev/null; then
        prefix=$CARGO_TARGET_DIR/toolchain
        [ -d "$prefix" ] && action=install || action=create
        [ -d "$prefix/lib/rustlib/$target" ] ||
            micromamba $action --quiet --yes --prefix "$prefix" -c conda-forge "rust=$version" "rust-std-$target=$version"
        export PATH="$prefix/bin:$PATH" CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=gcc
        "$@"
    else
        rustup toolchain install "$version" --profile minimal --target "$target"
        rustup run "$version" "$@"
    fi
)
