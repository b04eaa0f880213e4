"""Sets of a graph's edges that obey a local rule, counted without being listed."""

from abc import abstractmethod
from functools import partial
from typing import Any, NamedTuple

from clew import scene
from clew.models.frontier.fields import PackedFields
from clew.models.frontier.ordering import in_turn, measure, narrow_order, narrower
from clew.models.frontier.slots import assign_slots, lives
from clew.models.graph import edge_list
from clew.problem import Path
from clew.results import InputError

State = tuple[int, int]  # the next edge, and the fields
DEAD = -1  # in place of the next edge


class End(NamedTuple):
    """One end of an edge."""

    vertex: int
    slot: int
    retires: bool  # whether this is its last edge


class Frontier(PackedFields):
    """Takes or leaves each edge of a graph in turn. A solution is a list of the edges taken.

    The graph is a NetworkX graph, a mapping of each vertex to its neighbors, or pairs. Each vertex
    has a field, which begins as 0 and holds a number in `range(values)`. A subclass says in `take`
    what an edge does to the fields, and may say in `retire` how a vertex has to end up.
    """

    def __init__(self, graph: Any, values: int = 2) -> None:
        self.graph = edge_list(graph).graph(directed=False)
        self.labels, neighbors = self.graph.labels, self.graph.neighbors
        if self.graph.loops:
            raise InputError(f"vertex {self.labels[self.graph.loops[0]]!r} is its own neighbor")
        order = narrow_order(neighbors, growth=2)
        order = narrower(neighbors, order, partial(measure, neighbors, growth=2)) or order
        self.edges = in_turn(self.graph.edges(), order.vertices)
        spans = lives(self.edges)
        slots = assign_slots(spans)
        self.width = 1 + max(slots.values(), default=0)  # how many slots there are
        self.ends = [
            (End(u, slots[u], spans[u][1] == at), End(v, slots[v], spans[v][1] == at))
            for at, (u, v) in enumerate(self.edges)
        ]
        self.alone = [v for v, near in enumerate(neighbors) if not near]
        self.size_fields(values)

    def size_fields(self, values: int) -> None:
        if not isinstance(values, int) or values < 1:
            raise InputError(f"a field needs a whole number of values, at least 1, not {values!r}")
        super().size_fields(values)

    @abstractmethod
    def take(self, fields: int, one: int, other: int) -> int | None:
        """The fields after taking an edge between two slots, or None if it cannot be taken."""

    def retire(self, fields: int, slot: int, vertex: int) -> int | None:
        """The fields once all edges of `labels[vertex]` are decided, or None if it cannot stay as
        it is. Its slot is then cleared for another vertex."""
        return fields

    def put(self, fields: int, slot: int, value: int) -> int:
        if not 0 <= value <= self.mask:
            raise ValueError(f"{value} does not fit in a field: give Frontier more `values`")
        return super().put(fields, slot, value)

    def start(self) -> State:
        return DEAD if any(self.retire(0, 0, v) is None for v in self.alone) else 0, 0

    def choices(self, state: State) -> range:
        return range(0 if state[0] == DEAD else 2)

    def extend(self, state: State, taken: int) -> State:
        at, fields = state
        one, other = self.ends[at]
        after = self.take(fields, one.slot, other.slot) if taken else fields
        after = self.passed(self.passed(after, one), other)
        return (DEAD, 0) if after is None else (at + 1, after)

    def passed(self, fields: int | None, end: End) -> int | None:
        """The fields without those of a vertex that has no more edges."""
        if fields is None or not end.retires:
            return fields
        fields = self.retire(fields, end.slot, end.vertex)
        return None if fields is None else self.put(fields, end.slot, 0)

    def is_solution(self, state: State) -> bool:
        return state[0] == len(self.edges)

    def edges_taken(self, path: Path) -> list[tuple[int, int]]:
        return sorted(edge for edge, taken in zip(self.edges, path, strict=False) if taken)

    def solution(self, path: Path) -> list[tuple[Any, Any]]:
        return [(self.labels[u], self.labels[v]) for u, v in self.edges_taken(path)]

    def picture(self, path: Path) -> scene.Graph:
        return self.graph.draw(lines=[[*edge] for edge in self.edges_taken(path)])

    def label(self, path: Path) -> str:
        u, v = self.edges[len(path) - 1]
        return f"{'take' if path[-1] else 'leave'} {self.labels[u]}-{self.labels[v]}"
