"""Which formulation of coloring suits which verb and graph."""

from clew.problem import Problem
from clew.puzzles.color.dsatur import AllColorings, CountedColorings, Dsatur
from clew.puzzles.color.fewest import FewestColors
from clew.puzzles.color.frontier import ColorFrontier, CountedFrontier
from clew.puzzles.graphs.graph import Graph
from clew.puzzles.graphs.ordering import narrow_order

WIDEST = 26  # on a wider frontier, states seldom meet and pruning matters more


def formulation(graph: Graph, colors: int, verb: str) -> Problem:
    if verb in ("best", "solve"):
        return FewestColors(graph, colors, prove=verb == "best")
    if verb == "solutions":
        return AllColorings(graph, colors)
    order = narrow_order(graph.neighbors, growth=min(max(colors - 1, 1.5), 3))
    if order.width > WIDEST and colors > 2:
        return (CountedColorings if verb == "count" else AllColorings)(graph, colors)
    return (CountedFrontier if verb == "count" else ColorFrontier)(graph, colors, order.vertices)


def rungs(graph: Graph, colors: int) -> dict[str, Problem]:
    if not colors or not len(graph):
        return {}
    order = narrow_order(graph.neighbors, growth=3).vertices
    return {
        "fewest colors left first": Dsatur(graph, colors),
        "symmetry": CountedColorings(graph, colors),
        "merged frontier": CountedFrontier(graph, colors, order),
    }
