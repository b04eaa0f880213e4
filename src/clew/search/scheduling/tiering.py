"""Decides who runs a search's tasks: the interpreter at first, and more once the job proves big."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from clew.engine.data.workspace import Version
from clew.engine.presenting import Listed
from clew.engine.task import Orders, Outcome, Sharing, Walker
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Problem, trusted
from clew.results import InputError, NotCompilable, ProblemError
from clew.search.executors.local import Executor, Inline, interpreter_for, walker_for
from clew.search.run import Run, warn
from clew.search.scheduling.compile_policy import CompilePolicy
from clew.search.scheduling.pacing import Pacer

if TYPE_CHECKING:
    from clew.engine.build import Build

PROCESS_SECONDS = 0.1  # of interpreting, before more processes are worth starting
MAX_REFUSALS = 3
TRIAL_NODES = 2000


class Tiering(ExitStack):
    """Moves a search from the interpreter to machine code, more cores or a cluster, as it grows.

    The interpreter begins with the plain walk, and no task leaves it before `begin_sharing`.
    If sharing later proves inexact, the search begins again in one walker.
    """

    def __init__(
        self, run: Run, problem: Problem, *, counting: bool, keeps: bool | Listed = True
    ) -> None:
        super().__init__()
        self.run, self.problem, self.counting, self.keeps = run, problem, counting, keeps
        self.audit = run.audit
        self.listed: Listed | None = None  # what to keep instead, where no replay would do
        in_turn = not counting and run.options.max_nodes
        self.size = 1 if in_turn else run.options.worker_count()
        self.inline = Inline(interpreter_for(problem, run.space))
        self.ordered = not run.checkpoint
        self.sharing: Sharing | None = "trusted" if trusted(problem) else None  # None is undecided
        self.needs_restart = False
        if run.checkpoint and not self.sharing:
            self.sharing = "attested"  # since a saved run is always replayed
            if unsteady := self.audit.leftover - self.audit.scratch:
                self.tolerate(unsteady)
        self.executor: Executor = self.inline
        self.pacer = Pacer(self.inline)
        self.build: Build | None = None
        self.policy = CompilePolicy(run, self.translate)
        self.processes: Executor | None = None
        self.may_start_processes = self.size > 1
        self.refusals = 0
        self.expected = 0.0
        self.client = None
        if run.options.cluster is not None:
            from clew.search.executors.cluster import connected

            client = self.enter_context(connected(run.options.cluster))
            self.client = None if in_turn else client

    def tolerate(self, labels: set[str]) -> None:
        """Let a saved run leave these changed, if the first stretch of it does no harm by that."""
        trial = Orders(nodes=TRIAL_NODES, sharing="attested", tolerated=frozenset())
        error = interpreter_for(self.problem, self.run.space).work(None, trial).error
        if isinstance(error, ProblemError):
            raise error
        self.run.space.tolerated |= labels

    def begin_sharing(self) -> bool:
        """Whether tasks may be split and moved."""
        if self.sharing is None:
            self.sharing = "attested"
            if reason := self.inline.walker.attest(self.ordered):
                self.go_alone(reason)
        return self.sharing != "alone"

    def go_alone(self, reason: str) -> None:
        self.sharing = "alone"
        if self.client:
            self.leave_cluster(reason)
        elif self.size > 1:
            self.policy.slowdown = f"one worker does this search, because {reason}"

    def leave_cluster(self, reason: str) -> None:
        self.client = None
        warn(f"this search cannot use the cluster, because {reason}")

    def recover_from(self, outcome: Outcome) -> bool:
        """Whether work that has come back shows that the search must begin again."""
        run, leftover = self.run, " and ".join(sorted(outcome.leftover))
        if run.checkpoint and outcome.mismatch:
            raise InputError(f"this search cannot be resumed from a checkpoint: {outcome.mismatch}")
        if run.checkpoint:
            run.space.tolerated |= outcome.leftover
            return False
        was_shared = self.sharing in ("attested", "trusted")
        if was_shared and (outcome.mismatch or (leftover and not outcome.error)):
            self.executor.close()
            self.go_alone(outcome.mismatch or f"{leftover} is left changed")
            self.processes = None
            self.switch_to(self.inline)
            if self.build and not self.build.fallback_reason:
                self.use_threads(self.build)
            return True
        return bool(outcome.mismatch)

    def expected_seconds(self, seconds: float, nodes: int) -> float:
        """A count has to finish, so its estimated size can justify a step early."""
        # The pace is taken early, before the time holds a translation or the start of processes.
        if self.counting and nodes > 100 and not self.expected:
            self.expected = self.audit.estimate_nodes() * seconds / nodes
        return self.expected

    def review(self, seconds: float, nodes: int, descending: bool) -> Executor:
        """The executor to use, after so much searching."""
        run, policy = self.run, self.policy
        self.executor.check()
        if self.build and self.build.is_outgrown and not policy.refusal:
            self.translate_again(self.build)
        if self.build and self.build.fallback_reason and not policy.refusal:
            policy.refuse(self.build.fallback_reason)
            policy.warn_if_insisted()
            self.executor = self.processes or self.inline
            self.needs_restart = self.sharing == "alone"
            self.pacer = Pacer(self.executor)
        if descending and not self.build:
            return self.inline  # Handing over a long path takes longer than walking it.
        spent = max(seconds, self.expected_seconds(seconds, nodes) / 2 / max(self.size, 2))
        alone = self.executor is self.inline
        if self.client:
            if alone and spent >= min(PROCESS_SECONDS, policy.price):
                self.join_cluster()
        elif run.runs == "threaded":
            if alone:  # at once, so that this thread notices the clock while a kernel compiles
                self.start_threads(lambda: Interpreter(self.problem))
        elif not self.build and policy.translate_if_due(spent) and (build := policy.translation):
            self.trust(build)
            self.use_threads(build)
        elif alone and spent > PROCESS_SECONDS and policy.price > spent + 2 * PROCESS_SECONDS:
            self.start_processes()
        policy.warn_if_slow(seconds)
        is_free = run.options.engine != "compiled" and run.runs != "threaded" and not self.client
        if is_free and self.sharing != "alone" and self.refusals < MAX_REFUSALS:
            return self.pacer.review(self.executor, seconds)
        return self.executor

    def translate_again(self, old: Build) -> None:
        """Carry on in a new build, or if there can be none, give the old one a reason to stop."""
        try:
            build = self.translate()[0]
        except NotCompilable as reason:
            old.fallback_reason = str(reason)
            return
        self.trust(build)
        self.use_threads(build)

    def trust(self, build: Build) -> None:
        """Compiled hooks depend on the path alone, but the interpreter's may have left a trace."""
        self.build, self.run.stats.no_lanes = build, build.no_lanes
        if build.program.why_local():
            self.processes, self.may_start_processes, self.pacer = None, False, Pacer(self.inline)
        if build.program.depends_on_history() and not trusted(self.problem):
            self.executor.close()
            self.go_alone(f"{build.program.name} {build.program.why_local()}")
            self.needs_restart = True
        elif self.sharing is None and self.run.space.changes.counted:
            # Reading adds keys to a defaultdict, which neither purity nor a witness shows.
            self.sharing, self.needs_restart = "attested", True
        elif self.sharing is None and build.program.is_pure():
            self.sharing = "trusted"
        elif self.sharing != "trusted":
            is_astray = self.sharing is None and self.inline.walker.attest(self.ordered)
            self.needs_restart = bool(is_astray) or self.sharing == "alone"
            self.sharing, self.policy.slowdown = "attested", None

    def use_threads(self, build: Build) -> None:
        self.start_threads(lambda: walker_for(build))

    def start_threads(self, make_walker: Callable[[], Walker]) -> None:
        from clew.search.executors.threads import Threads

        self.switch_to(Threads(make_walker, 1 if self.sharing == "alone" else self.size))

    def translate(self) -> tuple[Build, float]:
        from clew.engine.build import Build

        build = Build(self.problem, self.run.space, lanes=self.counting, keeps=self.keeps)
        if self.listed and self.listed != self.keeps and build.python.needs_the_walk():
            self.keeps = self.listed
            return self.translate()
        if (self.run.checkpoint or self.client) and (reason := build.program.why_local()):
            raise NotCompilable(
                f"{build.program.name} {reason}, and its tasks go to a file or a cluster"
            )
        codes = [build.depth_first(build.first), *build.batched(build.formats[0])[:1]]
        return build, sum(code.price() for code in codes)

    def join_cluster(self) -> None:
        """Send the problem to the cluster, or warn that it must be searched here."""
        from clew.search.checkpoints.codec import Codec
        from clew.search.checkpoints.fingerprint import behavior_in
        from clew.search.executors.cluster import Cluster
        from clew.search.executors.remote import JobSpec

        # Translate now, so that the workers can compile.
        if self.policy.translate_if_due(math.inf) and self.policy.translation:
            self.trust(self.policy.translation)
        if not self.begin_sharing():
            return
        space, watched = self.run.space, bool(self.run.checkpoint)
        build = {"lanes": self.counting, "keeps": self.keeps} if self.build else None
        try:
            seen = behavior_in(space, Codec())
            with Version(space):
                spec = JobSpec(self.problem, space.problem, space.started, seen, build, watched)
                self.switch_to(Cluster(self.client, spec))
        except InputError as reason:
            self.leave_cluster(str(reason))
            if self.build:
                self.use_threads(self.build)

    def start_processes(self) -> None:
        if self.may_start_processes and not self.processes and self.begin_sharing():
            from clew.search.executors.processes import Processes

            home = self.run.checkpoint.question.watch.home if self.run.checkpoint else None
            self.processes = Processes(self.problem, self.run.space, self.size, home)
            self.switch_to(self.processes)

    def switch_to(self, executor: Executor) -> None:
        self.executor = executor
        self.callback(executor.close)

    def note_refusal(self) -> None:
        """A task came back undone. If that goes on, the workers are no help."""
        self.refusals += 1
        if self.refusals >= MAX_REFUSALS:
            self.executor = self.inline
