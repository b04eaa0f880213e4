"""What this Python can do. In a browser it has no threads, no processes and no compiler."""

import sys
import time
from functools import cache

NEWEST_PYTHON = 3, 15  # whose bytecode the compiler knows
HAS_THREADS = sys.platform not in ("emscripten", "wasi")
# A browser has no clock for threads, and that of Windows ticks only 64 times a second.
HAS_THREAD_CLOCK = hasattr(time, "thread_time") and sys.platform != "win32"
thread_time = time.thread_time if HAS_THREAD_CLOCK else time.perf_counter


@cache
def why_no_compiler() -> str | None:
    """What keeps all code in the interpreter, if anything does."""
    if sys.version_info[:2] > NEWEST_PYTHON:
        return "the compiler knows Python only up to {}.{} (use a newer clew)".format(
            *NEWEST_PYTHON
        )
    if not HAS_THREADS:
        return "this Python cannot run machine code"
    from importlib.machinery import PathFinder

    if not sys.modules.get("llvmlite", PathFinder.find_spec("llvmlite")):
        return "llvmlite is not installed (use `pip install llvmlite`)"
    return None
