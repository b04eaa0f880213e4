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
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from clew.engine.shielding import offers, shielded
from clew.engine.task import Task
from clew.engine.walkers.merged import Level, Merger
from clew.problem import Path, Portfolio, Problem, trusted
from clew.results import InputError, Stats
from clew.search.checkpoints import fingerprint as prints
from clew.search.checkpoints import levels
from clew.search.checkpoints.codec import Codec, NotData
from clew.search.checkpoints.question import Question
from clew.search.checkpoints.rehearsal import rehearse
from clew.search.checkpoints.sigterm import terminating_gently
from clew.search.checkpoints.store import Record, Store, under_way

if TYPE_CHECKING:
    from clew.search.progress.meter import Meter

T = TypeVar("T")
SAVE_SECONDS = 0.8
THRIFT = 60  # seconds of searching for each second of saving
STALLED = (
    "the checkpoint is no further on: a merged count is saved between levels, and this run "
    "ended within one. Give the next run longer"
)
TOTALS = "solutions", "nodes", "tests"


class SavedBest(NamedTuple):
    """The best solution so far, as a checkpoint holds it."""

    path: Path
    cost: str
    position: int  # how many tasks come before it


@dataclass
class Standing:
    """The totals of all that is not in the tasks. A task of None is the whole search."""

    stats: Stats
    tasks: list[Task | None]
    incumbent: SavedBest | None = None


@dataclass
class Merging:
    """A merged count, which may yet be dropped for the tasks."""

    stats: Stats
    merger: Merger
    levels: list[Level]
    patience: int
    gain: float


@contextmanager
def opened(file: str | os.PathLike[str], problem: Problem, verb: str) -> Iterator[Checkpoint]:
    """A checkpoint that is saved however the block ends, even by SIGTERM."""
    with ExitStack() as stack:
        stack.enter_context(terminating_gently())
        checkpoint = Checkpoint(stack.enter_context(Store(file)), problem, verb)
        stack.callback(checkpoint.close)
        yield checkpoint


