"""What the searches that compare states by price share: their walkers, and the best so far."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from inspect import signature
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from clew.engine.data.workspace import Version
from clew.engine.presenting import present
from clew.engine.task import Incumbent, LimitReached, Rank, describe
from clew.engine.walkers.beam import Beam, InterpretedBeam
from clew.engine.walkers.best_first import BestFirst, InterpretedBestFirst
from clew.engine.walkers.moves import NeedsInterpreter, Tick
from clew.engine.walkers.prices import (
    Found,
    Numbers,
    Pricer,
    Pricing,
    dominance_of,
    is_under,
    numbers_of,
)
from clew.engine.wrappers import Bounded, kept
from clew.problem import Wrapper, defines
from clew.results import Best, NotCompilable, ProblemError, Unproved
from clew.search.run import Run, warn
from clew.search.scheduling.compile_policy import CompilePolicy

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from clew.engine.keyed import KeyedProgram

T = TypeVar("T")
HURRY = 4  # The interpreter's work is lost when it compiles, and it is some 50 times as slow.


class Unfit(Exception):
    """The hooks depend on more than the state, so only a depth-first search is exact."""


class Walkers(NamedTuple):
    """Makes the walkers of one engine."""

    beam: Callable[[], Beam]
    best_first: Callable[[], BestFirst]
    tick: Tick


Job = Callable[[Walkers], None]


def amounts_in(run: Run) -> int | None:
    """How many amounts `dominance` gives. A method that takes no state, or that gives something
    else for the start, has that name for another purpose."""
    problem = run.problem
    if not (defines(problem, "dominance") and defines(problem, "cost")):
        return None
    with run.move_generator() as generator:
        if problem.is_solution(generator.root):
            return None
        try:
            told = problem.dominance(generator.root)
        except Exception as error:
            names = [next(iter(signature(h).parameters)) for h in (problem.dominance, problem.cost)]
            if names[0] not in ("state", names[1]):
                return None
            error.add_note("clew: raised on the path ()")
            raise
    try:
        return len(dominance_of(told)[1])
    except ProblemError as mistake:  # if it is one: the answer is right without the hook
        if isinstance(told, tuple | list) and len(told) == 2:
            warn(f"best does not use dominance: {mistake}")
        return None


def has_values_for_states(run: Run) -> bool:
    """Whether, as far as the audit has seen, a state is all that the hooks depend on."""
    if isinstance(run.problem, Wrapper):  # which the keyed steps would pass over
        return False
    return not (run.audit.leftover or defines(run.problem, "retract")) or run.problem.merge


def replayed_numbers(run: Run, numbers: Numbers, priced: bool = True) -> Best:
    """The solution at the end of a path, with its cost. It holds `bound` against that."""
    problem, path = run.problem, []
    hooks = Bounded(problem) if priced else problem
    with Version(run.space):
        state, undo = run.space.root(hooks), list[Any]()
        try:
            for number in numbers:
                path += list(hooks.choices(state))[number : number + 1]
                if len(path) == len(undo) or not hooks.allows(state, path[-1]):
                    break
                parent, state = state, hooks.extend(state, path[-1])
                undo.append((parent, path[-1]))
                priced or hooks.is_solution(state)  # which may note something down
            if len(undo) < len(numbers) or not hooks.is_solution(state):
                raise ProblemError(f"the path {describe(path)} no longer leads where it did")
            return Best(present(problem, tuple(path), run.pictures, run.space), priced and state[2])
        finally:
            for parent, choice in reversed(undo):
                hooks.retract(parent, choice)


class Priced:
    """One such search, with the `best` solution so far. It tells the meter what it has proved."""

    is_optional = False  # whether another search could do the job compiled, if this one cannot

    def __init__(self, run: Run, amounts: int | None, kernel: str, priced: bool = True) -> None:
        self.run, self.kernel = run, kernel
        self.pricing = Pricing(priced, priced and defines(run.problem, "bound"), amounts)
        self.best: Found | None = None
        self.root_bound = None
        with run.move_generator() as generator:
            self.is_over = bool(run.problem.is_solution(generator.root))
            if self.is_over:
                self.improve(Found((), priced and kept(run.problem.cost(generator.root))))
            elif self.pricing.bound:
                self.root_bound = kept(run.problem.bound(generator.root))
        self.prove(self.root_bound)

    def improve(self, found: Found | None) -> None:
        if found and (not self.best or found.cost < self.best.cost):
            self.best = found
            self.run.stats.solutions += 1
            if self.pricing.cost and is_under(found.cost, Incumbent(self.run.meter.cost, False)):
                self.run.meter.cost = found.cost

    def prove(self, bound: Any) -> None:
        """Note that no solution that is better than the best so far costs less than this."""
        if self.pricing.bound and bound is not None:
            self.run.meter.raise_bound(bound)

    def answer(self) -> Best | None:
        return self.best and replayed_numbers(self.run, self.best.numbers, self.pricing.cost)

    def race(self, job: Callable[[Walkers], T], compile_first: bool = False) -> T:
        """Do a job in the interpreter, and once that pays, again in compiled code."""
        run = self.run

        def interpreted(tick: Tick) -> T:
            if compile_first and not run.problem.merge:  # Only the compiler can prove it sound.
                raise Unfit
            with self.pricer() as pricer:
                limits = run.options.max_depth, run.max_memory
                run.stats.walker = "interpreted"
                beam = lambda: InterpretedBeam(pricer, tick, *limits)  # noqa: E731
                return job(Walkers(beam, lambda: InterpretedBestFirst(pricer, limits[1]), tick))

        policy = CompilePolicy(run, self.translated)
        policy.hurry, policy.price = HURRY, 0 if compile_first else policy.price
        return policy.race(interpreted, lambda keyed: self.compiled(keyed, job))

    @contextmanager
    def pricer(self) -> Iterator[Pricer]:
        """Hooks in Python, which must leave the data as it was."""
        run = self.run
        with run.move_generator() as generator:
            pricer = Pricer(generator, self.pricing)
            try:
                yield pricer
            except Exception as error:
                if not isinstance(error, LimitReached | ProblemError | Unfit):
                    trying = generator.trying
                    with suppress(Exception):
                        path = generator.follow(numbers_of(pricer.link)) + trying
                        error.add_note(f"clew: raised on the path {describe(path)}")
                raise
            finally:
                if not run.problem.merge and run.space.changes.since():
                    raise Unfit from None

    def translated(self) -> tuple[KeyedProgram, float]:
        from clew.engine.kernels import beam, best_first
        from clew.engine.keyed import KeyedProgram
        from clew.engine.walkers.prices_compiled import priced_code

        with self.run.move_generator() as generator:
            samples = generator.wander()
        try:
            keyed = KeyedProgram(self.run.space, self.pricing, samples=samples)
        except NotCompilable as reason:
            raise NeedsInterpreter(reason) if self.is_optional else reason from None
        kernel: Any = beam.beam if self.kernel == "beam" else best_first.best_first
        return keyed, priced_code(keyed, kernel).price()

    def compiled(self, keyed: KeyedProgram, job: Callable[[Walkers], T]) -> T:
        from clew.engine.keyed import retried
        from clew.engine.walkers.beam_compiled import CompiledBeam
        from clew.engine.walkers.best_first_compiled import CompiledBestFirst

        run, bound = self.run, self.root_bound
        workers = 1 if run.options.max_nodes else run.options.worker_count()

        def work(pool: ThreadPoolExecutor, tick: Tick) -> T:
            limits = tick, run.options.max_depth, run.max_memory
            walkers = Walkers(
                lambda: CompiledBeam(keyed, bound, pool, workers, *limits),
                lambda: CompiledBestFirst(keyed, bound, run.max_memory),
                tick,
            )
            return retried(lambda: job(walkers))

        run.stats.walker = "compiled"
        return run.in_threads(work, keyed.halt)

    # A checkpoint holds the best so far, the bound, and whatever else the search gives it.

    def resume(self) -> dict[str, Any]:
        checkpoint = self.run.checkpoint
        if not (checkpoint and (saved := checkpoint.entry.get("priced"))):
            return {}
        if incumbent := checkpoint.standing.incumbent:
            numbers = tuple(rank.position for rank in incumbent.path)
            self.best = Found(numbers, replayed_numbers(self.run, numbers).cost)
            self.run.meter.cost = self.best.cost
        self.prove(saved["bound"])
        self.is_over = not checkpoint.standing.tasks
        return dict(saved)

    def note(self, **more: Any) -> None:
        if checkpoint := self.run.checkpoint:
            best = self.best and (tuple(map(Rank, self.best.numbers)), str(self.best.cost), 1)
            bound = self.run.meter.bound
            bound = bound if type(bound) is int and abs(bound) < 1 << 63 else None
            with checkpoint.lock:
                checkpoint.entry["priced"] = {"bound": bound, **more}
                checkpoint.note([] if self.is_over else [None], best)
                checkpoint.save_if_due()

    @contextmanager
    def stoppable(self) -> Iterator[None]:
        """Leaves the best so far for `Incomplete`."""
        self.run.stats.nodes = self.run.stats.nodes or 1
        try:
            yield
        except LimitReached:
            found = self.answer()
            self.run.found = found and Unproved(*found)
            raise

    def finish(self, jobs: Iterable[Job]) -> Best | None:
        """Run each job to its end."""
        with self.stoppable():
            for job in () if self.is_over else jobs:
                self.race(job)
        self.is_over = True
        self.note()
        self.prove(self.best and self.best.cost)
        return self.answer()
