#!/usr/bin/env bash
# Runs every fuzz target, or the named ones, for SECONDS each. Exits 1 if any finds something.
set -euo pipefail

if [[ ! ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: scripts/fuzz.sh SECONDS [TARGET]..." >&2
    exit 2
fi
seconds=$1
shift
cd "$(dirname "$0")/.."

cargo fuzz --version >/dev/null 2>&1 || cargo install --locked cargo-fuzz || exit 2

# Start from the versions that the tests use.
[[ -f fuzz/Cargo.lock ]] || cp Cargo.lock fuzz/

# The sanitizers need nightly Rust. Coverage alone works on stable.
sanitizer=none
if [[ $(rustc --version) == *nightly* ]]; then sanitizer=address; fi
# cargo-fuzz would otherwise compile on one core, and for the platform that it was itself built for.
build=(--sanitizer "$sanitizer" --codegen-units 16 --target "$(rustc --print host-tuple)")

targets=("$@")
if ((${#targets[@]} == 0)); then
    # wrong-variant is meant to fail.
    for target in $(cargo fuzz list | grep -vx wrong-variant); do targets+=("$target"); done
fi

failed=()
for target in "${targets[@]}"; do
    cargo fuzz build "${build[@]}" "$target" || exit 2
    mkdir -p "fuzz/corpus/$target"
    folders=("fuzz/corpus/$target")
    if [[ -d fuzz/seeds/$target ]]; then folders+=("fuzz/seeds/$target"); fi
    log=fuzz/corpus/$target.log
    if cargo fuzz run "${build[@]}" "$target" "${folders[@]}" -- \
        -max_total_time="$seconds" -timeout=120 -max_len=2048 -rss_limit_mb=4096 >"$log" 2>&1; then
        echo "$target: $(grep '^Done' "$log")"
    else
        grep -v '^#[0-9]' "$log" | tail -n 80
        failed+=("$target")
    fi
done

if ((${#failed[@]} > 0)); then
    echo "found something in: ${failed[*]}" >&2
    exit 1
fi
