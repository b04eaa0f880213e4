"""`Polyomino`: the puzzle with its options, and the table of ways to search it."""

from __future__ import annotations

from dataclasses import replace

from clew import Grid, Method, Trusted
from clew.models.cover.bitsets import suits_bitsets
from clew.models.cover.masks import suits_masks
from clew.models.cover.plain import FirstItem
from clew.problem import Path, Problem
from clew.puzzles.polyomino import plain
from clew.puzzles.polyomino.mirrors import Leading, Mirrored
from clew.puzzles.polyomino.plain import Laid, Placement
from clew.puzzles.polyomino.regions import Regions, unit_of_area
from clew.puzzles.polyomino.tiling import Tiling
from clew.puzzles.reach import is_within_reach

MOST_SHOWN = 300  # nodes to a solution, for which the explorer shows the plain search


class Polyomino(Tiling, Trusted):
    """Tile a board with pieces, which may be turned and flipped.

    board      its rows and columns, a drawing, or a collection of (row, column) cells
    pieces     a drawing, or a dict from names to cells; each is used at most once
    repeat     use each piece any number of times
    distinct   take rotations and reflections of the board as one
    gaps       use every piece, and leave any other cells empty
    one_sided  never flip a piece, or the board

    A solution is a tuple of rows, with the name of the piece on each cell. If the areas rule out
    every tiling, `obstacle` says so.

    >>> import clew
    >>> clew.count(Polyomino((8, 8), "##", repeat=True))
    12988816
    >>> clew.solve(Polyomino((2, 3), "AA BB\\nA  \\n\\nC"))
    ('AAC', 'ABB')
    """

    checkpoint_version = 1

    def for_view(self, goal: str | None) -> Problem:
        textbook = (Packing if self.gaps else Plain)(self)
        return (
            textbook
            if not self.obstacle and is_within_reach(textbook, MOST_SHOWN)
            else super().for_view(goal)
        )

    def methods(self) -> list[Method]:
        textbook, covers = (
            Method("plain", Packing if self.gaps else Plain, compared=False),
            super().methods(),
        )
        if self.compares:  # which needs choices that are placements, and rules out merging
            unfit = "every subset", "remembered dead ends"
            return [textbook, *(leading(row) for row in covers if row.name not in unfit)]
        return [
            textbook,
            *covers,
            Method(
                "merged frontiers",
                FirstItem,
                verbs={"count", "sample"},
                fits=lambda p: p.repeat,
                chosen=lambda p, verb: True,
                compared=False,
            ),
            Method(
                "regions",
                Regions,
                verbs={"solve", "solutions"},
                fits=lambda p: p.repeat and unit_of_area(p) > 1,
                chosen=lambda p, verb: not (suits_bitsets(p.incidence) or suits_masks(p.incidence)),
                compared=False,
            ),
            Method(
                "mirror images",
                lambda p: Mirrored(
                    Tiling(p.board, p.pieces, distinct=True, gaps=p.gaps, one_sided=p.one_sided)
                ),
                verbs={"count"},
                fits=lambda p: not p.distinct and p.pivot and suits_bitsets(p.incidence),
                chosen=lambda p, verb: True,
                compared=False,
            ),
        ]


def leading(row: Method) -> Method:
    """A method for exact covers that keeps only the first of each set of mirror images."""
    return replace(
        row,
        make=lambda p: Leading(p, row.make(p)),
        chosen=lambda p, verb: row.chosen(p, "solutions"),
    )


class Plain(plain.Polyomino):
    """The textbook's search, with equal pieces, the options and the picture."""

    def __init__(self, tiling: Tiling) -> None:
        super().__init__(tiling.board, {kind: tiling.pieces[kind] for kind in tiling.names})
        self.tiling = tiling
        self.option = {placement: at for at, placement in enumerate(tiling.placements)}

    def is_spare(self, name: str, laid: Laid) -> bool:
        used = sum(kind == name for kind, _ in laid)
        return self.tiling.repeat or used < len(self.tiling.names[name])

    def allows(self, laid: Laid, placement: Placement) -> bool:
        """With `distinct` or `one_sided`, some placements are no option."""
        return super().allows(laid, placement) and placement in self.option

    def is_solution(self, laid: Laid) -> bool:
        return self.is_full(laid) and (not self.tiling.compares or self.tiling.leads([*laid]))

    def is_full(self, laid: Laid) -> bool:
        return not self.empty(laid)

    def solution(self, path: Path) -> tuple[str, ...]:
        return self.tiling.solution(tuple(self.option[placement] for placement in path))

    def picture(self, path: Path) -> Grid:
        if not path or self.allows(path[:-1], path[-1]):
            return self.tiling.picture(tuple(self.option[placement] for placement in path))
        grid, (name, cells) = self.picture(path[:-1]), path[-1]
        if not cells <= self.board:
            grid.caption = "It would stick out of the board."
        elif under := sorted(cells & grid.labels.keys()):
            grid.caption = f"It would overlap {grid.labels[under[0]]}."
        elif not self.tiling.has_form(name, cells):
            grid.caption = "The pieces may not be flipped."
        else:
            grid.caption = "Any tiling with that is counted as a rotation or reflection of itself."
        grid.colors |= dict.fromkeys(cells & self.board, "conflict")
        grid.labels |= dict.fromkeys(cells & self.board, name)
        return grid

    def label(self, path: Path) -> str:
        return self.tiling.name_of(*path[-1])

    def state_label(self, path: Path) -> str:
        return f"{len(self.empty(path))} empty"


class Packing(Plain):
    """With gaps no cell has to be covered, so it is the pieces that are taken in turn."""

    def choices(self, laid: Laid) -> list[Placement]:
        kind = next((kind for kind in self.pieces if self.is_spare(kind, laid)), None)
        later = self.tiling.placements[self.option[laid[-1]] + 1 if laid else 0 :]
        return [placement for placement in later if placement[0] == kind]

    def is_full(self, laid: Laid) -> bool:
        return len(laid) == len(self.tiling.pieces)
