"""Tours of a directed graph: give up on a walk as soon as some vertex is out of its way."""

from collections.abc import Iterable

from clew.models.graph import Neighbors, reverse
from clew.problem import Trusted
from clew.puzzles.tour.course import Course, OnCourse

State = tuple[int, int, bool]  # the current vertex, the steps taken, and whether there is hope


class AlongArcs(OnCourse, Trusted):
    """Goes first where there are fewest other ways in. Every vertex that is left must be within
    reach, and must have a way on to an end."""

    def __init__(self, course: Course) -> None:
        super().__init__(course)
        self.successors = course.graph.neighbors
        self.predecessors = reverse(self.successors)
        self.ways_in = [len(near) for near in self.predecessors]  # from unvisited vertices
        self.firsts = sorted(course.firsts(), key=self.ways_in.__getitem__)
        self.may_end = course.may_end()
        self.lasts = [v for v in range(self.n) if self.may_end[v]]
        self.visited, self.seen = [False] * self.n, [False] * self.n

    def start(self) -> State:
        return 0, 0, True

    def choices(self, state: State) -> Iterable[int]:
        here, steps, hope = state
        if not steps:
            return self.firsts
        near = [v for v in self.successors[here] if hope and not self.visited[v]]
        return sorted(near, key=lambda v: self.ways_in[v])

    def extend(self, state: State, there: int) -> State:
        left, ways = self.n - state[1] - 1, 0
        self.visit(there, True)
        for v in self.successors[there]:
            ways += not self.visited[v]
        hope = ways == 1 or (  # a forced step is cheaper to take than to look beyond
            self.reach(self.successors, self.successors[there]) == left
            and self.reach(self.predecessors, self.lasts) == left
        )
        return there, state[1] + 1, hope

    def retract(self, state: State, there: int) -> None:
        self.visit(there, False)

    def is_solution(self, state: State) -> bool:
        return state[1] == self.n and self.may_end[state[0]]

    def visit(self, u: int, visited: bool) -> None:
        self.visited[u] = visited
        for v in self.successors[u]:
            self.ways_in[v] += -1 if visited else 1

    def reach(self, arcs: Neighbors, firsts: list[int]) -> int:
        """How many unvisited vertices there are on the way from some."""
        queue = [v for v in firsts if not self.visited[v]]
        for v in queue:
            self.seen[v] = True
        for u in queue:
            for v in arcs[u]:
                if not (self.visited[v] or self.seen[v]):
                    self.seen[v] = True
                    queue.append(v)
        for v in queue:
            self.seen[v] = False
        return len(queue)
