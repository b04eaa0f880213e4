"""Stands between a function and its callers, without changing what they see."""

from __future__ import annotations

import inspect
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from types import FunctionType
from typing import Any

from clew.bytecode import is_generator, parameter_names
from clew.recursion.depth import deepen, frames_left
from clew.recursion.originals import ORIGINALS
from clew.recursion.sites import Site
from clew.recursion.stubs import stub_for

__builtins__ = ORIGINALS

HEADROOM = 1000  # frames, for handing over
ARMED: set[Gate] = set()
LOCK = threading.RLock()  # held while a call is handed over


class InPython:
    """In place of a result: Python is to make the call, and then to run `after`."""

    def __init__(self, after: Callable[[], None] = lambda: None) -> None:
        self.after = after


class Level:
    """The time during which Python makes a call, under so many of clew's frames."""

    def __init__(self, gate: Gate, call: InPython, frames: int, items: Any = None) -> None:
        self.gate, self.after, self.frames, self.items = gate, call.after, frames, items

    def __enter__(self) -> Any:
        self.gate.level += 1
        deepen(self.frames)
        return self.items

    def __exit__(self, *error: object) -> None:
        self.gate.level -= 1
        deepen(HEADROOM - self.frames)
        try:
            self.after()
        finally:
            deepen(-HEADROOM)


class Gate(ABC):
    """While it is armed, each call of the function comes here first."""

    def __init__(self, function: FunctionType, site: Site) -> None:
        self.function, self.site, self.code = function, site, function.__code__
        self.names = parameter_names(self.code)
        self.stub = stub_for(self.code, self)
        self.python = FunctionType(
            self.code, function.__globals__, None, None, function.__closure__
        )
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
        self.stub = self.code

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

    @abstractmethod
    def decide(self, arguments: tuple[Any, ...], frames: int) -> Any:
        """The call's result, or `InPython`."""

    def left_alone(self, after: Callable[[], None] = lambda: None) -> InPython:
        """Python makes the call and all below it, unless the sampler arms the function again."""

        def rearm() -> None:
            after()
            self.arm()

        self.disarm()
        return InPython(rearm)
