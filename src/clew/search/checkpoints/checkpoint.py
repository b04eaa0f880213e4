"""Keeps a run in a file, about once a second and whenever it stops.

The search notes where it stands at moments when that is consistent, and only such notes are saved.
So it does not matter where an interrupt lands, and no task is ever counted twice.
"""

from __future__ import annotations

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from clew.engine.task import Task
from clew.engine.walkers.merged import Merger
from clew.problem import Path, Problem
from clew.results import Stats
from clew.search.checkpoints import levels
from clew.search.checkpoints.codec import Codec, NotData
from clew.search.checkpoints.levels import Merging
from clew.search.checkpoints.question import Question, release
from clew.search.checkpoints.sigterm import terminating_gently
from clew.search.checkpoints.standing import SavedBest, Standing, stats_of
from clew.search.checkpoints.store import Record, Store, under_way
from clew.search.checkpoints.versions import is_versioned
from clew.system import thread_time

if TYPE_CHECKING:
    from clew.search.progress.meter import Meter

T = TypeVar("T")
SAVE_SECONDS = 0.8
THRIFT = 60  # seconds of searching for each second of saving
STALLED = (
    "the checkpoint is no further on: a merged count is saved between levels, and this run "
    "ended within one. Give the next run longer"
)


@contextmanager
def opened(
    file: str | os.PathLike[str],
    problem: Problem,
    verb: str,
    key: object = None,
    max_cost: Any = None,
) -> Iterator[Checkpoint]:
    """A checkpoint that is saved however the block ends, even by SIGTERM."""
    with ExitStack() as stack:
        stack.enter_context(terminating_gently())
        checkpoint = Checkpoint(stack.enter_context(Store(file)), problem, verb, key, max_cost)
        stack.callback(checkpoint.close)
        yield checkpoint


