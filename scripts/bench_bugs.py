#!/usr/bin/env python3
"""Measures how soon gainsay finds known bugs, and how small it makes them.

Each task is a folder with input.spec, wrong.cpp, brute.cpp and smallest.in. If it has right.cpp,
that must raise no alarm; valid.py must accept what is reported; facts.json gives Hypothesis'
figures. Exits 1 if a bug is missed, an input is invalid or an alarm is false.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench_common import ROOT, print_header, print_row, release_binary, report_of


@dataclass
class Finding:
    cases: int
    shrink_runs: int
    seconds: float
    tokens: int
    is_valid: bool


def is_valid(task: Path, text: str) -> bool:
    validator = task / "valid.py"
    if not validator.exists():
        return True
    return subprocess.run([sys.executable, validator], input=text, text=True).returncode == 0


def find(gainsay: Path, task: Path, seed: int, by_generator: bool) -> Finding | None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in ("wrong.cpp", "brute.cpp", "gen.py" if by_generator else "input.spec"):
            shutil.copyfile(task / file, folder / file)
        report = report_of([gainsay, "run", "--seed", str(seed)], folder)
        if not report["failures"]:
            return None
        failure = report["failures"][0]
        text = (folder / failure["input_file"]).read_text()
        runs, tokens = failure["shrink_runs"], len(text.split())
        return Finding(report["cases"], runs, report["seconds"], tokens, is_valid(task, text))


def false_alarms(gainsay: Path, task: Path, seeds: range) -> int:
    with tempfile.TemporaryDirectory() as corpus:
        command: list[str | Path] = [gainsay, "run", "--solution", "right.cpp", "--corpus", corpus]
        reports = [report_of([*command, "--seed", str(seed)], task) for seed in seeds]
    return sum(report["status"] != "passed" for report in reports)


def hypothesis(task: Path) -> str:
    if not (task / "facts.json").exists():
        return "-"
    facts = json.loads((task / "facts.json").read_text())["hypothesis"]
    if not facts["found"]:
        return "missed"
    return f"{facts['calls_to_first_failure']}, {facts['shrink_calls']}, {facts['tokens']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="?", type=Path, default=ROOT / "scripts" / "bugs")
    parser.add_argument("--gainsay", type=Path, help="default: build this checkout")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--only", nargs="+", help="the names of the tasks to run")
    parser.add_argument("--by-generator", action="store_true", help="use gen.py, and no spec")
    parser.add_argument("--skip-right", action="store_true", help="do not run right.cpp")
    options = parser.parse_args()
    gainsay = options.gainsay.resolve() if options.gainsay else release_binary()
    seeds = range(1, options.seeds + 1)
    tasks = sorted(path.parent.resolve() for path in options.tasks.glob("*/wrong.cpp"))
    tasks = [task for task in tasks if not options.only or task.name in options.only]
    if not tasks:
        parser.error(f"{options.tasks} has no such task folder")

    print_header(
        "Task",
        "Found",
        "Cases",
        "Shrink runs",
        "Seconds",
        "Tokens",
        "Least known",
        "Hypothesis: cases, shrink runs, tokens",
    )
    found = least = invalid = alarms = 0
    for task in tasks:
        tried = [find(gainsay, task, seed, options.by_generator) for seed in seeds]
        hits = [finding for finding in tried if finding]
        smallest = len((task / "smallest.in").read_text().split())
        found += len(hits) == len(seeds)
        least += len(hits) == len(seeds) and all(hit.tokens <= smallest for hit in hits)
        invalid += sum(not hit.is_valid for hit in hits)
        if (task / "right.cpp").exists() and not options.skip_right:
            alarms += false_alarms(gainsay, task, seeds)
        figures: list[object] = ["-"] * 4
        if hits:
            figures = [
                statistics.median_low(hit.cases for hit in hits),
                statistics.median_low(hit.shrink_runs for hit in hits),
                f"{max(hit.seconds for hit in hits):.2f}",
                max(hit.tokens for hit in hits),
            ]
        print_row(task.name, f"{len(hits)}/{len(seeds)}", *figures, smallest, hypothesis(task))
    print(f"\nOn every seed: {found} of {len(tasks)} found, {least} at the fewest tokens.")
    print(f"{invalid} invalid inputs, {alarms} false alarms.")
    return int(found < len(tasks) or invalid > 0 or alarms > 0)


if __name__ == "__main__":
    sys.exit(main())
