"""Takes the variables in a fixed order, and remembers only what later rules need.

States that remember the same merge, so a count takes time in proportion to the number of states,
not of solutions. Verdicts are kept, and a predicate is asked only about values that come up.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from itertools import accumulate, combinations
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from clew.models.constraints.plain import AsWritten
from clew.models.constraints.rules import AllDifferent, Index, Linear, Row, Rule, Table
from clew.models.formulation import Formulation
from clew.problem import Shared, Trusted

MAX_KNOWN = 200_000  # verdicts of one check
T = TypeVar("T")
Memory = tuple[int, ...]  # literals and unfinished sums
Picker = Callable[[Memory], Memory]
Sifted = tuple[list[int], bool]  # the literals that pass, and whether a rule raised on any
Position = tuple[int, Memory, Any]  # the depth, the memory, and a rule that raised with its row


class Term(NamedTuple):
    """A variable's share of a sum, and the range in which that must leave the sum so far."""

    rule: Linear
    amounts: dict[int, int]  # by literal
    low: int
    high: int

    def sift(self, others: Row, place: int, literals: list[int]) -> Sifted:
        low, high = self.low - sum(others), self.high - sum(others)
        return [x for x in literals if low <= self.amounts[x] <= high], False


class Check(NamedTuple):
    """A rule that is tested at one step, with the verdicts that it has given."""

    rule: Rule | Term | Index
    others: Picker
    place: int
    key: Picker  # all that this check and those before it depend on
    known: dict[Memory, Sifted]


@dataclass
class Step:
    """One variable's turn: which values pass, and what is remembered afterward."""

    literals: list[int]
    checks: list[Check] = field(default_factory=list)
    sums: list[tuple[Picker, dict[int, int]]] = field(default_factory=list)
    carry: Picker = tuple  # from the memory, the literal and the new sums
    forgets: bool = False  # whether the next state is the same for every literal
    has_raised: bool = False

    def sift(self, memory: Memory) -> Sifted:
        """The literals that pass every check, given what is remembered."""
        found = self.literals, False
        for rule, others, place, key, known in self.checks:
            if (sifted := known.get(seen := key(memory))) is None:
                literals, raised = rule.sift(others(memory), place, found[0])
                if len(known) > MAX_KNOWN:
                    known.clear()
                sifted = known[seen] = literals, raised or found[1]
                self.has_raised |= raised
            found = sifted
        return found

    def doubt(self, memory: Memory, literal: int) -> tuple[Rule, Row] | None:
        """A rule that raises on this literal, with its row, if there is one."""
        for rule, others, place, _, _ in self.checks:
            row = (*others(memory)[:place], literal, *others(memory)[place:])
            if isinstance(rule, Rule) and rule.verdict(row) is None:
                return rule, row
        return None


class SharedList(Shared, list[T]):
    """A list that a search need not save and restore."""


class Sweep(Formulation, Trusted):
    """Assigns one variable at each depth, in states that hold only what later rules need."""

    merge = True
    runs = "interpreted"

    def __init__(
        self, model: AsWritten, domains: list[list[int]], order: list[int], rules: list[Rule]
    ) -> None:
        super().__init__(model)
        self.steps = lay_out(domains, order, rules)

    def start(self) -> Position:
        return 0, (), None

    def choices(self, position: Position) -> list[int]:
        return self.steps[position[0]].sift(position[1])[0]

    def extend(self, position: Position, literal: int) -> Position:
        depth, memory, doubt = position
        step, longer = self.steps[depth], (*memory, literal)
        for so_far, amounts in step.sums:
            longer += (sum(so_far(memory)) + amounts[literal],)
        if step.has_raised:
            doubt = doubt or step.doubt(memory, literal)
        return depth + 1, step.carry(longer), doubt

    def is_solution(self, position: Position) -> bool:
        depth, _, doubt = position
        return depth == len(self.steps) and (not doubt or doubt[0].holds(doubt[1]))


class CountingSweep(Sweep, Trusted):
    """One value stands for all, where nothing later depends on it."""

    def choices(self, position: Position) -> list[int]:
        step = self.steps[position[0]]
        literals, raised = step.sift(position[1])
        return literals[:1] if step.forgets and not raised else literals

    def weight(self, position: Position, literal: int) -> int:
        step = self.steps[position[0]]
        if not step.forgets:
            return 1
        literals, raised = step.sift(position[1])
        return 1 if raised else len(literals)


def picker(places: list[int]) -> Picker:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def lay_out(domains: list[list[int]], order: list[int], rules: list[Rule]) -> list[Step]:
    """A step for each variable, with each rule tested as early as it can be."""
    depths = {variable: depth for depth, variable in enumerate(order)}
    due: list[list[Rule | Term]] = [[] for _ in order]
    last_use: dict[Hashable, int] = dict(depths.items())
    for rule in sorted(in_pairs(rules), key=lambda rule: len(rule.scope)):
        end = last_use[rule] = max(depths[variable] for variable in rule.scope)
        if isinstance(rule, Linear):
            for variable, term in terms(rule, domains, depths):
                due[depths[variable]].append(term)
        else:
            due[end].append(rule)
            last_use |= {variable: max(end, last_use[variable]) for variable in rule.scope}
    steps = SharedList[Step]()
    places: dict[Hashable, int] = {}  # in the memory, of each variable and sum
    for depth, variable in enumerate(order):
        step, read = Step(domains[variable]), set[int]()
        longer = places | {variable: len(places)}
        for test in due[depth]:
            if isinstance(test, Term):
                place, others = 0, [places[test.rule]] if test.rule in places else []
                step.sums.append((picker(others), test.amounts))
                longer[test.rule] = len(places) + len(step.sums)
            else:
                place = test.scope.index(variable)
                others = [places[v] for v in test.scope if v != variable]
            read.update(others)
            judge = Index.of(test, place) if isinstance(test, Table) else test
            step.checks.append(Check(judge, picker(others), place, picker(sorted(read)), {}))
        kept = {key: place for key, place in longer.items() if last_use[key] > depth}
        step.carry = picker(list(kept.values()))
        step.forgets = all(place < len(places) for place in kept.values())
        places = {key: place for place, key in enumerate(kept)}
        steps.append(step)
    return steps


def in_pairs(rules: list[Rule]) -> list[Rule]:
    """The rules, with each all-different as one for every pair, which can be tested sooner."""
    groups = [rule for rule in rules if isinstance(rule, AllDifferent)]
    pairs = [replace(rule, scope=pair) for rule in groups for pair in combinations(rule.scope, 2)]
    return [*pairs, *(rule for rule in rules if not isinstance(rule, AllDifferent))]


def terms(rule: Linear, domains: list[list[int]], depths: dict[int, int]) -> list[tuple[int, Term]]:
    """Each variable's share of a sum, in a range that lets the later ones finish it."""
    shares = zip(rule.scope, rule.shares(domains), strict=True)
    backward = sorted(shares, key=lambda share: -depths[share[0]])
    least = accumulate((min(own.values()) for _, own in backward), initial=0)
    most = accumulate((max(own.values()) for _, own in backward), initial=0)
    return [
        (variable, Term(rule, own, rule.low - high, rule.high - low))
        for (variable, own), low, high in zip(backward, least, most, strict=False)
    ]
