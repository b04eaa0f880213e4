"""Small routines on runs of cells: keys, and counts of several 64-bit limbs."""

from clew.compiler.raw import Cells, multiply_add

MIX = -0x61C8864680B583EB  # 2**64 over the golden ratio


def hashed(key: Cells, cells: int) -> int:
    mixed = key[0]
    for cell in range(1, cells):
        low, high = multiply_add(mixed, MIX, 0, 0)
        mixed = low ^ high ^ key[cell]
    low, high = multiply_add(mixed ^ mixed >> 29, MIX, 0, 0)
    return int(low ^ high)


def same(one: Cells, other: Cells, cells: int) -> bool:
    difference = 0
    for cell in range(cells):
        difference |= one[cell] ^ other[cell]
    return difference == 0


def copy(target: Cells, source: Cells, cells: int) -> None:
    for cell in range(cells):
        target[cell] = source[cell]


def add_multiple(target: Cells, limbs: int, source: Cells, source_limbs: int, factor: int) -> int:
    """Add `source * factor` to `target`, and return what does not fit."""
    carry = 0
    for at in range(limbs):
        limb = source[at] if at < source_limbs else 0
        target[at], carry = multiply_add(limb, factor, target[at], carry)
    return carry
