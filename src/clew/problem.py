"""The protocol that every puzzle follows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clew.scene import Scene

State = Any
Choice = Any
Path = tuple[Choice, ...]


class Problem(ABC):
    """A puzzle whose solutions are sequences of choices.

    Every search gives the answers of this walk, started at `walk(p, p.start(), ())`:

        def walk(p, state, path):
            if p.is_solution(state):
                yield p.solution(path)
                return
            for choice in list(p.choices(state)):
                if p.allows(state, choice):
                    yield from walk(p, p.extend(state, choice), (*path, choice))
                    p.retract(state, choice)
    """

    @abstractmethod
    def start(self) -> State:
        """The state before any choice is made."""

    @abstractmethod
    def choices(self, state: State) -> Iterable[Choice]:
        """What to try next, in order. No choices means a dead end."""

    @abstractmethod
    def extend(self, state: State, choice: Choice) -> State:
        """The state after a choice."""

    @abstractmethod
    def is_solution(self, state: State) -> bool:
        """Whether the state is a solution, which ends its branch."""

    def allows(self, state: State, choice: Choice) -> bool:
        """Whether a choice is worth extending."""
        return True

    def retract(self, state: State, choice: Choice) -> None:  # noqa: B027 (optional)
        """Undo what `extend(state, choice)` changed in `self` or in `state`, order included."""

    def solution(self, path: Path) -> Any:
        """What the caller receives for the choices that led to a solution."""
        return path

    def weight(self, state: State, choice: Choice) -> int:
        """How many symmetric branches this one stands for in a count."""
        return 1

    def for_verb(self, verb: str) -> Problem:
        """A formulation with the same answers that suits "count", "solve" or "solutions"."""
        return self

    def picture(self, path: Path) -> Scene | None:
        """A drawing of the position that a path reaches."""
        return None


def defines(problem: Problem, hook: str) -> bool:
    """Whether a problem has its own version of an optional hook."""
    return getattr(getattr(problem, hook), "__func__", None) is not getattr(Problem, hook)


def bits(mask: int) -> Iterator[int]:
    """Yield each set bit of a mask as a power of two, lowest first.

    >>> list(bits(0b10110))
    [2, 4, 16]
    """
    if mask < 0:
        raise ValueError(f"bits({mask}) never ends: write `~taken & full`, not `~taken`")
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit
