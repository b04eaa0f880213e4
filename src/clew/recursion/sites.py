"""Keeps the accounts of one recursive `def`: is compiling it worth the time?

Loading the compiler and translating take some tenths of a second. So a note on disk says what they
cost the last time that the same program ran, and whether that paid off.
"""

from __future__ import annotations

import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any, NamedTuple

from clew.engine import disk_cache
from clew.recursion.imports import standard_modules
from clew.recursion.originals import ORIGINALS
from clew.system import thread_time

__builtins__ = ORIGINALS

SPEEDUP = 30  # how much faster compiled code is taken to be, until a race tells
FIRST_RACE = 16  # calls, unless a long one has much overhead
RACE_SECONDS = 0.00002, 0.0002, 0.002  # compiled: the shortest, a long one, and the longest
WORTHY_CALL = 0.0004  # the seconds in Python that are worth handing over, with little data
LOADING = 0.25  # seconds, for the compiler
LONGEST_RACE = 0.5  # seconds
RECENT = 8  # calls, whose least overhead is taken for that of the data
HEAD_START = 0.7  # seconds that may go into preparing code, before anything is gained
PREPARING_RATE = 0.2  # and so many more for each second as Python
PROBE_COST = 0.00003  # seconds, to time a call
JOB_COST = 0.00025  # and to pass one to a worker
FIRST_WAIT, UNPAID_WAIT = 0.05, 2.0  # seconds before compiling: with no note, and after a loss
ALLOWANCE, MOST_CREDIT = 0.25, 1.0  # seconds that may be lost: by the first code, and after gains
SMALL_ALLOWANCE, LOSS_RATE = 0.05, 0.08  # at first, and after a rest that earns them so fast
PROBING_ALLOWANCE = 0.005  # or after a rest from timing calls, which may soon grow longer

Report = Callable[[Any], object] | bool | None


class Settings(NamedTuple):
    """The options of `fast` and `clew run`."""

    workers: int | None = None
    progress: Report = None


