"""Writes paths for `walkers.paths` as a pickle, since nothing else makes tuples as fast."""

import pickle

from clew.compiler.raw import Cells, moved
from clew.engine.kernels.cells import copy, hashed, same

MARK, TUPLE = ord(pickle.MARK), ord(pickle.TUPLE)
GET, PUT = ord(pickle.LONG_BINGET), ord(pickle.LONG_BINPUT)
BYTES, DECODE = ord(pickle.BINBYTES), ord(pickle.BINPERSID)
PROBES = 8


def write_path(
    out: Cells, at: int, first: Cells, stride: int, depth: int, cells: int, seen: Cells, slots: int
) -> int:
    """Write from byte `at` the `depth` choices that lie `stride` bytes apart; return the end.

    `seen` mirrors the reader's memo: each slot is a flag and the cells of the choice put there.
    Every store is a whole cell, whose spare bytes the next store covers.
    """
    moved(out, at)[0], at = MARK, at + 1
    for level in range(depth):
        choice = moved(first, level * stride)
        home, probe = hashed(choice, cells), 0
        while True:
            slot = home + probe & max(slots - 1, 0)
            entry = moved(seen, 8 * slot * (1 + cells))
            known = entry[0] != 0 and same(moved(entry, 8), choice, cells)
            probe += 1
            if known or not entry[0] or probe == PROBES:  # the last one is overwritten
                break
        if known:
            moved(out, at)[0], at = GET | slot << 8, at + 5
        else:
            entry[0] = slots
            copy(moved(entry, 8), choice, cells)
            moved(out, at)[0] = BYTES | 8 * cells << 8
            copy(moved(out, at + 5), choice, cells)
            at += 5 + 8 * cells
            moved(out, at)[0], at = DECODE | PUT << 8 | slot << 16, at + 6
    moved(out, at)[0] = TUPLE
    return at + 1
