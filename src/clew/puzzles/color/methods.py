"""The table of ways to color a graph, and the estimates that choose among them."""

import random
from functools import cache

from clew.engine.diving import Dive
from clew.models.graph import Graph
from clew.problem import VERBS, Method, Problem
from clew.puzzles.color.backtracking import Backtracking, EveryAssignment, huddled
from clew.puzzles.color.bounds import find_clique
from clew.puzzles.color.dsatur import AllColorings, CountedColorings, Dsatur
from clew.puzzles.color.fewest import FewestColors
from clew.puzzles.color.frontier import (
    BLOCK,
    BeamColorFrontier,
    ColorFrontier,
    CountedFrontier,
    FewestOnFrontier,
    ManyColors,
    Sweep,
    beam_sweep,
    plan_sweep,
)
from clew.results import InputError

FEW_STATES = 100_000
FEW_VERTICES, NARROW_CORE = 30, 8
MOST_IN_ORDER = 12  # vertices, that the explorer colors in the order given
PROBE_EFFORT = 3_000_000  # vertices looked at
NO_COLORS = "say how many colors there are, with --colors (colors= in Python)"


def table(graph: Graph, colors: int, limited: bool) -> list[Method]:
    """A verb uses the last row that is chosen. Unless `limited`, `colors` is merely enough."""
    sweep = cache(lambda: plan_sweep(graph, colors))
    beam = cache(lambda: beam_sweep(sweep(), colors))
    clique = cache(lambda: hard_clique(graph, colors))
    prunes = cache(lambda: pruning_wins(graph, colors, sweep(), clique()))
    fewest = cache(lambda prove: FewestColors(graph, colors, prove))
    leanest = cache(lambda prove: plan_sweep(graph, min(fewest(prove).tries)))

    def on_frontier(name: str, verb: str, prove: bool) -> Method:
        return Method(
            name,
            lambda _: FewestOnFrontier(graph, sorted(fewest(prove).tries), leanest(prove)),
            {verb},
            fits=lambda _: fewest(prove).tries,
            chosen=lambda _, verb: (
                may_thrash(fewest(prove)) and leanest(prove).order.cost <= FEW_STATES
            ),
            compared=False,
        )

    def is_wide() -> bool:
        return sweep().order.cost > FEW_STATES

    def given() -> int:
        """The number of colors, without which there is nothing to compare."""
        if not limited:
            raise InputError(NO_COLORS)
        return colors

    def show(puzzle: Problem, goal: str | None) -> bool:
        if not limited and goal in (None, "all"):
            raise InputError("say how many colors there are with --colors, or use --goal best")
        return True

    every = VERBS if limited else frozenset[str]()
    unpriced, counts = every - {"best"}, every & {"count"}
    plain = [
        Method(
            "plain",
            lambda puzzle: puzzle,
            every | {"solve", "best"},
            chosen=lambda _, verb: True,
            shown=show,
            compared=False,
        ),
        Method("every assignment", lambda _: EveryAssignment(graph, given()), every),
        Method("backtracking", lambda _: Backtracking(graph, colors), every),
    ]
    if not colors or not graph:
        return plain
    return [
        *plain,
        Method(
            "plain",
            lambda _: Backtracking(huddled(graph), colors),
            (),
            shown=lambda p, goal: show(p, goal) and len(graph) > MOST_IN_ORDER,
            compared=False,
        ),
        Method("fewest colors left first", lambda _: Dsatur(graph, colors), unpriced),
        Method("symmetry", lambda _: CountedColorings(graph, colors), counts),
        Method(
            "merged frontier",
            lambda _: CountedFrontier(graph, colors, sweep()),
            counts,
            chosen=lambda _, verb: True,
        ),
        Method(
            "beam frontier",
            lambda _: BeamColorFrontier(graph, colors, beam() or sweep()),
            counts,
            chosen=lambda _, verb: beam(),
            compared=False,
        ),
        Method(
            "frontier of every color",
            lambda _: (ManyColors if colors > BLOCK else ColorFrontier)(graph, colors, sweep()),
            unpriced,
            chosen=lambda _, verb: verb == "sample",
            compared=False,
        ),
        Method(
            "hard part first",
            lambda _: CountedColorings(graph, colors, clique()),
            counts,
            chosen=lambda _, verb: is_wide() and prunes(),
            compared=False,
        ),
        Method(
            "groupings",
            lambda _: AllColorings(graph, colors, clique()),
            unpriced,
            chosen=lambda _, verb: (
                verb == "solutions" or (verb == "sample" and is_wide() and prunes())
            ),
            compared=False,
        ),
        Method(
            "greedy first",
            lambda _: fewest(False),
            {"solve"},
            chosen=lambda _, verb: True,
            compared=False,
        ),
        Method(
            "fewest colors",
            lambda _: fewest(True),
            {"best"},
            chosen=lambda _, verb: True,
            compared=False,
        ),
        on_frontier("first on a frontier", "solve", prove=False),
        on_frontier("fewest on a frontier", "best", prove=True),
    ]


def may_thrash(problem: FewestColors) -> bool:
    """Whether it has many vertices to search, in a graph that is sparse enough to be narrow."""
    hard = max((problem.n - len(problem.easy[k]) for k in problem.tries), default=0)
    return hard > FEW_VERTICES and max(problem.core) <= NARROW_CORE


def pruning_wins(graph: Graph, colors: int, sweep: Sweep, clique: list[int]) -> bool:
    """With few colors to spare, pruning leaves fewer nodes than merging would leave states."""
    if len(clique) > colors:
        return True
    return tree_size(CountedColorings(graph, colors, clique)) < sweep.order.cost


def hard_clique(graph: Graph, colors: int) -> list[int]:
    """Where to begin. If some part may have no coloring, that should show before the easy parts
    multiply the work."""
    bounds = FewestColors(graph, colors, prove=False)
    hard = {v for part in bounds.hard_parts(colors) for v in part}
    if not hard or len(bounds.clique) > colors:
        return bounds.clique
    return find_clique(graph.neighbors, [v for v in bounds.order if v in hard])


def tree_size(problem: Dsatur) -> float:
    """Knuth's estimate from a few random paths: rough, but the rivals differ by powers of ten."""
    chance, total = random.Random(0), 0
    probes = min(30, PROBE_EFFORT // problem.n**2)
    for _ in range(probes):
        with Dive(problem, problem.start()) as dive:
            dive.go_down(chance)
        total += dive.nodes - 1
    return total // probes if probes else float("inf")
