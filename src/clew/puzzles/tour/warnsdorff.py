"""Finding tours: go first where there are fewest ways on, and give up on a doomed walk early."""

from collections.abc import Iterable, Sequence
from typing import Any

from clew.models.graph import Neighbors
from clew.problem import Trusted, choice_by_choice
from clew.puzzles.tour.course import ANY, Course, OnCourse

State = tuple[int, int, int, int, int]


class Warnsdorff(OnCourse, Trusted):
    """A state has the current vertex, the steps taken, the least end allowed, the end that a dead
    end has forced (or ANY), and how many unvisited vertices could be the end, which is 0 for a
    doomed walk. If a `draft` of a tour is given, that is tried first.
    """

    def __init__(self, course: Course, draft: Sequence[int] = ()) -> None:
        super().__init__(course)
        self.may_end, self.mirror_step = course.may_end(), course.mirror_step()
        self.ways = [len(near) for near in self.neighbors]  # to unvisited neighbors
        self.visited, self.seen = [False] * self.n, [False] * self.n
        self.draft = list(draft) or [ANY] * self.n
        self.firsts = sorted(course.firsts(), key=lambda v: (v != self.draft[0], self.ways[v]))

    @property
    def neighbors(self) -> Neighbors:
        return self.course.graph.neighbors  # as a field, every copy would have its own

    def start(self) -> State:
        return 0, 0, 0, self.course.last, 1

    def choices(self, state: State) -> Iterable[int]:
        here, steps, _, _, ends = state
        if not steps:
            return self.firsts
        near = [v for v in self.neighbors[here] if ends and not self.visited[v]]
        return sorted(near, key=lambda v: -1 if v == self.draft[steps] else self.ways[v])

    def extend(self, state: State, there: int) -> State:
        here, steps, least, last, ends = state
        for v in self.neighbors[here]:
            # A neighbor left behind with one way in can only be the end.
            if steps and self.ways[v] < 2 and v != there and v != last and not self.visited[v]:
                ends = ends if last == ANY else 0
                last = v
        self.visit(there, True)
        if steps == self.mirror_step:
            least = there
        if ends and (steps == 0 or steps == self.mirror_step):
            ends = sum(self.is_end(v, least) and not self.visited[v] for v in range(self.n))
        elif ends and steps + 1 < self.n:
            ends -= self.is_end(there, least)
        if last != ANY and (not self.is_end(last, least) or (there == last and steps + 1 < self.n)):
            ends = 0
        if ends and there != self.draft[steps] and self.cuts(there):
            ends = 0
        return there, steps + 1, least, last, ends

    def retract(self, state: State, there: int) -> None:
        self.visit(there, False)

    def is_solution(self, state: State) -> bool:
        return state[1] == self.n and state[4] > 0

    def is_end(self, v: int, least: int) -> bool:
        return self.may_end[v] and v >= least

    def visit(self, u: int, visited: bool) -> None:
        self.visited[u] = visited
        for v in self.neighbors[u]:
            self.ways[v] += -1 if visited else 1

    def cuts(self, here: int) -> bool:
        """Whether the unvisited neighbors of a vertex can no longer all reach each other."""
        if self.ways[here] < 2:
            return False
        first = next(v for v in self.neighbors[here] if not self.visited[v])
        queue, missing = [first], self.ways[here] - 1
        self.seen[first] = True
        for u in queue:
            for v in self.neighbors[u]:
                if not (self.visited[v] or self.seen[v]):
                    self.seen[v] = True
                    queue.append(v)
                    missing -= v in self.neighbors[here]
            if not missing:
                break
        for v in queue:
            self.seen[v] = False
        return missing > 0


class Forward(Warnsdorff, Trusted):
    """For listing tours that are searched from their start."""

    @choice_by_choice
    def solution(self, there: int) -> Any:
        return self.course.graph.labels[there]
