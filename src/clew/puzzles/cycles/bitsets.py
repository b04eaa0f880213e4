"""Looks ahead with sets of vertices as bits, for a graph that fits one word."""

from collections.abc import Iterator
from typing import Any

from clew import Trusted, bits, scene
from clew.problem import Path, choice_by_choice
from clew.puzzles.cycles.backtracking import Circuit
from clew.puzzles.cycles.components import reverse

# Home, the next steps, all the vertices that still have a way home, and the choices made.
Ahead = tuple[int, int, int, int]
CLOSED = -1  # in place of the last, and then the first is the cycle's length


class Masked(Trusted):
    """Steps only where there is still a way home. The state is a value, so a count can merge.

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
            return state[3] + 1, 0, 0, CLOSED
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

    def length(self, state: Ahead) -> int:
        return state[0]

    @choice_by_choice
    def solution(self, choice: int) -> Any:
        return self.labels[choice >> 1]

    def picture(self, path: Path) -> scene.Graph:
        route = [choice >> 1 for choice in path]
        return self.plain.picture((*route, *route[: bool(path) and not path[-1] & 1]))
