"""`best`: picks the search that suits a problem's hooks."""

from clew.results import Best
from clew.search.run import Run
from clew.search.verbs import optimizing, visiting


def best(run: Run) -> Best | None:
    return optimizing.best(run) if run.problem.revisit else visiting.best(run)
