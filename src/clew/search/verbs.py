"""The questions that can be asked of a problem."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any, Unpack

from clew.engine.task import UNLIMITED
from clew.problem import Problem, defines
from clew.results import Incomplete, InputError, ProblemError, Stats
from clew.search.options import Keywords, Options
from clew.search.schedule import LimitReached, Schedule


class Search:
    """A problem with options. `stats` describes the latest verb, even while it runs.

    workers     threads or processes; by default one for each core
    timeout     seconds, after which the search raises `Incomplete`
    max_nodes   likewise, in nodes
    max_depth   likewise, in choices on one path; by default 1,000,000
    engine      "auto" compiles once that pays; "python" never does; "compiled" does at once

    With `pictures=True`, a verb gives each solution as a pair of it and its `picture`.

    >>> from clew.puzzles import Queens
    >>> search = Search(Queens(6), workers=1)
    >>> search.count(), search.stats.solutions
    (4, 4)
    """

    def __init__(self, problem: Problem, **options: Unpack[Keywords]) -> None:
        if not isinstance(problem, Problem):
            hint = "call the class to make one" if isinstance(problem, type) else "subclass it"
            raise TypeError(f"{problem!r} is not an instance of clew.Problem: {hint}")
        self.problem = problem
        self.options = Options(**options)
        self.stats = Stats()

    def count(self) -> int:
        """How many solutions there are, exactly."""
        schedule = self._schedule("count", wanted=0)
        try:
            for _ in schedule.run():
                pass
        except LimitReached as limit:
            raise incomplete(limit, schedule.stats.solutions, schedule.stats) from None
        return schedule.stats.solutions

    def solve(self, *, pictures: bool = False) -> Any:
        """The first solution, or None when there is none."""
        schedule = self._schedule("solve", 1, pictures)
        try:
            with closing(schedule.run()) as batches:
                for batch in batches:
                    schedule.stats.solutions = 1
                    return batch[0]
        except LimitReached as limit:
            raise incomplete(limit, None, schedule.stats) from None
        return None

    def solutions(self, *, pictures: bool = False) -> Iterator[Any]:
        """The solutions, lazily, in depth-first order whatever the number of workers."""
        return one_by_one(self.batches(pictures=pictures))

    def batches(self, *, pictures: bool = False) -> Generator[list[Any], None, None]:
        """The solutions in lists, each as soon as it is found."""
        return stream(self._schedule("solutions", UNLIMITED, pictures))

    def _schedule(self, verb: str, wanted: int, pictures: bool = False) -> Schedule:
        problem = self.problem.for_verb(verb)
        if not isinstance(problem, Problem):
            raise ProblemError(f"for_verb({verb!r}) returned {problem!r}, not a problem")
        if wanted and defines(problem, "weight"):
            raise InputError(
                f"{type(problem).__name__} has weights, so it can only be counted: "
                "return it from for_verb('count') of a problem without them"
            )
        schedule = Schedule(problem, self.options, wanted, pictures)
        self.stats = schedule.stats
        return schedule


def stream(schedule: Schedule) -> Generator[list[Any], None, None]:
    stats = schedule.stats
    try:
        with closing(schedule.run()) as batches:
            for batch in batches:
                stats.solutions += len(batch)
                yield batch
    except LimitReached as limit:
        raise incomplete(limit, stats.solutions, stats) from None


def one_by_one(batches: Generator[list[Any], None, None]) -> Iterator[Any]:
    with closing(batches):
        for batch in batches:
            yield from batch


def incomplete(limit: LimitReached, found: Any, stats: Stats) -> Incomplete:
    name, message = limit.args
    return Incomplete(message, name, found, stats)


def count(problem: Problem, **options: Unpack[Keywords]) -> int:
    """How many solutions there are, exactly. The options are those of `Search`.

    >>> from clew.puzzles import Queens
    >>> count(Queens(8))
    92
    """
    return Search(problem, **options).count()


def solve(problem: Problem, **options: Unpack[Keywords]) -> Any:
    """The first solution, or None when there is none. The options are those of `Search`.

    >>> from clew.puzzles import Queens
    >>> solve(Queens(4)), solve(Queens(3))
    ((1, 3, 0, 2), None)
    """
    return Search(problem, **options).solve()


def solutions(problem: Problem, **options: Unpack[Keywords]) -> Iterator[Any]:
    """The solutions, lazily, in depth-first order. The options are those of `Search`.

    >>> from clew.puzzles import Queens
    >>> list(solutions(Queens(4)))
    [(1, 3, 0, 2), (2, 0, 3, 1)]
    """
    return Search(problem, **options).solutions()
