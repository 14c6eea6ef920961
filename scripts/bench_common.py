"""What the benchmarks share: finding gainsay, reading its report, printing a table."""

import json
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def release_binary() -> Path:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    return ROOT / "target" / "release" / "gainsay"


def report_of(command: Sequence[str | Path], folder: Path) -> dict[str, Any]:
    """Runs a gainsay command, which may find a failure but may not be at fault."""
    done = subprocess.run([*command, "--json"], cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(map(str, command))} failed in {folder}:\n{done.stderr}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def seconds_of(command: Sequence[str | Path], folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")
