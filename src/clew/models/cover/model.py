"""`ExactCover`: the model, and the table of ways to search it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from typing import Any, Self

from clew.models.cover.bitsets import Bitsets, fits_bitsets, suits_bitsets
from clew.models.cover.incidence import Incidence, Option, Reordered, matrix_cover
from clew.models.cover.links import Links
from clew.models.cover.masks import Masks, fits_masks, suits_masks
from clew.models.cover.plain import AlgorithmX, FirstItem, Subsets, is_narrow
from clew.models.sets import is_shuffled
from clew.problem import Method, Portfolio, Trusted

UNORDERED = "count", "sample"  # the verbs of a method that finds the covers in another order


class ExactCover(AlgorithmX, Portfolio, Trusted):
    """Choose options that cover each primary item once, and each secondary item at most once.

    options     a list of options, or a dict of them by name; each is a collection of items, or a
                dict from items to colors (None for no color); "x:red" gives a secondary x a color
    primary     the items to cover, by default all that are not secondary; or a dict from each
                to how often: a number, or a pair of the least and the most
    secondary   items that options may share if they give them the same color

    A solution is a tuple of the chosen options' names or positions, in the order given.

    >>> import clew
    >>> clew.solve(ExactCover({"A": [1, 4], "B": [1, 2], "C": [2, 3]}))
    ('A', 'C')
    >>> clew.count(ExactCover([["seat"]] * 5, primary={"seat": (2, 3)}))
    20
    """

    checkpoint_version = 1

    def __init__(
        self,
        options: Iterable[Option] | Mapping[Any, Option],
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
    ) -> None:
        if hasattr(options, "ndim"):
            options, primary, secondary = matrix_cover(options, primary, secondary)
        kind = Reordered if is_shuffled(options) else Incidence
        self.incidence = kind(options, primary, secondary)

    @classmethod
    def from_matrix(
        cls, matrix: Any, primary: Iterable[int] | None = None, secondary: Iterable[int] = ()
    ) -> Self:
        """Rows are options and columns are items, in nested lists, NumPy or SciPy sparse."""
        return cls(*matrix_cover(matrix, primary, secondary))

    def methods(self) -> list[Method]:
        """A subclass adds its rows after these, as in `[*super().methods(), Method(...)]`."""

        @cache
        def merges(verb: str) -> bool:
            return verb in UNORDERED and is_narrow(self.incidence)

        return [
            Method("every subset", Subsets, UNORDERED),
            Method(
                "first open item",
                FirstItem,
                UNORDERED,
                fits=lambda cover: cover.incidence.is_plain(),
                chosen=lambda cover, verb: merges(verb),
            ),
            Method(
                "dancing links",
                Links,
                chosen=lambda cover, verb: not merges(verb),
                shown=lambda cover, goal: True,
            ),
            Method(
                "bitsets",
                Bitsets,
                fits=lambda cover: fits_bitsets(cover.incidence),
                chosen=lambda cover, verb: not merges(verb) and suits_bitsets(cover.incidence),
                shown=lambda cover, goal: suits_bitsets(cover.incidence),
            ),
            Method(
                "remembered dead ends",
                Masks,
                {"solve"},
                fits=lambda cover: fits_masks(cover.incidence),
                chosen=lambda cover, verb: suits_masks(cover.incidence),
                compared=False,
            ),
        ]
