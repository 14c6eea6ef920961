# shellcheck shell=bash
# What the launchers share.

gainsay=${GAINSAY:-gainsay}
# The line by which report.json shows that its run need not be resumed.
finished='^  "status": "(passed|failed)"'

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
        [[ $word == "$1" || $word == "$1"=* || ($1 == --jobs && $word == -j*) ]] && return 0
    done
    return 1
}

# Prints the first task in `flags`, whose gainsay.toml sets the search. Bundled tasks have none.
first_task() {
    local switches word is_value=
    switches=$(NO_COLOR=1 "$gainsay" run --help | sed -En 's/^ +(-., )?(--[a-z-]+)(  .*)?$/\2/p')
    for word in "${flags[@]:1}"; do
        if [[ -n $is_value ]]; then
            is_value=
        elif [[ $word != -* ]]; then
            "$gainsay" list | awk '{ print $1 }' | grep -Fx -- "$word" >/dev/null || echo "$word"
            return
        elif [[ $word == -j || ($word == --?* && $word != *=*) ]]; then
            grep -Fqx -- "$word" <<<"$switches" || is_value=yes
        fi
    done
    has_flag --all || echo .
}

# Prints the settings above the first table of a task's gainsay.toml, as flags: --time=2s.
settings_of() {
    [[ -n $1 && -f $1/gainsay.toml ]] || return 0
    # The first tr drops a byte-order mark, the zeros of UTF-16 and a key's quotes.
    LC_ALL=C tr -d '\0\200-\377\t "'\' <"$1/gainsay.toml" | tr '\r_' '\n-' |
        sed -n '/^\[/,$d; s/^[a-z-]*=/--&/p'
}

# Whether the user has set this, by its flag or in gainsay.toml.
is_set() {
    has_flag "$1" || grep -q -- "^$1=" <<<"$settings"
}

# Takes OUT and the arguments for `gainsay run`. Sets `out`, `settings`, and `flags`, with a night's
# defaults wherever the user has set nothing.
take_run() {
    [[ ${1:--} != -* ]] || usage
    command -v "$gainsay" >/dev/null || fail "there is no $gainsay: install it, or set GAINSAY to its path"
    out=$1
    flags=(run "${@:2}")
    ! has_flag --out || fail "the output folder is the launcher's own argument: leave out --out"
    settings=$(settings_of "$(first_task)")
    is_set --keep-going || flags+=(--keep-going)
    is_set --time || is_set --cases || has_flag --exhaustive ||
        grep -q -- '^--exhaustive=true' <<<"$settings" || flags+=(--time 8h)
    mkdir -p "$out"
}

# Takes SHARDS, and then the same. Also sets `folders`, and the numbers of the `pending` shards.
take_shards() {
    [[ ${1:-} =~ ^[1-9][0-9]*$ ]] || usage
    take_run "${@:2}"
    ! has_flag --shard || fail "the launcher numbers the shards: leave out --shard"
    if ! is_set --seed; then
        # Stored, so that the same command resumes the same run.
        [[ -s $out/seed ]] || echo $((RANDOM << 15 | RANDOM)) >"$out/seed"
        flags+=(--seed "$(<"$out/seed")")
    fi
    local shard
    folders=() pending=()
    for ((shard = 0; shard < $1; shard++)); do
        folders+=("$out/shard-$shard")
        grep -Eqs "$finished" "$out/shard-$shard/report.json" || pending+=("$shard")
    done
    # Otherwise an old result would pass for that of new programs.
    ((${#pending[@]} > 0)) || fail "every shard in $out has finished: give a new run a new folder"
    # The merge names a shard that never started by its empty folder.
    mkdir -p "${folders[@]}"
}
