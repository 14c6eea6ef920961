"""Lets a script recurse exactly as deeply as it could in an interpreter of its own."""

from __future__ import annotations

import builtins
import marshal
import sys
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

PROBE = compile(
    "def descend():\n global depth\n depth += 1\n descend()\ndepth = 1\ndescend()", "probe", "exec"
)
PROBE_LIMIT = 40
set_real_limit = sys.setrecursionlimit


class RecursionLimit:
    """The real limit is higher by our own frames, which must not count against the script."""

    def __init__(self) -> None:
        self.usual = self.limit = sys.getrecursionlimit()
        self.our_depth: int | None = None
        vars(sys).update(setrecursionlimit=self.set, getrecursionlimit=lambda: self.limit)
        if "threading" in sys.modules:
            self.deepen_threads(sys.modules["threading"].Thread)

    def set(self, limit: int) -> None:
        is_ordinary = 1 < limit < 1 << 30
        set_real_limit(limit + (self.our_depth or 0) if is_ordinary else limit)
        self.limit = limit

    def execute(self, code: CodeType, namespace: dict[str, Any]) -> None:
        # Python 3.11 stops counting a plain call of `exec` as a frame once it has made a few.
        if self.our_depth is None:
            probe: dict[str, Any] = {}
            set_real_limit(PROBE_LIMIT)
            try:
                exec(*(PROBE, probe))
            except RecursionError:
                self.our_depth = PROBE_LIMIT - probe["depth"]
        self.set(self.usual)
        exec(*(code, namespace))

    def deepen_threads(self, thread_class: Any) -> None:
        """A new thread has the same limit, so it needs as many frames of ours."""
        start = getattr(thread_class, "_bootstrap_inner", None)

        def descend(thread: Any, depth: int = 1) -> None:
            if depth < (self.our_depth or 0):
                descend(thread, depth + 1)
            elif start:
                start(thread)

        thread_class._bootstrap_inner = descend


def as_new(code: CodeType) -> Callable[[], CodeType]:
    """Gives the code for each execution.

    In Python 3.11, calling a builtin takes a frame only until that call has been made a few times.
    So code that may reach the limit is copied, which forgets the earlier executions.
    """
    if sys.version_info[:2] != (3, 11) or not may_recurse(code):
        return lambda: code
    saved = marshal.dumps(code)
    load: Callable[[bytes], CodeType] = marshal.loads
    return lambda: load(saved)


def may_recurse(module: CodeType) -> bool:
    """Whether some function leads back to itself, going by the names that each one mentions."""
    mentions: dict[str, set[str]] = {}
    pending = [module]
    while pending:
        code = pending.pop()
        inner = [it for it in code.co_consts if isinstance(it, CodeType)]
        pending += inner
        names = {*code.co_names, *code.co_freevars}
        # A lambda may have been given any name.
        if code.co_name == "<lambda>" and names - vars(builtins).keys():
            return True
        mentions.setdefault(code.co_name, set()).update(names, (it.co_name for it in inner))
    while True:
        leaves = [name for name, others in mentions.items() if others.isdisjoint(mentions)]
        if not leaves:
            return bool(mentions)
        for name in leaves:
            del mentions[name]
