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
from typing import TYPE_CHECKING, Any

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

        kernel, starts, bands = tables(self.n)
        orders, lists = Array(4), Array(7 * list_room(self.n) + 4096)

        def count(middle: int, first: int, last: int) -> int:
            orders.cells[0], orders.cells[1], orders.cells[2] = middle, first, last
            return kernel(orders, starts, bands, lists)

        return count


def list_room(n: int) -> int:
    return math.factorial(n // 2) + 1024 & -8


@functools.lru_cache(maxsize=1)
def tables(n: int) -> tuple[Kernel, Array, Array]:
    """The kernel, and the ways to fill each of a half's two bands of rows, by column set."""
    from clew.compiler.image import Format
    from clew.compiler.module import Module
    from clew.engine.native import Array, Kernel

    kernel = Kernel(f"{__name__}:join", Module([], Format(64), set(), [n, list_room(n)]))
    starts, bands = Array((2 << n) + 1), Array(4 * math.perm(n, (n // 2 + 1) // 2))
    kernel(Array.of([-1]), starts, bands, Array(0))
    return kernel, starts, bands


def join() -> Callable[..., int]:
    """The kernel's source, in a function so that a cached kernel needs no Numba.

    In a half, a word has a bit for each falling diagonal and, from bit 32, each rising one.
    """
    from numba.extending import register_jitable

    from clew.engine.kernels import vectors as v
    from clew.engine.kernels.hooks import layout, moved

    def sieve(out: Any, size: int, words: Any, first: int, last: int, new: int, barred: int) -> int:
        """Append `word | new` for each of the words that avoids `new | barred`."""
        for at in range(first, last, 8):
            eight = v.load(moved(words, 8 * at))
            fit = v.zeros(v.both(eight, v.spread(new | barred))) & (1 << min(last - at, 8)) - 1
            v.store(moved(out, 8 * size), v.compress(v.either(eight, v.spread(new)), fit))
            size += v.bit_count(fit)
        return size

    def fill_bands(starts: Any, bands: Any) -> None:
        """The ways to fill a set of columns come from those that leave one column out."""
        n = layout()[0]
        half, size = n // 2, 0
        for band in range(2):
            top, height = band * (half // 2), (half + band) // 2
            for columns in range(1 << n):
                starts[band << n | columns] = size
                row = top + v.bit_count(columns) - 1
                if not columns:
                    bands[size], size = 0, size + 1
                for column in range(n if row < top + height else 0):
                    if columns >> column & 1:
                        queen = 1 << column - row + half - 1 | 1 << 32 + column + row
                        rest = band << n | columns ^ 1 << column
                        size = sieve(bands, size, bands, starts[rest], starts[rest + 1], queen, 0)
        starts[2 << n] = size

    def list_halves(starts: Any, bands: Any, columns: int, barred: int, out: Any) -> int:
        n, size, upper = layout()[0], 0, columns
        while upper:
            if v.bit_count(upper) == n // 4:
                lower = 1 << n | columns ^ upper
                for at in range(starts[upper], starts[upper + 1]):
                    if not bands[at] & barred:
                        size = sieve(
                            out, size, bands, starts[lower], starts[lower + 1], bands[at], barred
                        )
            upper = upper - 1 & columns
        return size

    def sort_halves(halves: Any, size: int, bottom: int, out: Any) -> tuple[int, int, int]:
        """Keep the diagonals that reach the other half, and list by long diagonals taken."""
        n, room = layout()[:2]
        half, none, one, two = n // 2, 0, 0, 0
        shift, reach = n - half, (1 << 2 * half - 1) - 1
        for at in range(size):
            falling = halves[at] >> shift * bottom & reach
            rising = halves[at] >> 32 + shift * (1 - bottom) & reach
            out[none] = out[room + one] = out[2 * room + two] = falling | rising << 2 * half - 1
            taken = (falling >> half - 1 & 1) + (rising >> half - 1 & 1)
            none, one, two = none + (taken == 0), one + (taken & 1), two + (taken >> 1)
        return none, one, two

    def fill_table(table: Any, halves: Any, size: int) -> None:
        """For each six diagonals and each subset of them, which of 512 halves avoid the subset."""
        for chunk in range((layout()[0] // 2 * 4 + 3) // 6):
            entries = moved(table, 4096 * chunk)
            for word in range(8):
                entries[word] = (
                    -1 if size >= 64 * word + 64 else (1 << max(size - 64 * word, 0)) - 1
                )
            for bit in range(6):
                diagonal, single = v.spread(1 << 6 * chunk + bit), moved(entries, 64 << bit)
                for word in range(8):
                    avoiding = 0
                    for part in range(8):
                        eight = v.load(moved(halves, 512 * word + 64 * part))
                        avoiding |= v.zeros(v.both(eight, diagonal)) << 8 * part
                    single[word] = avoiding
                alone = v.load(single)
                for lower in range(1 << bit):
                    v.store(
                        moved(single, 64 * lower), v.both(v.load(moved(entries, 64 * lower)), alone)
                    )

    def matches(table: Any, halves: Any, size: int) -> int:
        counts = v.spread(0)
        for at in range(size):
            fit = v.spread(-1)
            for chunk in range((layout()[0] // 2 * 4 + 3) // 6):
                subset = halves[at] >> 6 * chunk & 63
                fit = v.both(fit, v.load(moved(table, 4096 * chunk + 64 * subset)))
            counts = v.add(counts, v.bit_counts(fit))
        return int(v.total(counts))

    def mirrored(columns: int) -> int:
        n, image = layout()[0], 0
        for column in range(n):
            image |= (columns >> column & 1) << n - 1 - column
        return image

    def solutions(starts: Any, bands: Any, lists: Any, middle: int, top: int, bottom: int) -> int:
        """Those whose top half has either of two sets of columns, and the bottom half the other."""
        n, room = layout()[:2]
        table, work, count = lists, moved(lists, 8 * 4096), 0
        sides = moved(work, 8 * room), moved(work, 32 * room)
        near, far = (1 << middle >> 1) * (n % 2), (1 << middle + n // 2) * (n % 2)
        above = sort_halves(
            work, list_halves(starts, bands, top, near | far << 32, work), 0, sides[0]
        )
        below = sort_halves(
            work, list_halves(starts, bands, bottom, far | near << 32, work), 1, sides[1]
        )
        sizes = above, below
        for side in range(2):
            for first in range(0, sizes[side][0], 512):
                fill_table(table, moved(sides[side], 8 * first), sizes[side][0] - first)
                for taken in range(side, 3):  # two clear halves meet once, and count for both ways
                    others = moved(sides[1 - side], 8 * taken * room)
                    count += max(2, 2 * taken) * matches(table, others, sizes[1 - side][taken])
        return count

    def count(orders: Any, starts: Any, bands: Any, lists: Any) -> int:
        n, middle, count = layout()[0], orders[0], 0
        if middle < 0:
            fill_bands(starts, bands)
        free = (1 << n) - 1 ^ n % 2 << max(middle, 0)
        for top in range(orders[1], orders[2]):
            bottom = free ^ top
            if top < bottom and not top & ~free and v.bit_count(top) == n // 2:
                image = min(mirrored(top), mirrored(bottom))
                weight = 2 if n % 2 and middle < n // 2 else (top <= image) + (top < image)
                if weight:
                    count += weight * solutions(starts, bands, lists, middle, top, bottom)
        return count

    for helper in (
        sieve,
        fill_bands,
        list_halves,
        sort_halves,
        fill_table,
        matches,
        mirrored,
        solutions,
    ):
        register_jitable(helper)
    return count
