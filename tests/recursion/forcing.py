"""Runs a program twice, as Python and with its calls handed over at once, and compares the two.

A program marks its recursive functions with `@clew.fast`, which means something else in each run.
"""

import inspect
import io
import math
import sys
import textwrap
import threading
import traceback
from collections import deque
from contextlib import redirect_stdout
from difflib import unified_diff
from pprint import pformat
from types import FunctionType, ModuleType
from typing import NamedTuple
from unittest.mock import patch

import clew
from clew.engine.origins import CLEW
from clew.recursion.calls import Caller
from clew.recursion.gates import InPython
from clew.recursion.handover import Handover
from clew.recursion.sites import Settings, Site

MODULE = "homework"


class Way(NamedTuple):
    """Python runs `depth` levels. With `splits`, each call below them is cut into pieces."""

    depth: int = 0
    workers: int = 1
    splits: bool = False


SPLIT = Way(workers=3, splits=True)


def as_clews_own(method):
    """clew looks at the stack, where a frame of the tests would pass for the user's."""
    method.__code__ = method.__code__.replace(co_filename=f"{CLEW}forcing.py")
    return method


class Generous(Site):
    """Hands over every call, whatever that costs, until the compiler has refused many."""

    @as_clews_own
    def is_due(self):
        self.worthy_from = 0
        return self.translations < 40

    def allowance(self, has_memo=False):
        return math.inf

    def wants_race(self, compiled, overhead):
        return False


class Forced(Handover):
    def __init__(self, function, site, way):
        super().__init__(function, site)
        self.way = way

    @as_clews_own
    def decide(self, arguments, frames):
        self.caller = self.caller or Caller(self)
        if not self.caller.splitter.guess():
            if self.level < self.way.depth:
                return InPython()
            self.site.worthy_from = 0
            is_split = self.way.splits and self.level == self.way.depth
            self.caller.splitter.long_from = 0 if is_split else math.inf
        return super().decide(arguments, frames)


class Outcome(NamedTuple):
    """All that a run leaves to be seen."""

    error: tuple | None
    printed: list
    data: dict


def run(path, way=None):
    """Execute a file as a module, plainly if there is no `way`. Return the outcome and sites."""
    sites, handovers = {}, []

    def fast(marked):
        if way:
            function = inspect.unwrap(marked)
            if (code := function.__code__) not in sites:
                sites[code] = Generous(code, Settings(way.workers, False))
            handovers.append(Forced(function, sites[code], way))
            handovers[-1].arm()
        return marked

    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__, error, limit = str(path), None, sys.getrecursionlimit()
    code = compile(path.read_text(), str(path), "exec")
    with (
        patch.object(clew, "fast", fast),
        patch("clew.recursion.sources.is_users", str(path).__eq__),  # The tests are no part of it.
        patch("clew.recursion.splitting.PIECES", 2),  # so that small calls have large pieces
        patch("clew.recursion.guessing.SECONDS", 60),  # even on a busy machine
        patch("clew.recursion.handover.LOCK", threading.RLock()),  # which no sampler holds
        redirect_stdout(io.StringIO()) as out,
    ):
        try:
            exec(code, vars(module))
        except (Exception, SystemExit) as raised:
            error = raised
        finally:
            del sys.modules[MODULE]
        seen = {}
        data = {name: picture(one, seen) for name, one in vars(module).items() if name[:2] != "__"}
        outcome = Outcome(story(error, seen), out.getvalue().split("\n"), data)
        for value in [*vars(module).values()]:
            if inspect.isgenerator(value):
                value.close()
        data["the limit on recursion"] = sys.getrecursionlimit()
    for handover in handovers:
        handover.retire()
    sys.setrecursionlimit(limit)
    return outcome, [*sites.values()]


def story(error, seen):
    """An exception with its traceback, and those that led to it."""
    if error is None:
        return None
    entries = traceback.walk_tb(error.__traceback__)
    frames = [(frame.f_code.co_name, line) for frame, line in entries]
    before = story(error.__cause__, seen), story(error.__context__, seen)
    return type(error).__name__, picture(error.args, seen), frames, before


def picture(value, seen):
    """A value with its types and its aliases spelled out.

    Sets are sorted, since clew keeps their order only if the program may look: so programs print
    the sets whose order is to be compared.
    """
    name = type(value).__name__
    if value is None or isinstance(value, int | float | str | bytes | range):
        return f"{name} {value!r}"
    if isinstance(value, tuple):
        return name, [picture(item, seen) for item in value]
    if isinstance(value, frozenset):
        return name, sorted(repr(picture(item, seen)) for item in value)
    if id(value) in seen:
        return f"the same as number {seen[id(value)][0]}"
    seen[id(value)] = len(seen), value
    if isinstance(value, set):
        return name, picture(frozenset(value), seen)
    if isinstance(value, list | deque | bytearray | dict):
        items = value.items() if isinstance(value, dict) else value
        return name, [picture(item, seen) for item in items]
    if isinstance(value, FunctionType) and value.__module__ == MODULE:
        return name, picture((value.__defaults__, value.__kwdefaults__), seen)
    if isinstance(value, type) and value.__module__ == MODULE:
        return name, [(k, picture(v, seen)) for k, v in vars(value).items() if k[:2] != "__"]
    if type(value).__module__ == MODULE:
        slots = getattr(value, "__slots__", None)
        fields = {k: getattr(value, k, None) for k in slots} if slots else vars(value)
        return name, [(k, picture(v, seen)) for k, v in fields.items()]
    return name, value.cache_info().currsize if hasattr(value, "cache_info") else None


def difference(found, expected):
    lines = (pformat(one._asdict(), sort_dicts=False).split("\n") for one in (expected, found))
    return "\n".join([*unified_diff(*lines, "Python", "clew", lineterm="")][:40])


def compare(folder, source, ways):
    """Assert that a program does the same in each way as in Python.

    Return Python's outcome, and the sites of each way.
    """
    path = folder / f"{MODULE}.py"
    path.write_text(f"import clew\n{textwrap.dedent(source)}")
    outcomes, sites = {}, {}
    for way in None, *ways:
        outcomes[way], sites[way] = run(path, way)
        found, expected = outcomes[way], outcomes[None]
        assert found == expected, f"at {way}, in {path}:\n{difference(found, expected)}"
    return outcomes[None], [sites[way] for way in ways]


def has_compiled(sites):
    return any(site.calls for site in sites)
