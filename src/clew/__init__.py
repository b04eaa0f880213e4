"""A backtracking engine: describe a puzzle once, then count, list, sample or optimize it."""

from clew.models.sequences import Sequences
from clew.problem import Problem, bits
from clew.results import (
    Best,
    Estimate,
    Incomplete,
    InputError,
    NotCompilable,
    ProblemError,
    SlowSearchWarning,
    Stats,
)
from clew.scene import Graph, Grid
from clew.search.checking import check
from clew.search.verbs import Search, best, count, estimate, sample, solutions, solve

__all__ = [
    "Best",
    "Estimate",
    "Graph",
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
    "best",
    "bits",
    "check",
    "count",
    "estimate",
    "sample",
    "solutions",
    "solve",
]
