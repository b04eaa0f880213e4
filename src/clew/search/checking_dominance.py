"""Holds the promise of `dominance` against real costs, for `clew.check`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from clew.engine.data.workspace import Version, Workspace
from clew.engine.task import describe
from clew.engine.walkers.prices import Amounts, covers, dominance_of
from clew.engine.wrappers import kept
from clew.problem import Choice, Path, Problem, State
from clew.results import Incomplete, ProblemError
from clew.search.options import Options
from clew.search.run import Run
from clew.search.verbs import cheapest

RIVALS = 100  # of one key, that a state is held against
DEEPEST = 1000  # state that is noted


class Searched(NamedTuple):
    """A state whose whole tree has been searched."""

    amounts: Amounts
    cost: Any  # of its cheapest solution, or None
    path: Path


def check_promise(space: Workspace, count: int, max_nodes: int) -> None:
    """Raise if a state among the first nodes does worse than one that it dominates."""
    dice = Random(0)
    for states in searched_states(space, count, max_nodes).values():
        for worse in (state for state in states if state.cost is not None):
            for better in dice.sample(states, min(len(states), RIVALS)):
                is_broken = better.cost is None or worse.cost < better.cost
                if is_broken and covers(better.amounts, worse.amounts):
                    leads = "no solution" if better.cost is None else f"a cost of {better.cost!r}"
                    raise ProblemError(
                        f"dominance has the path {describe(better.path)} at least as good as "
                        f"{describe(worse.path)}, but it leads to {leads}, and that to "
                        f"{worse.cost!r}: the key or the amounts must hold all that matters"
                    )


def recurse(call: Iterator[Any]) -> None:
    """Run a generator that yields its recursive calls, so that no path is too deep for it."""
    calls = [call]
    while calls:
        calls.append(inner) if (inner := next(calls[-1], None)) else calls.pop()


def searched_states(space: Workspace, count: int, max_nodes: int) -> dict[Hashable, list[Searched]]:
    """By key, with one of each kind."""
    p, path, nodes = space.problem, list[Choice](), 0
    found: dict[Hashable, dict[str, Searched]] = defaultdict(dict)

    def walk(state: State, above: list[Any]) -> Iterator[Iterator[Any]]:
        """Add a state's least cost to those of its siblings."""
        nonlocal nodes
        if p.is_solution(state):
            above.append(kept(p.cost(state)))
            return
        (key, amounts), costs = dominance_of(p.dominance(state), count), list[Any]()
        for choice in list(p.choices(state)):
            if nodes < max_nodes and p.allows(state, choice):
                nodes += 1
                path.append(choice)
                yield walk(p.extend(state, choice), costs)
                p.retract(state, path.pop())
        above += [min(costs)] if costs else []
        if nodes < max_nodes and len(path) < DEEPEST:
            least = min(costs, default=None)
            found[key].setdefault(repr((amounts, least)), Searched(amounts, least, tuple(path)))

    with Version(space):
        recurse(walk(space.root(p), []))
    return {key: [*kinds.values()] for key, kinds in found.items()}


def compare_without(problem: Problem, max_nodes: int) -> None:
    """Raise if `best` finds something cheaper without the hook. This suits a tree with no end."""
    options = Options(workers=1, max_nodes=max_nodes, progress=False)
    with suppress(Incomplete):
        found = cheapest.best(Run(problem, options))
        try:
            plain = cheapest.best(Run(problem, options), drops=False)
        except Incomplete as stop:
            plain = stop.found
        if plain and not (found and not plain.cost < found.cost):
            with_it = f"a cost of {found.cost!r}" if found else "no solution"
            raise ProblemError(f"best finds {with_it} with dominance, but {plain.cost!r} without")
