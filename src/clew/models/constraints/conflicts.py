"""Finds a few rules that leave a model no solution."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Statement(NamedTuple):
    """One call that added a rule to a model."""

    number: int  # from 0, in the order of the calls
    method: str
    variables: tuple[Any, ...]


def irreducible(items: list[T], conflict: Callable[[list[T]], bool]) -> list[T]:
    """Drop ever shorter stretches of some items that conflict, for as long as the rest do."""
    length = len(items)
    while length:
        for start in reversed(range(0, len(items), length)):
            if conflict(rest := items[:start] + items[start + length :]):
                items = rest
        length = min(length, max(len(items), 2)) // 2
    return items
