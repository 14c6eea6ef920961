#!/usr/bin/env python3
"""Measures the memory of gainsay and its programs over a long run of the tasks in scripts/speed."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL

from bench_common import print_header, print_row, release_binary
from bench_speed import BUNDLED, KINDS, LANGUAGES, parser_for, possible_rows, prepare


def resident_kib(pid: int) -> int:
    """Of a process and all that it started; 0 for one that has just ended."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") // 1024 + sum(map(resident_kib, children))


def memory_over(gainsay: Path, folder: Path, cases: int) -> list[str]:
    command: list[str | Path] = [gainsay, "run", "--cases", str(cases), "--json"]
    command += BUNDLED if folder.name == "in-process" else []
    samples = []
    with subprocess.Popen(command, cwd=folder, stdout=DEVNULL, stderr=DEVNULL) as process:
        while process.poll() is None:
            samples.append(resident_kib(process.pid) / 1024)
            time.sleep(0.2)
    quarter = len(samples) // 4
    if process.returncode != 0 or quarter == 0:
        raise SystemExit(f"the run of {folder.name} failed, or was too short to measure")
    quarters = samples[quarter : 2 * quarter], samples[-quarter:]
    return [f"{statistics.median(it):.0f} MiB" for it in quarters]


def main() -> None:
    rows = [*LANGUAGES, *KINDS, "in-process"]
    parser = parser_for(rows, __doc__)
    # Ten million cases of scipy take many hours, so it runs only when asked for.
    parser.set_defaults(rows=[row for row in rows if row != "scipy"])
    parser.add_argument("--cases", type=int, default=10_000_000)
    options = parser.parse_args()
    gainsay = options.gainsay.resolve() if options.gainsay else release_binary()
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch), options.python, options.testlib)
        print_header(f"{options.cases:,} cases", "Second quarter", "Last quarter")
        for row in possible_rows(options):
            print_row(row, *memory_over(gainsay, Path(scratch) / row, options.cases))


if __name__ == "__main__":
    main()
