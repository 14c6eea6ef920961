#!/usr/bin/env bash
# Usage: launch-slurm.sh SHARDS OUT [ARGUMENTS OF gainsay run]
#
# Submits a job array of shards, and a job that merges them into OUT/merged however they end.
# The default is --time 8h --keep-going. The same command resumes the shards that did not finish.
# The current folder, OUT and gainsay must be on a file system that the nodes share.
# ARRAY_OPTIONS and MERGE_OPTIONS go to sbatch, such as ARRAY_OPTIONS='--cpus-per-task=8 --time=9:00:00'.
set -euo pipefail
# shellcheck source=lib/launch.sh
source "$(dirname "$0")/lib/launch.sh"

command -v sbatch >/dev/null || fail "there is no sbatch: run this on a cluster's login node"
take_shards "$@"
read -ra array_options <<<"${ARRAY_OPTIONS:-}"
read -ra merge_options <<<"${MERGE_OPTIONS:-}"

quoted() { printf '%q ' "$@"; }
jobs="--jobs \"\${SLURM_CPUS_PER_TASK:-1}\""
if is_set --jobs; then jobs=; fi
folder="$(printf %q "$out")/shard-\$SLURM_ARRAY_TASK_ID"

# Prints rising numbers as Slurm's ranges, such as 0-4,7.
ranges() {
    printf '%s\n' "$@" | awk '
        function end_range() { if (last > first) printf "-%d", last }
        NR == 1 || $1 != last + 1 { end_range(); printf "%s%d", (NR > 1 ? "," : ""), $1; first = $1 }
        { last = $1 }
        END { end_range() }'
}

indices=$(ranges "${pending[@]}") guard=
# Slurm takes a list of 4,096 bytes at most. Past that, finished shards start too, and end at once.
if ((${#indices} > 4000)); then
    indices=${pending[0]}-${pending[${#pending[@]} - 1]}
    guard="grep -Eqs $(quoted "$finished") $folder/report.json || "
fi

# With exec, gainsay itself gets the SIGTERM of a cancellation or a time limit, and saves.
array=$(
    sbatch --parsable --job-name=gainsay --array="$indices" --requeue \
        --output="$out/shard-%a/log" --open-mode=append "${array_options[@]}" <<JOB
#!/usr/bin/env bash
${guard}exec $(quoted "$gainsay" "${flags[@]}") $jobs --shard "\$SLURM_ARRAY_TASK_ID" --out $folder
JOB
)
array=${array%%;*}
echo "array job: $array"

merge=$(
    sbatch --parsable --job-name=gainsay-merge --dependency="afterany:$array" \
        --output="$out/merge.log" "${merge_options[@]}" <<JOB
#!/usr/bin/env bash
exec $(quoted "$gainsay" merge "${folders[@]}" --out "$out/merged")
JOB
)
echo "merge job: ${merge%%;*}"
echo "report: $out/merged/report.html"
