"""What one translation of a function passes on to the next."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from clew.compiler.ir import Line

SAMPLES = 3  # the most that are kept, of arguments or of one variable


class Misfit(Exception):
    """A call has data that the code was not made for."""

    def __init__(self, line: Line, reason: str = "gets data whose types keep changing") -> None:
        super().__init__(f"{line} {reason}")
        self.reason = reason


@dataclass
class Lessons:
    """Code bets that later calls will be like the first. These are the bets that it has lost."""

    strings: list[str] = field(default_factory=list)  # which are numbered before any in the data
    latest: dict[str, Any] = field(default_factory=dict)  # the arguments of the call at hand
    arguments: list[dict[str, Any]] = field(default_factory=list)  # of earlier calls
    values: dict[Hashable, list[Any]] = field(default_factory=dict)  # of variables that change
    classes: set[type] = field(default_factory=set)  # that live in the heap
    outgrown: set[Line] = field(default_factory=set)
    small_sets: bool = True
    tags: bool = False  # whether ints, bools and floats in one place are told apart
    signs: bool = True  # whether numbers that have not been negative are taken to stay so

    def add_arguments(self, arguments: dict[str, Any]) -> None:
        self.arguments = [*self.arguments, arguments][-SAMPLES:]

    def add_value(self, variable: Hashable, value: Any) -> None:
        self.values[variable] = [*self.values.get(variable, ()), value][-SAMPLES:]

    def outgrow(self, line: Line, has_sets: bool) -> bool:
        """A line has met a key that it had no room for. Return whether that is news."""
        if has_sets and self.small_sets:
            self.small_sets = False
            return True
        is_news = line not in self.outgrown
        self.outgrown.add(line)
        return is_news

    def drop_samples(self) -> bool:
        """For when no code covers them all. Return whether there were any."""
        had_some = bool(self.arguments or self.values)
        self.arguments, self.values = [], {}
        return had_some
