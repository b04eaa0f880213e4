"""How much memory this process may still use."""

import ctypes
import mmap
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from clew.engine.task import LimitReached

# For each version of cgroups: its folder, the files of the limit and the use, and how the lines
# of memory.stat begin that cover the whole subtree.
CGROUP_1 = "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"
CGROUP_2 = "sys/fs/cgroup", "memory.max", "memory.current", ""
BROWSER_BYTES = 1 << 30
M_ARENA_MAX = -8  # for mallopt


def available() -> int:
    """The bytes that the machine, the process's own limits and its cgroups all leave."""
    if sys.platform == "emscripten":
        return BROWSER_BYTES
    import psutil

    free = int(psutil.virtual_memory().available)
    return max(0, min([free, *left_by_ulimit(), *left_by_cgroups(Path("/"))]))


def in_use() -> int:
    """The bytes that this process holds, or 0 where it cannot tell."""
    if sys.platform == "emscripten":
        return 0
    import psutil

    return int(psutil.Process().memory_info().rss)


def left_by_ulimit() -> Iterator[int]:
    """The bytes left under each `ulimit` on memory that is set."""
    if sys.platform != "win32":
        import resource

        import psutil

        used = psutil.Process().memory_info()
        for kind, field in (resource.RLIMIT_AS, "vms"), (resource.RLIMIT_DATA, "data"):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit - getattr(used, field, used.rss)


def left_by_cgroups(root: Path) -> Iterator[int]:
    """The bytes left under the limit of each control group that holds this process."""
    try:
        lines = (root / "proc/self/cgroup").read_text(errors="surrogateescape").splitlines()
    except OSError:
        return
    for _, controllers, path in (line.split(":", 2) for line in lines):
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, limit, usage, prefix = CGROUP_1 if controllers else CGROUP_2
        own = PurePosixPath(path.lstrip("/"))
        for group in own, *own.parents:  # In a container, only the last may be there.
            folder = root / mount / group
            with suppress(OSError, ValueError):  # No limit is written "max".
                left = int((folder / limit).read_text()) - int((folder / usage).read_text())
                yield left + cached_files(folder, prefix)


def cached_files(cgroup: Path, prefix: str) -> int:
    """Bytes that count as used, but that the system gives up on demand."""
    with suppress(OSError):
        stat = dict(map(str.split, (cgroup / "memory.stat").read_text().splitlines()))
        return sum(int(stat.get(f"{prefix}{age}_file", 0)) for age in ("active", "inactive"))
    return 0


def share_heaps() -> None:
    """Under `ulimit -v`, keep glibc from setting aside 64 MB of addresses for each new thread."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            with suppress(AttributeError):
                ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def mapped(size: int) -> mmap.mmap:
    """Zeroed bytes, which take up memory only once they are touched."""
    private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    try:
        return mmap.mmap(-1, size, **private)
    except (OSError, OverflowError):
        raise LimitReached("max_memory") from None


def require(size: int) -> None:
    """Stop the search unless so many more bytes can be mapped. For use ahead of code that would
    end the process if it ran out."""
    mapped(size).close()
