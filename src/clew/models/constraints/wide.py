"""Variables with more values than can be listed. Only a solver can search them."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice, pairwise
from typing import Any

from clew.models.constraints.variables import MAX_VALUES, Variables
from clew.results import InputError

MAX_LISTED = 256  # values of one range
MAX_RANGE = 1 << 60


class Computed:
    """Stands for a list, by a function of the index."""

    def __init__(self, item: Callable[[int], Any]) -> None:
        self.item = item

    def __getitem__(self, index: int) -> Any:
        return self.item(index)


class WideVariables(Variables):
    """Keeps long ranges as they are, and works out what is asked of a literal."""

    def __init__(self, domains: Mapping[Any, Iterable[Any]]) -> None:
        self.names = list(domains)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.domains: list[Sequence[Any]] = []
        self.whole, room = [], MAX_VALUES
        for name, domain in domains.items():
            if isinstance(domain, range) and domain[MAX_RANGE:]:
                raise InputError(f"the domain of {name!r} has more than 2**60 values")
            if isinstance(domain, range) and len(domain) > MAX_LISTED:
                self.whole.append(True)
                self.domains.append(domain if domain.step > 0 else domain[::-1])
            else:
                self.domains.append(values := self.listed(name, domain, room))
                room -= len(values)
        self.starts = [*accumulate(map(len, self.domains), initial=0)]
        self.literals = [range(*ends) for ends in pairwise(self.starts)]
        lists: list[Any] = [*map(Computed, (self.value, self.owner, self.pair))]
        self.values, self.owners, self.pairs = lists

    def owner(self, literal: int) -> int:
        return bisect(self.starts, literal) - 1

    def value(self, literal: int) -> Any:
        variable = self.owner(literal)
        return self.domains[variable][literal - self.starts[variable]]

    def pair(self, literal: int) -> tuple[Any, Any]:
        return self.names[self.owner(literal)], self.value(literal)

    def is_wide(self, variable: int) -> bool:
        return isinstance(self.domains[variable], range)

    def values_of(self, literals: Sequence[int]) -> Any:
        if isinstance(literals, range) and literals:  # which are all those of one variable
            return self.domains[self.owner(literals[0])]
        return super().values_of(literals)

    def candidates(self, variable: int, values: Iterable[Any]) -> Iterable[int]:
        if not isinstance(domain := self.domains[variable], range):
            return self.literals[variable]
        found = set()
        for value in values:
            try:
                found.add(self.starts[variable] + domain.index(int(value.real)))
            except (AttributeError, OverflowError, TypeError, ValueError):
                continue
        return found


def variables_of(domains: Mapping[Any, Iterable[Any]]) -> Variables:
    if not isinstance(domains, Mapping):
        raise InputError("the domains must be a dict from each variable's name to its values")
    # Variables may share an iterator, as from `dict.fromkeys`, and it can be read only once.
    iterators = {id(domain): domain for domain in domains.values() if isinstance(domain, Iterator)}
    listed = {key: [*islice(iterator, MAX_VALUES + 1)] for key, iterator in iterators.items()}
    domains = {name: listed.get(id(domain), domain) for name, domain in domains.items()}
    ranges = (domain for domain in domains.values() if isinstance(domain, range))
    size = sum(len(domain[: MAX_VALUES + 1]) for domain in ranges)
    return WideVariables(domains) if size > MAX_VALUES else Variables(domains)
