"""Calls of functions under `functools.cache` and `lru_cache`.

Such a function compiles only where its cache makes no difference to what it returns:

- it changes nothing, and nothing that it reads changes while the cache lives;
- arguments that are equal are alike, as 1, 1.0 and True are not;
- nothing changes a result, which later calls would share;
- what the cache already holds is what the function returns now.

Compiled code may then remember what it likes. It keeps a memo unless the function has no loop.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from clew.bytecode import is_async, is_generator, parameter_names
from clew.caches import LRU_CACHE, past_calls
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.effects import cells_behind, roots, watching
from clew.compiler.frontend.flow import same
from clew.compiler.frontend.frames import closure_of, parameters
from clew.compiler.frontend.recursion import enter
from clew.compiler.frontend.registry import handles, primitive
from clew.compiler.ir import Line
from clew.compiler.library import memos
from clew.compiler.shapes import (
    Fixed,
    Region,
    RowShape,
    Shape,
    is_maybe,
    is_mutable,
    parts,
    regions,
)
from clew.compiler.values import (
    UNBOUND,
    Closure,
    Kind,
    Method,
    Ref,
    Refusal,
    Row,
    Symbolic,
    Unreachable,
    Value,
    Word,
    as_row,
    describe,
    equals_only_itself,
    is_atom,
    make_tuple,
)
from clew.results import NotCompilable


@dataclass(eq=False)
class Cache:
    """What all passes have learned of one cached function. `wrapper` is None if a hook made it."""

    name: str
    line: Line  # of a call
    slot: int
    wrapper: Any
    key: Shape = None  # of all its arguments, as a tuple
    checked: Shape = None  # the key for which its entries were found right
    has_memo: bool = False
    is_recursive: bool = False
    results: set[Region] = field(default_factory=set)
    inner_writes: set[tuple[int, int]] = field(default_factory=set)  # places in `Ledger.writes`


@dataclass
class Ledger:
    """Every cache, and the writes of every function that has been translated."""

    caches: dict[Hashable, Cache] = field(default_factory=dict)
    writes: list[list[Region]] = field(default_factory=list)

    def number(self, b: Builder) -> int:
        if not self.writes or self.writes[-1] is not b.writes:
            self.writes.append(b.writes)
        return len(self.writes) - 1


class Local(Symbolic):
    """A cache that a hook makes, and so one that lives no longer than the hook runs."""

    def __init__(self, b: Builder, function: Closure) -> None:
        self.site, self.loops, self.first_write = b.site, b.loops, len(b.writes)
        self.memo = b.call(dict)
        self.values = {c: b.env[c] for c in cells_behind(b, function) if b.env[c] is not UNBOUND}
        self.reads: set[Region] = set()


def ledger_of(b: Builder) -> Ledger:
    return b.types.memo(LRU_CACHE, "ledger", Ledger)  # type: ignore[no-any-return]


@handles(functools.cache)
def make_cache(b: Builder, function: Value, /) -> Method:
    closure = closure_of(function) if type(function) is FunctionType else function
    if not isinstance(closure, Closure):
        raise Refusal(f"caches {describe(function)}")
    b.local_caches.append(local := Local(b, closure))
    return Method(Method(call_through, local), closure)


@handles(functools.lru_cache)
def make_lru_cache(b: Builder, maxsize: Value = 128, typed: bool = False) -> Value:
    if maxsize is None or type(maxsize) is int:
        return functools.cache
    return make_cache(b, maxsize)


def call_cached(b: Builder, wrapper: Any, /, *args: Value, **keywords: Value) -> Value:
    """A call of a cached function that was there before the search."""
    if type(wrapper.__wrapped__) is not FunctionType:
        raise Refusal(f"calls a cache of {describe(wrapper.__wrapped__)}")
    return call_through(b, wrapper, closure_of(wrapper.__wrapped__), *args, **keywords)


@primitive
def call_through(
    b: Builder, owner: Any, function: Closure, /, *args: Value, **keywords: Value
) -> Value:
    """A call through a cache, whose owner is a wrapper or a `Local`."""
    code, local = function.code, owner if isinstance(owner, Local) else None
    if is_generator(code) or is_async(code):
        raise Refusal(f"caches {code.co_name}, which is a generator")
    ledger, variables = ledger_of(b), parameters(b, function, args, keywords)
    new = Cache(code.co_name, b.line, len(ledger.caches), None if local else owner)
    cache = ledger.caches.setdefault(local.site if local else owner, new)
    key = key_of(b, cache, [variables[name] for name in parameter_names(code)])
    if any(call.is_of(function) for call in b.callers) and not cache.is_recursive:
        cache.is_recursive = True
        b.types.learn(vars(cache), "has_memo", True)

    def compute() -> Value:
        loops = b.loops_written
        result = purely(b, cache, local, function, lambda: enter(b, function, variables, None))
        if b.loops_written > loops:
            b.types.learn(vars(cache), "has_memo", True)
        return result

    if local:
        require_steady(b, cache, local, function)
    if not cache.has_memo:
        return compute()
    memo = local.memo if local else lasting_memo(b, cache)
    return b.call(memos.remembered, memo, key, Method(perform, compute))


@primitive
def perform(b: Builder, action: Callable[[], Value]) -> Value:
    return action()


def lasting_memo(b: Builder, cache: Cache) -> Value:
    if cache.slot >= memos.SLOTS:
        raise Refusal("calls too many cached functions")
    writes, region = len(b.writes), b.types.region(cache, dict)
    memo = b.call(memos.lasting_memo, cache.slot, region, not b.routines)
    del b.writes[writes:]  # which the user's code cannot see
    return memo


# The four conditions


def key_of(b: Builder, cache: Cache, values: list[Value]) -> Value:
    """The arguments that vary, as one value. Refuse any that could be equal and yet differ."""
    shape = b.types.unify(cache.key, b.types.shape(Row(tuple(values))), cache)
    b.types.learn(vars(cache), "key", shape, cache.key is not None)
    for part in parts(shape):
        if not is_strict_key(part):
            raise Refusal(
                f"calls {cache.name}, which has a cache, with other than ints, bools, strings and "
                "tuples that each keep their type"
            )
        if isinstance(part, Region) and part.type is frozenset:
            b.types.mark(part, "allocated")  # Equal sets may differ in their order.
    assert isinstance(shape, RowShape)
    varying = [v for v, s in zip(values, shape.items, strict=True) if not isinstance(s, Fixed)]
    return varying[0] if len(varying) == 1 else make_tuple(varying or [0])


def is_strict_key(part: Shape) -> bool:
    """Whether its values can be hashed, and are equal only if they are alike."""
    if isinstance(part, Kind):
        return Kind.WHOLE not in part and not part & (Kind.REAL | Kind.NUMPY | Kind.CUSTOM)
    if isinstance(part, Fixed):
        return isinstance(part.value, Hashable) and equals_only_itself(part.value)
    return not is_mutable(part)


def purely(
    b: Builder, cache: Cache, local: Local | None, function: Closure, body: Callable[[], Value]
) -> Value:
    """Translate a function's body. Refuse it if it has effects, or reads what changes."""
    cells, first = {cell: b.env[cell] for cell in cells_behind(b, function)}, len(b.writes)
    around = regions_behind(b, [function.defaults, *cells.values()])
    result = UNBOUND
    with watching(b) as effects, suppress(Unreachable):
        result = body()
    assigned = result is not UNBOUND and not all(same(b.env[c], v) for c, v in cells.items())
    if assigned or any(region.lasting or region in roots(around) for region in effects.written):
        raise Refusal(f"calls {cache.name}, which has a cache and yet changes data")
    if local:
        local.reads |= {r for r in effects.measured if r.lasting or r in roots(around)}
    elif any(region.lasting and region.written for region in effects.measured):
        raise Refusal(f"calls {cache.name}, which has a cache and yet reads data that changes")
    number = ledger_of(b).number(b)
    cache.inner_writes |= {(number, at) for at in range(first, len(b.writes))}
    if result is UNBOUND:
        raise Unreachable
    cache.results |= regions(b.types.shape(result))
    return result


