"""Notices when machine code or more processes have made a search slower, so that it goes back."""

import math

from clew.search.executors.local import Executor

WINDOW_SECONDS = 0.02  # the least time over which a pace is taken
MARGIN = 0.7  # an executor is slow if it has less than this share of the other's pace
SLOW_WINDOWS = 3  # in a row, since one may hold a compile
RETRIAL_SECONDS = 10.0  # the longest that the newer executor waits for another trial


class Pacer:
    """Picks the faster of the latest two executors. Nodes cost more in some parts of a tree than in
    others, so the newer executor is tried again now and then if it has lost."""

    def __init__(self, executor: Executor) -> None:
        self.executor = self.other = self.newer = executor
        self.paces: dict[Executor, float] = {}  # nodes a second, when each last ran
        self.opened = 0.0  # the seconds when this window began
        self.nodes = self.slow_windows = 0
        self.retrial = math.inf

    def switch(self, executor: Executor, seconds: float) -> None:
        self.executor, self.other = executor, self.executor
        self.opened, self.retrial = seconds, math.inf
        if executor is not self.newer:
            self.retrial = seconds + min(0.5 + seconds / 2, RETRIAL_SECONDS)
        self.nodes = self.slow_windows = 0

    def note(self, executor: Executor | None, nodes: int) -> None:
        self.nodes += nodes if executor is self.executor else 0

    def review(self, executor: Executor, seconds: float) -> Executor:
        """The one to go on with, where the policy has chosen `executor` after so long."""
        window, is_new = seconds - self.opened, executor not in (self.executor, self.other)
        if self.nodes and (window > WINDOW_SECONDS or (is_new and window > 0)):
            pace = self.paces[self.executor] = self.nodes / window
            is_slow = pace < MARGIN * self.paces.get(self.other, 0)
            self.slow_windows = self.slow_windows + 1 if is_slow else 0
            self.opened, self.nodes = seconds, 0
        if is_new:
            self.newer = executor
            self.switch(executor, seconds)
        elif self.slow_windows >= SLOW_WINDOWS or seconds > self.retrial:
            self.switch(self.other, seconds)
        return self.executor
