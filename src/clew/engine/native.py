"""Turns a kernel with one problem's steps into machine code, and caches that on disk."""

from __future__ import annotations

import ctypes
import functools
import hashlib
import mmap
import os
import re
import sys
import threading
from array import array
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite

from clew.compiler.operations import ELEMENTARY
from clew.compiler.records import R, Record, Runtime
from clew.engine.disk_cache import cached, entry
from clew.engine.memory import mapped, require, share_heaps
from clew.engine.stacks import stack_floor
from clew.engine.task import LimitReached
from clew.engine.translation.module import Module
from clew.results import InputError

# LLVM aborts when it runs out of memory, so each step asks for it first.
LOAD_ROOM, COMPILE_ROOM = 200 << 20, 64 << 20
require(LOAD_ROOM)
share_heaps()

import llvmlite.binding as llvm  # noqa: E402

SOURCES = "native.py", "abi.py", "kernels/*.py", "translation/*.py", "../compiler/**/*.py"
# What compiling takes: for a kernel alone, and for each op of its steps.
USUAL_SECONDS, KERNEL_SECONDS, OP_SECONDS = (
    0.07,
    {"merged": 0.33, "once": 0.18, "beam": 0.25, "best_first": 0.15},
    0.0003,
)
ELBOW_ROOM = 32 << 20  # bytes that arrays leave for Python and for new threads
LARGE_PAGE = 2 << 20
VECTOR_BITS = {"avx512": 512, "avx2": 256, "neon": 256, "none": 0}
LOCK = threading.RLock()
# With nothing writable in an object, llvmlite sets no memory aside for the addresses of the C
# functions that it calls, and then aborts the process.
WRITABLE = "@clew_writable = global i64 1\n"


class Target(NamedTuple):
    """A processor to compile for."""

    triple: str
    cpu: str
    features: str
    vector_bits: int


def target() -> Target:
    """This processor, or the lesser one that the variable CLEW_SIMD names."""
    wanted = os.environ.get("CLEW_SIMD") or "avx512"
    if wanted not in VECTOR_BITS:
        raise InputError(f"CLEW_SIMD is {wanted!r}, not one of {', '.join(VECTOR_BITS)}")
    return target_up_to(VECTOR_BITS[wanted])


@functools.cache
def start_llvm() -> None:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.set_option("clew", "--expand-div-rem-bits=64")  # or it calls a runtime that is not linked
    if llvm.get_process_triple().startswith("x86"):
        # Or LLVM turns the selects that replaced unpredictable branches back into branches.
        llvm.set_option("clew", "--x86-cmov-converter-force-mem-operand=false")
    if sys.platform == "win32":  # which has several C libraries, and they round differently
        pythons = ctypes.CDLL("ucrtbase")
        for name in *ELEMENTARY, "atan2", "fmod", "pow":
            llvm.add_symbol(name, ctypes.cast(pythons[name], ctypes.c_void_p).value)


@functools.cache
def target_up_to(limit: int) -> Target:
    start_llvm()
    triple, features = llvm.get_process_triple(), llvm.get_host_cpu_features()
    has_512 = all(features.get(f"avx512{part}") for part in ("f", "dq", "vl", "bw"))
    has_neon = triple.startswith(("aarch64", "arm64"))  # whose registers go in pairs
    bits = 512 if has_512 else 256 if features.get("avx2") or has_neon else 0
    if bits <= limit or has_neon:
        return Target(triple, llvm.get_host_cpu_name(), features.flatten(), min(bits, limit))
    return Target(triple, "x86-64-v3" if limit else "x86-64", "", limit)


@functools.cache
def source_hash(kernel_file: str) -> bytes:
    """Of all the code that has a say in what a kernel compiles to."""
    here = Path(__file__).parent
    files = [Path(kernel_file), *(path for name in SOURCES for path in sorted(here.glob(name)))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).digest()


def ingredients(plan: Module) -> list[Any]:
    sources = source_hash(str(sys.modules[plan.kernel.__module__].__file__))
    return [sources, llvmlite.__version__, target(), plan.text()]


def seconds_to_make(plan: Module) -> float:
    """Roughly how long a `Kernel` will take, which is no time if the cache has it."""
    if os.path.exists(entry(ingredients(plan)) or ""):
        return 0.0
    ops = sum(len(function.ops()) for function in plan.functions)
    return KERNEL_SECONDS.get(plan.kernel.__name__, USUAL_SECONDS) + OP_SECONDS * ops


