"""`solve` and `best` where states merge: tries a walk that remembers its dead states."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from clew.engine.task import Incumbent, LimitReached
from clew.problem import Wrapper
from clew.results import Best
from clew.search.scheduling.schedule import Schedule
from clew.search.verbs.counting import FIRST_PATIENCE, MAX_PATIENCE, WORTH_A_TRIAL, patience_for
from clew.search.verbs.merging import gain_needed

if TYPE_CHECKING:
    from clew.search.verbs.pricing import Priced, Walkers

SOON = 0.2  # seconds until the second trial, with `merge = True`


class Remembering:
    """Now and then tries it beside a schedule, for as long as it pays and the memory lasts.

    It goes in depth-first order, so if it comes to an end, it has the same answer."""

    search: Priced  # of the latest trial
    found: Best | None = None

    def __init__(self, schedule: Schedule, priced: bool) -> None:
        self.schedule, self.run, self.priced = schedule, schedule.run, priced
        self.due = 0.0 if self.run.problem.merge else WORTH_A_TRIAL

    def is_due(self) -> bool:
        run, build = self.run, self.schedule.tiering.build
        is_long = self.schedule.busy_seconds >= self.due
        if not is_long or run.stats.nodes - run.resumed < FIRST_PATIENCE:
            return False
        if all(part.finished or part.failure for part in self.schedule.parts):
            return False
        if isinstance(run.problem, Wrapper):  # which the keyed steps would pass over
            return False
        return run.problem.merge or bool(build and self.has_pure_hooks())

    def has_pure_hooks(self) -> bool:
        """Whether they change nothing, though branch and bound does."""
        from clew.search.verbs.pricing import has_values_for_states

        return has_values_for_states(self.run)

    def attempt(self, ceiling: Incumbent) -> bool:
        """Return whether it has come to the end. In any case, `found` has what it has met."""
        from clew.search.verbs.pricing import Priced, Unfit

        run, seconds, build = self.run, self.schedule.busy_seconds, self.schedule.tiering.build
        patience = patience_for(run, seconds, "compiled" if build else "interpreted")
        self.due = math.inf if patience == MAX_PATIENCE else max(4 * seconds, SOON)
        before, warned, run.warned, is_over = replace(run.stats), run.warned, True, False
        self.search = search = Priced(run, None, "best_first", self.priced)
        search.is_optional = True
        try:
            with run.meter.aside():
                is_over = search.race(lambda w: self.walk(w, ceiling, patience), bool(build))
        except Unfit:
            self.due = math.inf
        except LimitReached as limit:
            self.due = math.inf
            if limit.args[0] != "max_memory":
                before = run.stats
                raise
        finally:
            run.warned, self.found = warned, search.answer()
            if not is_over:
                vars(run.stats).update(vars(before))
        return is_over

    def walk(self, walkers: Walkers, ceiling: Incumbent, patience: int) -> bool:
        run, search, walker = self.run, self.search, walkers.best_first()
        first, search.best = run.stats.nodes, None
        walker.begin(ceiling, depth_first=True)
        while not walker.is_done:
            if found := walker.advance(walkers.tick):
                if len(found.numbers) > run.options.max_depth:
                    raise LimitReached("max_depth")
                search.improve(found)
                walker.ceiling = Incumbent(found.cost, False)
                if not self.priced:
                    break
            nodes = run.stats.nodes - first
            if nodes > patience and walker.gain() < gain_needed(nodes):
                return False
        return True
