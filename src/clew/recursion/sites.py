"""Keeps the accounts of one recursive `def`: is compiling it worth the time?

Loading the compiler takes a few tenths of a second. So a note on disk says whether that paid off
the last time that the same program ran.
"""

from __future__ import annotations

import math
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import CodeType
from typing import Any, NamedTuple

from clew.engine import disk_cache
from clew.recursion.imports import standard_modules

SPEEDUP = 15  # a low guess at how much faster compiled code is
PRICE = 0.3  # seconds, to load the compiler and translate
WAITS = {b"paid": 0.0, None: 0.05, b"unpaid": 2.0}  # before compiling, by the note
ALLOWANCE, MOST_CREDIT = 0.1, 1.0  # seconds that may be lost, at first and after gains
SMALL_ALLOWANCE, REST_FACTOR = 0.02, 10  # and after a rest, which is so many times the loss


class Settings(NamedTuple):
    """The options of `fast` and `clew run`."""

    workers: int | None = None
    progress: Callable[[Any], object] | bool | None = None


class Site:
    """All the functions that have one code."""

    def __init__(self, code: CodeType, settings: Settings) -> None:
        self.code, self.settings = code, settings
        self.note = ["recursion", code.co_filename, code.co_qualname, code.co_code, [*sys.argv]]
        with suppress(OSError):
            self.note.append(os.path.getmtime(code.co_filename))
        with standard_modules():
            self.wait = WAITS.get(disk_cache.recall(self.note), 0.0)
        self.seen = 0.0  # the seconds that it has been seen to run as Python
        self.functions = 0  # that have been armed
        self.is_worthy = False  # whether a call has been long enough to hand over
        self.credit, self.gain = ALLOWANCE, 0.0
        self.rests, self.rest_ends = 0, -math.inf
        self.translations = self.calls = 0
        self.workers = 1  # the most that have been used
        self.seconds = 0.0  # in compiled code
        self.cause: str | None = None  # of the last call that Python had to make
        self.has_warned = False

    def is_due(self) -> bool:
        return self.seen >= self.wait and time.perf_counter() >= self.rest_ends

    def earn(self, compiled: float, overhead: float) -> None:
        self.calls, self.seconds = self.calls + 1, self.seconds + compiled
        self.gain += SPEEDUP * compiled
        self.credit = min(self.credit + SPEEDUP * compiled - min(overhead, 0), MOST_CREDIT)
        self.pay(max(overhead, 0))

    def pay(self, seconds: float) -> None:
        """Once the credit is gone, Python runs alone for a time that grows with each rest."""
        self.credit, self.gain = self.credit - seconds, self.gain - seconds
        if self.credit < 0:
            self.rests += 1
            rest = REST_FACTOR * (SMALL_ALLOWANCE - self.credit) * self.rests
            self.credit, self.rest_ends = SMALL_ALLOWANCE, time.perf_counter() + rest

    def leave_note(self) -> None:
        if self.translations:
            disk_cache.remember(self.note, b"paid" if self.gain >= PRICE else b"unpaid")

    def summary(self) -> str:
        name = f"{self.code.co_qualname} ({self.code.co_filename}, line {self.code.co_firstlineno})"
        python = f"about {self.seen:.2f} s as Python"
        because = f", because {self.cause}" if self.cause and (self.rests or not self.calls) else ""
        if not self.calls:
            return f"{name}: not compiled, {python}{because or ', in calls too short to gain'}"
        workers = f"{self.workers} worker{'s' * (self.workers > 1)}"
        compiled = f"{self.calls:,} calls compiled, {self.seconds:.2f} s on {workers}"
        return f"{name}: {compiled}, {python}{because}"
