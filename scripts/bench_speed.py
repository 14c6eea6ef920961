#!/usr/bin/env python3
"""Measures gainsay against the shell loop, side by side, on move-to-front with n, m <= 20.

Both sides get the same generator, solution and oracle, from scripts/speed, and the same one core.
quicktest and online-judge-tools (oj) get columns if they are on PATH. Run it on an idle machine.
"""

import argparse
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL

from bench_common import ROOT, print_header, print_row, release_binary, report_of, seconds_of

ONE_CORE = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
SHELL_LOOP = """
for ((i = 1; i <= {cases}; i++)); do
    {gen} $i > {files}/in
    {sol} < {files}/in > {files}/out
    {brute} < {files}/in > {files}/ans
    cmp -s {files}/out {files}/ans || exit 1
done
"""
FUNCTION_THREAD = "gainsay-(func.*|[0-9a-f]+)\n"
ROLES = ("gen", "sol", "brute")


@dataclass
class Language:
    name: str
    folder: Path
    # The command of each role, for the shell loop.
    commands: dict[str, str]
    # As many as take the shell loop a few seconds.
    loop_cases: int


@dataclass
class Bench:
    gainsay: Path
    seconds: float
    repeats: int

    def rate(self, folder: Path, *flags: str, pinned: bool = True) -> float:
        run: list[str | Path] = [self.gainsay, "run", "--time", f"{self.seconds}s", *flags]
        report = report_of([*ONE_CORE, *run, "--jobs", "1"] if pinned else run, folder)
        if report["status"] != "passed":
            raise SystemExit(f"a right solution failed in {folder}")
        return float(report["cases"] / report["seconds"])

    def side_by_side(self, *measures: Callable[[], float]) -> list[float]:
        """The median of each measure, taken in turn so that a drift touches all alike."""
        rounds = [[measure() for measure in measures] for _ in range(self.repeats)]
        return [statistics.median(column) for column in zip(*rounds)]


def prepare(scratch: Path, python: str) -> list[Language]:
    shutil.copytree(ROOT / "scripts" / "speed", scratch, dirs_exist_ok=True)
    cpp, java, built = scratch / "cpp", scratch / "java", scratch / "built"
    built.mkdir()
    for role in ROLES:
        subprocess.run(["g++", "-O2", "-o", built / role, cpp / f"{role}.cpp"], check=True)
    subprocess.run(["javac", "-d", built, *java.glob("*.java")], check=True)
    config = f'[languages.python]\ncompiler = "{python}"\n'
    (scratch / "python" / "gainsay.toml").write_text(config)
    return [
        Language("C++", cpp, {role: f"../built/{role}" for role in ROLES}, 400),
        Language("Python", scratch / "python", {r: f"{python} {r}.py" for r in ROLES}, 50),
        Language("Java", java, {r: f"java -cp ../built {r.title()}" for r in ROLES}, 12),
    ]


def loop_rate(language: Language) -> float:
    # In memory, because rewriting a file on a disk can cost the loop more than its programs do.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as files:
        script = SHELL_LOOP.format(cases=language.loop_cases, files=files, **language.commands)
        return language.loop_cases / seconds_of([*ONE_CORE, "bash", "-c", script], language.folder)


def rival_rate(language: Language, command: Callable[[Language, int], str]) -> float:
    """From the difference between a short run and a long one, which leaves out compiling."""
    with tempfile.TemporaryDirectory(dir=language.folder.parent) as name:
        shutil.copytree(language.folder, name, dirs_exist_ok=True)
        cases = language.loop_cases
        short, long = (
            seconds_of([*ONE_CORE, "bash", "-c", command(language, count)], Path(name))
            for count in (1, cases + 1)
        )
    return cases / (long - short)


def quicktest(language: Language, cases: int) -> str:
    gen, sol, brute = (
        next(language.folder.glob(f"[{r[0]}{r[0].upper()}]{r[1:]}.*")) for r in ROLES
    )
    files = f"--gen-file={gen.name} --target-file={sol.name} --correct-file={brute.name}"
    return f"quicktest cmp {files} --tc {cases}"


def oj(language: Language, cases: int) -> str:
    gen, sol, brute = (shlex.quote(language.commands[role]) for role in ROLES)
    seeded = f"{gen}' '$RANDOM"
    return f"rm -rf test; oj g/i {seeded} {cases} && oj g/o -c {brute} && oj t -c {sol}"


def compare_languages(bench: Bench, languages: list[Language]) -> None:
    rivals = {"quicktest": quicktest, "oj": oj}
    rivals = {name: command for name, command in rivals.items() if shutil.which(name)}
    print_header("One core", "Shell loop, cases/s", "gainsay", "gainsay --fresh", *rivals)
    for language in languages:
        loop, *rates = measure_language(bench, language)
        rates += [rival_rate(language, command) for command in rivals.values()]
        print_row(language.name, f"{loop:.1f}", *(f"{rate / loop:.1f}x" for rate in rates))


