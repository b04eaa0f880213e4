"""Keeps bytes from one run to the next.

An entry's name is a hash of all that went into it, so no entry can be stale.
"""

import functools
import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_ENTRIES = 2000
WRITING = threading.Lock()  # held while the cache has a draft in it


def entry(ingredients: list[Any]) -> Path | None:
    """The file that holds, or will hold, what is made of these."""
    key = hashlib.sha256(repr(ingredients).encode()).hexdigest()
    if chosen := os.environ.get("CLEW_CACHE_DIR"):
        return Path(chosen, f"{key}.clew")
    import platformdirs

    with suppress(RuntimeError):  # a user with no home, who may also get a literal ~/.cache
        if (folder := Path(platformdirs.user_cache_dir("clew"))).is_absolute():
            return folder / f"{key}.clew"
    return None


def recall(ingredients: list[Any]) -> bytes | None:
    """What is stored for these, if it is there and whole."""
    if path := entry(ingredients):
        with suppress(OSError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                with suppress(OSError):
                    os.utime(path)
                return stored[32:]
    return None


def remember(ingredients: list[Any], data: bytes) -> None:
    """Store some bytes. A folder that cannot be used costs only time."""
    if path := entry(ingredients):
        with suppress(OSError):
            store(path, hashlib.sha256(data).digest() + data)
            entries = list(path.parent.glob("*.clew"))
            if len(entries) > MAX_ENTRIES:
                for old in sorted(entries, key=os.path.getmtime)[: MAX_ENTRIES // 2]:
                    old.unlink()


def cached(ingredients: list[Any], make: Callable[[], bytes]) -> bytes:
    """What `make` gives, from disk if it is there."""
    if (data := recall(ingredients)) is None:
        remember(ingredients, data := make())
    return data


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
