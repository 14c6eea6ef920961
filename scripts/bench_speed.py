#!/usr/bin/env python3
"""Measures gainsay's speed on each kind of task, as a ratio to a baseline in the same run.

The programs are in scripts/speed, and each side of a ratio gets the same one core. gainsay's
rates count distinct cases. quicktest and online-judge-tools (oj) get columns if they are on PATH.
Run it on an idle machine.
"""

import argparse
import os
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
ROLES = ("gen", "sol", "brute")
# These are folders of scripts/speed.
LANGUAGES = ("cpp", "rust", "python", "java", "kotlin")
KINDS = {
    "checker": "C++ with a checker",
    "testlib": "C++ with a testlib checker",
    "interactive": "Interactive C++",
    "sieve": "C++ that sieves before it reads",
    "scipy": "Python that imports scipy.optimize",
}
# Each of these gets the programs that it lacks from another folder.
BASES = {"checker": "cpp", "testlib": "cpp", "sieve": "cpp", "scipy": "python"}
WITH_CHECKER = ("checker", "testlib")
BUNDLED = ["move-to-front", "--where", "n, m <= 20"]
OTHERS = ("in-process", "workers", "edit")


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
        return float(report["distinct"] / report["seconds"])

    def side_by_side(self, *measures: Callable[[], float]) -> list[float]:
        """The median of each measure, taken in turn so that a drift touches all alike."""
        rounds = [[measure() for measure in measures] for _ in range(self.repeats)]
        return [statistics.median(column) for column in zip(*rounds)]


def prepare(scratch: Path, python: str, testlib: Path | None) -> None:
    programs = ROOT / "scripts" / "speed"
    for name, base in BASES.items():
        shutil.copytree(programs / base, scratch / name)
    shutil.copytree(programs, scratch, dirs_exist_ok=True)
    (scratch / "in-process").mkdir()
    if testlib:
        shutil.copy(testlib, scratch / "testlib" / "testlib.h")
    for name in ("python", "scipy"):
        (scratch / name / "gainsay.toml").write_text(f'[languages.python]\ncompiler = "{python}"\n')


def build_for_loop(folder: Path, python: str) -> Language:
    """Compiles a language's programs as one would by hand."""
    title, build, run, cases = {
        "cpp": ("C++", "g++ -O2 -o {out} {role}.cpp", "{out}", 400),
        "rust": ("Rust", "rustc -C opt-level=2 --edition 2021 -o {out} {role}.rs", "{out}", 400),
        "python": ("Python", "true", "{python} {role}.py", 50),
        "java": ("Java", "javac -d {out} {Role}.java", "java -cp {out} {Role}", 12),
        "kotlin": (
            "Kotlin",
            "kotlinc -include-runtime -d {out}.jar {role}.kt",
            "java -jar {out}.jar",
            8,
        ),
    }[folder.name]
    commands = {}
    for role in ROLES:
        words = {
            "role": role,
            "Role": role.title(),
            "out": f"../{folder.name}-{role}",
            "python": python,
        }
        subprocess.run(build.format(**words), shell=True, cwd=folder, check=True)
        commands[role] = run.format(**words)
    return Language(title, folder, commands, cases)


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


def compare_kind(bench: Bench, folder: Path) -> None:
    plain, flags = (
        (folder.parent / "cpp", []) if folder.name in WITH_CHECKER else (folder, ["--fresh"])
    )
    baseline, rate = bench.side_by_side(
        lambda: bench.rate(plain, *flags), lambda: bench.rate(folder)
    )
    name = "`--fresh`" if flags else "no checker"
    print_row(
        KINDS[folder.name], name, f"{baseline:,.1f}", f"{rate:,.0f}", f"{rate / baseline:.2f}x"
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


def compare_other(bench: Bench, folder: Path, python: str) -> None:
    cpp = folder.parent / "cpp"
    if folder.name == "workers":
        one, two = bench.side_by_side(
            lambda: bench.rate(cpp), lambda: bench.rate(cpp, "--jobs", "2", pinned=False)
        )
        print_row("C++, two workers against one", f"{two / one:.2f}x")
    elif folder.name == "in-process":
        language = build_for_loop(cpp, python)
        loop, rate = bench.side_by_side(
            lambda: loop_rate(language), lambda: bench.rate(folder, *BUNDLED)
        )
        print_row(
            "Bundled task in-process", f"{rate:,.0f} cases/s, {rate / loop:,.0f}x the C++ loop"
        )
    else:
        ours, plain = edit_to_failure(bench, cpp)
        print_row("Edit to shrunk failure", f"{ours:.2f} s, {ours / plain:.2f}x plain g++ -O2")


def lack(row: str, options: argparse.Namespace) -> str | None:
    """What a row needs, if that is not there."""
    if row == "testlib" and not options.testlib:
        return "--testlib"
    if (
        row == "scipy"
        and subprocess.run([options.python, "-c", "import scipy"], stderr=DEVNULL).returncode
    ):
        return "a --python that has scipy"
    return "kotlinc" if row == "kotlin" and not shutil.which("kotlinc") else None


def compare(bench: Bench, scratch: Path, rows: list[str], python: str) -> None:
    languages, kinds, others = (
        [scratch / it for it in group if it in rows] for group in (LANGUAGES, KINDS, OTHERS)
    )
    if languages:
        compare_languages(bench, [build_for_loop(folder, python) for folder in languages])
    if kinds:
        print()
        print_header("One core", "Baseline", "Its cases/s", "gainsay's", "Ratio")
    for folder in kinds:
        compare_kind(bench, folder)
    if others:
        print()
        print_header("Measure", "Result")
    for folder in others:
        compare_other(bench, folder, python)


def parser_for(rows: list[str], description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    parser.add_argument("--gainsay", type=Path, help="default: build this checkout")
    parser.add_argument("--python", default=sys.executable, help="a real interpreter, no shim")
    parser.add_argument("--testlib", type=Path, help="a copy of testlib.h")
    return parser


def possible_rows(options: argparse.Namespace) -> list[str]:
    rows = []
    for row in options.rows:
        if needed := lack(row, options):
            print(f"left out: {row}, which needs {needed}", file=sys.stderr)
        else:
            rows.append(row)
    return rows


def main() -> None:
    parser = parser_for([*LANGUAGES, *KINDS, *OTHERS], __doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each run of gainsay")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    gainsay = options.gainsay.resolve() if options.gainsay else release_binary()
    bench = Bench(gainsay, options.seconds, options.repeats)
    # quicktest takes the first python3 that it finds.
    os.environ["PATH"] = f"{Path(options.python).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch), options.python, options.testlib)
        compare(bench, Path(scratch), possible_rows(options), options.python)


if __name__ == "__main__":
    main()
