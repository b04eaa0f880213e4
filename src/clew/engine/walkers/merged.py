"""The merged walker: counts level by level, with equal states taken together."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from clew.engine.task import LimitReached
from clew.engine.totals import scorer_for
from clew.engine.walkers.moves import MoveGenerator, Tick
from clew.engine.wrappers import hashable
from clew.problem import State

SMALLEST_LEVEL = 256  # states that any budget has room for
FAIR_SAMPLE = 100  # parents, whose children tell how much a level will merge


@dataclass
class Level:
    """States at one depth, each with the number of paths that reach it."""

    depth: int
    size: int
    bytes: int
    data: Any
    gain: float = 1.0  # about how many paths each state stands for


@dataclass
class Step:
    """What came of expanding a level, or a part of one."""

    children: Level
    rest: Level | None  # the parents that there was no room to expand
    solutions: int
    made: int  # children, before they were merged


class Merger(ABC):
    """Counts solutions a level at a time, adding up the paths that reach equal states.

    `levels` holds all that is left, the deepest last. It holds more than one level only when
    memory is short: then part of a level is followed to the end before the rest is touched.
    """

    def __init__(self, tick: Tick, max_depth: int, max_memory: Callable[[], int]) -> None:
        self.tick, self.max_depth, self.max_memory = tick, max_depth, max_memory
        self.levels: list[Level] = []
        self.total = 0
        self.skimmed = 0  # states of levels that were passed without ever being in `levels`

    @abstractmethod
    def step(self, level: Level, room: int) -> Step:
        """Expand a level, or as much of it as makes about `room` bytes of children."""

    def advance(self) -> None:
        """Replace the deepest level by its children, and any parents that must wait."""
        level = self.levels[-1]
        room = (self.max_memory() - sum(held.bytes for held in self.levels)) // 5
        step = self.step(level, room)
        if level.depth >= self.max_depth and (step.made or step.solutions):
            raise LimitReached("max_depth")
        step.children.gain = min(level.gain * step.made / max(step.children.size, 1), 1e30)
        self.levels[-1:] = [part for part in (step.rest, step.children) if part and part.size]
        self.total += step.solutions


class InterpretedMerger(Merger):
    """Merges states in a dict, so any hashable state will do.

    A level is the first `size` of two lists, states and counts, which a step leaves intact.
    """

    made, likely_gain = 0, 1.0  # so far in this step, and for the level that it makes

    def __init__(self, move_generator: MoveGenerator, *args: Any) -> None:
        super().__init__(*args)
        self.move_generator = move_generator
        root = hashable(move_generator.root, "merge = True")
        self.scorer = scorer_for(move_generator.problem)
        if not move_generator.problem.is_solution(root):
            self.levels = [Level(0, 1, 0, ([root], [1]))]
        elif self.scorer:
            self.scorer.add(root, 1)
            self.total = self.scorer.take()
        else:
            self.total = 1

    def step(self, level: Level, room: int) -> Step:
        """Expand parents from the end of the level, until the children fill the room."""
        (states, counts), left, moves = level.data, level.size, self.move_generator.moves
        children: dict[State, int] = {}
        each = weight_in_bytes(states[0], counts[0])
        most, solutions, made = max(SMALLEST_LEVEL, room // each), 0, 0
        scorer = self.scorer
        while left and len(children) < most:
            left -= 1
            state, count = states[left], counts[left]
            try:
                if scorer and not scorer.stops:  # as compiled code does, once for each state
                    scorer.ends(state, count)
                for _, child, weight, solved in moves(state):
                    if solved and scorer:
                        scorer.add(child, count * weight)
                    elif solved:
                        solutions += count * weight
                    else:
                        children[child] = children.get(child, 0) + count * weight
                        made += 1
            except Exception:
                self.move_generator.shortest(self.tick, wanted=False)
                raise
            if self.move_generator.tests > 64:
                if (done := level.size - left) > FAIR_SAMPLE:
                    # Two parents must both be expanded to meet, so repeats grow with those done.
                    repeats = (made / max(len(children), 1) - 1) * level.size / done
                    self.made, self.likely_gain = made, level.gain * (1 + repeats)
                self.move_generator.report(self.tick)
        self.made = 0
        self.move_generator.report(self.tick)
        rest = Level(level.depth, left, level.bytes, level.data, level.gain)
        data = list(children), list(children.values())
        return Step(
            Level(level.depth + 1, len(children), len(children) * each, data),
            rest,
            scorer.take() if scorer else solutions,
            made,
        )


def weight_in_bytes(state: State, count: int) -> int:
    """Roughly what a dict's entry takes."""
    parts = state if isinstance(state, tuple | frozenset) else ()
    return 100 + sum(map(sys.getsizeof, [state, count, *parts]))
