"""How far compiled code may grow the machine stack of the thread that runs it."""

import ctypes
import sys
import threading
from contextlib import suppress

MOST, SPARE = 256 << 20, 64 << 10  # bytes
KNOWN = threading.local()


def stack_floor() -> int:
    """The address at which recursion must stop, with a quarter of the stack or more to spare.
    Where the system does not tell, it stops at once."""
    if not hasattr(KNOWN, "floor"):
        KNOWN.floor = -1
        with suppress(AttributeError, OSError):
            top, size = stack_bounds()
            size = min(size, MOST)
            KNOWN.floor = top - size + max(size // 4, SPARE)
    return int(KNOWN.floor)


def stack_bounds() -> tuple[int, int]:
    """The highest address of this thread's stack, and its size."""
    low, other = ctypes.c_size_t(), ctypes.c_size_t()
    if sys.platform == "win32":
        ctypes.WinDLL("kernel32").GetCurrentThreadStackLimits(*map(ctypes.byref, (low, other)))
        return other.value, other.value - low.value
    libc = ctypes.CDLL(None)
    libc.pthread_self.restype = ctypes.c_size_t
    thread = ctypes.c_size_t(libc.pthread_self())
    if sys.platform == "darwin":
        get_top, get_size = libc.pthread_get_stackaddr_np, libc.pthread_get_stacksize_np
        get_top.restype = get_size.restype = ctypes.c_size_t
        return get_top(thread), get_size(thread)
    attributes = (ctypes.c_int64 * 32)()  # larger than any pthread_attr_t
    if libc.pthread_getattr_np(thread, attributes):
        raise OSError("the stack's bounds are unknown")
    libc.pthread_attr_getstack(attributes, ctypes.byref(low), ctypes.byref(other))
    libc.pthread_attr_destroy(attributes)
    return low.value + other.value, other.value
