"""The puzzle as users give it: a board or a graph, and perhaps its ends."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import Any

from clew.formats.ducts import Board, read_board
from clew.formats.graphs.reading import as_graph
from clew.models.graph import Graph
from clew.problem import Method, Path, Portfolio
from clew.puzzles.tour.course import ANY, Course, OnCourse, board_graph
from clew.puzzles.tour.methods import table
from clew.puzzles.tour.plain import PlainTour
from clew.results import InputError
from clew.scene import Cell, Scene


class Tour(OnCourse, PlainTour, Portfolio):
    """Visit every square of a board, or every vertex of a graph, once.

    The board is a size `(rows, columns)`, a file, or a graph as for `Coloring`. A solution lists
    the places in order. With no end given a tour and its reverse are one, and so is a closed tour
    wherever it starts. In a directed graph it follows the arcs, and has no reverse; `directed`
    overrides what the graph says. If there is plainly no tour, `obstacle` says why.

    >>> import clew
    >>> clew.count(Tour((3, 3), start=(0, 0), finish=(2, 2)))
    30
    >>> clew.solve(Tour((2, 2), moves="rook", closed=True))
    ((0, 0), (0, 1), (1, 1), (1, 0))
    """

    checkpoint_version = 1

    def __init__(
        self,
        board: Any = (3, 3),
        *,
        moves: str | None = None,
        start: Any = None,
        finish: Any = None,
        holes: Iterable[Cell] = (),
        closed: bool = False,
        directed: bool | None = None,
    ) -> None:
        board, holes = as_board(board, directed), list(holes)
        if isinstance(board, Board):
            if directed:
                raise InputError("the moves on a board go both ways, so it cannot be directed")
            board = replace(board, holes=board.holes | {board.square(c, "hole") for c in holes})
            start = board.start if start is None else board.square(start, "start")
            finish = board.finish if finish is None else board.square(finish, "finish")
            graph = board_graph(board, moves := moves or "king")
        elif moves or holes:
            raise InputError("moves and holes are for a board; a graph's edges are its moves")
        else:
            board, graph = None, board
        course = plan(graph, board, moves, start, finish, closed)
        self.obstacle = course.obstacle()
        self.mirror_step = course.mirror_step()
        firsts = [] if self.obstacle else course.firsts()
        lasts = [v for v, may_end in enumerate(course.may_end()) if may_end]
        OnCourse.__init__(self, course)
        PlainTour.__init__(self, graph.neighbors, firsts, lasts)

    def is_solution(self, steps: int) -> bool:
        """As in the plain formulation, but a tour and its reverse count once."""
        return super().is_solution(steps) and self.route[-1] >= self.route[self.mirror_step]

    def picture(self, path: Path) -> Scene:
        scene = super().picture(path)
        if self.obstacle:
            scene.ending = f"There can be no tour: {self.obstacle}."
        return scene

    def methods(self) -> list[Method]:
        return table(self.course, possible=not self.obstacle)

    def method_for(self, verb: str) -> Method | None:
        if verb == "best":
            raise InputError("all tours are equally long, so none is best: use solve")
        return super().method_for(verb)


def as_board(board: Any, directed: bool | None) -> Board | Graph:
    """From a size, a file or a graph in any form."""
    match board:
        case Board():
            return board
        case str() | PathLike():
            return read_board(board, directed=directed)
        case (rows, columns) if not isinstance(rows, Iterable):
            return Board(rows, columns)
        case _ if hasattr(board, "__index__"):
            return Board(board, board)
    return as_graph(board, directed)


def plan(
    graph: Graph, board: Board | None, moves: str | None, start: Any, finish: Any, closed: bool
) -> Course:
    """Number the ends, and turn the tour around if only its finish is given."""

    def number(label: Any, role: str) -> int:
        if label is None or label in graph.labels:
            return ANY if label is None else graph.labels.index(label)
        if board:
            raise InputError(f"the {role} {label[0]},{label[1]} is a hole")
        raise InputError(f"the {role} {label!r} is not a vertex of the graph")

    first, last = number(start, "start"), number(finish, "finish")
    if closed:
        if last not in (ANY, first):
            raise InputError("a closed tour finishes where it starts, so it takes no other finish")
        return Course(graph, board, moves, max(first, 0), ANY, closed=bool(graph))
    if first == last != ANY and len(graph) > 1:
        raise InputError("the start is also the finish: ask for a closed tour (--closed)")
    if first == ANY != last and not graph.directed:
        return Course(graph, board, moves, last, ANY, backward=True)
    return Course(graph, board, moves, first, last)
