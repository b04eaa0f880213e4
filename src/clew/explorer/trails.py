"""What the explorer adds to a picture, which knows only its own path."""

from dataclasses import replace

from clew.scene import Cell, Color, Grid, Scene


def spotlight(scene: Scene | None, before: dict[Cell, str] | None, color: Color) -> Scene | None:
    """Color the one cell that a choice wrote in, unless the picture has seen to that."""
    if not isinstance(scene, Grid) or before is None or scene.chess:
        return scene
    written = [cell for cell, text in scene.labels.items() if before.get(cell) != text]
    if len(written) != 1 or {"current", "conflict"} & {*scene.colors.values()}:
        return scene
    return replace(scene, colors={**scene.colors, written[0]: color})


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
        return replace(scene, colors=self.colors | scene.colors, labels=self.labels | scene.labels)

    def leave(self, scene: Scene | None) -> None:
        if isinstance(scene, Grid) and (route := route_of(scene)):
            self.colors[route[-1]] = "visited"


def route_of(grid: Grid) -> list[Cell]:
    return grid.lines[0] if grid.lines else []
