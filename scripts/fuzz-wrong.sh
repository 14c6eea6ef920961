#!/usr/bin/env bash
# Shows the fuzzer catching a wrong solution to each bundled task. Exits 1 if it misses one.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$(dirname "$0")/.."

catch() {
    # What the fuzzer learnt before would make this too easy.
    rm -rf fuzz/corpus/wrong-variant
    TASK=$1 VARIANT=$2 CORPUS=$scratch/$1 scripts/fuzz.sh 120 wrong-variant >"$scratch/log" 2>&1 || true
    local saved=("$scratch/$1"/*.in)
    if [[ ! -f ${saved[0]} ]]; then
        cat "$scratch/log"
        echo "$1: the fuzzer did not catch $2" >&2
        exit 1
    fi
    echo "$1: caught $2, and saved $(paste -s -d / "${saved[0]}")"
}

catch rotation-column misses_long_cycles_in_the_start
catch move-to-front looks_only_at_the_last_n_moves
catch tournament-bribes takes_blocks_to_grow_by_one
rm -rf fuzz/corpus/wrong-variant fuzz/artifacts/wrong-variant
