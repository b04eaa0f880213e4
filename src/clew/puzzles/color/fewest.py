"""The chromatic number, or any one coloring."""

from collections.abc import Iterable

from clew.models.graph import Graph, components, two_sides
from clew.problem import Path, Trusted
from clew.puzzles.color.bounds import find_clique, first_fit, greedy_coloring, smallest_last
from clew.puzzles.color.dsatur import Dsatur

State = tuple[int, int, int, int]  # as for Dsatur, and then the number of colors allowed


class FewestColors(Dsatur, Trusted):
    """The first choice is how many colors to allow: what a greedy coloring took, and then each
    number from a clique's size up, since the fewer the colors, the sooner a mistake shows.

    Only the hard vertices are searched. One with fewer neighbors than there are colors can wait
    until the end; and of what that leaves, a part that the greedy coloring got right can keep it.
    """

    def __init__(self, graph: Graph, colors: int, prove: bool) -> None:
        self.order, self.core = smallest_last(graph.neighbors)
        clique = find_clique(graph.neighbors, self.order)
        super().__init__(graph, colors, clique)
        sides = two_sides(graph.neighbors)
        least = len(clique) if sides else max(len(clique), 3)
        self.greedy = (
            dict(enumerate(sides)) if sides else greedy_coloring(graph.neighbors, self.order, least)
        )
        enough = max(self.greedy.values()) + 1
        if prove:
            self.tries = [k for k in (enough, *range(least, enough)) if k <= colors]
        else:
            self.tries = [min(enough, colors)] if colors >= least else []
        self.easy: list[list[int]] = [[] for _ in range(enough + 1)]
        for k in self.tries:
            self.easy[k] = sorted(set(self.order).difference(*self.hard_parts(k)))

    def hard_parts(self, k: int) -> list[list[int]]:
        """The parts of the k-core in which the greedy coloring has more than k colors."""
        parts = components(self.neighbors, (v for v in self.order if self.core[v] >= k))
        return [part for part in parts if any(self.greedy[v] >= k for v in part)]

    def start(self) -> State:
        return 0, 0, 0, 0

    def choices(self, state: State) -> Iterable[int]:
        vertex, _, used, allowed = state
        return self.options(vertex, min(used + 1, allowed)) if allowed else self.tries

    def allows(self, state: State, choice: int) -> bool:
        return not state[3] or super().allows(state, choice)

    def extend(self, state: State, choice: int) -> State:
        vertex, turn, used, allowed = state
        if allowed:
            self.paint(vertex, turn, choice // self.n)
            return self.most_urgent(), turn + 1, max(used, choice // self.n + 1), allowed
        self.set_aside(choice, 1)
        return self.most_urgent(), 0, 0, choice

    def retract(self, state: State, choice: int) -> None:
        if state[3]:
            super().retract(state, choice)
        else:
            self.set_aside(choice, -1)

    def set_aside(self, k: int, sign: int) -> None:
        """Take out of the search the vertices that k colors make easy, or put them back."""
        for v in self.easy[k]:
            self.urgency[v] -= sign * self.away
            for w in self.neighbors[v]:
                self.urgency[w] -= sign * self.per_neighbor
            self.notice(v)

    def cost(self, state: State) -> int:
        return state[3]

    def bound(self, state: State) -> int:
        return state[3]

    def label(self, path: Path) -> str:
        return super().label(path) if path[1:] else f"{path[0]} colors"

    def colored(self, path: Path) -> dict[int, int]:
        color = super().colored(path[1:])
        if path and len(color) + len(self.easy[path[0]]) == self.n:
            k, fits = path[0], not color
            color |= {v: self.greedy[v] for v in self.easy[k] if self.core[v] >= k}
            if fits and max(self.greedy.values()) < k:
                return self.greedy
            for v in self.order:
                if v not in color:
                    color[v] = first_fit(self.neighbors, color, v)
        return color
