"""Looks ahead with sets of vertices as bits, for a graph that fits one word."""

from collections.abc import Iterator
from typing import Any

from clew import Trusted, bits, scene
from clew.models.graph import reverse
from clew.problem import Path, choice_by_choice
from clew.puzzles.cycles.backtracking import Circuit

# The door, the next steps, all the vertices that still have a way home, and the choices made.
# A door is home, plus DOORS times the least vertex that may lead there.
Ahead = tuple[int, int, int, int]
DOORS = 64
CLOSED = -1


class Masked(Trusted):
    """Steps only where there is still a way home. The state is a value, so a count can merge.

    A choice is twice a vertex if that is the cycle's last, and one more if the walk goes on. With
    no step home to drop, each choice is one item of the solution.
    """

    merge = True

    def __init__(self, plain: Circuit) -> None:
        self.plain, self.labels, self.longest = plain, plain.labels, plain.longest
        self.shortest, self.directed = plain.shortest, plain.directed
        self.everyone = (1 << len(plain.homes)) - 1
        self.onward = [sum(1 << v for v in near) for near in plain.successors]
        self.back = [sum(1 << v for v in near) for near in reverse(plain.successors)]

    def start(self) -> Ahead:
        return 0, self.everyone, self.everyone, 0

    def choices(self, state: Ahead) -> Iterator[int]:
        _, steps, usable, made = state
        for bit in bits(steps):
            there = bit.bit_length() - 1
            if made + 1 >= self.shortest and self.lasts(self.door(state, there)) & bit:
                yield 2 * there
            if self.onward[there] & usable & ~bit:
                yield 2 * there + 1

    def door(self, state: Ahead, there: int) -> int:
        """The door, after a step."""
        door, _, _, made = state
        if made == 1 and not self.directed:
            return door + DOORS * (there + 1)
        return door if made else there

    def lasts(self, door: int) -> int:
        """The vertices that a cycle may end at."""
        if self.directed:
            return self.back[door]
        return self.back[door % DOORS] & -(1 << door // DOORS)

    def extend(self, state: Ahead, choice: int) -> Ahead:
        if not choice & 1:
            return 0, 0, 0, CLOSED
        _, _, usable, made = state
        there = choice >> 1
        door = self.door(state, there)
        unseen = usable & ~(1 << there) & -(2 << door % DOORS)
        usable, before = 0, self.lasts(door)
        for _ in range(self.longest - made - 1):
            ring = before & unseen
            usable, unseen, before = usable | ring, unseen ^ ring, 0
            if not (ring and unseen):
                break
            for bit in bits(ring):
                before |= self.back[bit.bit_length() - 1]
        if self.shortest and made + 1 + usable.bit_count() < self.shortest:
            usable = 0
        return door, self.onward[there] & usable, usable, made + 1

    def is_solution(self, state: Ahead) -> bool:
        return state[3] == CLOSED

    @choice_by_choice
    def solution(self, choice: int) -> Any:
        return self.labels[choice >> 1]

    def picture(self, path: Path) -> scene.Graph:
        route = [choice >> 1 for choice in path]
        return self.plain.picture((*route, *route[: bool(path) and not path[-1] & 1]))


class Measured(Masked, Trusted):
    """For a tally: a closed cycle keeps its length, in place of the door."""

    def extend(self, state: Ahead, choice: int) -> Ahead:
        return super().extend(state, choice) if choice & 1 else (state[3] + 1, 0, 0, CLOSED)

    def length(self, state: Ahead) -> int:
        return state[0]
