"""Notes the files and environment variables that hooks read, wherever and whenever they run."""

import functools
import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from types import FrameType
from typing import Any

from clew.engine import origins
from clew.engine.origins import is_installed_file, is_users

Parts = dict[str, dict[str, str]]
FILE = "file "  # begins the name of a fingerprint's part
SETTING = "environment variable "  # likewise
NOT_DATA = ".py", ".pyc", ".nbi", ".nbc"
GO_BETWEENS = "os", "collections", "_collections_abc", "pathlib"  # packages
# These call the user's code only to report progress or to present a solution.
ONLOOKERS = "clew.search.run", "clew.engine.presenting", "clew.engine.walkers.python_side"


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
            if module == origins.__name__:  # which reads the records of libraries
                return False
            if users and module.startswith("clew."):
                return module not in ONLOOKERS
            users, frame = users or is_users(module, self.home), frame.f_back
        return False


watches: list[Watch] = []


@functools.cache
def listen() -> None:
    """Python cannot take such a hook away again, so it is added only once it is needed."""
    sys.addaudithook(hear)
    cls: Any = type(os.environ)  # Reading it raises no event.
    read = cls.__getitem__

    def overheard(environ: Any, name: Any) -> Any:
        if watches and isinstance(name, str | bytes):
            note(SETTING + os.fsdecode(name), sys._getframe(1), directly=True)
        return read(environ, name)

    cls.__getitem__ = overheard


def hear(event: str, arguments: tuple[Any, ...]) -> None:
    reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_CREAT)
    if (reads or event == "sqlite3.connect") and not isinstance(arguments[0], int):
        name = os.fsdecode(arguments[0])
        if watches and not name.startswith(("/proc/", "/sys/")):
            note(FILE + name, sys._getframe().f_back, directly=name.endswith(NOT_DATA))


def note(part: str, frame: FrameType | None, directly: bool) -> None:
    """With `directly`, what Python or a library reads for its own purposes is left out."""
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in GO_BETWEENS:
        frame = frame.f_back
    reader = frame and frame.f_globals.get("__name__")
    for watch in watches.copy():
        new = part not in watch.parts and watch.is_in_hook(frame)
        wanted = new and (not directly or is_users(reader, watch.home))
        if wanted and not is_installed_file(part.removeprefix(FILE)):
            watch.parts = watch.parts | file_parts([part])


def file_parts(names: Iterable[str]) -> Parts:
    """Those of the parts that are inputs, and are here. Hooks that miss a file will say so."""
    parts = {}
    for name in names:
        if name.startswith(FILE) and os.path.isfile(file := name.removeprefix(FILE)):
            with suppress(OSError), open(file, "rb") as stream:
                parts[name] = {"data": hashlib.file_digest(stream, "sha256").hexdigest()[:24]}
        elif name.startswith(SETTING):
            value = ascii(os.environ.get(name.removeprefix(SETTING)))
            parts[name] = {"data": hashlib.sha256(value.encode()).hexdigest()[:24]}
    return parts
