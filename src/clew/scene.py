"""Scenes: what a problem's `picture` returns."""

from dataclasses import dataclass, field

Cell = tuple[int, int]
WIDEST_TEXT = 120  # columns


Point = tuple[float, float]  # x to the right and y downward, at any scale
Color = (
    int | str
)  # a number in the palette, or "wall", "hole", "given", "visited", "start", "finish"


@dataclass
class Grid:
    """A board of square cells."""

    rows: int
    columns: int
    labels: dict[Cell, str] = field(default_factory=dict)
    colors: dict[Cell, Color] = field(default_factory=dict)
    walls: list[tuple[Cell, Cell]] = field(default_factory=list)  # between cells, or off the board
    lines: list[list[Cell]] = field(default_factory=list)  # routes through the cells' centers
    sides: dict[Cell, tuple[str, ...]] = field(default_factory=dict)  # clockwise from the top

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


@dataclass
class Graph:
    """Vertices by number, laid out at `places` or as `shapes` if given, and otherwise for you."""

    labels: list[str]
    edges: list[tuple[int, int]]
    directed: bool = False
    colors: dict[int, Color] = field(default_factory=dict)
    lines: list[list[int]] = field(default_factory=list)  # routes along the edges
    places: list[Point] | None = None
    shapes: list[list[list[Point]]] | None = None  # each vertex's polygons, for a map

    def text(self) -> str:
        return ""


Scene = Grid | Graph