def machine(target: Target) -> Any:
    """LLVM's code generator."""
    # On macOS and Windows, LLVM's loader aborts if a short address cannot reach its target.
    model = "jitdefault" if re.search("-apple-|-windows-", target.triple) else "small"
    return llvm.Target.from_triple(target.triple).create_target_machine(
        target.cpu, target.features, opt=3, reloc="pic", codemodel=model, jit=True
    )


def optimized(plan: Module, target: Target) -> Any:
    """A kernel's LLVM module, with the steps inlined."""
    from clew.engine.translation.lowering import lower  # which a cached kernel does not need

    written = lower(plan, target.triple)
    written.data_layout = machine(target).target_data
    text = f"{written}\n{WRITABLE}".replace("ptr*", "ptr")  # which llvmlite 0.45 writes
    require(COMPILE_ROOM + 100 * len(text))
    module = llvm.parse_assembly(text)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.slp_vectorization = False  # a hook's loops are short
    builder = llvm.create_pass_builder(machine(target), options)
    builder.getModulePassManager().run(module, builder)
    return module


def load(plan: Module) -> Any:
    """An LLVM engine that holds a kernel's machine code."""
    with LOCK:
        chosen = target()
        code = cached(
            ingredients(plan), lambda: machine(chosen).emit_object(optimized(plan, chosen))
        )
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine(chosen), use_lmm=True)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return engine


class Kernel:
    """Machine code that takes the addresses of its arrays, and runs without the GIL."""

    def __init__(self, plan: Module) -> None:
        require(ELBOW_ROOM)
        # On another thread, where Ctrl-C never lands: LLVM's callbacks would drop it.
        pool = ThreadPoolExecutor(1)
        try:
            self.engine = pool.submit(load, plan).result()
        finally:
            pool.shutdown(wait=False)
        address = self.engine.get_function_address("entry")
        self.function = ctypes.CFUNCTYPE(ctypes.c_int64)(address)
        ops = [op for function in plan.functions for op in function.ops()]
        self.has_calls = any(op.name == "invoke" or op.note == "memos" for op in ops)

    def __call__(self, *arrays: Array | Record) -> int:
        if self.has_calls and isinstance(control := arrays[0], Runtime):
            control.stack_floor = stack_floor()
            if control.memos >= control.arena_floor:  # The arena has been emptied.
                control.memos = 0
        return int(self.function(*(array.address for array in arrays)))


def blank(cls: type[R]) -> R:
    """A record of zeros, on a page of its own so that no two threads write to one cache line."""
    return cls.from_buffer(mapped(ctypes.sizeof(cls)))


class Array:
    """Zeroed 64-bit cells, which take up memory only once they are touched."""

    def __init__(self, cells: int, dense: bool = False) -> None:
        self.dense = dense  # filled from one end, so large pages save faults and waste little
        require(8 * cells + ELBOW_ROOM)
        self.adopt(mapped(8 * cells + 4096))

    def adopt(self, memory: mmap.mmap) -> None:
        if self.dense:
            with suppress(AttributeError, OSError):
                memory.madvise(mmap.MADV_HUGEPAGE)
        self.memory, self.bytes = memory, memoryview(memory)
        self.cells = self.bytes.cast("q")
        self.start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        self.address = ctypes.c_void_p(self.start)

    def reserve(self, cells: int) -> None:
        """Grow to at least so many cells, keeping their values but no views of them."""
        if 8 * cells + 4096 <= len(self.memory):
            return
        moves = sys.platform == "linux"  # pages, without copying them, so small steps cost little
        size, memory = 8 * (cells + (cells // 8 if moves else cells)) + 4096, self.memory
        if size > LARGE_PAGE:  # or a move would break the large pages up
            size += -size % LARGE_PAGE
        if moves:
            require(size - len(memory) + ELBOW_ROOM)
            self.cells.release()
            self.bytes.release()
            try:
                memory.resize(size)
            except OSError:
                raise LimitReached("max_memory") from None
            finally:
                self.adopt(memory)
        else:
            self.adopt(mapped(size))
            self.bytes[: len(memory)] = memory

    @classmethod
    def of(cls, numbers: list[int]) -> Array:
        made = cls(len(numbers))
        made.cells[: len(numbers)] = array("q", numbers)
        return made
