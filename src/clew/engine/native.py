"""Links a Numba kernel with one problem's hooks into machine code, and caches both on disk.

An entry's name is a hash of all that went into it, so no entry can be stale.
"""

from __future__ import annotations

import ctypes
import functools
import hashlib
import importlib
import mmap
import os
import re
import sys
import threading
from array import array
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite
import platformdirs

from clew.compiler.module import Module
from clew.engine.memory import mapped, require, share_heaps
from clew.engine.task import LimitReached
from clew.results import InputError

# LLVM and OpenBLAS abort or hang when they run out of memory, so each step asks for it first.
LOAD_ROOM, LINK_ROOM, NUMBA_ROOM, BLAS_THREAD_ROOM = 200 << 20, 64 << 20, 320 << 20, 96 << 20
require(LOAD_ROOM)
share_heaps()

import llvmlite.binding as llvm  # noqa: E402

KERNEL_FILES = "abi.py", "kernels/*.py"
MAX_ENTRIES = 2000
LINK_SECONDS, OP_SECONDS = 0.06, 0.0003
# Most of a first kernel's time goes into starting Numba, and the batched one is never the first.
NUMBA_SECONDS = defaultdict(lambda: 1.8, batched=0.7)
ELBOW_ROOM = 32 << 20  # bytes that arrays leave for Python and for new threads
LARGE_PAGE = 2 << 20
VECTOR_BITS = {"avx512": 512, "avx2": 256, "none": 0}
LOCK = threading.RLock()
WRITING = threading.Lock()  # held while the cache has a draft in it
# With nothing writable in an object, llvmlite sets no memory aside for the addresses of the C
# functions that it calls, and then aborts the process.
WRITABLE = "@clew_writable = global i64 1\n"


class Target(NamedTuple):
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


@functools.cache
def target_up_to(limit: int) -> Target:
    start_llvm()
    features = llvm.get_host_cpu_features()
    has_512 = all(features.get(f"avx512{part}") for part in ("f", "dq", "vl", "bw"))
    bits = 512 if has_512 else 256 if features.get("avx2") else 0
    if bits <= limit:
        return Target(llvm.get_host_cpu_name(), features.flatten(), bits)
    return Target("x86-64-v3" if limit else "x86-64", "", limit)


def entry(ingredients: list[Any]) -> Path | None:
    """The file that holds, or will hold, what is made of these."""
    key = hashlib.sha256(repr([llvmlite.__version__, *ingredients]).encode()).hexdigest()
    if chosen := os.environ.get("CLEW_CACHE_DIR"):
        return Path(chosen, f"{key}.clew")
    with suppress(RuntimeError):  # a user with no home, who may also get a literal ~/.cache
        if (folder := Path(platformdirs.user_cache_dir("clew"))).is_absolute():
            return folder / f"{key}.clew"
    return None


