"""Stands between a function and its callers, and decides who makes each call."""

from __future__ import annotations

import inspect
import sys
import threading
import time
from collections.abc import Callable
from types import FunctionType
from typing import TYPE_CHECKING, Any

from clew.recursion.depth import deepen, frames_left
from clew.recursion.imports import standard_modules
from clew.recursion.sites import Site
from clew.recursion.stubs import is_generator, parameter_names, stub_for

if TYPE_CHECKING:
    from clew.recursion.calls import Caller

DEEPEST = 100  # stubs inside each other, each of which takes room on the machine's stack
HEADROOM, SPARE_FRAMES = 1000, 20  # for handing over, and kept from compiled code
LOCK = threading.RLock()  # held while a call is handed over
ARMED: set[Handover] = set()


class InPython:
    """In place of a result: Python is to make the call, and then to run `after`."""

    def __init__(self, after: Callable[[], None] = lambda: None) -> None:
        self.after = after


class Level:
    """The time during which Python makes a call, under so many of clew's frames."""

    def __init__(self, handover: Handover, call: InPython, frames: int, items: Any = None) -> None:
        self.handover, self.after, self.frames, self.items = handover, call.after, frames, items

    def __enter__(self) -> Any:
        self.handover.level += 1
        deepen(self.frames)
        return self.items

    def __exit__(self, *error: object) -> None:
        self.handover.level -= 1
        deepen(HEADROOM - self.frames)
        try:
            self.after()
        finally:
            deepen(-HEADROOM)


class Handover:
    """While it is armed, each call of the function comes here first."""

    def __init__(self, function: FunctionType, site: Site) -> None:
        self.function, self.site, self.code = function, site, function.__code__
        self.names = parameter_names(self.code)
        self.stub = stub_for(self.code, self)
        self.python = FunctionType(
            self.code, function.__globals__, None, None, function.__closure__
        )
        self.caller: Caller | None = None
        self.level = 0  # of the calls that have come here and are in progress
        self.used = time.perf_counter()
        site.functions += 1

    def arm(self) -> None:
        if self.function.__code__ is self.code is not self.stub and self.site.is_due():
            self.function.__code__ = self.stub
            ARMED.add(self)

    def disarm(self) -> None:
        ARMED.discard(self)
        if self.function.__code__ is self.stub:
            self.function.__code__ = self.code

    def retire(self) -> None:
        """The collector does not look inside code, so the stub would keep all this alive."""
        self.disarm()
        self.stub, self.caller = self.code, None

    def __call__(self, arguments: tuple[Any, ...]) -> Any:
        deepen(HEADROOM)
        try:
            result = self.decide(arguments, frames_left() - HEADROOM)
        finally:
            deepen(-HEADROOM)
        if type(result) is not InPython:
            return result
        first, named = self.code.co_argcount, self.code.co_argcount + self.code.co_kwonlyargcount
        rest = arguments[named] if self.code.co_flags & inspect.CO_VARARGS else ()
        keywords = dict(zip(self.names[first:named], arguments[first:named], strict=True))
        if is_generator(self.code):
            return Level(self, result, 1, self.python(*arguments[:first], *rest, **keywords))
        with Level(self, result, 2):
            return self.python(*arguments[:first], *rest, **keywords)

    def decide(self, arguments: tuple[Any, ...], frames: int) -> Any:
        """The call's result, or `InPython`."""
        self.used = time.perf_counter()
        if self.caller and self.caller.is_guessing():
            return self.caller.guess(arguments, frames - SPARE_FRAMES)
        is_traced = sys.gettrace() or sys.getprofile()
        if is_traced or frames < SPARE_FRAMES or self.level >= DEEPEST or not self.site.is_due():
            return self.left_alone()
        if frames < self.site.worthy_from:
            return self.probe(frames)
        if not self.site.note:
            self.site.read_note()
        if not self.site.is_due() or not LOCK.acquire(blocking=False):
            return self.left_alone()
        try:
            with standard_modules():
                from clew.recursion.calls import Caller

                self.caller = self.caller or Caller(self)
            return self.caller.call(arguments, frames - SPARE_FRAMES)
        finally:
            self.used = time.perf_counter()
            LOCK.release()

    def left_alone(self) -> InPython:
        """Python makes the call and all below it, unless the sampler arms the function again."""
        self.disarm()
        return InPython(self.arm)

    def probe(self, frames: int) -> InPython:
        """Time a call as Python, to learn how high in the tree calls are worth handing over."""

        def after() -> None:
            self.site.note_call(frames, time.perf_counter() - began)
            self.arm()

        self.disarm()
        began = time.perf_counter()
        return InPython(after)
