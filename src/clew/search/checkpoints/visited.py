"""Keeps a search with `revisit = False` in a checkpoint.

Visited states are only ever added to, so each save writes just the new ones. Each goes with the
number of its parent, in the form that `levels` has for a state and its count.
"""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, repeat
from typing import TYPE_CHECKING, NamedTuple

from clew.engine.task import Task
from clew.engine.walkers.moves import Tick, Visited
from clew.problem import Path, State
from clew.search.checkpoints.checkpoint import THRIFT, Checkpoint
from clew.search.checkpoints.codec import NotData
from clew.search.checkpoints.levels import (
    CHUNK,
    JSON_SECONDS,
    RAW_SECONDS,
    Layout,
    as_json,
    read_pairs,
)
from clew.search.checkpoints.standing import SavedBest, Standing
from clew.search.checkpoints.store import Record

if TYPE_CHECKING:
    from clew.engine.walkers.once import Visitor

LONGEST_PAUSE = 60.0  # seconds between saves. Waiting on would not make each state cheaper to save
Pairs = Iterable[tuple[State, int]]


class Note(NamedTuple):
    """A moment of the search. `chunks` gives the visited states between two numbers."""

    standing: Standing
    size: int
    expanded: int
    layout: Layout
    chunks: Callable[[int, int], Iterable[bytes]]


class Journal:
    """Saves the visited states as they grow, and loads them into any walker.

    Walkers hand a search over through the file: one's last note is saved, and the next loads.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.codec = checkpoint, checkpoint.codec
        self.latest: Note | None = None
        self.usable = True

    @property
    def saved(self) -> Record:
        return self.checkpoint.entry.get("visited") or {"size": 0, "expanded": 0, "batches": []}

    def admit(self, states: Iterable[State]) -> None:
        """Say at once if states like these cannot be saved, and make their classes known."""
        self.codec.learning = True
        try:
            self.codec.encode(tuple(states))
        except NotData as reason:
            self.give_up(reason)
        self.codec.learning = False

    def give_up(self, reason: NotData) -> None:
        self.usable, self.latest = False, None
        name = self.checkpoint.store.name
        warnings.warn(f"{name} will keep only the answer, as the state {reason}", stacklevel=1)

    def note_queue(self, visited: Visited) -> None:
        def chunks(first: int, last: int) -> Iterator[bytes]:
            pairs = zip(visited.states, visited.parents, strict=False)
            return as_json(islice(pairs, first, last), self.codec)

        self.note(Note(self.standing(), len(visited.states), visited.expanded, None, chunks))

    def note_visitor(self, visitor: Visitor) -> None:
        def chunks(first: int, last: int) -> Iterator[bytes]:
            for at in range(first, last, CHUNK):
                packed = visitor.packed(at, min(at + CHUNK, last), cells)
                states = None if layout else visitor.unpacked(packed, cells)
                yield from [packed] if states is None else as_json(states, self.codec)

        cells = visitor.key_cells
        layout = visitor.keyed.layout(cells, 8)
        self.note(Note(self.standing(), *visitor.extent(), layout, chunks))

    def note_task(self, seen: dict[State, None], task: Task, best: tuple[Path, str] | None) -> None:
        """Depth first, the task is the frontier, and no state needs its parent."""

        def chunks(first: int, last: int) -> Iterator[bytes]:
            return as_json(zip(islice(seen, first, last), repeat(0)), self.codec)

        self.note(
            Note(self.standing(task, best and SavedBest(*best, 0)), len(seen), 0, None, chunks)
        )

    def standing(self, task: Task | None = None, best: SavedBest | None = None) -> Standing:
        return Standing(replace(self.checkpoint.stats), [task], best)

    def note(self, note: Note) -> None:
        """Keep the latest moment, and save it if enough time has passed to pay for that."""
        checkpoint = self.checkpoint
        if not self.usable:
            return
        with checkpoint.lock:
            checkpoint.note_visited(self.write)
            self.latest = note
            each = JSON_SECONDS
            if note.layout:
                each = RAW_SECONDS * (8 + key_bytes(note.layout))
            pause = max(THRIFT * each * (note.size - self.saved["size"]), checkpoint.pause)
            if time.perf_counter() - checkpoint.saved_at >= min(pause, LONGEST_PAUSE):
                checkpoint.save()

    def write(self) -> Record | None:
        """Add the new chunks, within a save, and give the record that goes with them."""
        note, saved, checkpoint = self.latest, self.saved, self.checkpoint
        if not note:
            return checkpoint.entry.get("visited")
        try:
            record = note.standing.encoded(self.codec)
            chunks = [*map(checkpoint.store.add_chunk, note.chunks(saved["size"], note.size))]
        except NotData as reason:
            self.give_up(reason)
            return checkpoint.entry.get("visited")
        batches = [*saved["batches"]]
        if batches and batches[-1]["layout"] == note.layout:
            chunks = batches.pop()["chunks"] + chunks
        batches.append({"layout": note.layout, "chunks": chunks})
        return record | {"size": note.size, "expanded": note.expanded, "batches": batches}

    def rewind(self) -> Standing:
        """Save the last walker's note, and set the statistics to those of the file."""
        checkpoint, stats = self.checkpoint, self.checkpoint.stats
        with checkpoint.lock:
            if self.latest:
                checkpoint.save()
            self.latest = None
            if not self.saved["size"]:
                return self.standing()
            with checkpoint.store.distrusting():
                standing = Standing.decoded(self.saved, self.codec)
        stats.nodes, stats.tests = standing.stats.nodes, standing.stats.tests
        return standing

    def chunks(self, tick: Tick) -> Iterator[tuple[bytes, Layout]]:
        for batch in self.saved["batches"]:
            for listed in batch["chunks"]:
                with self.checkpoint.lock:
                    [chunk] = self.checkpoint.store.chunks([listed])
                yield chunk, batch["layout"]
                tick(0, 0)

    def read(self, chunk: bytes, layout: Layout) -> Pairs:
        with self.checkpoint.store.distrusting():
            return [(state, int(parent)) for state, parent in read_pairs(chunk, layout, self.codec)]

    def pairs(self, tick: Tick) -> Pairs:
        return (pair for chunk in self.chunks(tick) for pair in self.read(*chunk))

    def load_queue(self, root: State, tick: Tick) -> Visited:
        self.rewind()
        if not self.saved["size"]:
            return Visited([root], [0])
        visited = Visited([], [], self.saved["expanded"])
        for state, parent in self.pairs(tick):
            visited.states.append(state)
            visited.parents.append(parent)
        return visited

    def load_visitor(self, visitor: Visitor, tick: Tick) -> None:
        self.rewind()
        for chunk, layout in self.chunks(tick):
            chunk = visitor.keyed.adopted(chunk, layout, 8) or b"".join(
                visitor.keyed.exact_key(state) + parent.to_bytes(8, "little")
                for state, parent in self.read(chunk, layout)
            )
            visitor.restore(chunk, self.saved["expanded"])


def key_bytes(layout: Record) -> int:
    return int(layout.get("key") or layout["word"] * leaves(layout["state"]))


def leaves(template: object) -> int:
    return sum(map(leaves, template)) if isinstance(template, list) else 1
