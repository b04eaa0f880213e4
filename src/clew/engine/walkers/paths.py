"""Reads the paths that the depth-first kernel writes."""

import io
import pickle
import struct
from collections.abc import Callable
from typing import Any

from clew.engine.native import Array

SLOTS = 1 << 15


class PathReader(pickle.Unpickler):
    """Decodes a choice when it first meets it, and afterward takes it from the pickle's memo.

    The kernel notes in `seen` what the memo holds, so all that it writes must be read.
    """

    def __init__(self, choice_cells: int, decode: Callable[[memoryview], Any]) -> None:
        self.stream, self.decode = io.BytesIO(), decode
        self.seen = Array(SLOTS * (1 + choice_cells))
        super().__init__(self.stream)

    def persistent_load(self, cells: bytes) -> Any:
        return self.decode(memoryview(cells))

    def read(self, paths: memoryview) -> list[tuple[Any, ...]]:
        frame = pickle.FRAME + struct.pack("<Q", len(paths) + 3)  # to be taken in one piece
        self.stream.seek(0)
        self.stream.writelines([frame, pickle.MARK, paths, pickle.LIST, pickle.STOP])
        self.stream.seek(0)
        return self.load()  # type: ignore[no-any-return]
