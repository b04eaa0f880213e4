"""Keeps the steps of a trace, up to its limits."""

import gc
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from clew.explorer.events import Event, Node, Step
from clew.explorer.film import Film, Table
from clew.explorer.listing import Listing
from clew.explorer.words import plural
from clew.results import InputError

MAX_STEPS, MOST_STEPS = 100_000, 2_000_000  # by default, and at most
MAX_CHARACTERS = 16_000_000  # of text and marks, which compress to about a fifth
COLLECTIONS_APART = 200_000  # new objects
WAVES = Event.QUEUE, Event.SEEN, Event.BACK  # whose pictures are most like the one before


class Cut(Exception):
    """The recording is full."""


@contextmanager
def few_collections() -> Iterator[None]:
    """Or else the garbage collector spends as long on the kept steps as it takes to make them."""
    thresholds = gc.get_threshold()
    gc.set_threshold(COLLECTIONS_APART)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class Limits:
    """Where a trace is cut."""

    def __init__(
        self, max_steps: int = MAX_STEPS, timeout: float | None = None, are_options: bool = True
    ) -> None:
        if not hasattr(max_steps, "__index__") or not 1 <= max_steps <= MOST_STEPS:
            raise InputError(f"max_steps must be from 1 to {MOST_STEPS:,}, not {max_steps!r}")
        self.max_steps, self.timeout, self.are_options = max_steps, timeout, are_options
        self.room = MAX_CHARACTERS * max(1, max_steps / MAX_STEPS)

    def passed(self, steps: int, characters: int, seconds: float) -> str:
        """Why there is no room for another step and how to get more, or "" if there is room."""
        if steps >= self.max_steps:
            return f"that is the limit{self.more_steps()}"
        if seconds > (self.timeout or math.inf):
            more = ". To record more, raise --timeout (timeout= in Python)" * self.are_options
            return f"recording reached the timeout of {self.timeout:g} s{more}"
        if characters > self.room:
            return f"its pictures and data filled the page{self.more_steps()}"
        return ""

    def more_steps(self) -> str:
        more = ". To record more, raise --max-steps (max_steps= in Python)"
        return more * (self.are_options and self.max_steps < MOST_STEPS)


class Recording:
    """A viewer that keeps the steps that it is shown, and raises `Cut` when it is full."""

    def __init__(self, limits: Limits, film: Film | None = None) -> None:
        self.limits, self.began = limits, time.perf_counter()
        self.steps: list[Step] = []
        self.frames: list[int] = []  # of each step
        self.film, self.texts, self.listing = film or Film(), Table({"": 0}), Listing()
        self.frame_of: dict[Node, int] = {}  # the latest picture of each node, in order of arrival
        self.cut = ""  # why
        self.remarks: list[str] = []  # on what else it lacks

    def __call__(self, step: Step) -> None:
        if step.event not in (Event.END, Event.FAIL) and self.steps:
            tables = self.texts, self.film.marks, self.film.changes
            characters = sum(table.characters for table in tables)
            seconds = time.perf_counter() - self.began
            if cut := self.limits.passed(len(self.steps), characters, seconds):
                self.cut = cut
                raise Cut(cut)
        self.keep(step)

    def keep(self, step: Step) -> None:
        """Keep a step, with its picture moved into the film."""
        node, frame_of = step.node, self.frame_of
        if node not in frame_of:
            frame_of[node] = frame_of[node.parent] if node.parent else 0
            for text in node.label, node.state:
                self.texts[text]
        frame = step.moment.frame if step.moment else frame_of[step.shown]
        if step.scene:
            base = self.frames[-1] if step.event in WAVES else frame
            frame = frame_of[step.shown] = self.film.add(step.scene, base)
            step = step._replace(scene=None)
        self.texts[step.note]
        self.frames.append(frame)
        self.steps.append(step)

    def main_steps(self) -> list[Step]:
        """The steps that are counted: all but the lines between a function's calls."""
        return [step for step in self.steps if step.event is not Event.LINE]

    def notices(self) -> list[str]:
        """What the trace lacks, in sentences."""
        if not self.cut:
            return self.remarks
        steps = self.main_steps()
        cut = f"The trace is cut after {plural(len(steps), 'step')}: {self.cut}."
        failed = steps[-1].event is Event.FAIL
        if not (failed or steps[-1].moment or any(s.event is Event.SOLUTION for s in steps)):
            cut += " It has no solution yet: try a smaller puzzle, or another --method."
        return [cut, *self.remarks]
