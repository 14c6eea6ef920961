"""Puts the interpreter back as it was before a script ran, or says why it cannot."""

from __future__ import annotations

import _thread
import gc
import os
import sys
import time
from types import BuiltinFunctionType, ModuleType

from gainsay_script import RESTORABLE, STREAM_COPIES, Script
from gainsay_streams import Streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The library imports these by itself, when it first needs them.
INTERNAL = frozenset(
    """ast bz2 compression copyreg dis encodings errno fnmatch gettext importlib inspect keyword
    linecache locale lzma opcode reprlib shutil token tokenize unicodedata warnings weakref
    zlib""".split()
)
# The functions of `os` that change nothing, or only what is put back.
HARMLESS = frozenset(
    """_exit access close closerange cpu_count dup dup2 fspath fstat ftruncate get_terminal_size
    getcwd getpid getppid isatty listdir lseek lstat mkdir open pipe pread putenv pwrite read
    readlink readv remove rename scandir stat strerror uname unlink unsetenv urandom write
    writev""".split()
)
HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8
FIRST_OF_OUR_DESCRIPTORS = 200


class Contents:
    """The contents of namespaces, classes and containers, which one comparison checks."""

    def __init__(self) -> None:
        self.owners: list[Any] = []
        self.live: list[Any] = []
        self.saved: list[Any] = []

    def watch(self, owner: Any) -> None:
        if not any(owner is known for known in self.owners):
            live = vars(owner) if isinstance(owner, type) else owner
            self.owners.append(owner)
            self.live.append(live)
            self.saved.append(live.copy())

    def watch_module(self, module: ModuleType) -> None:
        self.watch(vars(module))
        for name, value in vars(module).items():
            if name.startswith("_") or value is sys.modules or value is sys.path_importer_cache:
                continue
            if isinstance(value, type):
                if value.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) == HEAP_TYPE:
                    self.watch(value)
            elif type(value) in (list, dict, set):
                self.watch(value)
            elif isinstance(value, ModuleType) and value is not sys:
                self.watch(vars(value))

    def restore(self) -> None:
        if self.live == self.saved:
            return
        for owner, live, saved in zip(self.owners, self.live, self.saved):
            if live != saved:
                put_back(owner, saved)


def put_back(owner: Any, saved: Any) -> None:
    if type(owner) is dict:
        # Never emptied, as it may be the builtins that this very code needs.
        owner.update(saved)
        for name in owner.keys() - saved.keys():
            del owner[name]
    elif type(owner) is list:
        owner[:] = saved
    elif type(owner) is set:
        owner.clear()
        owner.update(saved)
    else:
        for name in vars(owner).keys() - saved.keys():
            delattr(owner, name)
        for name, value in saved.items():
            if name not in vars(owner) or vars(owner)[name] is not value:
                setattr(owner, name, value)


class State:
    def __init__(self, script: Script, object_to: Callable[[str], None]) -> None:
        self.script, self.object_to = script, object_to
        self.streams = Streams()
        self.processor_start = 0
        self.processor_clock: Callable[[], int] | None = None
        self.guard_os()
        if "time" in script.imports and not script.entropy:
            self.restart_processor_clock()
        if "threading" in script.imports:
            end_a_first_thread()
        self.settings = self.settings_to_restore()
        self.contents = Contents()
        for name in sorted(script.imports | {"builtins", "sys"}):
            if name in sys.modules:
                self.contents.watch_module(sys.modules[name])
        self.contents.watch(vars(os.environ)["_data"])
        self.system = vars(sys).copy()
        self.modules = sys.modules.copy()
        gc.freeze()

    def guard_os(self) -> None:
        def guarded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*arguments: Any, **keywords: Any) -> Any:
                self.object_to(f"it calls os.{name}")
                if name.startswith("fork"):
                    raise SystemExit  # two processes must not both serve
                return function(*arguments, **keywords)

            return call

        for name, value in list(vars(os).items()):
            is_system_call = isinstance(value, BuiltinFunctionType) and value.__module__ == "posix"
            if is_system_call and name not in HARMLESS:
                setattr(os, name, guarded(name, value))

    def restart_processor_clock(self) -> None:
        """Scripts compare it with their time limit, so it must start from zero each time."""
        real = self.processor_clock = time.process_time_ns
        for name in ("process_time", "thread_time"):
            setattr(time, name, lambda: (real() - self.processor_start) / 1e9)
            setattr(time, name + "_ns", lambda: real() - self.processor_start)

    def settings_to_restore(self) -> list[tuple[Callable[..., object], tuple[Any, ...]]]:
        """The calls that reset the state that is in no namespace."""
        settings: list[tuple[Callable[..., object], tuple[Any, ...]]] = [
            (sys.settrace, (None,)),
            (sys.setprofile, (None,)),
            (sys.setswitchinterval, (sys.getswitchinterval(),)),
            (gc.set_threshold, gc.get_threshold()),
            (gc.enable, ()),
            (_thread.stack_size, (0,)),
            (os.closerange, (3, FIRST_OF_OUR_DESCRIPTORS)),
            *[(os.dup2, (copy, stream)) for stream, copy in enumerate(STREAM_COPIES)],
        ]
        if hasattr(sys, "set_int_max_str_digits"):
            settings.append((sys.set_int_max_str_digits, (sys.get_int_max_str_digits(),)))
        if "decimal" in sys.modules:
            decimal = sys.modules["decimal"]
            shared = (decimal.DefaultContext, decimal.BasicContext, decimal.ExtendedContext)
            contexts = [(context, context.copy()) for context in shared]
            settings.append((reset_decimal, (decimal, contexts)))
        if "random" in self.script.imports and not self.script.entropy:
            settings.append((reseed, (sys.modules["random"].seed,)))
        return settings

    def prepare(self) -> None:
        self.streams.install()
        if self.processor_clock:
            self.processor_start = self.processor_clock()

    def restore_modules(self) -> None:
        """Drops every reference that the library has to the script's objects and modules."""
        if sys.modules != self.modules:
            self.script.forget_local_modules()
            for name in sys.modules.keys() - self.modules.keys():
                self.adopt_module(name)
            sys.modules.update(self.modules)
        # The script's destructors may yet print.
        stdout = sys.__stdout__
        vars(sys).update(self.system)
        self.contents.restore()
        vars(sys).update(stdout=stdout, __stdout__=stdout)

    def adopt_module(self, name: str) -> None:
        module, package = sys.modules[name], name.partition(".")[0]
        if package in ("decimal", "random"):
            self.object_to(f"it imports {package} without an import statement")
        elif package in RESTORABLE or package in INTERNAL or package.startswith("_"):
            self.modules[name] = module
            self.contents.watch_module(module)
        else:
            self.object_to(f"it imports {package}, whose state cannot be restored")

    def restore(self) -> None:
        vars(sys).update(self.system)
        for function, arguments in self.settings:
            function(*arguments)
        if _thread._count():
            self.object_to("it leaves a thread running")


def end_a_first_thread() -> None:
    """The first thread to end has libc load libgcc, and libc aborts if we close that descriptor."""
    count = len(os.listdir("/proc/self/task"))
    _thread.start_new_thread(int, ())
    while len(os.listdir("/proc/self/task")) > count:
        time.sleep(0.0001)


def reseed(seed: Callable[[int], None]) -> None:
    seed(int.from_bytes(os.urandom(16), "little"))


def reset_decimal(decimal: ModuleType, contexts: list[tuple[Any, Any]]) -> None:
    for context, saved in contexts:
        for name in ("prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps"):
            setattr(context, name, getattr(saved, name))
    decimal.setcontext(decimal.Context())
