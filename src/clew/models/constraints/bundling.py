"""A sweep for listing, whose time would otherwise go on the few nodes around each solution."""

from __future__ import annotations

from itertools import product
from typing import Any

from clew.models.constraints.plain import AsWritten
from clew.models.constraints.rules import Rule
from clew.models.constraints.sweep import Position, SharedList, Sweep
from clew.problem import Path, Trusted

MAX_BUNDLE, MAX_KEPT = 4096, 1 << 20  # solutions


class BundlingSweep(Sweep, Trusted):
    """Stops short of the last variables, and makes all the solutions below at once. `endings`
    has every combination of their values."""

    def __init__(
        self, model: AsWritten, domains: list[list[int]], order: list[int], rules: list[Rule]
    ) -> None:
        super().__init__(model, domains, order, rules)
        self.variables, self.cut, size = model.variables, len(order), 1
        self.offsets: dict[int, int] = {}  # what each literal adds to a place in `endings`
        while self.cut and size < size * len(last := domains[order[self.cut - 1]]) <= MAX_BUNDLE:
            self.offsets |= {literal: at * size for at, literal in enumerate(last)}
            self.cut, size = self.cut - 1, size * len(last)
        pairs = [[self.variables.pairs[x] for x in domains[v]] for v in order[self.cut :]]
        self.endings = SharedList(map(dict, product(*pairs)))
        self.known: dict[Position, list[int]] = {}
        self.kept = 0
        self.places: list[int] = []  # of the endings of the latest position

    def start(self) -> Position:
        return self.arrive(super().start())

    def choices(self, position: Position) -> list[int]:
        return super().choices(position) if position[0] < self.cut else []

    def extend(self, position: Position, literal: int) -> Position:
        return self.arrive(super().extend(position, literal))

    def arrive(self, position: Position) -> Position:
        if position[0] == self.cut:
            self.places = self.below(position)
        return position

    def below(self, position: Position) -> list[int]:
        """The places in `endings` of the solutions below a position."""
        if position[0] == len(self.steps):
            return [0] * Sweep.is_solution(self, position)
        if (places := self.known.get(position)) is None:
            step, offsets = self.steps[position[0]], self.offsets
            literals, raised = step.sift(position[1])
            alike = step.forgets and not raised  # then the same lies ahead of every literal
            places = [
                offsets[literal] + place
                for group in ([literals] if alike and literals else zip(literals))
                for ahead in [self.below(Sweep.extend(self, position, group[0]))]
                for literal in group
                for place in ahead
            ]
            self.kept += len(places) + 8
            if self.kept > MAX_KEPT:
                self.known, self.kept = {}, 0
            self.known[position] = places
        return places

    def is_solution(self, position: Position) -> bool:
        return position[0] == self.cut and bool(self.places)

    def solution(self, path: Path) -> list[dict[Any, Any]]:
        head = dict.fromkeys(self.variables.names)
        head.update(map(self.variables.pairs.__getitem__, path))
        return [*map(head.__or__, map(self.endings.__getitem__, self.places))]