class Site:
    """All the functions that have one code."""

    def __init__(self, code: CodeType, settings: Settings, peers: Iterable[Site] = ()) -> None:
        self.code, self.settings = code, settings
        self.peers = peers  # all the program's sites, which share one head start
        self.head_start, self.price = HEAD_START, 0.0  # the second is spent on preparing code
        self.note: list[Any] = []  # what names it on disk
        self.wait = 0.0
        self.seen = 0.0  # the seconds that it has been seen to run as Python
        self.functions = 0  # that have been armed
        self.worthy_from = math.inf  # the frames left at the deepest call that was long enough
        self.worthy_call = WORTHY_CALL
        self.overheads: deque[float] = deque(maxlen=RECENT)
        self.credit, self.losses = SMALL_ALLOWANCE, 0.0
        self.speedup, self.next_race = float(SPEEDUP), FIRST_RACE
        self.raced = [0.0, 0.0]  # the seconds of the same calls as Python, and compiled
        self.rests, self.rest_ends = 0, -math.inf
        self.translations = self.calls = 0
        self.workers = 1  # the most that have been used
        self.seconds = 0.0  # in compiled code
        self.cause: str | None = None  # of the last call that Python had to make
        self.has_warned = False

    def read_note(self) -> None:
        """On the program's own thread, since the sampler's would wait for it at every file."""
        code = self.code
        self.note = ["accounts", code.co_filename, code.co_qualname, code.co_code, [*sys.argv]]
        with suppress(OSError):
            self.note.append(os.path.getmtime(code.co_filename))
        with standard_modules():
            note = disk_cache.recall(self.note)
        if not note:
            self.wait = FIRST_WAIT
            return
        price, gain = map(float, note.split())
        if gain >= price:
            self.head_start += price
        else:
            self.wait = max(UNPAID_WAIT, (price - gain) / PREPARING_RATE)

    @property
    def gain(self) -> float:
        return self.speedup * self.seconds - self.losses

    def is_due(self) -> bool:
        return self.seen >= self.wait and time.perf_counter() >= self.rest_ends

    def can_afford(self, price: Callable[[], float]) -> bool:
        """Machine code that is slow to make waits until Python has taken as long."""
        self.wait = price() - HEAD_START - self.speedup * self.seconds
        return self.is_due()

    def allowance(self, has_memo: bool = False) -> float:
        """The seconds that may go into translating and laying out data now. A memo must also have
        taken much longer to fill than to copy, since all that is added is copied back."""
        earned = (PREPARING_RATE * s.seen + max(s.gain, 0) - s.price for s in {self, *self.peers})
        filling = (self.seen + self.speedup * self.seconds) / 2 if has_memo else math.inf
        return min(self.head_start + sum(earned), filling)

    def put_off(self) -> None:
        """For a call whose data would take longer than that."""
        self.wait = 2 * self.seen + HEAD_START
        if self.allowance() > 0:
            self.cause = "its data would take longer to copy than to use"

    @contextmanager
    def translating(self) -> Iterator[None]:
        self.credit = self.credit if self.translations else ALLOWANCE
        self.translations, began = self.translations + 1, thread_time()
        try:
            yield
        finally:
            self.price += thread_time() - began

    def note_call(self, frames: int, seconds: float) -> None:
        """One that Python has made."""
        if seconds > self.worthy_call:
            self.worthy_from = min(self.worthy_from, frames)
        else:
            self.pay(PROBE_COST)

    def wants_race(self, compiled: float, overhead: float) -> bool:
        """Where the overhead is large, only the true speedup tells whether a call gains."""
        shortest, long, longest = RACE_SECONDS
        is_first = self.calls > 1 and not any(self.raced) and long < compiled < overhead
        is_next = self.calls >= self.next_race and shortest < compiled < overhead + JOB_COST
        return (is_first or is_next) and compiled < longest

    def begin_race(self, compiled: float) -> Callable[[], None]:
        """Python is to make a call again, undisturbed. Return what it must call at the end."""
        began, self.rest_ends = thread_time(), time.perf_counter() + LONGEST_RACE
        self.next_race = max(2 * self.calls, FIRST_RACE)

        def end() -> None:
            if compiled and (python := thread_time() - began):  # unless the clock is too coarse
                self.raced = [self.raced[0] + python, self.raced[1] + compiled]
                self.speedup = self.raced[0] / self.raced[1]
            self.rest_ends = -math.inf

        return end

    def earn(self, compiled: float, overhead: float) -> None:
        self.calls, self.seconds = self.calls + 1, self.seconds + compiled
        self.overheads.append(overhead)
        if self.calls > RECENT and min(self.overheads) > 2 * self.worthy_call:
            self.worthy_from, self.worthy_call = math.inf, min(self.overheads)
        self.credit = min(self.credit + self.speedup * compiled, MOST_CREDIT)
        self.lose(overhead)

    def lose(self, overhead: float) -> None:
        """That of one job."""
        self.pay(overhead + JOB_COST)

    def pay(self, seconds: float) -> None:
        """Once the credit is gone, Python runs alone until the loss is a small share."""
        self.credit, self.losses = self.credit - seconds, self.losses + seconds
        if self.credit < 0:
            self.rests, self.worthy_from = self.rests + 1, math.inf
            credit = SMALL_ALLOWANCE if self.translations else PROBING_ALLOWANCE
            rest = (credit - self.credit) / LOSS_RATE
            rest += self.seen / 2 if self.cause and not self.calls else 0  # It may never work.
            self.credit, self.rest_ends = credit, time.perf_counter() + rest

    def leave_note(self) -> None:
        if self.note and (self.translations or self.cause):
            disk_cache.remember(self.note, f"{LOADING + self.price} {self.gain}".encode())

    def summary(self) -> str:
        name = f"{self.code.co_qualname} ({self.code.co_filename}, line {self.code.co_firstlineno})"
        python = f"{self.seen:.2f} s spent in Python"
        because = f", because {self.cause}" if self.cause and (self.rests or not self.calls) else ""
        if not self.calls:
            why = (
                "as that did not pay last time" if self.wait >= UNPAID_WAIT else "too short to gain"
            )
            return f"{name}: not compiled, {python}{because or ', ' + why}"
        workers = f"{self.workers} worker{'s' * (self.workers > 1)}"
        compiled = f"{self.calls:,} calls compiled, {self.seconds:.2f} s on {workers}"
        return f"{name}: {compiled}, {python}{because}"
