"""A guess at a tour, for the search to try first.

Warnsdorff's rule alone often strands a square early on, and backing up that far takes for ever.
Pósa's rotation repairs the walk instead: when its head is stuck, join the head to a neighbor
earlier on the walk and reverse what lay between them, which gives the walk a new head.
"""

import random
from collections.abc import Callable

from clew.models.graph import Neighbors, spread
from clew.puzzles.tour.course import ANY, Course

TRIES = 16
MAX_WORK = 40_000_000  # vertices moved or looked at, over all tries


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
        rope = Rope(neighbors, side, first, last, chance)
        if rope.lay(allowance):
            return course.orient(rope.route)
        if (allowance := allowance - rope.work) < 0:
            break
    return []


class Rope:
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

    def lay(self, allowance: int) -> bool:
        while len(self.route) < self.n:
            if onward := self.onward(self.route[-1]):
                self.step(min(onward, key=lambda v: (self.ways[v], self.rank[v])))
            elif not self.work_free(allowance):
                return False
        return True

    def onward(self, head: int) -> list[int]:
        kept = self.last if len(self.route) < self.n - 1 else ANY
        return [v for v in self.neighbors[head] if self.place[v] < 0 and v != kept]

    def step(self, u: int) -> None:
        self.place[u] = len(self.route)
        self.route.append(u)
        for v in self.neighbors[u]:
            self.ways[v] -= 1

    def work_free(self, allowance: int) -> bool:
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
