"""Sequences drawn from a pool."""

import inspect
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

from clew.bytecode import NO_RETURN, lacks_return_true
from clew.models.sets import settled
from clew.problem import Path, Problem
from clew.results import InputError

Prefix = tuple[Any, ...]
STOP = -1  # the choice to end a sequence that could be longer


class Sequences(Problem):
    """The tuples of items from `pool` whose length is `length`, a number or a range of them.

    `allows(prefix, item)` prunes: it says whether an item may come next. `accept(sequence)` has
    the last word on a whole sequence. Items may repeat, and equal items in the pool count as one.

    >>> import clew
    >>> no_doubles = Sequences("abc", 2, allows=lambda prefix, item: item not in prefix)
    >>> ["".join(letters) for letters in clew.solutions(no_doubles)]
    ['ab', 'ac', 'ba', 'bc', 'ca', 'cb']
    >>> list(clew.solutions(Sequences([1, 2], range(4), accept=lambda steps: sum(steps) == 3)))
    [(1, 1, 1), (1, 2), (2, 1)]
    """

    checkpoint_version = 1

    def __init__(
        self,
        pool: Iterable[Any],
        length: int | range,
        allows: Callable[[Prefix, Any], object] | None = None,
        accept: Callable[[Prefix], object] | None = None,
    ) -> None:
        if isinstance(length, Integral):
            length = range(int(length), int(length) + 1)
        if not isinstance(length, range) or min([*length[:1], *length[-1:]], default=0) < 0:
            raise InputError("length must be a whole number from 0 up, or a range of them")
        check_rule("allows", allows, "prefix", "item")
        check_rule("accept", accept, "sequence")
        self.pool = distinct(settled(pool))
        self.lengths = length
        self.longest = max(length[0], length[-1]) if length else 0
        self.may_follow = allows
        self.accept = accept

    def start(self) -> tuple[Prefix, bool]:
        return (), False

    def choices(self, state: tuple[Prefix, bool]) -> Iterable[int]:
        prefix, _ = state
        if len(prefix) == self.longest:
            return range(0)
        return range(STOP if len(prefix) in self.lengths else 0, len(self.pool))

    def allows(self, state: tuple[Prefix, bool], choice: int) -> bool:
        prefix, _ = state
        if choice == STOP:
            return self.accepts(prefix)
        return self.may_follow is None or bool(self.may_follow(prefix, self.pool[choice]))

    def extend(self, state: tuple[Prefix, bool], choice: int) -> tuple[Prefix, bool]:
        prefix, _ = state
        return (prefix, True) if choice == STOP else (prefix + (self.pool[choice],), False)  # noqa: RUF005

    def is_solution(self, state: tuple[Prefix, bool]) -> bool:
        prefix, stopped = state
        return stopped or (len(prefix) == self.longest and self.accepts(prefix))

    def accepts(self, sequence: Prefix) -> bool:
        return len(sequence) in self.lengths and (
            self.accept is None or bool(self.accept(sequence))
        )

    def length(self, state: tuple[Prefix, bool]) -> int:
        return len(state[0])

    def solution(self, path: Path) -> Prefix:
        return tuple([self.pool[choice] for choice in path if choice != STOP])

    def label(self, path: Path) -> str:
        return "stop" if path[-1] == STOP else str(self.pool[path[-1]])


def check_rule(name: str, rule: Callable[..., object] | None, *arguments: str) -> None:
    if lacks_return_true(rule):
        raise InputError(NO_RETURN.format(name))
    try:
        if rule is not None:
            inspect.signature(rule).bind(*arguments)
    except TypeError as error:
        raise InputError(f"{name} is called as {name}({', '.join(arguments)}): {error}") from None
    except ValueError:
        pass  # Some builtins do not tell their signatures.


def distinct(pool: Iterable[Any]) -> tuple[Any, ...]:
    items = list(pool)
    try:
        return tuple(dict.fromkeys(items))
    except TypeError:
        return tuple(item for at, item in enumerate(items) if item not in items[:at])
