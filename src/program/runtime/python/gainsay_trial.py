"""Makes an import in a server, and ends the server if that does what a child would not inherit."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import builtins
import os
import resource
import sys
from posix import getpid
from time import monotonic_ns, sleep

from gainsay_channel import STDERR, STDIN, STDOUT, empty
from gainsay_script import freeze_objects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from types import ModuleType
    from typing import NoReturn

    # The environment and the module search path.
    Context = tuple[dict[bytes, bytes], list[str]]

# gainsay enforces no limit between executions, but gives up on a server after twice as long.
MOST_NANOSECONDS = 10**10
# An empty working folder hides the files of the present call, and shows any that are made.
SCRATCH = ".gainsay-import"
NUMPY_RANDOM = "numpy.random.mtrand"


class Trial:
    """An import that was made: its own time, and the variables that it set."""

    def __init__(self, name: str, context: Context, memory_limit: int) -> None:
        self.memory_limit, self.deadline = memory_limit, monotonic_ns() + MOST_NANOSECONDS
        usual = environment(), sys.path[:]
        enter(context)
        os.mkdir(SCRATCH)
        os.chdir(SCRATCH)
        os.pwrite(STDIN, b"\n", 0)
        os.lseek(STDIN, 0, os.SEEK_SET)
        sys.argv = Arguments([sys.argv[0]])

        before, started = Surroundings(), own_clock()
        self.import_within_limits(name)
        self.nanoseconds = own_clock() - started
        freeze_objects()  # which also closes the files that PyPy has left to its collector
        if not before.are_unchanged() or has_children() or keeps_threads():
            refuse()
        self.variables = changes(context[0], environment())

        os.chdir("..")
        os.rmdir(SCRATCH)
        enter(usual)
        for entry in [entry for entry in sys.path_importer_cache if not os.path.isabs(entry)]:
            del sys.path_importer_cache[entry]

    def import_within_limits(self, name: str) -> None:
        handler = _signal.signal(_signal.SIGALRM, self.check_limits)
        _signal.setitimer(_signal.ITIMER_REAL, 0.05, 0.05)
        try:
            __import__(name)
        except BaseException:
            refuse()
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        _signal.signal(_signal.SIGALRM, handler)

    def check_limits(self, *_: object) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10
        if peak > self.memory_limit or monotonic_ns() > self.deadline:
            refuse()


def refuse(*_: object) -> NoReturn:
    """The server's parent notes the refusal, and forks a server that has not tried the import."""
    os._exit(0)


class Arguments(list):  # type: ignore[type-arg]
    """Stands for `sys.argv`, of which only the first is the same in every call."""

    __iter__ = __len__ = __contains__ = refuse

    def __getitem__(self, index: object) -> object:  # type: ignore[override]
        return super().__getitem__(0) if index == 0 else refuse()


class Surroundings:
    """What an import must leave as it is."""

    def __init__(self) -> None:
        self.namespaces = [(vars(module), vars(module).copy()) for module in (sys, builtins)]
        self.references = sys.getrefcount(sys.argv) if hasattr(sys, "getrefcount") else None
        self.facts = self.look()

    def look(self) -> list[object]:
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        return [
            [os.lseek(STDIN, 0, os.SEEK_CUR), os.fstat(STDOUT).st_size, os.fstat(STDERR).st_size],
            [getpid(), os.getcwd(), os.listdir(), os.listdir("/proc/self/fd")],
            [sys.path[:], sys.getrecursionlimit()],
        ]

    def are_unchanged(self) -> bool:
        if self.references and sys.getrefcount(sys.argv) != self.references:
            return False  # a module has kept our stand-in
        return self.look() == self.facts and all(
            live.keys() == saved.keys() and all(live[name] is saved[name] for name in saved)
            for live, saved in self.namespaces
        )


class RandomStates:
    """An import must not seed, or draw from, a source that each execution seeds anew."""

    def __init__(self) -> None:
        self.watched: dict[ModuleType, object] = {}
        for name, module in list(sys.modules.items()):
            self.offer(name, module)

    def offer(self, name: str, module: ModuleType) -> None:
        if name in ("random", NUMPY_RANDOM):
            self.watched[module] = random_state(module)

    def take_as_they_are(self) -> None:
        self.watched = {module: random_state(module) for module in self.watched}

    def are_unchanged(self) -> bool:
        return all(random_state(module) == state for module, state in self.watched.items())


def random_state(module: ModuleType) -> object:
    if module.__name__ != NUMPY_RANDOM:
        return module.getstate()
    _, words, *rest = module.get_state()
    return words.tobytes(), rest


def keeps_threads() -> bool:
    """A library that is ready for `fork`, as OpenBLAS is, ends its threads at the first one."""
    os.waitpid(os.fork() or os._exit(0), 0)
    for _ in range(50):
        if len(os.listdir("/proc/self/task")) == 1:
            return False
        sleep(0.002)
    return True


def has_children() -> bool:
    try:
        if hasattr(os, "waitid"):
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            return True
        with open("/proc/thread-self/children", "rb") as children:  # for PyPy
            return bool(children.read())
    except OSError:
        return False


def own_clock() -> int:
    """Nanoseconds that stand still while this thread waits for a core."""
    try:
        with open("/proc/self/schedstat", "rb") as figures:
            return monotonic_ns() - int(figures.read().split()[1])
    except OSError:
        return monotonic_ns()


def clean_up_after_refusal() -> None:
    empty(STDOUT)
    if os.fstat(STDERR).st_size:
        empty(STDERR)
    for folder, _, files in os.walk(SCRATCH, topdown=False):
        for file in files:
            os.unlink(os.path.join(folder, file))
        os.rmdir(folder)


def environment() -> dict[bytes, bytes]:
    variables: dict[bytes, bytes] = vars(os.environb)["_data"].copy()
    return variables


def changes(old: dict[bytes, bytes], new: dict[bytes, bytes]) -> dict[bytes, bytes | None]:
    return {name: new.get(name) for name in {*old, *new} if old.get(name) != new.get(name)}


def set_variables(variables: Mapping[bytes, bytes | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environb.pop(name, None)
        else:
            os.environb[name] = value


def enter(context: Context) -> None:
    set_variables(changes(environment(), context[0]))
    sys.path[:] = context[1]
