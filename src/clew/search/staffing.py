"""Decides who runs a search: the interpreter at first, and more once the job proves big."""

from __future__ import annotations

import sys
import warnings
from contextlib import ExitStack
from typing import TYPE_CHECKING

from clew.engine.audit import quick_audit
from clew.engine.interpreted import Interpreter
from clew.problem import Problem
from clew.results import NotCompilable, SlowSearchWarning
from clew.search.crews import Crew, Solo, Threads
from clew.search.options import Options

if TYPE_CHECKING:
    from clew.engine.build import Build

# Interpreting for about as long as the next step would take at most doubles the time.
FIRST_COMPILE_SECONDS, LATER_COMPILE_SECONDS, PROCESS_SECONDS = 0.2, 0.08, 0.1
WARNING_SECONDS = 3.0
MAX_BOUNCES = 3


class Staffing(ExitStack):
    def __init__(self, problem: Problem, options: Options, *, counting: bool) -> None:
        super().__init__()
        self.problem, self.engine, self.counting = problem, options.engine, counting
        self.audit = quick_audit(problem)
        in_turn = not counting and (options.max_nodes or self.audit.order_may_drift)
        self.size = 1 if in_turn else options.worker_count()
        self.solo = Solo(Interpreter(problem))
        self.crew: Crew = self.solo
        self.build: Build | None = None
        self.refusal: str | None = None  # why the compiler is no use
        self.warned = self.tried_processes = False
        self.bounces = 0
        self.callback(self.solo.close)

    def review(self, seconds: float, nodes: int) -> Crew:
        """The crew to use, after so much searching."""
        if self.build and self.build.complaint and not self.refusal:
            self.refusal, self.crew = self.build.complaint, self.solo
        # A count has to finish, so its estimated size can be trusted to justify a step early.
        expected = self.audit.size() * seconds / nodes if self.counting and nodes > 100 else 0
        stake = max(seconds, expected / 2)
        loaded = "clew.engine.build" in sys.modules
        if self.engine != "python" and not (self.build or self.refusal):
            price = LATER_COMPILE_SECONDS if loaded else FIRST_COMPILE_SECONDS
            if self.engine == "compiled" or stake > price:
                self.compile()
        if self.engine == "python" or self.refusal:
            if stake > PROCESS_SECONDS and self.size > 1 and not self.tried_processes:
                from clew.search.processes import Processes

                self.tried_processes = True
                self.solo.close()
                self.hire(Processes(self.problem, self.size))
            if self.refusal and seconds > WARNING_SECONDS and not self.warned:
                self.warned = True
                message = f"this search runs in the interpreter, because {self.refusal}"
                warnings.warn(message, SlowSearchWarning, stacklevel=1)
        return self.crew

    def compile(self) -> None:
        from clew.engine.batched import Batched
        from clew.engine.build import Build
        from clew.engine.compiled import Compiled

        self.solo.close()
        try:
            build = self.build = Build(self.problem, lanes=self.counting)
        except NotCompilable as error:
            if self.engine == "compiled":
                raise
            self.refusal = str(error)
        else:
            walker = Batched if build.batched(build.formats[0]) else Compiled
            self.hire(Threads(lambda: walker(build), self.size))

    def hire(self, crew: Crew) -> None:
        self.crew = crew
        self.callback(crew.close)

    def note_bounce(self) -> None:
        """A task came back undone. If that goes on, the workers are no help."""
        self.bounces += 1
        if self.bounces >= MAX_BOUNCES:
            self.crew = self.solo
