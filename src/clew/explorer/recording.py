"""Keeps a trace in columns of numbers, as the page reads it."""

import math
import time
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import Any

from clew.explorer.events import LEAVING, Event, Node, Step
from clew.results import InputError
from clew.scene import Scene, one_line, paint
from clew.scene.marks import Mark
from clew.scene.svg import draw

MAX_STEPS, MOST_STEPS = 100_000, 2_000_000  # by default, and at most
MAX_CHARACTERS = 16_000_000  # of text and marks, which compress to about a fifth
MOST_UNTRIED = 20_000
EVENTS = {event: number for number, event in enumerate(Event)}


class Cut(Exception):
    """The recording is full. The argument says why."""


class Table(dict[Any, int]):
    """Numbers each distinct value, in order of arrival."""

    characters = 0

    def __missing__(self, value: Hashable) -> int:
        self.characters += len(str(value))
        return self.setdefault(value, len(self))


class Film:
    """A trace's pictures, stored as differences.

    Each frame is an earlier frame, its base, with some marks toggled. Frame 0 is blank.
    """

    def __init__(self) -> None:
        self.marks, self.changes = Table(), Table({(): 0})
        self.bases = [0]
        self.toggles: list[tuple[Mark, ...]] = [()]
        self.change = [0]  # of each frame
        self.at, self.shown = 0, set[Mark]()

    def seek(self, frame: int) -> None:
        """Make `shown` the marks of a frame."""
        here, self.at = self.at, frame
        while here != frame:  # the two meet at their last common base
            here, frame = max(here, frame), min(here, frame)
            self.shown.symmetric_difference_update(self.toggles[here])
            here = self.bases[here]

    def add(self, scene: Scene, base: int) -> int:
        """Store a scene as its difference from an earlier frame, and return its number."""
        box, marks = draw(scene)
        marks.append(Mark(0, "box", "{:g} {:g} {:g} {:g}".format(*box)))
        if scene.caption:
            marks.append(Mark(0, "caption", "", one_line(scene.caption)))
        wanted = set(marks)
        self.seek(base)
        toggled = tuple(sorted(wanted ^ self.shown))
        self.change.append(self.changes[tuple(map(self.marks.__getitem__, toggled))])
        self.bases.append(base)
        self.toggles.append(toggled)
        self.at, self.shown = len(self.bases) - 1, wanted
        return self.at

    def data(self) -> dict[str, Any]:
        names = {mark.paint for mark in self.marks} - {"box", "caption"}
        return {
            "marks": [*self.marks],
            "paints": {n: [paint.attributes(n), paint.attributes(n, True)] for n in sorted(names)},
            "changes": [*self.changes],
            "change": self.change,
            "back": [frame - base for frame, base in enumerate(self.bases)],
        }


class Recording:
    """A viewer that keeps the steps that it is shown, and raises `Cut` when it is full."""

    def __init__(self, max_steps: int = MAX_STEPS, timeout: float | None = None) -> None:
        self.max_steps, self.timeout = checked_steps(max_steps), timeout
        self.deadline = time.perf_counter() + (timeout or math.inf)
        self.room = MAX_CHARACTERS * max(1, max_steps / MAX_STEPS)
        self.steps: list[Step] = []
        self.frames: list[int] = []  # of each step
        self.film, self.texts = Film(), Table({"": 0})
        self.frame_of: dict[Node, int] = {}  # the latest picture of each node, in order of arrival
        self.cut = ""

    def __call__(self, step: Step) -> None:
        """Keep a step, with its picture moved into the film."""
        if step.event is not Event.END:
            self.check_room()
        node, frame_of = step.node, self.frame_of
        if node not in frame_of:
            frame_of[node] = frame_of[node.parent] if node.parent else 0
            for text in node.label, node.state:
                self.texts[text]
        if step.scene:
            # A breadth-first picture is more like the last one than like its parent's.
            wave = step.event in (Event.QUEUE, Event.SEEN) or step.event in LEAVING
            base = self.frames[-1] if wave else frame_of[step.shown]
            frame_of[step.shown] = self.film.add(step.scene, base)
        self.texts[step.note]
        self.frames.append(frame_of[step.shown])
        self.steps.append(step._replace(scene=None) if step.scene else step)

    def check_room(self) -> None:
        """Raise `Cut` if the steps, the time or the page's size have run out."""
        tables = self.texts, self.film.marks, self.film.changes
        if len(self.steps) >= self.max_steps:
            self.cut = "it reached max_steps"
        elif self.steps and time.perf_counter() > self.deadline:
            self.cut = f"recording it reached the timeout of {self.timeout:g} s"
        elif sum(table.characters for table in tables) > self.room:
            self.cut = "its pictures and states filled the page"
        if self.cut:
            raise Cut(self.cut)

    def untried(self) -> Iterator[Node]:
        """The choices that were still on offer when the trace ended."""
        tried = {node.parent: node.rank + 1 for node in self.frame_of}
        for node in self.steps[-1].node.lineage():
            for rank in range(tried.get(node, 0), node.width):
                yield Node(node, node.menu[rank] if rank < len(node.menu) else "…", rank=rank)

    def data(self) -> dict[str, Any]:
        """Columns hold differences where they can, since those compress well."""
        nodes = [*self.frame_of, *islice(self.untried(), MOST_UNTRIED)]
        texts, menus = self.texts, Table()
        number = {node: at for at, node in enumerate(nodes)}
        return {
            "events": [
                {"name": event.name, "leaves": event in LEAVING, **event.value._asdict()}
                for event in Event
            ],
            "steps": {
                "event": [EVENTS[step.event] for step in self.steps],
                "node": differences([number[step.node] for step in self.steps]),
                "line": [step.line for step in self.steps],
                "note": [texts[step.note] for step in self.steps],
                "frame": differences(self.frames),
            },
            "nodes": {
                "back": [at - number[node.parent or node] for at, node in enumerate(nodes)],
                "label": [texts[node.label] for node in nodes],
                "state": differences([texts[node.state] for node in nodes]),
                "rank": [node.rank for node in nodes],
                "width": [node.width for node in nodes],
                "menu": [menus[tuple(texts[label] for label in node.menu)] for node in nodes],
                "weight": [node.weight for node in nodes],
            },
            "menus": [*menus],
            "texts": [*texts],
            "film": self.film.data(),
            "cut": self.cut,
        }


def checked_steps(max_steps: int) -> int:
    if not hasattr(max_steps, "__index__") or not 1 <= max_steps <= MOST_STEPS:
        raise InputError(f"max_steps must be from 1 to {MOST_STEPS:,}, not {max_steps!r}")
    return max_steps


def differences(numbers: list[int]) -> list[int]:
    return [number - before for before, number in zip([0, *numbers], numbers, strict=False)]
