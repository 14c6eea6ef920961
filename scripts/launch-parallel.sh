#!/usr/bin/env bash
# Usage: launch-parallel.sh SHARDS OUT [ARGUMENTS OF gainsay run]
#
# Runs shards of one worker each under GNU parallel, and merges them into OUT/merged.
# The default is --time 8h --keep-going. The same command resumes the shards that did not finish.
# GNU parallel takes its own options from the variable PARALLEL, such as PARALLEL='--jobs 4'.
set -euo pipefail
# shellcheck source=lib/launch.sh
source "$(dirname "$0")/lib/launch.sh"

[[ $(parallel --version 2>/dev/null) == GNU* ]] || fail "this needs GNU parallel: install the package parallel"
take_shards "$@"
is_set --jobs || flags+=(--jobs 1)

printf -v command '%q ' "$gainsay" "${flags[@]}"
printf -v folder '%q' "$out/shard-"
echo "running ${#pending[@]} of $1 shards; each has a log in its folder under $out" >&2
# Ctrl-C stops the shards, and what they have found is still merged.
trap : INT
PARALLEL_SHELL=$BASH parallel "exec $command --shard {} --out $folder{} >>$folder{}/log 2>&1" \
    ::: "${pending[@]}" || true # A shard that finds a bug exits 1; the merge tells what happened.
exec "$gainsay" merge "${folders[@]}" --out "$out/merged"
