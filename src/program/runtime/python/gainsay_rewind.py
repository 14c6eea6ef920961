"""Forks a child that executes call after call, until it retires, and then another."""

from __future__ import annotations

import os
import resource

from gainsay_channel import EXITED, MEMORY_LIMIT, UNDECIDED, Channel
from gainsay_script import RESTORABLE, Script
from gainsay_state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# A child retires after this many executions, or this much growth, in case anything piles up.
MOST_EXECUTIONS = 50_000
MOST_GROWTH_KILOBYTES = 64 << 10


def serve(script: Script) -> NoReturn:
    channel = Channel()
    unknown = sorted(script.imports - RESTORABLE)
    if unknown:
        channel.object(f"it imports {unknown[0]}, whose state cannot be restored")
    script.prepare_to_serve(channel.keeps_stderr())
    while not channel.has_objection():
        channel.await_call()
        ending, code, usage = channel.run_child(lambda: rewind(script, channel))
        if channel.is_running():
            channel.finish_call(ending, code, usage)
        elif (ending, code) != (EXITED, 0):
            channel.object(f"its state could not be restored (its server ended with {code})")
    os._exit(0)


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
