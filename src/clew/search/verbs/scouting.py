"""The searches that take turns with a long branch and bound, and how much time each gets.

None changes its answer. They find good solutions and bounds early, or come to that answer sooner.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator

from clew.engine.task import Incumbent
from clew.problem import defines, trusted
from clew.results import Best
from clew.search.verbs.optimizing import Optimizing, Scout
from clew.search.verbs.remembering import Remembering

UNLIMITED_START = 10.0  # seconds before a search that nothing will stop cares how far it is
LIMITED_START = 0.1  # of a limit
LEAST_START, LEAST_NODES = 0.05, 10_000
SMALL_SHARE = 1 / 16
LOST = 2000  # the depth of a path that has met no solution, and may have no end


def scouts_for(main: Optimizing) -> list[Scout]:
    """A trusted problem has chosen its own methods."""
    scouts: list[Scout] = [Recalling(main)]
    if not trusted(main.run.problem):
        scouts.append(Polishing(main))
        scouts += [Rising(main)] if defines(main.run.problem, "bound") else []
    return scouts


def is_long(main: Optimizing) -> bool:
    """Whether the search may well be stopped before its end."""
    options, nodes = main.run.options, main.stats.nodes - main.run.resumed
    if options.max_nodes and nodes > max(LIMITED_START * options.max_nodes, LEAST_NODES):
        return True
    start = min(LIMITED_START * (options.timeout or math.inf), UNLIMITED_START)
    return main.busy_seconds > max(start, LEAST_START)


class Recalling(Remembering):
    """Remembers dead states, where that pays."""

    def __init__(self, main: Optimizing) -> None:
        super().__init__(main, priced=True)
        self.main = main

    def __call__(self) -> bool:
        if not self.is_due():
            return False
        main, is_over = self.main, False
        try:
            is_over = self.attempt(Incumbent(self.run.meter.cost, True))
        finally:
            if self.found:
                main.offer(self.found)
        if is_over:
            main.answer, main.best, self.search.is_over = self.found, None, True
            self.search.note()
        return is_over


class Polishing:
    """Local search, which has up to two thirds of the time for as long as it gains."""

    def __init__(self, main: Optimizing) -> None:
        self.main = main
        self.spent = self.gained = 0.0  # its seconds, and those at its last gain
        self.work: Iterator[Best | None] | None = None
        self.build: object = None  # that the search had when that began

    def __call__(self) -> bool:
        main = self.main
        if self.spent == math.inf or not (main.path and main.best and is_long(main)):
            return False
        if not self.work or self.build is not main.tiering.build:
            from clew.search.verbs.polishing import polished

            self.build = main.tiering.build
            compiles = bool(self.build) and not main.tiering.policy.refusal
            self.work = polished(main.run, main.path, main.best.cost, compiles)
            self.take_turn()  # which compiles
        others = main.busy_seconds - self.spent
        while self.spent < min(2 * others, 1 + 4 * self.gained + SMALL_SHARE * others):
            seconds = self.take_turn()
            self.spent, main.busy_seconds = self.spent + seconds, main.busy_seconds + seconds
        return False

    def take_turn(self) -> float:
        run, began, found = self.main.run, time.perf_counter(), None
        try:
            found = next(self.work or iter(()))
        except Exception:  # The search meets it for itself, if it gets that far.
            self.spent = math.inf
        seconds = time.perf_counter() - began
        run.meter.lost += seconds
        if found and found.cost < run.meter.cost:
            self.main.offer(found)
            self.gained = self.spent
        run.tick()
        return seconds


class Rising:
    """IDA*, which has a small share for the sake of the bound, or more if the tree has no end."""

    def __init__(self, main: Optimizing) -> None:
        self.main, self.spent, self.restarts = main, 0.0, 0
        self.passes: Iterator[None] | None = None
        self.is_endless: bool | None = None

    def allowance(self) -> float:
        """The seconds that it may have had by now."""
        main, options = self.main, self.main.run.options
        seconds = main.busy_seconds - self.spent
        if main.is_too_deep():
            return math.inf
        if main.run.meter.cost is None and len(main.longest_path()) > LOST:
            # A tree that is only deep has a solution down there, which a limit should find.
            return (options.timeout or math.inf) / 4 + 8 * seconds
        if self.is_endless is None and seconds > 2 * LEAST_START and main.path:
            from clew.search.verbs.deepening import has_no_end

            self.is_endless = has_no_end(main.run, 10 * len(main.path) + 100)
        return seconds if self.is_endless else SMALL_SHARE * seconds * is_long(main)

    def __call__(self) -> bool:
        main, tiering = self.main, self.main.tiering
        if self.spent == math.inf or all(p.finished and not p.failure for p in main.parts):
            return False
        if (allowance := self.allowance()) <= self.spent:
            return False
        if allowance < math.inf and not tiering.begin_sharing():  # Taking turns means replaying.
            return False
        if not self.passes or main.restarts != self.restarts:
            from clew.search.verbs.deepening import Deepening

            self.deepening = Deepening(main)
            self.passes = self.deepening.passes()
        deepening = self.deepening
        while self.spent < allowance and (allowance == math.inf or tiering.sharing != "alone"):
            deepening.busy_seconds = before = main.busy_seconds
            is_done = next(self.passes, True)
            main.busy_seconds, self.restarts = deepening.busy_seconds, main.restarts
            self.spent += main.busy_seconds - before
            if is_done:
                self.spent = math.inf
                return self.conclude(deepening)
        return False

    def conclude(self, deepening: Optimizing) -> bool:
        main = self.main
        if not deepening.best:
            if main.tiering.sharing in (None, "alone") and deepening.nodes_by_walker:
                main.restart()  # Its walker has lost its place.
            return False
        main.parts = []
        main.keep_best(deepening.best, 0)
        if main.run.checkpoint:
            main.note(main.run.checkpoint)
        return True
