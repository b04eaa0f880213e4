"""The loops behind `Halves`, as raw code (see `clew.compiler.raw`).

In a half, a word has a bit for each falling diagonal and, from bit 32, each rising one.
"""

from typing import NamedTuple

from clew.compiler.raw import (
    VECTOR,
    Cells,
    compress,
    moved,
    ones,
    read,
    spread,
    total,
    write,
    zeros,
)
from clew.compiler.records import Record, record


class Layout(NamedTuple):
    """The constants that the kernel is compiled for."""

    n: int
    room: int  # the cells of one list of halves


@record
class Control(Record):
    """Tells the kernel which part of the count to do."""

    filling: int  # whether to fill the tables of bands, which must be done once
    middle: int  # the middle queen's column, on an odd board
    first: int  # the top half's first set of columns
    last: int  # and the end of those sets


def sieve(out: Cells, size: int, words: Cells, first: int, last: int, new: int, barred: int) -> int:
    """Append `word | new` for each of the words that avoids `new | barred`."""
    for at in range(first, last, 8):
        eight = read(moved(words, 8 * at), 0, VECTOR)
        fit = zeros(eight & spread(new | barred)) & (1 << min(last - at, 8)) - 1
        write(moved(out, 8 * size), 0, compress(eight | spread(new), fit), VECTOR)
        size += ones(fit)
    return size


def fill_bands(n: int, starts: Cells, bands: Cells) -> None:
    """The ways to fill a set of columns come from those that leave one column out."""
    half, size = n // 2, 0
    for band in range(2):
        top, height = band * (half // 2), (half + band) // 2
        for columns in range(1 << n):
            starts[band << n | columns] = size
            row = top + ones(columns) - 1
            if not columns:
                bands[size], size = 0, size + 1
            for column in range(n if row < top + height else 0):
                if columns >> column & 1:
                    queen = 1 << column - row + half - 1 | 1 << 32 + column + row
                    rest = band << n | columns ^ 1 << column
                    size = sieve(bands, size, bands, starts[rest], starts[rest + 1], queen, 0)
    starts[2 << n] = size


def list_halves(n: int, starts: Cells, bands: Cells, columns: int, barred: int, out: Cells) -> int:
    """List the halves that use a set of columns, by joining an upper band to a lower."""
    size, upper = 0, columns
    while upper:
        if ones(upper) == n // 4:
            lower = 1 << n | columns ^ upper
            for at in range(starts[upper], starts[upper + 1]):
                if not bands[at] & barred:
                    size = sieve(
                        out, size, bands, starts[lower], starts[lower + 1], bands[at], barred
                    )
        upper = upper - 1 & columns
    return size


def sort_halves(
    layout: Layout, halves: Cells, size: int, bottom: int, out: Cells
) -> tuple[int, int, int]:
    """Keep the diagonals that reach the other half, and list by long diagonals taken."""
    n, room = layout
    half, none, one, two = n // 2, 0, 0, 0
    shift, reach = n - half, (1 << 2 * half - 1) - 1
    for at in range(size):
        falling = halves[at] >> shift * bottom & reach
        rising = halves[at] >> 32 + shift * (1 - bottom) & reach
        out[none] = out[room + one] = out[2 * room + two] = falling | rising << 2 * half - 1
        taken = (falling >> half - 1 & 1) + (rising >> half - 1 & 1)
        none, one, two = none + (taken == 0), one + (taken & 1), two + (taken >> 1)
    return none, one, two


def fill_table(chunks: int, table: Cells, halves: Cells, size: int) -> None:
    """For each six diagonals and each subset of them, which of 512 halves avoid the subset."""
    for chunk in range(chunks):
        entries = moved(table, 4096 * chunk)
        for word in range(8):
            entries[word] = -1 if size >= 64 * word + 64 else (1 << max(size - 64 * word, 0)) - 1
        for bit in range(6):
            diagonal, single = spread(1 << 6 * chunk + bit), moved(entries, 64 << bit)
            for word in range(8):
                avoiding = 0
                for part in range(8):
                    eight = read(halves, 8 * word + part, VECTOR)
                    avoiding |= zeros(eight & diagonal) << 8 * part
                single[word] = avoiding
            alone = read(single, 0, VECTOR)
            for lower in range(1 << bit):
                write(single, lower, read(entries, lower, VECTOR) & alone, VECTOR)


def matches(chunks: int, table: Cells, halves: Cells, size: int) -> int:
    """How many pairs of one of the halves and one in the table share no diagonal."""
    counts = spread(0)
    for at in range(size):
        fit = spread(-1)
        for chunk in range(chunks):
            subset = halves[at] >> 6 * chunk & 63
            fit &= read(table, 64 * chunk + subset, VECTOR)
        counts += ones(fit)
    return int(total(counts))


def mirrored(n: int, columns: int) -> int:
    image = 0
    for column in range(n):
        image |= (columns >> column & 1) << n - 1 - column
    return image


def solutions(
    layout: Layout, starts: Cells, bands: Cells, lists: Cells, middle: int, top: int, bottom: int
) -> int:
    """Those whose top half has either of two sets of columns, and the bottom half the other."""
    n, room = layout
    table, work, count = lists, moved(lists, 8 * 4096), 0
    sides = moved(work, 8 * room), moved(work, 32 * room)
    near, far = (1 << middle >> 1) * (n % 2), (1 << middle + n // 2) * (n % 2)
    size = list_halves(n, starts, bands, top, near | far << 32, work)
    above = sort_halves(layout, work, size, 0, sides[0])
    size = list_halves(n, starts, bands, bottom, far | near << 32, work)
    below = sort_halves(layout, work, size, 1, sides[1])
    chunks = (n // 2 * 4 + 3) // 6  # of six diagonals
    sizes = above, below
    for side in range(2):
        for first in range(0, sizes[side][0], 512):
            fill_table(chunks, table, moved(sides[side], 8 * first), sizes[side][0] - first)
            for taken in range(side, 3):  # two clear halves meet once, and count for both ways
                others = moved(sides[1 - side], 8 * taken * room)
                count += max(2, 2 * taken) * matches(chunks, table, others, sizes[1 - side][taken])
    return count


def count_halves(
    layout: Layout, control: Control, starts: Cells, bands: Cells, lists: Cells
) -> int:
    """Count the solutions whose top halves have the sets of columns that are asked for."""
    n, middle, count = layout.n, control.middle, 0
    if control.filling:
        fill_bands(n, starts, bands)
    free = (1 << n) - 1 ^ n % 2 << middle
    for top in range(control.first, control.last):
        bottom = free ^ top
        if top < bottom and not top & ~free and ones(top) == n // 2:
            image = min(mirrored(n, top), mirrored(n, bottom))
            weight = 2 if n % 2 and middle < n // 2 else (top <= image) + (top < image)
            if weight:
                count += weight * solutions(layout, starts, bands, lists, middle, top, bottom)
    return count
