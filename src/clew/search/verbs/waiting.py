"""Looks for a sign that waiting pays, which makes A* unsound.

`dominance` promises that to be early is no worse. But the early state may be as good only because
it can wait, and so become the late one that A* drops. No finite search rules that out, so this
looks at the first states: it makes their amounts larger, and sees whether that opens a better move.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from numbers import Number
from operator import add
from typing import Any, NoReturn, Self

from clew.engine.task import Incumbent
from clew.engine.walkers.moves import Tick
from clew.engine.walkers.prices import NO_CEILING, Pricer, covers
from clew.problem import State

DELAYS = sorted({int(1.25**power) for power in range(63)})  # from 1 to a million
LONGEST = 16  # tuple in a state that may hold amounts. A longer one is a board
Place = tuple[int | str, ...]  # the indexes and names that lead to a number in a state


class Unread:
    """Stands for an amount. It raises if a hook does more than add to it."""

    def __init__(self, amount: object) -> None:
        pass

    def __add__(self, other: object) -> Self:
        return self

    def __bool__(self) -> NoReturn:
        raise TypeError

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError

    __radd__ = __sub__ = __add__


def waiting_pays(pricer: Pricer, ceiling: Incumbent, tests: int, tick: Tick) -> bool:
    """Whether it does at one of the states that so many tests reach, breadth first."""
    places = [place for place in places_in(pricer.root) if is_amount(pricer, place)]
    states, seen = [pricer.root], {pricer.key(pricer.root)[0]}
    for state in states if places else ():  # which grows
        tick(0, 0)
        if pricer.move_generator.tests > tests:
            break
        with suppress(Exception):  # on a state that the search had no need of
            if not pricer.is_open(pricer.bound(state), ceiling):
                continue
            if gains_by_delay(pricer, state, places):
                return True
            for _, child, _, solved in pricer.move_generator.moves(state):
                if not solved and (key := pricer.key(child)[0]) not in seen:
                    seen.add(key)
                    states.append(child)
    return False


def gains_by_delay(pricer: Pricer, state: State, places: list[Place]) -> bool:
    """Whether with larger amounts, a state would have a move that none of its own dominates."""
    with suppress(Exception):
        for _, child, _, solved in pricer.move_generator.moves(altered(state, places, Unread)):
            solved and pricer.problem.cost(child)
        return False
    own = [*outcomes(pricer, state)]
    for some, delay in product([places, *([one] for one in places if places[1:])], DELAYS):
        with suppress(Exception):  # as from a timetable that has ended
            for key, amounts in outcomes(pricer, altered(state, some, partial(add, delay))):
                if not any(key == other and covers(less, amounts) for other, less in own):
                    return True
    return False


def outcomes(pricer: Pricer, state: State) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """The key and amounts of each child. A solution has its cost, under a key of its own."""
    for label, child, price in pricer.offers(state, NO_CEILING):
        yield (Unread, (price,)) if label & 1 else pricer.key(child)


def is_amount(pricer: Pricer, place: Place) -> bool:
    """Whether `dominance` gives a number among its amounts, and makes no other use of it."""
    with suppress(Exception):
        key, amounts = pricer.problem.dominance(altered(pricer.root, [place], Unread))
        return Unread in map(type, amounts) and key == pricer.key(pricer.root)[0]
    return False


def parts_of(value: Any) -> dict[Any, Any]:
    if dataclasses.is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(enumerate(value)) if isinstance(value, tuple) and len(value) <= LONGEST else {}


def places_in(value: Any, depth: int = 3) -> Iterator[Place]:
    for at, part in parts_of(value).items() if depth else ():
        inside = [()] if isinstance(part, Number) else places_in(part, depth - 1)
        yield from ((at, *rest) for rest in inside)


def altered(value: Any, places: list[Place], change: Callable[[Any], Any]) -> Any:
    """A copy of a state, or of a part of one, with a change to the numbers at some places."""
    if () in places:
        return change(value)
    parts = parts_of(value)
    for at in {place[0] for place in places}:
        parts[at] = altered(parts[at], [place[1:] for place in places if place[0] == at], change)
    if isinstance(value, tuple):
        return tuple.__new__(type(value), parts.values())
    return dataclasses.replace(value, **parts)
