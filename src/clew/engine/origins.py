"""Tells the user's own code from that of Python, clew and libraries."""

import os
import sys
from typing import Any


def package(thing: Any) -> str:
    return (getattr(thing, "__module__", None) or "").partition(".")[0]


def is_installed_file(file: str) -> bool:
    folders = os.path.dirname(os.__file__), os.path.dirname(sys.modules["clew"].__file__ or "")
    return file.startswith(tuple(f + os.sep for f in folders)) or "-packages" + os.sep in file


def is_users(module: str | None, home: str) -> bool:
    """Whether a module is no part of Python, clew or a library, or is in the package `home`."""
    if not module or module == "__main__" or module.partition(".")[0] == home != "clew":
        return True
    about = getattr(sys.modules.get(module), "__dict__", {})
    if place := about.get("__file__") or next(iter(about.get("__path__", ())), ""):
        return not is_installed_file(place)
    return module.partition(".")[0] not in sys.stdlib_module_names
