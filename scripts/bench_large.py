#!/usr/bin/env python3
"""Measures gainsay on large inputs: `gen --largest`, `solve`, and shrinking 200,000 numbers."""

import argparse
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

from bench_common import ROOT, print_header, print_row, release_binary, report_of


def cost(command: list[str | Path], source: Path, target: Path) -> tuple[float, float]:
    """Seconds, and peak MiB."""
    with source.open() as stdin, target.open("w") as stdout:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=stdin, stdout=stdout)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def tenfold(spec: str) -> str:
    """Every limit from 100 up, ten times as large."""

    def scaled(limit: re.Match[str]) -> str:
        return f"<= 10*{limit[1]}" if float(limit[1]) >= 100 else limit[0]

    return re.sub(r"<= (\d+(?:e\d+)?)(?=\s*(?:;|$))", scaled, spec, flags=re.MULTILINE)


def measure_largest(gainsay: Path, tasks: Path, scratch: Path) -> None:
    print_header("gen --largest", "At the limits", "At ten times the limits")
    spec, case = scratch / "input.spec", scratch / "case.in"
    for path in sorted(tasks.glob("*/input.spec")):
        cells = []
        for text in (path.read_text(), tenfold(path.read_text())):
            spec.write_text(text)
            command: list[str | Path] = [gainsay, "gen", scratch, "--largest", "--seed", "1"]
            seconds, memory = cost(command, spec, case)
            cells.append(f"{case.stat().st_size / 1e6:.1f} MB in {seconds:.2f} s, {memory:.0f} MiB")
        print_row(path.parent.name, *cells)


def measure_solve(gainsay: Path, scratch: Path) -> None:
    print_header("solve", "Largest input", "Seconds")
    case, answer = scratch / "case.in", scratch / "case.ans"
    for task in ("rotation-column", "move-to-front", "tournament-bribes"):
        cost([gainsay, "gen", task, "--largest", "--seed", "1"], Path(os.devnull), case)
        seconds = min(cost([gainsay, "solve", task], case, answer)[0] for _ in range(3))
        print_row(task, f"{case.stat().st_size / 1e6:.1f} MB", f"{seconds:.3f}")


def measure_shrink(gainsay: Path, scratch: Path) -> None:
    print_header("shrink", "From", "To", "Runs", "Seconds")
    draw, case = random.Random(1), scratch / "case.in"
    values = " ".join(str(draw.randint(-(10**9), 10**9)) for _ in range(200_000))
    case.write_text(f"200000 7\n{values}\n")
    task = ROOT / "scripts" / "bugs" / "divisible-stretches"
    command: list[str | Path] = [gainsay, "shrink", task, "--input", case, "--corpus", "corpus"]
    report = report_of(command, scratch)
    failure = report["failures"][0]
    least = " ".join((scratch / failure["input_file"]).read_text().split())
    seconds = f"{report['seconds']:.2f}"
    print_row(task.name, "200,000 numbers", f"`{least}`", failure["shrink_runs"], seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="?", type=Path, default=ROOT / "scripts" / "bugs")
    parser.add_argument("--gainsay", type=Path, help="default: build this checkout")
    options = parser.parse_args()
    gainsay = options.gainsay.resolve() if options.gainsay else release_binary()
    with tempfile.TemporaryDirectory() as name:
        measure_largest(gainsay, options.tasks, Path(name))
        print()
        measure_solve(gainsay, Path(name))
        print()
        measure_shrink(gainsay, Path(name))


if __name__ == "__main__":
    main()
