"""Tells a callback, or a bar, how far a search is."""

from __future__ import annotations

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from clew.results import Progress, Stats
from clew.search.progress.display import is_watched

if TYPE_CHECKING:
    from clew.search.progress.bar import ProgressBar

REPORT_SECONDS = 0.25
BAR_SECONDS = 1.0  # before a bar appears
TRIAL_SECONDS = 5.0  # for which a trial of merging is not worth a mention
MARKS = 2400  # reports that the rate may look back over


class Meter:
    """Turns a run's statistics into reports of progress, a few times a second.

    Reports only from the thread that runs the search, so a callback may raise to stop it.
    """

    def __init__(self, stats: Stats, option: Callable[[Progress], object] | bool | None) -> None:
        self.stats, self.option = stats, option
        self.callback = option if callable(option) else None
        self.draws = is_watched(sys.stderr) if option is None else option is True
        self.recorded = False  # in a checkpoint
        self.bar: ProgressBar | None = None
        self.thread = threading.get_ident()
        self.due = REPORT_SECONDS
        self.total: float | None = None  # a guess at the nodes of the whole search
        self.note = ""
        self.cost: Any = None  # of the best solution so far
        self.bound: Any = None  # that no solution costs less than
        self.lost = 0.0  # seconds that did not go into the search, and say nothing of its pace
        self.marks: deque[tuple[float, int]] = deque(maxlen=MARKS)
        self.executor: object = None
        self.held: Progress | None = None

    @property
    def wanted(self) -> bool:
        return bool(self.callback or self.draws or self.recorded)

    def make_way_for_printing(self) -> None:
        """A bar would garble the solutions that the caller prints between its updates."""
        self.draws &= self.option is True or not is_watched(sys.stdout)

    def working(self, *executor: object) -> None:
        """The pace of an earlier executor says nothing of this one's."""
        if executor != self.executor:
            self.executor = executor
            self.marks.clear()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For a merged count, whose nodes are not those of the tree."""
        before, began = (self.total, self.note, self.marks), time.perf_counter()
        self.held = self.reading() if self.total else None
        self.total, self.marks = None, deque(maxlen=MARKS)
        yield
        (self.total, self.note, self.marks), self.held = before, None
        self.lost += time.perf_counter() - began

    def reading(self) -> Progress:
        """The progress now, with an ETA from the recent pace."""
        stats = self.stats
        if self.held and stats.seconds < self.held.seconds + TRIAL_SECONDS:
            return self.held._replace(seconds=stats.seconds)
        now = stats.seconds - self.lost
        then, before = self.marks[len(self.marks) // 4] if self.marks else (now, 0)
        rate = max(stats.nodes - before, 0) / (now - then) if now > then else 0
        share = eta = None
        if self.total and self.total > stats.nodes:
            share = stats.nodes / self.total
            eta = (self.total - stats.nodes) / rate if rate else None
        return Progress(share, eta, stats.solutions, stats.nodes, rate, stats.seconds, self.note)

    def pulse(self) -> None:
        """Report to the callback or the bar, if that is due."""
        seconds = self.stats.seconds
        if (seconds < self.due and self.marks) or threading.get_ident() != self.thread:
            return
        self.marks.append((seconds - self.lost, self.stats.nodes))
        if seconds < self.due:
            return
        self.due = seconds + REPORT_SECONDS
        if self.callback:
            self.callback(self.reading())
        elif self.draws and seconds >= BAR_SECONDS:
            from clew.search.progress.bar import ProgressBar

            self.bar = self.bar or ProgressBar()
            self.bar.show(self.reading())

    def finish(self) -> None:
        if self.callback:
            self.callback(self.reading()._replace(share=1.0, eta=0.0))

    def close(self) -> None:
        if self.bar:
            self.bar.close()
            self.bar = None
