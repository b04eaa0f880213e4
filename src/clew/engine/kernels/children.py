"""How a kernel gets the records of a state's children, whether or not their keys are packed."""

from collections.abc import Callable
from typing import NamedTuple

from clew.compiler.ir import Fault
from clew.compiler.raw import Cells, moved
from clew.compiler.records import Runtime, record
from clew.engine.abi import Status, Tallies
from clew.engine.kernels.cells import copy
from clew.engine.translation.module import FAULTS

NO_ROOM = Status.FAULT + FAULTS.index(Fault.ROOM)


class Keys(NamedTuple):
    """The constants that say how a step lays out a child: its key, and then the rest."""

    cells: int  # of a key, or 0 if keys are packed, so that their length is up to the `Control`
    rest_cells: int
    word_cells: int
    allocates: bool  # whether the step uses the arena


@record
class KeyedControl(Runtime):
    """What a step that packs needs. Its three areas of the heap are given in words."""

    key_cells: int  # shorter keys are padded with zeros
    parent_area: int
    keys_area: int
    rests_area: int
    wanted_cells: int  # a report: the length of a key that did not fit


def children(
    step: Callable[..., Tallies],
    keys: Keys,
    control: KeyedControl,
    heap: Cells,
    key: Cells,
    out: Cells,
    room: int,
    numbers: Cells = None,
    number: int = 0,
) -> Tallies:
    """Write a record to `out` for each child, and to `numbers` the parent's number for each.

    The status is OVERFLOW if a key is longer than the records have room for."""
    cells, rest_cells, word_cells, allocates = keys
    if allocates:
        control.arena_top = control.arena_floor
    if cells:
        return step(control, heap, key, out=out, back=numbers, count=number, room=room)
    cells, word = control.key_cells, 8 * word_cells
    parent = moved(heap, word * control.parent_area)
    packed, rest = moved(heap, word * control.keys_area), moved(heap, word * control.rests_area)
    for cell in range(cells):
        parent[cell * word_cells] = key[cell]
    area = control.rests_area - control.keys_area
    told = step(control, heap, None, out=packed, back=rest, count=control.parent_area, room=area)
    status = NO_ROOM if told.back >= room else told.status
    for at in range(0 if status else told.back):
        length = rest[0]
        if length > cells:
            control.wanted_cells, status = length, Status.OVERFLOW
            break
        for cell in range(cells):
            out[cell] = packed[cell * word_cells] if cell < length else 0
        copy(moved(out, 8 * cells), moved(rest, word), rest_cells)
        if numbers is not None:
            numbers[at * word_cells] = number
        out, packed = moved(out, 8 * (cells + rest_cells)), moved(packed, word * length)
        rest = moved(rest, word + 8 * rest_cells)
    return told._replace(status=status, out=told.back)
