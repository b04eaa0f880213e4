"""The explorer's board for an exact cover: a column for each item, and a row for each option."""

import math
from collections import Counter

import clew
from clew.problem import Path, Problem, Variant

MOST_ITEMS, MOST_OPTIONS = 40, 60  # of a matrix; beyond them, only the items are drawn
MOST_DRAWN = 2500  # items


def is_small(cover: clew.ExactCover) -> bool:
    return len(cover.incidence.items) <= MOST_ITEMS and len(cover.incidence.names) <= MOST_OPTIONS


class WithMatrix(Variant):
    """Any formulation of a cover, with a picture. What is chosen or covered is green."""

    def __init__(self, inner: Problem, cover: clew.ExactCover) -> None:
        super().__init__(inner)
        self.incidence, self.is_small = cover.incidence, is_small(cover)

    def label(self, path: Path) -> str:
        return self.inner.label(path)

    def state_label(self, path: Path) -> str | None:
        return self.inner.state_label(path)

    def picture(self, path: Path) -> clew.Grid | None:
        items, entries = self.incidence.items, self.incidence.entries
        if len(items) > MOST_DRAWN:
            return None
        chosen = [option for option in path if option < len(entries)]
        uses = Counter(item for option in chosen for item in entries[option])
        width = max(len(items) if self.is_small else math.isqrt(2 * len(items)), 1)
        grid = clew.Grid(math.ceil(len(items) / width), width)
        wanting = {at for at, least in enumerate(self.incidence.least) if uses[at] < least}
        for at, item in enumerate(items):
            grid.labels[divmod(at, width)] = str(item)
            grid.colors[divmod(at, width)] = "start" if uses[at] and at not in wanting else "given"
        if self.is_small:
            self.add_options(grid, chosen, uses, wanting)
        return grid

    def add_options(
        self, grid: clew.Grid, chosen: list[int], uses: Counter[int], wanting: set[int]
    ) -> None:
        entries, most = self.incidence.entries, self.incidence.most
        colors = {item: color for option in chosen for item, color in entries[option].items()}

        def clashes(item: int, color: int) -> bool:
            if item < len(most):
                return uses[item] >= most[item]
            return item in colors and not 0 < color == colors[item]

        grid.rows += len(entries)
        grid.walls = [((0, column), (1, column)) for column in range(grid.columns)]
        ruled_out = 0
        for option, entry in enumerate(entries):
            is_out = option not in chosen and any(map(clashes, entry, entry.values()))
            ruled_out += is_out
            for item in entry:
                grid.labels[option + 1, item] = "\N{MULTIPLICATION SIGN}" if is_out else "●"
                if not is_out:
                    grid.colors[option + 1, item] = "start" if option in chosen else "visited"
            if not is_out and option not in chosen:
                wanting = wanting - entry.keys()
        grid.caption = f"Options ruled out so far: {ruled_out}." * bool(chosen)
        for item in sorted(wanting)[:1]:
            grid.colors[0, item] = "conflict"
            grid.ending = f"No option is left that covers {self.incidence.items[item]}."
