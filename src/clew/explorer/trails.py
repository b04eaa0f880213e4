"""What the explorer adds to a picture, which knows only its own path."""

from dataclasses import replace
from itertools import product

from clew.bytecode import names_in
from clew.engine.shielding import unshielded
from clew.explorer.spying import written
from clew.explorer.variables import drawing
from clew.problem import Problem, State, core
from clew.scene import Cell, Color, Grid, Scene

SHORTEST_ROW = 6  # cells, so that a growing list keeps its size at first


class Sketch:
    """Stands in for a missing picture: it draws the state, or the list that `retract` restores."""

    def __init__(self, problem: Problem) -> None:
        self.owner, retract = unshielded(core(problem)), written(problem).get("retract")
        self.fields = names_in(retract) if retract else ()

    def of(self, state: State) -> Grid | None:
        """A board comes before a row. A flat tuple is no row, since it is usually a record."""
        own = getattr(self.owner, "__dict__", {})
        things = [state, *(own[name] for name in self.fields if name in own)]
        drawn = [(thing, *drawing(thing)) for thing in things]
        boards = [rows for _, _, rows in drawn if rows]
        boards += [(row,) for thing, row, _ in drawn if row is not None and type(thing) is list]
        if not boards:
            return None
        rows = boards[0]
        labels = {(r, c): text for r, row in enumerate(rows) for c, text in enumerate(row)}
        grid = Grid(len(rows), max(*map(len, rows), SHORTEST_ROW * (len(rows) == 1)), labels)
        cells = product(range(grid.rows), range(grid.columns))
        grid.colors = {cell: "given" for cell in cells if cell not in labels}
        return grid


def spotlight(scene: Scene | None, before: dict[Cell, str] | None, color: Color) -> Scene | None:
    """Color the cell of the last choice: the "current" one, or the one whose label is new.

    Any other color that the picture gives it stays.
    """
    if not isinstance(scene, Grid) or scene.chess or "conflict" in scene.colors.values():
        return scene
    cells = [cell for cell, own in scene.colors.items() if own == "current"]
    if not cells and before is not None:
        cells = [cell for cell, text in scene.labels.items() if before.get(cell) != text]
    if len(cells) != 1 or scene.colors.get(cells[0], "current") != "current":
        return scene
    return replace(scene, colors={**scene.colors, cells[0]: color})


class Trail:
    """For `revisit = False`. Shades the cells where a route has ended.

    `numbered` is for breadth first: it writes each cell's distance, and lights those in the queue.
    """

    def __init__(self, numbered: bool) -> None:
        self.numbered = numbered
        self.colors: dict[Cell, Color] = {}
        self.labels: dict[Cell, str] = {}

    def onto(self, scene: Scene, mark: bool = True) -> Scene:
        if not isinstance(scene, Grid):
            return scene
        if mark and (route := route_of(scene)) and route[-1] not in self.colors:
            self.colors[route[-1]] = "current" if self.numbered else "visited"
            if self.numbered:
                self.labels[route[-1]] = str(len(route) - 1)
        own = scene.colors
        if self.numbered:  # where "current" means that a cell is in the queue
            own = {cell: color for cell, color in own.items() if color != "current"}
        return replace(scene, colors=self.colors | own, labels=self.labels | scene.labels)

    def leave(self, scene: Scene | None) -> None:
        if isinstance(scene, Grid) and (route := route_of(scene)):
            self.colors[route[-1]] = "visited"


def route_of(grid: Grid) -> list[Cell]:
    return grid.lines[0] if grid.lines else []
