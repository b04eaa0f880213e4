"""The simple cycles of a directed graph."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from clew import scene
from clew.formats.graphs.reading import as_graph, is_directed
from clew.models.graph import Graph, Neighbors, spread
from clew.problem import Path, Problem, Trusted, bits, choice_by_choice
from clew.results import InputError

EXAMPLE = {"a": ["b"], "b": ["c", "d"], "c": ["a", "d"], "d": ["a", "e"], "e": ["c"]}
MAX_MASKED = 62  # vertices whose bits fit one word
State = tuple[int, int, int]  # the cycle's home, the latest vertex, and the choices made
# Home, the next steps, all the vertices that still have a way home, and the choices made.
Ahead = tuple[int, int, int, int]
CLOSED = -1


class Circuit(Problem):
    """The plain formulation. A cycle's home is its first vertex in the graph's order. Choose a
    home, then walk among the later vertices until a step leads home."""

    def __init__(self, graph: Graph, longest: int) -> None:
        self.graph, self.labels, self.longest = graph, graph.labels, longest
        self.homes = list(range(len(graph) if longest else 0))
        self.successors = [list(near) for near in graph.neighbors]
        for v in graph.loops:
            self.successors[v].insert(0, v)
        self.entered = [False] * len(graph)

    def start(self) -> Any:
        return 0, 0, 0

    def choices(self, state: Any) -> Iterable[int]:
        _, here, made = state
        return self.successors[here] if made else self.homes

    def allows(self, state: Any, there: int) -> bool:
        home, _, made = state
        return (
            there == home
            or (there > home and made < self.longest and not self.entered[there])
            or not made
        )

    def extend(self, state: Any, there: int) -> Any:
        home, _, made = state
        self.entered[there] = made > 0
        return home if made else there, there, made + 1

    def retract(self, state: Any, there: int) -> None:
        self.entered[there] = False

    def is_solution(self, state: Any) -> bool:
        home, here, made = state
        return bool(made > 1 and here == home)

    def solution(self, path: Path) -> Any:
        return itemgetter(*path)(self.labels)[:-1]

    def label(self, path: Path) -> str:
        return str(self.labels[path[-1]])

    def picture(self, path: Path) -> scene.Graph:
        colors: dict[int, scene.Color] = dict.fromkeys(path, "visited")
        return self.graph.draw(colors=colors | dict.fromkeys(path[:1], "start"), lines=[list(path)])


class Cycles(Circuit):
    """The simple cycles of a directed graph, each once, of at most `max_length` vertices.

    The graph is a file, a NetworkX digraph, a mapping of each vertex to its successors, or pairs.
    A solution lists a cycle's vertices.

    >>> import clew
    >>> list(clew.solutions(Cycles([(1, 2), (2, 1), (2, 3), (3, 1), (3, 3)])))
    [(1, 2), (1, 2, 3), (3,)]
    """

    def __init__(self, graph: Any = None, max_length: int | None = None) -> None:
        if max_length is not None and not (hasattr(max_length, "__index__") and max_length >= 0):
            raise InputError(f"the length limit must be a whole number, not {max_length!r}")
        if is_directed(graph) is False:
            raise InputError(
                "cycles takes a directed graph; to_directed() makes each edge two arcs"
            )
        graph = as_graph(EXAMPLE if graph is None else graph, directed=True)
        super().__init__(graph, len(graph) if max_length is None else min(max_length, len(graph)))

    def for_verb(self, verb: str) -> Problem:
        if verb == "best":
            raise InputError("cycles have no cost; for short ones, list them with --max-length")
        if len(self.graph) <= MAX_MASKED:
            return Masked(self)
        return Lookahead(self.graph, self.longest)

    def ladder(self) -> dict[str, Problem]:
        rungs = {"every sequence": EverySequence, "backtracking": Circuit, "look ahead": Lookahead}
        return {name: rung(self.graph, self.longest) for name, rung in rungs.items()}


class EverySequence(Circuit):
    """Brute force: takes the vertices in any order, and only then looks at the arcs."""

    def __init__(self, graph: Graph, longest: int) -> None:
        super().__init__(graph, longest)
        self.route = [0] * (len(graph) + 1)

    def choices(self, state: State) -> Iterable[int]:
        return range(0 if super().is_solution(state) else len(self.homes))

    def extend(self, state: State, there: int) -> Any:
        self.route[state[2]] = there
        return super().extend(state, there)

    def is_solution(self, state: State) -> bool:
        return super().is_solution(state) and all(
            self.route[at] in self.successors[self.route[at - 1]] for at in range(1, state[2])
        )


class Lookahead(Circuit, Trusted):
    """Steps only where there is still a way home, so every branch ends in a cycle and the time
    between two cycles is polynomial. Johnson's blocking does the same by remembering failures,
    which would tie each branch to those before it; this way they can be searched in any order."""

    def __init__(self, graph: Graph, longest: int) -> None:
        super().__init__(graph, longest)
        part = strong_parts(self.successors)
        self.successors = [
            [v for v in near if part[v] == part[u]] for u, near in enumerate(self.successors)
        ]
        self.predecessors = reverse(self.successors)
        self.homes = [v for v in self.homes if max(self.predecessors[v], default=-1) >= v]
        self.distance = [0] * len(graph)  # scratch: 0 if unseen, -1 if unseen and wanted
        self.ahead: list[int] = []  # a stack of the steps that lead home, and how many each has

    def choices(self, state: State) -> Iterable[int]:
        if not state[2]:
            return self.homes
        return self.ahead[-1 - self.ahead[-1] : -1]

    def allows(self, state: State, there: int) -> bool:
        return True

    def extend(self, state: State, there: int) -> Any:
        home, here, made = child = super().extend(state, there)
        size = len(self.ahead)
        if not super().is_solution(child):
            self.look_ahead(home, here, made)
        self.ahead.append(len(self.ahead) - size)
        return child

    def retract(self, state: State, there: int) -> None:
        super().retract(state, there)
        for _ in range(self.ahead.pop()):
            self.ahead.pop()

    def look_ahead(self, home: int, here: int, made: int) -> None:
        """Search back from home, until all the steps from here have been met."""
        steps = [v for v in self.successors[here] if v >= home and not self.entered[v]]
        if len(steps) == 1 and made > 1:  # there is a way home from here, so this is it
            self.ahead.append(steps[0])
            return
        distance, queue = self.distance, [home]
        for v in steps:
            distance[v] = -1
        missing, distance[home] = len(steps) + distance[home], 1
        for u in queue:
            if not missing or made + distance[u] > self.longest:
                break
            for v in self.predecessors[u]:
                if v > home and distance[v] <= 0 and not self.entered[v]:
                    missing, distance[v] = missing + distance[v], distance[u] + 1
                    queue.append(v)
        for v in steps:
            if distance[v] > 0:
                self.ahead.append(v)
        for v in queue + steps:
            distance[v] = 0


class Masked(Trusted):
    """The same look ahead with sets as bits, in a state that is a value, so a count can merge.

    A choice is twice a vertex if that is the cycle's last, and one more if the walk goes on. With
    no step home to drop, each choice is one item of the solution.
    """

    merge = True

    def __init__(self, plain: Circuit) -> None:
        self.plain, self.labels, self.longest = plain, plain.labels, plain.longest
        self.everyone = (1 << len(plain.homes)) - 1
        self.onward = [sum(1 << v for v in near) for near in plain.successors]
        self.back = [sum(1 << v for v in near) for near in reverse(plain.successors)]

    def start(self) -> Ahead:
        return 0, self.everyone, self.everyone, 0

    def choices(self, state: Ahead) -> Iterator[int]:
        home, steps, usable, made = state
        for bit in bits(steps):
            there = bit.bit_length() - 1
            if self.back[home if made else there] & bit:
                yield 2 * there
            if self.onward[there] & usable & ~bit:
                yield 2 * there + 1

    def extend(self, state: Ahead, choice: int) -> Ahead:
        if not choice & 1:
            return 0, 0, 0, CLOSED
        home, _, usable, made = state
        there = choice >> 1
        home = home if made else there
        unseen = usable & ~(1 << there) & -(2 << home)
        usable, ring = 0, 1 << home
        for _ in range(self.longest - made - 1):
            if not (ring and unseen):
                break
            before = 0
            for bit in bits(ring):
                before |= self.back[bit.bit_length() - 1]
            ring = before & unseen
            usable, unseen = usable | ring, unseen ^ ring
        return home, self.onward[there] & usable, usable, made + 1

    def is_solution(self, state: Ahead) -> bool:
        return state[3] == CLOSED

    @choice_by_choice
    def solution(self, choice: int) -> Any:
        return self.labels[choice >> 1]

    def picture(self, path: Path) -> scene.Graph:
        route = [choice >> 1 for choice in path]
        return self.plain.picture((*route, *route[: bool(path) and not path[-1] & 1]))


def reverse(successors: Neighbors) -> Neighbors:
    predecessors: Neighbors = [[] for _ in successors]
    for u, near in enumerate(successors):
        for v in near:
            predecessors[v].append(u)
    return predecessors


def strong_parts(successors: Neighbors) -> dict[int, int]:
    """Kosaraju's algorithm: the same number for vertices that can reach each other."""
    predecessors, unseen = reverse(successors), set(range(len(successors)))
    order = list(finishing_order(successors))
    return {v: u for u in reversed(order) if u in unseen for v in spread(predecessors, u, unseen)}


def finishing_order(successors: Neighbors) -> Iterator[int]:
    seen = [False] * len(successors)
    stack = [(-1, iter(range(len(successors))))]
    while stack:
        v = next((v for v in stack[-1][1] if not seen[v]), None)
        if v is not None:
            seen[v] = True
            stack.append((v, iter(successors[v])))
        elif (done := stack.pop()[0]) >= 0:
            yield done
