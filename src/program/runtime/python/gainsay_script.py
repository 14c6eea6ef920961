"""Runs a script as the interpreter would, from code that is compiled once."""

from __future__ import annotations

import atexit
import builtins
import gc
import os
import sys
from _frozen_importlib_external import SourceFileLoader
from _weakref import ref
from types import CodeType, ModuleType

from gainsay_inspect import compile_file, follow_imports
from gainsay_recursion import RecursionLimit, as_new

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from gainsay_choices import Choices
    from gainsay_entropy import Entropy

# Modules whose state `gainsay_state` can restore.
RESTORABLE = frozenset(
    """__future__ abc argparse array atexit base64 binascii bisect builtins cmath collections
    contextlib copy dataclasses datetime decimal enum fractions functools gc graphlib hashlib heapq
    io itertools json math numbers operator os pathlib pprint queue random re secrets
    sortedcontainers statistics string struct sys textwrap threading time traceback types
    typing""".split()
)
# The script may close its standard streams, and we still need them.
STREAM_COPIES = (204, 205, 206)


class Script:
    def __init__(self, path: str, entropy: Entropy | None, choices: Choices | None) -> None:
        self.path, self.entropy, self.choices = path, entropy, choices
        code = compile_file(path)
        self.code = as_new(code)
        self.local_files, self.imports = follow_imports(path, code)
        self.our_main = sys.modules["__main__"]  # kept alive, as a script takes its place
        self.main_facts = {"__file__": path, "__builtins__": builtins, "__cached__": None}
        self.witness: ref[SourceFileLoader] | None = None
        self.ran_out_of_memory = False
        for stream, copy in enumerate(STREAM_COPIES):
            os.dup2(stream, copy, inheritable=False)

        sys.argv = [path]
        sys.path[0] = os.path.dirname(os.path.realpath(path))
        self.folder = os.path.join(sys.path[0], "")
        # The user's `array.py` comes before the library's, if only we have imported that.
        ours = sys.modules.keys() - self.our_main.MODULES_AT_START
        for name in ours & {os.path.basename(file)[:-3] for file in self.local_files}:
            del sys.modules[name]
        self.preload()
        self.library_modules = set(sys.modules)
        self.recursion_limit = RecursionLimit()

    def preload(self) -> None:
        names = sorted(self.imports & RESTORABLE)
        if self.entropy and "numpy" in self.imports:
            names.append("numpy.random")  # so that it is there to be seeded
        for name in names:
            try:
                __import__(name)
            except ImportError:
                continue  # the script meets the same error, and may expect it
        if self.entropy and "datetime" in names:
            self.entropy.take_over_datetime()

    def prepare_to_serve(self, keeps_stderr: bool) -> None:
        sys.excepthook = name_exception if keeps_stderr else lambda *_: None
        if self.local_files:
            cache_compiled_modules(self.local_files)
        freeze_objects()

    def run(self, arguments: list[str], seed: int) -> int:
        """Runs the script's body, and gives its exit status."""
        if self.entropy:
            self.entropy.reseed(seed)
        if self.choices:
            self.choices.load()
        sys.argv = [self.path, *arguments]
        try:
            self.recursion_limit.execute(self.code(), self.new_main())
        except SystemExit as request:
            if request.code is None or isinstance(request.code, int):
                return (request.code or 0) & 0xFF
            print(request.code, file=sys.stderr)
            return 1
        except BaseException as error:
            self.ran_out_of_memory = isinstance(error, MemoryError)
            trace = error.__traceback__
            for _ in ("run", "execute"):
                trace = trace and trace.tb_next
            sys.excepthook(type(error), error.with_traceback(trace), trace)
            return 1
        return 0

    def leave_as_usual(self, status: int) -> NoReturn:
        """Lets the interpreter shut down, unless we have something to write after that."""
        if self.choices:
            os._exit(self.shut_down(status, self.forget_local_modules))
        sys.exit(status)

    def is_local(self, name: str) -> bool:
        """Whether a loaded module is one of those beside the script."""
        facts = getattr(sys.modules[name], "__dict__", {})
        place = facts.get("__file__") or next(iter(facts.get("__path__") or ()), "")
        return self.is_beside(name, str(place))

    def is_beside(self, module: str, place: str) -> bool:
        return place.startswith(self.folder + module.partition(".")[0])

    def forget_local_modules(self) -> None:
        for name in list(filter(self.is_local, sys.modules.keys() - self.library_modules)):
            del sys.modules[name]

    def new_main(self) -> dict[str, Any]:
        loader = SourceFileLoader("__main__", self.path)
        self.witness = ref(loader)
        module = sys.modules["__main__"] = ModuleType("__main__")
        namespace = vars(module)
        namespace.update(self.main_facts, __loader__=loader, __annotations__={})
        return namespace

    def shut_down(self, status: int, forget_modules: Callable[[], None]) -> int:
        """Does what the interpreter does when a script ends, in its order, and stays alive."""
        if "threading" in sys.modules:
            join_threads(sys.modules["threading"])
        atexit._run_exitfuncs()
        if not flush(vars(sys).get("stdout")):
            status = 120
        flush(sys.__stderr__)
        sys.stdout = sys.__stdout__
        sys.modules["__main__"] = self.our_main
        forget_modules()
        self.release()
        return status

    def release(self) -> None:
        """Destroys the script's objects, which may still have output to write."""
        gc.collect()
        survivor = self.witness and self.witness()
        if survivor:
            # A cache in the library, or a hook, still refers to the script's globals.
            for holder in gc.get_referrers(survivor):
                if isinstance(holder, dict) and holder.get("__loader__") is survivor:
                    holder.clear()
            gc.collect()
        flush(sys.__stdout__)
        if self.choices:
            self.choices.report(STREAM_COPIES[1])


def name_exception(kind: type[BaseException], *_: object) -> None:
    """The end of a traceback. A whole one is slow, and may import modules."""
    os.write(STREAM_COPIES[2], f'\n  File "?", line 0\n{kind.__name__}\n'.encode())


def freeze_objects() -> None:
    """From now on, a collection looks only at newer objects: the script's."""
    if hasattr(gc, "freeze"):
        gc.collect()
        gc.freeze()


def flush(stream: Any) -> bool:
    try:
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()
    except Exception:
        return False
    return True


def join_threads(threading: ModuleType) -> None:
    ours = threading.main_thread()
    while True:
        waited = [it for it in threading.enumerate() if it is not ours and not it.daemon]
        if not waited:
            return
        for thread in waited:
            thread.join()


def cache_compiled_modules(files: list[str]) -> None:
    """The modules beside the script are imported afresh each time, but compiled only once."""
    compiled: dict[str, Callable[[], CodeType]] = {}
    get_code = SourceFileLoader.get_code

    def get_cached_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        code = compiled.get(str(loader.path))
        return code() if code else get_code(loader, name)

    for file in files:
        try:
            compiled[os.path.realpath(file)] = as_new(compile_file(file))
        except (SyntaxError, ValueError, OSError):
            continue  # the script reports this itself, if it does import the file
    setattr(SourceFileLoader, "get_code", get_cached_code)
