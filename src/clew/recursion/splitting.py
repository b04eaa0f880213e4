"""Cuts a long call into pieces, for the workers, for progress, and so that output is not held up.

Python runs the top levels twice. The first run is a guess: it leaves the deeper calls out, and is
undone. The workers make those calls. The second run is real, and takes a worker's result only for
a call whose words are all as guessed. So a wrong guess wastes time, and can change no answer.
"""

from __future__ import annotations

import _thread
import math
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from clew.engine.memory import available
from clew.recursion.gates import Gate, InPython
from clew.recursion.guessing import Guess, Piece, guess_pieces
from clew.recursion.images import Image
from clew.recursion.machine import Machine
from clew.recursion.originals import ORIGINALS
from clew.recursion.progress import Reporter
from clew.recursion.workers import LARGEST_SPARE, Job, Start, queue_for
from clew.search.options import Options

__builtins__ = ORIGINALS

FIRST_BUDGET = 0.25  # seconds for one call. Each that runs out doubles it.
LEAST_BUDGET = 0.02
LONG_CALL = 0.05  # seconds, after which calls as high in the tree are split without a try
PIECES, AHEAD = 8, 8  # for each worker: wanted, and begun before they are needed
ARENA = 32 << 20  # bytes
TICK = 0.1  # seconds


@dataclass
class Split:
    """A call whose top levels Python is running."""

    floor: int  # the `Gate.level` of its pieces
    count: int  # of its pieces, or 0 if unknown
    waiting: deque[Piece]
    jobs: dict[Start, Job] = field(default_factory=dict)
    reached: int = 0  # pieces, by the real run

    def drop(self) -> None:
        for job in self.jobs.values():
            job.halt()
        self.waiting.clear()
        self.jobs.clear()


class Splitter:
    """Runs a function's calls on the workers, whole or in pieces."""

    def __init__(self, gate: Gate) -> None:
        self.gate, self.site = gate, gate.site
        self.workers = Options(workers=self.site.settings.workers).worker_count()
        patience = 1 if self.workers > 1 else 5  # For one, pieces only keep up with the user.
        self.budget, self.arena = patience * FIRST_BUDGET, ARENA
        self.long_call = patience**2 * LONG_CALL
        self.long_from = math.inf  # the frames left at a call that was long
        self.highest = 0  # the most frames left at any call
        self.frames, self.yields = 0, 1  # for the latest call's job
        self.splits: list[Split] = []  # each inside the last
        self.guessing: Guess | None = None
        self.reporter = Reporter(self.site)

    def keep_whole(self) -> None:
        """For a function whose calls share a memo."""
        self.budget, self.long_call, self.arena = math.inf, math.inf, available() // 4

    def make_room(self) -> None:
        """For later calls. Garbage can fill an arena, so one that is full is not tried again."""
        self.arena = max(self.arena, min(2 * self.arena, LARGEST_SPARE))

    def guess(self) -> Guess | None:
        """The one that this thread is making."""
        guess = self.guessing
        return guess if guess and guess.thread == _thread.get_ident() else None

    def is_above_pieces(self) -> bool:
        return bool(self.splits) and self.gate.level < self.splits[-1].floor

    def drop_pieces(self) -> None:
        for split in self.splits:
            split.drop()

    def run(self, machine: Machine, start: Start, frames: int) -> Job | None:
        """A call that has ended, or None if it is to be split."""
        self.frames, job = frames, self.take_piece(start)
        if not job:
            self.drop_pieces()
            if frames > self.highest and self.site.seconds > self.long_call:
                self.long_from = min(self.long_from, frames)  # All so far was its elder sibling.
            self.highest = max(self.highest, frames)
            if frames >= self.long_from:
                return None
            job = self.submit(start, frames)
        if machine.plan.is_generator:  # It may be endless, and be wanted only for its next item.
            self.budget = max(LEAST_BUDGET, self.site.seen / 10, self.site.seconds / 2)
        try:
            while not job.wait(min(TICK, self.budget)):
                self.reporter.report(self.share(), machine)
                if job.began and time.perf_counter() - job.began > self.budget:
                    job.halt()
                    self.budget, self.long_from = 2 * self.budget, frames
                    return None
        except BaseException:
            job.halt()
            self.drop_pieces()
            self.reporter.close()
            raise
        if job.seconds > self.long_call and not job.status and not self.splits:
            self.long_from = min(self.long_from, frames)
        if self.splits:
            self.reporter.report(self.share(), machine)
        else:
            self.reporter.close()
        return job

    def submit(self, start: Start, frames: int) -> Job:
        queue_for(self.workers).put(job := Job(start, frames, self.arena, self.yields))
        return job

    def take_piece(self, start: Start) -> Job | None:
        """The job for a call that was guessed."""
        if not self.splits or self.gate.level != (split := self.splits[-1]).floor:
            return None
        split.reached += 1
        while (
            split.waiting and len(split.jobs) < max(AHEAD * ARENA // self.arena, 1) * self.workers
        ):
            piece = split.waiting.popleft()
            if piece.start not in split.jobs:
                split.jobs[piece.start] = self.submit(*piece)
        if start in split.jobs:
            self.site.workers = self.workers
        return split.jobs.pop(start, None)

    def share(self) -> float | None:
        """Of the outermost call that is split, if all its pieces were alike."""
        share, unit = 0.0, 1.0
        for split in self.splits:
            if not split.count:
                break
            unit /= split.count
            share += unit * min(max(split.reached - 1, 0), split.count - 1)
        return share if unit < 1 else None

    def split(self, machine: Machine, image: Image, arguments: tuple[Any, ...]) -> InPython:
        self.drop_pieces()
        frames, seconds, level = self.frames, self.site.seconds, self.gate.level
        self.guessing = Guess(self.gate, machine, image, arguments)
        try:
            depth, count, pieces = guess_pieces(
                self.guessing, PIECES * self.workers, self.workers > 1
            )
        finally:
            self.guessing = None
        if not self.splits:
            self.reporter.begin_branch(count ** (1 / depth))
        self.splits.append(split := Split(level + depth, count, deque(pieces)))
        if not count:
            self.budget *= 1.5

        def after() -> None:
            split.drop()
            self.splits.remove(split)
            is_long = self.site.seconds - seconds > self.long_call / 2
            self.long_from = (
                min(self.long_from, frames) if is_long else max(self.long_from, frames + 1)
            )
            if not self.splits:
                self.reporter.close()

        return InPython(after)
