"""Keeps the accounts of one recursive `def`: is compiling it worth the time?

Loading the compiler takes a few tenths of a second. So a note on disk says whether that paid off
the last time that the same program ran.
"""

from __future__ import annotations

import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from types import CodeType
from typing import Any, NamedTuple

from clew.engine import disk_cache
from clew.recursion.imports import standard_modules

SPEEDUP = 15  # a low guess at how much faster compiled code is
WORTHY_CALL = 0.0004  # the seconds in Python that are worth handing over, with little data
PRICE = 0.3  # seconds, to load the compiler and translate
RECENT = 8  # calls, whose least overhead is taken for that of the data
HEAD_START = 0.7  # seconds
ITEM_SECONDS = 1.5e-6  # to translate and lay out one item of data
PROBE_COST = 0.00002  # seconds, to time a call
WAITS = {b"paid": 0.0, None: 0.05, b"unpaid": 2.0}  # before compiling, by the note
ALLOWANCE, MOST_CREDIT = 0.25, 1.0  # seconds that may be lost, at first and after gains
SMALL_ALLOWANCE, LOSS_RATE = 0.05, 0.08  # and after a rest, which earns them at this rate


class Settings(NamedTuple):
    """The options of `fast` and `clew run`."""

    workers: int | None = None
    progress: Callable[[Any], object] | bool | None = None


class Site:
    """All the functions that have one code."""

    def __init__(self, code: CodeType, settings: Settings) -> None:
        self.code, self.settings = code, settings
        self.note: list[Any] = []  # what names it on disk
        self.wait, self.speedup = 0.0, SPEEDUP
        self.seen = 0.0  # the seconds that it has been seen to run as Python
        self.functions = 0  # that have been armed
        self.worthy_from = math.inf  # the frames left at the deepest call that was long enough
        self.worthy_call = WORTHY_CALL
        self.overheads: deque[float] = deque(maxlen=RECENT)
        self.credit, self.gain = ALLOWANCE, 0.0
        self.rests, self.rest_ends = 0, -math.inf
        self.translations = self.calls = 0
        self.workers = 1  # the most that have been used
        self.seconds = 0.0  # in compiled code
        self.cause: str | None = None  # of the last call that Python had to make
        self.has_warned = False

    def read_note(self) -> None:
        """On the program's own thread, since the sampler's would wait for it at every file."""
        code = self.code
        self.note = ["recursion", code.co_filename, code.co_qualname, code.co_code, [*sys.argv]]
        with suppress(OSError):
            self.note.append(os.path.getmtime(code.co_filename))
        with standard_modules():
            self.wait = WAITS.get(disk_cache.recall(self.note), 0.0)

    def is_due(self) -> bool:
        return self.seen >= self.wait and time.perf_counter() >= self.rest_ends

    def can_afford(self, price: Callable[[], float]) -> bool:
        """Machine code that is slow to make waits until Python has taken as long."""
        self.wait = price() - HEAD_START - self.speedup * self.seconds
        return self.is_due()

    def can_lay_out(self, weigh: Callable[[float], int]) -> bool:
        """Likewise for data that is slow to translate. `weigh` counts items, up to a limit."""
        most = (HEAD_START + LOSS_RATE * self.seen + max(self.gain, 0)) / ITEM_SECONDS
        if is_large := weigh(most) > most:
            self.wait, self.cause = 2 * self.seen + HEAD_START, "its data is too large to copy"
        return not is_large

    def note_call(self, frames: int, seconds: float) -> None:
        """One that Python has made."""
        if seconds > self.worthy_call:
            self.worthy_from = min(self.worthy_from, frames)
        else:
            self.pay(PROBE_COST)

    def earn(self, compiled: float, overhead: float) -> None:
        self.calls, self.seconds = self.calls + 1, self.seconds + compiled
        self.gain += self.speedup * compiled
        self.overheads.append(overhead)
        if self.calls > RECENT and min(self.overheads) > 2 * self.worthy_call:
            self.worthy_from, self.worthy_call = math.inf, min(self.overheads)
        self.credit = min(self.credit + self.speedup * compiled, MOST_CREDIT)
        self.pay(overhead)

    def pay(self, seconds: float) -> None:
        """Once the credit is gone, Python runs alone until the loss is a small share."""
        self.credit, self.gain = self.credit - seconds, self.gain - seconds
        if self.credit < 0:
            self.rests += 1
            rest = (SMALL_ALLOWANCE - self.credit) / LOSS_RATE
            self.credit, self.rest_ends = SMALL_ALLOWANCE, time.perf_counter() + rest

    def leave_note(self) -> None:
        if self.translations and self.note:
            likely = self.gain + (self.speedup == SPEEDUP) * 2 * SPEEDUP * self.seconds
            disk_cache.remember(self.note, b"paid" if likely >= PRICE else b"unpaid")

    def summary(self) -> str:
        name = f"{self.code.co_qualname} ({self.code.co_filename}, line {self.code.co_firstlineno})"
        python = f"about {self.seen:.2f} s as Python"
        because = f", because {self.cause}" if self.cause and (self.rests or not self.calls) else ""
        if not self.calls:
            return f"{name}: not compiled, {python}{because or ', in calls too short to gain'}"
        workers = f"{self.workers} worker{'s' * (self.workers > 1)}"
        compiled = f"{self.calls:,} calls compiled, {self.seconds:.2f} s on {workers}"
        return f"{name}: {compiled}, {python}{because}"
