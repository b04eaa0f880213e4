"""`solve` and `best` where `revisit = False`: one walker that never enters a state twice."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from clew.engine.interpreted import Interpreter
from clew.engine.presenting import present
from clew.engine.task import UNLIMITED, LimitReached, Orders, Outcome
from clew.engine.values import Tick
from clew.engine.wrappers import Bounded, Once, hashable
from clew.problem import Path, Problem, defines
from clew.results import Best, NotCompilable, ProblemError, Unproved
from clew.search.optimizing import replayed
from clew.search.run import Run
from clew.search.wager import Wager

if TYPE_CHECKING:
    from clew.engine.flat import Flat

WEIGHING_STRIDE = 20_000  # nodes between looks at the memory in use


def solve(run: Run) -> list[Any]:
    """The first solution, in a list that is otherwise empty."""
    with run.limits():
        return [solution for solution, _ in first(run, shortest=False)]


def best(run: Run) -> Best | None:
    """A checkpoint keeps only the answer, so a search that was stopped begins again."""
    checkpoint, priced = run.checkpoint, defines(run.problem, "cost")
    with run.limits():
        if checkpoint and not checkpoint.standing.tasks:
            champion = checkpoint.standing.champion
            return champion and replayed(run, champion.path)
        if priced and run.options.engine == "compiled":
            raise NotCompilable(uncompiled_costs(run.problem))
        if priced and checkpoint:
            return cheapest_kept(run)
        if priced:
            outcome = walk(run, Bounded(Once(run.problem)), UNLIMITED, thrifty_tick(run, run.tick))
            return Best(outcome.solutions[-1], outcome.cost) if outcome.solutions else None
        check_breadth_first(run.problem)
        return next((Best(*found) for found in first(run, shortest=True)), None)


def uncompiled_costs(problem: Problem) -> str:
    return f"{type(problem).__name__} has a cost and revisit = False, so best is interpreted"


def check_breadth_first(problem: Problem) -> None:
    if defines(problem, "retract"):
        raise ProblemError("the fewest choices are found breadth first, which cannot retract")


def cheapest_kept(run: Run) -> Best | None:
    try:
        outcome = walk(run, Bounded(Once(run.problem)), UNLIMITED, thrifty_tick(run, run.tick))
    except LimitReached:
        run.found = run.found and Unproved(*replayed(run, run.found.solution))
        raise
    path = outcome.solutions[-1] if outcome.solutions else None
    keep_answer(run, path, outcome.cost)
    return None if path is None else replayed(run, path)


def keep_answer(run: Run, path: Path | None, cost: Any) -> None:
    if run.checkpoint:
        run.checkpoint.note([], None if path is None else (path, str(cost), 0))


def first(run: Run, shortest: bool) -> list[tuple[Any, int]]:
    """The solution and its number of choices, if there is one."""
    run.audit  # noqa: B018 (names the usual mistakes)
    with run.mover() as mover:
        if mover.problem.is_solution(hashable(mover.root, "revisit = False")):
            run.stats.nodes = 1
            return presented(run, ())
    wager = Wager(run, lambda: translated(run, shortest))
    return wager.race(
        lambda tick: interpreted(run, shortest, tick),
        lambda flat: presented(run, compiled(run, flat, shortest)),
    )


def presented(run: Run, path: Path | None) -> list[tuple[Any, int]]:
    run.stats.solutions = int(path is not None)
    keep_answer(run, path, len(path or ()))
    if path is None:
        return []
    with run.mover():
        return [(present(run.problem, path, run.pictures, run.space), len(path))]


def interpreted(run: Run, shortest: bool, tick: Tick) -> list[tuple[Any, int]]:
    tick = thrifty_tick(run, tick)
    run.stats.nodes, run.stats.tests, run.stats.walker = int(shortest), 0, "interpreted"
    if shortest:
        with run.mover() as mover:
            path = mover.shortest(tick)
            mover.report(run.tick)
            return presented(run, path)
    return [(solution, 0) for solution in walk(run, Once(run.problem), 1, tick).solutions]


def thrifty_tick(run: Run, plain: Tick) -> Tick:
    """A tick that also stops the interpreter before the states it has seen fill the memory."""
    due, least = WEIGHING_STRIDE, UNLIMITED

    def tick(nodes: int, tests: int) -> None:
        nonlocal due, least
        plain(nodes, tests)
        if run.stats.nodes > due:
            import psutil

            used = psutil.Process().memory_info().rss
            due, least = run.stats.nodes + WEIGHING_STRIDE, min(least, used)
            if used - least > run.memory_budget:
                raise LimitReached("max_memory")

    return tick


def walk(run: Run, problem: Problem, keep: int, tick: Tick) -> Outcome:
    """Run the interpreter straight through, since what has been seen cannot be replayed."""
    walker, outcome = Interpreter(problem, run.space), Outcome("")
    orders = Orders(keep, pictures=run.pictures, paths=bool(run.checkpoint))
    going, stride = walker.load(None, orders, outcome), min(64, run.options.max_nodes or 64)
    while True:
        del outcome.solutions[:-1]
        run.stats.solutions = outcome.count
        if outcome.error:
            raise outcome.error
        if outcome.solutions and isinstance(walker.problem, Bounded):
            outcome.cost = walker.problem.bar
            run.found = Unproved(outcome.solutions[-1], outcome.cost)
        (tick if going else run.tick)(outcome.nodes, outcome.tests)
        outcome.nodes = outcome.tests = 0
        if not going:
            return outcome
        going = walker.advance(stride, orders, outcome)


def translated(run: Run, shortest: bool) -> tuple[Flat, float]:
    from clew.engine.flat import Flat
    from clew.engine.once import once_code

    flat = Flat(run.space, "moves")
    return flat, once_code(flat, shortest).price()


def compiled(run: Run, flat: Flat, shortest: bool) -> Path | None:
    from clew.engine.once import first_path

    stride = run.options.max_nodes or UNLIMITED
    run.stats.nodes, run.stats.tests, run.stats.walker = 0, 0, "compiled"
    memory = run.memory_budget
    return run.in_threads(
        lambda _, tick: first_path(flat, shortest, tick, memory, stride), flat.halt
    )
