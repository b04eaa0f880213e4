"""The plain search with a state that is a value, which is Bellman, Held and Karp's method."""

from collections.abc import Iterable

from clew.puzzles.tour.course import Course, OnCourse

State = tuple[int, int, int]  # the visited as bits, the latest of them, and the least end allowed


class Walk(OnCourse):
    """Walks that have visited the same set and stand at the same vertex merge."""

    merge = True

    def __init__(self, course: Course) -> None:
        super().__init__(course)
        self.firsts = course.firsts()
        self.may_end, self.mirror_step = course.may_end(), course.mirror_step()

    def start(self) -> State:
        return 0, 0, 0

    def choices(self, state: State) -> Iterable[int]:
        visited, here, _ = state
        return self.course.graph.neighbors[here] if visited else self.firsts

    def allows(self, state: State, there: int) -> bool:
        return not state[0] >> there & 1

    def extend(self, state: State, there: int) -> State:
        visited, _, least = state
        least = there if visited.bit_count() == self.mirror_step else least
        return visited | 1 << there, there, least

    def is_solution(self, state: State) -> bool:
        visited, here, least = state
        return 0 < visited.bit_count() == self.n and self.may_end[here] and here >= least


class Unmerged(Walk):
    """Backtracking alone, to show what merging saves."""

    merge = False


class EveryOrder(Unmerged):
    """Brute force: puts the places in any order, and only then looks at the moves."""

    def __init__(self, course: Course) -> None:
        super().__init__(course)
        self.route = [0] * self.n

    def tree_widths(self) -> list[int]:
        return [len(self.firsts), *range(self.n - 1, 0, -1)]

    def choices(self, state: State) -> Iterable[int]:
        return [v for v in range(self.n) if not state[0] >> v & 1] if state[0] else self.firsts

    def extend(self, state: State, there: int) -> State:
        self.route[state[0].bit_count()] = there
        return super().extend(state, there)

    def is_solution(self, state: State) -> bool:
        route, neighbors = self.route, self.course.graph.neighbors
        return super().is_solution(state) and all(
            route[at] in neighbors[route[at - 1]] for at in range(1, self.n)
        )
