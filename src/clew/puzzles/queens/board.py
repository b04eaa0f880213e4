"""N-queens, a row at a time."""

from collections.abc import Iterable, Iterator, Sequence

from clew.problem import Path, Problem, bits, choice_by_choice
from clew.results import InputError
from clew.scene import Cell, Grid

MAX_SIZE = 10_000
ROW_BY_ROW = 20  # up to this size, `solve` gives the first solution in the order of `solutions`
MOST_SHADED = 64  # the largest board whose pictures show attacks
Attacks = tuple[int, int, int, int]


class Queens(Problem):
    """Put n queens on an n by n board so that none attacks another.

    A solution gives the column of the queen in each row. `placed` holds the (row, column) of
    queens that are there already. With `distinct`, rotations and reflections count as one.

    >>> import clew
    >>> clew.count(Queens(8)), clew.count(Queens(8, distinct=True))
    (92, 12)
    >>> clew.solve(Queens(8, placed=[(0, 3)]))
    (3, 0, 4, 7, 1, 6, 2, 5)
    """

    def __init__(self, n: int, *, placed: Iterable[Cell] = (), distinct: bool = False) -> None:
        if not hasattr(n, "__index__") or not 0 <= n <= MAX_SIZE:
            raise InputError(f"the board's size must be from 0 to {MAX_SIZE}, not {n!r}")
        self.n = int(n)
        self.full = (1 << self.n) - 1
        cells = sorted({(row, column) for row, column in placed})
        check_placed(self.n, cells)
        self.placed = tuple((int(row), int(column)) for row, column in cells)
        self.distinct = distinct
        self.open = open_squares(self.n, self.placed)

    def start(self) -> Attacks:
        return 0, 0, 0, 0  # the row, and its squares attacked along columns and each diagonal

    def choices(self, state: Attacks) -> Iterator[int]:
        row, columns, left, right = state
        return bits(~(columns | left | right) & (self.open[row] if self.placed else self.full))

    def extend(self, state: Attacks, bit: int) -> Attacks:
        row, columns, left, right = state
        return row + 1, columns | bit, (left | bit) << 1 & self.full, (right | bit) >> 1

    def is_solution(self, state: Attacks) -> bool:
        return state[0] == self.n

    @choice_by_choice
    def solution(self, bit: int) -> int:
        return bit.bit_length() - 1  # the column

    def picture(self, path: Path) -> Grid:
        return draw_search(self.n, self.placed, [*enumerate(self.solution(path))])

    @property
    def title(self) -> str:
        return f"{self.n} queens"

    def ladder(self) -> dict[str, Problem]:
        from clew.puzzles.queens import ladder

        return ladder.rungs(self)

    def for_view(self, goal: str | None) -> Problem:
        from clew.puzzles.queens import ladder

        return ladder.Pruned(self)  # bitmasks would hide the squares that are ruled out

    def for_verb(self, verb: str) -> Problem:
        from clew.puzzles.queens import counting, distinct, halves, tightest_first

        if verb == "solve":
            return (
                tightest_first.tightest_first(self.n, self.placed) if self.n > ROW_BY_ROW else self
            )
        if self.distinct:
            return distinct.DistinctQueens(self.n, placed=self.placed)
        if verb == "count" and self.n > 3 and not self.placed:
            return (halves.Halves if self.n in halves.SIZES else counting.BorderFirst)(self.n)
        return self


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
    return grid


def attacks(one: Cell, other: Cell) -> bool:
    down, across = one[0] - other[0], one[1] - other[1]
    return down == 0 or across == 0 or abs(down) == abs(across)


def open_squares(n: int, placed: tuple[Cell, ...]) -> tuple[int, ...]:
    """For each row, the mask of the squares that the placed queens leave."""
    own = {row: 1 << column for row, column in placed}
    columns = sum(own.values())
    falling = sum(bit << n - row for row, bit in own.items())
    rising = sum(bit << row for row, bit in own.items())
    full = (1 << n) - 1
    return tuple(own.get(r) or full & ~(columns | falling >> n - r | rising >> r) for r in range(n))


def check_placed(n: int, placed: list[Cell]) -> None:
    lines: dict[tuple[str, int], str] = {}
    for row, column in placed:
        name = f"{row},{column}"
        if row not in range(n) or column not in range(n):
            raise InputError(f"{name} is off the board: rows and columns go from 0 to {n - 1}")
        for line in ("-", row), ("|", column), ("/", row + column), ("\\", row - column):
            if lines.setdefault(line, name) != name:
                raise InputError(f"the queens at {lines[line]} and {name} attack each other")
