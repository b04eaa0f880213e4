"""What each kind of rule removes from the domains. The rules are kept in flat tables, so the
same compiled code serves any model."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise

from clew.models.constraints.rules import AllDifferent, Linear, Table
from clew.models.constraints.store import FULL, Store
from clew.models.formulation import table

Masks = dict[int, int]  # by word


def starts(groups: Iterable[list[int] | tuple[int, ...] | Masks]) -> list[int]:
    """Where each group begins, if they are laid end to end."""
    return table(accumulate(map(len, groups), initial=0))


class Exclusions:
    """All-different rules and tables of two variables. A literal sets off runs of masks."""

    def __init__(self, store: Store, literals: int, rules: list[AllDifferent | Table]) -> None:
        own: list[Masks] = [{} for _ in range(literals)]
        runs: list[Masks] = own[:]
        runs_of = [[literal] for literal in range(literals)]
        for rule in rules:
            if isinstance(rule, Table):
                restrict(store, rule, own)
                continue
            equals = defaultdict(list)
            for literal, kind in rule.kinds.items():
                equals[kind].append(literal)
            for group in equals.values():
                masks: Masks = {}
                runs.append(masks)
                for literal in group:
                    word = store.word_of[literal]
                    masks[word] = masks.get(word, FULL) ^ store.bit_of[literal]
                    runs_of[literal].append(len(runs) - 1)
        drop_unsupported(store, own)
        runs_of = [[run for run in mine if runs[run]] for mine in runs_of]
        self.first_run, self.runs = starts(runs_of), table(run for mine in runs_of for run in mine)
        self.first_mask, self.words = starts(runs), table(word for run in runs for word in run)
        self.masks = table((mask for run in runs for mask in run.values()), largest=FULL)

    def apply(self, store: Store, literal: int) -> None:
        for place in range(self.first_run[literal], self.first_run[literal + 1]):
            run = self.runs[place]
            for at in range(self.first_mask[run], self.first_mask[run + 1]):
                store.narrow(self.words[at], self.masks[at])


def restrict(store: Store, rule: Table, masks: list[Masks]) -> None:
    """Add to each literal's masks what it allows of the table's other variable."""
    for side in 0, 1:
        allowed: dict[tuple[int, int], int] = defaultdict(int)
        for row in rule.rows:
            other = row[1 - side]
            allowed[row[side], store.word_of[other]] |= store.bit_of[other]
        for literal in store.literals(rule.scope[side]):
            own = masks[literal]
            for word in store.words(rule.scope[1 - side]):
                own[word] = own.get(word, FULL) & allowed.get((literal, word), 0)


def drop_unsupported(store: Store, masks: list[Masks]) -> None:
    """Remove, once and for all, the literals that would leave another variable no value."""
    waiting = {store.variable_of[literal] for literal, own in enumerate(masks) if own}
    while waiting:
        for literal in [*store.literals(waiting.pop())]:
            others = {store.owner[word] for word in masks[literal]}
            fitting = {
                store.owner[w] for w, mask in masks[literal].items() if store.cells[w] & mask
            }
            if fitting != others:
                store.remove(literal)
                waiting |= others


def is_unsorted(literals: range, numbers: list[int]) -> bool:
    """Only ints are sorted, and even they may tie, as 1 and True do."""
    return any(a >= b for a, b in pairwise(numbers[literals.start : literals.stop]))


def extremes(store: Store, variable: int, numbers: list[int]) -> tuple[int, int]:
    """The literals of a domain that have the least number and the greatest."""
    least = greatest = store.ends(variable)[0]
    for literal in store.literals(variable):
        if numbers[literal] < numbers[least]:
            least = literal
        if numbers[literal] > numbers[greatest]:
            greatest = literal
    return least, greatest


class Sums:
    """Linear rules, which move the ends of domains, and sift those that are not sorted."""

    def __init__(self, rules: list[Linear], numbers: list[int]) -> None:
        self.numbers = table(numbers)  # of each literal
        self.first_term = starts(rule.scope for rule in rules)
        self.variables = table(v for rule in rules for v in rule.scope)
        self.factors = table(factor for rule in rules for factor in rule.factors)
        self.lows, self.highs = table(r.low for r in rules), table(r.high for r in rules)
        terms = sum(len(rule.scope) for rule in rules)
        self.firsts, self.lasts, self.widths = (table(room=terms) for _ in range(3))
        domains = {v: rule.variables.literals[v] for rule in rules for v in rule.scope}
        unsorted = {v for v, literals in domains.items() if is_unsorted(literals, numbers)}
        self.has_unsorted = bool(unsorted)
        self.unsorted = table(int(v in unsorted) for rule in rules for v in rule.scope)  # by term

    def revise(self, store: Store, rule: int) -> bool:
        """Remove the values that put a sum out of range. Return False if it cannot hold."""
        terms, least, most = range(self.first_term[rule], self.first_term[rule + 1]), 0, 0
        for term in terms:
            first, last = store.ends(self.variables[term])
            if first > last:
                return False
            if self.has_unsorted and self.unsorted[term]:
                first, last = extremes(store, self.variables[term], self.numbers)
            one = self.factors[term] * self.numbers[first]
            other = self.factors[term] * self.numbers[last]
            least, most = least + min(one, other), most + max(one, other)
            self.firsts[term], self.lasts[term], self.widths[term] = first, last, abs(one - other)
        rise, fall = self.highs[rule] - least, most - self.lows[rule]  # how far each end may move
        if rise < 0 or fall < 0:
            return False
        for term in terms:
            if self.widths[term] > min(rise, fall):
                first, last, factor = self.firsts[term], self.lasts[term], self.factors[term]
                up, down = (rise, fall) if factor > 0 else (fall, rise)
                low = self.numbers[last] - down // abs(factor)
                high = self.numbers[first] + up // abs(factor)
                if self.has_unsorted and self.unsorted[term]:
                    for literal in store.literals(self.variables[term]):
                        if not low <= self.numbers[literal] <= high:
                            store.remove(literal)
                else:
                    start, stop = self.find(first, last, low), self.find(first, last, high + 1)
                    store.keep(self.variables[term], start, stop)
        return True

    def find(self, first: int, last: int, number: int) -> int:
        """The first literal from `first` to `last` that is not below a number, or the next."""
        if self.numbers[last] - self.numbers[first] == last - first:  # no gaps
            return first + min(max(number - self.numbers[first], 0), last + 1 - first)
        while first <= last:
            middle = (first + last) // 2
            if self.numbers[middle] < number:
                first = middle + 1
            else:
                last = middle - 1
        return first


class Tables:
    """Tables of any size. The rows that are still possible come first in each one's stretch of
    `rows`, and a cell of the store says how many they are."""

    def __init__(self, rules: list[Table], words: int, first_cell: int) -> None:
        self.first_variable = starts(rule.scope for rule in rules)
        self.variables = table(v for rule in rules for v in rule.scope)
        self.first_row = table(accumulate((len(rule.rows) for rule in rules), initial=0))
        rows = [row for rule in rules for row in rule.rows]
        self.rows, self.literals = starts(rows), table(x for row in rows for x in row)
        self.counts = table(range(first_cell, first_cell + len(rules)))
        self.supported = table(room=words)

    def revise(self, store: Store, rule: int) -> bool:
        """Drop impossible rows, and values that no row has. Return whether a row is left."""
        scope = range(self.first_variable[rule], self.first_variable[rule + 1])
        at = start = self.first_row[rule]
        stop = start + store.cells[self.counts[rule]]
        while at < stop:
            row, possible = self.rows[at], True
            for place in range(row, row + len(scope)):
                possible &= store.has(self.literals[place])
            if possible:
                for place in range(row, row + len(scope)):
                    literal = self.literals[place]
                    self.supported[store.word_of[literal]] |= store.bit_of[literal]
                at += 1
            else:
                stop -= 1
                self.rows[at], self.rows[stop] = self.rows[stop], row
        store.put(self.counts[rule], stop - start)
        for place in scope:
            for word in store.words(self.variables[place]):
                store.narrow(word, self.supported[word])
                self.supported[word] = 0
        return stop > start
