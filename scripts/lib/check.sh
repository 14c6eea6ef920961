# shellcheck shell=bash
# What the checks share. Each takes the path of a gainsay binary.

scripts=$(cd "$(dirname "$0")" && pwd)

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Installs Debian's packages, unless the command that stands for them is there.
need() {
    ! command -v "$1" >/dev/null || return 0
    install_packages "${@:2}"
}

install_packages() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    command -v apt-get >/dev/null || fail "install these first: $*"
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    echo "installing $*"
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# Sets GAINSAY and `scratch`, and goes into a copy of the task with the planted bug.
enter_scratch() {
    [[ -f ${1:-} && -x $1 ]] || fail "usage: $0 PATH/TO/gainsay"
    need jq jq
    GAINSAY=$(realpath "$1")
    export GAINSAY
    scratch=$(mktemp -d)
    # The space is there to test the launchers' quoting.
    cp -R "$scripts/planted-bug" "$scratch/a task"
    cd "$scratch/a task" || exit
}

# Takes what is awaited, in words, and a command that succeeds once it is so.
await() {
    local deadline=$((SECONDS + 120))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "two minutes went by before $1"
        sleep 0.2
    done
}

# Takes a claim, in words, and the arguments with which jq tests it.
expect() {
    jq --exit-status "${@:2}" >/dev/null || fail "it is not so that $1"
    echo "ok: $1"
}

# Checks OUT/merged against the shards beside it.
expect_merged() {
    local merged=$1/merged/report.json
    expect "the totals are the sums of the shards'" --slurp \
        '.[0].cases == (.[1:] | map(.cases) | add) and .[0].cases > 0
         and ([.[0].failures[].hits] | add) == ([.[1:][].failures[].hits] | add)' \
        "$merged" "$1"/shard-*/report.json
    expect "the shards ran different cases" --slurp \
        '.[0].distinct > 1.5 * (.[1:] | map(.distinct) | max)' "$merged" "$1"/shard-*/report.json
    expect "the planted bug is found" '.status == "failed"' "$merged"
    expect "the merged folder has its least input" --raw-input --slurp '. == "1\n-1\n"' \
        "$(jq --raw-output '.failures[0].input_file' "$merged")"
}
