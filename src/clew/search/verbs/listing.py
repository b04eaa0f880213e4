"""`solve` and `solutions`: results in depth-first order, whatever order the workers finish in."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from clew.engine.data.outlines import is_plain
from clew.engine.presenting import Listed, Written
from clew.engine.task import LimitReached, Orders, Outcome
from clew.engine.walkers.prices import NO_CEILING
from clew.problem import defines
from clew.results import NotCompilable, ProblemError
from clew.search.run import Run
from clew.search.scheduling.schedule import Part, Schedule
from clew.search.scheduling.tiering import Tiering
from clew.search.verbs.remembering import Remembering

Unpack = Callable[[list[Any]], list[Any]]  # takes bundles of solutions apart
Batch = list[Any] | Written
MAX_BATCH = 1 << 12  # solutions from one slice of work; more would fall out of the cache
MAX_BULK = 1 << 16  # the same, where compiled code makes them
PLENTY = 1 << 17  # solutions, for which it pays to translate the hook `solution`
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
        return replace(
            limits,
            keep=min(self.wanted, self.batch),
            printer=self.run.printer,
            lazy=not self.tiering.client,
        )

    def take(self, part: Part, outcome: Outcome) -> None:
        found = [batch for batch in (outcome.written, outcome.solutions) if batch]
        part.found += found
        build = self.tiering.build if outcome.walker == "compiled" else None
        most = MAX_BULK if build and build.python.is_compiled else MAX_BATCH
        self.batch = min(4 * self.batch if size(found) == self.batch else self.batch, most)

    def compile_solution_if_due(self) -> None:
        """Have `solution` translated, if the solutions are plenty or look like becoming so."""
        run, tiering = self.run, self.tiering
        keeps: Any = tiering.keeps
        if keeps is True or keeps.solutions or run.pictures or self.released < 4:
            return
        share = 1 if tiering.build else min(1, run.stats.nodes / max(run.audit.estimate_nodes(), 1))
        if self.released >= PLENTY * share:
            tiering.keeps = keeps = keeps._replace(solutions=True)
            old = tiering.build
            if old and not (old.fallback_reason or tiering.client or tiering.sharing == "alone"):
                with suppress(NotCompilable):
                    tiering.trust(build := tiering.translate()[0])
                    tiering.use_threads(build)

    def ready(self) -> list[Part]:
        ready, waiting = [], 0
        for part in self.parts:
            waiting += size(part.found)
            if part.failure or waiting >= min(self.wanted, max(MAX_WAITING, 4 * self.batch)):
                break
            if not (part.job or part.finished):
                ready.append(part)
        return ready

    def split_depth(self, part: Part) -> int:
        """Give away the share that is due next."""
        return part.active_depth

    def release(self) -> list[Batch]:
        """The solutions whose turn has come."""
        found = []
        for part in self.parts:
            found += part.found
            part.found = []
            if part.failure or not part.finished:
                break
        if self.repeats and found:
            found = self.without_repeats([*chain(*lists_of(found))])
        if found:
            self.released += size(found)
            last = found[-1][-1:] if isinstance(found[-1], list) else []
            self.latest = last if all(map(is_plain, last)) else []
        return found

    def without_repeats(self, solutions: list[Any]) -> list[Batch]:
        repeated, self.repeats = solutions[: self.repeats], max(self.repeats - len(solutions), 0)
        if not self.repeats and self.latest not in ([], repeated[-1:]):
            raise ProblemError(
                "a second search found other solutions: hooks must depend only on the path"
            )
        return [solutions[len(repeated) :]] if len(solutions) > len(repeated) else []

    def retire(self) -> None:
        while self.parts and (self.parts[0].finished or self.parts[0].failure):
            if failure := self.parts.pop(0).failure:
                raise failure


def size(found: list[Batch]) -> int:
    return sum(map(len, found))


def lists_of(found: list[Batch]) -> Iterator[list[Any]]:
    for batch in found:
        yield from batch.lists() if isinstance(batch, Written) else [batch]


def solve(run: Run) -> Any:
    """The first solution, or None."""
    if not run.problem.revisit:
        from clew.search.verbs import visiting

        return next(iter(visiting.solve(run)), None)
    with closing(batches(run, wanted=1)) as found:
        return next(found, [None])[0]


def batches(
    run: Run, wanted: int, unpack: Unpack | None = None
) -> Generator[list[Any], None, None]:
    """The solutions in lists. The caller has its own data back while it holds one."""
    is_light = not defines(run.problem, "solution") or hasattr(run.problem.solution, "of_choice")
    at_once = (is_light or run.options.engine == "compiled") and not run.pictures
    keeps: Any = wanted == 1 or Listed(run.printer, solutions=at_once)
    with run.limits(), Tiering(run, run.problem, counting=False, keeps=keeps) as tiering:
        tiering.listed = None if run.pictures or run.checkpoint else Listed(run.printer)
        listing = Listing(run, tiering, wanted)
        ready, due, remembering = list[Batch](), 0.0, Remembering(listing, priced=False)
        try:
            for _ in listing.rounds():
                found = listing.release()
                is_due = wanted == 1 and not (found or ready) and remembering.is_due()
                if is_due and remembering.attempt(NO_CEILING):
                    run.stats.solutions = 0
                    ready += [[remembering.found.solution]] if remembering.found else []
                    break
                listing.compile_solution_if_due()
                ready += filter(None, map(unpack, lists_of(found))) if unpack else found
                if ready and time.perf_counter() >= due:
                    cost = give_back(run, listing)
                    ready, found = [], ready
                    yield from handed_out(run, found, wanted)
                    due = time.perf_counter() + THRIFT * cost
        except Exception:
            if ready:
                give_back(run, listing)
                yield from handed_out(run, ready, wanted)
            raise
        if ready:
            give_back(run, listing)
            yield from handed_out(run, ready, wanted)


def give_back(run: Run, listing: Listing) -> float:
    """Give the caller's data back, and return the seconds that this took."""
    run.stats.seconds = max(run.stats.seconds, listing.busy_seconds)
    began = time.perf_counter()
    run.space.give_back()
    return time.perf_counter() - began


def handed_out(run: Run, found: list[Batch], wanted: int) -> Iterator[list[Any]]:
    """The solutions in lists, each counted as it goes."""
    first = run.stats.solutions
    for solutions in lists_of(found):
        if run.stats.solutions > first + MAX_BATCH and time.perf_counter() > run.deadline:
            raise LimitReached("timeout")  # which a slow caller would otherwise put off for long
        del solutions[wanted:]
        run.found = run.stats.solutions = run.stats.solutions + len(solutions)
        yield solutions
