"""Makes a maze, by backtracking too: dig to a new cell while there is one, and else back up."""

import random

from clew.formats.mazes.sketch import Ends, Sketch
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
    steps, down = (-width, 1, width, -1), 2 * width
    untried = [[step for way, step in enumerate(steps) if ways >> way & 1] for ways in range(16)]
    here, trail, roll = start, [start], chance.random
    rock[start], floor[start] = 0, 1
    while trail:
        ways = rock[here - down] + 2 * rock[here + 2] + 4 * rock[here + down] + 8 * rock[here - 2]
        if choices := untried[ways]:
            step = choices[int(roll() * len(choices))]
            if len(choices) > 1:  # or else there is nothing to come back for
                trail.append(here)
            here += 2 * step
            rock[here], floor[here - step], floor[here] = 0, 1, 1
        else:
            here = trail.pop()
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
