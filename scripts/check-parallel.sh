#!/usr/bin/env bash
# Usage: check-parallel.sh PATH/TO/gainsay
#
# Runs the launchers for GNU parallel and for one machine. Installs what is missing with apt-get.
set -euo pipefail
# shellcheck source=lib/check.sh
source "$(dirname "$0")/lib/check.sh"

enter_scratch "$@"
pid=
trap '[[ -z $pid ]] || kill "$pid"; rm -rf "$scratch"' EXIT
# moreutils has another program of this name.
[[ $(parallel --version 2>/dev/null) == GNU* ]] || install_packages parallel
export PARALLEL_HOME=$scratch

status=0
"$scripts/launch-parallel.sh" 4 "the night" --cases 3000 --where 'n <= 50' >launcher.log || status=$?
((status == 1)) || fail "the launcher exited $status, and not 1: $(cat launcher.log "the night"/*/log)"
expect_merged "the night"
expect "four shards finished" '.cases == 12000 and [.shards[].finished] == [true, true, true, true]' \
    "the night/merged/report.json"

parallel --quote "$GAINSAY" run --seed 7 --shard auto --cases 10 --keep-going --out 'auto/{}' \
    ::: a b >/dev/null || true
expect "--shard auto reads GNU parallel's job number" --slurp 'map(.shard) == [1, 2]' auto/{a,b}/report.json

SLURM_ARRAY_TASK_ID=5 parallel --quote "$GAINSAY" run --seed 7 --shard auto --cases 10 --keep-going \
    --out 'nested/{}' ::: a b >/dev/null || true
expect "its jobs inside one array task are different shards" --slurp \
    'map(.shard) == [1000000005, 2000000005]' nested/{a,b}/report.json

"$scripts/launch-parallel.sh" 1 "two workers" -j2 --cases 10 >/dev/null 2>&1 || true
expect "a shard takes the user's -j2" '.cases == 10' "two workers/merged/report.json"

pid=$("$scripts/launch-local.sh" "one machine" --time 5m --jobs 1 | sed -n 's/^running as process \([0-9]*\).*/\1/p')
[[ -n $pid ]] || fail "launch-local.sh left nothing running: $(cat "one machine/log")"
kill "$pid"
pid=
await "the local run had stopped" grep -q '^interrupted after' "one machine/log"
expect "a local run goes on in the background until it is stopped" \
    '.status == "interrupted" and .cases > 0' "one machine/report.json"
