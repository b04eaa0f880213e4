"""`ExactCover`: the model, and Algorithm X in its plainest form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple, Self

from clew.models.cover.incidence import Incidence, Option, Reordered, matrix_cover
from clew.models.cover.sets import is_shuffled
from clew.problem import Path, Problem, Trusted


class Position(NamedTuple):
    options: tuple[int, ...]  # that are still possible
    uses: tuple[int, ...]  # of each primary item
    path: Path


class ExactCover(Trusted):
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

    def start(self) -> Position:
        return Position(tuple(self.incidence.usable()), (0,) * self.incidence.primaries, ())

    def item(self, position: Position) -> int:
        """The open item with the fewest ways to go on."""
        options, uses, _ = position
        entries, least = self.incidence.entries, self.incidence.least
        sizes = Counter(item for option in options for item in entries[option])
        unsettled = [item for item, used in enumerate(uses) if used < self.incidence.most[item]]
        return min(unsettled, key=lambda i: sizes[i] - max(least[i] - uses[i], 0), default=-1)

    def choices(self, position: Position) -> list[int]:
        """The item's next option; or, past the options' numbers, that it has had enough."""
        (options, uses, _), item, entries = position, self.item(position), self.incidence.entries
        if item < 0:
            return []
        enough = [len(entries) + item] if uses[item] >= self.incidence.least[item] else []
        return [option for option in options if item in entries[option]] + enough

    def extend(self, position: Position, choice: int) -> Position:
        options, uses, path = position
        item, entries, most = self.item(position), self.incidence.entries, self.incidence.most
        # The item's earlier options have had their turn.
        options = tuple(o for o in options if o > choice or item not in entries[o])
        if choice >= len(entries):
            return Position(options, (*uses[:item], most[item], *uses[item + 1 :]), path)
        uses = tuple(used + (item in entries[choice]) for item, used in enumerate(uses))
        for item, color in entries[choice].items():
            if item >= len(uses) or uses[item] == most[item]:
                options = tuple(
                    o for o in options if item not in entries[o] or 0 < color == entries[o][item]
                )
        return Position(options, uses, (*path, choice))

    def is_solution(self, position: Position) -> bool:
        return list(position.uses) == self.incidence.most

    def chosen(self, path: Path) -> list[Any]:
        """The names of the options on a path, in the order given."""
        return self.incidence.named(path)

    def solution(self, path: Path) -> Any:
        return tuple(self.chosen(path))

    def label(self, path: Path) -> str:
        if names := self.chosen(path[-1:]):
            return str(names[0])
        return f"no more {self.incidence.items[path[-1] - len(self.incidence.names)]}"

    def state_label(self, path: Path) -> str:
        incidence, options = self.incidence, len(self.incidence.names)
        uses = Counter(item for o in path if o < options for item in incidence.entries[o])
        wanting = [incidence.items[i] for i, least in enumerate(incidence.least) if uses[i] < least]
        return f"to cover: {' '.join(map(str, wanting)) or 'nothing'}"

    def for_verb(self, verb: str) -> Problem:
        from clew.models.cover.bitsets import Bitsets, suits_bitsets
        from clew.models.cover.links import Links
        from clew.models.cover.plain import FirstItem, is_narrow

        if verb in ("count", "sample") and is_narrow(self.incidence):
            return FirstItem(self)
        return Bitsets(self) if suits_bitsets(self.incidence) else Links(self)

    def for_view(self, goal: str | None) -> Problem:
        return self.for_verb("solutions")

    def ladder(self) -> dict[str, Problem]:
        from clew.models.cover.bitsets import Bitsets, fits_bitsets
        from clew.models.cover.links import Links
        from clew.models.cover.plain import FirstItem, Subsets

        rungs: dict[str, Problem] = {"every subset": Subsets(self)}
        if self.incidence.is_plain():
            rungs["first open item"] = FirstItem(self)
        rungs["dancing links"] = Links(self)
        if fits_bitsets(self.incidence):
            rungs["bitsets"] = Bitsets(self)
        return rungs
