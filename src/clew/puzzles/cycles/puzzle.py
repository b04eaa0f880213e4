"""`Cycles`, and its table of methods."""

from typing import Any

from clew import InputError, Method, Portfolio
from clew.formats.graphs.reading import as_graph, is_directed
from clew.problem import VERBS
from clew.puzzles.cycles.backtracking import Circuit, EverySequence, ShortCycles
from clew.puzzles.cycles.bitsets import Masked
from clew.puzzles.cycles.lookahead import Lookahead

EXAMPLE = {"a": ["b"], "b": ["c", "d"], "c": ["a", "d"], "d": ["a", "e"], "e": ["c"]}
TALLYING = VERBS | {"tally"}
MAX_MASKED = 62  # vertices whose bits fit one word


class Cycles(Circuit, Portfolio):
    """The simple cycles of a directed graph, each once, of at most `max_length` vertices.

    The graph is a file, a NetworkX digraph, a mapping of each vertex to its successors, or pairs.
    A solution lists a cycle's vertices.

    >>> import clew
    >>> list(clew.solutions(Cycles([(1, 2), (2, 1), (2, 3), (3, 1), (3, 3)])))
    [(1, 2), (1, 2, 3), (3,)]
    """

    checkpoint_version = 1

    def __init__(self, graph: Any = None, max_length: int | None = None) -> None:
        if max_length is not None and not (hasattr(max_length, "__index__") and max_length >= 0):
            raise InputError(f"the length limit must be a whole number, not {max_length!r}")
        if is_directed(graph) is False:
            raise InputError(
                "cycles takes a directed graph; to_directed() makes each edge two arcs"
            )
        graph = as_graph(EXAMPLE if graph is None else graph, directed=True)
        super().__init__(graph, len(graph) if max_length is None else min(max_length, len(graph)))

    def methods(self) -> list[Method]:
        return [
            Method("plain", ShortCycles, shown=lambda p, goal: True, compared=False),
            Method("every sequence", lambda p: EverySequence(p.graph, p.longest)),
            Method("backtracking", lambda p: Circuit(p.graph, p.longest)),
            Method(
                "look ahead",
                lambda p: Lookahead(p.graph, p.longest),
                TALLYING,
                chosen=lambda p, verb: True,
            ),
            Method(
                "bitsets",
                Masked,
                TALLYING,
                fits=lambda p: len(p.graph) <= MAX_MASKED,
                chosen=lambda p, verb: True,
                compared=False,
            ),
        ]
