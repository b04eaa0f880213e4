"""Runs a kernel as Python until compiling it pays. Both take the same steps on the same arrays."""

from __future__ import annotations

import ctypes
import hashlib
import time
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from clew.compiler.records import Record
from clew.search.run import Run
from clew.search.scheduling.compile_policy import CompilePolicy

if TYPE_CHECKING:
    from clew.engine.native import Kernel
    from clew.engine.translation.module import Module

    Cells = array[int]
else:
    Cells = array  # The compiler wants a class.


class Address(NamedTuple):
    """Where an array is now. It moves when it grows."""

    address: ctypes.c_void_p


def zeros(size: int) -> array[int]:
    return array("q", bytes(8 * size))


class Machine:
    """One kernel, which takes a record and then arrays, for all the parts of one search."""

    def __init__(self, run: Run, kernel: Callable[..., int]) -> None:
        self.run, self.kernel = run, kernel
        self.policy = CompilePolicy(run, self.translate)
        self.compiled: Kernel | None = None
        self.spent = 0.0

    def translate(self) -> tuple[Module, float]:
        from clew.engine.native import seconds_to_make
        from clew.engine.translation.module import Module

        # The cache knows only a kernel's own file, so the others go in as its layout.
        sources = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
        module = Module(self.kernel, hashlib.sha256(sources).hexdigest())
        return module, seconds_to_make(module)

    def is_compiled(self) -> bool:
        """Compile, if that is due."""
        if not self.compiled and self.policy.translate_if_due(self.spent):
            from clew.engine.native import Kernel

            assert self.policy.translation
            self.compiled, self.run.stats.walker = Kernel(self.policy.translation), "compiled"
        return bool(self.compiled)

    def __call__(self, record: Record, *arrays: array[int]) -> int:
        if self.compiled:
            places: list[Any] = [Address(ctypes.c_void_p(one.buffer_info()[0])) for one in arrays]
            return self.compiled(record, *places)
        began = time.perf_counter()
        status = self.kernel(None, record, *arrays)
        self.spent += time.perf_counter() - began
        return status
