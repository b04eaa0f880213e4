"""One thread's tally while compiled code runs."""

from __future__ import annotations

import ctypes
from collections.abc import Hashable
from typing import Any

from clew.compiler.heap import Format, HeapImage
from clew.compiler.records import Runtime
from clew.compiler.shapes import size
from clew.engine.abi import Padded
from clew.engine.kernels.bins import DIRECT, SPARE_LIMBS, Table
from clew.engine.native import Array, blank
from clew.engine.totals import Parts, Total

ROOM = 1 << 14  # keys that one call of a kernel may meet


class Bins:
    """Owns a `Table`, and reads it."""

    def __init__(self, image: HeapImage, format: Format, room: int = ROOM) -> None:
        self.image, self.shape = image, image.types.named["bin"]
        self.format = format if format.bits == 64 else Format(64)  # of the cells of a key
        self.key_bytes = 8 * max(1, size(self.shape))
        self.table, self.index = blank(Table), Array(DIRECT + 2 * room)
        self.entries, self.factor = Array(0), Array(0)
        self.table.room, self.table.index = room, self.index.start
        self.keys: dict[bytes, Hashable] = {}

    @property
    def stride(self) -> int:
        return self.key_bytes + 8 * (self.table.limbs + SPARE_LIMBS)

    def open(self, control: Runtime, limbs: int = 0) -> None:
        """Be empty, and take what the steps add under a control, times a factor of some limbs."""
        table = self.table
        if table.size:
            ctypes.memset(self.entries.start, 0, (table.size + 1) * self.stride)
            ctypes.memset(self.index.start, 0, 8 * (DIRECT + 2 * table.room))
        self.factor.reserve(limbs)
        table.size, table.limbs, table.factor = 0, limbs, self.factor.start if limbs else 0
        self.entries.reserve((table.room + 1) * self.stride // 8)
        table.entries, control.bins = self.entries.start, ctypes.addressof(table)

    def total(self) -> Total:
        parts, stride = Parts(), self.stride
        data = self.entries.bytes[: self.table.size * stride].tobytes()
        for at in range(0, len(data), stride):
            key, count = self.key(data[at : (end := at + self.key_bytes)]), data[end : at + stride]
            parts[key] = parts.get(key, 0) + int.from_bytes(count, "little")
        return Total(parts)

    def key(self, cells: bytes) -> Any:
        if cells not in self.keys:
            words = iter(self.format.unpack(memoryview(cells)))
            key = self.image.decode(words, self.shape, memoryview(b""), self.format)
            self.keys[cells] = unpadded(key)
        return self.keys[cells]


def unpadded(key: Any) -> Any:
    match key:
        case (Padded() as kind, length, *items):
            return (
                "".join(map(chr, items[:length]))
                if kind is Padded.STR
                else kind.value(items[:length])
            )
    return key


def bins_for(image: HeapImage, format: Format, room: int = ROOM) -> Bins | None:
    """None unless the steps keep a tally."""
    return None if image.types.named.get("bin") is None else Bins(image, format, room)
