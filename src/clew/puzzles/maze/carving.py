"""Makes a maze, by backtracking too: dig to a new cell while there is one, and else back up."""

import random

from clew.puzzles.maze.sketch import Ends, Sketch
from clew.results import InputError

MAX_CELLS = 25_000_000


def carve(rows: int, columns: int, seed: int | None = None, loops: int = 0) -> Sketch:
    """A maze from the top left to the bottom right. Each loop is one more wall knocked down."""
    if rows < 1 or columns < 1 or not 2 <= rows * columns <= MAX_CELLS:
        raise InputError(f"a maze to carve has from 2 to {MAX_CELLS:,} cells, not {rows}x{columns}")
    if not 0 <= loops <= (most := (rows - 1) * (columns - 1)):
        raise InputError(f"a {rows}x{columns} maze has from 0 to {most} loops, not {loops}")
    chance, width = random.Random(seed), 2 * columns + 3
    floor, rock = bytearray(width * (2 * rows + 3)), bytearray(width * (2 * rows + 3))
    lefts = range(2 * width + 2, (2 * rows + 1) * width, 2 * width)
    for left in lefts:
        rock[left : left + 2 * columns : 2] = b"\1" * columns
    start = lefts[0]
    trail, steps = [start], (-width, 1, width, -1)
    rock[start], floor[start] = 0, 1
    while trail:
        here = trail[-1]
        if untried := [step for step in steps if rock[here + 2 * step]]:
            step = untried[int(chance.random() * len(untried))]
            trail.append(there := here + 2 * step)
            rock[there], floor[here + step], floor[there] = 0, 1, 1
        else:
            trail.pop()
    if loops:
        cells = (cell for left in lefts for cell in range(left, left + 2 * columns, 2))
        walls = [
            cell + step
            for cell in cells
            for step in (1, width)
            if floor[cell + 2 * step] and not floor[cell + step]
        ]
        for wall in chance.sample(walls, loops):
            floor[wall] = 1
    squares = [bytes(floor[at + 1 : at + width - 1]) for at in range(0, len(floor), width)]
    return Sketch("the maze", squares[1:-1], 2, Ends.UNKNOWN, (0, 0), [(rows - 1, columns - 1)])
