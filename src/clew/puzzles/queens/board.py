"""The chessboard: which queens attack, which boards the options want, and pictures."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from clew import Grid, InputError
from clew.models.symmetries import SYMMETRIES, image
from clew.scene import Cell

MOST_SHADED = 64  # the largest board whose pictures show attacks
Squares = tuple[Cell, ...]


def draw(n: int, queens: Iterable[Cell]) -> Grid:
    return Grid(n, n, dict.fromkeys(queens, "Q"), chess=True)


def draw_search(n: int, placed: Sequence[Cell], path: Sequence[Cell]) -> Grid:
    """The board so far, with the attacked squares of its empty rows and any clash of the last."""
    grid = draw(n, [*placed, *path])
    if n > MOST_SHADED:
        return grid
    others = [*path[:-1], *(queen for queen in placed if queen not in path)]
    rivals = [queen for queen in others if path and attacks(queen, path[-1])]
    standing = others if rivals else [*grid.labels]
    for row in set(range(n)) - {row for row, _ in standing}:
        for r, c in standing:
            for column in c - (row - r), c, c + (row - r):
                if 0 <= column < n:
                    grid.colors[row, column] = "attacked"
    grid.colors |= dict.fromkeys(placed, "given")
    if rivals:
        grid.colors[path[-1]] = "conflict"
        grid.conflicts = [(queen, path[-1]) for queen in rivals]
        grid.caption = "The queen at {},{} attacks that square.".format(*rivals[0])
    elif path and len(grid.labels) < n:
        grid.colors[path[-1]] = "current"
    if len(path) == n:
        grid.ending = verdict([*path], others)
    return grid


def verdict(queens: list[Cell], others: list[Cell]) -> str:
    """Why a full board would not be counted."""
    if any(attacks(*pair) for pair in combinations({*queens, *others}, 2)) or len({*queens}) < len(
        queens
    ):
        return "Two of the queens attack each other."
    if queens != sorted(queens):
        return "These queens are counted when they are put down from the top."
    return "This is a rotation or reflection of a solution that is counted in its place."


def attacks(one: Cell, other: Cell) -> bool:
    down, across = one[0] - other[0], one[1] - other[1]
    return down == 0 or across == 0 or abs(down) == abs(across)


def is_wanted(queens: Squares, placed: Squares, distinct: bool) -> bool:
    """Whether a solution has the placed queens and, if `distinct`, is the first of its rotations
    and reflections that have them."""
    images = (sorted(image(queens, symmetry)) for symmetry in (SYMMETRIES if distinct else [0]))
    return [*queens] == min((each for each in images if {*placed} <= {*each}), default=None)


def check_placed(n: int, placed: list[Cell]) -> None:
    """Refuse queens that are off the board, or that attack each other."""
    lines: dict[tuple[str, int], str] = {}
    for row, column in placed:
        name = f"{row},{column}"
        if row not in range(n) or column not in range(n):
            raise InputError(f"{name} is off the board: rows and columns go from 0 to {n - 1}")
        for line in ("-", row), ("|", column), ("/", row + column), ("\\", row - column):
            if lines.setdefault(line, name) != name:
                raise InputError(f"the queens at {lines[line]} and {name} attack each other")
