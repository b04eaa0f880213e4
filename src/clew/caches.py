"""Looks inside the functions that `functools.cache` and `lru_cache` make."""

import functools
import gc
from collections.abc import Iterator
from typing import Any

LRU_CACHE: Any = type(functools.cache(len))


def table_of(cache: Any) -> dict[Any, Any]:
    """The dict inside an `lru_cache`, which shows it only to the collector."""
    held = gc.get_referents(cache)
    return [item for item in held if type(item) is dict and item is not vars(cache)][-1]


def limit_of(cache: Any) -> int | None:
    """The most entries that it keeps."""
    return cache.cache_parameters()["maxsize"]  # type: ignore[no-any-return]


def entries(cache: Any) -> list[tuple[Any, Any]]:
    """Its keys and results. In a cache with a limit, the one that was used last comes last."""
    held, table = gc.get_referents(cache), table_of(cache)
    if limit_of(cache) is None:
        return [*table.items()]
    keys, items = {*map(id, table)}, iter(held)  # Each key is followed by its result.
    return [(item, next(items)) for item in items if id(item) in keys]


def past_calls(cache: Any) -> Iterator[tuple[tuple[Any, ...], dict[str, Any], Any]]:
    """Each entry as its arguments, keywords and result."""
    typed = cache.cache_parameters()["typed"]
    return ((*call_for(key, typed), result) for key, result in entries(cache))


def call_for(key: Any, typed: bool = False) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The arguments and keywords that a key stands for.

    A key is one int or string, or the arguments, then a mark and each keyword's name and value,
    and then in a typed cache the types of all the values.
    """
    key = key if type(key) is tuple else (key,)
    marks = [at for at, item in enumerate(key) if type(item) is object]
    count = marks[0] if marks else len(key) // (1 + typed)
    names = (len(key) - count * (1 + typed)) // (2 + typed)
    pairs = key[count + 1 :][: 2 * names]
    return key[:count], dict(zip(pairs[::2], pairs[1::2], strict=True))
