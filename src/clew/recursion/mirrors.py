"""Lists and dicts that stand for objects whose contents compiled code cannot reach."""

from __future__ import annotations

from _random import Random
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

from clew.bytecode import is_generator
from clew.caches import call_for, entries
from clew.compiler.values import Refusal, describe
from clew.recursion.gates import LOCK
from clew.recursion.stubs import can_stub, stub_for, unstubbed


class Mirror(NamedTuple):
    """The `parts` get what `read` gives before a call, and `write` takes them after it."""

    parts: list[Any]
    read: Callable[[], list[Any]]
    write: Callable[..., None]

    def refresh(self, may_change: bool) -> None:
        """Steady parts keep their very items, since a `Snapshot` compares those."""
        for part, now in zip(self.parts, self.read(), strict=True):
            if may_change or part != now:
                part.clear()
                (part.update if type(part) is dict else part.extend)(now)


def of_array(array: Any, cells: list[Any]) -> Mirror:
    def write(cells: list[Any]) -> None:
        array.flat[:] = cells

    return Mirror([cells], lambda: [array.ravel().tolist()], write)


def of_generator(generator: Random) -> Mirror:
    """Its state, for `library.twister`."""

    def read() -> list[Any]:
        return [[*Random.getstate(generator)]]

    return Mirror(read(), read, lambda state: Random.setstate(generator, (*state,)))


def of_bounded_cache(cache: Any) -> Mirror:
    """A dict and a ring, for `library.memos.recently_used`.

    Only a call can add to such a cache. So each entry is called for, from the oldest, while the
    function has code that just gives the result.
    """
    function, results = cache.__wrapped__, list[Any]()
    code = unstubbed(function.__code__) if type(function) is FunctionType else None
    if not code or is_generator(code) or not can_stub(code):
        raise Refusal(f"calls {describe(cache)}, whose cache has a limit (use `functools.cache`)")
    stub = stub_for(code, lambda arguments: results.pop())

    def read() -> list[Any]:
        table = dict(entries(cache))
        places = [*range(len(table) + 1)]
        return [table, places[-1:] + places[:-1], [*places[1:], 0]]

    def write(table: dict[Any, Any], older: list[int], newer: list[int]) -> None:
        items, at = [*table.items()], 0
        with LOCK:  # or the sampler might replace the code too
            own = function.__code__
            try:
                function.__code__ = stub
                cache.cache_clear()
                while at := newer[at]:
                    key, result = items[at - 1]
                    results.append(result)
                    args, keywords = call_for(key)
                    cache(*args, **keywords)
            finally:
                function.__code__ = own

    return Mirror(read(), read, write)
