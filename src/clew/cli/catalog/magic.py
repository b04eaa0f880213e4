"""The command line of `magic`: a size or a partly filled square."""

import re

import click

from clew.cli.parameters import CELL
from clew.puzzles import MagicSquare
from clew.results import InputError
from clew.scene import Cell


@click.command()
@click.argument("square", metavar="[N|FILE]", default="3")
@click.option("--distinct", is_flag=True, help="Take rotations and reflections as one.")
@click.option(
    "--place", metavar="ROW,COL=NUMBER", multiple=True, help="A number that is there already."
)
def puzzle(square: str, distinct: bool, place: tuple[str, ...]) -> MagicSquare:
    """Fill an N by N square so that rows, columns and diagonals have one sum.

    The numbers are 1 to N*N, and N is 3 unless given. FILE is a partly filled square, a row to a
    line, with . for a blank. Rows and columns count from 0.
    """
    is_order = re.fullmatch(r"([-+]?\d{1,100})([xX]\1)?", square)
    begun = MagicSquare(int(is_order[1])) if is_order else MagicSquare.read(square)
    given = begun.given
    for cell, number in map(placement, place):
        if given.setdefault(cell, number) != number:
            raise InputError(f"{cell[0]},{cell[1]} cannot hold both {given[cell]} and {number}")
    return MagicSquare(begun.n, given=given, distinct=distinct)


def placement(text: str) -> tuple[Cell, int]:
    if not (match := re.fullmatch(r"(.*)=\s*(-?\d{1,9})\s*", text)):
        raise InputError(f"--place {text!r} is not of the form ROW,COL=NUMBER")
    return CELL.convert(match[1], None, None), int(match[2])
