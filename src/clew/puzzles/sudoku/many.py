"""Solves a file's worth of sudokus, and proves them unique, in few searches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from clew import solutions
from clew.puzzles.sudoku.puzzle import Sudoku

FEWEST = 64  # puzzles that are worth a search together


class Verdict(NamedTuple):
    """A puzzle's first solution, or None, and whether it has exactly one."""

    solution: str | None
    unique: bool


def solve_sudokus(puzzles: Iterable[Sudoku], workers: int | None = None) -> Iterator[Verdict]:
    """What `clew.solve` and `is_unique` say of each puzzle, in order, but sooner if there are many.

    >>> list(solve_sudokus([Sudoku("1.....2..3.....4"), Sudoku("12....3....4....")]))
    [Verdict(solution='1243342143122134', unique=True), Verdict(solution=None, unique=False)]
    """
    puzzles, done, streak = list(puzzles), 0, FEWEST
    while done < len(puzzles):
        # A second solution ends a shared search, so the next waits for a streak without one.
        if streak >= FEWEST and len(puzzles) - done >= FEWEST:
            from clew.puzzles.sudoku.bands import CAPACITY  # slow to import, for a small job

            batch = [*takewhile(is_standard, puzzles[done : done + CAPACITY])]
            for verdict in together(batch, workers) if len(batch) >= FEWEST else ():
                yield verdict
                done += 1
        for puzzle in puzzles[done : done + 1]:
            found = [*islice(solutions(puzzle, workers=workers), 2)]
            yield Verdict(found[0] if found else None, len(found) == 1)
            done, streak = done + 1, streak + 1 if len(found) < 2 and is_standard(puzzle) else 0


def is_standard(puzzle: Sudoku) -> bool:
    """Whether it is 9x9, and no subclass, which could have other rules."""
    return type(puzzle) is Sudoku and puzzle.size == 9


def together(puzzles: Sequence[Sudoku], workers: int | None) -> Iterator[Verdict]:
    """The verdicts up to the first puzzle with two solutions, which could have billions more.
    That one is left to its own search, which also knows which of them is the first."""
    from clew.puzzles.sudoku.bands import Bands

    at, held = 0, None  # the puzzle whose verdict is due, and its solution so far
    bands = Bands([*map(line_of, puzzles)])
    for index, answer in solutions(bands, workers=workers, progress=False):
        while at < index:
            yield Verdict(held, held is not None)
            at, held = at + 1, None
        if held:
            return
        held = answer
    for _ in puzzles[at:]:
        yield Verdict(held, held is not None)
        held = None


def line_of(puzzle: Sudoku) -> str:
    """Its 81 cells, with 0 for a blank."""
    cells = ["0"] * 81
    for option in puzzle.given:
        cells[option // 9] = puzzle.symbols[option % 9]
    return "".join(cells)
