"""Counting the cycles of an undirected graph by merging, after Knuth's SIMPATH."""

from clew import Frontier, Trusted
from clew.models.frontier.mates import LOOP, PIECES, Mates
from clew.models.frontier.model import State
from clew.models.graph import Graph


class OneLoop(Frontier, Mates, Trusted):
    """Takes edges that make up one cycle. A field is 0 while its vertex has no edge."""

    outside, inner, offset = -1, 1, 2

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.size_fields(self.width + self.offset)
        self.closed = 1 << self.width * self.bits  # in place of the fields, once there is a cycle
        self.all_inner = (self.closed - 1) // self.mask

    def take(self, fields: int, one: int, other: int) -> int | None:
        if fields == self.closed:
            return None
        end = self.get(fields, one) or one + self.offset
        other_end = self.get(fields, other) or other + self.offset
        made = self.makes(end, other_end, other + self.offset)
        fields = self.put(self.put(fields, one, self.inner), other, self.inner)
        if made == PIECES:
            return self.join(fields, end, other_end)
        return self.closed if made == LOOP and not fields & ~self.all_inner else None

    def retire(self, fields: int, slot: int, vertex: int) -> int | None:
        return None if self.get(fields, slot) > self.inner else fields

    def is_solution(self, state: State) -> bool:
        return super().is_solution(state) and state[1] == self.closed

    def choices(self, state: State) -> range:
        return super().choices(state) if state[0] < len(self.edges) else range(0)
