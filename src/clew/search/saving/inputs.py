"""Notes the files that hooks read for themselves, wherever and whenever they run."""

import functools
import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from types import FrameType
from typing import Any

from clew.engine.origins import is_installed_file, is_users

Parts = dict[str, dict[str, str]]
FILE = "file "  # begins the name of a fingerprint's part
NOT_DATA = ".py", ".pyc", ".nbi", ".nbc"
ONLOOKERS = "clew.search.progress", "clew.engine.presenting"  # call no hook that shapes the tree


class Watch:
    """Collects `parts` until it is closed. `home` is the package of the problem's class."""

    def __init__(self, home: str) -> None:
        self.home = home
        self.parts: Parts = {}
        listen()
        watches.append(self)

    def close(self) -> None:
        watches.remove(self)

    def is_in_hook(self, frame: FrameType | None) -> bool:
        """Whether the frame is inside the user's code, and that inside a search."""
        users = False
        while frame and (module := str(frame.f_globals.get("__name__"))) != __name__:
            if users and module.startswith("clew."):
                return module not in ONLOOKERS
            users, frame = users or is_users(module, self.home), frame.f_back
        return False


watches: list[Watch] = []


@functools.cache
def listen() -> None:
    """Python cannot take such a hook away again, so it is added only once it is needed."""
    sys.addaudithook(hear)


def hear(event: str, arguments: tuple[Any, ...]) -> None:
    reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_CREAT)
    if (reads or event == "sqlite3.connect") and not isinstance(arguments[0], int):
        name = os.fsdecode(arguments[0])
        for watch in watches.copy():
            new = FILE + name not in watch.parts and is_data(name)
            if new and watch.is_in_hook(sys._getframe().f_back):
                watch.parts = watch.parts | file_parts([FILE + name])


def is_data(name: str) -> bool:
    system = name.startswith(("/proc/", "/sys/")) or is_installed_file(name)
    return not (system or name.endswith(NOT_DATA))


def file_parts(names: Iterable[str]) -> Parts:
    """Those of the parts that are files, and are here. Hooks that miss one will say so."""
    parts = {}
    for name in names:
        if name.startswith(FILE) and os.path.isfile(file := name.removeprefix(FILE)):
            with suppress(OSError), open(file, "rb") as stream:
                parts[name] = {"data": hashlib.file_digest(stream, "sha256").hexdigest()[:24]}
    return parts
