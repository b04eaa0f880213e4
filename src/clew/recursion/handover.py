"""Decides who makes each call that comes to a gate. The compiler is loaded only once it is due."""

from __future__ import annotations

import math
import sys
import time
from typing import TYPE_CHECKING, Any

from clew.recursion.gates import LOCK, Gate, InPython
from clew.recursion.imports import standard_modules
from clew.recursion.originals import why_not_original
from clew.system import thread_time, why_no_compiler

if TYPE_CHECKING:
    from clew.recursion.calls import Caller

DEEPEST = 100  # stubs inside each other, each of which takes room on the machine's stack
SPARE_FRAMES = 20  # kept from compiled code


class Handover(Gate):
    """Hands over the calls that are high enough in the tree to be worth it."""

    caller: Caller | None = None

    def retire(self) -> None:
        super().retire()
        self.caller = None

    def decide(self, arguments: tuple[Any, ...], frames: int) -> Any:
        self.used = time.perf_counter()
        if why_not_original():
            return self.left_alone()
        if self.caller and (guess := self.caller.splitter.guess()):
            return guess.call(arguments, frames - SPARE_FRAMES)
        is_traced = sys.gettrace() or sys.getprofile()
        if is_traced or frames < SPARE_FRAMES or self.level >= DEEPEST or not self.site.is_due():
            return self.left_alone()
        if frames < self.site.worthy_from:
            return self.probe(frames)
        if reason := why_no_compiler():
            self.site.cause, self.site.wait = reason, math.inf
            return self.left_alone()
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

    def probe(self, frames: int) -> InPython:
        """Time a call as Python, to learn how high in the tree calls are worth handing over."""
        began = thread_time()
        return self.left_alone(lambda: self.site.note_call(frames, thread_time() - began))
