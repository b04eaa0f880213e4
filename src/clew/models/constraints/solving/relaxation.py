"""A lower bound on the cost, from the sums that hold it up: Lagrangian relaxation.

Any multiples of those sums, added to the cost, make one more sum that every solution satisfies. So
the floats here only choose the multiples, and what comes out is exact.
"""

from contextlib import suppress
from typing import Any

from clew.models.constraints.solving.flat import LARGEST, NO_FLAG, Factors, Flat, Sum, Unfit

MAX_ROUNDS, MAX_TERMS = 400, 1_000_000  # the second in all the rounds together
MIN_ROUNDS, PATIENCE = 30, 10  # the second without a better bound, before the steps shrink
PRECISION = 1 << 12


def add_bound(flat: Flat) -> Factors:
    """Add that sum. Return its factors, whose signs say which end of each variable is cheap."""
    cost = flat.total(flat.prices)
    rows = [
        row
        for row in flat.sums
        if row.flag == NO_FLAG and cost not in row.factors and row.factors.keys() & flat.prices
    ]
    terms = len(flat.prices) + sum(len(row.factors) for row in rows)
    if not rows or terms * MIN_ROUNDS > MAX_TERMS:
        return flat.prices
    scale = PRECISION * max(abs(factor) for row in rows for factor in row.factors.values())
    scale = max(min(scale, LARGEST // 16 // max(*map(abs, flat.ends(flat.prices)), 1)), 1)
    found = multiples(flat, rows, min(MAX_ROUNDS, MAX_TERMS // terms))
    prices, offset = priced(flat.prices, scale, rows, [round(scale * x) for x in found])
    with suppress(Unfit):
        least, _ = flat.ends(factors := prices | {cost: -scale})
        flat.bound(factors, least, offset)
    return prices


def priced(prices: Factors, scale: int, rows: list[Sum], times: list[Any]) -> tuple[Factors, int]:
    """Factors and an offset. Their sum less the offset is at most `scale` times the cost."""
    factors, offset = {variable: scale * price for variable, price in prices.items()}, 0
    for row, multiple in zip(rows, times, strict=True):
        if multiple:
            offset += multiple * (row.high if multiple > 0 else row.low)
            for variable, factor in row.factors.items():
                factors[variable] = factors.get(variable, 0) + multiple * factor
    return factors, offset


def multiples(flat: Flat, rows: list[Sum], rounds: int) -> list[float]:
    """Those with about the highest bound, by subgradient steps toward a bound a little higher."""
    least, most = flat.ends(flat.prices)
    lows, highs = ([domain[end] for domain in flat.domains] for end in (0, -1))
    sizes = [sum(factor * factor for factor in row.factors.values()) for row in rows]
    times = best = heading = [0.0] * len(rows)
    record, hope, idle = least, (most - least) / 10, 0
    for _ in range(rounds):
        factors, offset = priced(flat.prices, 1, rows, times)
        values = lows[:]
        for variable, factor in factors.items():
            values[variable] = highs[variable] if factor < 0 else lows[variable]
        bound = sum([factor * values[variable] for variable, factor in factors.items()]) - offset
        if bound > most:  # There is no solution, and the multiples would grow without end.
            break
        if bound > record:
            record, best, idle = bound, times, 0
        elif (idle := idle + 1) == PATIENCE:
            hope, idle = hope / 2, 0
        slopes = (slope(row, multiple, values) for row, multiple in zip(rows, times, strict=True))
        heading = [new + old / 2 for new, old in zip(slopes, heading, strict=True)]
        if not (length := sum(x * x / size for x, size in zip(heading, sizes, strict=True))):
            break
        step = (record + hope - bound) / length
        moved = (t + step * x / size for t, x, size in zip(times, heading, sizes, strict=True))
        times = [
            new if row.low == row.high or new * old >= 0 else 0.0
            for row, old, new in zip(rows, times, moved, strict=True)
        ]
    return best


def slope(row: Sum, multiple: float, values: list[int]) -> int:
    """How fast the bound grows with a row's multiple."""
    total = sum([factor * values[variable] for variable, factor in row.factors.items()])
    if multiple > 0 or (not multiple and total > row.high):
        return total - row.high
    return total - row.low if multiple or total < row.low else 0
