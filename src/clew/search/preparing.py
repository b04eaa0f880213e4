"""What a verb does before it searches, which can take long: a maze looks for a narrow frontier."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from clew.engine.shielding import shielded
from clew.engine.task import LimitReached
from clew.engine.variants import stopping
from clew.problem import Problem
from clew.results import Best, Incomplete, InputError, Stats, Unproved
from clew.search.options import Options
from clew.search.run import MESSAGES, Run
from clew.system import HAS_THREADS

if TYPE_CHECKING:
    from clew.search.checkpoints.checkpoint import Checkpoint

T = TypeVar("T")
GRACE_SECONDS = 1.0  # so that even a very short timeout gets as far as searching


def check_cpsat(verb: str, options: Options) -> None:
    if verb not in ("solve", "best"):
        raise InputError('engine="cpsat" answers only solve and best: it never counts or lists')
    for name in "checkpoint", "cluster", "max_nodes", "method":
        if getattr(options, name) is not None:
            raise InputError(f'engine="cpsat" cannot honor {name}: leave one of the two out')


class Preparation:
    """The limits and the checkpoint of the search for which `for_verb` is being called.

    A slow `for_verb`, or a row of `methods`, gets it from `Preparation.current()`. It can read
    `options`, and call `check_time`, `remember` and `best`.

    >>> import clew
    >>> class Planned(clew.Sequences):
    ...     def for_verb(self, verb):
    ...         for attempt in range(1000):
    ...             Preparation.current().check_time()
    ...         return self
    >>> clew.count(Planned("ab", 3), timeout=60)
    8
    """

    _current: ContextVar[Preparation | None] = ContextVar("preparation", default=None)

    problem: Problem  # whose formulations are to be searched
    draws = 0  # that `sample` wants
    seed: int | str | bytes | None = None  # for those

    def __init__(self, verb: str, options: Options, checkpoint: Checkpoint | None = None) -> None:
        if options.engine == "cpsat":
            check_cpsat(verb, options)
        self.verb, self.options, self.checkpoint = verb, options, checkpoint
        self.began = time.perf_counter()
        self.deadline = math.inf
        self.run: Run | None = None  # of `best`

    @classmethod
    def current(cls) -> Preparation:
        """That of the verb which has called this code, or else one without limits."""
        return cls._current.get() or cls("", Options())

    def check_time(self) -> None:
        """Raise `Incomplete` if the time is up. A hook that never asks is left running."""
        if time.perf_counter() > self.deadline:
            raise self._too_late()

    def remember(self, key: str, compute: Callable[[], T]) -> T:
        """The value of `compute()`, which a checkpoint keeps for later runs under that key."""
        self.check_time()
        return self.checkpoint.remember(key, compute) if self.checkpoint else compute()

    def best(self, problem: Problem, nodes: int) -> Best | None:
        """Branch and bound on one core, which a checkpoint resumes. Call it inside `remember`.

        After so many nodes it returns an `Unproved`, whose solution is None if it has found none.
        The caller's own limits raise `Incomplete`.
        """
        from clew.search.verbs import optimizing

        problem = stopping(shielded(problem))
        checkpoint, limit = self.checkpoint, self.options.max_nodes or nodes
        if checkpoint and not checkpoint.begin_preparatory(problem):
            checkpoint = None
        left = max(nodes - (checkpoint.standing.stats.nodes if checkpoint else 0), 1)
        python = self.options.engine == "python"
        options = Options(
            workers=1,
            timeout=self.options.timeout,
            max_nodes=min(left, limit),
            engine="python" if python else "auto",
            progress=False,
        )
        run = self.run = Run(problem, options)
        run.deadline, run.priced = self.deadline, True
        if checkpoint:
            run.resume(checkpoint)
        try:
            return optimizing.best(run)
        except Incomplete as stop:
            if stop.limit != "max_nodes" or limit < left:
                raise
            return stop.found or Unproved(None, None)

    # For the verbs

    def overtime(self) -> float:
        """The seconds to take off the search's own timeout."""
        return max(time.perf_counter() - self.began - GRACE_SECONDS, 0)

    def ask(self, hook: Callable[[], T]) -> T:
        """Call a hook, for which this is the current preparation."""

        def informed() -> T:
            token = self._current.set(self)
            try:
                return hook()
            finally:
                self._current.reset(token)

        try:
            return self._in_time(informed) if self.options.timeout and HAS_THREADS else informed()
        except LimitReached as reached:
            [name] = reached.args
            raise Incomplete(f"stopped by {name} while preparing", name, None, Stats()) from None
        except Incomplete as limit:
            limit.found = 0 if self.verb in ("count", "tally", "solutions") else None
            raise

    def _in_time(self, hook: Callable[[], T]) -> T:
        """The hook runs on a thread of its own, so that the caller need not wait for it."""
        from concurrent.futures import Future

        future: Future[T] = Future()

        def prepare() -> None:
            try:
                future.set_result(hook())
            except BaseException as error:
                future.set_exception(error)

        timeout = min(self.options.timeout or math.inf, threading.TIMEOUT_MAX)
        seconds = max(timeout - self.overtime(), GRACE_SECONDS)
        self.deadline = time.perf_counter() + seconds
        thread = threading.Thread(target=prepare, daemon=True)
        thread.start()
        try:
            thread.join(seconds)
        finally:
            if late := not future.done():  # also after Ctrl-C
                self.deadline = -math.inf
                if self.run:
                    self.run.deadline = -math.inf
        if late:
            raise self._too_late()
        return future.result()

    def _too_late(self) -> Incomplete:
        message = MESSAGES["timeout"].format(self.options.timeout) + ", while preparing the search"
        stats = Stats(seconds=time.perf_counter() - self.began)
        return Incomplete(message, "timeout", None, stats)
