"""The command line of `sudoku`: one grid, or a file of them."""

import os
import re

import click
from click.core import ParameterSource

from clew.cli.output import Exit, to_text
from clew.cli.parameters import EXPECTS_ONE, is_viewed
from clew.formats.sudokus import parse_givens
from clew.puzzles.sudoku.many import FEWEST, solve_sudokus
from clew.puzzles.sudoku.puzzle import EXAMPLE, Sudoku, read_sudokus

# The example with more givens, so that a search cell by cell is short enough to watch.
BEGUN = "53..7...26..195.4..98.4..6.8.9.6..234.68.3..17...24..6.6.5..28.2..419..53...86.79"


@click.command(context_settings={"obj": EXPECTS_ONE})
@click.argument("grid", default=lambda: BEGUN if is_viewed() else EXAMPLE)
@click.option(
    "--size", type=int, metavar="N", help="4 or 16, if lines of 16 cells could be either."
)
def puzzle(grid: str, size: int | None) -> list[Sudoku]:
    """Fill in a sudoku, from 4x4 to 16x16.

    GRID is its cells on one line, with . or 0 for a blank; or a file of one or more puzzles, each
    on a line or drawn. Without it, the puzzle is an easy example.
    """
    looks_like_a_name = re.search(r"/|\.(txt|csv|sdk|sdm|ss|xml|opensudoku)$", grid, re.IGNORECASE)
    if os.path.isfile(grid) or looks_like_a_name or (len(grid) < 16 and grid.strip(".0123456789")):
        puzzles = read_sudokus(grid, size)
    else:
        puzzles = [*map(Sudoku, parse_givens(grid, size=size))]
    context = click.get_current_context(silent=True)  # none in the thread that --timeout reads in
    if context and len(puzzles) >= FEWEST and wants_just_answers(context):
        context.exit(solve_all(puzzles, context.params["draw"], context.params["workers"]))
    return puzzles


def wants_just_answers(context: click.Context) -> bool:
    """Whether the verb is `solve`, with no option that is about each puzzle's own search."""
    return (
        context.parent is not None
        and context.parent.info_name == "solve"
        and all(
            context.get_parameter_source(name) is ParameterSource.DEFAULT
            for name in context.params.keys() - {"grid", "size", "draw", "workers"}
        )
    )


def solve_all(puzzles: list[Sudoku], draw: bool | None, workers: int | None) -> Exit:
    """Print what `solve` prints for each puzzle, from searches that take many at once."""
    status = Exit.ANSWERED
    for puzzle, (solution, unique) in zip(puzzles, solve_sudokus(puzzles, workers), strict=True):
        verdict = "unique" if unique else "not unique"
        if solution is None:
            print("no solution")
            status = Exit.NO_SOLUTION
        elif draw is False:
            print(solution, verdict)
        else:
            print(to_text(solution, puzzle.picture(puzzle.path_to(solution))), verdict, sep="\n")
    return status
