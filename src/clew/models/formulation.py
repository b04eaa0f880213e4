"""What the formulations of the models share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from clew.engine.presenting import detached, makes_new_solutions
from clew.problem import Path, Problem, Shared, Trusted
from clew.scene import Scene

SHORTEST_TABLE = 1 << 10
LARGEST_INDEX = (1 << 30) - 1


@dataclass
class Owner(Shared):
    """Holds a model, which is no part of its formulation's data."""

    model: Problem
    trusted: bool


class Formulation(Trusted):
    """Another way to search a model. Its choices mean the same, so the model presents them."""

    def __init__(self, model: Problem) -> None:
        self.owner = Owner(model, makes_new_solutions(model))

    def presents_by(self, model: Problem) -> bool:
        return type(self.owner.model) is type(model)

    def solution(self, path: Path) -> Any:
        solution = self.owner.model.solution(path)
        return solution if self.owner.trusted else detached(solution)

    def picture(self, path: Path) -> Scene | None:
        return self.owner.model.picture(path)

    def label(self, path: Path) -> str:
        return self.owner.model.label(path)

    def state_label(self, path: Path) -> str | None:
        return self.owner.model.state_label(path)


def table(numbers: Iterable[int] = (), room: int = 0, largest: int = LARGEST_INDEX) -> list[int]:
    """The numbers in a list of a standard length and range. Compiled code depends on just those
    two facts about a list, so inputs of about the same size share one kernel.

    Any problem may keep its data so, to be compiled once for many inputs. The list has spare zeros,
    at least up to `room`, and ends with `largest`. So keep its real length in the state.

    >>> padded = table([3, 1, 4])
    >>> padded[:4], len(padded)
    ([3, 1, 4, 0], 1024)
    """
    numbers = list(numbers)
    length = max(SHORTEST_TABLE, 1 << (max(room, len(numbers)) + 1).bit_length())
    numbers += [0] * (length - len(numbers))
    numbers[-1] = largest
    return numbers
