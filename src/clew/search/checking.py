"""`clew.check`: a longer look for mistakes than a search has time for."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from clew.engine.audit import Audit, check_returns, check_spelling
from clew.engine.data.workspace import Version, Workspace
from clew.engine.presenting import present
from clew.engine.shielding import offers
from clew.engine.task import UNLIMITED, Orders, Outcome, Sharing, Walker, surely_equal
from clew.engine.variants import stopping
from clew.engine.walkers.merged import InterpretedMerger
from clew.engine.walkers.moves import MoveGenerator
from clew.engine.wrappers import Bounded, weigh
from clew.problem import Portfolio, Problem, State, defines, trusted
from clew.results import Incomplete, NotCompilable, ProblemError, SlowSearchWarning, Stats
from clew.search.advice import advised
from clew.search.api import Search
from clew.search.checking_dominance import check_promise, compare_without, recurse
from clew.search.executors.local import interpreter_for
from clew.search.options import Options
from clew.search.run import Run
from clew.search.scheduling.compile_policy import INTERPRETING
from clew.search.verbs.pricing import amounts_in
from clew.system import why_no_compiler

DIVES = 300


@dataclass
class Report:
    """What `check` looked at, having found nothing wrong."""

    nodes: int
    complete: bool  # whether that was the whole search
    walkers: list[str]  # that agreed
    not_compiled: str | None = None  # the reason, if a verb runs the hooks interpreted
    not_shared: str | None = None  # the reason, if one worker must do a search
    no_lanes: str | None = None  # the reason, if a compiled count takes one node at a time

    def __str__(self) -> str:
        extent = "all" if self.complete else "the first"
        note = f" It does not compile: {self.not_compiled}." if self.not_compiled else ""
        note += f" One worker searches it: {self.not_shared}." if self.not_shared else ""
        note += f" A count uses no lanes: {self.no_lanes}." if self.no_lanes else ""
        return f"No mistakes in {extent} {self.nodes} nodes ({', '.join(self.walkers)}).{note}"


class Unpruned(Bounded):
    """Holds every solution's cost against the bounds on its path."""

    def beats(self, cost: object) -> bool:
        return True


def check(problem: Problem, max_nodes: int = 50_000) -> Report:
    """Look for mistakes in a problem's hooks, and raise `ProblemError` to name the first.

    It follows many random paths, holds every walker to the plain walk over the first `max_nodes`
    nodes, and holds `bound` and `dominance` against their costs. If that is the whole search, it
    also compares the merged count and the formulations that `for_verb` gives.

    >>> from clew.puzzles import Queens
    >>> print(check(Queens(8)))
    No mistakes in all 2057 nodes (interpreted, compiled, batched).
    """
    problem = Search(problem, max_nodes=max_nodes).problem  # for its checks of the arguments
    check_returns(problem)
    check_spelling(problem)
    with (checking := Run(stopping(problem), Options(progress=False))).limits():
        space = checking.space
        audit = Audit(space, seconds=1.0)
        audit.run(DIVES)
        space.scratch |= audit.scratch
        amounts = amounts_in(checking)
        if problem.revisit:
            report, count = check_walkers(space, max_nodes)
        if problem.revisit and amounts is not None:
            check_promise(space, amounts, max_nodes)
    if amounts is not None:
        compare_without(problem, max_nodes)
    if not problem.revisit:  # whose tree has no end
        search = Search(problem, max_nodes=max_nodes)
        with suppress(Incomplete):
            search.solve()
        report = Report(search.stats.nodes, False, [search.stats.walker])
    elif report.complete:
        compare_formulations(problem, count, 100 * max_nodes)
    if trusted(problem) and isinstance(problem, Portfolio) and problem.method_for("count"):
        report.not_compiled = report.no_lanes = None  # since the verbs do not run its own hooks
        return report
    found = report.not_compiled and advised(report.not_compiled, problem)
    report.not_compiled = why_interpreted(problem, max_nodes) or found
    return report


