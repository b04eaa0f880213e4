"""Tells the user's own code from that of Python, clew and libraries. In doubt, it is the user's."""

import os
import re
import sys
from functools import cache
from typing import Any

PYTHON = os.path.dirname(os.__file__) + os.sep
CLEW = os.path.dirname(os.path.dirname(__file__)) + os.sep
BUILT_IN = CLEW, PYTHON + "lib-dynload" + os.sep, os.path.join(sys.base_prefix, "DLLs", "")
SITE = r"(.*[/\\](?:[Pp]y[^/\\]*|[Ll]ib)[/\\](?:site|dist)-packages)[/\\]([^/\\.]+)"


def package(thing: Any) -> str:
    return (getattr(thing, "__module__", None) or "").partition(".")[0]


def is_users(module: str | None, home: str) -> bool:
    """Whether a module is no part of Python, clew or a library, or is in the package `home`."""
    if not module or module == "__main__" or module.partition(".")[0] == home != "clew":
        return True
    if place := place_of(module):
        return not is_installed_file(place)
    return module.partition(".")[0] not in sys.stdlib_module_names


def place_of(module: str) -> str:
    about = getattr(sys.modules.get(module), "__dict__", {})
    return about.get("__file__") or next(iter(about.get("__path__", ())), "")


def is_installed_file(file: str) -> bool:
    if file.startswith(BUILT_IN):
        return True
    top = file.removeprefix(PYTHON).partition(os.sep)[0].partition(".")[0]
    standard = file.startswith(PYTHON) and top in sys.stdlib_module_names
    return standard or bool(library_of(file))


def library_of(file: str) -> str:
    """The name and version of the library that a file belongs to, or "" if there is none."""
    if found := "-packages" in file and re.match(SITE, file):
        return record_of(*found.groups())[0]
    for folder in sys.path:  # Elsewhere, as after `pip --target`, it must be just as installed.
        if folder and file.startswith(f"{folder}{os.sep}"):
            inside = file[len(str(folder)) + 1 :].replace(os.sep, "/")
            library, files = record_of(folder, re.split("[/.]", inside)[0])
            if library and is_intact(file, inside, files):
                return library
    return ""


@cache
def record_of(folder: str, top: str) -> tuple[str, str]:
    """The library that an installer says a package is from, and the list of that one's files."""
    try:
        records = [n for n in sorted(os.listdir(folder)) if n.endswith((".dist-info", ".egg-info"))]
    except OSError:
        records = []
    for record in sorted(records, key=lambda name: top.lower() not in name.lower()):
        files = read(folder, record, "RECORD") or read(folder, record, "top_level.txt")
        if re.search(rf"^{re.escape(top)}\b", files or record, re.MULTILINE):
            # What was installed from a working copy changes without a new version.
            local = re.search('"(dir|vcs)_info"', read(folder, record, "direct_url.json"))
            built = re.search(r"\.(so|pyd),", files) or "conda" in read(folder, record, "INSTALLER")
            if built or not local:
                return " ".join(record.rpartition(".")[0].split("-")[:2]), files
    return "", ""


@cache
def is_intact(file: str, name: str, files: str) -> bool:
    """Whether a file still has the hash that its installer recorded."""
    import base64
    import hashlib

    try:
        with open(file, "rb") as stream:
            digest = base64.urlsafe_b64encode(hashlib.file_digest(stream, "sha256").digest())
    except OSError:
        return False
    return f"{name},sha256={digest.decode().rstrip('=')}," in files


def read(*path: str) -> str:
    try:
        with open(os.path.join(*path), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
