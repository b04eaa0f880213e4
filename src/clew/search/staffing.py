"""Decides who runs a search's tasks: the interpreter at first, and more once the job proves big."""

from __future__ import annotations

import math
from contextlib import ExitStack
from typing import TYPE_CHECKING

from clew.engine.interpreted import Interpreter
from clew.engine.task import Walker
from clew.problem import Problem
from clew.results import NotCompilable
from clew.search.crews import Crew, Solo, Threads
from clew.search.run import Run

if TYPE_CHECKING:
    from clew.engine.build import Build

PROCESS_SECONDS = 0.1  # of interpreting, before more processes are worth starting
THREAD_SECONDS = 0.02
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
        self.tried_processes = False
        self.bounces = 0
        self.callback(self.solo.close)
        self.client = None
        if run.options.cluster is not None:
            from clew.search.cluster import connected

            client = self.enter_context(connected(run.options.cluster))
            self.client = None if in_turn else client

    def expected_seconds(self, seconds: float, nodes: int) -> float:
        """A count has to finish, so its estimated size can justify a step early."""
        return self.audit.size() * seconds / nodes if self.counting and nodes > 100 else 0

    def review(self, seconds: float, nodes: int, plunging: bool) -> Crew:
        """The crew to use, after so much searching."""
        run = self.run
        self.crew.check()
        if self.build and self.build.complaint and not run.refusal:
            run.refusal, self.crew = self.build.complaint, self.solo
        if plunging and not self.build:
            return self.solo  # Handing over a long path takes longer than walking it.
        stake = max(seconds, self.expected_seconds(seconds, nodes) / 2)
        if self.client:
            if self.crew is self.solo and stake >= min(PROCESS_SECONDS, run.compile_price()):
                self.join_cluster()
        elif run.runs == "threaded":
            if self.crew is self.solo and self.size > 1 and stake > THREAD_SECONDS:
                self.hire(Threads(lambda: Interpreter(self.problem), self.size))
        elif not self.build and run.compile_price() < math.inf:
            if stake >= run.compile_price():
                self.compile()
        elif self.crew is self.solo and stake > PROCESS_SECONDS:
            self.start_processes()
        run.warn_if_slow(seconds)
        return self.crew

    def compile(self) -> None:
        from clew.engine.build import Build

        self.solo.close()
        try:
            build = self.build = Build(self.problem, lanes=self.counting, keeps=self.keeps)
        except NotCompilable as error:
            if self.run.options.engine == "compiled":
                raise
            self.run.refusal = str(error)
        else:
            build.batched(build.formats[0])  # once, before threads race for it
            if not self.client:
                self.hire(Threads(lambda: walker_for(build), self.size))

    def join_cluster(self) -> None:
        from clew.search.cluster import Cluster
        from clew.search.outposts import Brief
        from clew.search.saving.codec import Codec
        from clew.search.saving.fingerprint import behavior

        if self.run.compile_price() < math.inf:
            self.compile()  # which only translates, and so tells whether the workers can
        self.solo.close()
        plain = self.run.problem
        build = {"lanes": self.counting, "keeps": self.keeps} if self.build else None
        self.hire(Cluster(self.client, Brief(self.problem, plain, behavior(plain, Codec()), build)))

    def start_processes(self) -> None:
        if self.size > 1 and not self.tried_processes:
            from clew.search.processes import Processes

            self.tried_processes = True
            self.solo.close()
            self.hire(Processes(self.problem, self.size))

    def hire(self, crew: Crew) -> None:
        self.crew = crew
        self.callback(crew.close)

    def note_bounce(self) -> None:
        """A task came back undone. If that goes on, the workers are no help."""
        self.bounces += 1
        if self.bounces >= MAX_BOUNCES:
            self.crew = self.solo
