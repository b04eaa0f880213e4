"""The questions that can be asked of a problem."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import replace
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any, Unpack

from clew.engine.presenting import Printer
from clew.engine.shielding import offers, shielded
from clew.engine.task import UNLIMITED
from clew.engine.totals import as_counter
from clew.engine.variants import Affordable, Key, counted, stopping
from clew.problem import Named, Problem, Trusted, defines, name_of, trusted
from clew.results import Best, Estimate, Incomplete, InputError, Stats
from clew.search.formulations import AS_WRITTEN, GaveUp, formulation, objection, solver, up_to_cost
from clew.search.keys import key_named, warn_of_private_states
from clew.search.options import Keywords, Options
from clew.search.preparing import Preparation
from clew.search.progress.meter import Meter
from clew.search.run import MESSAGES, Run
from clew.search.verbs import counting, listing

if TYPE_CHECKING:
    from clew.search.checkpoints.checkpoint import Checkpoint

MAX_SAMPLES = 10_000_000
Seed = int | str | bytes | None


class Search:
    """A problem with options. `stats` describes the latest verb, even while it runs.

    workers     threads or processes; by default one for each core
    timeout     seconds, after which the search raises `Incomplete`
    max_nodes   likewise, in nodes
    max_depth   likewise, in choices on one path; by default 1,000,000
    max_memory  bytes for the states that are merged or visited; by default half of what is free
    engine      "auto" compiles once that pays; "python" never does; "compiled" does at once
    progress    a function that takes a `Progress`, or whether to show a bar; by default a bar
                appears after a second, on a terminal or in a notebook
    checkpoint  a file that keeps a count, tally or `best`, so that asking again resumes it
    cluster     a Dask `Client`, or a scheduler's address, whose workers do the searching
    method      the name of the formulation to search, from the problem's `ladder()`
    max_cost    leaves out the solutions that cost more; `bound` then prunes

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
        self.problem = shielded(problem)
        if unknown := options.keys() - Keywords.__annotations__:
            known = ", ".join(Keywords.__annotations__)
            raise TypeError(f"there is no option {min(unknown)!r}: the options are {known}")
        self.options = Options(**options)
        self.stats = Stats()

    def count(self) -> int:
        """How many solutions there are, exactly."""
        with self._checkpoint("count") as checkpoint:
            if checkpoint and (finished := checkpoint.answer()):
                self.stats = finished
                Meter(finished, self.options.progress).finish()
                return finished.solutions
            total = self._count(checkpoint)
            if checkpoint:
                checkpoint.conclude(total)
            return total

    def _count(self, checkpoint: Checkpoint | None) -> int:
        preparation = self._preparation("count", checkpoint)
        if (own := hinting(preparation, "factors")) and (
            factors := preparation.ask(lambda: [*own.factors()])
        ):
            return self._product(factors, preparation)
        return counting.count(self._run(preparation))

    def tally(self, key: Key | str) -> Counter[Any]:
        """How many solutions there are for each value of `key(state)`."""
        if not (callable(key) or isinstance(key, str)):
            raise TypeError(f"the key must be a function of the state, or a method's name: {key!r}")
        if (name := getattr(key, "__name__", "")) and key == getattr(self.problem, name, None):
            key = name
        warn_of_private_states(self.problem, key)
        try:
            with self._checkpoint("tally", key) as checkpoint:
                preparation = self._preparation("tally", checkpoint, key)
                total = counting.count(self._run(preparation, key=key))
                if checkpoint:
                    checkpoint.conclude(int(total))
        except Incomplete as stop:
            stop.found = as_counter(stop.found or 0)
            raise
        finally:
            self.stats.solutions = int(self.stats.solutions)
        return as_counter(total)

    def solve(self, *, pictures: bool = False) -> Any:
        """The first solution, or None when there is none."""
        preparation = self._preparation("solve")
        with suppress(GaveUp):
            return (found := self._by_solver(preparation, pictures)) and found.solution
        return listing.solve(self._run(preparation, pictures))

    def solutions(self, *, pictures: bool = False) -> Iterator[Any]:
        """The solutions, lazily, in depth-first order whatever the number of workers."""
        return one_by_one(self.batches(pictures=pictures))

    def batches(
        self, *, pictures: bool = False, printer: Printer | None = None
    ) -> Generator[list[Any], None, None]:
        """The solutions in lists, each as soon as it is found; with a printer, their lines."""

        def unpack(bundles: list[list[Any]]) -> list[Any]:
            solutions = [*chain.from_iterable(bundles)]
            return printer.lines(solutions) if printer else solutions

        own = hinting(preparation := self._preparation("solutions"), "bundled")
        if bundled := preparation.ask(own.bundled) if own and not pictures else None:
            # Solutions that are made in bulk cost less than sending them between processes.
            run = Run(bundled[1], replace(self.options, workers=self.options.workers or 1))
            run.deadline -= preparation.overtime()
            self.stats, run.stats.method = run.stats, bundled[0]
        else:
            run = self._run(preparation, pictures)
            run.printer = printer
        run.found = 0
        run.space  # noqa: B018 (notes the data as it is now, which the caller may go on to change)
        run.meter.make_way_for_printing()
        return listing.batches(run, UNLIMITED, unpack if bundled else None)

    def best(self, *, pictures: bool = False) -> Best | None:
        """The first of the cheapest solutions, with its cost; or None when there is none."""
        from clew.search.verbs import cheapest

        with self._checkpoint("best") as checkpoint:
            preparation = self._preparation("best", checkpoint)
            with suppress(GaveUp):
                return self._by_solver(preparation, pictures)
            found = cheapest.best(self._run(preparation, pictures))
            if checkpoint:
                checkpoint.conclude(int(found is not None))
            return found

    def sample(self, k: int = 1, seed: Seed = None, *, pictures: bool = False) -> list[Any]:
        """k solutions, each drawn independently and exactly uniformly; [] when there is none."""
        from clew.search.verbs import sampling

        if not isinstance(k, Integral) or not 0 <= k <= MAX_SAMPLES:
            raise InputError(f"the number of samples must be from 0 to {MAX_SAMPLES:,}, not {k!r}")
        preparation = self._preparation("sample")
        preparation.draws, preparation.seed = int(k), plain_seed(seed)
        return sampling.sample(self._run(preparation, pictures), int(k), preparation.seed)

    def estimate(self, seed: Seed = None) -> Estimate:
        """The nodes, solutions and seconds of a count, guessed in about a second."""
        from clew.search.verbs import estimating

        return estimating.estimate(self._run(self._preparation("estimate")), plain_seed(seed))

    def _by_solver(self, preparation: Preparation, pictures: bool) -> Best | None:
        """The answer of the problem's own solver. Raises `GaveUp` if the walk is to give it."""
        if not (own := solver(preparation.problem, preparation)):
            raise GaveUp
        run = Run(preparation.problem, self.options, pictures)
        run.deadline -= preparation.overtime()
        self.stats, run.priced = run.stats, preparation.verb == "best"
        return own.answer(run)

    def _checkpoint(
        self, verb: str, key: Key | str | None = None
    ) -> AbstractContextManager[Checkpoint | None]:
        if self.options.checkpoint is None:
            return nullcontext()
        from clew.search.checkpoints.checkpoint import opened

        return opened(self.options.checkpoint, self.problem, verb, key, self.options.max_cost)

    def _product(self, factors: list[Problem | Named], preparation: Preparation) -> int:
        """Count one factor after another, under one set of limits."""
        began, total, spent = time.perf_counter() - preparation.overtime(), 1, Stats()
        limit, checkpoint, names = self.options.max_nodes, preparation.checkpoint, list[str]()
        for at, given in enumerate(factors, 1):
            label, factor = given if isinstance(given, tuple) else (None, given)
            left = limit and max(limit - spent.nodes, 1)
            name, problem = formulation(shielded(factor), preparation)
            names += [label or name] * ((label or name) not in names)
            if checkpoint:
                problem = checkpoint.formulation(shielded(factor), problem, len(factors))
            run = Run(counted(problem), replace(self.options, max_nodes=left))
            if checkpoint:
                run.resume(checkpoint)
                limit = limit and limit + run.resumed
            run.deadline -= run.began - began
            run.began, self.stats, run.stats.method = began, run.stats, " and ".join(names)
            try:
                total *= counting.count(run)
            except Incomplete as stop:  # nothing is certain until every factor has a solution
                stop.found = total = total * stop.found if at == len(factors) else 0
                if stop.limit == "max_nodes":
                    message = MESSAGES["max_nodes"].format(self.options.max_nodes)
                    stop.args = message, *stop.args[1:]
                raise
            finally:
                run.stats.nodes += spent.nodes
                run.stats.tests += spent.tests
                run.stats.solutions, spent = total, run.stats
            if not total:
                break
        return total

    def _preparation(
        self, verb: str, checkpoint: Checkpoint | None = None, key: Key | str | None = None
    ) -> Preparation:
        if self.options.checkpoint and verb not in ("count", "tally", "best"):
            raise InputError(f"only count, tally and best can have a checkpoint, not {verb}")
        if self.options.max_cost is not None and verb == "best":
            raise InputError("best takes no max_cost: solve finds a solution within one")
        # An estimate is of the count, so it uses the same formulation.
        preparation = Preparation("count" if verb == "estimate" else verb, self.options, checkpoint)
        preparation.problem = self.problem
        if limited := up_to_cost(self.problem, preparation, key):
            preparation.problem, preparation.options = limited, replace(self.options, max_cost=None)
        return preparation

    def _run(
        self, preparation: Preparation, pictures: bool = False, key: Key | str | None = None
    ) -> Run:
        """A run of the formulation that suits the verb, resumed if there is a checkpoint."""
        verb, checkpoint = preparation.verb, preparation.checkpoint
        name, problem = formulation(preparation.problem, preparation, pictures, key)
        if name == AS_WRITTEN and type(preparation.problem) is not type(self.problem):
            name = name_of(problem)
        if reason := objection(problem, verb):
            raise InputError(f"{type(self.problem).__name__} {reason}")
        if checkpoint:
            usual, problem = problem, checkpoint.formulation(preparation.problem, problem, 1)
            name = name if type(problem) is type(usual) else name_of(problem)
        if (max_cost := preparation.options.max_cost) is not None:
            if not defines(problem, "cost"):
                where = f"in the method {name!r}" if self.options.method else "in its own hooks"
                raise InputError(f"{name_of(self.problem)} has no cost {where} to hold to max_cost")
            problem = Affordable(problem, max_cost)
        if isinstance(key, str):
            key = key_named(problem, key, self.problem)
        problem = counted(problem, key) if verb in ("count", "tally") else stopping(problem)
        run = Run(problem, self.options, pictures)
        run.deadline -= preparation.overtime()
        run.priced = verb == "best"
        if checkpoint:
            run.resume(checkpoint)
        self.stats, run.stats.method = run.stats, name
        return run


