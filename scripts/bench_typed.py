#!/usr/bin/env python3
"""Runs gainsay's typed tests and proptest's on real bugs in old releases of crates.

The tests are in bench_typed/. Each runs on one core, as `cargo test` builds it, once for each seed.
A bug is found if the test first fails within the time; shrinking may take longer.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench_common import ROOT, print_header, print_row

CRATE = ROOT / "scripts" / "bench_typed"
TOOLS = ("gainsay", "proptest")
SHRINK_SECONDS = 60
COUNTEREXAMPLE = {
    "gainsay": re.compile(r"^  input +(.*)", re.M),
    "proptest": re.compile(r"minimal failing input: \w+ = (.*?)\n\s*successes", re.S),
}


def build(crate: Path) -> dict[str, str]:
    """Gives each tool's test program."""
    command = ["cargo", "test", "--no-run", "--message-format=json-render-diagnostics"]
    command += ["--target-dir", str(CRATE / "target")]
    lines = subprocess.run(command, cwd=crate, check=True, stdout=subprocess.PIPE).stdout
    built = [it for it in map(json.loads, lines.splitlines()) if it.get("executable")]
    programs = {it["target"]["name"]: it["executable"] for it in built}
    return {tool: programs[f"with_{tool}"] for tool in TOOLS}


def with_fixed_releases() -> Path:
    """A copy of the crate that depends on the releases in its manifest's comments."""
    copy = CRATE / "target" / "fixed"
    for folder in ("src", "tests"):
        shutil.copytree(CRATE / folder, copy / folder, dirs_exist_ok=True)
    manifest = (CRATE / "Cargo.toml").read_text().replace('"../.."', '"../../../.."')
    # Cargo takes one release under only one name.
    for line, old, new in re.findall(r"^((\w+) = .* # as (\w+))$", manifest, re.M):
        manifest = manifest.replace(line, "")
        for source in (copy / "src").iterdir():
            source.write_text(source.read_text().replace(old, new))
    (copy / "Cargo.toml").write_text(re.sub(r'"=[\d.]+"(.*) # (.*)', r'"=\2"\1', manifest))
    return copy


def lines_of_tests(tool: str) -> dict[str, int]:
    source = (CRATE / "tests" / f"with_{tool}.rs").read_text()
    tests = re.finditer(r"^( *)#\[test\]\n *fn (\w+).*?\n\1}", source, re.M | re.S)
    return {test[2]: len(test[0].splitlines()) for test in tests}


def size(counterexample: str) -> int:
    """Its characters, without layout, and with an escape as one."""
    text = re.sub(r"\\(u\{\w+\}|.)", "?", counterexample)
    text = re.sub(r'"[^"]*"', lambda string: "?" * len(string[0]), text)
    return len(re.sub(r"\s|,\s*(?=[\])])", "", text))


def run(tool: str, program: str, test: str, seed: int, seconds: float) -> str | None:
    """The shrunk counterexample, if the test fails in time."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        settings = {
            "CARGO_MANIFEST_DIR": folder,
            "RUST_BACKTRACE": "0",
            "GAINSAY_SEED": str(seed),
            "GAINSAY_TIME": f"{round(seconds * 1000)}ms",
            "PROPTEST_RNG_SEED": str(seed),
            "PROPTEST_CASES": str(10**9),
            "PROPTEST_DISABLE_FAILURE_PERSISTENCE": "1",
            # It has no limit on time, so this tells when it has begun to shrink.
            "PROPTEST_VERBOSE": "1",
        }
        with log.open("w") as out:
            command = [program, "--exact", test, "--nocapture"]
            child = subprocess.Popen(command, env=os.environ | settings, stdout=out, stderr=out)
        try:
            if tool == "proptest":
                end = time.monotonic() + seconds
                while child.poll() is None and time.monotonic() < end:
                    time.sleep(0.01)
                if child.poll() is None and b"Test case failed" not in log.read_bytes():
                    return None
            if child.wait(seconds + SHRINK_SECONDS) == 0:
                return None
        finally:
            child.kill()
            child.wait()
        found = COUNTEREXAMPLE[tool].search(log.read_text())
        if not found:
            sys.exit(f"{test} with {tool} ended without a counterexample:\n{log.read_text()}")
        return found[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="*", help="all by default")
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--fixed", action="store_true", help="use releases without the bugs")
    options = parser.parse_args()
    programs = build(with_fixed_releases() if options.fixed else CRATE)
    lines = {tool: lines_of_tests(tool) for tool in TOOLS}
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("Each pair is gainsay's figure and proptest's.\n")
    print_header("Test", "Lines", "Seeds that find it", "Median size", "gainsay's least")
    for test in options.tests or lines["gainsay"]:
        found: dict[str, list[str]] = {tool: [] for tool in TOOLS}
        for seed in range(1, options.seeds + 1):
            for tool in TOOLS:
                if case := run(tool, programs[tool], test, seed, options.seconds):
                    found[tool].append(case)
        columns = [
            [str(lines[tool][test]) for tool in TOOLS],
            [str(len(cases)) for cases in found.values()],
            [f"{statistics.median(map(size, it)):g}" if it else "none" for it in found.values()],
            [min(found["gainsay"], key=size, default="").strip()],
        ]
        print_row(test, *map(", ".join, columns))


if __name__ == "__main__":
    main()
