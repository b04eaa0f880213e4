"""Paths by their length: for a tally, and for `max_cost`."""

from typing import Any

from clew.formats.mazes.plan import WAYS, Plan
from clew.problem import Path, Shared, Trusted
from clew.puzzles.maze.route import OnPlan, cell_name
from clew.puzzles.maze.simpath import DEAD, Frontier

WALL = -1
Walk = tuple[int, int, tuple[int, ...]]  # a cell's number, the moves made, and the latest cells


class Measuring(Frontier, Trusted):
    """The frontier method, with the length of the corridors taken as a third part of the state."""

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        self.lengths = [len(corridor.ways) for corridor in self.corridors]

    def start(self) -> Any:
        return *super().start(), 0

    def choices(self, state: Any) -> range:
        return super().choices(state[:2])

    def extend(self, state: Any, take: int) -> Any:
        at, slots = super().extend(state[:2], take)
        return at, slots, 0 if at == DEAD else state[2] + take * self.lengths[state[0]]

    def length(self, state: Any) -> int:
        return int(state[2])

    cost = length


class ShortPaths(OnPlan, Trusted, Shared):
    """The paths of at most so many moves. A choice is a way to go.

    A walk less one of its loops is no shorter than the shortest path. So no loop is longer than
    the `slack` between that and the limit, and a state need remember only so many cells.
    """

    merge = True

    def __init__(self, maze: OnPlan, most: float) -> None:
        super().__init__(maze)
        self.target, finishes = moves_within(self.plan, most)
        self.distance = distances_to(finishes, self.target)
        self.most = int(max(min(most, len(self.distance) - 2), -1))
        self.slack = max(self.most - self.distance[0], 0)

    def start(self) -> Walk:
        return 0, 0, ()

    def choices(self, state: Walk) -> range:
        return WAYS

    def allows(self, state: Walk, way: int) -> bool:
        here, moves, latest = state
        there = self.target[4 * here + way]
        return moves + self.distance[there] < self.most and there not in latest

    def extend(self, state: Walk, way: int) -> Walk:
        here, moves, latest = state
        return self.target[4 * here + way], moves + 1, (here, *latest)[: self.slack]

    def is_solution(self, state: Walk) -> bool:
        return self.distance[state[0]] == 0 and state[1] <= self.most

    def length(self, state: Walk) -> int:
        return state[1]

    cost = length

    def label(self, path: Path) -> str:
        return cell_name(*self.route(path)[-1])


def moves_within(plan: Plan, most: float) -> tuple[list[int], list[int]]:
    """Numbers the cells that so many moves can reach, from 0 for the start. Gives the cell that
    each way from each leads to, or else WALL, and the finishes."""
    number, queue, target = {plan.start: 0}, [(plan.start, 0)], list[int]()
    for square, moves in queue:  # which grows
        onward = plan.onward(square) if moves < most and square not in plan.finishes else []
        for there in [square + plan.scale * step for step in plan.steps]:
            if there in onward and there not in number:
                number[there] = len(queue)
                queue.append((there, moves + 1))
            target.append(number[there] if there in onward else WALL)
    return target, [number[square] for square in plan.finishes if square in number]


def distances_to(finishes: list[int], target: list[int]) -> list[int]:
    """From each cell, and last from WALL. Where there is no way, it is the length of that list."""
    sources: list[list[int]] = [[] for _ in range(len(target) // 4 + 1)]
    for move, there in enumerate(target):
        sources[there].append(move // 4)
    distance, queue = [len(sources)] * len(sources), finishes.copy()
    for finish in finishes:
        distance[finish] = 0
    for here in queue:  # which grows
        for source in sources[here]:
            if distance[source] == len(sources):
                distance[source] = distance[here] + 1
                queue.append(source)
    return distance
