"""Lays a flat model out as the arrays of the learning search."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from clew.models.constraints.solving import filters
from clew.models.constraints.solving.domains import FIXED, FULL, MOVED, SOLID, THINNED
from clew.models.constraints.solving.flat import NO_FLAG, Flat, Relation

MAX_SPAN = 1 << 13  # of a domain that gets words only so that rules can leave gaps in it
MAX_MASKS = 1 << 18  # words, for one side of a pair


def words_of(domain: Sequence[int]) -> range:
    return range(domain[0] >> 5, (domain[-1] >> 5) + 1)


def bits_of(domain: Sequence[int]) -> list[int]:
    words, first = [0] * len(words_of(domain)), domain[0] >> 5
    for value in domain:
        words[(value >> 5) - first] |= 1 << (value & 31)
    return words


def span(domain: Sequence[int]) -> int:
    return domain[-1] - domain[0] + 1


def is_pair(relation: Relation) -> bool:
    """Whether to keep it as masks. `MAX_PAIRS` sees that one with forbidden rows is not large."""
    if len(relation.columns) != 2:
        return False
    x, y = map(span, relation.columns)
    return not relation.allowed or (max(x, y) <= MAX_SPAN and x * y <= 32 * MAX_MASKS)


class Layout:
    """`filters` says how each kind of rule lies in `data`."""

    def __init__(self, flat: Flat) -> None:
        self.domains = flat.domains
        self.data = array("q", [0, 0])  # No rule lies where the agenda has its heads.
        self.rules: list[int] = []
        self.watching: list[tuple[list[int], ...]] = [([], [], []) for _ in flat.domains]
        self.gapped = {v for v, domain in enumerate(flat.domains) if span(domain) > len(domain)}
        self.room = 0  # that the marks of a group need
        for factors, low, high, flag in flat.sums:
            rule = self.add(filters.SUM, factors, [*factors.values(), low, high, flag], MOVED)
            if flag != NO_FLAG:
                self.watching[flag][FIXED - 1].append(rule)
        for scope in flat.products:
            self.add(filters.PRODUCT, scope, [], MOVED)
        shared: dict[Relation, tuple[int, list[int]]] = {}
        for scope, relation in flat.tables:
            if relation not in shared:
                shared[relation] = (self.pair if is_pair(relation) else self.table)(relation)
            kind, numbers = shared[relation]
            self.gapped.update(scope if kind == filters.PAIR else self.modest(scope))
            self.add(kind, scope, numbers, THINNED)
        for scope in flat.groups:
            self.group(scope)
        self.asked = {}
        for scope, asked in flat.asked:
            self.gapped.update(self.modest(scope))
            self.asked[self.add(filters.ASKED, scope, [], FIXED)] = scope, asked

    def modest(self, scope: Iterable[int]) -> list[int]:
        return [variable for variable in scope if span(self.domains[variable]) <= MAX_SPAN]

    def add(self, kind: int, scope: Any, numbers: list[int], event: int | None) -> int:
        """Add a rule that an event wakes, and return its address."""
        rule = len(self.data)
        self.data.extend([kind, len(scope), *scope, *numbers])
        if event:
            self.rules.append(rule)
            for variable in scope:
                self.watching[variable][event - 1].append(rule)
        return rule

    def group(self, scope: Sequence[int]) -> None:
        self.gapped.update(modest := self.modest(scope))
        ends = [end >> 5 for v in scope for end in (self.domains[v][0], self.domains[v][-1])]
        first, words = min(ends), max(ends) + 1 - min(ends)
        has_words = len(modest) == len(scope) and 32 * words <= 2 * MAX_SPAN
        group = self.add(filters.GROUP, scope, [first, words], THINNED if has_words else None)
        self.room = max(self.room, 2 * words * has_words)
        for variable in scope:
            self.add(filters.UNEQUAL, [variable], [group], FIXED)

    def pair(self, relation: Relation) -> tuple[int, list[int]]:
        numbers, lacking = list[int](), 0
        for side in 0, 1:
            mine, others = relation.columns[side], relation.columns[1 - side]
            words = words_of(others)
            origin, least = len(self.data) - words.start, mine[0]
            self.data.extend(
                array("q", [0 if relation.allowed else FULL]) * span(mine) * len(words)
            )
            for row in relation.rows:
                at, other = row[side] - least, row[1 - side]
                self.data[origin + at * len(words) + (other >> 5)] ^= 1 << (other & 31)
            counts = Counter(row[side] for row in relation.rows)
            listed = [counts[value] for value in mine]
            lacking = max(lacking, len(others) - min(listed) if relation.allowed else max(listed))
            numbers += origin, least, len(words)
        return filters.PAIR, [lacking, *numbers]

    def table(self, relation: Relation) -> tuple[int, list[int]]:
        data, width = self.data, len(relation.columns)
        addresses = range(len(data), len(data) + width * len(relation.rows), width)
        data.extend(chain.from_iterable(relation.rows))
        entries, starts = list[int](), [0]
        for column in range(width):
            having = defaultdict(list)
            for address, row in zip(addresses, relation.rows, strict=True):
                having[row[column]].append(address)
            for value in sorted(having):
                entries += value, len(data)
                data.extend(having[value])
            starts.append(len(entries))
        first = len(data)
        data.extend([*entries, 0, first])
        return filters.TABLE, [first + start for start in starts]

    def cells(self) -> tuple[list[int], list[int]]:
        """The domains, and the origin of each."""
        cells = [end for domain in self.domains for end in (domain[0], domain[-1])]
        origins = [SOLID] * len(self.domains)
        for variable in sorted(self.gapped):
            domain = self.domains[variable]
            origins[variable], words = len(cells) - (domain[0] >> 5), len(words_of(domain))
            cells += bits_of(domain) if span(domain) > len(domain) else [FULL] * words
        return cells, origins

    def watchers(self) -> list[int]:
        places, rules, first = [], list[int](), 4 * len(self.domains)
        for lists in self.watching:
            places.append(first + len(rules))
            for own in lists:
                rules += own
                places.append(first + len(rules))
        return places + rules