def regions_behind(b: Builder, values: list[Value]) -> set[Region]:
    """The containers that some variables lead to."""
    found: set[Region] = set()
    for value in values:
        if isinstance(value, Ref):
            found |= regions(value.region)
        elif isinstance(value, Symbolic) and not isinstance(value, Local):
            inside = [part for part in vars(value).values() if isinstance(part, Symbolic)]
            groups = [part for part in vars(value).values() if type(part) in (tuple, list)]
            found |= regions_behind(b, inside + [part for group in groups for part in group])
    return found


def require_steady(b: Builder, cache: Cache, local: Local, function: Closure) -> None:
    """Refuse a call if a variable that the function reads may have changed since the last."""
    for cell in cells_behind(b, function):
        value = b.env[cell]
        if value is not UNBOUND:
            if b.loops == local.loops or not isinstance(value, Word | Ref | Row):
                local.values.setdefault(cell, value)
            if not same(value, local.values.get(cell, UNBOUND)):
                raise Refusal(f"calls {cache.name}, which has a cache, after a variable changed")


def audit_caches(b: Builder) -> None:
    """Refuse what shows only once a whole function has been translated."""
    ledger = ledger_of(b)
    ledger.number(b)
    for cache in () if b.types.changed else ledger.caches.values():
        for reason in flaws(b, ledger, cache):
            raise NotCompilable(f"{cache.line} calls {cache.name}, which has a cache, {reason}")


