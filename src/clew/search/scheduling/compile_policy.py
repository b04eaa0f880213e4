"""Decides when to compile.

Nobody knows how long a search will last. So each step, translating the hooks and then making
machine code that the cache lacks, waits until interpreting has cost as much as the step will. No
search then takes much over twice as long as it had to.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from clew.engine.task import LimitReached
from clew.engine.walkers.moves import NeedsInterpreter, Tick
from clew.results import NotCompilable
from clew.search.advice import advised
from clew.search.run import Run, warn
from clew.system import thread_time, why_no_compiler

T = TypeVar("T")
R = TypeVar("R")
IMPORT_SECONDS, TRANSLATION_SECONDS = 0.05, 0.03  # the usual costs
HEAD_START = 0.3  # the most seconds that a hurry may risk
WARNING_SECONDS = 3.0
INTERPRETING = "this search runs in the interpreter, because "
TRANSLATED: WeakKeyDictionary[type, float] = WeakKeyDictionary()  # the seconds that it last took


class StartAgain(Exception):
    """Ends the interpreter's first try in a `race`."""


class CompilePolicy(Generic[T]):
    """Says when a search has run long enough to be worth compiling, and warns if it cannot.

    `translate` gives what a compiled walker needs, and the seconds that compiling will add.
    """

    hurry = 1.0  # how much more than its seconds so far a search is likely to take

    def __init__(self, run: Run, translate: Callable[[], tuple[T, float]]) -> None:
        self.run, self.translate = run, translate
        self.translation: T | None = None
        self.refusal: str | None = None  # why the compiler is no use
        self.slowdown: str | None = None  # what else slows the search
        self.began = time.perf_counter()
        self.cold = "clew.engine.build" not in sys.modules
        self.price = TRANSLATED.get(type(run.problem), TRANSLATION_SECONDS)
        self.price += IMPORT_SECONDS * self.cold
        if not run.may_compile:
            self.price = math.inf
            if run.options.engine == "compiled" and run.runs == "interpreted":
                self.refuse(f"{type(run.problem).__name__} is not written to be compiled")
                self.warn_if_insisted()
            elif run.options.engine != "python" and run.runs == "compiled":
                self.refuse(NotCompilable(why_no_compiler()))
        elif run.options.engine == "compiled":
            self.price = 0

    def translate_if_due(self, spent: float) -> bool:
        """Whether to run the translation, given the seconds that interpreting has cost."""
        if self.translation is None and spent >= self.price < math.inf:
            began = thread_time()
            try:
                self.translation, seconds = self.translate()
            except (NotCompilable, NeedsInterpreter) as reason:
                self.refuse(reason)
            except LimitReached as limit:
                if limit.args[0] != "max_memory" or self.run.options.engine == "compiled":
                    raise
                self.refuse("there is too little memory to compile")
            else:
                self.price += seconds if self.price else 0
            took = thread_time() - began - IMPORT_SECONDS * self.cold
            TRANSLATED[type(self.run.problem)] = max(took, TRANSLATION_SECONDS / 5)
        return spent >= self.price < math.inf

    def refuse(self, reason: Exception | str) -> None:
        """Give up compiling, or raise if the search was to be compiled and cannot begin."""
        told = advised(str(reason), self.run.problem)
        if isinstance(reason, NotCompilable) and self.run.options.engine == "compiled":
            raise NotCompilable(told) from None
        self.refusal, self.price = told, math.inf

    def race(self, interpret: Callable[[Tick], R], run_compiled: Callable[[T], R]) -> R:
        """For walkers that cannot hand their work over: interpret, then begin again compiled."""
        if not self.translate_if_due(0):
            with suppress(StartAgain):
                return interpret(self.tick)
        if self.translation and not self.refusal:
            try:
                return run_compiled(self.translation)
            except NeedsInterpreter as reason:
                self.refuse(reason)
        result = interpret(self.tick)  # which may raise what the compiled hooks could not
        self.warn_if_insisted()
        return result

    def tick(self, nodes: int, tests: int) -> None:
        self.run.tick(nodes, tests)
        seconds = time.perf_counter() - self.began
        if self.refusal:
            self.warn_if_slow(seconds)
        elif self.translate_if_due(min(self.hurry * seconds, seconds + HEAD_START)) or self.refusal:
            raise StartAgain

    def warn_if_insisted(self) -> None:
        """A search that was to be compiled never interprets in silence."""
        if self.refusal and self.run.options.engine == "compiled":
            self.warn_if_slow(math.inf)

    def warn_if_slow(self, seconds: float) -> None:
        """Say once why a long search is slow."""
        if seconds > WARNING_SECONDS and not self.run.warned:
            why = self.refusal and INTERPRETING + self.refusal
            if reasons := [reason for reason in (why, self.slowdown) if reason]:
                self.run.warned = True
                warn("; and ".join(reasons))
