"""A backtracking engine: describe a puzzle once, then count, list, sample or optimize it."""

from importlib import import_module
from typing import TYPE_CHECKING

from clew.models.sequences import Sequences
from clew.problem import Method, Portfolio, Problem, Shared, Trusted, bits, choice_by_choice
from clew.results import (
    Best,
    Estimate,
    Incomplete,
    InputError,
    NotCompilable,
    ProblemError,
    Progress,
    SlowSearchWarning,
    Stats,
)
from clew.scene import Graph, Grid
from clew.search.api import Search, best, count, estimate, sample, solutions, solve
from clew.search.preparing import Preparation

if TYPE_CHECKING:
    from clew.explorer.page import explore
    from clew.explorer.tracing import traced
    from clew.models.constraints.model import Constraints
    from clew.models.cover.model import ExactCover
    from clew.models.frontier.model import Frontier
    from clew.search.checking import check

_LAZY = {
    "Constraints": "clew.models.constraints.model",
    "ExactCover": "clew.models.cover.model",
    "Frontier": "clew.models.frontier.model",
    "check": "clew.search.checking",
    "explore": "clew.explorer.page",
    "traced": "clew.explorer.tracing",
}

__all__ = [
    "Best",
    "Constraints",
    "Estimate",
    "ExactCover",
    "Frontier",
    "Graph",
    "Grid",
    "Incomplete",
    "InputError",
    "Method",
    "NotCompilable",
    "Portfolio",
    "Preparation",
    "Problem",
    "ProblemError",
    "Progress",
    "Search",
    "Sequences",
    "Shared",
    "SlowSearchWarning",
    "Stats",
    "Trusted",
    "best",
    "bits",
    "check",
    "choice_by_choice",
    "count",
    "estimate",
    "explore",
    "sample",
    "solutions",
    "solve",
    "traced",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'clew' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)

    def __dir__():
        return [*globals(), *_LAZY]
