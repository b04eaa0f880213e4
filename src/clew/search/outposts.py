"""What runs on a Dask worker: it keeps a walker for each thread, for the last few searches."""

from __future__ import annotations

import sys
import threading
import traceback
from typing import TYPE_CHECKING, NamedTuple

from clew.engine.data.workspace import Workspace
from clew.engine.interpreted import Interpreter
from clew.engine.task import Mismatch, Outcome, Walker
from clew.problem import Problem, State, trusted
from clew.results import InputError
from clew.search.packing import Reader, unpack, write
from clew.search.saving import fingerprint
from clew.search.saving.checkpoint import release
from clew.search.saving.codec import Codec
from clew.search.saving.inputs import Watch
from clew.search.staffing import walker_for

if TYPE_CHECKING:
    from clew.engine.build import Build

KEPT = 4  # searches
VERSIONS = "Python {}.{} and clew {}".format(*sys.version_info[:2], release())


class Brief(NamedTuple):
    problem: Problem  # perhaps in a wrapper for the verb
    plain: Problem
    started: tuple[State, ...]  # so that `start` is not called again
    behavior: fingerprint.Fingerprint
    build: dict[str, bool] | None  # the options of its `Build`, if it compiles
    watched: bool  # whether a checkpoint must hear of the files that hooks read


class Outpost:
    def __init__(self, pickled: bytes) -> None:
        self.pickled, self.lock = pickled, threading.Lock()
        self.walkers: dict[int, Walker] = {}
        self.space: Workspace | None = None  # in which the threads take turns at Python
        self.build: Build | None = None
        self.watch: Watch | None = None
        self.classes: list[type] = []

    def walker(self) -> Walker:
        thread = threading.get_ident()
        with self.lock:
            if thread not in self.walkers:
                self.walkers[thread] = self.hire()
        return self.walkers[thread]

    def open(self) -> Workspace:
        self.brief, self.classes = unpack(self.pickled)
        brief, expected = self.brief, self.brief.behavior
        if brief.watched and not self.watch:
            self.watch = Watch(fingerprint.home_of(brief.plain))
        space = Workspace(brief.plain, brief.started)
        try:
            seen = fingerprint.behavior_in(space, Codec(), fingerprint.dives_in(expected))
        finally:
            space.give_back()
        if fingerprint.difference(expected, seen):
            raise Mismatch("its tree of choices is another on a worker")
        return space

    def hire(self) -> Walker:
        self.space = self.space or self.open()
        problem, own = self.brief.problem, trusted(self.brief.problem)
        if self.brief.build is None:
            return Interpreter(problem, None if own and own.runs == "threaded" else self.space)
        from clew.engine.build import Build

        self.build = self.build or Build(problem, self.space, **self.brief.build)
        return walker_for(self.build)


outposts: dict[str, Outpost] = {}
outposts_lock = threading.Lock()


def work(search: str, versions: str, brief: bytes | None, message: bytes) -> bytes | None:
    """A pickled outcome, or None to ask for the brief."""
    if versions != VERSIONS:
        raise InputError(f"a worker has {VERSIONS}, but the client has {versions}")
    with outposts_lock:
        if not (outpost := outposts.pop(search, None) or (brief and Outpost(brief))):
            return None
        outposts[search] = outpost
        for stale in list(outposts)[:-KEPT]:
            if watch := outposts.pop(stale).watch:
                watch.close()
    try:
        outcome = outpost.walker().work(*Reader(message, outpost.classes).load())
    except Mismatch as reason:
        outcome = Outcome("interpreted", mismatch=str(reason))
    finally:
        if outpost.space:
            outpost.space.give_back()
    outcome.files = outpost.watch.parts if outpost.watch else {}
    if outcome.error:
        frames = "".join(traceback.format_tb(outcome.error.__traceback__)).rstrip()
        outcome.error.add_note(f"clew: on a worker, at\n{frames}")
    return write(outcome, outpost.classes)
