"""`solve` and `solutions`: results in depth-first order, whatever order the workers finish in."""

import time
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

from clew.engine.data.outlines import is_plain
from clew.engine.task import Orders, Outcome
from clew.results import ProblemError
from clew.search.run import Run
from clew.search.scheduling.schedule import Part, Schedule
from clew.search.scheduling.tiering import Tiering

Unpack = Callable[[list[Any]], list[Any]]  # takes bundles of solutions apart
MAX_BATCH = 1 << 12  # solutions from one slice of work; more would fall out of the cache
THRIFT = 20  # seconds of searching for each second of giving large data back
MAX_WAITING = 1 << 16  # solutions found ahead of their turn


class Listing(Schedule):
    """Holds each part's solutions until all the earlier ones have been passed on."""

    def __init__(self, run: Run, tiering: Tiering, wanted: int) -> None:
        super().__init__(run, tiering)
        self.wanted, self.batch = wanted, 1
        self.released = self.repeats = 0  # solutions passed on, and those to be found again
        self.latest: list[Any] = []  # the last of those, if it can be compared

    def restart(self) -> None:
        """One walker finds the same solutions again, in the same order."""
        super().restart()
        self.repeats = self.released

    def orders(self, part: Part, limits: Orders) -> Orders:
        return replace(limits, keep=min(self.wanted, self.batch), printer=self.run.printer)

    def take(self, part: Part, outcome: Outcome) -> None:
        part.found += outcome.solutions
        if len(outcome.solutions) == self.batch:
            self.batch = min(4 * self.batch, MAX_BATCH)

    def ready(self) -> list[Part]:
        ready, waiting = [], 0
        for part in self.parts:
            waiting += len(part.found)
            if part.failure or waiting >= min(self.wanted, MAX_WAITING):
                break
            if not (part.job or part.finished):
                ready.append(part)
        return ready

    def split_depth(self, part: Part) -> int:
        """Give away the share that is due next."""
        return part.active_depth

    def release(self) -> list[Any]:
        """The solutions whose turn has come."""
        solutions = []
        for part in self.parts:
            solutions += part.found
            part.found = []
            if part.failure or not part.finished:
                break
        repeated, self.repeats = solutions[: self.repeats], max(self.repeats - len(solutions), 0)
        if repeated and not self.repeats and self.latest not in ([], repeated[-1:]):
            raise ProblemError(
                "a second search found other solutions: hooks must depend only on the path"
            )
        if solutions := solutions[len(repeated) :]:
            self.released += len(solutions)
            self.latest = solutions[-1:] if is_plain(solutions[-1]) else []
        return solutions

    def retire(self) -> None:
        while self.parts and (self.parts[0].finished or self.parts[0].failure):
            if failure := self.parts.pop(0).failure:
                raise failure


def batches(
    run: Run, wanted: int, unpack: Unpack | None = None
) -> Generator[list[Any], None, None]:
    """The solutions in lists. The caller has its own data back while it holds one."""
    with run.limits(), Tiering(run, run.problem, counting=False) as tiering:
        listing = Listing(run, tiering, wanted)
        ready, due = list[Any](), 0.0
        try:
            for _ in listing.rounds():
                solutions = listing.release()[:wanted]
                ready += unpack(solutions) if unpack else solutions
                if ready and time.perf_counter() >= due:
                    cost = hand_out(run, listing, ready)
                    ready, batch = [], ready
                    yield batch
                    due = time.perf_counter() + THRIFT * cost
        except Exception:
            if ready:
                hand_out(run, listing, ready)
                yield ready
            raise
        if ready:
            hand_out(run, listing, ready)
            yield ready


def hand_out(run: Run, listing: Listing, solutions: list[Any]) -> float:
    """Count them, and give the caller's data back. Return the seconds that this took."""
    run.found = run.stats.solutions = run.stats.solutions + len(solutions)
    run.stats.seconds = max(run.stats.seconds, listing.busy_seconds)
    began = time.perf_counter()
    run.space.give_back()
    return time.perf_counter() - began