def check_walkers(space: Workspace, max_nodes: int) -> tuple[Report, int]:
    """A report, and the solutions in as much of the tree as it covers."""
    problem = space.problem
    keep = 0 if defines(problem, "weight") else UNLIMITED
    first = run(interpreter_for(problem, space), keep, max_nodes, "alone")  # names any mistake
    expected, complete = plain_walk(space, keep, max_nodes)
    report = Report(expected.nodes, complete, ["interpreted"])
    if differ(space, expected, first):  # It depends on chance, but its count may not.
        if complete and first.rest is None and first.count != expected.count:
            raise ProblemError(
                "a second search found something else: hooks must depend only on the path"
            )
        report.not_shared = "a second search takes another course"
    sliced = run(interpreter_for(problem, space), 0, max_nodes, "attested", 1 + max_nodes // 200)
    if sliced.mismatch or sliced.leftover:
        report.not_shared = sliced.mismatch or f"{min(sliced.leftover)} is left changed"
    elif complete and sliced.rest is None and sliced.count != expected.count:
        raise ProblemError(
            "a split search found something else: hooks must depend only on the path"
        )
    try:
        while not check_compiled(space, report, expected, keep, max_nodes):
            report.walkers = report.walkers[:1]
    except NotCompilable as reason:
        report.not_compiled = str(reason)
    if defines(problem, "cost") and defines(problem, "bound"):
        run(interpreter_for(Unpruned(problem), space), 0, max_nodes, "alone")
    if complete and problem.merge:
        check_merging(space, expected.count)
        report.walkers.append("merged")
    return report, expected.count


def check_compiled(
    space: Workspace, report: Report, expected: Outcome, keep: int, nodes: int
) -> bool:
    """Hold the compiled walkers to the plain walk. False if they must be translated again."""
    if reason := why_no_compiler():
        raise NotCompilable(reason)
    from clew.engine.build import Build
    from clew.engine.walkers.batched import Batched
    from clew.engine.walkers.compiled import Compiled

    build, in_lanes = Build(space.problem, space), Build(space.problem, space, lanes=True)
    trials: list[tuple[Compiled, int]] = [(Compiled(build), keep)]
    report.no_lanes = in_lanes.no_lanes
    if report.complete and not in_lanes.no_lanes:
        trials.append((Batched(in_lanes), 0))
    for walker, kept in trials:
        found = run(walker, kept, nodes, "trusted")
        if build.is_outgrown:
            return False
        if found.mismatch:
            report.not_compiled = found.mismatch
            break
        if differ(space, expected, found):
            raise ProblemError(f"the {walker.name} walker disagrees with the interpreter")
        report.walkers.append(walker.name)
    report.not_compiled = report.not_compiled or build.fallback_reason
    return True


def plain_walk(space: Workspace, keep: int, max_nodes: int) -> tuple[Outcome, bool]:
    """The walk that defines every answer, and whether it came to its end."""
    p, found, path, cut = space.problem, Outcome("plain"), list[Any](), list[Any]()

    def walk(state: State, weight: int) -> Iterator[Iterator[Any]]:
        found.nodes += 1
        if p.is_solution(state):
            found.count += weight
            found.solutions += [present(p, tuple(path), False, space)] if keep else []
            return
        for choice in list(p.choices(state)):
            if p.allows(state, choice):
                if found.nodes == max_nodes:
                    cut.append(choice)
                    return
                below = weight * weigh(p, state, choice)
                path.append(choice)
                yield walk(p.extend(state, choice), below)
                p.retract(state, path.pop())

    with Version(space):
        recurse(walk(space.root(p), 1))
    return found, not cut


def run(
    walker: Walker, keep: int, nodes: int, sharing: Sharing, stride: int = UNLIMITED
) -> Outcome:
    """Have a walker search up to `nodes` nodes, handing itself the rest after each `stride`."""
    total = walker.work(None, Orders(keep, 1, sharing=sharing))
    while total.rest and not (total.mismatch or total.error):
        left = nodes - total.nodes
        total.add_later(walker.work(total.rest, Orders(keep, min(left, stride), sharing=sharing)))
        if not left:
            break
    if total.error:
        raise total.error
    return total


def differ(space: Workspace, expected: Outcome, found: Outcome) -> bool:
    if (expected.nodes, expected.count) != (found.nodes, found.count):
        return True
    outline = space.changes.outliner("value")
    pairs = zip(expected.solutions, found.solutions, strict=False)
    return any(not surely_equal(a, b) and outline(a) != outline(b) for a, b in pairs)


def check_merging(space: Workspace, count: int) -> None:
    """Raise unless the merged count agrees with the plain one."""
    with Version(space):
        move_generator = MoveGenerator(space.problem, space.root(space.problem))
        merger = InterpretedMerger(
            move_generator, lambda nodes, tests: None, UNLIMITED, lambda: UNLIMITED
        )
        while merger.levels:
            merger.advance()
    if merger.total != count:
        raise ProblemError(
            f"merge = True counts {merger.total}, but the problem has {count}: "
            "the state must hold all that the hooks depend on"
        )


def why_interpreted(problem: Problem, max_nodes: int) -> str | None:
    """Ask the verbs themselves to run compiled, and give the first reason why one does not."""
    search = Search(problem, engine="compiled", method=Stats.method, max_nodes=max_nodes, workers=1)
    verbs = ["count"] if problem.revisit else ["solve"]
    verbs += ["best"] * (defines(problem, "cost") and not defines(problem, "weight"))
    for verb in verbs:
        try:
            with suppress(Incomplete), warnings.catch_warnings():
                warnings.filterwarnings("error", INTERPRETING, SlowSearchWarning)
                getattr(search, verb)()
        except (NotCompilable, SlowSearchWarning) as reason:
            return str(reason).removeprefix(INTERPRETING)
    return None


def compare_formulations(problem: Problem, count: int, max_nodes: int) -> None:
    """Raise if what `for_verb` gives disagrees with the problem's own count."""
    if not offers(problem, "for_verb"):
        return
    search = Search(problem, max_nodes=max_nodes)
    with suppress(Incomplete):
        if problem.for_verb("count") is not problem and (other := search.count()) != count:
            raise ProblemError(f"for_verb('count') counts {other}, but the problem has {count}")
    with suppress(Incomplete):
        if problem.for_verb("solve") is not problem:
            search.solve()
            if search.stats.solutions != min(count, 1):
                raise ProblemError("for_verb('solve') disagrees on whether there is a solution")
