"""Branches on the variable with the fewest values, and removes what each choice rules out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from clew.models.constraints.calls import Calls
from clew.models.constraints.elimination import implied
from clew.models.constraints.ordering import Part
from clew.models.constraints.plain import AsWritten
from clew.models.constraints.propagators import Exclusions, Sums, Tables, starts
from clew.models.constraints.rules import AllDifferent, Fractional, Linear, Predicate, Rule, Table
from clew.models.constraints.store import Store
from clew.models.formulation import Formulation, table
from clew.problem import Path, Trusted

SOLVED, FAILED = -1, -2
SPAN = 1 << 20  # more than the variables, or the values of one
NO_RANK = 1 << 62
GO_ON, STEPS = -1, 64  # the choice that takes more steps among hidden variables, and how many
MAX_PAIRS = 10**7  # combinations of two variables, for a mask of the partners of each value
Position = tuple[int, int, int]  # the variable to branch on, the trail's height, how many in all


def is_pair(rule: Table) -> bool:
    sizes = [len(rule.variables.literals[variable]) for variable in rule.scope]
    return len(sizes) == 2 and sizes[0] * sizes[1] <= MAX_PAIRS


def by_degree(variables: Iterable[int], rules: list[Rule]) -> list[int]:
    degrees = Counter(variable for rule in rules for variable in rule.scope)
    return sorted(variables, key=lambda variable: -degrees[variable])


class Propagation(Formulation, Trusted):
    """Backtracking that narrows the other domains after each choice.

    The variables in `leading` are assigned before the others, and one part before the next.
    """

    def __init__(
        self,
        model: AsWritten,
        domains: list[list[int]],
        parts: list[Part],
        leading: Iterable[int],
    ) -> None:
        super().__init__(model)
        variables, rules = model.variables, [rule for part in parts for rule in part.rules]
        first = set(leading)
        tiers = {
            v: at + len(parts) * (v not in first) for at, p in enumerate(parts) for v in p.variables
        }
        rules += implied([r for r in rules if isinstance(r, Linear)], by_degree(tiers, rules))
        order = by_degree(tiers, rules)
        self.order, self.tiers = table(order), table(tiers[v] * SPAN for v in order)
        sums = [rule for rule in rules if isinstance(rule, Linear)]
        tables = [rule for rule in rules if isinstance(rule, Table) and not is_pair(rule)]
        calls = [rule for rule in rules if isinstance(rule, Predicate)]
        pairs = [r for r in rules if isinstance(r, Table) and is_pair(r)]
        groups = [rule for rule in rules if isinstance(rule, AllDifferent)]
        rows, literals = [len(rule.rows) for rule in tables], len(variables.values)
        store = self.store = Store(variables, domains, [*rows, 0], sum(rows) + 1)
        self.exclusions = Exclusions(store, literals, [*pairs, *groups])
        self.has_sums, self.has_tables = bool(sums), bool(tables)
        self.has_calls = bool(calls)
        if calls:
            self.calls = Calls(variables, calls, store.first_word[len(domains)] + len(tables))
        whole = [variables.whole[v] for v in variables.owners]
        self.numbers = [int(x) if ok else 0 for x, ok in zip(variables.values, whole, strict=True)]
        for numbers in (rule.numbers for rule in sums if isinstance(rule, Fractional)):
            for literal, number in numbers.items():
                self.numbers[literal] = number
        self.sums = Sums(sums, self.numbers if sums else [])
        self.watches_all = self.has_tables or self.sums.has_unsorted  # values, not just the ends
        words = (store.first_word[v + 1] - 1 for rule in tables for v in rule.scope)
        room = max([literals + len(domains), *words])
        self.tables = Tables(tables, room, store.first_word[len(domains)])
        self.chosen = table(room=len(domains))
        # A rule waits its turn as twice its number, plus 1 for a table.
        codes: dict[Rule, int] = {rule: 2 * at for at, rule in enumerate(sums)}
        codes |= {rule: 2 * at + 1 for at, rule in enumerate(tables)}
        watchers: list[list[int]] = [[] for _ in range(len(domains) + 1)]
        for rule, code in codes.items():
            for variable in rule.scope:
                watchers[variable].append(code)
        self.first_watcher = starts(watchers)
        self.watchers = table(code for own in watchers for code in own)
        self.agenda, self.is_due = table(room=len(codes)), table(room=2 * len(codes))
        for variable in order:  # so that every rule is revised once
            store.touch(variable)
        self.root = self.settle(0, len(order)), store.height[0], len(order)

    def start(self) -> Position:
        return self.root

    def choices(self, position: Position) -> Iterator[int]:
        if position[0] >= 0:
            yield from self.store.literals(position[0])

    def extend(self, position: Position, literal: int) -> Position:
        _, height, size = position
        self.assign(literal)
        return self.settle(height, size), self.store.height[0], size

    def retract(self, position: Position, literal: int) -> None:
        self.store.undo(position[1])

    def is_solution(self, position: Position) -> bool:
        return position[0] == SOLVED

    def assign(self, literal: int) -> None:
        self.exclusions.apply(self.store, literal)
        self.store.fix(literal)
        if self.has_calls:
            variable = self.store.variable_of[literal]
            self.chosen[variable] = literal
            self.calls.apply(self.store, self.chosen, variable)

    def settle(self, height: int, size: int) -> int:
        """Follow up the changes past a height of the trail. Return the variable to branch on."""
        if (self.has_sums or self.has_tables) and not self.revise(height):
            return FAILED
        store, best = self.store, NO_RANK
        for place in range(size):
            if store.cells[self.order[place]]:
                values = store.size(self.order[place])
                best = min(best, (values + self.tiers[place] * (values > 1)) * SPAN + place)
        if best < NO_RANK:
            return self.order[best % SPAN] if best >= SPAN else FAILED
        if self.has_calls:
            self.calls.confirm(store, self.chosen)
        return SOLVED

    def revise(self, seen: int) -> bool:
        """Revise the rules whose variables have changed, in turn, until none has."""
        store, first, end, possible = self.store, 0, 0, True
        while True:
            for change in range(seen, store.height[0] if possible else 0):
                if self.watches_all or store.moved_an_end(change):
                    variable = store.owner[store.changed[change]]
                    for at in range(self.first_watcher[variable], self.first_watcher[variable + 1]):
                        code = self.agenda[end % len(self.agenda)] = self.watchers[at]
                        end, self.is_due[code] = end + 1 - self.is_due[code], 1
            if first == end:
                return possible
            code, seen, first = self.agenda[first % len(self.agenda)], store.height[0], first + 1
            self.is_due[code] = 0
            if possible and self.has_tables and code % 2:
                possible = self.tables.revise(store, code // 2)
            elif possible and self.has_sums:
                possible = self.sums.revise(store, code // 2)


class Projection(Propagation, Trusted):
    """Branches only on the leading variables. Their values are a solution if the others can be
    filled in somehow. No hook can cut a search short, so that search is a chain of nodes with one
    choice each, `GO_ON`. Their variable is `FAILED` minus the steps taken so far."""

    def __init__(
        self,
        model: AsWritten,
        domains: list[list[int]],
        parts: list[Part],
        leading: Iterable[int],
    ) -> None:
        shown = set(leading)
        super().__init__(model, domains, parts, shown)
        self.is_shown = table(int(variable in shown) for variable in range(len(domains)))
        self.guesses, self.heights = table(room=len(domains)), table(room=len(domains))
        self.paused = table()  # the next variable, how many guesses stand, and the first variable

    def start(self) -> Position:
        self.store.undo(self.root[1])
        return self.judged(self.root)

    def choices(self, position: Position) -> Iterator[int]:
        if position[0] >= 0:
            yield from self.store.literals(position[0])
        elif position[0] < FAILED:
            yield GO_ON

    def extend(self, position: Position, literal: int) -> Position:
        return self.judged(
            position if literal == GO_ON else Propagation.extend(self, position, literal)
        )

    def judged(self, position: Position) -> Position:
        """The position, after some steps of the search for values of the hidden variables."""
        (variable, height, size), store, depth = position, self.store, 0
        steps = max(FAILED - variable, 0)
        limit = steps + STEPS + steps // 1024  # so that no chain is very deep
        if steps and store.height[0] > height:
            variable, depth = self.paused[0], self.paused[1]
        elif steps:  # they have been retracted
            variable, steps = self.paused[2], 0
        elif variable < 0 or self.is_shown[variable] or store.size(variable) == 1:
            return position
        else:
            self.paused[2] = variable
        while variable >= 0 or (variable == FAILED and depth > 0):
            if steps == limit:
                self.paused[0], self.paused[1] = variable, depth
                return FAILED - steps, height, size
            if variable >= 0:
                self.guesses[depth], self.heights[depth] = store.ends(variable)[0], store.height[0]
                self.assign(self.guesses[depth])
                seen, depth = self.heights[depth], depth + 1
            else:
                seen, depth = self.heights[depth - 1], depth - 1
                store.undo(seen)
                store.remove(self.guesses[depth])
            variable, steps = self.settle(seen, size), steps + 1
        return variable, height, size

    def solution(self, path: Path) -> Any:
        return super().solution(tuple(literal for literal in path if literal != GO_ON))

    def label(self, path: Path) -> str:
        return "fill in the others" if path[-1] == GO_ON else super().label(path)
