"""The command line of `cover`: an exact cover from a DLX file."""

import click

from clew import Problem
from clew.formats.dlx import parse_cover
from clew.puzzles.cover.puzzle import ExactCover, read_cover

# Knuth's example, from The Art of Computer Programming, 7.2.2.1.
EXAMPLE = "a b c d e f g\nc e\na d g\nb c f\na d f\nb g\nd e g\n"


@click.command()
@click.argument("file", required=False)
def puzzle(file: str | None) -> Problem:
    """Choose options that cover every item exactly once.

    FILE is in Knuth's DLX format: a line of items, then one option a line. Or it is a matrix of 0
    and 1, with a row for each option. Without it, the problem is a small example.
    """
    return parse_cover(EXAMPLE, kind=ExactCover) if file is None else read_cover(file)
