"""Picks the form of a problem that a verb searches."""

from clew.engine.shielding import offers, shielded, unshielded
from clew.problem import PRESENTING, Portfolio, Problem, Trusted, author, defines, overridden
from clew.results import InputError, ProblemError, Stats
from clew.search.preparing import Preparation

AS_WRITTEN = Stats.method


def formulation(
    problem: Problem, preparation: Preparation, pictures: bool = False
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
    elif offers(problem, "for_verb", priced=verb == "best"):
        name, found = preparation.ask(choose)
    else:
        return AS_WRITTEN, problem
    hooks = set() if verb == "count" else PRESENTING if pictures else {"solution"}
    if not wanted and skips(problem, found, hooks) and not objection(problem, verb):
        return AS_WRITTEN, problem
    return name, problem if found is own else shielded(found)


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
    if defines(problem, "weight") and verb != "count":
        return (
            "has weights, so it can only be counted: "
            "return it from for_verb('count') of a problem without them"
        )
    if not problem.revisit and verb not in ("solve", "best"):
        return "has revisit = False, which skips solutions, so it answers only solve and best"
    if verb == "best" and problem.revisit and not defines(problem, "cost"):
        return "has no cost, so no solution is better than another"
    return None
