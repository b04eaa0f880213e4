"""Counts paths without walking them, by the frontier method of Knuth's SIMPATH.

Corridors are taken or left in turn. The frontier is the junctions that have corridors both decided
and undecided.
"""

from functools import partial
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from clew.models.frontier.growing import fewest_cut
from clew.models.frontier.mates import PATH, PIECES, Mates
from clew.models.frontier.ordering import HOPELESS, in_turn, measure_edges, narrower
from clew.models.frontier.slots import Lives, assign_slots, lives
from clew.problem import Path, Shared, Trusted
from clew.puzzles.maze.corridors import FINISH, START, Corridor, junctions
from clew.puzzles.maze.drawing import Report, draw
from clew.puzzles.maze.route import OnPlan, Route
from clew.results import InputError

# What a slot holds. An unused junction has 0 for its own name, so one mask finds all loose ends.
PASSED, TIED, MATE = 1, 2, 3
DEAD, DONE = -1, -2
MAX_SLOTS = 60
GROWTH = 3  # about how the states multiply with each junction more on the frontier
OPPOSITE = bytes.maketrans(b"\0\1\2\3", b"\2\3\0\1")
State = tuple[int, int]  # the next corridor, and the slots


class Step(NamedTuple):
    """What deciding one corridor involves."""

    one: int  # the slots of a corridor's ends
    other: int
    entering: int  # the start or finish, tied in its slot, if this is its first corridor
    leaving: int  # the low bit of each slot that is needed no more


class Frontier(OnPlan, Mates, Trusted, Shared):
    """A choice is 1 to take the next corridor, or 0 to leave it."""

    follows_arrows = False
    inner, outside, offset = PASSED, TIED, MATE

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        self.corridors = in_narrow_order(junctions(self.plan))
        spans = lives(corridor[:2] for corridor in self.corridors)
        slots = assign_slots(spans, rotate=True)
        width = 1 + max(slots.values(), default=0)
        if width > MAX_SLOTS:
            raise InputError(
                f"this maze is too open to count or sample: its frontier has {width} junctions, "
                f"and the limit is {MAX_SLOTS}; solve, best and list still work"
            )
        self.size_fields(MATE + width)
        self.lows = sum(1 << self.bits * slot for slot in range(width))
        self.steps = steps(self.corridors, spans, slots, self.bits)

    def start(self) -> State:
        if self.plan.start in self.plan.finishes:
            return DONE, 0
        return (0, self.steps[0].entering) if self.steps else (DEAD, 0)

    def mates(self, slots: int, one: int, other: int) -> tuple[int, int]:
        return self.get(slots, one) or MATE + one, self.get(slots, other) or MATE + other

    def choices(self, state: State) -> range:
        at, slots = state
        if at == DEAD:
            return range(0)
        one, other, _, _ = self.steps[at]
        end, other_end = self.mates(slots, one, other)
        return range(2 if self.makes(end, other_end, MATE + other) in (PIECES, PATH) else 1)

    def extend(self, state: State, take: int) -> State:
        at, slots = state
        one, other, _, leaving = self.steps[at]
        if take:
            end, other_end = self.mates(slots, one, other)
            slots = self.put(self.put(slots, one, PASSED), other, PASSED)
            if self.makes(end, other_end, MATE + other) == PATH:
                return DEAD if slots & ~self.lows else DONE, 0
            slots = self.join(slots, end, other_end)
        if at + 1 == len(self.steps) or slots & leaving * (self.mask - PASSED):
            return DEAD, 0
        return at + 1, slots - (slots & leaving) | self.steps[at + 1].entering

    def is_solution(self, state: State) -> bool:
        return state[0] == DONE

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
        return self.follow(b"".join(ways))

    def scene(self, path: Path) -> Report:
        taken = compress(self.corridors, path)
        return draw(self.plan, [Route(c.cell, c.ways) for c in taken])

    def label(self, path: Path) -> str:
        return "take" if path[-1] else "leave"


def in_narrow_order(leading: list[list[Corridor]]) -> list[Corridor]:
    """Each corridor once. The finish stands for many cells, so it is left until last."""
    corridors = [c for near in leading for c in near if c.target < c.source]
    if not corridors:
        return []
    neighbors = {j: {c.target for c in leading[j]} - {FINISH} for j in range(START, len(leading))}
    rows = sorted(neighbors, key=lambda junction: leading[junction][0].cell)
    columns = sorted(neighbors, key=lambda junction: leading[junction][0].cell[::-1])
    price, cost = partial(measure_edges, corridors, growth=GROWTH), attrgetter("cost")
    best = min(price(rows), price(fewest_cut(neighbors, [*neighbors])), key=cost)
    if best.cost <= HOPELESS**3:  # or else it is refused, and that should come soon
        lines = [rows, columns, rows[::-1], columns[::-1]]
        greedy = [fewest_cut(neighbors, line) for line in lines]
        best = min(best, *map(price, lines[1:] + greedy), key=cost)
    return in_turn(corridors, (narrower(neighbors, best, price) or best).vertices)


def steps(corridors: list[Corridor], spans: Lives, slots: dict[int, int], size: int) -> list[Step]:
    """For each corridor, with slots of `size` bits."""
    entering, leaving = [0] * len(corridors), [0] * len(corridors)
    for junction, (first, last) in spans.items():
        if junction in (START, FINISH):
            entering[first] |= TIED << size * slots[junction]
        leaving[last] |= 1 << size * slots[junction]
    return [
        Step(slots[corridor.source], slots[corridor.target], entering[at], leaving[at])
        for at, corridor in enumerate(corridors)
    ]
