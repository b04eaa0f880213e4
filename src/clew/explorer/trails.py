"""What the explorer adds to a picture, which knows only its own path."""

from dataclasses import replace

from clew.scene import Cell, Color, Grid, Scene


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
