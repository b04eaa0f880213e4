"""What the compiled walkers that compare states by price share: ranks, and one thread's arrays."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from clew.compiler.shapes import size
from clew.engine.abi import HIGHEST_RANK, LOWEST_RANK, Status
from clew.engine.build import Code
from clew.engine.kernels.priced import AMOUNTS, PRICE, Layout, PricedControl
from clew.engine.keyed import Again, KeyedProgram
from clew.engine.native import Array
from clew.engine.task import Incumbent
from clew.engine.walkers.moves import NeedsInterpreter

Control = TypeVar("Control", bound=PricedControl)
SMALLEST_TABLE = 64  # slots


def rank_of(price: Any) -> int:
    """An int, in the order of the prices."""
    if not (isinstance(price, float) or (isinstance(price, int) and abs(price) <= 1 << 53)):
        raise NeedsInterpreter(f"a cost of {price!r} does not compile")
    (bits,) = struct.unpack("q", struct.pack("d", price + 0.0))
    return int(bits ^ bits >> 63 & HIGHEST_RANK)


def price_of(rank: int) -> Any:
    """The reverse of `rank_of`, as an int if it is whole. A state with no bound has the price 0."""
    if rank == LOWEST_RANK:
        return 0
    (price,) = struct.unpack("d", struct.pack("q", rank ^ rank >> 63 & HIGHEST_RANK))
    return int(price) if price.is_integer() and abs(price) <= 1 << 53 else price


def limit_of(ceiling: Incumbent) -> int:
    return HIGHEST_RANK if ceiling.cost is None else rank_of(ceiling.cost) + ceiling.ties


def priced_code(keyed: KeyedProgram, kernel: Callable[..., int]) -> Code:
    """A kernel around a problem's step."""
    keys, program = keyed.keys, keyed.program
    assert program.pricing
    amounts, key = program.pricing.amounts, program.shape("key")
    key_cells = size(key) * keys.word_cells if keys.cells and key else 0
    sizes = keys.cells, key_cells, amounts or 0, amounts is not None
    return keyed.prepare(kernel, Layout(*sizes, keys.word_cells, keys.allocates))


class Machine(Generic[Control]):
    """What one thread needs to run such a kernel, with a table of the keys in its store."""

    def __init__(self, keyed: KeyedProgram, code: Code, cls: type[Control]) -> None:
        self.keyed, self.code, layout = keyed, code, code.module.layout
        self.control, self.heap = keyed.machine(cls)
        self.control.room = room = keyed.room
        self.state = AMOUNTS + layout.amounts
        key_cells = layout.key_cells if layout.state_cells else keyed.key_cells * layout.has_key
        self.cells = self.state + keyed.key_cells + key_cells  # of a record
        self.work = Array(room * (self.cells + 2) * layout.word_cells + 64)
        self.table, self.old = Array(SMALLEST_TABLE), Array(0)

    def write_root(self, store: Array, price: int) -> None:
        """Make the first record of a store. It has no key besides its state."""
        key = self.keyed.root_key()
        store.bytes[8 * self.state : 8 * self.state + len(key)] = key
        store.cells[PRICE] = price

    def empty_table(self, keys: int) -> None:
        """Start a store, with a table for so many keys."""
        control, slots = self.control, max(1 << (2 * keys).bit_length(), SMALLEST_TABLE)
        if slots > len(self.table.cells):
            self.table = Array(slots, dense=True)
        else:
            ctypes.memset(self.table.start, 0, 8 * slots)
        control.mask, control.size, control.filled, control.stale = slots - 1, 0, 0, 0

    def make_room(self, keys: int) -> None:
        """Have the kernel move to a larger table, if so many more keys would crowd this one."""
        control = self.control
        if not control.stale and len(self.old.cells) > 1 << 16:
            self.old = Array(0)
        if 4 * (control.filled + keys) > 3 * control.mask:
            slots, spare = 1 << (3 * (control.filled + keys) // 2).bit_length(), self.old
            self.old, control.stale, control.mask = self.table, control.mask + 1, slots - 1
            self.table = spare if slots <= len(spare.cells) else Array(slots, dense=True)
            if self.table is spare:
                ctypes.memset(spare.start, 0, 8 * slots)

    def check(self, status: int) -> None:
        """Raise if the kernel has faulted, or met a key that is too long."""
        self.keyed.check(status)
        if status == Status.OVERFLOW:
            self.keyed.lengthen_keys(max(self.keyed.wanted_cells(), self.keyed.key_cells * 3 // 2))
            raise Again
