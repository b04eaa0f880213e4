"""What compiled walkers leave to Python: solutions, faults, and tasks that have a witness."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from clew.engine.data.workspace import Workspace
from clew.engine.presenting import detached, makes_new_solutions, present
from clew.engine.task import Incumbent, Orders, Outcome, Task
from clew.engine.translation.program import Program
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Path, Problem

RETRACE_SECONDS = 10.0  # at most
RETRACE_SLICES = 20  # as a multiple of the slice, unless a saved run depends on the verdict


class PythonSide:
    """The interpreter behind a build, for whatever machine code cannot do.

    The threads of one build share it, and have it run by the thread that asked for the work.
    """

    def __init__(self, problem: Problem, space: Workspace, program: Program) -> None:
        self.problem, self.space, self.program = problem, space, program
        self.interpreter = Interpreter(problem, space)

    @cached_property
    def stand_in(self) -> Any:
        self.interpreter.reset()
        return self.program.stand_in()

    def work(self, task: Task | None, orders: Orders) -> Outcome:
        with self.interpreter.version:
            return self.interpreter.work(task, orders)

    def take_over(self, outcome: Outcome, orders: Orders) -> Outcome:
        """Raise what Python raises where a kernel faulted, or get the search past that point."""
        nodes = orders.nodes - outcome.nodes
        keep = orders.keep and orders.keep - len(outcome.solutions)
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
        if found.leftover:
            outcome.leftover = found.leftover
            if found.error:
                outcome.error, outcome.solutions = found.error, []
        else:
            outcome.mismatch = found.mismatch or f"{min(outcome.leftover)} is left changed"

    def cost(self, path: Path) -> Any:
        with self.interpreter.version:
            self.seek(path)
            return self.interpreter.state[2]

    def seek(self, path: Path) -> None:
        self.interpreter.set_incumbent(None)
        self.interpreter.seek(path)  # `choices` and `allows` compile, so they write nothing

    def present(self, outcome: Outcome, orders: Orders) -> None:
        """Turn paths into solutions or their lines, up to one whose hook raises."""
        pictures, printer, paths = orders.pictures, orders.printer, outcome.solutions
        finish, interpreter = printer.lines if printer else list, self.interpreter
        with interpreter.version:
            if self.stand_in is not None:
                with suppress(Exception):
                    made = map(self.stand_in.solution, paths)
                    if not (makes_new_solutions(self.problem) or (printer and printer.is_prompt)):
                        made = map(detached, made, paths, [self.space] * len(paths))
                    drawings = map(self.stand_in.picture, paths)
                    outcome.solutions = finish(
                        zip(made, drawings, strict=True) if pictures else made
                    )
                    return
                self.stand_in = None
            solutions = []
            try:
                for path in paths:
                    self.seek(path)
                    solutions.append(present(interpreter.problem, path, pictures, self.space))
            except Exception as error:
                interpreter.fail(error, outcome)
                outcome.rest = None
            outcome.solutions = finish(solutions)