def hinting(preparation: Preparation, hook: str) -> Trusted | None:
    """The problem, if it is trusted and its own version of this hook is to be used."""
    own, options = trusted(preparation.problem), preparation.options
    is_free = own is preparation.problem and not options.method and options.max_cost is None
    return own if own and is_free and offers(own, hook) else None


def plain_seed(seed: Seed) -> Seed:
    """`random.Random` refuses NumPy's ints."""
    return int(seed) if isinstance(seed, Integral) else seed


def one_by_one(batches: Generator[list[Any], None, None]) -> Iterator[Any]:
    with closing(batches):
        for batch in batches:
            yield from batch


def count(problem: Problem, **options: Unpack[Keywords]) -> int:
    """How many solutions there are, exactly. The options are those of `Search`.

    >>> from clew.puzzles import Queens
    >>> count(Queens(8))
    92
    """
    return Search(problem, **options).count()


def tally(problem: Problem, key: Key | str, **options: Unpack[Keywords]) -> Counter[Any]:
    """How many solutions there are for each value of `key(state)`, in the order of those values.

    The key may be the name of one of the problem's methods. The options are those of `Search`.

    >>> from clew.puzzles import Maze
    >>> dict(tally(Maze([[1, 1, 1], [1, 1, 1], [1, 1, 1]]), "length"))
    {4: 6, 6: 4, 8: 2}
    """
    return Search(problem, **options).tally(key)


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


def best(problem: Problem, **options: Unpack[Keywords]) -> Best | None:
    """The first of the cheapest solutions, with its cost; or None when there is none.

    It needs the hook `cost`. `bound` and `dominance` make it faster, and with the latter it may
    give any of the cheapest. With `revisit = False` and no `cost`, the cost is the number of
    choices. The options are those of `Search`.
    """
    return Search(problem, **options).best()


def sample(
    problem: Problem, k: int = 1, seed: Seed = None, **options: Unpack[Keywords]
) -> list[Any]:
    """k solutions, each drawn independently and exactly uniformly; [] when there is none.

    >>> from clew.puzzles import Queens
    >>> sample(Queens(6), 2, seed=1)
    [(2, 5, 1, 4, 0, 3), (1, 3, 5, 0, 2, 4)]
    """
    return Search(problem, **options).sample(k, seed)


def estimate(problem: Problem, seed: Seed = None, **options: Unpack[Keywords]) -> Estimate:
    """The nodes, solutions and seconds of a count, guessed in about a second.

    >>> from clew.puzzles import Queens
    >>> guess = estimate(Queens(21), seed=1).solutions
    >>> guess.low < 314_666_222_712 < guess.high
    True
    """
    return Search(problem, **options).estimate(seed)
