"""Counting queens by meeting in the middle, an idea from Evgeny Kluev's N-Queens-Count-Sol.

Fix the columns that the top half of the board uses, and so those of the bottom half. Then two
halves make a solution just when they share no diagonal. The halves of one side are transposed, a
bit each, into tables indexed by six diagonals at a time, so that a few ANDs test a half of the
other side against 512 at once. On an odd board, the middle row's queen is fixed first.

Symmetry saves a factor of about seven. Column sets are taken up to mirroring and swapping the
halves. And queens on the two long diagonals can always be turned into one half, so the tabled
side is kept clear of them: a half with one stands for 2 solutions, and a half with two for 4.
"""

from __future__ import annotations

import functools
import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from clew.problem import Trusted

if TYPE_CHECKING:
    from clew.engine.native import Array, Kernel

SIZES = range(12, 23)  # beyond these, a half's diagonals outgrow a word
Decided = tuple[int, int, int]  # the middle queen's column, a column set so far, columns to go


class Halves(Trusted):
    """Choices settle the middle queen and most columns; the last one's weight is their count."""

    runs = "threaded"

    def __init__(self, n: int) -> None:
        self.n = n
        self.open_columns = max(2, min(10, 46 - 2 * n))  # in one task of some milliseconds

    def start(self) -> Decided:
        return -1, 0, self.n

    def choices(self, state: Decided) -> range:
        return range((self.n + 1) // 2 if state[0] < 0 and self.n % 2 else 1 << self.step(state))

    def allows(self, state: Decided, choice: int) -> bool:
        """The top half needs n // 2 columns, and is taken to be the one without the last."""
        middle, columns, to_go = self.extend(state, choice)
        needed = self.n // 2 - columns.bit_count()
        return 0 <= needed <= to_go and not columns & (1 << self.n - 1 | self.n % 2 << middle)

    def step(self, state: Decided) -> int:
        return 0 if state[0] < 0 else min(6, state[2] - self.open_columns)

    def extend(self, state: Decided, choice: int) -> Decided:
        middle, columns, to_go = state
        to_go -= self.step(state)
        return (choice, 0, to_go) if middle < 0 else (middle, columns | choice << to_go, to_go)

    def is_solution(self, state: Decided) -> bool:
        return state[2] == self.open_columns

    def weight(self, state: Decided, choice: int) -> int:
        middle, columns, to_go = child = self.extend(state, choice)
        if not self.is_solution(child):
            return 1
        return self.counter(threading.get_ident())(middle, columns, columns + (1 << to_go))

    @functools.cached_property
    def counter(self) -> Callable[[int], Callable[[int, int, int], int]]:
        """Each thread has its own, for the sake of its working space."""
        return functools.cache(lambda thread: self.new_counter())

    def new_counter(self) -> Callable[[int, int, int], int]:
        from clew.engine.native import Array
        from clew.puzzles.queens.halves_kernel import Control

        kernel, starts, bands = tables(self.n)
        lists = Array(7 * list_room(self.n) + 4096)

        def count(middle: int, first: int, last: int) -> int:
            return kernel(Control(middle=middle, first=first, last=last), starts, bands, lists)

        return count


def list_room(n: int) -> int:
    return math.factorial(n // 2) + 1024 & -8


@functools.lru_cache(maxsize=1)
def tables(n: int) -> tuple[Kernel, Array, Array]:
    """The kernel, and the ways to fill each of a half's two bands of rows, by column set."""
    from clew.engine.native import Array, Kernel
    from clew.engine.translation.module import Module
    from clew.puzzles.queens.halves_kernel import Control, Layout, count_halves

    kernel = Kernel(Module(count_halves, Layout(n, list_room(n))))
    starts, bands = Array((2 << n) + 1), Array(4 * math.perm(n, (n // 2 + 1) // 2))
    kernel(Control(filling=True), starts, bands, Array(0))
    return kernel, starts, bands
