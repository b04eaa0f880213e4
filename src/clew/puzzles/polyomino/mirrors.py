"""Formulations that use the symmetries of the board."""

from collections.abc import Iterator

from clew import Problem, Trusted
from clew.models.cover.bitsets import Bitsets, Position
from clew.models.formulation import Formulation, table
from clew.problem import State
from clew.puzzles.polyomino.tiling import Tiling


class Mirrored(Bitsets, Trusted):
    """Counts the distinct tilings, each for all its mirror images."""

    def __init__(self, distinct: Tiling) -> None:
        super().__init__(distinct)
        images = len(distinct.symmetries)
        self.weights = table(images if k == distinct.pivot else 1 for k, _ in distinct.placements)

    def weight(self, position: Position, option: int) -> int:
        return self.weights[option]


class Leading(Formulation, Trusted):
    """Keeps the tilings that come first among their mirror images, where no piece is a pivot.

    This is `Tiling.leads` in tables. A tile is known by its rank among all, and `tiles` has the
    one on each cell. An empty cell ranks last.
    """

    def __init__(self, tiling: Tiling, inner: Problem) -> None:
        super().__init__(tiling)
        self.inner = inner
        cells = {cell: at for at, cell in enumerate(sorted(tiling.board))}
        shapes = [shape for _, shape in tiling.placements]
        ranked = sorted(shapes, key=sorted)
        ranks = {shape: rank for rank, shape in enumerate(ranked)}
        self.ranks = [ranks[shape] for shape in shapes]
        self.cells_of = [[cells[cell] for cell in shape] for shape in shapes]
        self.tiles = [len(ranked)] * len(cells)
        # For each symmetry, the cell that moves to each cell, and the tile that each one becomes.
        self.mirrors = [
            (
                [cells[cell] for cell in sorted(cells, key=moved.__getitem__)],
                [ranks[frozenset(map(moved.__getitem__, shape))] for shape in ranked]
                + [len(ranked)],
            )
            for moved in tiling.symmetries[1:]
        ]

    def start(self) -> State:
        return self.inner.start()

    def choices(self, state: State) -> Iterator[int]:
        if not self.inner.is_solution(state):
            yield from self.inner.choices(state)

    def allows(self, state: State, option: int) -> bool:
        return self.inner.allows(state, option)

    def extend(self, state: State, option: int) -> State:
        if option < len(self.ranks):
            for cell in self.cells_of[option]:
                self.tiles[cell] = self.ranks[option]
        return self.inner.extend(state, option)

    def retract(self, state: State, option: int) -> None:
        self.inner.retract(state, option)
        if option < len(self.ranks):
            for cell in self.cells_of[option]:
                self.tiles[cell] = len(self.ranks)

    def is_solution(self, state: State) -> bool:
        return self.inner.is_solution(state) and all(self.leads(*m) for m in self.mirrors)

    def leads(self, sources: list[int], images: list[int]) -> bool:
        for cell, source in enumerate(sources):
            if (image := images[self.tiles[source]]) != self.tiles[cell]:
                return self.tiles[cell] < image
        return True
