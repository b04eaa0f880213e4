"""Counts paths without walking them, by the frontier method of Knuth's SIMPATH.

Corridors are taken or left in turn. All that matters for the rest is how the pieces of path so
far meet the frontier: the junctions that have corridors both decided and undecided.
"""

import heapq
from itertools import compress
from typing import NamedTuple

from clew.formats.mazes.plan import Route
from clew.problem import Path, Shared, Trusted
from clew.puzzles.maze.corridors import FINISH, START, Corridor, junctions
from clew.puzzles.maze.drawing import Report, draw
from clew.puzzles.maze.ordering import in_narrow_order, lives
from clew.puzzles.maze.walking import OnPlan
from clew.results import InputError

# Each junction of the frontier has a slot, which holds one of these. A piece of path that is tied
# to the start or the finish has one loose end, and any other piece has two, which name each other.
UNUSED, PASSED, TIED, MATE = range(4)
DEAD, DONE = -1, -2
MAX_SLOTS = 60
OPPOSITE = bytes.maketrans(b"\0\1\2\3", b"\2\3\0\1")
State = tuple[int, int]  # the next corridor, and the slots


class Step(NamedTuple):
    one: int  # the slots of a corridor's ends
    other: int
    entering: int  # the start or finish, tied in its slot, if this is its first corridor
    leaving: int  # the low bit of each slot that is needed no more


class Frontier(OnPlan, Trusted, Shared):
    merge = True

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        self.corridors = in_narrow_order(junctions(self.plan))
        slots = assign_slots(self.corridors)
        width = 1 + max(slots.values(), default=0)
        if width > MAX_SLOTS:
            raise InputError(
                f"this maze is too open to count or sample: its frontier has {width} junctions, "
                f"and the limit is {MAX_SLOTS}; solve, best and list still work"
            )
        self.size = (MATE + width - 1).bit_length()  # of a slot, in bits
        self.mask = (1 << self.size) - 1
        self.lows = sum(1 << self.size * slot for slot in range(width))
        self.steps = steps(self.corridors, slots, self.size)

    def start(self) -> State:
        if self.plan.start in self.plan.finishes:
            return DONE, 0
        return (0, self.steps[0].entering) if self.steps else (DEAD, 0)

    def choices(self, state: State) -> range:
        at, slots = state
        if at == DEAD:
            return range(0)
        one, other, _, _ = self.steps[at]
        end, other_end = self.get(slots, one), self.get(slots, other)
        return range(1 if end == PASSED or other_end == PASSED or end == MATE + other else 2)

    def extend(self, state: State, take: int) -> State:
        at, slots = state
        one, other, _, leaving = self.steps[at]
        if take:
            # The far ends of the two pieces that are joined. An unused junction is its own.
            end, other_end = (
                self.get(slots, one) or MATE + one,
                self.get(slots, other) or MATE + other,
            )
            slots = self.put(self.put(slots, one, PASSED), other, PASSED)
            if end == TIED and other_end == TIED:
                return DEAD if slots & ~self.lows else DONE, 0
            if end != TIED:
                slots = self.put(slots, end - MATE, other_end)
            if other_end != TIED:
                slots = self.put(slots, other_end - MATE, end)
        if at + 1 == len(self.steps) or slots & leaving * (self.mask - PASSED):
            return DEAD, 0
        return at + 1, slots - (slots & leaving) | self.steps[at + 1].entering

    def is_solution(self, state: State) -> bool:
        return state[0] == DONE

    def get(self, slots: int, slot: int) -> int:
        return slots >> self.size * slot & self.mask

    def put(self, slots: int, slot: int, value: int) -> int:
        return slots ^ (self.get(slots, slot) ^ value) << self.size * slot

    def route(self, path: Path) -> Route:
        """From the start, for as far as the corridors that were taken lead."""
        onward: dict[int, list[Corridor]] = {}
        for corridor in compress(self.corridors, path):
            for end in corridor.source, corridor.target:
                onward.setdefault(end, []).append(corridor)
        ways, here = [], START
        while here != FINISH and onward.get(here):
            corridor = onward[here].pop()
            forward = corridor.source == here
            ways.append(corridor.ways if forward else corridor.ways[::-1].translate(OPPOSITE))
            here = corridor.target if forward else corridor.source
            onward[here].remove(corridor)
        return self.plan.route(b"".join(ways))

    def scene(self, path: Path) -> Report:
        taken = compress(self.corridors, path)
        return draw(self.plan, [Route(c.cell, c.ways) for c in taken])

    def label(self, path: Path) -> str:
        return "take" if path[-1] else "leave"


def assign_slots(corridors: list[Corridor]) -> dict[int, int]:
    slots: dict[int, int] = {}
    held: list[tuple[int, int]] = []  # a heap of when each slot is last needed
    for junction, (first, last) in lives(corridors).items():
        slots[junction] = heapq.heappop(held)[1] if held and held[0][0] < first else len(held)
        heapq.heappush(held, (last, slots[junction]))
    return slots


def steps(corridors: list[Corridor], slots: dict[int, int], size: int) -> list[Step]:
    entering, leaving = [0] * len(corridors), [0] * len(corridors)
    for junction, (first, last) in lives(corridors).items():
        if junction in (START, FINISH):
            entering[first] |= TIED << size * slots[junction]
        leaving[last] |= 1 << size * slots[junction]
    return [
        Step(slots[corridor.source], slots[corridor.target], entering[at], leaving[at])
        for at, corridor in enumerate(corridors)
    ]
