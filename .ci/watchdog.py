#!/usr/bin/env python3
"""Runs a `cargo test` command, and ends it if one test takes too long, saying which.

libtest reports a test that has run for a minute, and this counts on from there. So tests still
share a process, as they do for a user, and doc tests are covered too.
"""

from __future__ import annotations

import contextlib
import os
import re
import select
import signal
import subprocess
import sys
import time

LIMIT = int(os.environ.get("TEST_SECONDS", "300"))
SLOW = re.compile(r"test (.+) has been running for over (\d+) seconds")


def note(line: str, started: dict[str, float]) -> None:
    """Keeps in `started` the slow tests that have not ended."""
    if slow := SLOW.search(line):
        started[slow[1]] = time.monotonic() - int(slow[2])
    elif " ... " in line:
        for name in [name for name in started if f"test {name} " in line]:
            del started[name]


def watch(cargo: subprocess.Popen[bytes]) -> int | str:
    """Passes the output on. Gives the exit status, or else what took too long."""
    assert cargo.stdout
    started: dict[str, float] = {}
    heard, partial = time.monotonic(), b""
    while True:
        has_ended = cargo.poll() is not None
        if select.select([cargo.stdout], [], [], 1)[0]:
            output = os.read(cargo.stdout.fileno(), 1 << 16)
            if not output:
                return cargo.wait()
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
            heard = time.monotonic()
            *lines, partial = (partial + output).split(b"\n")
            for line in lines:
                note(line.decode(errors="replace"), started)
        elif has_ended:
            return cargo.wait()
        now = time.monotonic()
        if late := [name for name, start in started.items() if now - start > LIMIT]:
            return f"FAILED: still running after {LIMIT} s: {', '.join(late)}"
        if now - heard > LIMIT:
            return f"FAILED: no output for {LIMIT} s: the harness above is stuck itself"


def main() -> int | str:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    # On a single thread, libtest does not report slow tests.
    threads = max(2, int(os.environ.get("RUST_TEST_THREADS") or subprocess.check_output("nproc")))
    cargo = subprocess.Popen(
        sys.argv[1:],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, "RUST_TEST_THREADS": str(threads)},
        start_new_session=True,
    )
    try:
        return watch(cargo)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(cargo.pid, signal.SIGKILL)


if __name__ == "__main__":
    sys.exit(main())
