"""The symmetries and given numbers of a square, with cells numbered in reading order."""

from collections.abc import Mapping
from itertools import permutations, product

from clew import InputError
from clew.models.symmetries import symmetries_of
from clew.scene import Cell

MAX_ORDER = 20
Cells = tuple[int, ...]


def symmetries(preset: Cells, n: int, *, exchanges: bool = False) -> list[Cells]:
    """The rotations and reflections that move no given number, each as the cells' images.

    With `exchanges`, also those that reorder the rows and the columns alike, about the center.
    """
    straight = tuple(range(n))
    orders = [straight]
    if exchanges:
        firsts = product(*({at, n - 1 - at} for at in range(n // 2)))
        halves = [half for first in firsts for half in permutations(first)]
        middle = straight[n // 2 : n - n // 2]
        orders = [(*half, *middle, *(n - 1 - at for at in half[::-1])) for half in halves]
    turns = symmetries_of([*product(straight, straight)])
    images = {
        tuple(order[row] * n + order[column] for row, column in turn.values())
        for order in orders
        for turn in turns
    }
    fixed = [at for at, number in enumerate(preset) if number]
    return sorted(image for image in images if all(image[at] == at for at in fixed))


def ordered_pairs(images: list[Cells], order: Cells | None = None) -> list[tuple[int, int]]:
    """No two numbers are equal, so the first cell that a symmetry moves tells which of a square
    and its image is less. Just one square of a family has the lesser number first in each pair."""
    moved = (
        [(at, image[at]) for at in order or range(len(image)) if image[at] != at]
        for image in images
    )
    return sorted({pairs[0] for pairs in moved if pairs})


def check_given(n: int, given: Mapping[Cell, int]) -> None:
    """Refuse an order or a number that is out of range, and a number that is given twice."""
    if not hasattr(n, "__index__") or not 1 <= n <= MAX_ORDER:
        raise InputError(f"the square's order must be from 1 to {MAX_ORDER}, not {n!r}")
    places: dict[int, str] = {}
    for (row, column), number in given.items():
        name = f"{row},{column}"
        if row not in range(n) or column not in range(n):
            raise InputError(f"{name} is off the square: rows and columns go from 0 to {n - 1}")
        if number not in range(1, n * n + 1):
            raise InputError(f"{name} holds {number!r}, but the numbers go from 1 to {n * n}")
        if places.setdefault(number, name) != name:
            raise InputError(f"{number} is at both {places[number]} and {name}")
