"""Scenes: what a problem's `picture` returns."""

from dataclasses import dataclass, field

Cell = tuple[int, int]
WIDEST_TEXT = 120  # columns


@dataclass
class Grid:
    """A board with a label in some of its cells."""

    rows: int
    columns: int
    labels: dict[Cell, str] = field(default_factory=dict)

    def text(self) -> str:
        """The board in characters, or "" if no terminal could show it."""
        if self.columns > WIDEST_TEXT:
            return ""
        width = max(map(len, self.labels.values()), default=1)
        return "\n".join(
            " ".join(
                self.labels.get((row, column), ".").rjust(width) for column in range(self.columns)
            )
            for row in range(self.rows)
        )


Scene = Grid
