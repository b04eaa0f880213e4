"""Improves the best solution so far by local search, in the thread that runs a search."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from clew.engine.abi import Status
from clew.engine.nearby import FORKS, PRELUDE, Nearby
from clew.engine.task import STRIDE_SECONDS, UNLIMITED, Orders, Outcome, Task, Walker
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Path
from clew.results import Best, NotCompilable
from clew.search.run import Run
from clew.search.verbs.pricing import replayed_numbers

if TYPE_CHECKING:
    from clew.engine.walkers.compiled import Compiled

ORDERS = Orders(keep=UNLIMITED, paths=True, sharing="alone")
COMPILE_SHARE = 0.75  # of the time that is left, that compiling may take


def polished(run: Run, path: Path, cost: object, compiles: bool) -> Iterator[Best | None]:
    """Pause after each moment of work, with any solution that beats all before."""
    nearby, outcome = Nearby(run.problem, path, cost), Outcome("")
    walker: Walker = (compiles and compiled(run, nearby)) or Interpreter(nearby, run.space)
    is_compiled = not isinstance(walker, Interpreter)
    start = Task([], {0: [*range(FORKS)]}) if is_compiled else None
    going, stride = walker.load(start, ORDERS, outcome), 16
    while going:
        began, outcome = time.perf_counter(), Outcome("")
        left = (run.options.max_nodes or UNLIMITED) - run.stats.nodes
        going = walker.advance(max(min(stride, left), 1), ORDERS, outcome) and left > 0
        run.stats.nodes += outcome.nodes
        pace = outcome.nodes / max(time.perf_counter() - began, 1e-6)
        stride = min(4 * stride, int(pace * STRIDE_SECONDS) + 1)
        found = outcome.paths or outcome.solutions
        yield replayed_numbers(run, found[-1][PRELUDE:]) if found else None
        if is_compiled and not going and left > 0:
            going = recovered(walker, outcome) and walker.load(start, ORDERS, outcome)


def recovered(walker: Any, outcome: Outcome) -> bool:
    """Whether a compiled walker has faulted, and made its words or arrays larger for that."""
    return bool(walker.status >= Status.FAULT and walker.recover(outcome, afresh=True))


def compiled(run: Run, nearby: Nearby) -> Compiled | None:
    """A walker in machine code, if there is time to make it."""
    from clew.engine.build import Build
    from clew.engine.walkers.compiled import Compiled

    try:
        build = Build(nearby, run.space)
    except NotCompilable:
        return None
    left = run.deadline - time.perf_counter()
    return (
        Compiled(build) if build.depth_first(build.first).price() < COMPILE_SHARE * left else None
    )
