"""What all the formulations of a magic square share: the puzzle, and how it is shown."""

from collections.abc import Iterable, Mapping

from clew import Grid, Problem
from clew.problem import Path
from clew.puzzles.magic.geometry import check_given, ordered_pairs, symmetries
from clew.puzzles.magic.plain import Numbers, lines_of
from clew.scene import Cell, Color

Square = tuple[Numbers, ...]


class Sheet(Problem):
    """The square to fill. `preset` has the given numbers in reading order, and 0 for a blank."""

    def __init__(
        self, n: int, *, given: Mapping[Cell, int] | None = None, distinct: bool = False
    ) -> None:
        self.given = dict(given or {})
        check_given(n, self.given)
        self.n, self.distinct = int(n), distinct
        self.size, self.total = self.n**2, self.n * (self.n**2 + 1) // 2
        self.preset = tuple(int(self.given.get(divmod(at, n), 0)) for at in range(self.size))
        self.lines = lines_of(self.n)
        self.images = symmetries(self.preset, self.n) if distinct else []
        self.ordered = ordered_pairs(self.images)  # cells whose numbers rise in the least image

    def written(self, path: Path) -> dict[int, int]:
        """The numbers that a path writes, by their places in reading order."""
        return dict(enumerate(path))

    def solution(self, path: Path) -> Square:
        numbers = [*self.preset]
        for at, number in self.written(path).items():
            numbers[at] = number
        return self.in_rows(numbers)

    def in_rows(self, numbers: Iterable[int]) -> Square:
        return tuple(zip(*[iter(numbers)] * self.n, strict=True))

    def least_image(self, rows: Square) -> Square:
        """The rotation or reflection that `distinct` shows."""
        numbers = sum(rows, ())
        images = (self.in_rows(numbers[at] for at in image) for image in self.images)
        return min(images, default=rows)

    def label(self, path: Path) -> str:
        return str([*self.written(path).values()][-1])

    def picture(self, path: Path) -> Grid:
        return self.draw(self.solution(path))

    def draw(self, rows: Square) -> Grid:
        labels = {(r, c): str(x) for r, row in enumerate(rows) for c, x in enumerate(row) if x}
        colors: dict[Cell, Color] = dict.fromkeys(self.given, "given")
        grid, written = Grid(self.n, self.n, labels, colors), sum(rows, ())
        if any(0 < written[later] < written[first] for first, later in self.ordered):
            grid.caption = "Any square like this is counted as a rotation or reflection of itself."
        for name, line in zip(self.line_names(), self.lines, strict=True):
            numbers = [written[at] for at in line]
            if sum(numbers) != self.total if all(numbers) else sum(numbers) >= self.total:
                colors |= {divmod(at, self.n): "conflict" for at in line if written[at]}
                fault = "and not" if all(numbers) else "which leaves no room within"
                grid.caption = f"{name} adds up to {sum(numbers)}, {fault} {self.total}."
        grid.ending = grid.caption
        return grid

    def line_names(self) -> list[str]:
        named = [f"{kind} {at}" for kind in ("Row", "Column") for at in range(self.n)]
        return ["The falling diagonal", "The rising diagonal", *named]
