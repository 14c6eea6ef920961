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
if has_flag --jobs || has_flag -j; then jobs=; fi

# With exec, gainsay itself gets the SIGTERM of a cancellation or a time limit, and saves.
array=$(
    sbatch --parsable --job-name=gainsay --array="$(IFS=,; echo "${pending[*]}")" --requeue \
        --output="$out/shard-%a/log" --open-mode=append "${array_options[@]}" <<JOB
#!/usr/bin/env bash
exec $(quoted "$gainsay" "${flags[@]}") $jobs --shard auto --out $(printf %q "$out")/shard-\$SLURM_ARRAY_TASK_ID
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
