"""The server's side of the memory that it shares with gainsay, as `c/channel.h` describes it."""

from __future__ import annotations

import mmap
import os
from _struct import Struct
from posix import utime  # a call through `os` ends rewinding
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
REQUEST, REPLY = Struct("4Q"), Struct("5Q")
OBJECTION = 256
COUNT, DONE, STARTED_AT, WORKER, OUTPUT_LIMIT, MEMORY_LIMIT, TIME_LIMIT, STOP_AT = range(8)
NEXT_REQUEST, NEXT_REPLY, KEEPS_STDERR, PROCESSOR_TIME = 8, 9, 10, 13
EXITED, SIGNALLED, TOO_MUCH_OUTPUT, UNDECIDED = 1, 2, 3, 5


class Channel:
    def __init__(self) -> None:
        self.memory = mmap.mmap(CHANNEL_FD, SIZE)
        self.bytes = memoryview(self.memory)
        self.words = self.bytes.cast("Q")
        self.folder = os.getcwdb()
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
        _, seed, arguments_size, input_size = REQUEST.unpack_from(self.memory, request)
        start = request + REQUEST.size + arguments_size
        arguments = self.memory[start - arguments_size : start]
        os.pwrite(STDIN, self.bytes[start : start + input_size], 0)
        os.ftruncate(STDIN, input_size)
        os.lseek(STDIN, 0, os.SEEK_SET)
        words[NEXT_REQUEST] = (start + input_size + 7) & ~7
        words[words[NEXT_REPLY] // 8 + 3] = 0
        words[STARTED_AT] = monotonic_ns()
        return os.fsdecode(arguments).split("\0")[:-1] if arguments else [], seed

    def can_take_back(self) -> bool:
        """Whether the running call has left nothing but its standard output."""
        return not self.has_files() and not os.fstat(STDERR).st_size

    def take_back(self, request: int) -> None:
        """Makes the running call, which was at this offset, the next one again."""
        self.words[NEXT_REQUEST], self.words[STARTED_AT] = request, 0
        empty(STDOUT)

    def finish_call(self, ending: int, code: int, usage: struct_rusage) -> None:
        """`usage` is that of the process that ran the script, over all of its life."""
        words = self.words
        now, reply = monotonic_ns(), words[NEXT_REPLY]
        start = reply + REPLY.size
        size = os.lseek(STDOUT, 0, os.SEEK_END)
        output = os.pread(STDOUT, min(size, SIZE - start), 0)
        taken = len(output)
        self.bytes[start : start + taken] = output
        empty(STDOUT)
        if size > words[OUTPUT_LIMIT]:
            ending = TOO_MUCH_OUTPUT
        elif taken < size or usage.ru_maxrss << 10 > words[MEMORY_LIMIT]:
            ending = UNDECIDED

        elapsed = now - words[STARTED_AT]
        total = int((usage.ru_utime + usage.ru_stime) * 1e9)
        used, words[PROCESSOR_TIME] = max(total - words[PROCESSOR_TIME], 0), total
        REPLY.pack_into(self.memory, reply, ending, code, elapsed, taken, used)
        words[NEXT_REPLY] = (start + taken + 7) & ~7
        if (
            now >= words[STOP_AT]
            or ending > SIGNALLED
            or elapsed > words[TIME_LIMIT]
            or start + taken > SIZE // 4 * 3
            or self.has_objection()
            or self.has_files()  # gainsay empties the folder between batches
        ):
            words[COUNT] = words[DONE] + 1
        # In this order, so that gainsay never charges this execution's time to the next.
        words[STARTED_AT] = 0
        words[DONE] += 1

    def has_files(self) -> bool:
        """An empty folder is dated 1970 until it changes, which is quicker to see than a list."""
        if os.stat(self.folder).st_mtime == 0:
            return False
        if os.listdir(self.folder):
            return True
        utime(self.folder, (0, 0))
        return False


def empty(stream: int) -> None:
    os.ftruncate(stream, 0)
    os.lseek(stream, 0, os.SEEK_SET)
