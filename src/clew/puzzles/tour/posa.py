"""A guess at a tour, for the search to try first.

Warnsdorff's rule alone often strands a square early on, and backing up that far takes for ever.
Pósa's rotation repairs the walk instead: when its head is stuck, join the head to a neighbor
earlier on the walk and reverse what lay between them, which gives the walk a new head.
This is local search: it never backs up, and its failure proves nothing. A rotation rewrites
earlier choices, so an attempt is no branch of a tree, as those of `models/restarts.py` are.
"""

import random
from collections.abc import Callable, Iterable, Sequence

from clew.models.graph import Neighbors, spread
from clew.problem import Trusted
from clew.puzzles.tour.course import ANY, Course, OnCourse

TRIES = 16
MAX_WORK = 40_000_000  # vertices moved or looked at, over all tries


class Drafted(OnCourse, Trusted):
    """Not a search: it replays a tour that `draft` has found, which is all that `solve` needs."""

    runs = "interpreted"

    def __init__(self, course: Course, draft: Sequence[int]) -> None:
        super().__init__(course)
        self.draft = tuple(draft)

    def start(self) -> int:
        return 0

    def choices(self, steps: int) -> Iterable[int]:
        return [self.draft[steps]]

    def extend(self, steps: int, there: int) -> int:
        return steps + 1

    def is_solution(self, steps: int) -> bool:
        return steps == self.n


def draft(course: Course) -> list[int]:
    """A whole tour, or [] if a bounded effort finds none."""
    neighbors, side, chance = course.graph.neighbors, course.sides, random.Random(0)
    lowest = sorted(range(len(neighbors)), key=lambda v: len(neighbors[v]))
    if side and 2 * sum(side) != len(side):
        lowest = [v for v in lowest if side[v] == (2 * sum(side) > len(side))]
    allowance = MAX_WORK
    for attempt in range(TRIES):
        ends = course.given() + [chance.choice(room) for room in course.dead_ends]
        if course.closed:
            ends = [lowest[0], chance.choice(neighbors[lowest[0]])]
        first, last, *_ = [*(ends or [lowest[attempt % len(lowest)]]), ANY]
        if attempt % 2 and last != ANY:
            first, last = last, first
        walk = Attempt(neighbors, side, first, last, chance)
        if walk.complete(allowance):
            return course.orient(walk.route)
        if (allowance := allowance - walk.work) < 0:
            break
    return []


class Attempt:
    """A walk from `first` that keeps `last` for its final step."""

    def __init__(
        self,
        neighbors: Neighbors,
        side: list[int] | None,
        first: int,
        last: int,
        chance: random.Random,
    ) -> None:
        self.neighbors, self.side, self.last, self.chance = neighbors, side, last, chance
        self.n, self.work = len(neighbors), 0
        self.route: list[int] = []
        self.place = [-1] * self.n  # on the route
        self.ways = [len(near) for near in neighbors]
        # Ties go to the vertex farthest from the end, so that none is left far behind.
        outward = spread(neighbors, first if last == ANY else last, set(range(self.n)))
        self.rank = {v: at if last == ANY else -at for at, v in enumerate(outward)}
        self.step(first)

    def complete(self, allowance: int) -> bool:
        """Extend the walk to every vertex, and say whether that was done."""
        while len(self.route) < self.n:
            if onward := self.onward(self.route[-1]):
                self.step(min(onward, key=lambda v: (self.ways[v], self.rank[v])))
            elif not self.rotate(allowance):
                return False
        return True

    def onward(self, head: int) -> list[int]:
        """Where the walk could step from a head."""
        kept = self.last if len(self.route) < self.n - 1 else ANY
        return [v for v in self.neighbors[head] if self.place[v] < 0 and v != kept]

    def step(self, u: int) -> None:
        self.place[u] = len(self.route)
        self.route.append(u)
        for v in self.neighbors[u]:
            self.ways[v] -= 1

    def rotate(self, allowance: int) -> bool:
        """Rotate toward the nearest head with a way on, shunning heads that have been tried."""
        route, head = self.route, self.route[-1]

        def is_promising(v: int) -> bool:  # where moves alternate colors, the head keeps its color
            return (not self.side or self.side[v] == self.side[head]) and bool(self.onward(v))

        target = next(
            reversed(self.distances(head, lambda v: self.place[v] >= 0 and is_promising(v)))
        )
        score = self.distances(target, lambda v: v == head)
        far = score[head] + 1
        for _ in range(30 * far + min(4 * self.n, 2000)):
            cuts = [self.place[v] + 1 for v in self.neighbors[route[-1]]]
            cuts = [cut for cut in cuts if 0 < cut < len(route) - 1]
            if not cuts or self.work > allowance:
                break
            cut = min(cuts, key=lambda at: score.get(route[at], far) + 2 * self.chance.random())
            score[route[cut]] = score.get(route[cut], far) + 1
            self.reverse_from(cut)
            if self.onward(route[-1]):
                return True
        return False

    def reverse_from(self, cut: int) -> None:
        self.route[cut:] = tail = self.route[: cut - 1 : -1]
        place = self.place
        for at, v in enumerate(tail, cut):
            place[v] = at
        self.work += len(tail) + 100

    def distances(self, first: int, is_enough: Callable[[int], bool]) -> dict[int, int]:
        """Outward from a vertex, up to one that is enough."""
        distance, queue = {first: 0}, [first]
        for u in queue:
            self.work += 30
            for v in self.neighbors[u]:
                if v not in distance:
                    distance[v] = distance[u] + 1
                    queue.append(v)
                    if is_enough(v):
                        return distance
        return distance
