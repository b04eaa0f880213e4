"""The output of `clew tally`."""

from collections import Counter
from typing import Any

from clew.cli.output import to_text
from clew.results import InputError

MAX_TERMS = 1_000_000


def table(counts: Counter[Any], heading: str) -> str:
    rows = [(heading, "solutions"), *counts.items(), ("total", counts.total())]
    cells = [(to_text(key), str(count)) for key, count in rows]
    left, right = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(f"{key:>{left}}  {count:>{right}}" for key, count in cells)


def b_file(counts: Counter[Any]) -> str:
    """A line `n a(n)` for each n from the least key to the greatest, since it may have no gaps."""
    if odd := [key for key in counts if not isinstance(key, int)]:
        raise InputError(f"a b-file needs whole numbers as keys, not {odd[0]!r}")
    terms = range(min(counts, default=0), max(counts, default=-1) + 1)
    if terms.stop - terms.start > MAX_TERMS:
        raise InputError(f"a b-file of these keys would have over {MAX_TERMS:,} lines")
    return "\n".join(f"{n} {counts[n]}" for n in terms)
