"""Keeps clew's own frames from counting toward Python's limit on recursion."""

import sys
import threading
from sys import getrecursionlimit, setrecursionlimit

from clew.recursion.originals import ORIGINALS

__builtins__ = ORIGINALS

LARGEST = (1 << 31) - 1
LOCK = threading.RLock()
added = 0  # to the program's limit


def frames_left() -> int:
    """How much deeper Python lets calls go. Only this error tells the depth."""
    try:
        setrecursionlimit(1)
    except RecursionError as error:
        depth = int(str(error).split("depth ")[1].split(":")[0])
    return getrecursionlimit() - depth


def deepen(frames: int) -> None:
    global added
    with LOCK:
        added += frames
        setrecursionlimit(min(getrecursionlimit() + frames, LARGEST))


def hide_added_frames() -> None:
    """Have `sys` speak of the program's own limit from now on."""

    def set_limit(limit: int, /) -> None:
        setrecursionlimit(min(limit + added, LARGEST) if 0 < limit <= LARGEST else limit)

    sys.getrecursionlimit = lambda: getrecursionlimit() - added
    sys.setrecursionlimit = set_limit
