"""A hash table of the states seen, which holds only their numbers.

A mark is half a cell: a state's number, from 1, under a tag of bits from its hash. A bucket is a
cache line of 16 marks, which are all tested at once. A full bucket spills into the next.
"""

from clew.compiler.raw import HALF, VECTOR, Cells, moved, multiply_add, ones, read, spread, zeros

MARK = (1 << HALF) - 1
BUCKET = 16  # marks
MOST_FILLED = 14  # of those, on average


def home(mixed: int, buckets: int) -> int:
    """The first bucket to try for a hash, by its high bits. The tag comes from its low bits."""
    return int(multiply_add(mixed, buckets, 0, 0)[1])


def after(bucket: int, buckets: int) -> int:
    return bucket + 1 if bucket + 1 < buckets else 0


def line_of(table: Cells, bucket: int) -> Cells:
    return moved(table, 4 * BUCKET * bucket)


def matching(line: Cells, wanted: int, bits: int) -> int:
    """A set of the marks that agree with one in some bits: low halves first, then high."""
    differences = read(line, 0, VECTOR) ^ spread(wanted | wanted << HALF)
    return int(zeros(differences & spread(bits)) | zeros(differences & spread(bits << HALF)) << 8)


def vacant(line: Cells) -> int:
    return matching(line, 0, MARK)


def first_of(marks: int) -> int:
    """Where in its bucket the first of such a set is, or any place if it is empty."""
    at = ones(~marks & marks - 1)
    return int(2 * at & 14 | at >> 3 & 1)
