"""The board of a problem that has no `picture`."""

from itertools import product

from clew.bytecode import names_in
from clew.engine.shielding import unshielded
from clew.explorer.spying import written
from clew.explorer.variables import drawing
from clew.problem import Problem, State, core
from clew.scene import Grid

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
