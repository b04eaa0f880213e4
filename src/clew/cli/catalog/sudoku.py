"""The command line of `sudoku`: one grid, or a file of them."""

import os
import re

import click

from clew.cli.parameters import EXPECTS_ONE
from clew.formats.sudokus import parse_givens
from clew.puzzles.sudoku.puzzle import EXAMPLE, Sudoku, read_sudokus


@click.command(context_settings={"obj": EXPECTS_ONE})
@click.argument("grid", default=EXAMPLE)
@click.option(
    "--size", type=int, metavar="N", help="4 or 16, if lines of 16 cells could be either."
)
def puzzle(grid: str, size: int | None) -> list[Sudoku]:
    """Fill in a sudoku, from 4x4 to 16x16.

    GRID is its cells on one line, with . or 0 for a blank; or a file of one or more puzzles, each
    on a line or drawn. Without it, the puzzle is an easy example.
    """
    looks_like_a_name = re.search(r"/|\.(txt|csv|sdk|sdm|ss)$", grid, re.IGNORECASE)
    if os.path.exists(grid) or looks_like_a_name or (len(grid) < 16 and grid.strip(".0123456789")):
        return read_sudokus(grid, size)
    return [*map(Sudoku, parse_givens(grid, size=size))]
