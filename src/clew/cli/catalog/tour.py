"""The arguments of `tour`."""

import re
from typing import Any

import click

from clew.cli.graph_options import direction_option, format_option
from clew.cli.output import say
from clew.cli.parameters import CELL
from clew.formats.ducts import Board, read_board
from clew.models.graph import Graph
from clew.puzzles.tour.course import MOVES
from clew.puzzles.tour.puzzle import Tour
from clew.scene import Cell

SIZE = re.compile(r"\s*(-?[0-9]{1,18})(?:\s*[xX\N{MULTIPLICATION SIGN}]\s*(-?[0-9]{1,18}))?\s*")


@click.command()
@click.argument("board", default="3x3")
@click.option("--moves", type=click.Choice(list(MOVES), False), help="[default: king]")
@click.option("--start", metavar="ROW,COL", help="From 0; in a graph, a vertex's name.")
@click.option("--finish", metavar="ROW,COL", help="Likewise.")
@click.option("--hole", type=CELL, multiple=True, help="A square to leave out.")
@click.option("--closed", is_flag=True, help="Finish one move from the start.")
@direction_option
@format_option
def puzzle(
    board: str,
    moves: str | None,
    start: str | None,
    finish: str | None,
    hole: tuple[Cell, ...],
    closed: bool,
    directed: bool | None,
    format: str | None,
) -> Tour:
    """Visit every square of a board, or every vertex of a graph, once.

    BOARD is a size, ROWSxCOLS (3x3 unless given), or a file: ducts, a drawn grid or a graph. A
    rook moves one square. With no end given, a tour and its reverse are one, unless the graph
    is directed.
    """
    size = SIZE.fullmatch(board)
    where = (
        Board(int(size[1]), int(size[2] or size[1]))
        if size
        else read_board(board, format, directed)
    )
    first, last = place(where, start), place(where, finish)
    tour = Tour(
        where, moves=moves, start=first, finish=last, holes=hole, closed=closed, directed=directed
    )
    if tour.obstacle:
        say(tour.obstacle)
    return tour


def place(where: Board | Graph, name: str | None) -> Any:
    """The square or vertex that an option names."""
    if isinstance(where, Board):
        return CELL(name)
    return next((label for label in where.labels if str(label) == name), name)