def cached(ingredients: list[Any], make: Callable[[], bytes]) -> bytes:
    """What `make` gives, from disk if it is there. A folder that cannot be used costs only time."""
    if not (path := entry(ingredients)):
        return make()
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            with suppress(OSError):
                os.utime(path)
            return stored[32:]
    made = make()
    with suppress(OSError):
        store(path, hashlib.sha256(made).digest() + made)
        entries = list(path.parent.glob("*.clew"))
        if len(entries) > MAX_ENTRIES:
            for old in sorted(entries, key=os.path.getmtime)[: MAX_ENTRIES // 2]:
                old.unlink()
    return made


def store(path: Path, data: bytes) -> None:
    """Write a whole file or none."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = path.with_stem(os.urandom(8).hex())
    with WRITING:
        try:
            with open(draft, "xb", opener=functools.partial(os.open, mode=0o600)) as file:
                file.write(data)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)


@functools.cache
def source_hash(*patterns: str) -> bytes:
    here = Path(__file__).parent
    files = [path for pattern in ("native.py", *patterns) for path in sorted(here.glob(pattern))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).digest()


def kernel_hash(name: str) -> list[bytes]:
    """A kernel is named after its module in `kernels`, or is `module:function that returns it`."""
    own = (
        Path(str(sys.modules[name.partition(":")[0]].__file__)).read_bytes() if ":" in name else b""
    )
    return [source_hash(*KERNEL_FILES), hashlib.sha256(own).digest()]


def kernel_ingredients(name: str) -> list[Any]:
    return [name, kernel_hash(name), llvm.get_process_triple()]


def ingredients(name: str, plan: Module) -> list[Any]:
    return [name, kernel_hash(name), source_hash("../compiler/*.py"), target(), plan.text()]


def seconds_to_make(name: str, plan: Module) -> float:
    """Roughly how long the parts of a `Kernel` that the cache lacks will take."""
    if os.path.exists(entry(ingredients(name, plan)) or ""):
        return 0.0
    linking = LINK_SECONDS + OP_SECONDS * sum(len(function.ops()) for function in plan.functions)
    has_loop = os.path.exists(entry(kernel_ingredients(name)) or "")
    return linking if has_loop else linking + NUMBA_SECONDS[name]


def start_numba() -> None:
    """Numba loads NumPy's OpenBLAS and SciPy's, and each maps buffers for every core."""
    if "clew.engine.kernels.hooks" not in sys.modules:
        require(NUMBA_ROOM)
        try:
            require(NUMBA_ROOM + BLAS_THREAD_ROOM * ((os.cpu_count() or 1) - 1))
        except LimitReached:
            os.environ["OPENBLAS_NUM_THREADS"] = "1"


def compile_kernel(name: str) -> bytes:
    """A kernel's LLVM text, with an entry point that promises that its arrays do not overlap."""
    start_numba()
    from clew.engine.kernels.hooks import kernel

    module, _, maker = name.partition(":")
    source = importlib.import_module(module if maker else f"clew.engine.kernels.{name}")
    function = getattr(source, maker)() if maker else getattr(source, name)
    compiled = kernel(function)
    names = [f"%a{i}" for i in range(function.__code__.co_argcount)]
    entry = f"""
        define i64 @entry({", ".join(f"ptr noalias {name}" for name in names)}) {{
            %status = call i64 @"{compiled.native_name}"({", ".join(f"ptr {n}" for n in names)})
            ret i64 %status
        }}"""
    return (re.sub(r"\bnoinline\b", "nounwind", compiled.inspect_llvm()) + entry).encode()


def machine(target: Target) -> Any:
    triple = llvm.get_process_triple()
    # LLVM's loader for Mach-O makes no stubs, so a short call cannot reach the C library.
    model = "jitdefault" if "-apple-" in triple else "small"
    return llvm.Target.from_triple(triple).create_target_machine(
        target.cpu, target.features, opt=3, reloc="pic", codemodel=model, jit=True
    )


def link(name: str, plan: Module, target: Target) -> Any:
    from clew.compiler.lower import lower

    text, hooks = cached(kernel_ingredients(name), lambda: compile_kernel(name)), lower(plan)
    require(LINK_ROOM + 100 * len(hooks))
    module = llvm.parse_assembly(text.decode())
    header = f'target triple = "{module.triple}"\ntarget datalayout = "{module.data_layout}"\n'
    module.link_in(llvm.parse_assembly(header + WRITABLE + re.sub(r"(?m)^target .*", "", hooks)))
    for function in module.functions:
        if not function.is_declaration and function.name != "entry":
            function.linkage = "internal"
            function.add_function_attribute("alwaysinline")
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.slp_vectorization = False  # a hook's loops are short
    builder = llvm.create_pass_builder(machine(target), options)
    builder.getModulePassManager().run(module, builder)
    return module


def load(name: str, plan: Module) -> Any:
    """An LLVM engine that holds a kernel's machine code."""
    with LOCK:
        chosen = target()
        code = cached(
            ingredients(name, plan), lambda: machine(chosen).emit_object(link(name, plan, chosen))
        )
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine(chosen), use_lmm=True)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return engine


class Kernel:
    """Machine code that takes the addresses of its arrays, and runs without the GIL."""

    def __init__(self, name: str, plan: Module) -> None:
        require(ELBOW_ROOM)
        # On another thread, where Ctrl-C never lands: LLVM's callbacks would drop it, and the
        # imports of NumPy and Numba would turn it into an ImportError, which some of them catch.
        pool = ThreadPoolExecutor(1)
        try:
            self.engine = pool.submit(load, name, plan).result()
        finally:
            pool.shutdown(wait=False)
        address = self.engine.get_function_address("entry")
        self.function = ctypes.CFUNCTYPE(ctypes.c_int64)(address)

    def __call__(self, *arrays: Array) -> int:
        return int(self.function(*(array.address for array in arrays)))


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
