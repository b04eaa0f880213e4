"""What a tour is asked to do, apart from how to search for one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Any

from clew.formats.ducts import Board
from clew.models.graph import Graph, Neighbors, components, reverse, spread, two_sides
from clew.problem import Path, Problem, Shared
from clew.puzzles.tour.patching import MAX_PATCHED, matching, one_cycle
from clew.results import InputError
from clew.scene import Cell, Color, Grid, Scene

ANY = -1  # for an end that is not given
NEAR = [(down, right) for down in range(-2, 3) for right in range(-2, 3)]
MOVES = {
    "king": [(down, right) for down, right in NEAR if max(abs(down), abs(right)) == 1],
    "rook": [(down, right) for down, right in NEAR if abs(down) + abs(right) == 1],
    "knight": [(down, right) for down, right in NEAR if abs(down * right) == 2],
}


@dataclass(frozen=True, eq=False)
class Course(Shared):
    """A search goes from `first` to `last`. If only one end is given then that is `first`, and
    `backward` says whether it is really the finish. A closed tour always has a `first`. A
    directed graph is always searched forward."""

    graph: Graph
    board: Board | None
    moves: str | None  # on a board
    first: int
    last: int
    closed: bool = False
    backward: bool = False

    def mirror_step(self) -> int:
        """Of a tour and its reverse, keep the one that ends on a higher vertex than this step."""
        if self.graph.directed:
            return -1
        return 1 if self.closed else 0 if self.first == ANY else -1

    def firsts(self) -> list[int]:
        return list(range(len(self.graph))) if self.first == ANY else [self.first]

    def may_end(self) -> list[bool]:
        """For each vertex, whether a search may stop there."""
        lasts = set(self.predecessors[self.first]) if self.closed else {self.last}
        return [v in lasts or ANY in lasts for v in range(len(self.graph))]

    def orient(self, route: list[int]) -> list[int]:
        """The same tour, as a search would walk it."""
        if self.closed:
            at = route.index(self.first)
            rest = route[at + 1 :] + route[:at]
            return [self.first, *min(rest, rest[::-1])]
        turned = route[0] > route[-1] if self.first == ANY else route[0] != self.first
        return route[::-1] if turned else route

    def named(self, route: Sequence[int]) -> tuple[Any, ...]:
        labels = self.graph.labels
        return tuple([labels[v] for v in (route[::-1] if self.backward else route)])

    def draw(self, route: Sequence[int]) -> Scene:
        """A whole tour, or the beginning of one, with its squares numbered."""
        n = len(self.graph)
        numbers = {v: n - at if self.backward else at + 1 for at, v in enumerate(route)}
        line = [*route, *route[: self.closed and len(route) == n]]
        return self.draw_pieces([line[::-1] if self.backward else line], numbers)

    def draw_pieces(self, lines: list[list[int]], numbers: dict[int, int]) -> Scene:
        ends = [self.first, self.last][:: -1 if self.backward else 1]
        colors: dict[int, Color] = {v: "visited" for line in lines for v in line}
        colors |= {v: end for v, end in zip(ends, ("start", "finish"), strict=True) if v != ANY}
        if not self.board:
            return self.graph.draw(colors=colors, lines=lines)
        cell: list[Cell] = self.graph.labels
        holes: dict[Cell, Color] = dict.fromkeys(self.board.holes, "hole")
        return Grid(
            self.board.rows,
            self.board.columns,
            labels={cell[v]: str(number) for v, number in numbers.items()},
            colors=holes | {cell[v]: color for v, color in colors.items()},
            lines=[[cell[v] for v in line] for line in lines if line],
        )

    def verdict(self, route: Sequence[int]) -> str:
        """Why a route through every place would not be counted."""
        if any(v not in self.graph.neighbors[u] for u, v in pairwise(route)):
            return "One of its steps is not a move."
        if route and not self.may_end()[route[-1]]:
            return "It cannot close." if self.closed else "It does not end where it has to."
        return "This is the reverse of a tour that is counted in its place."

    def name(self, v: int) -> str:
        return ",".join(map(str, self.graph.labels[v])) if self.board else str(self.graph.labels[v])

    def given(self) -> list[int]:
        """The ends that are fixed."""
        return [] if self.closed else [v for v in (self.first, self.last) if v != ANY]

    @cached_property
    def predecessors(self) -> Neighbors:
        return reverse(self.graph.neighbors) if self.graph.directed else self.graph.neighbors

    @cached_property
    def neighbors(self) -> Neighbors:
        """Without direction. What rules out a tour of these rules out one along the arcs."""
        if not self.graph.directed:
            return self.graph.neighbors
        pairs = zip(self.graph.neighbors, self.predecessors, strict=True)
        return [sorted({*after, *before}) for after, before in pairs]

    @cached_property
    def circuit(self) -> Neighbors:
        """The arcs, and for an open tour one more vertex that joins its ends."""
        arcs = self.graph.neighbors
        if self.closed:
            return arcs
        pairs = zip(arcs, self.may_end(), strict=True)
        return [*([*near, len(arcs)] if ends else near for near, ends in pairs), self.firsts()]

    @cached_property
    def matched(self) -> list[int] | None:
        """None if there is no matching, and [] if the graph is too large to look for one."""
        return matching(self.circuit) if len(self.graph) <= MAX_PATCHED else []

    def patched(self) -> list[int]:
        """A tour along the arcs, or [] if a bounded effort finds none."""
        if not self.matched or not (cycle := one_cycle(self.circuit, self.matched)):
            return []
        at = cycle.index(self.first if self.closed else len(self.graph))
        return cycle[at + (not self.closed) :] + cycle[:at]

    @cached_property
    def sides(self) -> list[int] | None:
        return two_sides(self.neighbors)

    @cached_property
    def dead_ends(self) -> list[list[int]]:
        """Places with one door and no given end inside. A tour has to stop in each."""
        if self.board and not self.board.holes and min(self.board.rows, self.board.columns) > 4:
            return []  # even a knight has two ways everywhere
        given = self.given()
        return [room for room in pockets(self.neighbors) if not set(room).intersection(given)]

    def obstacle(self) -> str | None:
        """Why there is no tour, if that can be seen without a search."""
        n, neighbors = len(self.graph), self.neighbors
        if n < (3 - self.graph.directed if self.closed else 1):
            fewest = "two" if self.graph.directed else "three"
            return f"a closed tour needs {fewest} places" if n else "there is nowhere to visit"
        _, *others = components(neighbors)
        if others:
            return f"{self.name(others[0][0])} cannot be reached from {self.name(0)}"
        given = self.given()
        if len(self.dead_ends) > (0 if self.closed else 2 - len(given)):
            where = self.name(self.dead_ends[-1][0])
            return f"{where} is in a dead end, and the tour cannot stop there"
        if side := self.sides:
            known = given + [room[0] for room in self.dead_ends if len(room) == 1]
            ends = [1 if side[v] else -1 for v in known]
            surplus = 2 * sum(side) - n
            # The ends' colors add up to twice the surplus of one color over the other.
            if surplus if self.closed else abs(2 * surplus - sum(ends)) > 2 - len(ends):
                return (
                    f"every move changes color, and {sum(side)} places of one color and "
                    f"{n - sum(side)} of the other cannot alternate "
                    + ("in a circle" if self.closed else "from end to end")
                )
        return self.wrong_way() if self.graph.directed else None

    def wrong_way(self) -> str | None:
        """Why the direction of the arcs leaves no tour, if that is plain."""
        last = self.first if self.closed else self.last
        for end, arcs, back, way in [
            (self.first, self.graph.neighbors, self.predecessors, "from"),
            (last, self.predecessors, self.graph.neighbors, "to"),
        ]:
            if end == ANY:  # A vertex with no arc on that side has to be the end.
                end = next((v for v, near in enumerate(back) if not near), ANY)
            if end != ANY:
                spread(arcs, end, unseen := set(range(len(arcs))))
                if unseen:
                    other = f"{'to' if way == 'from' else 'from'} {self.name(min(unseen))}"
                    return f"no arcs lead {way} {self.name(end)} {other}"
        return "some places have too few next places to go around" if self.matched is None else None


class OnCourse(Problem):
    """A formulation whose choices are the places in turn."""

    def __init__(self, course: Course) -> None:
        self.course, self.n = course, len(course.graph)

    def solution(self, path: Path) -> tuple[Any, ...]:
        return self.course.named(path)

    def picture(self, path: Path) -> Scene:
        if path and path[-1] in path[:-1]:
            scene, step = self.course.draw(path[:-1]), path[-2:]
            places = self.course.graph.labels
            scene.conflicts = [tuple(places[v] for v in step) if self.course.board else step]
            scene.caption = f"{self.course.name(path[-1])} has been visited."
            return scene
        scene = self.course.draw(path)
        scene.ending = self.course.verdict(path) if len(path) == self.n else ""
        return scene

    def label(self, path: Path) -> str:
        return self.course.name(path[-1])

    def state_label(self, path: Path) -> str:
        return f"{self.n - len(path)} to visit"


def board_graph(board: Board, moves: str) -> Graph:
    """The squares that are not holes, joined by a piece's moves."""
    if moves not in MOVES:
        raise InputError(f"the moves must be one of {', '.join(MOVES)}, not {moves!r}")
    cells = [c for c in product(range(board.rows), range(board.columns)) if c not in board.holes]
    width = board.columns + 2  # so that no move wraps around
    number = {row * width + column: v for v, (row, column) in enumerate(cells)}
    steps = [down * width + right for down, right in MOVES[moves]]
    neighbors = [[number[to] for step in steps if (to := at + step) in number] for at in number]
    return Graph(cells, neighbors, [])


def pockets(neighbors: Neighbors) -> list[list[int]]:
    """The smallest sets that one vertex cuts off from the rest of a connected graph."""
    parts = list(blocks(neighbors))
    uses = Counter(v for block in parts for v in block)
    insides = [[v for v in block if uses[v] == 1] for block in parts]
    return [room for room, block in zip(insides, parts, strict=True) if len(room) == len(block) - 1]


def blocks(neighbors: Neighbors) -> Iterator[list[int]]:
    """Hopcroft and Tarjan's biconnected components."""
    depth, low = [-1] * len(neighbors), [0] * len(neighbors)
    depth[0], waiting, stack = 0, [0], [(0, iter(neighbors[0]), 0)]
    while stack:
        u, rest, mark = stack[-1]
        for v in rest:
            if depth[v] < 0:
                depth[v] = low[v] = len(stack)
                stack.append((v, iter(neighbors[v]), len(waiting)))
                waiting.append(v)
                break
            low[u] = min(low[u], depth[v])
        else:
            stack.pop()
            if stack:
                parent = stack[-1][0]
                low[parent] = min(low[parent], low[u])
                if low[u] >= depth[parent]:
                    yield [parent, *waiting[mark:]]
                    del waiting[mark:]
