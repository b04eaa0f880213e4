"""`Sudoku`, and its table of methods."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any, Unpack

from clew import ExactCover, Grid, InputError, Method, Preparation, Trusted, solutions, solve
from clew.formats.files import File, line_error, read_text
from clew.formats.sudokus import BOXES, Givens, parse_givens
from clew.models.cover.bitsets import Bitsets
from clew.models.cover.incidence import Incidence
from clew.models.formulation import Formulation
from clew.problem import Path
from clew.puzzles.reach import is_within_reach
from clew.puzzles.sudoku.items import items_of
from clew.puzzles.sudoku.packed import Packed
from clew.puzzles.sudoku.plain import FillGrid
from clew.puzzles.sudoku.stacks import Stacks, beats_counting
from clew.scene import Cell, Color, Scene
from clew.search.options import Keywords

EXAMPLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
PACKED = 9  # up to this size, a puzzle is solved before a compiler could start
MOST_SHOWN = 1000  # nodes to a solution, for which the explorer shows the plain search
UNITS = "cell", "row", "column", "box"


class Sudoku(ExactCover, Trusted):
    """`grid` is a line of cells, a drawn grid, or rows of numbers with 0 or None for a blank.
    A solution is one line, in the same symbols.

    >>> import clew
    >>> puzzle = Sudoku("1... ..2. .3.. ...4")
    >>> clew.solve(puzzle), puzzle.is_unique()
    ('1243342143122134', True)
    """

    checkpoint_version = 1

    def __init__(self, grid: str | Iterable[Any] | Givens = EXAMPLE) -> None:
        if not isinstance(grid, Givens):
            grid, *others = parse_givens(grid if isinstance(grid, str) else as_text(grid))
            if others:
                raise InputError(f"this is {1 + len(others)} puzzles, not one: use read_sudokus")
        self.symbols, self.size = grid.symbols, len(grid.symbols)
        # An option is a cell's number times the size, plus a symbol's.
        self.given = [at * self.size + n for at, n in enumerate(grid.cells) if n is not None]
        self.covered: dict[int, int] = {}  # the given option that covers each item
        for option in self.given:
            for unit, item in enumerate(items_of(self.size)[option]):
                if (other := self.covered.setdefault(item, option)) != option:
                    pair = f"{self.label((other,))} and {self.label((option,))}"
                    line = grid.lines[option // self.size]
                    raise line_error(grid.file, line, f"{pair} are in the same {UNITS[unit]}")

    @cached_property
    def incidence(self) -> Incidence:  # type: ignore[override]
        taken = self.covered.keys()
        options = [items if taken.isdisjoint(items) else () for items in items_of(self.size)]
        return Incidence(options, [i for i in range(4 * self.size**2) if i not in taken], ())

    def is_unique(self, **options: Unpack[Keywords]) -> bool:
        """Whether there is exactly one solution. The options are those of `clew.Search`."""
        return len([*islice(solutions(self, **options), 2)]) == 1

    def solution(self, path: Path) -> str:
        symbols, size = self.symbols, self.size
        gap = " " * (len(symbols[-1]) > 1)
        return gap.join([symbols[option % size] for option in sorted([*self.given, *path])])

    def path_to(self, solution: str) -> Path:
        """The options that fill the blanks as a solution does."""
        cells = solution.split() if " " in solution else solution
        options = {at * self.size + self.symbols.index(cell) for at, cell in enumerate(cells)}
        return tuple(sorted(options - {*self.given}))

    def cell(self, option: int) -> Cell:
        return divmod(option // self.size, self.size)

    def label(self, path: Path) -> str:
        row, column = self.cell(path[-1])
        return f"r{row + 1}c{column + 1} = {self.symbols[path[-1] % self.size]}"

    def state_label(self, path: Path) -> str:
        return f"{self.size**2 - len(self.given) - len(path)} empty"

    def picture(self, path: Path) -> Grid:
        size, (height, width) = self.size, BOXES[self.size]
        labels = {self.cell(o): self.symbols[o % size] for o in (*self.given, *path)}
        colors: dict[Cell, Color] = {self.cell(option): "given" for option in self.given}
        walls = [((r - 1, c), (r, c)) for r in range(0, size + 1, height) for c in range(size)]
        walls += [((r, c - 1), (r, c)) for c in range(0, size + 1, width) for r in range(size)]
        grid, items = Grid(size, size, labels, colors, walls), items_of(size)
        for other in (*self.given, *path[:-1]) if path else ():
            if other % size == path[-1] % size:
                for unit in (u for u in (3, 2, 1) if items[other][u] == items[path[-1]][u]):
                    grid.conflicts = [(self.cell(other), self.cell(path[-1]))]
                    grid.caption = f"Its {UNITS[unit]} already has a {labels[self.cell(other)]}."
        return grid

    def methods(self) -> list[Method]:
        return [
            Method("plain", CellByCell, compared=False),
            *super().methods(),
            Method(
                "packed singles",
                lambda p: Packed(p, p.size, p.given),
                fits=lambda p: p.size <= PACKED,
                chosen=lambda p, verb: verb in ("solve", "solutions"),
                compared=False,
            ),
            Method(  # Both guess at the first item with the fewest options, and so agree in order.
                "bitsets",
                Bitsets,
                {"solutions"},
                fits=lambda p: p.size <= PACKED,
                chosen=lambda p, verb: is_sparse(p),
                compared=False,
            ),
            Method(
                "random stacks",
                lambda p: Stacks(p, p.given, Preparation.current().seed),
                {"sample"},
                fits=lambda p: p.size == 9 and solve(p, progress=False),  # or it would never end
                chosen=lambda p, verb: (
                    p.size == 9 and beats_counting(p, p.given, Preparation.current().draws)
                ),
                compared=False,
            ),
            Method(
                "plain",
                CellByCell,
                (),
                shown=lambda p, goal: is_within_reach(CellByCell(p), MOST_SHOWN),
                compared=False,
            ),
        ]


def is_sparse(puzzle: Sudoku) -> bool:
    """Whether so few cells are given that a listing will be long enough to compile."""
    return puzzle.size > 4 and 5 * len(puzzle.given) < puzzle.size**2


class CellByCell(Formulation, FillGrid):
    """The hooks of `plain.py`, presented by the puzzle."""

    def __init__(self, puzzle: Sudoku) -> None:
        size = puzzle.size
        digits = {option // size: option % size + 1 for option in puzzle.given}
        Formulation.__init__(self, puzzle)
        FillGrid.__init__(self, tuple(digits.get(at, 0) for at in range(size**2)), *BOXES[size])
        self.blanks = [at for at in range(size**2) if at not in digits]

    def options(self, path: Path) -> Path:
        """The same choices, as options of the exact cover."""
        pairs = zip(self.blanks, path, strict=False)
        return tuple(at * self.size + digit - 1 for at, digit in pairs)

    def solution(self, path: Path) -> Any:
        return super().solution(self.options(path))

    def picture(self, path: Path) -> Scene | None:
        return super().picture(self.options(path))

    def label(self, path: Path) -> str:
        return super().label(self.options(path))


def as_text(rows: Iterable[Any]) -> str:
    """Rows of numbers, as the reader takes them."""

    def line(row: Any) -> str:
        if isinstance(row, str):
            return row
        if not isinstance(row, Iterable):
            raise InputError(f"a grid is text or a list of rows, and {row!r} is not a row")
        return ",".join(map(symbol, row))

    def symbol(cell: Any) -> str:
        if isinstance(cell, Real) and cell < 0:
            raise InputError(f"a cell cannot be {cell}: a blank is 0 or None")
        return str(cell) if cell and cell == cell else "."  # NaN is how pandas reads a blank

    return "\n".join(map(line, rows if isinstance(rows, Iterable) else [rows]))


def read_sudokus(file: File, size: int | None = None) -> list[Sudoku]:
    """Every puzzle in a file. `size` settles whether lines of 16 cells are puzzles or rows."""
    return [*map(Sudoku, parse_givens(read_text(file), file, size))]
