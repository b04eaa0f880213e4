"""Tells whether a saved run belongs to a problem.

A fingerprint has named parts: fields, hooks, and what some fixed paths through the tree look like.
Only the parts that both sides have are compared, so a release may add or drop a field of its own.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from clew.engine.data.references import is_cached
from clew.engine.data.workspace import Version, Workspace
from clew.engine.diving import Dive
from clew.engine.origins import package
from clew.engine.shielding import unshielded
from clew.engine.variants import stopping
from clew.problem import Problem, State, core, defines
from clew.search.checkpoints import format1
from clew.search.checkpoints.canonical import digest
from clew.search.checkpoints.codec import Codec, NotData, dumps
from clew.search.checkpoints.digests import Digester
from clew.search.checkpoints.parts import FORMAT, Parts
from clew.search.checkpoints.versions import is_versioned

Fingerprint = dict[str, dict[str, str]]
FEWEST_DIVES, MOST_DIVES, DIVE_SECONDS = 2, 32, 0.02
DIVE_DEPTH = 200
STATES = "states"  # the part that matters only where states were saved
MERGE = "`merge`"  # the part that matters only where a count relied on that promise


def home_of(value: Problem) -> str:
    return package(type(unshielded(core(value))))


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


def of_formulation(
    asked: Problem, problem: Problem, codec: Codec, priced: bool, saved: Fingerprint | None
) -> Fingerprint:
    """That of the problem which is searched for the one asked, in the format of a `saved` one.

    A version speaks for a problem's formulations too, so their code and states may improve.
    """
    old = saved is not None and FORMAT not in saved
    has_version = format1.was_versioned if old else is_versioned
    codec.learning, found = True, {}
    codec.classes |= codec_for(problem).classes
    if not (problem is asked or has_version(asked)):
        found = (parts := parts_of(problem, codec, priced, old)).parts
        if saved is None:
            parts.warn_if_unstable()
    dives = max(dives_in(saved or {}), FEWEST_DIVES)
    with_states = not (has_version(asked) or has_version(problem))
    found |= behavior(problem, codec, dives, priced, with_states)
    codec.learning = False
    return found | {
        FORMAT: {"data": "2"},
        MERGE: {"data": "promised" if problem.merge else "unknown"},
    }


def parts_of(
    problem: Problem, codec: Codec, priced: bool, old: bool = False, key: object = None
) -> Parts:
    """The digests of its rules and data. With `old`, those of format 1."""
    problem = unshielded(problem)
    parts = Parts(
        (format1.OldDigester if old else Digester)(problem), cached_values(problem), priced, key
    )
    codec.classes |= {cls.__name__: cls for cls in parts.digester.classes}
    return parts


def cached_values(problem: Problem) -> Iterator[tuple[str, Any]]:
    """The value of each of a problem's cached properties, leaving the problem as it was."""
    names = [name for name in dir(type(problem)) if is_cached(type(problem), name)]
    found = {}
    if names:
        with Workspace(problem, started=(None,)) as space, Version(space):
            for name in names:
                with suppress(Exception):  # one that needs a search under way
                    found[name] = getattr(problem, name)
    yield from found.items()


def behavior(
    problem: Problem,
    codec: Codec,
    dives: int = FEWEST_DIVES,
    priced: bool = False,
    with_states: bool = True,
) -> Fingerprint:
    """What a new search would meet, each dive from a new start."""
    with Workspace(problem := stopping(problem), started=(None,)) as space:
        return behavior_in(space, codec, dives, priced, with_states, problem.start)


def behavior_in(
    space: Workspace,
    codec: Codec,
    dives: int = FEWEST_DIVES,
    priced: bool = False,
    with_states: bool = True,
    start: Callable[[], State] | None = None,
) -> Fingerprint:
    """At least so many dives, and more while they are cheap."""
    problem, began, ends = space.problem, time.perf_counter(), []
    found: Fingerprint = {"class": {"data": digest(type(problem).__name__)}}
    version, filled = Version(space), set[str]()
    for number in range(MOST_DIVES):
        if number >= dives and time.perf_counter() > began + DIVE_SECONDS:
            break
        with version:
            state, before = start() if start else space.root(problem), space.recorder.snapshot()
            seen, end = dive(problem, state, codec, number, priced)
            filled |= space.changes.since(before).keys() if start else set()
        ends.append(end)
        found[f"path {number}"] = {"data": digest(seen + end * with_states)}
    if start:  # The caller gets the shared memos and counters, which thus show what they are.
        space.main = version
        space.scratch |= filled
    found[STATES] = {"data": digest(dumps(ends[:FEWEST_DIVES]))}
    return found


def dive(problem: Problem, state: State, codec: Codec, seed: int, priced: bool) -> tuple[str, str]:
    """What is met on one path, which the order of choices does not affect, and its last state."""
    seen, end = list[Any](), ""
    with Dive(problem, state) as walk:
        while len(walk.path) < DIVE_DEPTH:
            allowed = {dumps(codec.encode(choice)): choice for choice in walk.allowed()}
            if walk.solved:
                break
            seen.append(names := sorted(allowed))
            if not names:
                break
            choice = allowed[names[int(digest(f"{seed} {len(walk.path)}"), 16) % len(names)]]
            seen.append(hex(problem.weight(walk.state, choice)))
            walk.take(choice, len(names))
        else:
            walk.solved = bool(problem.is_solution(walk.state))
        seen.append(walk.solved)
        with suppress(NotData, RecursionError):
            if walk.solved and priced and defines(problem, "cost"):
                seen.append(codec.encode(problem.cost(walk.state)))
            end = dumps(codec.encode(walk.state))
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
