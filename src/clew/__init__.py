"""A backtracking engine: describe a puzzle once, then count, list or solve it."""

from clew.models.sequences import Sequences
from clew.problem import Problem, bits
from clew.results import (
    Incomplete,
    InputError,
    NotCompilable,
    ProblemError,
    SlowSearchWarning,
    Stats,
)
from clew.scene import Grid
from clew.search.checking import check
from clew.search.verbs import Search, count, solutions, solve

__all__ = [
    "Grid",
    "Incomplete",
    "InputError",
    "NotCompilable",
    "Problem",
    "ProblemError",
    "Search",
    "Sequences",
    "SlowSearchWarning",
    "Stats",
    "bits",
    "check",
    "count",
    "solutions",
    "solve",
]
