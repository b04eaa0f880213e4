"""`clew.check`: a longer look for mistakes than a search has time for."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass

from clew.engine.audit import Audit
from clew.engine.interpreted import Interpreter
from clew.engine.merging import InterpretedMerger
from clew.engine.task import UNLIMITED, Orders, Outcome, Walker
from clew.engine.wrappers import Bounded
from clew.problem import Problem, defines
from clew.results import Incomplete, NotCompilable, ProblemError
from clew.search.verbs import Search


@dataclass
class Report:
    """What `check` looked at, having found nothing wrong."""

    nodes: int
    complete: bool  # whether that was the whole search
    walkers: list[str]  # that agreed
    not_compiled: str | None = None  # the reason, if the hooks only run interpreted

    def __str__(self) -> str:
        extent = "all" if self.complete else "the first"
        note = f" It does not compile: {self.not_compiled}." if self.not_compiled else ""
        return f"No mistakes in {extent} {self.nodes} nodes ({', '.join(self.walkers)}).{note}"


class Unpruned(Bounded):
    """Holds every solution's cost against the bounds on its path."""

    def beats(self, cost: object) -> bool:
        return True


def check(problem: Problem, max_nodes: int = 50_000) -> Report:
    """Look for mistakes in a problem's hooks, and raise `ProblemError` to name the first.

    It follows many random paths, runs every walker over the first `max_nodes` nodes and holds
    `bound` against their costs. If that is the whole search, it also compares the merged count and
    the formulations that `for_verb` gives.

    >>> from clew.puzzles import Queens
    >>> print(check(Queens(8)))
    No mistakes in all 2057 nodes (interpreted, compiled, batched).
    """
    from clew.engine.batched import Batched
    from clew.engine.build import Build
    from clew.engine.compiled import Compiled

    problem = Search(problem, max_nodes=max_nodes).problem  # for its checks of the arguments
    Audit(problem, seconds=1.0).run(dives=300)
    if not problem.revisit:  # whose tree has no end
        search = Search(problem, max_nodes=max_nodes)
        with suppress(Incomplete):
            search.solve()
        return Report(search.stats.nodes, False, [search.stats.walker])
    keep = 0 if defines(problem, "weight") else UNLIMITED
    expected = walk(Interpreter(problem), keep, max_nodes)
    report = Report(expected.nodes, expected.rest is None, ["interpreted"])
    if differ(
        expected, walk(Interpreter(problem), keep, max_nodes, slice_nodes=1 + max_nodes // 500)
    ):
        raise ProblemError(
            "a second search found something else: hooks must depend only on the path"
        )
    try:
        build = Build(problem, lanes=False)
    except NotCompilable as error:
        report.not_compiled = str(error)
    else:
        trials: list[tuple[Walker, int]] = [(Compiled(build), keep)]
        if report.complete and (in_lanes := Build(problem, lanes=True)).program.lanes:
            trials.append((Batched(in_lanes), 0))
        for walker, kept in trials:
            if differ(expected, walk(walker, kept, max_nodes)):
                raise ProblemError(f"the {walker.name} walker disagrees with the interpreter")
            report.walkers.append(walker.name)
        report.not_compiled = build.complaint
    if defines(problem, "cost") and defines(problem, "bound"):
        walk(Interpreter(Unpruned(problem)), 0, max_nodes)
    if report.complete and problem.merge:
        merger = InterpretedMerger(problem, lambda nodes, tests: None, UNLIMITED, lambda: UNLIMITED)
        while merger.levels:
            merger.advance()
        if merger.total != expected.count:
            raise ProblemError(
                f"merge = True counts {merger.total}, but the problem has {expected.count}: "
                "the state must hold all that the hooks depend on"
            )
        report.walkers.append("merged")
    if report.complete:
        compare_formulations(problem, expected.count, 100 * max_nodes)
    return report


def walk(walker: Walker, keep: int, nodes: int, slice_nodes: int = UNLIMITED) -> Outcome:
    total = walker.work(None, Orders(keep, 1))
    while total.rest:
        left = nodes - total.nodes
        total.followed_by(walker.work(total.rest, Orders(keep, min(left, slice_nodes))))
        if not left:
            break
    walker.close()
    if total.error:
        raise total.error
    return total


def differ(expected: Outcome, found: Outcome) -> bool:
    if (expected.nodes, expected.count) != (found.nodes, found.count):
        return True
    pairs = zip(expected.solutions, found.solutions, strict=False)
    return any((a == b) is False and (a == deepcopy(a)) is True for a, b in pairs)


def compare_formulations(problem: Problem, count: int, max_nodes: int) -> None:
    search = Search(problem, max_nodes=max_nodes)
    with suppress(Incomplete):
        if problem.for_verb("count") is not problem and (other := search.count()) != count:
            raise ProblemError(f"for_verb('count') counts {other}, but the problem has {count}")
    with suppress(Incomplete):
        if problem.for_verb("solve") is not problem:
            search.solve()
            if search.stats.solutions != min(count, 1):
                raise ProblemError("for_verb('solve') disagrees on whether there is a solution")
