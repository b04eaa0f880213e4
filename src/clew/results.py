"""What a search reports, and how it fails."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass
class Stats:
    """The cost of a search so far."""

    nodes: int = 0  # states entered, the start included
    tests: int = 0  # choices put to `allows`
    solutions: int = 0
    seconds: float = 0.0
    walker: str = "interpreted"
    workers: int = 1
    method: str = "as written"  # the formulation that was searched
    no_lanes: str | None = None  # what kept a compiled count out of vector lanes
    spare_weight: int = field(default=0, repr=False)  # counted, but short of a whole solution


class Progress(NamedTuple):
    """How far a search is. `share` and `eta` are guesses, and None while there is no basis."""

    share: float | None  # of the whole tree, from 0 to 1
    eta: float | None  # seconds to go
    solutions: int
    nodes: int
    rate: float  # nodes a second
    seconds: float
    note: str = ""  # such as the best cost so far, or the depth of a merged count
    cost: Any = None  # of the best solution so far
    bound: Any = None  # that no solution costs less than


class Best(NamedTuple):
    """A solution that is proved cheapest."""

    solution: Any
    cost: Any

    @property
    def proved(self) -> bool:
        return not isinstance(self, Unproved)


class Unproved(Best):
    """The best solution that a stopped search had found. None costs less than `bound`."""

    bound: Any = None


class Interval(NamedTuple):
    """A guess, and the range that is meant to hold the truth 95 times in 100."""

    value: float
    low: float
    high: float


class Estimate(NamedTuple):
    """How large a count would be and how long it would take, guessed from random probes."""

    nodes: Interval
    solutions: Interval
    seconds: Interval
    probes: int


class Incomplete(Exception):
    """A limit stopped the search before it had an answer.

    `limit` names the option that ran out. `found` is what the search had by then: the solutions
    counted or yielded so far, an `Unproved` solution from `best`, or None. From `best`,
    `bound` is what no solution costs less than, if the problem has the hook of that name.
    """

    bound: Any = None

    def __init__(self, message: str, limit: str, found: Any, stats: Stats) -> None:
        super().__init__(message, limit, found, stats)
        self.limit = limit
        self.found = found
        self.stats = stats

    def __str__(self) -> str:
        return str(self.args[0])


class InputError(ValueError):
    """An argument, option or file that makes no sense."""


class ProblemError(Exception):
    """A problem's hooks break the protocol."""


class NotCompilable(ProblemError):
    """A hook uses Python that the compiler cannot match exactly."""


class SlowSearchWarning(UserWarning):
    """A long search is running in the interpreter."""
