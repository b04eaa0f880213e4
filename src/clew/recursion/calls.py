"""Makes one call as compiled code, or finds that Python must.

A call that faults or takes too long is thrown away, with none of its effects. Python then makes
it, and the calls that it makes in turn come here again.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import math
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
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
from clew.recursion.images import Image
from clew.recursion.imports import standard_modules
from clew.recursion.lessons import Lessons, Misfit
from clew.recursion.machine import Machine
from clew.recursion.memos import changes_only_memo, outermost_call
from clew.recursion.plan import Plan
from clew.recursion.splitting import Splitter
from clew.recursion.variables import TooHeavy, weight, with_helpers
from clew.recursion.workers import Job
from clew.results import NotCompilable
from clew.system import thread_time

FREE_TRANSLATIONS = 8  # after which they count as losses
TRIES = 12  # for one call, each with other code
BATCH = 1 << 14  # the most items that a generator runs ahead by
KEY_SECONDS = 1.5e-6  # to translate and lay out data of weight 1
LIGHT = 20_000  # a weight that code which is already made may always take
LONG_FAULT = 0.005  # seconds. Such a call is split, or each level would run up to the fault again.
STORING_SPEEDUP = 8  # for a generator that stores its items, since no generator can be raced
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


@contextmanager
def distrusting() -> Iterator[None]:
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
        self.is_filling = False  # whether the call at hand is made again, just for its memo
        self.splitter = Splitter(gate)

    def call(self, arguments: tuple[Any, ...], frames: int) -> Any:
        """The result, or `InPython`."""
        if self.splitter.is_above_pieces():
            return InPython()
        with disarmed() if self.has_memo else nullcontext():
            outermost = outermost_call(self.gate.function) if self.has_memo else None
        self.has_memo, self.is_filling = bool(outermost), bool(outermost and outermost[1])
        if outermost and (distance := outermost[1]):
            if self.filled != (key := [*map(id, outermost[0])]):
                self.keep_trying(outermost[0], frames + distance)
                self.filled = key if self.site.is_due() else None  # or it was only put off
            if self.has_memo:
                self.gate.disarm()
                return InPython()
        return self.keep_trying(arguments, frames)

    def keep_trying(self, arguments: tuple[Any, ...], frames: int) -> Any:
        for _ in range(TRIES):
            began = thread_time()
            try:
                if not self.machine:
                    self.machine = self.translate(arguments)
                    if self.site.translations <= FREE_TRANSLATIONS:
                        began = thread_time()
                if self.has_memo and not changes_only_memo(self.machine.plan):
                    self.has_memo = False
                    return InPython()
                if self.has_memo and self.splitter.budget < math.inf:
                    self.splitter.keep_whole()
                return self.attempt(self.machine, arguments, frames)
            except Misfit as misfit:
                self.site.cause = str(misfit)
                if self.machine:  # The next plan is to cover its data too.
                    self.lessons.add_arguments(self.machine.plan.sample)
                self.machine = None
            except TooHeavy:
                self.site.put_off()
                break
            except TryAgain:
                pass
            except (NotCompilable, LimitReached, MemoryError) as refusal:
                is_refusal = isinstance(refusal, NotCompilable)
                self.site.cause = str(refusal) if is_refusal else "there is too little memory"
                self.site.pay(self.site.credit + thread_time() - began)
            self.splitter.drop_pieces()
            if self.site.translations > FREE_TRANSLATIONS:
                self.site.pay(thread_time() - began)
            if not self.site.is_due():
                break
        return self.gate.left_alone()

    def room(self) -> float:
        """The most that a call's data may weigh."""
        return max(self.site.allowance(self.has_memo), 0) / KEY_SECONDS

    def translate(self, arguments: tuple[Any, ...]) -> Machine:
        function, lessons = self.gate.function, self.lessons
        sample = dict(zip(self.gate.names, arguments, strict=True))
        if weight(function, arguments, most := self.room()) > most:
            raise TooHeavy
        with self.site.translating(), disarmed(), collector_paused(), distrusting():
            lessons.strings = strings_in(function)
            try:
                return Machine(Plan(function, sample, lessons))
            except NotCompilable:
                if not lessons.drop_samples():
                    raise
                return Machine(Plan(function, sample, lessons))

    def attempt(self, machine: Machine, arguments: tuple[Any, ...], frames: int) -> Any:
        began, splitter, plan, base = thread_time(), self.splitter, machine.plan, machine.base
        if plan.has_bounded_cache and not self.is_alone():  # Others could see it being refilled.
            raise NotCompilable(f"{plan.line} uses a cache that has a limit, beside other threads")
        with collector_paused(), distrusting():
            image = machine.image(arguments, max(self.room(), LIGHT))
        if (machine.base is not base or not machine.code) and self.room():
            self.site.price += thread_time() - began  # Later calls gain from it.
            began = thread_time()
        if not machine.code:
            if plan.is_generator and plan.stores_items():
                self.site.speedup = STORING_SPEEDUP
            if not self.site.can_afford(machine.price):
                return self.gate.left_alone()
            with standard_modules(), distrusting():
                machine.start(image)
            began = thread_time() if self.site.translations <= FREE_TRANSLATIONS else began
        start = machine.start(image)
        is_hidden = plan.is_generator and may_run_ahead(image)
        splitter.yields = BATCH if is_hidden else 1
        overhead = thread_time() - began
        job = splitter.run(machine, start, frames)
        if job is None:
            return splitter.split(machine, image, arguments)
        if job.status == 0 and job.yields > splitter.yields == 1:  # It was begun ahead of time.
            raise TryAgain
        if job.status != 0:
            is_long = job.seconds > LONG_FAULT and not (plan.is_generator or self.has_memo)
            self.site.lose(overhead if is_long else overhead + job.seconds)
            self.learn_from_fault(machine, job)
            return splitter.split(machine, image, arguments) if is_long else InPython()
        began = thread_time()
        if not self.is_alone() and machine.start(image := machine.image(arguments)) != start:
            raise TryAgain
        return self.write_back(image, job, overhead + thread_time() - began)

    def write_back(self, image: Image, job: Job, overhead: float) -> Any:
        began, plan = thread_time(), image.plan
        with collector_paused():
            try:
                changes = Changes(image, job.start.format, job.before, job.after)
            except Exception:  # such as a chain of tuples that is too long to recurse over
                self.site.cause = f"{plan.line} makes data that only Python can build"
                self.site.lose(overhead + job.seconds + thread_time() - began)
                return InPython()
        overhead += thread_time() - began
        can_time = not (plan.is_generator or self.is_filling)
        if can_time and self.site.wants_race(job.seconds, overhead):
            return self.gate.left_alone(self.site.begin_race(job.seconds))
        self.site.earn(job.seconds, overhead)
        if plan.is_generator:
            return Batch(image, job, changes) if changes.result is None else InPython()
        began, result = thread_time(), changes.apply()
        self.site.pay(thread_time() - began)
        return result

    def is_alone(self) -> bool:
        """Whether no code of the user's can run, and change the data, while a call does."""
        handlers = filter(callable, map(_signal.getsignal, SIGNALS))  # without `signal`'s enums
        is_hooked = callable(self.site.settings.progress) or {*handlers} - {
            signal.default_int_handler
        }
        return threading.active_count() == 1 and not is_hooked

    def learn_from_fault(self, machine: Machine, job: Job) -> None:
        """Raise `TryAgain` if other code may get past it."""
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


class TryAgain(Exception):
    """Other code, more memory or the data as it is now may get a call through."""
