"""Makes one call as compiled code, or finds that Python must.

A call that faults or takes too long is thrown away, with none of its effects. Python then makes
it, and the calls that it makes in turn come here again.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from types import FunctionType
from typing import Any

from clew.bytecode import codes
from clew.compiler.ir import Fault
from clew.compiler.verify import is_strict
from clew.engine.presenting import collector_paused
from clew.engine.task import LimitReached
from clew.recursion.batches import Batch
from clew.recursion.changes import Changes
from clew.recursion.consumers import may_run_ahead
from clew.recursion.gates import ARMED, Gate, InPython
from clew.recursion.imports import standard_modules
from clew.recursion.lessons import Lessons, Misfit
from clew.recursion.machine import Machine
from clew.recursion.memos import changes_only_memo, outermost_call
from clew.recursion.plan import Plan
from clew.recursion.splitting import Splitter
from clew.recursion.variables import weight, with_helpers
from clew.recursion.workers import Job
from clew.results import NotCompilable

FREE_TRANSLATIONS = 8  # after which they count as losses
TRIES = 12  # for one call, each with other code
BATCH = 1 << 14  # the most items that a generator runs ahead by
MEMO_SPEEDUP = 3  # since hashing is much of the work, and Python is good at that
SIGNALS = [*map(int, signal.valid_signals())]


@contextmanager
def disarmed() -> Iterator[None]:
    """So that the compiler finds every function with its own code."""
    armed = [*ARMED]
    for gate in armed:
        gate.disarm()
    try:
        yield
    finally:
        for gate in armed:
            gate.arm()


def strings_in(function: FunctionType) -> list[str]:
    """The constant strings of a function and of the helpers that it names. With these numbered
    first, the code is the same whichever call it was translated at, and the cache has it."""
    parts = (part for one in with_helpers(function) for part in codes(one.__code__))
    return [one for part in parts for one in part.co_consts if type(one) is str]


class Caller:
    """The compiled side of one function."""

    def __init__(self, gate: Gate) -> None:
        self.gate, self.site = gate, gate.site
        self.lessons = Lessons()
        self.machine: Machine | None = None
        self.filled: list[int] | None = None  # the ids of the arguments for which the memo is
        self.has_memo = True  # until that proves not to be so
        self.splitter = Splitter(gate)
        self.is_guessing, self.guess = self.splitter.is_guessing, self.splitter.guess

    def call(self, arguments: tuple[Any, ...], frames: int) -> Any:
        """The result, or `InPython`."""
        if self.splitter.is_above_pieces():
            return InPython()
        with disarmed() if self.has_memo else nullcontext():
            outermost = outermost_call(self.gate.function) if self.has_memo else None
        self.has_memo = bool(outermost)
        if outermost and (distance := outermost[1]):
            if self.filled != (key := [*map(id, outermost[0])]):
                self.filled = key
                self.keep_trying(outermost[0], frames + distance)
            if self.has_memo:
                self.gate.disarm()
                return InPython()
        return self.keep_trying(arguments, frames)

    def keep_trying(self, arguments: tuple[Any, ...], frames: int) -> Any:
        for _ in range(TRIES):
            began = time.perf_counter()
            try:
                if not self.machine:
                    if not self.site.can_lay_out(partial(weight, self.gate.function, arguments)):
                        break
                    self.machine = self.translate(arguments)
                    if self.site.translations <= FREE_TRANSLATIONS:
                        began = time.perf_counter()
                if self.has_memo and not changes_only_memo(self.machine.plan):
                    self.has_memo = False
                    return InPython()
                if self.has_memo and self.splitter.budget < math.inf:
                    self.splitter.keep_whole()
                    self.site.speedup = MEMO_SPEEDUP
                return self.attempt(self.machine, arguments, frames)
            except Misfit as misfit:
                self.site.cause = str(misfit)
                if self.machine:
                    self.machine.plan.pass_on()
                self.machine = None
            except TryAgain:
                pass
            except (NotCompilable, LimitReached, MemoryError) as refusal:
                is_refusal = isinstance(refusal, NotCompilable)
                self.site.cause = str(refusal) if is_refusal else "there is too little memory"
                self.site.pay(self.site.credit + time.perf_counter() - began)
            self.splitter.drop_pieces()
            if self.site.translations > FREE_TRANSLATIONS:
                self.site.pay(time.perf_counter() - began)
            if not self.site.is_due():
                break
        return self.gate.left_alone()

    def translate(self, arguments: tuple[Any, ...]) -> Machine:
        function, lessons = self.gate.function, self.lessons
        sample = dict(zip(self.gate.names, arguments, strict=True))
        self.site.translations += 1
        with disarmed(), collector_paused(), self.distrusting():
            lessons.strings = strings_in(function)
            try:
                return Machine(Plan(function, sample, lessons))
            except NotCompilable:
                if not lessons.drop_samples():
                    raise
                return Machine(Plan(function, sample, lessons))

    @contextmanager
    def distrusting(self) -> Iterator[None]:
        """A gap in the compiler must not end a program that Python can finish."""
        try:
            yield
        except (Misfit, NotCompilable, LimitReached, MemoryError):
            raise
        except (
            ArithmeticError,
            AssertionError,
            AttributeError,
            ImportError,
            LookupError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            if is_strict():
                raise
            raise NotCompilable(f"it trips the compiler ({error!r})") from None

    def attempt(self, machine: Machine, arguments: tuple[Any, ...], frames: int) -> Any:
        began, splitter = time.perf_counter(), self.splitter
        with collector_paused(), self.distrusting():
            image = machine.image(arguments)
        if not machine.code:
            if not self.site.can_afford(machine.price):
                return self.gate.left_alone()
            with standard_modules(), self.distrusting():
                machine.start(image)
            began = time.perf_counter() if self.site.translations <= FREE_TRANSLATIONS else began
        start = machine.start(image)
        plan = machine.plan
        is_hidden = plan.is_generator and may_run_ahead(image)
        splitter.yields = BATCH if is_hidden else 1
        overhead = time.perf_counter() - began
        job = splitter.run(machine, start, frames)
        if job is None:
            return splitter.split(machine, image, arguments)
        if job.status == 0 and job.yields > splitter.yields == 1:  # It was begun ahead of time.
            raise TryAgain
        if job.status != 0:
            self.site.pay(overhead + job.seconds)
            return self.after_fault(machine, job)
        began = time.perf_counter()
        if not self.is_alone() and machine.start(image := machine.image(arguments)) != start:
            raise TryAgain
        with collector_paused():
            try:
                changes = Changes(image, start.format, job.before, job.after)
            except Exception:  # such as a chain of tuples that is too long to recurse over
                self.site.cause = f"{machine.plan.line} makes data that only Python can build"
                self.site.pay(overhead + job.seconds + time.perf_counter() - began)
                return InPython()
        overhead += time.perf_counter() - began
        self.site.earn(job.seconds, overhead)
        if not machine.plan.is_generator:
            return changes.apply()
        return Batch(image, job, changes) if changes.result is None else InPython()

    def is_alone(self) -> bool:
        """Whether no code of the user's can run, and change the data, while a call does."""
        handlers = filter(callable, map(_signal.getsignal, SIGNALS))  # without `signal`'s enums
        is_hooked = callable(self.site.settings.progress) or {*handlers} - {
            signal.default_int_handler
        }
        return threading.active_count() == 1 and not is_hooked

    def after_fault(self, machine: Machine, job: Job) -> InPython:
        if job.status is None:
            raise MemoryError
        fault, line = machine.fault(job.status)
        if fault is not Fault.LONG or job.yields == 1:
            self.site.cause = machine.plan.cause(fault, line)
        has_sets = any(region.type is set for region in machine.plan.changed)
        if fault is Fault.KEY and self.lessons.outgrow(line, has_sets):
            self.machine = None
            raise TryAgain
        if fault is Fault.ROOM:
            self.splitter.make_room()
        if machine.get_past(fault):
            raise TryAgain
        return InPython()


class TryAgain(Exception):
    """Other code, more memory or the data as it is now may get a call through."""
