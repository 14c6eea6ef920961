#!/usr/bin/env bash
# Usage: soak.sh PATH/TO/gainsay [SECONDS]
#
# Runs --keep-going --out on a frequent bug, for 30 minutes by default, and samples the whole process
# tree. Fails if memory, descriptors, processes or disk are higher at the end than early on. Linux only.
set -euo pipefail
# shellcheck source=lib/check.sh
source "$(dirname "$0")/lib/check.sh"

seconds=${2:-1800}
((seconds >= 60)) || fail "give it 60 seconds at least"
enter_scratch "$@"
pid=
trap '[[ -z $pid ]] || { kill "$pid"; wait "$pid"; } || true; rm -rf "$scratch"' EXIT
# Whatever the run writes, it writes under the scratch folder.
export TMPDIR=$scratch/tmp XDG_CACHE_HOME=$scratch/cache
mkdir "$TMPDIR"

tree() {
    local child
    echo "$1"
    for child in $(pgrep --parent "$1"); do tree "$child"; done
}

# Prints a line of JSON. A process may end while it is looked at, and then counts for nothing.
sample() {
    local process memory=0 descriptors=0 processes=0 own
    for process in $(tree "$pid"); do
        own=$(awk '/^VmRSS:/ { print $2 }' "/proc/$process/status" 2>/dev/null) || continue
        memory=$((memory + ${own:-0}))
        descriptors=$((descriptors + $(find "/proc/$process/fd" -mindepth 1 2>/dev/null | wc -l)))
        processes=$((processes + 1))
    done
    printf '{"second": %d, "memory_kib": %d, "descriptors": %d, "processes": %d, "disk_kib": %d}\n' \
        "$SECONDS" "$memory" "$descriptors" "$processes" "$(du -sk "$scratch" 2>/dev/null | cut -f1)"
}

SECONDS=0
nice -n 19 "$GAINSAY" run --time "${seconds}s" --keep-going --jobs 1 --out night >run.log 2>&1 &
pid=$!
samples=
while sleep $((seconds / 60)) && kill -0 "$pid" 2>/dev/null; do
    line=$(sample) || continue
    echo "$line"
    samples+=$line
done
status=0
wait "$pid" || status=$?
pid=
tail -n 3 run.log
((status == 1)) || fail "the run exited $status, and not 1"

expect "the bug was hit thousands of times, and is ten entries at most" \
    '(.failures | length <= 10) and ([.failures[].hits] | add >= 2000)' night/report.json
# Medians, since a sample may fall in a shrink, which has processes of its own.
for measure in memory_kib descriptors processes disk_kib; do
    # shellcheck disable=SC2016 # These are jq's variables.
    medians=$(jq --slurp --compact-output --arg measure "$measure" '
        def median: sort | .[length / 2 | floor];
        map(.[$measure]) | (length / 4 | floor) as $quarter
        | [(.[$quarter:2 * $quarter] | median), (.[-$quarter:] | median)]' <<<"$samples")
    expect "$measure is flat from the second quarter to the last: $medians" '.[1] <= 1.1 * .[0] + 2' <<<"$medians"
done
