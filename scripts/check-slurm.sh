#!/usr/bin/env bash
# Usage: check-slurm.sh PATH/TO/gainsay
#
# Starts a Slurm of its own on loopback, runs launch-slurm.sh on it, cancels a shard midway, resumes
# it, and stops everything. Installs what is missing with apt-get.
set -euo pipefail
# shellcheck source=lib/check.sh
source "$(dirname "$0")/lib/check.sh"

PATH=$PATH:/usr/sbin
daemons=()

start_slurm() {
    local dir=$scratch/slurm port=$((20000 + RANDOM % 10000))
    # munged insists that everyone can reach its socket.
    chmod 755 "$scratch"
    mkdir -m 755 "$dir" "$dir/state" "$dir/spool"
    export SLURM_CONF=$dir/slurm.conf
    sed -e "s|@DIR@|$dir|; s|@HOST@|$(hostname -s)|; s|@USER@|$(id -un)|" \
        -e "s|@CONTROL_PORT@|$port|; s|@NODE_PORT@|$((port + 1))|" "$scripts/lib/slurm.conf" >"$SLURM_CONF"

    mungekey --create --keyfile="$dir/munge.key"
    munged --foreground --key-file="$dir/munge.key" --socket="$dir/munge.sock" \
        --seed-file="$dir/munge.seed" --pid-file="$dir/munge.pid" 2>"$dir/munge.log" &
    daemons+=($!)
    await "munged had started" test -S "$dir/munge.sock"
    slurmctld -D >/dev/null 2>&1 &
    daemons+=($!)
    slurmd -D >/dev/null 2>&1 &
    daemons+=($!)
    await "the node was ready" is_node_idle
}

is_node_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }

is_queue_empty() {
    local jobs
    jobs=$(squeue --noheader) && [[ -z $jobs ]]
}

stop() {
    local status=$?
    set +e
    ((status == 0)) || tail -n 15 "$scratch"/slurm/*.log "$out"/*/log "$out/merge.log" >&2
    if ((${#daemons[@]} > 0)); then
        if ((${#daemons[@]} == 3)); then
            scancel --user="$(id -un)"
            for _ in {1..20}; do
                if is_queue_empty; then break; fi
                sleep 0.5
            done
        fi
        kill "${daemons[@]}"
        wait "${daemons[@]}"
    fi
    rm -rf "$scratch"
    exit "$status"
}

launch() { "$scripts/launch-slurm.sh" 4 "$out" --time 6s --where 'n <= 50'; }

enter_scratch "$@"
out="the night"
trap stop EXIT
command -v munged slurmctld slurmd sbatch | wc -l | grep -qx 4 ||
    install_packages munge slurmctld slurmd slurm-client
start_slurm

array=$(launch | sed -n 's/^array job: //p')
await "shard 1 had run a case" jq --exit-status '.cases > 0' "$out/shard-1/report.json"
scancel "${array}_1"
await "every job had ended" is_queue_empty
expect_merged "$out"
expect "shard 1, and no other, is named as unfinished" \
    '[.shards[].finished] == [true, false, true, true]
     and (.warnings | map(select(test("did not finish"))) | length == 1 and (.[0] | startswith("shard 1 ")))' \
    "$out/merged/report.json"

cp "$out/merged/report.json" before.json
launch >/dev/null
await "the second launch had ended" is_queue_empty
expect_merged "$out"
expect "a second launch finishes shard 1, and leaves the others alone" --slurp \
    'map(.shards) | (.[1] | all(.finished)) and .[1][1].cases > .[0][1].cases and (map(del(.[1])) | .[0] == .[1])' \
    before.json "$out/merged/report.json"
grep -q 'resumed after' "$out/shard-1/log" || fail "shard 1 started anew, and did not resume"
