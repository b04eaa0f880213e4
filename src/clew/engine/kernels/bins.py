"""The table in which compiled steps keep a tally. An entry is a key's cells and then its count."""

from typing import NamedTuple

from clew.compiler.raw import VECTOR, Cells, moved, multiply_add, pointer, read, spread, zeros
from clew.compiler.records import Record, record
from clew.engine.kernels.cells import add_multiple, hashed, same

SPARE_LIMBS = 2  # that a count has beyond those of a factor
DIRECT_BITS = 14  # Keys that fit in so many bits have slots of their own, and need no hashing.
DIRECT = 1 + (1 << DIRECT_BITS)  # slots


class Layout(NamedTuple):
    """How a step lays out what it adds: a row for each cell of the keys, and then the amounts."""

    key_cells: int
    row: int  # its length
    is_weighted: bool  # or else each amount is 1, and they have no row
    has_factor: bool


@record
class Table(Record):
    """Where the entries and their index lie, and what each amount is to be multiplied by."""

    staged: int  # how many keys a step is adding. It writes this, as the first cell
    size: int
    room: int  # a power of two. The index has twice as many slots after the direct ones
    entries: int
    index: int  # for each slot, the address of an entry's count, or 0
    factor: int  # the address of a count, or 0 for no factor
    limbs: int  # of that


def add_to_bins(layout: Layout, table: Table, rows: Cells) -> int:
    """Add the staged amounts, each under its key. Return 1 if there is no room."""
    key_cells, row, is_weighted, has_factor = layout
    index, limbs, count, at = pointer(table.index), table.limbs, table.staged, 0
    if row > 8 and key_cells == 1 and not is_weighted:  # Lanes at one depth often have one key.
        while at + 8 <= count and zeros(read(rows, at // 8, VECTOR) ^ spread(rows[0])) == 0xFF:
            at += 8
        if at:
            if not (slot := enter(layout, table, rows)):
                return 1
            pointer(index[slot])[0] += at
    while at < count:
        if not (is_weighted or has_factor):  # The usual keys get a loop of their own.
            while at < count and (total := index[direct_slot(layout, moved(rows, 8 * at))]):
                pointer(total)[0], at = pointer(total)[0] + 1, at + 1
            if at == count:
                break
        if not (slot := enter(layout, table, moved(rows, 8 * at))):
            return 1
        total, weight = pointer(index[slot]), rows[key_cells * row + at] if is_weighted else 1
        if has_factor:
            add_multiple(total, limbs + SPARE_LIMBS, pointer(table.factor), limbs, weight)
        else:
            total[0], carry = multiply_add(total[0], 1, weight, 0)
            total[1] += carry
        at += 1
    return 0


def direct_slot(layout: Layout, column: Cells) -> int:
    """From 1 up, or 0 for a key that is too large to have one. That slot stays empty."""
    bits, slot, union = DIRECT_BITS // layout.key_cells, 0, 0
    for cell in range(layout.key_cells):
        slot, union = slot << bits | column[cell * layout.row], union | column[cell * layout.row]
    return 0 if union >> bits else slot + 1


def enter(layout: Layout, table: Table, column: Cells) -> int:
    """The slot of a key, or 0 if it is new and there is no room."""
    key_cells, index, mask = layout.key_cells, pointer(table.index), 2 * table.room - 1
    new = table.entries + 8 * table.size * (key_cells + table.limbs + SPARE_LIMBS)
    key, slot = pointer(new), direct_slot(layout, column)
    for cell in range(key_cells):
        key[cell] = column[cell * layout.row]
    if not slot:
        slot = DIRECT + (hashed(key, key_cells) & mask)
        while index[slot] and not same(pointer(index[slot] - 8 * key_cells), key, key_cells):
            slot = DIRECT + (slot - DIRECT + 1 & mask)
    if not index[slot]:
        if table.size == table.room:
            return 0
        index[slot], table.size = new + 8 * key_cells, table.size + 1
    return slot
