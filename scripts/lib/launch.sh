# shellcheck shell=bash
# What the launchers share.

gainsay=${GAINSAY:-gainsay}

fail() {
    echo "error: $*" >&2
    exit 2
}

# Prints the comment at the head of the launcher.
usage() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" >&2
    exit 2
}

has_flag() {
    local word
    for word in "${flags[@]}"; do
        [[ $word == "$1" || $word == "$1"=* ]] && return 0
    done
    return 1
}

# Takes OUT and the arguments for `gainsay run`. Sets `out`, and `flags` with a night's defaults.
take_run() {
    [[ ${1:--} != -* ]] || usage
    command -v "$gainsay" >/dev/null || fail "there is no $gainsay: install it, or set GAINSAY to its path"
    out=$1
    flags=(run "${@:2}")
    ! has_flag --out || fail "the output folder is the launcher's own argument: leave out --out"
    has_flag --keep-going || flags+=(--keep-going)
    has_flag --time || has_flag --cases || has_flag --exhaustive || flags+=(--time 8h)
    mkdir -p "$out"
}

# Takes SHARDS, and then the same. Also sets `folders`, and the numbers of the `pending` shards.
take_shards() {
    [[ ${1:-} =~ ^[1-9][0-9]*$ ]] || usage
    take_run "${@:2}"
    ! has_flag --shard || fail "the launcher numbers the shards: leave out --shard"
    if ! has_flag --seed; then
        # Stored, so that the same command resumes the same run.
        [[ -s $out/seed ]] || echo $((RANDOM << 15 | RANDOM)) >"$out/seed"
        flags+=(--seed "$(<"$out/seed")")
    fi
    local shard
    folders=() pending=()
    for ((shard = 0; shard < $1; shard++)); do
        folders+=("$out/shard-$shard")
        grep -Eqs '^  "status": "(passed|failed)"' "$out/shard-$shard/report.json" || pending+=("$shard")
    done
    # Otherwise an old result would pass for that of new programs.
    ((${#pending[@]} > 0)) || fail "every shard in $out has finished: give a new run a new folder"
    # The merge names a shard that never started by its empty folder.
    mkdir -p "${folders[@]}"
}
