"""Has a fork server import each module once, for all of its children.

A child that comes to a new import leaves a wish and ends. The server makes the import, hides the
modules that it brought, and forks again for the same call. From then on that import only uncovers
them, so no script sees a module before it asks for it.
"""

from __future__ import annotations

import _frozen_importlib as machinery
import marshal
import mmap
import os
import sys
from posix import getpid  # a generator's `os.getpid` derives from its seed

from gainsay_trial import (
    NUMPY_RANDOM,
    RandomStates,
    Trial,
    environment,
    has_children,
    refuse,
    set_variables,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from typing import Any

    from gainsay_script import Script
    from gainsay_trial import Context

STANDARD_LIBRARY = os.path.dirname(os.__file__)


class Note:
    """A value that is shared with the processes that are forked later."""

    def __init__(self, value: Any) -> None:
        self.memory = mmap.mmap(-1, 8 << 20)
        self.set(value)

    def get(self) -> Any:
        return marshal.loads(self.memory)

    def set(self, value: Any) -> None:
        data = marshal.dumps(value)
        self.memory[: len(data)] = data


class Bundle:
    """The modules that one import brought, and what else it did."""

    def __init__(self, name: str, context: Context) -> None:
        self.name, self.context = name, context
        self.modules: dict[str, Any] = {}
        self.origins: dict[str, str | None] = {}
        # Where importing bound a module in a package that is not of this bundle.
        self.bindings: list[tuple[dict[str, Any], str, Any]] = []
        # In order: the earlier bundles that it used, and its uses of the clock and entropy.
        self.effects: list[Need | Callable[[], object]] = []
        self.variables: dict[bytes, bytes | None] = {}
        self.nanoseconds = 0

    def hold(self, names: set[str]) -> None:
        modules = {name: module for name, module in sys.modules.items() if name in names}
        # A child copies each page on which it counts a reference, and new names lie close together.
        self.modules = dict(zip("/".join(modules).split("/"), modules.values()))
        for name, module in self.modules.items():
            package, _, last = name.rpartition(".")
            namespace = getattr(sys.modules.get(package), "__dict__", {})
            if package not in names and namespace.get(last) is module:
                self.bindings.append((namespace, last, module))

    def uncover(self) -> None:
        sys.modules.update(self.modules)
        for namespace, name, module in self.bindings:
            namespace[name] = module
        set_variables(self.variables)

    def hide(self) -> None:
        for name in self.modules:
            sys.modules.pop(name, None)
        for namespace, name, _ in self.bindings:
            namespace.pop(name, None)


class Need:
    """One import's use of a module that an earlier one brought."""

    def __init__(self, bundle: Bundle, name: str) -> None:
        self.bundle, self.name = bundle, name


class Imports:
    def __init__(self, script: Script) -> None:
        self.script = script
        # The name and context of the import that a child has asked for, until it has been made.
        self.wish = Note(None)
        # What the imports of this execution would have taken in a fresh process.
        self.nanoseconds_saved = Note(0)
        # These do more than a bundle can repeat, so each child imports them for itself.
        self.refused: set[str] = set()
        self.bundles: dict[str, Bundle] = {}
        self.uncovered: set[Bundle] = set()
        self.random_states = RandomStates()
        # The bundle that the server is making, and the modules whose code is running for it.
        self.making: Bundle | None = None
        self.loading: list[ModuleSpec] = []
        # The process that runs the script, and whether it may end itself to make a wish.
        self.child, self.may_wish = 0, False
        self.load_as_usual: Callable[[ModuleSpec], Any] = vars(machinery)["_load_unlocked"]
        vars(machinery)["_load_unlocked"] = self.load
        if script.entropy:
            script.entropy.on_use = self.note_entropy

    def begin_execution(self, may_wish: bool) -> None:
        self.child, self.may_wish = getpid(), may_wish

    def load(self, spec: ModuleSpec) -> Any:
        """Takes the place of the step that runs a module's code, once the module is found."""
        name, bundle = spec.name, self.bundles.get(spec.name)
        is_sharable = self.is_sharable(spec)
        if bundle and bundle not in self.uncovered and is_sharable:
            return self.take(bundle, spec)
        if self.making:
            return self.load_into(self.making, spec) if is_sharable else refuse()
        may_wish = self.may_wish and getpid() == self.child
        if is_sharable and not bundle and may_wish and not has_children():
            self.wish.set((name, context()))
            os._exit(0)
        return self.load_as_usual(spec)

    def is_sharable(self, spec: ModuleSpec) -> bool:
        place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
        is_refused = any(f"{spec.name}.".startswith(f"{name}.") for name in self.refused)
        return not is_refused and not self.script.is_beside(spec.name, place)

    def take(self, bundle: Bundle, spec: ModuleSpec) -> Any:
        name = spec.name
        if self.making:
            self.making.effects.append(Need(bundle, name))
        elif bundle.context != context() or bundle.origins.get(name, spec.origin) != spec.origin:
            os.abort()  # which asks gainsay to decide in a fresh process
        self.uncover(bundle, name)
        return bundle.modules[name]

    def uncover(self, bundle: Bundle, wanted: str) -> None:
        if bundle in self.uncovered:
            return
        self.uncovered.add(bundle)
        self.nanoseconds_saved.set(self.nanoseconds_saved.get() + bundle.nanoseconds)
        bundle.uncover()
        entropy = self.script.entropy
        state = entropy and entropy.state
        for effect in bundle.effects:
            if isinstance(effect, Need):
                self.uncover(effect.bundle, effect.name)
            elif self.child:
                effect()
        if entropy and entropy.state != state and wanted != bundle.name:
            os.abort()  # that module alone may have drawn less

    def grant_wish(self, memory_limit: int) -> None:
        """Ends this process, with the wish still there, if the import cannot be shared."""
        name, wished_context = self.wish.get()
        bundle = self.making = Bundle(name, wished_context)
        known = set(sys.modules)
        self.random_states.take_as_they_are()
        trial = Trial(name, wished_context, memory_limit)
        bundle.hold(sys.modules.keys() - known - self.bundles.keys())
        if name not in bundle.modules or not self.random_states.are_unchanged():
            refuse()
        bundle.nanoseconds, bundle.variables = trial.nanoseconds, trial.variables
        self.bundles.update(dict.fromkeys(bundle.modules, bundle))
        self.script.library_modules.update(bundle.modules)
        for visible in (bundle, *self.uncovered):
            visible.hide()
        self.uncovered.clear()
        self.making = None
        self.wish.set(None)

    def load_into(self, bundle: Bundle, spec: ModuleSpec) -> Any:
        bundle.origins[spec.name] = spec.origin
        self.loading.append(spec)
        try:
            module = self.load_as_usual(spec)
        finally:
            self.loading.pop()
        self.random_states.offer(spec.name, module)
        if spec.name == NUMPY_RANDOM:  # `random` seeds itself anew after a fork
            bundle.effects.append(lambda: self.seed_numpy(module))
        return module

    def seed_numpy(self, module: Any) -> None:
        """A number is the quickest seed, but a generator must draw what the import did."""
        module.seed(None if self.script.entropy else int.from_bytes(os.urandom(4), "big"))

    def note_entropy(self, use_again: Callable[[], object], is_time_or_id: bool) -> None:
        """A generator's module has looked at the clock or entropy, which each seed must change."""
        if not self.making or not self.loading:
            return
        spec = self.loading[-1]
        is_installed = "-packages" in (spec.origin or "")
        is_standard = not is_installed and (spec.origin or "").startswith(STANDARD_LIBRARY)
        # These only keep a record, as `logging` does of its start. Others may make a seed of it.
        if is_standard or (is_installed and is_time_or_id):
            self.making.effects.append(use_again)
        elif not spec.name.startswith("numpy.random"):
            refuse()


def context() -> Context:
    return environment(), [entry for entry in sys.path if type(entry) is str]
