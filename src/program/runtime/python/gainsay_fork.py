"""Forks a child for each call, from a server that gathers the modules that the script imports."""

from __future__ import annotations

import mmap
import os
import sys
from time import monotonic_ns

from gainsay_channel import MEMORY_LIMIT, NEXT_REQUEST, STARTED_AT, TIME_LIMIT, UNDECIDED, Channel
from gainsay_imports import Imports
from gainsay_script import Script
from gainsay_trial import clean_up_after_refusal, has_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from resource import struct_rusage
    from typing import NoReturn

# A module may keep what it saw of the clock or entropy, so a server that has imported one ends:
# after this many executions, and this many times as long as its imports took.
LEAST_EXECUTIONS, LEAST_LIFE = 256, 50
RETIRED = 75
# Once this much of a call's work has been thrown away for wishes, the rest wait for later calls.
MOST_NANOSECONDS_LOST = 250_000_000
PR_SET_CHILD_SUBREAPER = 36


def serve(script: Script, is_under_test: bool) -> NoReturn:
    """Starts one server after another, as none can undo an import."""
    channel, adopt_orphans = Channel(), way_to_adopt_orphans()
    script.prepare_to_serve(channel.keeps_stderr())
    imports = Imports(script)
    while True:
        server = os.fork()
        if server == 0:
            adopt_orphans()
            Server(script, channel, imports, is_under_test).serve()
        _, status = os.waitpid(server, 0)
        wish = imports.wish.get()
        if wish:
            imports.refused.add(wish[0])
            imports.wish.set(None)
            clean_up_after_refusal()
        elif status != RETIRED << 8:
            os._exit(0)


class Server:
    def __init__(
        self, script: Script, channel: Channel, imports: Imports, is_under_test: bool
    ) -> None:
        self.script, self.channel, self.imports = script, channel, imports
        self.is_under_test = is_under_test
        self.nanoseconds_importing = self.nanoseconds_lost = self.library_bytes = 0

    def serve(self) -> NoReturn:
        born, executions = monotonic_ns(), 0
        while True:
            self.channel.await_call()
            self.execute()
            if has_children():
                os._exit(0)  # they could write into the next output, so have the group killed
            executions += 1
            life = LEAST_LIFE * self.nanoseconds_importing
            if executions > LEAST_EXECUTIONS and 0 < life < monotonic_ns() - born:
                os._exit(RETIRED)

    def execute(self) -> None:
        channel, imports = self.channel, self.imports
        request, started = channel.words[NEXT_REQUEST], monotonic_ns()
        imports.nanoseconds_saved.set(0)
        ending, code, usage = channel.run_child(self.run_script)
        if not channel.is_running():
            os._exit(0)  # the child could not begin
        if not imports.wish.get():
            self.nanoseconds_lost = 0
            channel.finish_call(UNDECIDED if self.may_break_limit(usage) else ending, code, usage)
            return
        if channel.can_take_back():
            channel.take_back(request)
            self.nanoseconds_lost += int((usage.ru_utime + usage.ru_stime) * 1e9)
        else:
            channel.finish_call(UNDECIDED, 0, usage)
        imports.grant_wish(channel.words[MEMORY_LIMIT])
        self.nanoseconds_importing += monotonic_ns() - started
        self.library_bytes = resident_file_bytes()

    def may_break_limit(self, usage: struct_rusage) -> bool:
        """Whether the execution might have, had it made its imports as a fresh process does."""
        saved, words = self.imports.nanoseconds_saved.get(), self.channel.words
        if not saved or not self.is_under_test:
            return False
        is_slow: bool = monotonic_ns() - words[STARTED_AT] + saved > words[TIME_LIMIT]
        return is_slow or (usage.ru_maxrss << 10) + self.library_bytes > words[MEMORY_LIMIT]

    def run_script(self) -> NoReturn:
        script = self.script
        self.imports.begin_execution(self.nanoseconds_lost < MOST_NANOSECONDS_LOST)
        status = script.run(*self.channel.begin_call())
        if script.ran_out_of_memory:
            os.abort()  # which asks gainsay to decide in a fresh process
        if sys.implementation.name != "cpython":
            script.leave_as_usual(status)
        # The interpreter's own way out would take many times longer than most scripts.
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        os._exit(script.shut_down(status, script.forget_local_modules))


def resident_file_bytes() -> int:
    """A child starts with none of these pages, though a fresh process would have touched them."""
    with open("/proc/self/statm", "rb") as figures:
        return int(figures.read().split()[2]) * mmap.PAGESIZE


def way_to_adopt_orphans() -> Callable[[], object]:
    try:
        import ctypes

        prctl = ctypes.CDLL(None).prctl
    except (ImportError, OSError, AttributeError):
        return lambda: None
    return lambda: prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
