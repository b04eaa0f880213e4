"""What compiled walkers leave to Python: solutions, faults, and tasks that have a witness."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

from clew.engine.data.outlines import is_plain
from clew.engine.data.snapshots import Snapshot
from clew.engine.data.survey import STATE
from clew.engine.data.workspace import Workspace
from clew.engine.presenting import Written, detached, makes_new_solutions, present
from clew.engine.task import Incumbent, Orders, Outcome, Task, shared_length
from clew.engine.translation.pickling import Pickler
from clew.engine.translation.program import HISTORY, Program
from clew.engine.walkers.histories import History
from clew.engine.walkers.interpreted import NOTHING, Interpreter
from clew.engine.walkers.replaying import Menu
from clew.problem import Choice, Path, Problem, State, defines

RETRACE_SECONDS = 10.0  # at most
RETRACE_SLICES = 20  # as a multiple of the slice, unless a saved run depends on the verdict
SORT_IT = "(make the solution from its path, or sort what it takes from a set or dict)"


class InTurn(Interpreter):
    """For hooks that change data while choices are listed or tested, which no replay may skip."""

    proved = False
    takes_copies = True

    def menu(self, state: State, tokens: list[Choice]) -> Menu:
        return Menu.of(list(self.hooks.choices(state)), tokens, proved=self.takes_copies)

    def seek(self, path: Sequence[Choice]) -> None:
        self.retreat(shared_length(self.path(), path))
        hooks = self.hooks
        for token in path[len(self.stack) :]:
            [choice] = self.menu(state := self.state, [token])
            hooks.allows(state, choice)
            self.stack.append((state, NOTHING, choice))
            self.state = hooks.extend(state, choice)
            hooks.is_solution(self.state)


class AsOffered(InTurn):
    """For frozensets as choices. A copy that compiled code has made may have another order."""

    takes_copies = False


class PythonSide:
    """The interpreter behind a build, for whatever machine code cannot do.

    The threads of one build share it, and have it run by the thread that asked for the work.
    """

    def __init__(self, problem: Problem, space: Workspace, program: Program) -> None:
        self.problem, self.space, self.program = problem, space, program
        self.history = History(program)
        walker = InTurn if program.in_turn else Interpreter
        self.interpreter = (AsOffered if self.history.has_frozensets else walker)(problem, space)
        writer = program.translators["write"].writer if program.writing else None
        self.is_compiled = bool(writer and program.listing and program.listing.solutions)
        self.objects = None  # that its pickles name
        if isinstance(writer, Pickler):
            self.objects = [*program.types.atoms, *reversed(writer.constants)]
        self.fallback_reason: str | None = None  # why the interpreter took over for good
        self.never_replays = program.depends_on_history()
        self.effects: set[str] = set()  # labels of what `solution` has changed
        self.is_watched = defines(problem, "solution") and not (
            self.is_compiled or makes_new_solutions(problem)
        )
        if self.is_watched and program.listing and space.main and program.is_pure():
            with space.main:  # The interpreter has made the first solutions.
                self.effects.update(space.changes.since())

    @cached_property
    def stand_in(self) -> Any:
        self.interpreter.reset()
        return None if self.history.has_frozensets else self.program.stand_in()

    def work(self, task: Task | None, orders: Orders) -> Outcome:
        if task and self.effects:  # which a replay would undo
            self.fallback_reason = self.fallback_reason or self.complaint()
            return Outcome(self.interpreter.name, mismatch=self.complaint())
        with self.interpreter.version:
            return self.interpreter.work(task, orders)

    def take_over(self, outcome: Outcome, orders: Orders) -> Outcome:
        """Raise what Python raises where a kernel faulted, or get the search past that point."""
        nodes = orders.nodes - outcome.nodes
        keep = orders.keep and orders.keep - len(outcome.solutions) - len(outcome.written or ())
        picks = orders.picks and frozenset(pick - outcome.count for pick in orders.picks)
        incumbent = (
            Incumbent(outcome.cost, False)
            if orders.incumbent and outcome.solutions
            else orders.incumbent
        )
        seconds = min(orders.seconds, 0.01)
        orders = replace(
            orders, keep=keep, nodes=nodes, seconds=seconds, picks=picks, incumbent=incumbent
        )
        return outcome.add_later(self.work(outcome.rest, orders))

    def retrace(self, task: Task | None, outcome: Outcome, orders: Orders) -> None:
        """Go over the nodes that left something changed, to learn whether that is a mistake."""
        from clew.engine.walkers.checked_interpreted import CheckedInterpreter

        walker, left = CheckedInterpreter(self.problem, self.space), outcome.nodes
        seconds = RETRACE_SLICES * orders.seconds if orders.tolerated is None else RETRACE_SECONDS
        end, found = (
            time.perf_counter() + min(seconds, RETRACE_SECONDS),
            Outcome(walker.name, rest=task),
        )
        again = Orders(
            seconds=0.05, incumbent=orders.incumbent, sharing="attested", tolerated=orders.tolerated
        )
        while found.rest and not (found.leftover or found.mismatch) and time.perf_counter() < end:
            found = walker.work(found.rest, replace(again, nodes=left))
            if (left := left - found.nodes) <= 0:
                break
        self.history.note(found.leftover or outcome.leftover, has_values=bool(found.leftover))
        if found.leftover:
            outcome.leftover = found.leftover
            if found.error:
                outcome.error, outcome.solutions, outcome.written = found.error, [], None
        else:
            outcome.mismatch = found.mismatch or f"{min(outcome.leftover)} is left changed"

    def cost(self, path: Path) -> Any:
        with self.interpreter.version:
            self.seek(path)
            return self.interpreter.state[2]

    def seek(self, path: Path) -> None:
        self.interpreter.set_incumbent(None)
        self.interpreter.seek(path)

    def present(self, outcome: Outcome, orders: Orders) -> None:
        """Make solutions, or their lines, of what a kernel has written and of its paths."""
        paths, printer = outcome.paths, orders.printer
        written = Written(outcome.pieces, outcome.count - len(paths), self.objects)
        outcome.pieces, outcome.paths = [], []
        if written.pieces and not self.is_compiled:
            paths = [*chain(*written.lists()), *paths]
        elif written.pieces and printer and self.objects:
            with self.interpreter.version:
                outcome.solutions += chain(*map(printer.lines, written.lists()))
        elif written.pieces and orders.lazy:
            outcome.written = written
        elif written.pieces:
            outcome.solutions += chain(*written.lists())
        outcome.path = paths[-1] if paths and orders.incumbent and is_plain(paths[-1]) else ()
        needs_cost = paths and orders.incumbent and outcome.cost is None
        if needs_cost and (self.never_replays or (orders.ordered and self.history.found)):
            return self.give_up(outcome, min(self.history.found, default=None))
        if needs_cost:
            outcome.cost = self.cost(paths[-1])
        is_raw = not (printer or orders.pictures or defines(self.problem, "solution"))
        if orders.paths or (is_raw and not self.program.offers_objects()):
            outcome.solutions += paths
        elif paths:
            # A saved run is not `ordered`. It is always replayed, so it must do without its past.
            if orders.ordered and (label := self.history.spoils_solution):
                return self.give_up(outcome, label)
            with self.interpreter.version:
                made = self.without_replay(paths, orders) or self.replayed(paths, outcome, orders)
                outcome.solutions += made
        if self.effects:
            self.keep_order(outcome, orders)
        return None

    def needs_the_walk(self) -> bool:
        """Whether a `solution` that is left to Python could end the compiled search."""
        return bool(self.history.spoils_solution or self.history.spoils_replay)

    def give_up(self, outcome: Outcome, label: str | None = None) -> None:
        """Have the interpreter begin again, where it would otherwise have to replay a path."""
        reason = f"reads what other paths leave in {label} {SORT_IT}" if label else HISTORY
        outcome.mismatch = self.fallback_reason = f"{self.program.name} {reason}"
        outcome.solutions, outcome.written = [], None

    def without_replay(self, paths: list[Path], orders: Orders) -> list[Any]:
        """The solutions of some paths, or none unless they can be made at the start."""
        stand_in, printer, space = self.stand_in, orders.printer, self.space
        if stand_in is None:
            return []
        before = self.snapshot()
        with suppress(Exception):
            made: Iterable[Any] = map(stand_in.solution, paths)
            # A line of text is made of each before the next can change it.
            if not (makes_new_solutions(self.problem) or (printer and not printer.as_json)):
                made = map(detached, made, paths, [space] * len(paths))
            if orders.pictures:
                made = zip(made, map(stand_in.picture, paths), strict=True)
            solutions = printer.lines(made) if printer else [*made]
            self.note_effects(before)
            return solutions
        self.stand_in = None
        if before:
            space.recorder.restore(before, space.survey.shared_random)
        return []

    def replayed(self, paths: list[Path], outcome: Outcome, orders: Orders) -> list[Any]:
        """The solutions of some paths, up to one whose hook raises."""
        solutions, space = list[Any](), self.space
        label = self.history.spoils_replay if orders.ordered else None
        if self.never_replays or label:
            self.give_up(outcome, label)
            return []
        try:
            self.seek(paths[0])
            before = self.snapshot()
            for path in paths:
                self.seek(path)
                taken = self.interpreter.path() if self.history.has_frozensets else path
                solutions.append(present(self.interpreter.problem, taken, orders.pictures, space))
                if len(solutions) == 1:  # before `retract` can hide them
                    self.note_effects(before)
            if before and self.program.listing:
                self.seek(paths[0])
                self.note_effects(before)
        except Exception as error:
            self.interpreter.fail(error, outcome)
            outcome.rest = None
        return orders.printer.lines(solutions) if orders.printer else solutions

    def snapshot(self) -> Snapshot:
        return self.space.recorder.snapshot() if self.is_watched else []

    def note_effects(self, before: Snapshot) -> None:
        """See what `solution` has changed. Only in a listing does one call come after another."""
        if before and (labels := self.space.changes.since(before)):
            if self.program.listing:
                self.effects.update(labels)
            else:
                self.interpreter.reset()

    def keep_order(self, outcome: Outcome, orders: Orders) -> None:
        """A `solution` with effects must meet every path in turn, and so needs a single walker.
        If the search could see those effects, that must be the interpreter."""
        names, aliased = self.program.names_read(), {STATE, *self.space.survey.aliased}
        if any(label in aliased or label.rpartition(".")[2] in names for label in self.effects):
            self.fallback_reason = self.fallback_reason or self.complaint()
        if self.fallback_reason or orders.sharing != "alone":
            outcome.mismatch = self.complaint()

    def complaint(self) -> str:
        return f"solution changes {min(self.effects)}"
