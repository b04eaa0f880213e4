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
from typing import Any

from clew.engine.data.workspace import Version, Workspace
from clew.engine.diving import Dive
from clew.engine.origins import package
from clew.engine.shielding import unshielded
from clew.problem import Problem, State, defines
from clew.search.checkpoints.canonical import digest
from clew.search.checkpoints.codec import Codec, NotData, dumps
from clew.search.checkpoints.parts import FORMAT, Parts

Fingerprint = dict[str, dict[str, str]]
FEWEST_DIVES, MOST_DIVES, DIVE_SECONDS = 2, 32, 0.02
DIVE_DEPTH = 200
STATES = "states"  # the part that matters only where states were saved
MERGE = "`merge`"  # the part that matters only where a count relied on that promise


def home_of(value: object) -> str:
    return package(type(unshielded(value)))


def is_ours(value: object) -> bool:
    return home_of(value) == "clew"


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


def rules_and_data(
    problem: Problem, codec: Codec, priced: bool, saved: Fingerprint | None = None
) -> Fingerprint:
    """In the format of the `saved` fingerprint, if there is one to compare with."""
    survey = survey_of(problem, codec, priced, old=saved is not None and FORMAT not in saved)
    if saved is None:
        survey.warn_if_unstable()
    return survey.parts


def survey_of(problem: Problem, codec: Codec, priced: bool, old: bool = False) -> Parts:
    problem = unshielded(problem)
    survey = Parts(problem, () if is_ours(problem) else cached_values(problem), priced, old)
    codec.classes |= {cls.__name__: cls for cls in survey.digester.classes}
    return survey


def cached_values(problem: Problem) -> Iterator[tuple[str, Any]]:
    """The value of each of a problem's cached properties, leaving the problem as it was."""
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


def behavior(
    problem: Problem, codec: Codec, dives: int = FEWEST_DIVES, priced: bool = False
) -> Fingerprint:
    """What a new search would meet, each dive from a new start."""
    with Workspace(problem, started=(None,)) as space:
        return behavior_in(space, codec, dives, priced, problem.start)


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
    version, filled = Version(space), set[str]()
    for number in range(MOST_DIVES):
        if number >= dives and time.perf_counter() > began + DIVE_SECONDS:
            break
        with version:
            state, before = start() if start else space.root(problem), space.recorder.snapshot()
            seen, end = dive(problem, state, codec, number, priced)
            filled |= space.changes.since(before).keys() if start else set()
        ends.append(end)
        found[f"path {number}"] = {"data": digest(seen if is_ours(problem) else seen + end)}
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
