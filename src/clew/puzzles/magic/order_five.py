"""Counting the magic squares of order 5, with all 64 of their symmetries.

    A a b c B     The search fills the diagonals, in capitals, and then two rings: rows 0 and 4
    d C e D f     with columns 1 and 3, and rows 1 and 3 with columns 0 and 4. The last cell of a
    g h M i j     line can hold just one number, so it is filled along with the one before it.
    k E l F m
    G n o p H     Numbers run from 0 to 24 here, and a set of them is a mask.

Turning, reflecting and exchanging rows along with columns make 32 squares of each. One of those
has A the least of the capitals around M, C < F and B < G. The complement, 24 - x, makes 32 more.
"""

from collections.abc import Iterator

from clew import Trusted, bits

TOP, TOTAL = 24, 60
ALL = (2 << TOP) - 1
M, A, C, F, B, D, E, a, c, n, p, g, e, d, SOLVED = range(15)  # steps, by the cell that each picks

Free = tuple[int, int]  # the numbers not used yet, and the same mask reversed
Four = tuple[int, int, int, int]
# The step, its choices, the free numbers, and two words of `pack`. These hold A B M H and C D E F
# at first, and then each ring's sums so far: top, bottom, left and right.
State = tuple[int, int, Free, int, int]


class OrderFive(Trusted):
    """A state is a few small numbers, so the count runs in vector lanes."""

    def __init__(self, distinct: bool) -> None:
        self.family = 4 if distinct else 32

    def start(self) -> State:
        return M, ALL, (ALL, ALL), 0, 0

    def choices(self, state: State) -> Iterator[int]:
        return bits(state[1])

    def weight(self, state: State, bit: int) -> int:
        step, _, (free, complement), _, _ = state
        return 1 if step != a else self.family if free == complement else 2 * self.family

    def extend(self, state: State, bit: int) -> State:
        step, _, free, first, second = state
        x = bit.bit_length() - 1
        free = free[0] ^ bit, free[1] ^ 1 << TOP >> x
        if step <= E:
            return diagonals(step, x, free, first, second)
        if step <= p:
            return first_ring(step, x, free, first, second)
        return second_ring(step, x, free, first, second)

    def is_solution(self, state: State) -> bool:
        return state[0] == SOLVED


def diagonals(step: int, x: int, free: Free, outer: int, inner: int) -> State:
    (at_a, at_b, at_m, at_h), (at_c, at_d, _, at_f) = unpack(outer), unpack(inner)
    if step == E:
        at_g = TOTAL - at_m - at_b - at_d - x
        first = at_a + at_b, at_g + at_h, at_c + x, at_d + at_f
        second = at_c + at_d, x + at_f, at_a + at_g, at_b + at_h
        return rings(without(free, at_g), first, second)
    if step == F:
        at_f, at_h = x, TOTAL - at_m - at_a - at_c - x
        free = without(free, at_h)
    at_m, at_a, at_c = x if step == M else at_m, x if step == A else at_a, x if step == C else at_c
    at_b, at_d = x if step == B else at_b, x if step == D else at_d
    choices = above(free, at_a)[0]
    if step == C:
        choices = pairs((above(free, at_c)[0], above(free, at_a)[1]), at_m + at_a + at_c)
    elif step == D:
        choices = pairs((choices, above(free, at_b)[1]), at_m + at_b + at_d)
    return step + 1, choices, free, pack(at_a, at_b, at_m, at_h), pack(at_c, at_d, 0, at_f)


def rings(free: Free, first: Four, second: Four) -> State:
    """Go on with the image of the square whose first lines are the hardest to complete."""
    first, second = hardest_first(first), hardest_first(second)
    if strain(second[0]) + strain(second[2]) > strain(first[0]) + strain(first[2]):
        first, second = second, first
    if strain(first[2]) > strain(first[0]):
        first, second = (*first[2:], *first[:2]), (*second[2:], *second[:2])
    choices = free[0] if free[0] <= free[1] else 0  # or else its complement is counted
    return a, choices, free, pack(*first), pack(*second)


def hardest_first(ring: Four) -> Four:
    top, bottom, left, right = ring
    if strain(bottom) > strain(top):
        top, bottom = bottom, top
    if strain(right) > strain(left):
        left, right = right, left
    return top, bottom, left, right


def strain(two_cells: int) -> int:
    return (two_cells - TOP) * (two_cells - TOP)


def first_ring(step: int, x: int, free: Free, ring: int, other: int) -> State:
    """Once the top line is full, its place in the word holds b, and likewise the left one's h."""
    top, bottom, left, right = unpack(ring)
    if step == a:
        return c, pairs(free, top + x), free, pack(top + x, bottom, left + x, right), other
    if step == c:
        at_b = TOTAL - top - x
        free = without(free, at_b)
        return n, pairs(free, left), free, pack(at_b, bottom, left, right + x), other
    if step == n:
        at_h, bottom = TOTAL - left - x, bottom + x
        free = without(free, at_h)
        return p, corners(free, bottom, right), free, pack(top, bottom, at_h, right), other
    at_o, at_i = TOTAL - bottom - x, TOTAL - right - x
    free = without(without(free, at_o), at_i)
    at_m = TOTAL - (sum(unpack(other)) >> 1)
    row, column = at_m + left + at_i, at_m + top + at_o
    choices = pairs(free, row) if pairs(free, column) else 0
    return g, choices, free, pack(row, column, 0, 0), other


def second_ring(step: int, x: int, free: Free, middle: int, ring: int) -> State:
    """`middle` holds the sums so far of row 2 and column 2."""
    (row, column, _, _), (top, bottom, left, right) = unpack(middle), unpack(ring)
    if step == g:
        at_j = TOTAL - row - x
        free = without(free, at_j)
        return e, pairs(free, column), free, middle, pack(top, bottom, left + x, right + at_j)
    if step == e:
        at_l = TOTAL - column - x
        free = without(free, at_l)
        return d, corners(free, top + x, left), free, middle, pack(top + x, bottom, left, right)
    at_f = TOTAL - top - x
    at_m = without(without(free, at_f), TOTAL - left - x)[0].bit_length() - 1
    # Row 3 needs no test: it has what the other rows leave.
    return SOLVED if right + at_f + at_m == TOTAL else d, 0, free, middle, ring


def pairs(free: Free, so_far: int) -> int:
    """The numbers that, with another free one, complete a line with this sum so far."""
    numbers, reversed_numbers = free
    need = TOTAL - so_far if so_far < TOTAL else 0
    up, down = (need - TOP, 0) if need > TOP else (0, TOP - need)
    half = (~need & 1) << (need >> 1)
    return numbers & reversed_numbers >> down << up & ~half & ALL


def corners(free: Free, one: int, other: int) -> int:
    """The numbers for the crossing of two lines, each of which has one more blank."""
    return pairs(free, one) & pairs(free, other) if one != other else 0


def without(free: Free, number: int) -> Free:
    return (free[0] ^ 1 << number) & ALL, free[1] ^ 1 << TOP >> number


def above(free: Free, number: int) -> Free:
    return free[0] >> number << number, free[1] & ALL >> number


def pack(w: int, x: int, y: int, z: int) -> int:
    return (w | x << 7 | y << 14 | z << 21) & (1 << 28) - 1


def unpack(word: int) -> Four:
    return word & 127, word >> 7 & 127, word >> 14 & 127, word >> 21