class Checkpoint:
    """Takes notes of where a run stands, saves them, and gives them back to resume it.

    A run is one search, or one for each factor, after any that its preparation needs. `entry`
    is the record of the present one.
    """

    def __init__(
        self, store: Store, problem: Problem, verb: str, key: object, max_cost: Any
    ) -> None:
        self.store, self.problem = store, problem
        self.lock = threading.RLock()
        self.begun, self.changed, self.closed = 0, False, False
        self.entry: Record = {}
        self.noted = False
        self.leave_search()
        self.write_visited: Callable[[], Record | None] | None = None
        self.saved_at, self.pause = time.perf_counter(), 0.0
        saved = store.open(writing=True)
        self.codec = Codec()
        verb += "" if max_cost is None else f" with max_cost {max_cost!r}"
        self.record: Record = saved or {
            "verb": verb,
            "problem": type(problem).__name__,
            "factors": 1,
            "searches": [],
            "answer": None,
        }
        with store.distrusting():
            if self.record["verb"] != verb:
                raise store.refusal(f"holds a run of {self.record['verb']}, not of {verb}")
        priced = verb != "count"
        self.question = Question(store, problem, self.codec, saved, priced, key)

    def answer(self) -> Stats | None:
        """A finished count of a problem that is known by its version, however it is searched."""
        if self.record["answer"] is None or not is_versioned(self.problem):
            return None
        with self.store.distrusting():
            each = [stats_of(entry, self.codec) for entry in self.record["searches"]] or [Stats()]
            nodes, tests = sum(one.nodes for one in each), sum(one.tests for one in each)
            answer = Codec().decode(self.record["answer"])
            return replace(each[-1], solutions=answer, nodes=nodes, tests=tests)

    def formulation(self, asked: Problem, usual: Problem, factors: int) -> Problem:
        """Move on to the next search, and give the form of the problem that it was begun in."""
        with self.lock:
            self.leave_search()
            self.begun += 1
            searches = self.record["searches"]
            if self.begun > len(searches):
                self.entry = self.new_entry(usual)
                self.record["factors"] = factors
                searches.append(self.entry)
                return usual
        problem = self.question.recognize(entry := searches[self.begun - 1], asked, usual)
        self.load(entry)
        return problem

    def leave_search(self) -> None:
        self.store_standing()
        self.entry = {}
        self.standing, self.noted = Standing(Stats(), [None]), False
        self.merging: Merging | None = None

    def remember(self, key: str, compute: Callable[[], T]) -> T:
        """A value of the preparation. None is added once the search proper has begun."""
        with self.store.distrusting():
            if key in (prepared := self.record.get("prepared", {})):
                return self.codec.decode(prepared[key])  # type: ignore[no-any-return]
        value = compute()
        with self.lock:
            if not self.record["searches"]:
                self.question.admit()
                if "prepared" not in self.record:
                    self.question.drop_what_searching_changes()
                self.record.setdefault("prepared", {})[key] = self.codec.encode(value)
                self.record.pop("preparing", None)
                self.leave_search()
                self.changed = True
                self.save_if_due()
        return value

    def begin_preparatory(self, problem: Problem) -> bool:
        """Move on to a search that the preparation needs. Return whether it will be saved."""
        with self.lock:
            if self.record["searches"]:
                return False
            self.leave_search()
            saved = self.record.get("preparing")
            if saved and not self.question.difference(saved, problem):
                self.load(saved)
            else:
                self.entry = self.record["preparing"] = self.new_entry(problem)
            return True

    def new_entry(self, problem: Problem) -> Record:
        """The record of a search that has not begun."""
        found = self.question.identify(problem)
        if not self.record["searches"]:
            self.question.drop_what_searching_changes()
        entry: Record = {
            "formulation": type(problem).__name__,
            "fingerprint": found,
            "merging": None,
        }
        entry |= {"seconds": 0.0, "share": None, "eta": None}
        return entry | self.standing.encoded(self.codec)

    def load(self, entry: Record) -> None:
        """Go on with a saved search."""
        with self.store.distrusting():
            self.entry, self.standing = entry, Standing.decoded(entry, self.codec)
            merged = entry["merging"]["levels"] if entry["merging"] else []
            for stored in merged + (entry["visited"]["batches"] if entry.get("visited") else []):
                for _ in self.store.chunks(stored["chunks"]):  # A damaged file stays untouched.
                    pass

    def attach(self, problem: Problem, stats: Stats, meter: Meter) -> None:
        """Start a run's statistics where the file left off."""
        self.searched, self.stats, self.meter = problem, stats, meter
        self.seconds_before, meter.recorded = self.entry["seconds"], True
        vars(stats).update(vars(self.standing.stats) | {"method": stats.method})
        self.resumed = stats_of(under_way(self.entry), self.codec).nodes

    def note(self, tasks: list[Task | None], best: tuple[Path, str, int] | None = None) -> None:
        """Note the tasks that are left and the best so far, for the next save."""
        self.question.admit()
        self.standing = Standing(replace(self.stats), tasks, best and SavedBest(*best))
        self.changed = self.noted = True

    def note_merger(self, merger: Merger, patience: int, gain: float) -> None:
        with self.lock:
            self.question.admit()
            stats = replace(self.stats, solutions=merger.total)
            self.merging = Merging(stats, merger, merger.levels.copy(), patience, gain)
            self.changed = self.noted = True
            self.save_if_due(THRIFT * levels.seconds_to_save(merger))

    def end_merging(self, won: bool) -> None:
        with self.lock:
            if won:
                self.note([])
            self.merging = self.entry["merging"] = None

    def note_visited(self, write: Callable[[], Record | None]) -> None:
        """Each save will call `write`, to add the chunks of a search that visits states once."""
        self.question.admit()
        self.write_visited, self.changed, self.noted = write, True, True

    def drop_visited(self) -> None:
        with self.lock:
            self.write_visited = self.entry["visited"] = None

    def resume(self, merger: Merger) -> float:
        """Give a new merger the saved levels, if there are any. Return their gain."""
        with self.lock, self.store.distrusting():
            if not (saved := self.entry["merging"]):
                return 1.0
            merger.levels = [
                levels.unpack(merger, level, self.store.chunks(level["chunks"]), self.codec)
                for level in saved["levels"]
            ]
            stats = stats_of(saved, self.codec)
            merger.total = stats.solutions
            self.stats.nodes, self.stats.tests = stats.nodes, stats.tests
            return float(saved["gain"])

    def conclude(self, answer: Any) -> None:
        """The count, or for `best` the number of solutions that it has: 1 or 0."""
        if self.record["answer"] is None:
            self.record["answer"], self.changed = Codec().encode(answer), True

    def save_if_due(self, pause: float = 0.0) -> None:
        if time.perf_counter() - self.saved_at >= max(pause, self.pause):
            self.save()

    def save(self) -> None:
        """Write the latest notes, and from the time that took, set the pause until the next."""
        with self.lock:
            if self.closed or not self.changed:
                return
            # Threads search on while tasks are saved, but a search over states waits for the disk.
            clock = time.perf_counter if self.merging or self.write_visited else thread_time
            began = clock()
            self.store_standing()
            keep = bool(self.entry and under_way(self.entry) is not self.entry and not self.merging)
            self.store.write(self.compose, keep_chunks=keep)
            self.entry |= self.written
            self.changed, self.saved_at = False, time.perf_counter()
            self.pause = max(SAVE_SECONDS, THRIFT * (clock() - began))

    def close(self) -> None:
        with self.lock:
            try:
                self.save()
            finally:
                self.closed = True
            if self.record["answer"] is not None and self.pause:
                self.store.shrink()
            if self.merging and self.merging.stats.nodes == self.resumed:
                warnings.warn(STALLED, stacklevel=1)

    def store_standing(self) -> None:
        if self.noted:
            progress = self.meter.reading()
            self.entry |= self.standing.encoded(self.codec) | {
                "seconds": self.seconds_before + progress.seconds,
                "share": progress.share or self.entry["share"],
                "eta": progress.eta or self.entry["eta"],
            }

    def compose(self) -> Record:
        """The record to write. Its own list of chunks changes only once they are safely written."""
        about = {"question": self.question.parts, "clew": release(), "saved": time.time()}
        record = self.record | about
        self.written: Record = {"visited": self.write_visited()} if self.write_visited else {}
        if merging := self.merging:
            try:
                self.written["merging"] = merging.write(self.store, self.codec)
            except NotData:
                if self.searched.merge:
                    raise
                self.written["merging"] = None  # It was our own idea, and the tasks are saved.
        searches = [
            one | self.written if one is self.entry else one for one in self.record["searches"]
        ]
        return record | {"searches": searches}
