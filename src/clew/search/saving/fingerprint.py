"""Tells whether a saved run belongs to a problem.

A fingerprint has named parts: fields, hooks, and what some fixed paths through the tree look like.
Only the parts that both sides have are compared, so a release may add or drop a field of its own.
"""

from __future__ import annotations

import functools
import inspect
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from types import ModuleType
from typing import Any

from clew.engine.data.workspace import Version, Workspace
from clew.engine.origins import package
from clew.engine.shielding import Shield
from clew.engine.task import describe
from clew.problem import Choice, Problem, State, defines
from clew.search.saving.codec import Codec, NotData, dumps
from clew.search.saving.digests import TOOLS, Digester, data_of, digest, entries

Fingerprint = dict[str, dict[str, str]]
FEWEST_DIVES, MOST_DIVES, DIVE_SECONDS = 2, 32, 0.02
DIVE_DEPTH = 200
MOST_PIECES = 50
PRICES = "cost", "bound"
CACHE = "cache "  # begins the name of a part
STATES = "states"  # the part that matters only where states were saved
MERGE = "`merge`"  # the part that matters only where a count relied on that promise


def home_of(value: object) -> str:
    return package(type(unshielded(value)))


def is_ours(value: object) -> bool:
    return home_of(value) == "clew"


def unshielded(value: Any) -> Any:
    return value.owner if isinstance(value, Shield) else value


def codec_for(problem: Problem) -> Codec:
    """One that knows the classes that are defined beside a problem."""
    codec = Codec()
    for base in reversed(type(unshielded(problem)).__mro__[:-1]):
        for scope in sys.modules.get(base.__module__), base:
            found = [
                item for item in getattr(scope, "__dict__", {}).values() if isinstance(item, type)
            ]
            codec.classes |= {cls.__name__: cls for cls in found}
    return codec


def rules_and_data(problem: Problem, codec: Codec, priced: bool) -> Fingerprint:
    """Unless it is `priced`, as for `best`, costs matter only if other hooks use them."""
    problem = unshielded(problem)
    digester = Digester(problem)
    parts: dict[str, Any] = {"class": type(problem).__name__}
    if not is_ours(problem):
        parts |= {f"`{name}`": member for name, member in digester.members(type(problem))}
        parts |= {f"value of `{name}`": value for name, value in cached_values(problem)}
    parts |= {f"`{name}`": value for name, value in named_fields(problem)}
    idle = {name: parts.pop(f"`{name}`") for name in PRICES if not priced and f"`{name}`" in parts}
    found: Fingerprint = {}
    while parts:
        found |= {name: digester(value) for name, value in parts.items()}
        parts = {f"`{name}`": idle.pop(name) for name in PRICES if name in digester.names & {*idle}}
        parts |= {name: cls for name, cls in digester.described.items() if name not in found}
        for name, variable in digester.variables.items():
            if name not in found:
                parts |= {name: variable} | {f"{name} at {k}": v for k, v in pieces(variable)}
    for cache in [*digester.caches.values()]:
        found |= cache_parts(cache, digester)
    codec.classes |= {cls.__name__: cls for cls in digester.classes}
    return found


def cache_parts(cache: Any, digester: Digester) -> Fingerprint:
    """What it has been asked differs from run to run, so the arguments are in the parts' names."""
    held = entries(cache)
    groups = [[entry] for entry in held] if len(held) <= MOST_PIECES else [held]
    parts = {}
    for group in groups:
        group.sort(key=lambda entry: digester.text(entry[0], follow=False))
        keys, results = zip(*group, strict=True)
        asked = next(iter(digester(keys).values()))[:12]
        parts[f"{CACHE}`{cache.__name__}` at {asked}"] = digester(results)
    return parts


def cached_values(problem: Problem) -> Iterator[tuple[str, Any]]:
    names = [
        name
        for name in dir(type(problem))
        if isinstance(inspect.getattr_static(type(problem), name), functools.cached_property)
    ]
    found = {}
    if names:
        with Workspace(problem, started=(None,)) as space, Version(space):
            for name in names:
                with suppress(Exception):  # one that needs a search under way
                    found[name] = getattr(problem, name)
    yield from found.items()


