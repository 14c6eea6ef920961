"""Forks a child for each call. A child that rewinds executes call after call, until it retires."""

from __future__ import annotations

import gc
import os
import resource
import sys

from gainsay_channel import (
    EXITED,
    KEEPS_STDERR,
    MEMORY_LIMIT,
    PROCESSOR_TIME,
    SIGNALLED,
    UNDECIDED,
    WORKER,
    Channel,
)
from gainsay_script import RESTORABLE, STREAM_COPIES, Script, cache_compiled_modules
from gainsay_state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# A child retires after this many executions, or this much growth, in case anything piles up.
MOST_EXECUTIONS = 50_000
MOST_GROWTH_KILOBYTES = 64 << 10
PR_SET_CHILD_SUBREAPER = 36


def serve(script: Script, rewinds: bool) -> NoReturn:
    channel = Channel()
    unknown = sorted(script.imports - RESTORABLE)
    if rewinds and unknown:
        channel.object(f"it imports {unknown[0]}, whose state cannot be restored")
        os._exit(0)
    sys.excepthook = name_exception if channel.words[KEEPS_STDERR] else lambda *_: None
    if script.local_files:
        cache_compiled_modules(script.local_files)
    adopts_orphans = not rewinds and adopt_orphans()
    if hasattr(gc, "freeze"):
        gc.collect()
        gc.freeze()  # so that a collection looks only at the script's objects

    while True:
        channel.await_call()
        channel.words[PROCESSOR_TIME] = 0
        child = os.fork()
        if child == 0 and rewinds and not channel.has_objection():
            rewind(script, channel)
        if child == 0:
            run_once(script, channel)
        await_child(channel, child)
        if adopts_orphans and has_children():
            os._exit(0)  # they could write into the next output, so have the group killed


def name_exception(kind: type[BaseException], *_: object) -> None:
    """The end of a traceback. A whole one is slow, and may import modules."""
    os.write(STREAM_COPIES[2], f'\n  File "?", line 0\n{kind.__name__}\n'.encode())


def run_once(script: Script, channel: Channel) -> NoReturn:
    call = channel.begin_call()
    script.open_streams()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()  # `random` does this by itself after a fork
    status = script.run(*call)
    if script.ran_out_of_memory:
        os.abort()  # which asks gainsay to decide in a fresh process
    if not hasattr(gc, "freeze"):
        script.leave_as_usual(status)
    # The interpreter's own way out would take many times longer than most scripts.
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    os._exit(script.shut_down(status, script.forget_local_modules))


def await_child(channel: Channel, child: int) -> None:
    channel.words[WORKER] = child
    _, status, usage = os.wait4(child, 0)
    if not channel.is_running():
        if status != 0:
            channel.object(f"its state could not be restored (wait status {status})")
    elif os.WIFSIGNALED(status):
        channel.finish_call(SIGNALLED, os.WTERMSIG(status), usage)
    else:
        channel.finish_call(EXITED, os.WEXITSTATUS(status), usage)


def adopt_orphans() -> bool:
    try:
        import ctypes

        return bool(ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0)
    except (ImportError, OSError, AttributeError):
        return False


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def rewind(script: Script, channel: Channel) -> NoReturn:
    leave, get_usage = os._exit, resource.getrusage
    try:
        state = State(script, channel.object)
        most_kilobytes = get_usage(resource.RUSAGE_SELF).ru_maxrss + MOST_GROWTH_KILOBYTES
        for _ in range(MOST_EXECUTIONS):
            channel.await_call()
            call = channel.begin_call()
            state.prepare()
            status = script.shut_down(script.run(*call), state.restore_modules)
            state.restore()
            usage = get_usage(resource.RUSAGE_SELF)
            peak = usage.ru_maxrss
            # What the script did may have made this execution itself differ from a fresh one.
            is_in_doubt = script.ran_out_of_memory or channel.has_objection()
            channel.finish_call(UNDECIDED if is_in_doubt else EXITED, status, usage)
            if is_in_doubt or peak > min(most_kilobytes, channel.words[MEMORY_LIMIT] >> 10):
                break
    except BaseException as error:
        channel.object(f"its state could not be restored ({error!r})")
        if channel.is_running():
            channel.finish_call(UNDECIDED, 0, get_usage(resource.RUSAGE_SELF))
    finally:
        leave(0)
