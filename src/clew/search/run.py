"""One verb's run: its problem, options, clock and statistics."""

from __future__ import annotations

import contextlib
import math
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from clew.engine.audit import Audit, quick_audit
from clew.engine.data.workspace import Version, Workspace
from clew.engine.origins import CLEW
from clew.engine.presenting import Printer
from clew.engine.task import LimitReached
from clew.engine.walkers.moves import MoveGenerator, Tick
from clew.problem import Problem, trusted
from clew.results import Incomplete, Progress, SlowSearchWarning, Stats, Unproved
from clew.search.options import Options
from clew.search.progress.meter import Meter
from clew.system import why_no_compiler

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from clew.search.checkpoints.checkpoint import Checkpoint

T = TypeVar("T")
SMALL_MEMORY = 1 << 27  # bytes that a small search may use without asking how many are free
MESSAGES = {
    "timeout": "stopped by timeout at {:,g} s",
    "max_nodes": "stopped by max_nodes at {:,}",
    "max_memory": "stopped by max_memory at {:,} bytes",
    "max_depth": "stopped by max_depth at {:,}. If the choices can go round in a cycle, keep the "
    "visited places in the state or set revisit = False; if solutions are really this long, raise "
    "max_depth",
    "cluster": "lost the cluster's scheduler",
}
MISCOUNTED = (
    "hooks add to {}, which does not hold the figures of this search, since hooks may be called "
    "again, elsewhere or not at all: use clew.tally(problem, key) to count solutions by kind, or "
    "the search's stats to count nodes"
)


def warn(message: str, category: type[Warning] = SlowSearchWarning) -> None:
    """The warning points at the user's call, or on the command line at nothing."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith((CLEW, contextlib.__file__)):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


@contextmanager
def minding_memory() -> Iterator[None]:
    """Turns Python's ways of running out of memory into a limit."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and str(error) != "can't start new thread":
            raise
        raise LimitReached("max_memory") from None


class Run:
    """What all the parts of one verb's search share, and what holds them to its limits."""

    def __init__(self, problem: Problem, options: Options, pictures: bool = False) -> None:
        self.problem, self.options, self.pictures = problem, options, pictures
        self.runs = own.runs if (own := trusted(problem)) else "compiled"
        self.weight_of_a_solution = own.weight_of_a_solution if own else 1
        self.printer: Printer | None = None
        self.stats = Stats()
        self.began = time.perf_counter()
        self.deadline = self.began + (options.timeout or math.inf)
        self.found: Any = None  # for `Incomplete`
        self.may_compile = options.engine != "python" and self.runs == "compiled"
        self.may_compile = self.may_compile and not why_no_compiler()
        self.priced = False  # whether it asks for costs
        self.warned = False  # that the hooks do not compile
        self.lock = threading.Lock()
        self.meter = Meter(
            self.stats, self.report if callable(options.progress) else options.progress
        )
        self.checkpoint: Checkpoint | None = None
        self.resumed = 0  # nodes of earlier runs, by which the checkpoint raises `max_nodes`

    @cached_property
    def space(self) -> Workspace:
        return Workspace(self.problem)

    @cached_property
    def audit(self) -> Audit:
        return quick_audit(self.space, self.priced)

    @contextmanager
    def move_generator(self) -> Iterator[MoveGenerator]:
        """For calling hooks on any state, in a new version of the data."""
        with Version(self.space):
            yield MoveGenerator(self.problem, self.space.root(self.problem))

    def resume(self, checkpoint: Checkpoint) -> None:
        """Go on from where a checkpoint left off. The limits count from there."""
        checkpoint.attach(self.problem, self.stats, self.meter)
        self.checkpoint, self.resumed = checkpoint, checkpoint.resumed
        if self.options.max_nodes:
            self.options = replace(self.options, max_nodes=self.options.max_nodes + self.resumed)

    def report(self, progress: Progress) -> None:
        """The caller's function sees the caller's data."""
        assert callable(self.options.progress)
        with self.space.home:
            self.options.progress(progress)

    @contextmanager
    def limits(self) -> Iterator[None]:
        """Turns a limit into `Incomplete`, and gives the problem back on every way out."""
        try:
            with self.space, minding_memory():
                yield
            self.stats.seconds = time.perf_counter() - self.began
            self.meter.finish()
            if labels := self.space.miscounted(self.stats.nodes):
                warn(MISCOUNTED.format(" and ".join(sorted(labels))), UserWarning)
        except LimitReached as limit:
            name, reached = limit.args[0], (*limit.args, None)[1]
            value = self.memory_budget if name == "max_memory" else getattr(self.options, name)
            value = reached or (value - self.resumed if name == "max_nodes" else value)
            stop = Incomplete(MESSAGES[name].format(value), name, self.found, self.stats)
            stop.bound = self.meter.bound
            if isinstance(self.found, Unproved):
                self.found.bound = stop.bound
            raise stop from None
        finally:
            self.stats.seconds = time.perf_counter() - self.began
            self.meter.close()

    def tick(self, nodes: int = 0, tests: int = 0) -> None:
        """Note some work, and raise if that passes a limit."""
        with self.lock:
            self.stats.nodes += nodes
            self.stats.tests += tests
        self.stats.seconds = time.perf_counter() - self.began
        self.meter.pulse()
        self.space.offer_turn()
        if time.perf_counter() > self.deadline:
            raise LimitReached("timeout")
        if self.stats.nodes > (self.options.max_nodes or math.inf):
            raise LimitReached("max_nodes")

    def in_threads(
        self, job: Callable[[ThreadPoolExecutor, Tick], T], halt: Callable[[], None]
    ) -> T:
        """Run compiled work off this thread, which stays free to notice Ctrl-C and the clock."""
        from concurrent.futures import ThreadPoolExecutor, wait

        over = threading.Event()

        def tick(nodes: int, tests: int) -> None:
            if over.is_set():
                raise LimitReached("timeout")
            self.tick(nodes, tests)

        pool = ThreadPoolExecutor(self.options.worker_count(), "clew")
        future = pool.submit(job, pool, tick)
        try:
            while not wait([future], 0.02).done:
                self.tick()
            return future.result()
        finally:
            over.set()
            if not future.done():
                halt()
                wait([future], 0.2)
            pool.shutdown(wait=False, cancel_futures=True)

    def max_memory(self) -> int:
        """The budget, or while the search is small, a part of it that costs nothing to know."""
        small = self.stats.nodes < 100_000 and not self.options.max_memory
        return SMALL_MEMORY if small else self.memory_budget

    @cached_property
    def memory_budget(self) -> int:
        """The option, or else half of what this process may still use."""
        from clew.engine.memory import available

        return self.options.max_memory or max(available() // 2, 1 << 24)