def pieces(variable: Any) -> list[tuple[str, Any]]:
    """The whole proves nothing if a counter is inside it, but the other pieces still do."""
    found = [*children(variable).items()]
    for name, piece in found:  # which grows
        if len(found) < 2 * MOST_PIECES:
            found += [(f"{name}.{key}", item) for key, item in children(piece).items()]
    return found


def children(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict | list | tuple) and len(value) > MOST_PIECES:
        return {}
    if isinstance(value, dict):
        return {} if {*map(type, value)} - {str, int} else value
    if isinstance(value, list | tuple):
        return {at: item for at, item in enumerate(value) if hasattr(item, "__dict__")}
    if inspect.isroutine(value) or isinstance(value, type | ModuleType | Enum):
        return {}
    held = data_of(value) if hasattr(value, "__dict__") and home_of(value) not in TOOLS else {}
    return held if len(held) <= MOST_PIECES else {}


def named_fields(value: object, levels: int = 2) -> Iterator[tuple[str, Any]]:
    for name, item in data_of(value).items():
        if levels and is_ours(item) and hasattr(item, "__dict__") and not isinstance(item, tuple):
            yield name, type(item).__name__
            yield from ((f"{name}.{more}", held) for more, held in named_fields(item, levels - 1))
        else:
            yield name, item


def behavior(
    problem: Problem, codec: Codec, dives: int = FEWEST_DIVES, priced: bool = False
) -> Fingerprint:
    """What a new search would meet, each dive from a new start."""
    with Workspace(problem, started=(None,)) as space:
        found = behavior_in(space, codec, dives, priced, problem.start)
        if isinstance(space.shown, Version):  # so that memos and counters show themselves
            space.main, space.scratch = space.shown, space.touched(space.original)
        return found


def behavior_in(
    space: Workspace,
    codec: Codec,
    dives: int = FEWEST_DIVES,
    priced: bool = False,
    start: Callable[[], State] | None = None,
) -> Fingerprint:
    """At least so many dives, and more while they are cheap."""
    problem, began, ends = space.problem, time.perf_counter(), []
    found: Fingerprint = {"class": {"data": digest(type(problem).__name__)}}
    version = Version(space)
    for number in range(MOST_DIVES):
        if number >= dives and time.perf_counter() > began + DIVE_SECONDS:
            break
        with version:
            seen, end = dive(
                problem, start() if start else space.root(problem), codec, number, priced
            )
        ends.append(end)
        found[f"path {number}"] = {"data": digest(seen if is_ours(problem) else seen + end)}
    found[STATES] = {"data": digest(dumps(ends[:FEWEST_DIVES]))}
    return found


def dive(problem: Problem, state: State, codec: Codec, seed: int, priced: bool) -> tuple[str, str]:
    """What is met on one path, which the order of choices does not affect, and its last state."""
    seen, steps = list[Any](), list[tuple[State, Choice]]()
    try:
        while not (solved := problem.is_solution(state)) and len(steps) < DIVE_DEPTH:
            offered = [each for each in list(problem.choices(state)) if problem.allows(state, each)]
            allowed = {dumps(codec.encode(choice)): choice for choice in offered}
            seen.append(names := sorted(allowed))
            if not names:
                break
            choice = allowed[names[int(digest(f"{seed} {len(steps)}"), 16) % len(names)]]
            seen.append(hex(problem.weight(state, choice)))
            steps.append((state, choice))
            state = problem.extend(state, choice)
        seen.append(bool(solved))
        end = ""
        with suppress(NotData, RecursionError):
            if solved and priced and defines(problem, "cost"):
                seen.append(codec.encode(problem.cost(state)))
            end = dumps(codec.encode(state))
        for parent, choice in reversed(steps):
            problem.retract(parent, choice)
    except Exception as error:
        error.add_note(f"clew: raised on the path {describe([choice for _, choice in steps])}")
        raise
    return dumps(seen), end


def dives_in(fingerprint: Fingerprint) -> int:
    return sum(name.startswith("path ") for name in fingerprint)


def difference(saved: Fingerprint, present: Fingerprint) -> str | None:
    """The name of the first part that differs."""
    for name, theirs in saved.items():
        ours = present.get(name, theirs)
        kind = next((kind for kind in ours if kind in theirs), None)
        if ours[kind] != theirs[kind] if kind else "data" in {*ours, *theirs}:
            return name
    return None
