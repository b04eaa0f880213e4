"""Which formulation of coloring suits which verb and graph."""

import random

from clew.models.graph import Graph
from clew.problem import Problem
from clew.puzzles.color.bounds import find_clique
from clew.puzzles.color.dsatur import AllColorings, CountedColorings, Dsatur
from clew.puzzles.color.fewest import FewestColors
from clew.puzzles.color.frontier import (
    BLOCK,
    ColorFrontier,
    CountedFrontier,
    ManyColors,
    plan_sweep,
)

FEW_STATES = 100_000
PROBE_EFFORT = 3_000_000  # vertices looked at


def formulation(graph: Graph, colors: int, verb: str) -> Problem:
    if verb in ("best", "solve"):
        return FewestColors(graph, colors, prove=verb == "best")
    if verb == "solutions":
        return AllColorings(graph, colors, hard_clique(graph, colors))
    sweep = plan_sweep(graph, colors)
    if sweep.order.cost > FEW_STATES:
        # With few colors to spare, pruning leaves fewer nodes than merging would leave states.
        pruning = CountedColorings(graph, colors, hard_clique(graph, colors))
        if len(pruning.clique) > colors or tree_size(pruning) < sweep.order.cost:
            return pruning if verb == "count" else AllColorings(graph, colors, pruning.clique)
    sampled = ManyColors if colors > BLOCK else ColorFrontier
    return (CountedFrontier if verb == "count" else sampled)(graph, colors, sweep)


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
    chance, total = random.Random(0), 0.0
    probes = min(30, PROBE_EFFORT // problem.n**2)
    for _ in range(probes):
        state, width, trail = problem.start(), 1.0, []
        while not problem.is_solution(state) and (
            colors := [c for c in problem.choices(state) if problem.allows(state, c)]
        ):
            width *= len(colors)
            total += width
            trail.append((state, chance.choice(colors)))
            state = problem.extend(*trail[-1])
        for step in reversed(trail):
            problem.retract(*step)
    return total / probes if probes else float("inf")


def rungs(graph: Graph, colors: int) -> dict[str, Problem]:
    if not colors or not len(graph):
        return {}
    return {
        "fewest colors left first": Dsatur(graph, colors),
        "symmetry": CountedColorings(graph, colors),
        "merged frontier": CountedFrontier(graph, colors, plan_sweep(graph, colors)),
    }
