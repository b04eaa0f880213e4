"""`solve` and `best` where `revisit = False`: one walker that never enters a state twice."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import lt
from typing import TYPE_CHECKING, Any, cast

from clew.engine.task import UNLIMITED, Incumbent, LimitReached, Orders, Outcome
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.walkers.moves import Tick
from clew.engine.walkers.replaying import attested
from clew.engine.wrappers import Bounded, Once, hashable
from clew.problem import Path, Problem, State, defines
from clew.results import Best, NotCompilable, ProblemError, Unproved
from clew.search.advice import advised
from clew.search.executors.local import interpreter_for
from clew.search.run import Run
from clew.search.scheduling.compile_policy import CompilePolicy
from clew.search.verbs.optimizing import replayed

if TYPE_CHECKING:
    from clew.engine.keyed import KeyedProgram
    from clew.search.checkpoints.visited import Journal

NOTE_THRIFT = 60  # seconds of searching for each second of noting a path
TRIAL_NODES = 2000
WEIGHING_STRIDE = 20_000  # nodes between looks at the memory in use


def solve(run: Run) -> list[Any]:
    """The first solution, in a list that is otherwise empty."""
    with run.limits():
        return [solution for solution, _ in first(run, shortest=False)]


def best(run: Run) -> Best | None:
    """The cheapest solution, depth first; or with no `cost` the shortest, breadth first."""
    checkpoint, priced = run.checkpoint, defines(run.problem, "cost")
    if checkpoint and not checkpoint.standing.tasks:
        incumbent = checkpoint.standing.incumbent
        return incumbent and replayed(run, incumbent.path)
    if priced and run.options.engine == "compiled":
        raise NotCompilable(advised(uncompiled_costs(run.problem, bool(checkpoint)), run.problem))
    if priced:
        return cheapest(run)
    check_breadth_first(run.problem)
    return next((Best(*found) for found in first(run, shortest=True)), None)


def uncompiled_costs(problem: Problem, is_saved: bool) -> str:
    why = "with a checkpoint" if is_saved else "where hooks change data in place"
    return f"{type(problem).__name__} has a cost and revisit = False, so best is interpreted {why}"


def is_grounded(run: Run) -> bool:
    """Whether a depth-first walk soon meets a solution or its end, and so will not lose its way."""
    orders = Orders(keep=1, nodes=TRIAL_NODES, sharing="alone")
    outcome = interpreter_for(Once(run.problem), run.space).work(None, orders)
    return bool(outcome.count) or not outcome.rest


def is_lost(run: Run) -> bool:
    """Whether a depth-first walk goes down and down while its bound rises, as it does where states
    hold the cost so far. They then never repeat, and only a ceiling brings it back."""
    walker, floors = interpreter_for(Bounded(Once(run.problem)), run.space), list[Any]()
    task, orders = None, Orders(keep=1, nodes=TRIAL_NODES // 8, sharing="alone")
    for _ in range(8):
        outcome = walker.work(task, orders)
        if outcome.count or not (task := outcome.rest):
            return False
        floors.append(walker.state[2])
    return len(walker.path()) > TRIAL_NODES // 8 and all(map(lt, floors, floors[1:]))


def check_breadth_first(problem: Problem) -> None:
    if defines(problem, "retract"):
        raise ProblemError("the fewest choices are found breadth first, which cannot retract")


def cheapest(run: Run) -> Best | None:
    walk = Walk(run, Bounded(Once(run.problem)), UNLIMITED, journal_of(run))
    try:
        walk.finish(thrifty_tick(run, run.tick))
    except LimitReached:
        found = walk.best()
        run.found = found and Unproved(*found)
        raise
    keep_answer(run, next(iter(walk.outcome.solutions), None), walk.outcome.cost)
    return walk.best()


def journal_of(run: Run) -> Journal | None:
    """What saves the visited states, if the run has a checkpoint and they can be saved."""
    if not run.checkpoint:
        return None
    from clew.search.checkpoints.visited import Journal

    journal = Journal(run.checkpoint)
    with run.move_generator() as move_generator:
        states = [move_generator.root]
        with suppress(Exception):  # the search itself raises it
            if not move_generator.problem.is_solution(move_generator.root):
                states += [child for _, child, _, _ in move_generator.moves(move_generator.root)]
        journal.admit(states)
    return journal if journal.usable else None


def keep_answer(run: Run, path: Path | None, cost: Any) -> None:
    if run.checkpoint:
        run.checkpoint.note([], None if path is None else (path, str(cost), 0))
        run.checkpoint.drop_visited()


def first(run: Run, shortest: bool) -> list[tuple[Any, int]]:
    """The solution and its number of choices, if there is one."""
    run.audit  # noqa: B018 (names the usual mistakes)
    with run.move_generator() as move_generator:
        if move_generator.problem.is_solution(hashable(move_generator.root, "revisit = False")):
            run.stats.nodes = 1
            return presented(run, ())
    policy, journal = CompilePolicy(run, lambda: translated(run, shortest)), journal_of(run)
    return policy.race(
        lambda tick: interpreted(run, shortest, tick, journal),
        lambda keyed: presented(run, compiled(run, keyed, shortest, journal)),
    )


def presented(run: Run, path: Path | None) -> list[tuple[Any, int]]:
    run.stats.solutions = int(path is not None)
    keep_answer(run, path, len(path or ()))
    if path is None:
        return []
    return [(Interpreter(run.problem, run.space).solution_at(path, run.pictures), len(path))]


def interpreted(
    run: Run, shortest: bool, tick: Tick, journal: Journal | None
) -> list[tuple[Any, int]]:
    """As `first`, in Python. Only for the shortest does it count the choices."""
    tick = thrifty_tick(run, tick)
    run.stats.nodes, run.stats.tests, run.stats.walker = int(shortest), 0, "interpreted"
    if not shortest:
        walk = Walk(run, Once(run.problem), 1)
        walk.finish(tick)
        return [(solution, 0) for solution in walk.outcome.solutions]
    with run.move_generator() as move_generator:
        if journal:
            visited = journal.load_queue(move_generator.root, tick)
            tick = noting(run, lambda: journal.note_queue(visited), tick)
        path = move_generator.shortest(tick, visited=visited if journal else None)
        move_generator.report(tally(run) if journal else run.tick)
        return presented(run, path)


def tally(run: Run) -> Tick:
    """A tick that raises nothing, for work that a checkpoint is to keep."""

    def tick(nodes: int, tests: int) -> None:
        with run.lock:
            run.stats.nodes += nodes
            run.stats.tests += tests

    return tick


def noting(run: Run, note: Callable[[], None], plain: Tick) -> Tick:
    """A tick that notes where the search stands before a limit can stop it."""

    def tick(nodes: int, tests: int) -> None:
        tally(run)(nodes, tests)
        note()
        plain(0, 0)

    return tick


def thrifty_tick(run: Run, plain: Tick) -> Tick:
    """A tick that also stops the interpreter before the states it has seen fill the memory."""
    due, least = WEIGHING_STRIDE, UNLIMITED

    def tick(nodes: int, tests: int) -> None:
        nonlocal due, least
        plain(nodes, tests)
        if run.stats.nodes > due:
            from clew.engine.memory import in_use

            used = in_use()
            due, least = run.stats.nodes + WEIGHING_STRIDE, min(least, used)
            if used - least > run.memory_budget:
                raise LimitReached("max_memory")

    return tick


class Walk:
    """Depth first, by one interpreter, since no other walker knows what it has seen."""

    def __init__(
        self, run: Run, problem: Problem, keep: int, journal: Journal | None = None
    ) -> None:
        self.run, self.journal = run, journal
        self.walker, self.outcome = interpreter_for(problem, run.space), Outcome("")
        self.orders = Orders(keep, pictures=run.pictures, paths=bool(run.checkpoint))
        self.note_due = 0.0

    def finish(self, tick: Tick) -> None:
        """Search to the end or to a limit, keeping only the latest solution."""
        run, walker, outcome = self.run, self.walker, self.outcome
        going = self.resume(tick) or walker.load(None, self.orders, outcome)
        stride = min(64, (run.options.max_nodes or UNLIMITED) - run.resumed)
        while True:
            del outcome.solutions[:-1]
            run.stats.solutions = outcome.count
            if outcome.error:
                raise outcome.error
            if outcome.solutions and isinstance(walker.problem, Bounded):
                outcome.cost = walker.problem.incumbent
            nodes, tests, outcome.nodes, outcome.tests = outcome.nodes, outcome.tests, 0, 0
            if not going:
                return (tally(run) if self.journal else run.tick)(nodes, tests)
            try:
                tick(nodes, tests)
            except LimitReached:
                self.note()
                raise
            if self.journal and time.perf_counter() > self.note_due:
                self.note()
            going = walker.advance(stride, self.orders, outcome)

    def best(self) -> Best | None:
        if not self.outcome.solutions:
            return None
        found = self.outcome.solutions[-1]
        return replayed(self.run, found) if self.orders.paths else Best(found, self.outcome.cost)

    @property
    def seen(self) -> dict[State, None]:
        return cast(Once, cast(Bounded, self.walker.problem).inner).seen

    def note(self) -> None:
        """Tell the journal where the walk stands. On a deep path that is slow, and so rare."""
        walker, outcome, began = self.walker, self.outcome, time.perf_counter()
        if not (self.journal and (task := Interpreter.rest(walker, outcome))):
            return
        if not walker.proved:  # whose choices may be more than their values
            with walker.version:
                task = replace(attested(self.run.space, walker.frames()), witness=None)
        best = (outcome.solutions[-1], str(outcome.cost)) if outcome.solutions else None
        self.journal.note_task(self.seen, task, best)
        now = time.perf_counter()
        self.note_due = now + min(NOTE_THRIFT * (now - began), 10)

    def resume(self, tick: Tick) -> bool:
        """Stand where the journal left off. Return False if there is no such place."""
        journal, outcome = self.journal, self.outcome
        if not (journal and journal.saved["size"]):
            return False
        standing, replay = journal.rewind(), Outcome("")
        if standing.incumbent:
            outcome.solutions = [standing.incumbent.path]
            outcome.cost = replayed(self.run, standing.incumbent.path).cost
        orders = replace(self.orders, incumbent=Incumbent(outcome.cost, ties=False))
        if self.walker.load(standing.tasks[0], orders, replay):
            self.seen.update((state, None) for state, _ in journal.pairs(tick))
            if len(self.seen) == journal.saved["size"]:  # so the path led through the same states
                outcome.count = standing.stats.solutions
                return True
        journal.checkpoint.drop_visited()
        self.outcome.solutions = []
        return False


def translated(run: Run, shortest: bool) -> tuple[KeyedProgram, float]:
    from clew.engine.keyed import KeyedProgram
    from clew.engine.walkers.once import once_code

    with run.move_generator() as move_generator:
        samples = move_generator.wander()
    keyed = KeyedProgram(run.space, "moves", bool(run.checkpoint), samples)
    return keyed, once_code(keyed, shortest).price()


def compiled(run: Run, keyed: KeyedProgram, shortest: bool, journal: Journal | None) -> Path | None:
    """The path to the first solution, from where any journal left off."""
    from clew.engine.keyed import retried
    from clew.engine.walkers.once import Visitor

    memory, stride = run.memory_budget, (run.options.max_nodes or UNLIMITED) - run.resumed

    def search(tick: Tick) -> Path | None:
        run.stats.nodes, run.stats.tests, run.stats.walker = 0, 0, "compiled"
        visitor, report = Visitor(keyed, shortest, memory), tick
        if journal:
            journal.load_visitor(visitor, tick)
            report = noting(run, partial(journal.note_visitor, visitor), tick)
        while (work := visitor.advance(stride)) and not visitor.done:
            report(*work)
        (tally(run) if journal else tick)(*work)
        return visitor.path()

    path = run.in_threads(lambda _, tick: retried(partial(search, tick)), keyed.halt)
    if not (path and keyed.program.numbers):
        return path
    with run.move_generator() as move_generator:  # The walker has kept only the choices' numbers.
        return move_generator.follow(path)
