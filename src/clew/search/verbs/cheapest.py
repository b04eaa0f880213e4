"""`best`: picks the search that suits a problem's hooks.

                 states are values                   hooks change data in place
dominance        `widening` beams                    `optimizing`, with a table
revisit = False  `routing` by A*, or with no cost    `visiting`, depth first, or if that
                 `visiting`, breadth first           loses its way, `optimizing`
otherwise        `optimizing`, which is branch and bound, with the help of `scouting`
"""

from dataclasses import replace

from clew.engine.undominated import Undominated
from clew.problem import defines
from clew.results import Best
from clew.search.run import Run
from clew.search.verbs import optimizing, pricing, routing, scouting, visiting, widening


def best(run: Run, drops: bool = True) -> Best | None:
    """Unless it `drops` dominated states, it passes over that hook."""
    problem, checkpoint = run.problem, run.checkpoint
    with run.limits():
        if checkpoint and checkpoint.entry.get("priced") and not checkpoint.standing.tasks:
            search = pricing.Priced(run, None, "")
            search.resume()
            return search.answer()
        amounts = pricing.amounts_in(run) if drops else None
        if compares_states(run, amounts) and pricing.has_values_for_states(run):
            try:
                if problem.revisit and amounts is not None:
                    return widening.best(run, amounts)
                return routing.best(run, amounts)
            except pricing.Unfit:
                run.meter.cost = run.meter.bound = None
                if checkpoint:
                    checkpoint.entry.pop("priced", None)
                    checkpoint.note([None])
        if not (problem.revisit or needs_a_ceiling(run)):
            return visiting.best(run)
        if amounts is not None:  # A walker forgets its table whenever it shares a task.
            problem, run.options = (
                Undominated(problem, run.memory_budget),
                replace(run.options, workers=1),
            )
        return optimizing.branch_and_bound(run, problem, scouting.scouts_for)


def needs_a_ceiling(run: Run) -> bool:
    """Whether to pass over `revisit = False`, and search a tree without end."""
    is_priced = defines(run.problem, "cost") and defines(run.problem, "bound")
    return is_priced and not run.checkpoint and visiting.is_lost(run)


def compares_states(run: Run, amounts: int | None) -> bool:
    """Whether the hooks call for a search by price, and no checkpoint holds another kind."""
    problem, checkpoint = run.problem, run.checkpoint
    if (problem.revisit and amounts is None) or not defines(problem, "cost"):
        return False
    if not checkpoint or checkpoint.entry.get("priced"):
        return True
    standing = checkpoint.standing
    if standing.tasks != [None] or standing.incumbent or checkpoint.entry.get("visited"):
        return False
    # Only `visiting` saves the states that it has seen, so it is kept wherever it will end.
    return amounts is not None or (defines(problem, "bound") and not visiting.is_grounded(run))
