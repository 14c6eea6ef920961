"""Makes the clock and entropy that a generator sees derive from its case seed."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MASK = (1 << 64) - 1
SECOND = 10**9


class Entropy:
    def __init__(self) -> None:
        import random

        self.state = self.nanoseconds = self.process_id = 0
        # Gets a call with the same effect as each use, and whether it reads just a time or an id.
        self.on_use: Callable[[Callable[[], object], bool], None] = lambda *_: None
        seed_as_usual = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None:
                self.on_use(generator.seed, False)
            seed_as_usual(generator, self.draw() if a is None else a, version)

        setattr(random.Random, "seed", seed)
        self.shared = vars(random)["_inst"]
        vars(random).update(seed=self.shared.seed, _urandom=self.urandom)
        vars(os).update(urandom=self.urandom, getpid=self.getpid)
        for clock in ("time", "monotonic", "perf_counter", "process_time"):
            vars(time).update({clock: self.seconds, clock + "_ns": self.ticks})

    def take_over_datetime(self) -> None:
        """`datetime.now` asks the system directly, and its class cannot be changed."""
        import datetime

        seconds = self.seconds

        class SeededDatetime(datetime.datetime):
            @classmethod
            def now(cls, tz: datetime.tzinfo | None = None) -> SeededDatetime:
                return cls.fromtimestamp(seconds(), tz)

            @classmethod
            def utcnow(cls) -> SeededDatetime:
                return cls.now(datetime.timezone.utc).replace(tzinfo=None)

        vars(datetime).update(datetime=SeededDatetime)

    def reseed(self, seed: int) -> None:
        self.state = seed
        self.nanoseconds = SECOND * SECOND + self.draw() % (SECOND * SECOND)
        self.process_id = 2 + self.draw() % 4_000_000
        self.shared.seed()
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(self.draw() >> 32)

    def draw(self) -> int:
        """SplitMix64."""
        bits = self.state = (self.state + 0x9E3779B97F4A7C15) & MASK
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
        return bits ^ bits >> 31

    def ticks(self) -> int:
        """Time passes at each look, so that a loop that waits for it ends."""
        self.on_use(self.ticks, True)
        self.nanoseconds += 10_000 + self.draw() % 10_000
        return self.nanoseconds

    def seconds(self) -> float:
        return self.ticks() / SECOND

    def getpid(self) -> int:
        self.on_use(self.getpid, True)
        return self.process_id

    def urandom(self, size: int) -> bytes:
        self.on_use(lambda: self.urandom(size), False)
        words = [self.draw().to_bytes(8, "little") for _ in range(0, size, 8)]
        return b"".join(words)[:size]
