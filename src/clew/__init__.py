"""A backtracking engine: describe a puzzle once, then count, list, sample or optimize it."""

from importlib import import_module

TYPE_CHECKING = False  # since importing `typing` would slow the start of every script

if TYPE_CHECKING:
    from clew.explorer.page import explore
    from clew.explorer.tracing import traced
    from clew.models.constraints.model import Constraints
    from clew.models.cover.model import ExactCover
    from clew.models.frontier.model import Frontier
    from clew.models.sequences import Sequences
    from clew.problem import (
        Draws,
        Method,
        Portfolio,
        Problem,
        Shared,
        Trusted,
        bits,
        choice_by_choice,
    )
    from clew.recursion.marking import fast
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
    from clew.search.api import Search, best, count, estimate, sample, solutions, solve, tally
    from clew.search.checking import check
    from clew.search.preparing import Preparation

_NAMES = {
    "explorer.page": "explore",
    "explorer.tracing": "traced",
    "models.constraints.model": "Constraints",
    "models.cover.model": "ExactCover",
    "models.frontier.model": "Frontier",
    "models.sequences": "Sequences",
    "problem": "Draws Method Portfolio Problem Shared Trusted bits choice_by_choice",
    "recursion.marking": "fast",
    "results": "Best Estimate Incomplete InputError NotCompilable ProblemError Progress "
    "SlowSearchWarning Stats",
    "scene": "Graph Grid",
    "search.api": "Search best count estimate sample solutions solve tally",
    "search.checking": "check",
    "search.preparing": "Preparation",
}
_LAZY = {name: f"clew.{module}" for module, names in _NAMES.items() for name in names.split()}

__all__ = [
    "Best",
    "Constraints",
    "Draws",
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
    "fast",
    "sample",
    "solutions",
    "solve",
    "tally",
    "traced",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'clew' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_LAZY[name]), name)
        return value

    def __dir__():
        return [*globals(), *_LAZY]
