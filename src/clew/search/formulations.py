"""Picks the form of a problem that a verb searches, or the solver that answers it."""

from abc import ABC, abstractmethod

from clew.engine.presenting import present
from clew.engine.shielding import is_default, offers, shielded, unshielded
from clew.engine.task import LimitReached
from clew.engine.variants import Key
from clew.problem import (
    PRESENTING,
    Portfolio,
    Problem,
    Trusted,
    author,
    defines,
    overridden,
    trusted,
)
from clew.results import Best, InputError, ProblemError, Stats, Unproved
from clew.search.keys import for_tally, shares_key
from clew.search.options import Options
from clew.search.preparing import Preparation
from clew.search.run import Run

AS_WRITTEN = Stats.method


class GaveUp(Exception):
    """A solver leaves the question to the walk."""


class Solver(ABC):
    """Answers `solve` or `best` by other means than walking a tree. Its solutions are paths."""

    name: str

    @abstractmethod
    def search(self, run: Run) -> Best | None:
        """The answer, within the run's limits."""

    @abstractmethod
    def best_so_far(self, run: Run) -> Best | None:
        """What a stopped search has found."""

    def answer(self, run: Run) -> Best | None:
        """The answer as the problem presents it."""

        def presented(found: Best | None) -> Best | None:
            run.stats.solutions = int(found is not None)
            return found and Best(present(run.problem, found[0], run.pictures, None), found.cost)

        run.stats.method = self.name
        with run.limits():
            try:
                return presented(self.search(run))
            except LimitReached:
                found = presented(self.best_so_far(run)) if run.priced else None
                run.found = found and Unproved(*found)
                raise


class Solvable(ABC):
    """A problem that may have a solver."""

    @abstractmethod
    def solver(self, verb: str, options: Options) -> Solver | None:
        """The one for `solve` or `best`, or None for the walk."""


def solver(problem: Problem, preparation: Preparation) -> Solver | None:
    """A subclass with other rules has none, nor by default one that picks its own formulations."""
    verb, own, options = preparation.verb, unshielded(problem), preparation.options
    is_cpsat = options.engine == "cpsat"
    if options.max_cost is not None and not is_cpsat:
        return None
    if isinstance(own, Solvable) and offers(problem, "solver", priced=verb == "best"):
        base = next(cls for cls in type(own).__mro__ if Solvable in cls.__bases__)
        if is_cpsat or options.method or not overridden(problem, base) & {"for_verb", "methods"}:
            return preparation.ask(lambda: own.solver(verb, options))
    if is_cpsat:
        raise InputError(
            f'engine="cpsat" takes only a Constraints model with no hooks of its own, '
            f"and not this {type(own).__name__}"
        )
    return None


def formulation(
    problem: Problem, preparation: Preparation, pictures: bool = False, key: Key | str | None = None
) -> tuple[str, Problem]:
    """The name of a method, and the problem to search."""
    verb, own, wanted = preparation.verb, unshielded(problem), preparation.options.method

    def choose() -> tuple[str, Problem]:
        hook = getattr(problem.for_verb, "__func__", None)
        if isinstance(own, Portfolio) and hook is Portfolio.for_verb:
            row = own.method_for(verb)
            return (row.name, row.make(own)) if row else (AS_WRITTEN, own)
        if not isinstance(found := problem.for_verb(verb), Problem):
            raise ProblemError(f"for_verb({verb!r}) returned {found!r}, not a problem")
        return AS_WRITTEN if found is own else type(found).__name__, found

    if wanted:
        name, found = wanted, preparation.ask(lambda: named(problem, wanted, verb))
    elif preparation.options.max_cost is not None:  # Another formulation may have no costs.
        return AS_WRITTEN, problem
    elif verb == "tally":
        name, found = preparation.ask(lambda: for_tally(problem, key))
    elif offers(problem, "for_verb", priced=verb == "best"):
        name, found = preparation.ask(choose)
    else:
        return AS_WRITTEN, problem
    hooks = set() if verb in ("count", "tally") else PRESENTING if pictures else {"solution"}
    if not wanted and skips(problem, found, hooks) and not objection(problem, verb):
        return AS_WRITTEN, problem
    return name, problem if found is own else shielded(found)


def up_to_cost(problem: Problem, preparation: Preparation, key: Key | str | None) -> Problem | None:
    """What a puzzle makes of `max_cost` itself, if anything."""
    own, options = unshielded(problem), preparation.options
    if options.max_cost is None or not (isinstance(own, Portfolio) and offers(own, "up_to_cost")):
        return None
    found = preparation.ask(lambda: own.up_to_cost(options.max_cost))
    if found is None or type(found) is type(own):
        return found and shielded(found)
    if options.method or (key is not None and not shares_key(own, found, key)):
        return None
    hooks = set() if preparation.verb in ("count", "tally") else PRESENTING
    return None if skips(problem, found, hooks, "up_to_cost") else found


def named(problem: Problem, name: str, verb: str) -> Problem:
    """The formulation of that name, in a puzzle's table or else on its ladder."""
    own = unshielded(problem)
    if name == AS_WRITTEN:
        return problem
    if isinstance(own, Portfolio) and offers(own, "methods", priced=verb == "best"):
        rows = [row for row in own.methods() if verb in row.verbs]
        if row := next((row for row in rows if row.name == name and row.fits(own)), None):
            return row.make(own)
        names = [row.name for row in rows if row.fits(own)]
    else:
        ladder = problem.ladder() if offers(problem, "ladder") else Problem.ladder(problem)
        if name in (names := [*ladder]):
            return ladder[name]
    known = ", ".join(map(repr, names or [AS_WRITTEN]))
    raise InputError(f"there is no method {name!r} for {verb} here: the methods are {known}")


def skips(problem: Problem, found: Problem, hooks: set[str], finder: str = "for_verb") -> bool:
    """Whether a formulation would pass over a subclass's own version of some hooks."""
    own = unshielded(problem)
    passes_on = isinstance(found, Trusted) and found.presents_by(own)
    base = None if found is own or passes_on else author(own, finder)
    return bool(base and overridden(own, base) & hooks)


def objection(problem: Problem, verb: str) -> str | None:
    """Why a problem cannot answer a verb, if it cannot."""
    if defines(problem, "weight") and verb not in ("count", "tally"):
        return (
            "has weights, so it can only be counted: "
            "return it from for_verb('count') of a problem without them"
        )
    if verb == "tally" and (own := trusted(problem)) and own.weight_of_a_solution > 1:
        return "has a weight_of_a_solution, which holds only for the whole count"
    if not problem.revisit and verb not in ("solve", "best"):
        return "has revisit = False, which skips solutions, so it answers only solve and best"
    if verb == "best" and problem.revisit and not defines(problem, "cost"):
        if callable(own := unshielded(problem).cost) and not is_default("cost", own):
            return "has a cost with other parameters than the hook, which is cost(self, state)"
        return "has no cost, so no solution is better than another"
    return None
