"""The table in which compiled steps keep a tally. An entry is a key's cells and then its count."""

from clew.compiler.raw import Cells, moved, pointer
from clew.compiler.records import Record, record
from clew.engine.kernels.cells import add_multiple, copy, hashed, same

SPARE_LIMBS = 2  # that a count has beyond those of a factor


@record
class Table(Record):
    """Where the entries and their index lie, and what each amount is to be multiplied by."""

    size: int
    room: int  # a power of two. The index has twice as many slots
    entries: int
    index: int  # for each slot, an entry's number from 1
    factor: int  # the address of a count, or 0 for no factor
    limbs: int  # of that


def add_to_bin(key_cells: int, table: Table, key: Cells) -> int:
    """Add the amount that follows a key. Return 1 if there is no room."""
    limbs, mask, index = table.limbs, 2 * table.room - 1, pointer(table.index)
    stride = 8 * (key_cells + limbs + SPARE_LIMBS)
    before = pointer(table.entries - stride)
    slot = hashed(key, key_cells) & mask
    while index[slot] and not same(moved(before, index[slot] * stride), key, key_cells):
        slot = slot + 1 & mask
    if not index[slot]:
        if table.size == table.room:
            return 1
        index[slot] = table.size = table.size + 1
        copy(moved(before, index[slot] * stride), key, key_cells)
    count, amount = moved(before, index[slot] * stride + 8 * key_cells), moved(key, 8 * key_cells)
    if table.factor:
        add_multiple(count, limbs + SPARE_LIMBS, pointer(table.factor), limbs, amount[0])
    else:
        add_multiple(count, SPARE_LIMBS, amount, 1, 1)
    return 0
