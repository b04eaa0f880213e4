"""The kinds of constraint. Each judges the literals of the variables in its scope."""

import operator
from abc import ABC, abstractmethod
from bisect import bisect, bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, product, repeat, starmap
from typing import Any, NamedTuple

from clew.models.constraints.variables import Kinds, Scope, Variables, ordered
from clew.models.sets import settled
from clew.problem import Shared
from clew.results import InputError

Row = tuple[int, ...]  # a literal for each variable of a scope


@dataclass(eq=False)
class Rule(Shared, ABC):
    """A constraint on the variables in `scope`."""

    variables: Variables
    scope: Scope

    @abstractmethod
    def holds(self, row: Sequence[int]) -> bool: ...

    def names(self) -> str:
        return ", ".join(repr(self.variables.names[variable]) for variable in self.scope)

    def verdict(self, row: Sequence[int]) -> bool | None:
        """None if the rule raises, which is an error only if no other rule rejects the values."""
        try:
            return self.holds(row)
        except Exception:
            return None

    def sift(self, others: Row, place: int, literals: list[int]) -> tuple[list[int], bool]:
        """The literals that may go in at a place among the others, and whether any raised."""
        verdicts = [self.verdict((*others[:place], x, *others[place:])) for x in literals]
        return [*compress(literals, [v is not False for v in verdicts])], None in verdicts


@dataclass(eq=False)
class Predicate(Rule):
    """A function that must be true of the variables' values."""

    test: Callable[..., Any]

    def holds(self, row: Sequence[int]) -> bool:
        return bool(self.test(*self.variables.values_of(row)))

    def sift(self, others: Row, place: int, literals: list[int]) -> tuple[list[int], bool]:
        values = self.variables.values
        columns: list[Iterable[Any]] = [repeat(values[literal]) for literal in others]
        columns.insert(place, map(values.__getitem__, literals))
        try:
            return [*compress(literals, map(self.test, *columns))], False
        except Exception:
            return super().sift(others, place, literals)

    def tabulated(self, domains: list[list[int]]) -> Rule:
        """The same rule as a table, unless it raises."""
        columns = [domains[variable] for variable in self.scope]
        verdicts = starmap(self.test, product(*map(self.variables.values_of, columns)))
        try:
            return Table(self.variables, self.scope, set(compress(product(*columns), verdicts)))
        except Exception:
            return self


@dataclass(eq=False)
class Table(Rule):
    """Lists the combinations that are allowed."""

    rows: set[Row]

    def holds(self, row: Sequence[int]) -> bool:
        return tuple(row) in self.rows


class Index(NamedTuple):
    """The literals of one variable of a table, by those of the others."""

    partners: dict[Row, list[int]]

    @classmethod
    def of(cls, rule: Table, place: int) -> "Index":
        partners: dict[Row, list[int]] = {}
        for row in sorted(rule.rows):
            partners.setdefault(row[:place] + row[place + 1 :], []).append(row[place])
        return cls(partners)

    def sift(self, others: Row, place: int, literals: list[int]) -> tuple[list[int], bool]:
        fitting = self.partners.get(others, ())
        return [x for x in fitting if bisect_left(literals, x) < bisect(literals, x)], False


@dataclass(eq=False)
class AllDifferent(Rule):
    """No two of the variables may have equal values."""

    kinds: dict[int, int]  # of each literal; the same for equal values

    def holds(self, row: Sequence[int]) -> bool:
        return len({self.kinds[literal] for literal in row}) == len(row)


class KindsOnDemand(dict[int, int]):
    """The kinds of literals that are too many to list."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self.kinds = variables, Kinds()

    def __missing__(self, literal: int) -> int:
        return self.kinds.number(self.variables.values[literal])


@dataclass(eq=False)
class Linear(Rule):
    """A sum of whole numbers times whole numbers, from `low` to `high`."""

    factors: tuple[int, ...]
    low: int
    high: int

    def holds(self, row: Sequence[int]) -> bool:
        return bool(self.low <= dot(self.factors, self.numbers_of(row)) <= self.high)

    def numbers_of(self, literals: Sequence[int]) -> list[int]:
        return self.variables.values_of(literals)

    def shares(self, domains: list[list[int]]) -> list[dict[int, int]]:
        """For each variable, what each of its literals adds to the sum."""
        terms = zip(map(domains.__getitem__, self.scope), self.factors, strict=True)
        return [
            {x: factor * n for x, n in zip(own, self.numbers_of(own), strict=True)}
            for own, factor in terms
        ]


@dataclass(eq=False)
class Fractional(Linear):
    """One with values that are not ints, for which `numbers` stand."""

    numbers: dict[int, int]  # by literal

    def numbers_of(self, literals: Sequence[int]) -> list[int]:
        return [self.numbers.get(x, self.variables.values[x]) for x in literals]


def dot(factors: Iterable[Any], values: Iterable[Any]) -> Any:
    return sum(map(operator.mul, factors, values))


def all_different(variables: Variables, scope: Scope) -> Rule:
    if any(map(variables.is_wide, scope)):
        return AllDifferent(variables, scope, KindsOnDemand(variables))
    kinds = Kinds()
    literals = (literal for variable in scope for literal in variables.literals[variable])
    return AllDifferent(variables, scope, {x: kinds.number(variables.values[x]) for x in literals})


def table(variables: Variables, scope: Scope, rows: Iterable[Iterable[Any]]) -> Rule:
    """A table from rows of values, leaving out those that the domains cannot supply."""
    listed = []
    for given in settled(rows):  # whose order shows in that of `found`
        row = list(ordered(given)) if isinstance(given, Iterable) else None
        if isinstance(given, Mapping):
            names = [variables.names[variable] for variable in scope]
            row = [given[name] for name in names if name in given]
        if row is None or len(row) != len(scope):
            raise InputError(f"the row {given!r} is not a list of {len(scope)} values")
        listed.append(row)
    kinds = Kinds()
    columns: list[dict[int, list[int]]] = [{} for _ in scope]
    for at, variable in enumerate(scope):
        for literal in variables.candidates(variable, (row[at] for row in listed)):
            columns[at].setdefault(kinds.number(variables.values[literal]), []).append(literal)
    found: set[Row] = set()
    for row in listed:
        pairs = zip(columns, map(kinds.number, row), strict=True)
        found.update(product(*(column.get(kind, ()) for column, kind in pairs)))
    return Table(variables, scope, found)
