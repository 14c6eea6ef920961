"""The server's side of the memory that it shares with gainsay, as `c/channel.h` describes it."""

from __future__ import annotations

import mmap
import os
from time import monotonic_ns

from gainsay_script import STREAM_COPIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from resource import struct_rusage
    from typing import NoReturn

WAKE_FD, WOKEN_FD, CHANNEL_FD = 200, 201, 202
STDIN, STDOUT, STDERR = STREAM_COPIES
SIZE = 32 << 20
HEAD, REPLY_HEAD = 32, 40
OBJECTION = 256
COUNT, DONE, STARTED_AT, WORKER, OUTPUT_LIMIT, MEMORY_LIMIT, TIME_LIMIT, STOP_AT = range(8)
NEXT_REQUEST, NEXT_REPLY, KEEPS_STDERR, PROCESSOR_TIME = 8, 9, 10, 13
EXITED, SIGNALLED, TOO_MUCH_OUTPUT, UNDECIDED = 1, 2, 3, 5


class Channel:
    def __init__(self) -> None:
        self.memory = mmap.mmap(CHANNEL_FD, SIZE)
        self.words = memoryview(self.memory).cast("Q")
        self.folder = os.getcwd()
        for descriptor in (WAKE_FD, WOKEN_FD, CHANNEL_FD):
            os.set_inheritable(descriptor, False)

    def object(self, why: str) -> None:
        text = why.encode(errors="replace")[:255] + b"\0"
        self.memory[OBJECTION : OBJECTION + len(text)] = text

    def has_objection(self) -> bool:
        return self.memory[OBJECTION] != 0

    def is_running(self) -> bool:
        return self.words[STARTED_AT] != 0

    def keeps_stderr(self) -> bool:
        return self.words[KEEPS_STDERR] != 0

    def run_child(self, work: Callable[[], NoReturn]) -> tuple[int, int, struct_rusage]:
        """Gives the child's ending, its status or signal, and what it used."""
        self.words[PROCESSOR_TIME] = 0
        child = self.words[WORKER] = os.fork() or work()
        _, status, usage = os.wait4(child, 0)
        if os.WIFSIGNALED(status):
            return SIGNALLED, os.WTERMSIG(status), usage
        return EXITED, os.WEXITSTATUS(status), usage

    def await_call(self) -> None:
        if self.words[DONE] >= self.words[COUNT]:
            os.write(WOKEN_FD, b"\0")
            if not os.read(WAKE_FD, 1):
                os._exit(0)

    def begin_call(self) -> tuple[list[str], int]:
        """Fills standard input, starts the clock, and gives the arguments and the seed."""
        words = self.words
        request = words[NEXT_REQUEST]
        _, seed, arguments_size, input_size = words[request // 8 : request // 8 + 4]
        start = request + HEAD + arguments_size
        arguments = os.fsdecode(self.memory[request + HEAD : start]).split("\0")[:-1]
        os.pwrite(STDIN, self.memory[start : start + input_size], 0)
        os.ftruncate(STDIN, input_size)
        os.lseek(STDIN, 0, os.SEEK_SET)
        words[NEXT_REQUEST] = (start + input_size + 7) & ~7
        words[words[NEXT_REPLY] // 8 + 3] = 0
        words[STARTED_AT] = monotonic_ns()
        return arguments, seed

    def can_take_back(self) -> bool:
        """Whether the running call has left nothing but its standard output."""
        return not os.listdir(self.folder) and not os.fstat(STDERR).st_size

    def take_back(self, request: int) -> None:
        """Makes the running call, which was at this offset, the next one again."""
        self.words[NEXT_REQUEST], self.words[STARTED_AT] = request, 0
        empty(STDOUT)

    def finish_call(self, ending: int, code: int, usage: struct_rusage) -> None:
        """`usage` is that of the process that ran the script, over all of its life."""
        words = self.words
        now, reply = monotonic_ns(), words[NEXT_REPLY]
        size = os.lseek(STDOUT, 0, os.SEEK_END)
        output = os.pread(STDOUT, min(size, SIZE - reply - REPLY_HEAD), 0)
        empty(STDOUT)
        if len(output) < size or usage.ru_maxrss * 1024 > words[MEMORY_LIMIT]:
            ending = UNDECIDED
        if size > words[OUTPUT_LIMIT]:
            ending = TOO_MUCH_OUTPUT

        elapsed = now - words[STARTED_AT]
        total = int((usage.ru_utime + usage.ru_stime) * 1e9)
        used, words[PROCESSOR_TIME] = max(total - words[PROCESSOR_TIME], 0), total
        for index, word in enumerate((ending, code, elapsed, len(output), used), reply // 8):
            words[index] = word
        start = reply + REPLY_HEAD
        self.memory[start : start + len(output)] = output
        words[NEXT_REPLY] = (start + len(output) + 7) & ~7
        if (
            now >= words[STOP_AT]
            or ending > SIGNALLED
            or elapsed > words[TIME_LIMIT]
            or words[NEXT_REPLY] > SIZE // 4 * 3
            or self.has_objection()
            or os.listdir(self.folder)  # gainsay empties it between batches
        ):
            words[COUNT] = words[DONE] + 1
        # In this order, so that gainsay never charges this execution's time to the next.
        words[STARTED_AT] = 0
        words[DONE] += 1


def empty(stream: int) -> None:
    os.ftruncate(stream, 0)
    os.lseek(stream, 0, os.SEEK_SET)