def flaws(b: Builder, ledger: Ledger, cache: Cache) -> Iterator[str]:
    for local in b.local_caches:
        stale = roots(local.reads) & roots(b.writes[local.first_write :])
        if stale and ledger.caches.get(local.site) is cache:
            yield "and data that it reads changes"
    results = set().union(*map(regions, cache.results))
    for number, writes in enumerate(ledger.writes):
        for at, region in enumerate(writes):
            is_its_own = (number, at) in cache.inner_writes and not cache.is_recursive
            if region.find() in results and not is_its_own:
                yield f"and a {region} that it returns may be changed (return a tuple)"
    if cache.wrapper and cache.checked is not cache.key:
        if not all(is_right(cache, *call) for call in past_calls(cache.wrapper)):
            yield "with entries that these calls would not make (use cache_clear() first)"
        cache.checked = cache.key


def is_right(cache: Cache, args: tuple[Any, ...], keywords: dict[str, Any], result: Any) -> bool:
    """Whether an entry is of no use to compiled calls, or else is what they would compute."""
    assert isinstance(cache.key, RowShape)
    function = cache.wrapper.__wrapped__
    names = function.__code__.co_varnames
    shapes = dict(zip(names, cache.key.items, strict=False))
    given = dict(zip(names[: function.__code__.co_argcount], args, strict=False)) | keywords
    if function.__code__.co_flags & inspect.CO_VARARGS:
        given[[*shapes][-1]] = args[function.__code__.co_argcount :]
    pairs = [(value, shapes.get(name)) for name, value in given.items()]
    if any(isinstance(s, Fixed) and v is not s.value and equals_only_itself(v) for v, s in pairs):
        return True
    with suppress(Exception):
        if all(is_alike(value, shape) for value, shape in pairs):
            fresh = function(*args, **keywords)
            return fresh is result or (fresh == result and repr(fresh) == repr(result))
    return False


def is_alike(value: Any, shape: Shape) -> bool:
    """Whether a value has the same types as any of a shape that it equals."""
    if is_maybe(shape):
        return is_alike(value, shape.items[1])  # type: ignore[union-attr]
    if type(value) in (int, bool):
        other = Kind.BOOL if type(value) is int else Kind.INT
        return not (isinstance(shape, Kind) and other in shape)
    if is_atom(value) or equals_only_itself(value):
        return True
    row = as_row(value)
    if isinstance(shape, Region):
        item, is_same = shape.find().item, type(value) is shape.type
        return is_same and all(is_alike(one, item) for one in value)
    if row and isinstance(shape, RowShape):
        return row.cls is shape.cls and all(map(is_alike, row.items, shape.items))
    return row is not None