def measure_language(bench: Bench, language: Language) -> list[float]:
    return bench.side_by_side(
        lambda: loop_rate(language),
        lambda: bench.rate(language.folder),
        lambda: bench.rate(language.folder, "--fresh"),
    )


def edit_to_failure(bench: Bench, cpp: Path) -> list[float]:
    """Seconds for a whole run that finds and shrinks a new bug, and for plain g++ on that file."""
    right = (cpp / "sol.cpp").read_text()
    edited = cpp.parent / "edited"
    edited.mkdir()
    source = edited / "sol.cpp"

    def run() -> float:
        shutil.rmtree(edited / "corpus", ignore_errors=True)
        wrong = right.replace("i >= 0; i--", "i >= max(0, m - n); i--")
        source.write_text(f"{wrong}// {time.time()}\n")
        command: list[str | Path] = [bench.gainsay, "run", "move-to-front", "--solution", "sol.cpp"]
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=edited, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            shown = [time.perf_counter() for line in process.stdout or [] if " replay " in line]
        if process.returncode != 1 or not shown:
            raise SystemExit("the planted bug was not reported")
        return shown[0] - started

    return bench.side_by_side(run, lambda: seconds_of(["g++", "-O2", "sol.cpp"], edited))


def share_in_functions(bench: Bench, folder: Path, task: list[str]) -> float:
    """The share of a run's processor time that the threads of in-process functions take."""
    command: list[str | Path] = [*ONE_CORE, bench.gainsay, "run", *task, "--jobs", "1", "--json"]
    command += ["--time", f"{bench.seconds + 1}s"]
    with subprocess.Popen(command, cwd=folder, stdout=DEVNULL, stderr=DEVNULL) as process:
        time.sleep(bench.seconds)
        threads = [
            ((thread / "comm").read_text(), int((thread / "schedstat").read_text().split()[0]))
            for thread in Path(f"/proc/{process.pid}/task").iterdir()
        ]
    inside = sum(nanos for name, nanos in threads if re.fullmatch(FUNCTION_THREAD, name))
    return inside / sum(nanos for _, nanos in threads)


def resident_kib(pid: int) -> int:
    """Of a process and all that it started; 0 for one that has just ended."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") // 1024 + sum(map(resident_kib, children))


def memory_over(bench: Bench, cpp: Path, cases: int) -> str:
    command: list[str | Path] = [bench.gainsay, "run", "--cases", str(cases), "--json"]
    samples = []
    with subprocess.Popen(command, cwd=cpp, stdout=DEVNULL, stderr=DEVNULL) as process:
        while process.poll() is None:
            samples.append(resident_kib(process.pid) / 1024)
            time.sleep(0.2)
    if process.returncode != 0:
        raise SystemExit("the long run failed")
    quarter = len(samples) // 4
    second, last = samples[quarter : 2 * quarter], samples[-quarter:]
    return f"{statistics.median(second):.0f} MiB, then {statistics.median(last):.0f} MiB"


def compare_the_rest(bench: Bench, cpp: Path, long_run: int) -> None:
    print_header("Measure", "Result")
    one, two = bench.side_by_side(
        lambda: bench.rate(cpp), lambda: bench.rate(cpp, "--jobs", "2", pinned=False)
    )
    print_row("C++, two workers against one", f"{two / one:.2f}x")
    small = ["move-to-front", "--where", "n, m <= 20"]
    (rate, share) = bench.side_by_side(
        lambda: bench.rate(cpp.parent, *small), lambda: share_in_functions(bench, cpp.parent, small)
    )
    inside = f"{share:.0%} of the time in the solver and oracle, reading their input included"
    print_row("Bundled task in-process, one core", f"{rate:,.0f} cases/s; {inside}")
    ours, plain = edit_to_failure(bench, cpp)
    print_row("Edit to shrunk failure", f"{ours:.2f} s, {ours / plain:.2f}x plain g++ -O2")
    if long_run:
        memory = memory_over(bench, cpp, long_run)
        print_row(f"Memory in the second and last quarter of {long_run:,} cases", memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gainsay", type=Path, help="default: build this checkout")
    parser.add_argument("--python", default=sys.executable, help="a real interpreter, no shim")
    parser.add_argument("--seconds", type=float, default=5, help="for each run of gainsay")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--long-run", type=int, default=10_000_000, help="cases; 0 skips it")
    options = parser.parse_args()
    gainsay = options.gainsay.resolve() if options.gainsay else release_binary()
    bench = Bench(gainsay, options.seconds, options.repeats)
    # quicktest takes the first python3 that it finds.
    os.environ["PATH"] = f"{Path(options.python).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        languages = prepare(Path(scratch), options.python)
        compare_languages(bench, languages)
        print()
        compare_the_rest(bench, languages[0].folder, options.long_run)


if __name__ == "__main__":
    main()
