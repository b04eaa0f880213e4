"""Turns a model's rules into a flat model."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import compress, pairwise, product, starmap
from math import inf, prod
from operator import not_
from typing import TYPE_CHECKING, Any

from clew.models.constraints.families import constants_of
from clew.models.constraints.objectives import Objective, numbers_in
from clew.models.constraints.ordering import Part
from clew.models.constraints.planning import MAX_TABLE, Plan
from clew.models.constraints.rules import AllDifferent, Fractional, Linear, Predicate, Rule, Table
from clew.models.constraints.solving.flat import LARGEST, Factors, Flat, Relation, Rough, Unfit
from clew.models.constraints.variables import Kinds, Scope
from clew.problem import Path

if TYPE_CHECKING:
    from clew.models.constraints.solving.tracing import Tracer

FEW = 1000  # combinations, for which a table beats any sums
MAX_PAIRS = 1_000_000  # combinations of two variables, for a table
MAX_CALLS, MAX_ROWS = 50_000_000, 2_000_000  # for all the tables together
MAX_SPREAD = 8  # of the span of some values over their number, if they are to stand for themselves


class Flattening:
    """A part of a model as a `flat` one, whose first variables are those of the part.

    A value's code is the value itself where those are ints that lie close, and else its position.
    """

    def __init__(self, plan: Plan, part: Part, tables: Tables) -> None:
        self.plan, self.variables, self.tables = plan, plan.model.variables, tables
        self.flat, self.part = Flat(), part
        self.places = {variable: place for place, variable in enumerate(part.variables)}
        self.plain: set[int] = set()  # the variables whose values are their own codes
        self.is_recoded = False  # whether the prices are in other units than the cost
        self.ceiling: tuple[Linear, Rough] | None = None  # the exact cost, if they are rough
        for variable in part.variables:
            self.flat.variable(self.codes(variable))
        for rule in part.rules:
            plan.check_time()
            try:
                self.add(rule)
            except Unfit:
                self.flat.asked.append((self.placed(rule.scope), rule))

    @cached_property
    def tracer(self) -> Tracer:
        from clew.models.constraints.solving.tracing import Tracer

        return Tracer(self.flat)

    def placed(self, scope: Scope) -> Scope:
        return tuple(map(self.places.__getitem__, scope))

    def codes(self, variable: int) -> Sequence[int]:
        values = self.plan.values(variable)
        if self.variables.whole[variable] and max(-values[0], values[-1]) <= LARGEST:
            span, is_wide = range(values[0], values[-1] + 1), self.variables.is_wide(variable)
            room = len(values) if is_wide else MAX_SPREAD * len(values) + 64
            if len(span) <= room and (is_wide or len(set(values)) == len(values)):
                self.plain.add(variable)
                return span if len(span) == len(values) else values
        return range(len(values))

    def literal(self, place: int, code: int) -> int:
        at = bisect_left(self.flat.domains[place], code)
        return int(self.plan.domains[self.part.variables[place]][at])

    def path(self, codes: Sequence[int]) -> Path:
        """The literals of a solution of the flat model."""
        return tuple(self.literal(place, codes[place]) for place in self.places.values())

    def coded(self, variable: int, numbers: Sequence[int], domain: Sequence[int]) -> int:
        """A new variable, which is the number of that which another has among its values."""
        place, made = self.places[variable], self.flat.variable(domain)
        codes = self.flat.domains[place]
        rows: list[tuple[int, ...]] = [*zip(codes, numbers, strict=True)]
        self.flat.tables.append(((place, made), Relation([codes, domain], rows)))
        return made

    def number(self, variable: int, numbers: dict[int, int]) -> int:
        """The flat variable for a variable's value, or for the int that stands for it in sums."""
        if variable in self.plain:
            return self.places[variable]
        if (key := ("number", variable)) not in self.flat.defined:
            own = self.plan.values(variable)
            if not self.variables.whole[variable]:
                own = [numbers[literal] for literal in self.plan.domains[variable]]
            if isinstance(own, range):
                made = self.flat.total({self.places[variable]: own.step}, own.start)
            else:
                made = self.coded(variable, [*map(int, own)], range(min(own), max(own) + 1))
            self.flat.defined[key] = made
        return self.flat.defined[key]

    def terms(self, scope: Scope, factors: Sequence[int], numbers: dict[int, int]) -> Factors:
        pairs = zip(scope, factors, strict=True)
        return {self.number(v, numbers): int(factor) for v, factor in pairs if factor}

    def add(self, rule: Rule) -> None:
        if isinstance(rule, Linear):
            self.add_sum(rule)
        elif isinstance(rule, AllDifferent):
            self.flat.groups += [self.kinds(rule)] * (len(rule.scope) > 1)
        elif isinstance(rule, Table):
            self.add_table(rule)
        elif isinstance(rule, Predicate):
            self.add_predicate(rule)

    def add_sum(self, rule: Linear) -> None:
        """One of very long numbers prunes roughly, and Python has the last word."""
        numbers = rule.numbers if isinstance(rule, Fractional) else {}
        terms = self.terms(rule.scope, rule.factors, numbers)
        try:
            self.flat.bound(terms, rule.low, rule.high)
        except Unfit:
            rough = self.flat.rough(terms)
            self.flat.bound(rough.factors, *rough.span(rule.low, rule.high))
            raise

    def kinds(self, rule: AllDifferent) -> Scope:
        """Flat variables that are equal just where the rule's are."""
        if self.plain.issuperset(rule.scope) or any(map(self.variables.is_wide, rule.scope)):
            return self.whole(rule.scope)
        kinds = Kinds()
        each = [[kinds.number(rule.kinds[x]) for x in self.plan.domains[v]] for v in rule.scope]
        pairs = zip(rule.scope, each, strict=True)
        return tuple(self.coded(v, own, sorted(set(own))) for v, own in pairs)

    def add_table(self, rule: Table) -> None:
        scope = self.placed(rule.scope)
        domains, codes = [self.flat.domains[place] for place in scope], {}
        for variable, domain in zip(rule.scope, domains, strict=True):
            literals = self.plan.domains[variable]
            for literal in {row[rule.scope.index(variable)] for row in rule.rows}:
                at = bisect_left(literals, literal)
                if at < len(literals) and literals[at] == literal:
                    codes[literal] = domain[at]
        rows = (tuple(map(codes.get, row)) for row in sorted(rule.rows))
        kept: list[Any] = [row for row in rows if None not in row]
        self.flat.tables.append((scope, Relation(domains, kept)))

    def add_predicate(self, rule: Predicate) -> None:
        """Sums suit inequalities. A table also finds the gaps that an equation leaves."""
        scope = self.placed(rule.scope)
        domains = [self.flat.domains[place] for place in scope]
        size = prod(map(len, domains))
        key = self.tables.key(rule) if self.tables.can_hold(size, len(scope)) else None
        if key not in self.tables.known and size > FEW:
            with suppress(Unfit):
                return self.trace(rule, unless_it_equates=self.tables.can_afford(size, len(scope)))
        if key is not None and (relation := self.tables.relation(key, rule, domains)):
            return self.flat.tables.append((scope, relation))
        return self.trace(rule, unless_it_equates=False)

    def trace(self, rule: Predicate, unless_it_equates: bool) -> None:
        with self.flat.tentatively():
            self.tracer.require(rule.test, self.whole(rule.scope))
            if unless_it_equates and self.tracer.equates:
                raise Unfit

    def whole(self, scope: Scope) -> Scope:
        if not all(self.variables.whole[variable] for variable in scope):
            raise Unfit
        return tuple(self.number(variable, {}) for variable in scope)

    def minimize(self, objective: Objective, own: Factors) -> None:
        """Add the part's share of a sum, or all of another objective. Raises `Unfit`."""
        if objective.factors is not None:
            scope = tuple(variable for variable in self.places if variable in own)
            self.add_prices(scope, tuple(own[v] for v in scope), numbers_in(objective))
        elif objective.scope and objective.scope[0] in self.places:
            try:
                with self.flat.tentatively():
                    self.flat.prices = self.tracer.value(
                        objective.cost, self.whole(objective.scope)
                    )
            except Unfit:
                self.flat.prices = {self.rank(objective.cost, objective.scope): 1}
                self.is_recoded = True
        self.flat.total(self.flat.prices)

    def add_prices(self, scope: Scope, factors: tuple[int, ...], numbers: dict[int, int]) -> None:
        flat = self.flat
        flat.prices = self.terms(scope, factors, numbers)
        try:
            flat.ends(flat.prices, LARGEST // 2)
        except Unfit:
            rule = Fractional(self.variables, scope, factors, *flat.ends(flat.prices, inf), numbers)
            rough = flat.rough(flat.prices)
            flat.prices, self.ceiling, self.is_recoded = rough.factors, (rule, rough), True
            flat.asked.append((self.placed(scope), rule))

    def rank(self, cost: Callable[..., Any], scope: Scope) -> int:
        """A variable for the place of a cost among all that there can be."""
        places = self.placed(scope)
        domains = [self.flat.domains[place] for place in places]
        if prod(map(len, domains)) > MAX_TABLE:
            raise Unfit
        try:
            costs = [*starmap(cost, product(*map(self.plan.values, scope)))]
            order = sorted(set(costs))
            if not (all(a < b for a, b in pairwise(order)) and order[0] <= order[0]):
                raise Unfit
        except Exception:
            raise Unfit from None
        ranks, made = {x: at for at, x in enumerate(order)}, self.flat.between(0, len(order) - 1)
        rows = [(*row, ranks[x]) for row, x in zip(product(*domains), costs, strict=True)]
        self.flat.tables.append(((*places, made), Relation([*domains, range(len(order))], rows)))
        return made


class Tables:
    """Tabulates predicates. Those with the same code, constants and domains share one table."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.calls, self.rows = plan, 0, 0
        self.known: dict[object, Relation] = {}
        self.shapes: dict[int, int] = {}  # of each variable; the same for the same values
        self.kinds = Kinds()

    def can_hold(self, size: int, arity: int) -> bool:
        return size <= (MAX_PAIRS if arity == 2 else MAX_TABLE)

    def can_afford(self, size: int, arity: int) -> bool:
        has_room = self.calls + size <= MAX_CALLS and self.rows <= MAX_ROWS
        return has_room and self.can_hold(size, arity)

    def key(self, rule: Predicate) -> object:
        for variable in rule.scope:
            if variable not in self.shapes:
                self.shapes[variable] = self.kinds.number(identities(self.plan.values(variable)))
        shapes = tuple(map(self.shapes.__getitem__, rule.scope))
        code, constants = constants_of(rule.test)
        return code, identities(constants), shapes

    def relation(
        self, key: object, rule: Predicate, domains: list[Sequence[int]]
    ) -> Relation | None:
        """None if too much has been tabulated."""
        size = prod(map(len, domains))
        if key not in self.known and self.can_afford(size, len(domains)):
            values = product(*map(self.plan.values, rule.scope))
            try:
                false = [*map(not_, starmap(rule.test, values))]
            except Exception:  # which is raised again if a solution has such a row
                literals = product(*map(self.plan.domains.__getitem__, rule.scope))
                false = [rule.verdict(row) is False for row in literals]
            allowed = len(domains) != 2 or 2 * sum(false) >= size
            rows = [*compress(product(*domains), map(not_, false) if allowed else false)]
            self.known[key] = Relation(domains, rows, allowed)
            self.calls, self.rows = self.calls + size, self.rows + len(rows)
        return self.known.get(key)


def identities(values: Sequence[Any]) -> object:
    """Equal only for values that no predicate could tell apart."""
    return tuple([value if type(value) in (int, str) else (id(value),) for value in values])
