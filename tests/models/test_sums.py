"""Sums in `Constraints` whose numbers are not ints."""

import itertools
import math
import operator
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import clew
from clew.models.constraints.linear import RELATIONS

KINDS = [float, Decimal, Fraction, np.float64, np.float32, np.float16, np.longdouble]


def counts(model):
    return {clew.count(form, engine="python") for form in [model, *model.ladder().values()]}


def values(model):
    return sorted(tuple(solution.values()) for solution in clew.solutions(model))


@pytest.mark.parametrize(("factor", "total"), [*itertools.product(KINDS, repeat=2)])
def test_three_tenths_in_any_types(factor, total):
    model = clew.Constraints({"n": range(10)})
    model.linear({"n": factor("0.1")}, "==", total("0.3"))
    assert values(model) == [(3,)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("collect", [list, np.array])
def test_values_are_read_as_typed_and_come_back_as_given(kind, collect):
    domain = collect([kind(text) for text in ("0.7", "0.1", "0.2")])
    model = clew.Constraints(dict.fromkeys("ab", domain))
    model.linear({"a": 1, "b": 1}, "==", 0.3)
    assert values(model) == [(domain[1], domain[2]), (domain[2], domain[1])]


@pytest.mark.parametrize(
    ("factor", "total", "n"),
    [
        (1 / 3, 1, 3),
        (9 / 11, 9, 11),
        (1 / 49, 1, 49),
        (0.333, 0.999, 3),
        (1e-300, 7e-300, 7),
        (5e-324, 1.5e-323, 3),
        (1.1e300, 3.3e300, 3),
        (1e23, 3 * 10**23, 3),
        (1234567.89012345, 3703703.67037035, 3),
        # These were computed, and agree only in floats.
        (0.1, 0.1 + 0.2, 3),
        (math.pi, 11 * math.pi, 11),
        (2.0**-30, 5 * 2.0**-30, 5),
        (2.0**70, 5 * 2**70, 5),
    ],
)
def test_each_relation_cuts_at_the_same_place(factor, total, n):
    for relation, compare in RELATIONS.items():
        model = clew.Constraints({"n": range(60)})
        model.linear({"n": factor}, relation, total)
        assert values(model) == [(m,) for m in range(60) if compare(m, n)]


def test_scales_far_apart():
    model = clew.Constraints(dict.fromkeys("ab", range(4)))
    model.linear({"a": 1e300, "b": 1e-300}, ">", 2e300)
    assert counts(model) == {3 + 4}


@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.parametrize("odd", [math.inf, -math.inf, math.nan])
def test_numbers_that_are_not_finite(relation, odd):
    compare, tenth = RELATIONS[relation], Fraction(1, 10)
    for factor, value, total in (odd, 2, 3 * tenth), (tenth, odd, 3 * tenth), (tenth, 2, odd):
        model = clew.Constraints({"a": [0, 3, value], "b": [0, 1]})
        model.linear({"a": float(factor), "b": 0.1}, relation, float(total))
        sums = [factor * a + tenth * b for a in (0, 3, value) for b in (0, 1)]
        assert counts(model) == {sum(compare(each, total) for each in sums)}


def test_complex_numbers_are_added_as_they_are():
    model = clew.Constraints(dict.fromkeys("ab", (1, 1j, -1)))
    model.linear({"a": 0.5, "b": 0.5j}, "==", 0)
    assert counts(model) == {2}


def random_sums(seed):
    """A model in floats, and its solutions and their costs in fractions."""
    dice = random.Random(seed)

    def number():
        return Fraction(dice.randrange(-9, 10), dice.choice([1, 10, 10, 100, 3]))

    domains = {name: [*{number(): 0 for _ in range(5)}] for name in "abc"} | {"d": range(-2, 3)}
    model = clew.Constraints(
        {name: [*map(float, domains[name])] for name in "abc"} | {"d": range(-2, 3)}
    )
    rows = [dict(zip(domains, row, strict=True)) for row in itertools.product(*domains.values())]

    def add_up(terms, row):
        return sum(factor * row[name] for name, factor in terms.items())

    for _ in range(dice.randrange(1, 4)):
        terms = {name: number() for name in dice.sample("abcd", dice.randrange(1, 5))}
        relation = dice.choice([*RELATIONS])
        total = add_up(terms, dice.choice(rows)) if rows else 0
        model.linear({name: float(factor) for name, factor in terms.items()}, relation, total)
        rows = [row for row in rows if RELATIONS[relation](add_up(terms, row), total)]
    terms = {name: number() for name in "abcd"}
    model.minimize({name: float(factor) for name, factor in terms.items()})
    return model, rows, [float(add_up(terms, row)) for row in rows]


def test_random_sums():
    for seed in range(50):
        model, rows, costs = random_sums(seed)
        assert counts(model) == {len(rows)}
        assert values(model) == sorted(tuple(map(float, row.values())) for row in rows)
        for form in model, model.for_view("best"):
            best = clew.best(form, engine="python")
            assert (best and best.cost) == min(costs, default=None)


def test_sums_compile():
    model = clew.Constraints({"a": [0.7, 0.1, 0.4, 0.2], "b": range(9), "c": range(9)})
    model.linear({"a": 1, "b": 0.1, "c": 0.25}, "==", 1.2)
    model.linear({"b": 0.1, "c": 0.1}, "!=", 0.5)
    model.minimize({"a": -0.1, "b": 0.1})
    best = clew.best(model.for_view("best"), engine="compiled", workers=1)
    assert best == ({"a": 0.7, "b": 0, "c": 2}, -0.07)


def test_decimals_take_the_same_search_as_ints():
    def nodes(factors, total):
        model = clew.Constraints(dict.fromkeys("abcd", range(40)))
        model.linear(dict(zip("abcd", factors, strict=True)), "==", total)
        search = clew.Search(model, workers=1)
        return search.count(), search.stats.nodes

    assert nodes([0.01, 0.05, 0.1, 0.25], 1.1) == nodes([1, 5, 10, 25], 110)


@pytest.mark.parametrize("relation", RELATIONS)
def test_a_tie_among_computed_floats(relation):
    model = clew.Constraints({"a": range(150), "b": range(100)})
    model.linear({"a": math.pi, "b": -math.e}, relation, total := 7 * math.pi - 3 * math.e)
    sums = [a * math.pi - b * math.e for a in range(150) for b in range(100)]
    assert counts(model) == {sum(RELATIONS[relation](each, total) for each in sums)}


def test_computed_floats_are_added_as_in_python_and_still_prune():
    dice = random.Random(1)
    weights = [dice.uniform(1, 2) for _ in range(30)]
    total = weights[3] + weights[7]
    model = clew.Constraints(dict.fromkeys(range(30), (0, 1)))
    model.linear(dict(enumerate(weights)), "<=", total)
    subsets = (c for size in range(4) for c in itertools.combinations(weights, size))
    fitting = [sum(subset) for subset in subsets if sum(subset) <= total]
    assert clew.count(model, max_nodes=20_000, engine="python") == len(fitting)
    model.minimize(dict(enumerate(map(operator.neg, weights))))
    assert clew.best(model, max_nodes=20_000, engine="python").cost == -total


@pytest.mark.parametrize("kind", [float, np.float32, Decimal, Fraction])
def test_a_cost_has_the_type_of_its_terms(kind):
    model = clew.Constraints(dict.fromkeys("ab", (1, 2)))
    model.minimize({"a": kind("0.1"), "b": kind("0.2")})
    expected = (float if kind is np.float32 else kind)("0.3")
    cost = clew.best(model).cost
    assert (cost, type(cost)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("price", "cost"),
    [(1e-300, 3e-300), (1.1e300, 3.3e300), (1e308, math.inf), (math.inf, math.inf)],
)
def test_extreme_costs(price, cost):
    model = clew.Constraints({"a": (3, 4)})
    model.minimize({"a": price})
    assert clew.best(model) == ({"a": 3}, cost)


def test_a_knapsack_in_dollars():
    dice = random.Random(2)
    weights, worths = ([dice.randrange(10, 40) for _ in range(40)] for _ in range(2))
    costs = []
    for convert in int, lambda cents: cents / 100:
        model = clew.Constraints(dict.fromkeys(range(40), (0, 1)))
        model.linear(dict(enumerate(map(convert, weights))), "<=", convert(400))
        model.minimize({item: -convert(worth) for item, worth in enumerate(worths)})
        costs.append(clew.best(model, max_nodes=100).cost)
    assert costs[0] / 100 == costs[1]
