"""Shows how far a long call is."""

from __future__ import annotations

import math
import sys
import time
import traceback
from typing import TYPE_CHECKING

from clew.results import Progress
from clew.search.progress.display import is_watched
from clew.search.progress.meter import BAR_SECONDS, REPORT_SECONDS

if TYPE_CHECKING:
    from clew.recursion.machine import Machine
    from clew.recursion.sites import Site
    from clew.search.progress.bar import ProgressBar


class Reporter:
    """Reports from the caller's thread, so a callback may raise to stop the call."""

    def __init__(self, site: Site) -> None:
        self.site, self.option = site, site.settings.progress
        self.bar: ProgressBar | None = None
        self.first = self.began = time.perf_counter()
        self.due = self.first + REPORT_SECONDS
        self.height = self.elders = 0  # the calls above the one that is split, and before it
        self.branching = 1.0

    def begin_branch(self, branching: float) -> None:
        """Python began the calls above unseen, so they are taken to branch as this one does."""
        height = sum(frame.f_code is self.site.code for frame, _ in traceback.walk_stack(None))
        self.elders = self.elders + 1 if height == self.height else 1
        self.height, self.branching = height, max(branching, 1)
        if not height:
            self.began = time.perf_counter()

    def whole_share(self, share: float) -> float:
        if not self.height:
            return share
        of_parent = (self.elders + share) / max(self.branching, self.elders + 1)
        return of_parent * math.pow(self.branching, 1 - self.height)

    def report(self, share: float | None, machine: Machine) -> None:
        if (now := time.perf_counter()) < self.due:
            return
        self.due = now + REPORT_SECONDS
        share = None if share is None else self.whole_share(share)
        eta = (now - self.began) * (1 - share) / share if share else None
        progress = Progress(share, eta, 0, 0, 0.0, now - self.first, self.site.code.co_name)
        draws = is_watched(sys.stderr) if self.option is None else self.option
        if callable(self.option):
            self.option(progress)
        elif draws and progress.seconds >= BAR_SECONDS and not machine.plan.b.prints:
            from clew.search.progress.bar import ProgressBar

            self.bar = self.bar or ProgressBar()
            self.bar.show(progress)

    def close(self) -> None:
        """The program goes on, and may print."""
        if self.bar:
            self.bar.close()
            self.bar = None
