"""Gives each execution standard streams like those that the interpreter started with."""

from __future__ import annotations

import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Streams:
    def __init__(self) -> None:
        self.open_in, self.open_out, self.open_error = map(opener, ("stdin", "stdout", "stderr"))
        self.error = self.open_error()
        self.error_as_new = settings(self.error)

    def install(self) -> None:
        # Few scripts touch this one, and making a stream takes as long as a small script does.
        if settings(self.error) != self.error_as_new:
            self.error = self.open_error()
        system = vars(sys)
        system["stdin"] = system["__stdin__"] = self.open_in()
        system["stdout"] = system["__stdout__"] = self.open_out()
        system["stderr"] = system["__stderr__"] = self.error


def opener(name: str) -> Callable[[], io.TextIOWrapper]:
    model = vars(sys)[name]
    number, mode, label, buffer_type = model.fileno(), model.mode, model.name, type(model.buffer)
    buffer_size = model.buffer.__sizeof__() - buffer_type.__basicsize__
    text = model.encoding, model.errors, "\n", model.line_buffering, model.write_through

    def open_stream() -> io.TextIOWrapper:
        raw = io.FileIO(number, mode, False)
        raw.name = label
        buffer = raw if buffer_type is io.FileIO else buffer_type(raw, buffer_size)
        stream = io.TextIOWrapper(buffer, *text)
        vars(stream)["mode"] = mode
        return stream

    return open_stream


def settings(stream: io.TextIOWrapper) -> object:
    """`None` for one that is closed or detached."""
    try:
        stream.fileno()
    except Exception:
        return None
    attributes = vars(stream).copy(), vars(stream.buffer).copy()
    return attributes, stream.encoding, stream.errors, stream.line_buffering, stream.write_through
