"""What runs on a Dask worker: it keeps a walker for each thread, for the last few searches."""

from __future__ import annotations

import sys
import threading
import traceback
from typing import TYPE_CHECKING, Any, NamedTuple

from clew.engine.data.workspace import Workspace
from clew.engine.task import Mismatch, Outcome, Walker
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Problem, State, trusted
from clew.results import InputError
from clew.search.checkpoints import fingerprint
from clew.search.checkpoints.codec import Codec
from clew.search.checkpoints.inputs import Watch
from clew.search.checkpoints.question import release
from clew.search.executors.local import interpreter_for, walker_for
from clew.search.executors.packing import Reader, unpack, write

if TYPE_CHECKING:
    from clew.engine.build import Build

KEPT = 4  # searches
VERSIONS = "Python {}.{} and clew {}".format(*sys.version_info[:2], release())


class JobSpec(NamedTuple):
    """All that a worker needs to take part in a search."""

    problem: Problem  # perhaps in a wrapper for the verb
    plain: Problem
    started: tuple[State, ...]  # so that `start` is not called again
    behavior: fingerprint.Fingerprint
    build: dict[str, Any] | None  # the options of its `Build`, if it compiles
    watched: bool  # whether a checkpoint must hear of the files that hooks read


class RemoteWorker:
    """What one Dask worker keeps for one search: the problem, its build and its walkers."""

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
            if self.build and self.build.is_outgrown:
                self.build, self.walkers = None, {}
            if thread not in self.walkers:
                self.walkers[thread] = self.make_walker()
        return self.walkers[thread]

    def open(self) -> Workspace:
        """Load the problem, and raise `Mismatch` unless it behaves as on the client."""
        try:
            self.spec, self.classes = unpack(self.pickled)
        except Exception as error:
            raise Mismatch(f"a worker cannot load it: {error!r}") from error
        spec, expected = self.spec, self.spec.behavior
        if spec.watched and not self.watch:
            self.watch = Watch(fingerprint.home_of(spec.plain))
        space = Workspace(spec.plain, spec.started)
        try:
            seen = fingerprint.behavior_in(space, Codec(), fingerprint.dives_in(expected))
        except Exception as error:  # on paths that the client has followed without harm
            raise Mismatch(f"its hooks raise {error!r} on a worker") from error
        finally:
            space.give_back()
        if fingerprint.difference(expected, seen):
            raise Mismatch("its tree of choices is another on a worker")
        return space

    def make_walker(self) -> Walker:
        self.space = self.space or self.open()
        problem, own = self.spec.problem, trusted(self.spec.problem)
        if self.spec.build is None:
            threaded = own and own.runs == "threaded"
            return Interpreter(problem) if threaded else interpreter_for(problem, self.space)
        from clew.engine.build import Build

        self.build = self.build or Build(problem, self.space, **self.spec.build)
        return walker_for(self.build)


searches: dict[str, RemoteWorker] = {}
workers_lock = threading.Lock()


def work(search: str, versions: str, spec: bytes | None, message: bytes) -> bytes | None:
    """A pickled outcome, or None to ask for the spec."""
    if versions != VERSIONS:
        raise InputError(f"a worker has {VERSIONS}, but the client has {versions}")
    with workers_lock:
        if not (worker := searches.pop(search, None) or (spec and RemoteWorker(spec))):
            return None
        searches[search] = worker
        for stale in list(searches)[:-KEPT]:
            if watch := searches.pop(stale).watch:
                watch.close()
    try:
        outcome = worker.walker().work(*Reader(message, worker.classes).load())
    except Mismatch as reason:
        outcome = Outcome("interpreted", mismatch=str(reason))
    finally:
        if worker.space:
            worker.space.give_back()
    outcome.files = worker.watch.parts if worker.watch else {}
    if outcome.error:
        frames = "".join(traceback.format_tb(outcome.error.__traceback__)).rstrip()
        outcome.error.add_note(f"clew: on a worker, at\n{frames}")
    return write(outcome, worker.classes)
