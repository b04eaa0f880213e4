"""Formulations that use the symmetries of the board."""

from collections.abc import Iterable
from typing import Any

from clew.models.cover.bitsets import Bitsets, Position
from clew.models.formulation import Formulation, table
from clew.problem import Path, Problem
from clew.puzzles.polyomino.tiling import Polyomino

Traced = tuple[Any, Path]


class Mirrored(Bitsets):
    """Counts the distinct tilings, each for all its mirror images."""

    def __init__(self, distinct: Polyomino) -> None:
        super().__init__(distinct)
        images = len(distinct.symmetries)
        self.weights = table(images if k == distinct.pivot else 1 for k, _ in distinct.placements)

    def weight(self, position: Position, option: int) -> int:
        return self.weights[option]


class Leading(Formulation):
    """Keeps the tilings that come first among their mirror images, where no piece is a pivot."""

    runs = "interpreted"

    def __init__(self, tiling: Polyomino, inner: Problem) -> None:
        super().__init__(tiling)
        self.inner = inner

    def start(self) -> Traced:
        return self.inner.start(), ()

    def choices(self, state: Traced) -> Iterable[int]:
        return () if self.inner.is_solution(state[0]) else self.inner.choices(state[0])

    def allows(self, state: Traced, option: int) -> bool:
        return self.inner.allows(state[0], option)

    def extend(self, state: Traced, option: int) -> Traced:
        return self.inner.extend(state[0], option), (*state[1], option)

    def retract(self, state: Traced, option: int) -> None:
        self.inner.retract(state[0], option)

    def is_solution(self, state: Traced) -> bool:
        tiling = self.owner.model
        assert isinstance(tiling, Polyomino)
        return self.inner.is_solution(state[0]) and tiling.leads(tiling.on_path(state[1]))
