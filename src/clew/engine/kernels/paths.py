"""Puts the solutions that the depth-first loop finds where the compiled walker reads them."""

import pickle

from clew.compiler.raw import Cells, moved
from clew.engine.abi import BEGIN_SHARED, END_SHARED, SIZE_BITS
from clew.engine.kernels.cells import MIX, copy

GET, PUT = ord(pickle.LONG_BINGET), ord(pickle.LONG_BINPUT)
SLOT_BITS, SLOT_CELLS = 12, 8  # of the table of shared items


def copy_path(out: Cells, first: Cells, stride: int, depth: int, cells: int) -> int:
    """Copy a path's length, and its choices, which lie `stride` bytes apart. Return the bytes."""
    out[0] = depth
    for level in range(depth):
        copy(moved(out, 8 + 8 * level * cells), moved(first, level * stride), cells)
    return 8 + 8 * depth * cells


def join_tokens(
    out: Cells, at: int, tokens: Cells, count: int, cells: int, seen: Cells, stamp: int
) -> int:
    """Write the bytes of some tokens from byte `at`, and return the end.

    A short shared item goes in the pickle's memo, and is afterward fetched from there. `seen`
    mirrors that memo: a slot has the stamp of its pickle, and then the item's tokens.
    Every store is a whole cell, whose spare bytes the next store covers.
    """
    number, slot = 0, -1
    while number < count:
        token, number = tokens[number * cells], number + 1
        if token == BEGIN_SHARED:
            item = moved(tokens, 8 * number * cells)
            slot, length = slot_of(item, cells)
            if slot >= 0 and see(moved(seen, 8 * slot * SLOT_CELLS), item, length, cells, stamp):
                moved(out, at)[0], at, number = GET | slot << 8, at + 5, number + length
        elif token == END_SHARED and slot >= 0:
            moved(out, at)[0], at = PUT | slot << 8, at + 5
        else:
            moved(out, at)[0] = token >> SIZE_BITS
            at += token & (1 << SIZE_BITS) - 1
    return at


def slot_of(item: Cells, cells: int) -> tuple[int, int]:
    """The slot of a shared item, or -1 if it is too long; and its tokens, with the last mark."""
    mixed = length = 0
    while item[length * cells] != END_SHARED:
        mixed, length = (mixed ^ item[length * cells]) * MIX, length + 1
    slot = mixed >> 64 - SLOT_BITS & (1 << SLOT_BITS) - 1
    return slot if length + 1 < SLOT_CELLS else -1, length + 1


def see(entry: Cells, item: Cells, length: int, cells: int, stamp: int) -> bool:
    """Put an item in its slot, and return whether it was there already."""
    difference, entry[0] = entry[0] ^ stamp, stamp
    for at in range(length):
        difference |= entry[1 + at] ^ item[at * cells]
        entry[1 + at] = item[at * cells]
    return not difference
