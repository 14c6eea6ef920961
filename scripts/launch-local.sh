#!/usr/bin/env bash
# Usage: launch-local.sh OUT [ARGUMENTS OF gainsay run]
#
# Runs in the background on all cores of this machine, at a low priority, and outlives the terminal.
# The default is --time 8h --keep-going. The same command resumes an unfinished run.
set -euo pipefail
# shellcheck source=lib/launch.sh
source "$(dirname "$0")/lib/launch.sh"

take_run "$@"
nohup nice "$gainsay" "${flags[@]}" --out "$out" </dev/null >>"$out/log" 2>&1 &
pid=$!

# A fault in the set-up should show now, and not in the morning.
for ((tenths = 0; tenths < 1200; tenths++)); do
    sleep 0.1
    if ! kill -0 "$pid" 2>/dev/null; then
        tail -n 40 "$out/log"
        wait "$pid"
        exit
    fi
    if [[ $out/report.json -nt $out/.lock ]] && grep -q '^  "cases": [1-9]' "$out/report.json"; then
        break
    fi
done
echo "running as process $pid; \`kill $pid\` stops it, with everything saved"
echo "log: $out/log"
echo "report: $out/report.html"
