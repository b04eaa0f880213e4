"""The command line of `queens`: a size and any queens already placed."""

import click

from clew.cli.parameters import CELL
from clew.puzzles import Queens
from clew.scene import Cell


@click.command()
@click.argument("n", default=8)
@click.option("--distinct", is_flag=True, help="Take rotations and reflections as one.")
@click.option("--place", type=CELL, multiple=True, help="A queen that is there already (from 0).")
def puzzle(n: int, distinct: bool, place: tuple[Cell, ...]) -> Queens:
    """Put N queens on an N by N board so that none attacks another.

    N is 8 unless given. A solution on one line gives the column of the queen in each row.
    """
    return Queens(n, placed=place, distinct=distinct)
