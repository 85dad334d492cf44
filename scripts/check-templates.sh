#!/usr/bin/env bash
# Proves that `cargo generate` and `runner new` make the same files from every template.
# Needs cargo-generate: cargo install --locked --ignore-rust-version cargo-generate
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cargo build -q --manifest-path "$root/runner/Cargo.toml" --target-dir "$root/target"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for template in "$root"/runner/templates/*/; do
    for name in two-sum 1850A abc100A; do
        rm -rf "${work:?}"/*
        mkdir -p "$work"/{ours,theirs}/{problems,testdata}
        (cd "$work/ours" && "$root/target/debug/runner" new "$name" --template "$(basename "$template")")
        (cd "$work/theirs" && cargo generate --path "$template" --init --no-workspace --silent --name "$name")
        diff -r "$work/ours" "$work/theirs" >&2
    done >/dev/null
    echo "same files: $(basename "$template")"
done
