"""Decides who runs a search's tasks: the interpreter at first, and more once the job proves big."""

from __future__ import annotations

import math
from contextlib import ExitStack
from typing import TYPE_CHECKING

from clew.engine.data.workspace import Version
from clew.engine.interpreted import Interpreter
from clew.engine.task import Outcome, Sharing, Walker
from clew.problem import Problem, trusted
from clew.results import InputError
from clew.search.crews import Crew, Solo, Threads
from clew.search.pacing import Pacer
from clew.search.run import Run
from clew.search.wager import Wager, warn

if TYPE_CHECKING:
    from clew.engine.build import Build

PROCESS_SECONDS = 0.1  # of interpreting, before more processes are worth starting
MAX_BOUNCES = 3


def walker_for(build: Build) -> Walker:
    from clew.engine.batched import Batched
    from clew.engine.compiled import Compiled

    return (Batched if build.batched(build.formats[0]) else Compiled)(build)


class Staffing(ExitStack):
    """The interpreter begins with the plain walk, and no task leaves it until it `can_share`. If
    sharing later proves inexact, the search begins again in one walker."""

    def __init__(self, run: Run, problem: Problem, *, counting: bool, keeps: bool = True) -> None:
        super().__init__()
        self.run, self.problem, self.counting, self.keeps = run, problem, counting, keeps
        self.audit = run.audit
        in_turn = not counting and run.options.max_nodes
        self.size = 1 if in_turn else run.options.worker_count()
        self.solo = Solo(Interpreter(problem, run.space))
        self.ordered = keeps and not run.checkpoint
        self.sharing: Sharing | None = (
            "trusted" if trusted(problem) else None
        )  # None while undecided
        self.must_restart = False
        if run.checkpoint:  # A saved run is always replayed, and the dives saw no harm in these.
            run.space.scratch |= self.audit.leftover
            self.sharing = self.sharing or "attested"
        self.crew: Crew = self.solo
        self.pacer = Pacer(self.solo)
        self.build: Build | None = None
        self.wager = Wager(run, self.translate)
        self.processes: Crew | None = None
        self.bounces = 0
        self.expected = 0.0
        self.client = None
        if run.options.cluster is not None:
            from clew.search.cluster import connected

            client = self.enter_context(connected(run.options.cluster))
            self.client = None if in_turn else client

    def can_share(self) -> bool:
        """Whether tasks may be split and moved."""
        if self.sharing is None:
            self.sharing = "attested"
            if reason := self.solo.walker.attest(self.ordered):
                self.go_alone(reason)
        return self.sharing != "alone"

    def go_alone(self, reason: str) -> None:
        self.sharing = "alone"
        if self.client:
            self.leave_cluster(reason)
        elif self.size > 1:
            self.wager.handicap = f"one worker does this search, because {reason}"

    def leave_cluster(self, reason: str) -> None:
        self.client = None
        warn(f"this search cannot use the cluster, because {reason}")

    def distrust(self, outcome: Outcome) -> bool:
        """Whether work that has come back shows that the search must begin again."""
        run, leftover = self.run, " and ".join(sorted(outcome.leftover))
        if run.checkpoint and outcome.mismatch:
            raise InputError(f"this search cannot be resumed from a checkpoint: {outcome.mismatch}")
        if run.checkpoint:
            run.space.scratch |= outcome.leftover
            return False
        was_shared = self.sharing in ("attested", "trusted")
        if was_shared and (outcome.mismatch or (leftover and not outcome.error)):
            self.crew.close()
            self.go_alone(outcome.mismatch or f"{leftover} is left changed")
            self.processes = None
            self.hire_for(self.build) if self.build else self.hire(self.solo)
            return True
        return bool(outcome.mismatch)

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
            wager.warn_if_insisted()
            self.crew, self.must_restart = self.processes or self.solo, self.sharing == "alone"
            self.pacer = Pacer(self.crew)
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
            self.trust(build)
            self.hire_for(build)
        elif alone and stake > PROCESS_SECONDS and wager.price > stake + 2 * PROCESS_SECONDS:
            self.start_processes()
        wager.warn_if_slow(seconds)
        is_free = run.options.engine != "compiled" and run.runs != "threaded" and not self.client
        if is_free and self.sharing != "alone" and self.bounces < MAX_BOUNCES:
            return self.pacer.review(self.crew, seconds)
        return self.crew

    def trust(self, build: Build) -> None:
        """Compiled hooks depend on the path alone, but the interpreter's may have left a trace."""
        self.build = build
        is_pure = build.program.is_pure()
        if self.sharing == "alone" or not (is_pure or self.can_share()):
            self.sharing, self.must_restart, self.wager.handicap = "attested", True, None
        if is_pure and self.sharing is None:
            self.sharing = "trusted"

    def hire_for(self, build: Build) -> None:
        self.hire(Threads(lambda: walker_for(build), 1 if self.sharing == "alone" else self.size))

    def translate(self) -> tuple[Build, float]:
        from clew.engine.build import Build

        build = Build(self.problem, self.run.space, lanes=self.counting, keeps=self.keeps)
        codes = [build.depth_first(build.first), *build.batched(build.formats[0])[:1]]
        return build, sum(code.price() for code in codes)

    def join_cluster(self) -> None:
        from clew.search.cluster import Cluster
        from clew.search.outposts import Brief
        from clew.search.saving.codec import Codec
        from clew.search.saving.fingerprint import behavior_in

        if self.wager.is_due(math.inf) and self.wager.translation:  # so the workers can compile
            self.trust(self.wager.translation)
        if not self.can_share():
            return
        space, watched = self.run.space, bool(self.run.checkpoint)
        build = {"lanes": self.counting, "keeps": self.keeps} if self.build else None
        try:
            seen = behavior_in(space, Codec())
            with Version(space):
                brief = Brief(self.problem, space.problem, space.started, seen, build, watched)
                self.hire(Cluster(self.client, brief))
        except InputError as reason:
            self.leave_cluster(str(reason))
            if self.build:
                self.hire_for(self.build)

    def start_processes(self) -> None:
        if self.size > 1 and not self.processes and self.can_share():
            from clew.search.processes import Processes

            home = self.run.checkpoint.question.watch.home if self.run.checkpoint else None
            self.processes = Processes(self.problem, self.run.space, self.size, home)
            self.hire(self.processes)

    def hire(self, crew: Crew) -> None:
        self.crew = crew
        self.callback(crew.close)

    def note_bounce(self) -> None:
        """A task came back undone. If that goes on, the workers are no help."""
        self.bounces += 1
        if self.bounces >= MAX_BOUNCES:
            self.crew = self.solo
