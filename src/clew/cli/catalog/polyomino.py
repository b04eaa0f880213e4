"""The command line of `polyomino`: a board and the pieces to tile it with."""

import click

from clew.cli.output import say
from clew.cli.parameters import is_viewed
from clew.formats.files import read_text
from clew.formats.polyominoes import parse_board, parse_pieces, parse_size
from clew.puzzles import Polyomino
from clew.puzzles.polyomino.tiling import PENTOMINOES

MAX_BYTES = 1 << 20


@click.command()
@click.argument("board", default=lambda: "3x5" if is_viewed() else "4x5")
@click.option("--pieces", metavar="FILE", help="A drawing of the pieces. [default: pentominoes]")
@click.option("--repeat", is_flag=True, help="Use each piece any number of times.")
@click.option("--distinct", is_flag=True, help="Take rotations and reflections as one.")
@click.option("--gaps", is_flag=True, help="Use every piece, and leave other cells empty.")
@click.option("--one-sided", is_flag=True, help="Turn pieces, but never flip them.")
def puzzle(board: str, pieces: str | None, **rules: bool) -> Polyomino:
    """Tile a board with polyominoes.

    BOARD is ROWSxCOLUMNS, 4x5 unless given, or a file that draws cells as # and gaps as dots.
    To explore or watch, it is 3x5 unless given.
    """
    drawing = PENTOMINOES if pieces is None else read_text(pieces, MAX_BYTES)
    shapes = parse_pieces(drawing, pieces or "")
    area = parse_size(board) or parse_board(
        read_text(board, MAX_BYTES), shapes.values(), rules["repeat"] or rules["gaps"], board
    )
    problem = Polyomino(area, shapes, **rules)
    if problem.obstacle:
        say(problem.obstacle)
    return problem
