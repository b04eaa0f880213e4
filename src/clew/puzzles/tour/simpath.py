"""Counting tours by merging, after Knuth's SIMPATH.

Each vertex in turn picks the edges that it still needs from those to later vertices.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations
from typing import Any

from clew.models.frontier.mates import LOOP, PATH, PIECES, Mates
from clew.models.frontier.slots import vertex_slots
from clew.problem import Path, Trusted
from clew.puzzles.tour.course import Course
from clew.scene import Scene

State = tuple[int, int]  # the turn, and the mates


class TourFrontier(Mates, Trusted):
    """Above the fields of `mates` is the number of ends that are not given and not yet picked.

    An end of the tour is an edge to `outside`. A choice names, in two fields, where the vertex's
    two edges go; an edge that it has already is called `inner`.
    """

    def __init__(self, course: Course, order: list[int]) -> None:
        self.course, self.order, self.turns = course, order, len(order)
        self.closed, self.goal = course.closed, LOOP if course.closed else PATH
        self.slot, self.later = vertex_slots(course.graph.neighbors, order)
        slots = max(self.slot) + 1
        self.outside, self.inner = slots, slots + 1
        self.size_fields(self.inner + 1)
        self.top = slots * self.bits
        self.untouched = sum(slot << slot * self.bits for slot in range(slots))
        given = course.given()
        self.loose_ends = 0 if course.closed else 2 - len(given)
        self.own = [self.slot[v] for v in order]
        self.is_given = [v in given for v in order]
        listed = cache(self.list_options)
        self.options = [
            listed(edges, tuple(self.slot[v] for v in later), is_given)
            for later, is_given in zip(self.later, self.is_given, strict=True)
            for edges in range(3)
        ]
        self.finished = self.finished_mates()

    def list_options(self, edges: int, slots: tuple[int, ...], is_given: bool) -> list[int]:
        """The ways on for a vertex that has so many edges."""
        places = [*slots, self.outside] if is_given or self.loose_ends else slots
        pairs = [(self.inner,) * edges + more for more in combinations(places, 2 - edges)]
        return [a | b << self.bits for a, b in pairs if not is_given or b == self.outside]

    def finished_mates(self) -> list[int]:
        """For each turn, the mates if all later vertices have two edges; -1 if they cannot."""
        finished, mates = [-1] * self.turns, self.untouched
        turn_of = {v: turn for turn, v in enumerate(self.order)}
        reached = 0  # the turn by which all later vertices are on the frontier
        for turn in reversed(range(self.turns)):
            if turn < reached:
                break
            finished[turn], v = mates, self.order[turn]
            mates = self.put(mates, self.slot[v], self.inner)
            reached = max(reached, min(turn_of[w] for w in self.course.graph.neighbors[v]))
            if reached >= turn or self.is_given[turn]:
                break
        return finished

    def start(self) -> State:
        return 0, self.untouched | self.loose_ends << self.top

    def choices(self, state: State) -> Iterable[int]:
        turn, mates = state
        mate = self.get(mates, self.own[turn])
        return self.options[3 * turn + (mate != self.own[turn]) + (mate == self.inner)]

    def far_ends(self, state: State, choice: int) -> tuple[int, int, int]:
        """The two ends of the piece that a choice makes, and the mates with those not yet set."""
        turn, mates = state
        own, a, b = self.own[turn], choice & self.mask, choice >> self.bits
        x, y = self.get(mates, own), b
        mates = self.put(mates, own, own)
        if a != self.inner:
            x = self.get(mates, a)
            mates = self.put(mates, a, self.inner)
        if b < self.outside:
            y = self.get(mates, b)
            mates = self.put(mates, b, self.inner)
        elif b == self.outside and not self.is_given[turn]:
            mates -= 1 << self.top
        return x, y, mates

    def allows(self, state: State, choice: int) -> bool:
        b = choice >> self.bits
        if b == self.inner:
            return True
        x, y, mates = self.far_ends(state, choice)
        if (made := self.makes(x, y, b)) == PIECES:
            return mates >= 0
        return made == self.goal and 0 <= mates == self.finished[state[0]]

    def extend(self, state: State, choice: int) -> State:
        b = choice >> self.bits
        x, y, mates = self.far_ends(state, choice)
        if b == self.inner:
            return state[0] + 1, mates
        if self.makes(x, y, b) == PIECES:
            return state[0] + 1, self.join(mates, x, y)
        return self.turns, 0

    def is_solution(self, state: State) -> bool:
        return state[0] == self.turns

    def edges(self, path: Path) -> list[list[int]]:
        return [
            [self.order[turn], v]
            for turn, choice in enumerate(path)
            for v in self.later[turn]
            if self.slot[v] in (choice & self.mask, choice >> self.bits)
        ]

    def route(self, edges: list[list[int]]) -> list[int]:
        links: list[list[int]] = [[] for _ in self.order]
        for u, v in edges:
            links[u].append(v)
            links[v].append(u)
        first = min(self.order, key=lambda v: len(links[v]))
        route = [first, links[first][0]]
        while len(route) < self.turns:
            route.append(sum(links[route[-1]]) - route[-2])
        return self.course.orient(route)

    def solution(self, path: Path) -> tuple[Any, ...]:
        return self.course.named(self.route(self.edges(path)))

    def state_label(self, path: Path) -> str:
        return f"{len(self.edges(path))} of {self.turns - 1 + self.closed} moves"

    def picture(self, path: Path) -> Scene:
        edges = self.edges(path)
        if len(edges) == self.turns - 1 + self.closed:
            return self.course.draw(self.route(edges))
        return self.course.draw_pieces(edges, {})


class BeamTourFrontier(TourFrontier, Trusted):
    """The same in a beam's order, which a checkpoint tells from the usual one by this name."""


class EachStateOnce(TourFrontier, Trusted):
    """Where there is no tour, this proves it in about the time of a count."""

    revisit = False
