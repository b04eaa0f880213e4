"""A maze as it was drawn, and how its start and finishes are found."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby

from clew.formats.mazes.plan import EAST, MOVES, NORTH, SOUTH, WEST, Plan
from clew.results import InputError
from clew.scene import Cell

Pair = tuple[Cell | None, list[Cell]]  # the start and the finishes, as far as they are known
Settled = tuple[Plan, Cell, list[Cell]]


class Ends(Enum):
    """Where a format has the start and finish that are not marked."""

    OPENINGS = auto()
    CORNERS = auto()
    EITHER = auto()
    UNKNOWN = auto()


@dataclass
class Sketch:
    """Rows of squares, 1 for floor, with walls as blocks (`scale` 1) or as lines (2)."""

    name: str
    squares: list[bytes]
    scale: int
    ends: Ends
    start: Cell | None = None
    finishes: list[Cell] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of the file, for each row of blocks
    arrows: dict[Cell, int] = field(default_factory=dict)  # the way out of each one-way cell

    def plan(self, start: Cell | None = None, finish: Cell | None = None) -> Plan:
        width = len(self.squares[0]) + 2
        floor = b"\0\0".join([bytes(width - 1), *self.squares, bytes(width - 1)])
        plan = Plan(floor, width, self.scale, 0, frozenset())
        start = self.start if start is None else self.checked(plan, "start", start)
        finishes = self.finishes if finish is None else [self.checked(plan, "finish", finish)]
        settle = self.between_lines if self.scale == 2 else self.among_blocks
        plan, start, finishes = settle(plan, start, finishes)
        ends = frozenset(map(plan.square, finishes))
        arrows = bytearray(len(floor) if self.arrows else 0)
        for cell, way in self.arrows.items():
            arrows[plan.square(cell)] = 1 + way
        return replace(plan, start=plan.square(start), finishes=ends, arrows=bytes(arrows))

    def checked(self, plan: Plan, end: str, cell: Cell) -> Cell:
        if len(cell) != 2 or not all(hasattr(number, "__index__") for number in cell):
            raise InputError(f"the {end} must be a row and a column, not {cell!r}")
        row, column = cell = int(cell[0]), int(cell[1])
        if not (is_inside(plan, cell) or (end == "finish" and cell in gaps(plan))):
            raise InputError(
                f"{self.name}: the {end} {row},{column} is outside the maze, whose cells go "
                f"from 0,0 to {plan.rows - 1},{plan.columns - 1}"
            )
        if is_inside(plan, cell) and not plan.floor[plan.square(cell)]:
            place = f"{self.name}, line {self.lines[row]}" if self.lines else self.name
            raise InputError(f"{place}: the {end} {row},{column} is inside a wall")
        return cell

    def between_lines(self, plan: Plan, start: Cell | None, finishes: list[Cell]) -> Settled:
        """Gaps in the outer wall are the way in and out, and all but finishes are closed."""
        inward = gaps(plan)
        start, finishes = self.by_openings([[cell] for cell in sorted(inward)], start, finishes)
        if not inward:
            start, finishes = self.by_corners(plan, start, finishes)
        if start is None:
            raise self.missing("start")
        if not (finishes or self.start):  # With a marked start, it is a maze with no way out.
            raise self.missing("finish")
        floor = bytearray(plan.floor)
        for outside in inward.keys() - finishes:
            floor[(plan.square(outside) + plan.square(inward[outside])) // 2] = 0
        return replace(plan, floor=bytes(floor)), inward.get(start, start), finishes

    def among_blocks(self, plan: Plan, start: Cell | None, finishes: list[Cell]) -> Settled:
        if not (start and finishes) and self.ends in (Ends.OPENINGS, Ends.EITHER):
            framed, runs = openings(plan)
            corners = [(0, 0), (plan.rows - 1, plan.columns - 1)]
            cornered = self.ends is Ends.EITHER and not (self.start or self.finishes)
            if are_floor(framed, [start, *finishes]) and not (
                cornered and are_floor(framed, corners)
            ):
                first, last = self.by_openings(runs, start, finishes)
                if first and last:
                    return framed, first, last
        start, finishes = self.by_corners(plan, start, finishes)
        if not (start and finishes):
            raise self.missing("finish" if start else "start")
        return plan, start, finishes

    def by_openings(self, runs: list[list[Cell]], start: Cell | None, finishes: list[Cell]) -> Pair:
        """A marked start may leave by any opening. Else there are just two, in reading order."""
        taken = {start, self.start, *finishes, *self.finishes}
        unused = [run for run in runs if taken.isdisjoint(run)]
        if self.start or (start and len(runs) != 2):
            return start, finishes or [cell for run in unused for cell in run]
        if unused and (len(runs) == 2 or (finishes and len(unused) == 1)):
            return start or unused[0][0], finishes or unused[-1]
        return start, finishes

    def by_corners(self, plan: Plan, start: Cell | None, finishes: list[Cell]) -> Pair:
        marked = self.start or self.finishes  # Whoever marks one end would mark a corner too.
        if self.ends is Ends.CORNERS or (self.ends is Ends.EITHER and not marked):
            start = start or self.checked(plan, "start", (0, 0))
            last = plan.rows - 1, plan.columns - 1
            return start, finishes or [self.checked(plan, "finish", last)]
        return start, finishes

    def missing(self, end: str) -> InputError:
        return InputError(f"{self.name} does not show where the {end} is: give --{end} ROW,COL")


def in_rows(floor: bytes, width: int) -> list[bytes]:
    return [floor[at : at + width] for at in range(0, len(floor), width or 1)]


def is_inside(plan: Plan, cell: Cell) -> bool:
    return 0 <= cell[0] < plan.rows and 0 <= cell[1] < plan.columns


def are_floor(plan: Plan, cells: Iterable[Cell | None]) -> bool:
    return all(plan.floor[plan.square(cell)] for cell in cells if cell)


def gaps(plan: Plan) -> dict[Cell, Cell]:
    """For each gap in an outer wall of lines, the cell outside it and the cell inside."""
    rows, columns = range(plan.rows), range(plan.columns)
    edge = [((0, column), NORTH) for column in columns] + [((row, 0), WEST) for row in rows]
    edge += [((row, columns[-1]), EAST) for row in rows]
    edge += [((rows[-1], column), SOUTH) for column in columns]
    return {
        (row + MOVES[way][0], column + MOVES[way][1]): (row, column)
        for (row, column), way in edge
        if plan.floor[plan.square((row, column)) + plan.steps[way]]
    }


def openings(plan: Plan) -> tuple[Plan, list[list[Cell]]]:
    """The plan without any blank space around its outer wall, and the openings in that wall.

    A maze whose edge is mostly floor has no outer wall, and so no openings.
    """
    width, floor = plan.width, plan.floor
    rows = [floor[at + 1 : at + width - 1] for at in range(width, len(floor) - width, width)]
    if not (walled := [number for number, row in enumerate(rows) if 0 in row]):
        return plan, []
    top, bottom = walled[0], walled[-1]
    left, right = min(rows[r].index(0) for r in walled), max(rows[r].rindex(0) for r in walled)
    ring = [(top, column) for column in range(left, right)]
    ring += [(row, right) for row in range(top, bottom)]
    ring += [(bottom, column) for column in range(right, left, -1)]
    ring += [(row, left) for row in range(bottom, top, -1)]
    is_open = {(row, column): rows[row][column] for row, column in ring}
    if top == bottom or left == right or 2 * sum(is_open.values()) >= len(ring):
        return plan, []
    runs = [[*run] for free, run in groupby(ring, is_open.get) if free]
    if is_open[ring[0]] and is_open[ring[-1]]:
        runs[0] += runs.pop()
    framed = bytearray(len(floor))
    for row in range(top, bottom + 1):
        at = plan.square((row, left))
        framed[at : at + right - left + 1] = rows[row][left : right + 1]
    return replace(plan, floor=bytes(framed)), sorted(map(sorted, runs))
