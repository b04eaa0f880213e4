"""Decides who runs a search's tasks: the interpreter at first, and more once the job proves big."""

from __future__ import annotations

import math
from contextlib import ExitStack
from typing import TYPE_CHECKING

from clew.engine.interpreted import Interpreter
from clew.engine.task import Walker
from clew.problem import Problem
from clew.search.crews import Crew, Solo, Threads
from clew.search.run import Run
from clew.search.wager import Wager

if TYPE_CHECKING:
    from clew.engine.build import Build

PROCESS_SECONDS = 0.1  # of interpreting, before more processes are worth starting
MAX_BOUNCES = 3


def walker_for(build: Build) -> Walker:
    from clew.engine.batched import Batched
    from clew.engine.compiled import Compiled

    return (Batched if build.batched(build.formats[0]) else Compiled)(build)


class Staffing(ExitStack):
    def __init__(self, run: Run, problem: Problem, *, counting: bool, keeps: bool = True) -> None:
        super().__init__()
        self.run, self.problem, self.counting, self.keeps = run, problem, counting, keeps
        self.audit = run.audit
        in_turn = not counting and (run.options.max_nodes or self.audit.order_may_drift)
        self.size = 1 if in_turn else run.options.worker_count()
        self.solo = Solo(Interpreter(problem))
        self.crew: Crew = self.solo
        self.build: Build | None = None
        self.wager = Wager(run, self.translate)
        self.processes: Crew | None = None
        self.bounces = 0
        self.expected = 0.0
        self.callback(self.solo.close)
        self.client = None
        if run.options.cluster is not None:
            from clew.search.cluster import connected

            client = self.enter_context(connected(run.options.cluster))
            self.client = None if in_turn else client

    def expected_seconds(self, seconds: float, nodes: int) -> float:
        """A count has to finish, so its estimated size can justify a step early."""
        # The pace is taken early, before the time holds a translation or the start of processes.
        if self.counting and nodes > 100 and not self.expected:
            self.expected = self.audit.size() * seconds / nodes
        return self.expected

    def review(self, seconds: float, nodes: int, plunging: bool) -> Crew:
        """The crew to use, after so much searching."""
        run, wager = self.run, self.wager
        self.crew.check()
        if self.build and self.build.complaint and not wager.refusal:
            wager.refuse(self.build.complaint)
            self.crew = self.processes or self.solo
        if plunging and not self.build:
            return self.solo  # Handing over a long path takes longer than walking it.
        stake = max(seconds, self.expected_seconds(seconds, nodes) / 2 / max(self.size, 2))
        alone = self.crew is self.solo
        if self.client:
            if alone and stake >= min(PROCESS_SECONDS, wager.price):
                self.join_cluster()
        elif run.runs == "threaded":
            if alone:  # at once, so that this thread notices the clock while a kernel compiles
                self.hire(Threads(lambda: Interpreter(self.problem), self.size))
        elif not self.build and wager.is_due(stake) and (build := wager.translation):
            self.build = build
            self.hire(Threads(lambda: walker_for(build), self.size))
        elif alone and stake > PROCESS_SECONDS and wager.price > stake + 2 * PROCESS_SECONDS:
            self.start_processes()
        wager.warn_if_slow(seconds)
        return self.crew

    def translate(self) -> tuple[Build, float]:
        from clew.engine.build import Build

        self.solo.close()
        build = Build(self.problem, lanes=self.counting, keeps=self.keeps)
        codes = [build.depth_first(build.first), *build.batched(build.formats[0])[:1]]
        return build, sum(code.price() for code in codes)

    def join_cluster(self) -> None:
        from clew.search.cluster import Cluster
        from clew.search.outposts import Brief
        from clew.search.saving.codec import Codec
        from clew.search.saving.fingerprint import behavior

        if self.wager.is_due(math.inf):  # Translating tells whether the workers can compile.
            self.build = self.wager.translation
        self.solo.close()
        plain = self.run.problem
        build = {"lanes": self.counting, "keeps": self.keeps} if self.build else None
        brief = Brief(
            self.problem, plain, behavior(plain, Codec()), build, bool(self.run.checkpoint)
        )
        self.hire(Cluster(self.client, brief))

    def start_processes(self) -> None:
        if self.size > 1 and not self.processes:
            from clew.search.processes import Processes

            self.solo.close()
            home = self.run.checkpoint.question.watch.home if self.run.checkpoint else None
            self.processes = Processes(self.problem, self.size, home)
            self.hire(self.processes)

    def hire(self, crew: Crew) -> None:
        self.crew = crew
        self.callback(crew.close)

    def note_bounce(self) -> None:
        """A task came back undone. If that goes on, the workers are no help."""
        self.bounces += 1
        if self.bounces >= MAX_BOUNCES:
            self.crew = self.solo