class Checkpoint:
    """Takes notes of where a run stands, saves them, and gives them back to resume it.

    A run is one search, or one for each factor, after any that its preparation needs. `entry`
    is the record of the present one.
    """

    def __init__(self, store: Store, problem: Problem, verb: str) -> None:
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
        self.question = Question(store, problem, self.codec, saved, priced=verb == "best")

    def answer(self) -> Stats | None:
        """A finished count of one of clew's own problems, however that is searched today."""
        if self.record["answer"] is None or not prints.is_ours(self.problem):
            return None
        with self.store.distrusting():
            each = [self.stats_of(entry) for entry in self.record["searches"]] or [Stats()]
            nodes, tests = sum(one.nodes for one in each), sum(one.tests for one in each)
            answer = Codec().decode(self.record["answer"])
            return replace(each[-1], solutions=answer, nodes=nodes, tests=tests)

    def stats_of(self, entry: Record) -> Stats:
        totals: Any = {name: int(Codec().decode(entry[name])) for name in TOTALS}
        return Stats(**totals, walker=str(entry["walker"]))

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
            self.entry = searches[self.begun - 1]
        problem = self.recognize(asked, usual)
        with self.store.distrusting():
            self.load()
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
                self.question.admit(self.question.watch.parts)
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
            with self.store.distrusting():
                saved = self.record.get("preparing")
                theirs = dict(saved["fingerprint"]) if saved else {}
            if saved and not prints.difference(theirs, self.fingerprint(problem, theirs)):
                self.entry = saved
                with self.store.distrusting():
                    self.load()
            else:
                self.entry = self.record["preparing"] = self.new_entry(problem)
            return True

    def fingerprint(self, problem: Problem, saved: prints.Fingerprint | None) -> prints.Fingerprint:
        """Our own formulations are known by their behavior alone, so their code may improve."""
        codec, self.codec.learning = self.codec, True
        codec.classes |= prints.codec_for(problem).classes
        ours = prints.is_ours(self.problem) and prints.is_ours(problem)
        priced, dives = self.question.priced, prints.dives_in(saved or {})
        known = ours or problem is self.problem
        rules = {} if known else prints.rules_and_data(problem, codec, priced, saved)
        found = rules | prints.behavior(problem, codec, max(dives, prints.FEWEST_DIVES), priced)
        codec.learning = False
        if not prints.is_ours(problem):
            found[prints.MERGE] = {"data": "promised" if problem.merge else "unknown"}
        return found

    def new_entry(self, problem: Problem) -> Record:
        """The record of a search that has not begun."""
        if not (prints.is_ours(self.problem) or trusted(problem)):
            rehearse(problem)
        found = self.fingerprint(problem, None)
        if not self.record["searches"]:
            self.question.drop_what_searching_changes()
        entry = {"formulation": type(problem).__name__, "fingerprint": found, "merging": None}
        return entry | {"seconds": 0.0, "share": None, "eta": None} | self.encoded(self.standing)

    def recognize(self, asked: Problem, usual: Problem) -> Problem:
        """The formulation that the saved search was begun in. Raises if there is none."""
        with self.store.distrusting():
            saved, name = dict(self.entry["fingerprint"]), self.entry["formulation"]
            if not (self.entry["merging"] or self.entry.get("visited")):
                saved.pop(prints.STATES, None)
            merged = self.entry["merging"] or self.entry["walker"] == "merged"
            if not merged or saved.get(prints.MERGE) != {"data": "promised"}:
                saved.pop(prints.MERGE, None)
        part = None
        for problem in map(shielded, formulations(asked, usual)):
            if type(problem).__name__ == name:
                differs = prints.difference(saved, self.fingerprint(problem, saved))
                if not differs:
                    return problem
                part = part or differs
        if prints.is_ours(self.problem) and self.record["clew"] != release():
            raise self.store.refusal(
                f"was begun as a {name}, which this release searches in another way: "
                f"finish it with clew {self.record['clew']}"
            )
        raise self.question.mismatch(part or "formulation")

    def load(self) -> None:
        entry = self.entry
        self.standing = self.decoded(entry)
        levels = entry["merging"]["levels"] if entry["merging"] else []
        for stored in levels + (entry["visited"]["batches"] if entry.get("visited") else []):
            for _ in self.store.chunks(stored["chunks"]):  # A damaged file is to stay untouched.
                pass

    def decoded(self, entry: Record) -> Standing:
        """The totals, tasks and best solution in a saved record."""
        decode = self.codec.decode
        tasks = [
            task
            and Task(
                [*decode(task["path"])],
                {int(depth): [*decode(left)] for depth, left in task["pending"].items()},
                task.get("witness"),
            )
            for task in entry["tasks"]
        ]
        best = entry["best"]
        incumbent = best and SavedBest(decode(best["path"]), best["cost"], int(best["position"]))
        return Standing(self.stats_of(entry), tasks, incumbent)

    def attach(self, problem: Problem, stats: Stats, meter: Meter) -> None:
        """Start a run's statistics where the file left off."""
        self.searched, self.stats, self.meter = problem, stats, meter
        self.seconds_before, meter.recorded = self.entry["seconds"], True
        vars(stats).update(vars(self.standing.stats) | {"method": stats.method})
        self.resumed = self.stats_of(under_way(self.entry)).nodes

    def note(self, tasks: list[Task | None], best: tuple[Path, str, int] | None = None) -> None:
        """Note the tasks that are left and the best so far, for the next save."""
        self.question.admit(self.question.watch.parts)
        self.standing = Standing(replace(self.stats), tasks, best and SavedBest(*best))
        self.changed = self.noted = True

    def note_merger(self, merger: Merger, patience: int, gain: float) -> None:
        with self.lock:
            self.question.admit(self.question.watch.parts)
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
        self.question.admit(self.question.watch.parts)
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
            stats = self.stats_of(saved)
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
            clock = time.perf_counter if self.merging or self.write_visited else time.thread_time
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
            self.entry |= self.encoded(self.standing) | {
                "seconds": self.seconds_before + progress.seconds,
                "share": progress.share or self.entry["share"],
                "eta": progress.eta or self.entry["eta"],
            }

    def encoded(self, standing: Standing) -> Record:
        """The totals, tasks and best solution as JSON data."""

        def values(choices: Any) -> Any:
            return self.codec.encode(tuple(choices))

        tasks = [
            task
            and {
                "path": values(task.path),
                "pending": {d: values(c) for d, c in task.pending.items()},
                "witness": task.witness,
            }
            for task in standing.tasks
        ]
        best = standing.incumbent and standing.incumbent._asdict() | {
            "path": values(standing.incumbent.path)
        }
        return self.totals(standing.stats) | {"tasks": tasks, "best": best}

    def totals(self, stats: Stats) -> Record:
        totals = {name: self.codec.encode(getattr(stats, name)) for name in TOTALS}
        return totals | {"walker": stats.walker}

    def compose(self) -> Record:
        """The record to write. Its own list of chunks changes only once they are safely written."""
        about = {"question": self.question.parts, "clew": release(), "saved": time.time()}
        record = self.record | about
        self.written: Record = {"visited": self.write_visited()} if self.write_visited else {}
        if merging := self.merging:
            try:
                stored = [self.store_level(merging.merger, level) for level in merging.levels]
                details = {"patience": merging.patience, "gain": merging.gain, "levels": stored}
                self.written["merging"] = self.totals(merging.stats) | details
            except NotData:
                if self.searched.merge:
                    raise
                self.written["merging"] = None  # It was our own idea, and the tasks are saved.
        searches = [
            one | self.written if one is self.entry else one for one in self.record["searches"]
        ]
        return record | {"searches": searches}

    def store_level(self, merger: Merger, level: Level) -> Record:
        layout = levels.layout_of(merger, level)
        chunks = [*map(self.store.add_chunk, levels.pack(merger, level, layout, self.codec))]
        about = {"depth": level.depth, "size": level.size, "gain": level.gain, "layout": layout}
        return about | {"count_bits": levels.count_bits(merger, level), "chunks": chunks}


def formulations(asked: Problem, usual: Problem) -> Iterator[Problem]:
    """Today's first. One that a release replaces stays on the ladder, for the runs begun in it."""
    yield usual
    yield asked
    if isinstance(asked, Portfolio) and offers(asked, "methods", priced=False):
        yield from (row.make(asked) for row in asked.methods() if row.fits(asked))
    elif offers(asked, "ladder", priced=False):
        with suppress(InputError):
            yield from asked.ladder().values()


def release() -> str:
    from importlib.metadata import PackageNotFoundError, version

    with suppress(PackageNotFoundError):
        return version("clew")
    return "unknown"
