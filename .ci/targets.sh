# What `cross` and `emulate` share: the other systems, and a standard library for each.
# shellcheck shell=sh

arm=aarch64-unknown-linux-gnu
windows=x86_64-pc-windows-gnu

# These builds set variables that would make the ordinary ones start again, so they have a folder of their own.
mkdir -p "${OROGEN_CROSS_DIR:=${CARGO_TARGET_DIR:-target}/cross}"
CARGO_TARGET_DIR=$(cd "$OROGEN_CROSS_DIR" && pwd)
export CARGO_TARGET_DIR

# Runs a command of cargo for a target: cargo_for TARGET COMMAND [ARGUMENT...]
#
# Where rustup cannot fetch the target, the standard library is built from its source. That is in RUST_SRC_PATH, or
# in the toolchain, or else comes from conda-forge.
cargo_for() (
    target=$1 command=$2
    shift 2
    sysroot=$(rustc --print sysroot)
    if [ -d "$sysroot/lib/rustlib/$target" ] || { [ -z "${RUST_SRC_PATH:-}" ] && rustup target add "$target" 2>/dev/null; }; then
        exec cargo "$command" --locked --target "$target" "$@"
    fi

    source=${RUST_SRC_PATH:-$sysroot/lib/rustlib/src/rust/library}
    if [ ! -d "$source" ]; then
        version=$(rustc --version | cut -d ' ' -f 2)
        prefix=$CARGO_TARGET_DIR/rust-src-$version
        source=$prefix/lib/rustlib/src/rust/library
        [ -d "$source" ] || micromamba create -qy -p "$prefix" -c conda-forge --no-deps "rust-src=$version" >&2
    fi
    # The second variable is cargo's only way to find a source that is outside the toolchain.
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$source"
    exec cargo "$command" -Zbuild-std=std,panic_unwind --locked --target "$target" "$@"
)
