"""The interpreted walker for hooks that nobody has proved to depend on the path alone.

Alone, it does the plain walk and only looks at the end for what is left changed. If other walkers
may take over, it gives each task a witness, and checks at each hand-over that the data is what a
replay would make it.
"""

from __future__ import annotations

from dataclasses import replace

from clew.engine.audit import Audit
from clew.engine.data.workspace import Version, Workspace
from clew.engine.task import Mismatch, Orders, Outcome, Task, Witness
from clew.engine.walkers import replaying
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.wrappers import unwrapped
from clew.problem import Problem, defines

DRIFT = "the order of its solutions may depend on random numbers, or on a set that changes"


class CheckedInterpreter(Interpreter):
    """Checks at each hand-over that a replay would reach the same node.

    `descent` has what the last replay saw at some depths, for comparing on the way back.
    """

    proved = False
    space: Workspace

    def __init__(self, problem: Problem, space: Workspace) -> None:
        super().__init__(problem, space)
        self.descent: dict[int, Witness] = {}
        self.depths: set[int] = set()
        self.retracts = defines(problem, "retract")

    def stand_at(self, task: Task | None) -> None:
        self.task, self.descent, self.floor, self.depths = task, {}, 0, set[int]()
        is_shared = task is not None and self.orders.sharing == "attested"
        forks = [*task.pending] or [0] if task else []
        if task and is_shared and self.retracts:
            self.depths = replaying.checked_depths(len(task.path)) | {min(forks), max(forks)}
        super().stand_at(task)
        if is_shared:
            self.floor = min(forks)
            self.retreat_with_care(max(forks))

    def arrive(self, task: Task) -> None:
        if len(self.stack) in self.depths:
            self.descent[len(self.stack)] = self.glimpse()

    def glimpse(self) -> Witness:
        states = [unwrapped(self.hooks, self.state)]
        return replaying.witness(self.space, states, self.orders.ordered)

    def retreat_with_care(self, depth: int) -> None:
        """Back out, and raise `Mismatch` where the data is not as it was on the way down."""
        for here in sorted(
            (d for d in self.descent if depth <= d <= len(self.stack)), reverse=True
        ):
            self.retreat(here)
            replaying.compare(self.descent[here], self.glimpse(), self.path())
        self.retreat(depth)

    def rest(self, outcome: Outcome) -> Task | None:
        """What is left, with a witness if it is shared. Back at the root, check the data."""
        rest, is_shared = super().rest(outcome), self.orders.sharing == "attested"
        if outcome.error or outcome.mismatch or (rest and not is_shared):
            return rest
        with self.version:
            try:
                rest = rest and self.attested(self.orders.ordered)
                try:
                    if not rest:  # or else its next replay checks the way back
                        self.retreat_with_care(0)
                except Mismatch as reason:
                    outcome.mismatch = str(reason)
                self.retreat(0)
            except Exception as error:
                self.fail(error, outcome)
                return None
            self.inspect(outcome)
        if rest and rest.witness:
            rest.witness |= dict.fromkeys(outcome.leftover)
        return rest

    def inspect(self, outcome: Outcome) -> None:
        """Back at the start, all must be as it was, or other walkers have searched other data."""
        changes, orders = self.space.changes, self.orders
        if leftover := frozenset(changes.since()):
            self.space.leftover |= leftover
            audit = Audit(self.space, seconds=0.2)
            outcome.leftover, outcome.error = leftover, audit.blame(leftover)
            # A saved run cannot fall back on one walker, so it needs more evidence.
            must_tolerate = orders.tolerated is not None and not outcome.error
            if must_tolerate and changes.since(detail="rough") and not self.repeats(outcome):
                outcome.error = audit.mistake(leftover)
            outcome.mismatch = ""
        elif orders.ordered and orders.sharing == "attested" and changes.has_drifted():
            outcome.mismatch = outcome.mismatch or DRIFT

    def repeats(self, outcome: Outcome) -> bool:
        """Whether the last slice goes the same way again, on the data that it has left."""
        recorder, other = self.space.recorder, Rerun(self.original, self.space)
        assert isinstance(other.version, Version)
        other.version.saved = recorder.blend(
            self.space.first, recorder.snapshot(), outcome.leftover.__contains__
        )
        orders = Orders(nodes=outcome.nodes, incumbent=self.orders.incumbent)
        again = other.work(self.task and replace(self.task, witness=None), orders)
        return (again.nodes, again.count) == (outcome.nodes, outcome.count) and not again.error

    def attested(self, ordered: bool) -> Task:
        return replaying.attested(self.space, self.frames(), ordered and self.retracts)

    def attest(self, ordered: bool) -> str:
        """Make the task in hand fit for other walkers, or say why it cannot be."""
        if not self.handed:
            return ""
        with self.version:
            vars(self.handed).update(vars(self.attested(ordered)))
        task = Task(self.handed.path, {}, self.handed.witness)
        other = CheckedInterpreter(self.original, self.space)
        return other.work(task, Orders(sharing="attested", ordered=ordered)).mismatch


class Rerun(Interpreter):
    """Begins with the data that it is given, and not that of the start."""

    def reset(self) -> None:
        self.forget()
