#!/usr/bin/env bash
# Proves that every problems/*.rs can be pasted into a judge: it is under
# 64,000 bytes, and bare rustc builds it alone and without warnings, both with
# the current compiler and with 1.63, under every edition that each one knows.
#
# Usage: [OLD_RUSTC=/path/to/rustc-1.63] scripts/check-portability.sh
# Exit status: 0, all portable; 1, a file is not; 2, the check could not be made.
set -euo pipefail
shopt -s nullglob

readonly size_limit=64000
readonly old_version=1.63

give_up() {
    printf 'error: %s\n' "$1" >&2
    printf '%s\n' "$2" >&2
    exit 2
}

# build SOURCE COMPILER EDITION
# In an empty folder, a file that leans on a neighbour fails as on a judge.
build() {
    local folder
    folder=$(mktemp -d "$scratch/build.XXXXXX") &&
        cp "$1" "$folder/main.rs" &&
        (cd "$folder" && "$2" --edition "$3" -D warnings main.rs)
}

# check_editions SOURCE COMPILER EDITION...
# Stops at the first failure, since later editions mostly repeat its errors.
check_editions() {
    local source=$1 compiler=$2 edition
    shift 2
    for edition in "$@"; do
        if ! build "$source" "$compiler" "$edition"; then
            echo "FAIL $source: edition $edition, $("$compiler" --version)"
            return 1
        fi
    done
}

# check SOURCE
check() {
    local size
    size=$(($(wc -c <"$1")))
    if ((size >= size_limit)); then
        echo "FAIL $1: $size bytes; it must be under $size_limit"
        return 1
    fi
    check_editions "$1" rustc 2015 2018 2021 2024 &&
        check_editions "$1" "$old_rustc" 2015 2018 2021 &&
        echo "ok   $1 ($size bytes)"
}

current=$(rustc --version) ||
    give_up "cannot run rustc" "Install Rust from https://rustup.rs."

remedy="Set OLD_RUSTC to a rustc $old_version. On Debian 12, 'apt-get install rustc' puts one at
/usr/bin/rustc. Elsewhere, run 'rustup toolchain install $old_version' and set
OLD_RUSTC=\$(rustup which --toolchain $old_version rustc)."
old_rustc=${OLD_RUSTC:-/usr/bin/rustc}
old=$("$old_rustc" --version 2>/dev/null) || give_up "cannot run $old_rustc" "$remedy"
[[ $old == "rustc $old_version."* ]] ||
    give_up "$old_rustc is '$old', not rustc $old_version" "$remedy"
# Builds run in other folders, where a relative path would point nowhere.
if [[ $old_rustc == */* && $old_rustc != /* ]]; then
    old_rustc=$PWD/$old_rustc
fi

cd "$(dirname "${BASH_SOURCE[0]}")/.."
sources=(problems/*.rs)
((${#sources[@]} > 0)) ||
    give_up "no .rs files in $PWD/problems" "Keep this script in scripts/, beside problems/."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

echo "Building with $current and $old"
status=0
for source in "${sources[@]}"; do
    check "$source" || status=1
done
exit "$status"
