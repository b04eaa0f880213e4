"""`Cycles`, and its table of methods."""

from functools import cache
from typing import Any

from clew import InputError, Method, Portfolio
from clew.formats.graphs.reading import as_graph
from clew.problem import VERBS
from clew.puzzles.cycles.backtracking import Circuit, EverySequence, ShortCycles
from clew.puzzles.cycles.bitsets import Masked, Measured
from clew.puzzles.cycles.components import core, spare_edges
from clew.puzzles.cycles.lookahead import Lookahead
from clew.puzzles.cycles.simpath import OneLoop

EXAMPLE = {"a": ["b"], "b": ["c", "d"], "c": ["a", "d"], "d": ["a", "e"], "e": ["c"]}
TALLYING = VERBS | {"tally"}
MAX_MASKED = 62  # vertices whose bits fit one word
SPARE_EDGES, WIDEST = 20, 20  # for which a merged count pays, and has any hope


class Cycles(Circuit, Portfolio):
    """The simple cycles of a graph, each once, of `min_length` to `max_length` vertices.

    The graph is as for `Coloring`. One that gives no direction, such as a list of pairs, is
    directed, and `directed` overrides that. A solution lists a cycle's vertices.

    >>> import clew
    >>> list(clew.solutions(Cycles([(1, 2), (2, 1), (2, 3), (3, 1), (3, 3)])))
    [(1, 2), (1, 2, 3), (3,)]
    """

    checkpoint_version = 1

    def __init__(
        self,
        graph: Any = None,
        max_length: int | None = None,
        *,
        min_length: int | None = None,
        directed: bool | None = None,
    ) -> None:
        for length in min_length, max_length:
            if length is not None and not (hasattr(length, "__index__") and length >= 0):
                raise InputError(f"a length limit must be a whole number, not {length!r}")
        graph = as_graph(EXAMPLE if graph is None else graph, directed, default=True)
        longest = len(graph) if max_length is None else min(max_length, len(graph))
        shortest = min_length or 0
        super().__init__(graph, *((longest, int(shortest)) if shortest <= longest else (0, 0)))

    def methods(self) -> list[Method]:
        frontier = cache(lambda: OneLoop(core(self.graph)))

        def merging_pays(puzzle: Cycles, verb: str) -> bool:
            if not wants_every_loop(puzzle) or spare_edges(puzzle.graph) <= SPARE_EDGES:
                return False
            # In a small dense graph, `bitsets` has fewer states.
            return frontier().width <= min(WIDEST, len(frontier().graph) // 2)

        return [
            Method("plain", ShortCycles, shown=lambda p, goal: True, compared=False),
            Method("every sequence", lambda p: EverySequence(p.graph, p.longest, p.shortest)),
            Method("backtracking", lambda p: Circuit(p.graph, p.longest, p.shortest)),
            Method(
                "look ahead",
                lambda p: Lookahead(p.graph, p.longest, p.shortest),
                TALLYING,
                chosen=lambda p, verb: True,
            ),
            Method("bitsets", Masked, VERBS, is_small, lambda p, verb: True, compared=False),
            Method("bitsets", Measured, {"tally"}, is_small, lambda p, verb: True, compared=False),
            Method(
                "merged frontier",
                lambda p: frontier(),
                {"count"},
                fits=wants_every_loop,
                chosen=merging_pays,
                compared=False,
            ),
        ]


def wants_every_loop(puzzle: Cycles) -> bool:
    graph = puzzle.graph
    is_limited = puzzle.shortest > 3 or puzzle.longest < len(graph)
    return not (graph.directed or graph.loops or is_limited)


def is_small(puzzle: Cycles) -> bool:
    return len(puzzle.graph) <= MAX_MASKED
