"""Records a generator's calls to `random`, and steers them.

Every draw is a number from 0 to some maximum, made at a site: a place in the generator's code.
Standard input holds pairs of 64-bit words, a site and a value, and each site takes its own values
in order. So a change at one site shifts nothing at another. A site that runs out draws as usual.
After the generator's output come the site, value and maximum of each draw, and then their count.
"""

from __future__ import annotations

import os
import sys
from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

FLOAT_STEPS = 1 << 53
# A helper such as `def between(a, b)` is a different site for each of its callers.
CALLERS_IN_A_SITE = 3


class Choices:
    def __init__(self) -> None:
        import random

        self.queues: dict[int, list[int]] = {}
        self.record = array("Q")
        self.is_drawing = False
        self.library = (random.__file__, os.path.dirname(__file__))
        below = vars(random.Random)["_randbelow"]
        fraction, bits = random.Random.random, random.Random.getrandbits

        def steered_below(generator: random.Random, bound: int) -> int:
            return self.choose(bound, lambda: below(generator, bound))

        def steered_fraction(generator: random.Random) -> float:
            step = self.choose(FLOAT_STEPS, lambda: int(fraction(generator) * FLOAT_STEPS))
            return step / FLOAT_STEPS

        def steered_bits(generator: random.Random, count: int) -> int:
            return self.choose(1 << count, lambda: bits(generator, count))

        setattr(random.Random, "_randbelow", steered_below)
        setattr(random.Random, "random", steered_fraction)
        setattr(random.Random, "getrandbits", steered_bits)
        shared = vars(random)["_inst"]
        vars(random).update(random=shared.random, getrandbits=shared.getrandbits)

    def load(self) -> None:
        words = array("Q", os.pread(0, os.fstat(0).st_size, 0))
        os.ftruncate(0, 0)
        self.queues = {}
        self.record = array("Q")
        for site, value in zip(words[-2::-2], words[::-2]):
            self.queues.setdefault(site, []).append(value)

    def report(self, descriptor: int) -> None:
        self.record.append(len(self.record) // 3)
        os.lseek(descriptor, 0, os.SEEK_END)
        os.write(descriptor, self.record.tobytes())

    def choose(self, bound: int, draw: Callable[[], int]) -> int:
        if self.is_drawing or not 0 < bound <= 1 << 64:
            return draw()
        site = self.site()
        queue = self.queues.get(site)
        if queue:
            value = min(queue.pop(), bound - 1)
        else:
            self.is_drawing = True  # one kind of draw may be made of others
            value = draw()
            self.is_drawing = False
        self.record.extend((site, value, bound - 1))
        return value

    def site(self) -> int:
        site = callers = 0
        frame: FrameType | None = sys._getframe(3)
        while frame and callers < CALLERS_IN_A_SITE:
            code = frame.f_code
            if not code.co_filename.startswith(self.library):
                site = (site * 1_000_003 + code.co_firstlineno * 65_537 + frame.f_lasti) % (1 << 61)
                callers += 1
            frame = frame.f_back
        return site
