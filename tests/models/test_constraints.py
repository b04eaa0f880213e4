"""`Constraints`, against brute force."""

import functools
import itertools
import json
import math
import operator
import random
import threading
from fractions import Fraction

import numpy as np
import pytest

import clew
from clew.models.constraints import bundling, calls, elimination, ordering, planning, separating
from clew.models.constraints.linear import RELATIONS

POOLS = [range(-3, 4), range(-40, 40), [0.5, 1, 2, Fraction(1, 3), -1.5], [0, 1, 2, 10**30]]
BAND, LONG_POOLS = 3, [[0, 1], range(-2, 3), [0.5, -1.25, 2, 0]]
TESTS = [
    lambda *values: sum(values) % 3 != 0,
    lambda *values: list(values) == sorted(values),
    lambda *values: math.prod(values) < 3,
]


def random_model(seed, pools=POOLS):
    """A model, its solutions by brute force, and the generator that made it."""
    dice = random.Random(seed)
    domains = {}
    for name in "abcde"[: dice.choice([0, 1, 2, 3, 3, 4, 4, 5, 5])]:
        pool = dice.choice(pools[: dice.choice([1, 1, 2, 4])])
        size = dice.choice([0, 1, 70] + [2, 3, 4, 4] * 5)
        wide = size == 70 and not any(len(other) > 4 for other in domains.values())
        domains[name] = dice.sample(pool, min(size, len(pool) if wide else 4))
    model, checks = clew.Constraints(domains), []
    for _ in range(dice.randrange(5)):
        scope = dice.sample(list(domains), min(len(domains), dice.choice([0, 1, 2, 2, 2, 3, 3, 4])))
        checks.append((scope, add_rule(dice, model, scope, domains)))
    everything = (dict(zip(domains, v, strict=True)) for v in itertools.product(*domains.values()))
    found = [s for s in everything if all(test(*map(s.get, scope)) for scope, test in checks)]
    return model, found, dice


def add_rule(dice, model, scope, domains):
    match dice.randrange(4):
        case 0:
            model.require(test := dice.choice(TESTS), scope)
            return test
        case 1:
            model.all_different(scope)
            return lambda *values: len(set(values)) == len(values)
        case 2:
            rows = [r for r in itertools.product(*map(domains.get, scope)) if dice.random() < 0.6]
            model.table(scope, rows + rows[:1] + [["absent"] * len(scope)] * bool(scope))
            return lambda *values: values in rows
    factors = [dice.choice([-3, -1, -1, 0, 1, 1, 2, 2, 0.5]) for _ in scope]
    relation, total = dice.choice(list(RELATIONS)), dice.randrange(-4, 5)
    model.linear(dict(zip(scope, factors, strict=True)), relation, total)
    return lambda *values: RELATIONS[relation](exact_sum(factors, values), total)


def exact_sum(factors, values):
    return sum(Fraction(f) * Fraction(x) for f, x in zip(factors, values, strict=True))


def canonical(solutions):
    return sorted(tuple(solution.items()) for solution in solutions)


@pytest.fixture(params=["swept", "tabulated", "inlined", "called"])
def method(request, monkeypatch):
    """Small models go to the sweep, unless the limits say otherwise."""
    monkeypatch.setattr(bundling, "MAX_BUNDLE", 10)
    if request.param != "swept":
        monkeypatch.setattr(ordering, "MAX_STATES", 0)
    if request.param in ("inlined", "called"):
        monkeypatch.setattr(planning, "MAX_TABLE", 0)
    if request.param == "called":
        monkeypatch.setattr(calls, "MAX_INLINED", 0)


def check_random_model(seed, **options):
    model, expected, dice = random_model(seed)
    names = model.variables.names
    found = list(clew.solutions(model, **options))
    assert canonical(found) == canonical(expected)
    assert clew.solve(model, **options) == (found[0] if found else None)
    assert clew.count(model, **options) == len(expected)
    assert clew.count(model.for_verb("count"), **options) == len(expected)
    assert all(solution in expected for solution in clew.sample(model, 2, seed, **options))

    terms = {name: dice.randrange(-2, 3) for name in names if dice.random() < 0.7}

    def cost(*values):
        return exact_sum(terms.values(), values)

    model.minimize(*dice.choice([[terms], [cost, terms]]))
    if best := clew.best(model, **options):
        assert best.solution in expected
        assert best.cost == type(best.cost)(cost(*map(best.solution.get, terms)))
    costs = [type(best.cost)(cost(*map(solution.get, terms))) for solution in expected]
    assert (best and best.cost) == min(costs, default=None)

    shown = [name for name in names if dice.random() < 0.5]
    model.project(shown)
    views = sorted({tuple((name, solution[name]) for name in shown) for solution in expected})
    assert canonical(clew.solutions(model, **options)) == views
    assert clew.count(model, **options) == len(views)


@pytest.mark.usefixtures("method")
def test_random_models():
    for seed in range(60):
        check_random_model(seed, engine="python", workers=1)


def long_model(seed):
    """Hundreds of variables in a band: each rule links a few that lie close together. Whatever
    comes before, some value of a rule's last variable fits."""
    dice = random.Random(seed)
    size, pool = dice.choice([130, 260, 350, 520, 700]), dice.choice(LONG_POOLS)
    domains = {v: dice.sample(pool, dice.choice([1, 2, 2, 2, 2])) for v in range(size)}
    model, due = clew.Constraints(domains), {v: [] for v in domains}
    for last in range(2, size):
        scope = [*dice.sample(range(max(last - BAND, 0), last), dice.choice([1, 2, 2])), last]
        heads = itertools.product(*map(domains.get, scope[:-1]))
        spared = {(*head, dice.choice(domains[last])) for head in heads}
        others = itertools.product(*map(domains.get, scope))
        rows = spared | {row for row in others if dice.random() < 0.3}
        if dice.random() < 0.5:
            model.table(scope, rows)
        else:
            model.require(lambda *values, rows=rows: values in rows, scope)
        if dice.random() < 0.4:
            factors = [dice.choice([-2, -1, 1, 0.5]) for _ in scope]
            total = max(exact_sum(factors, row) for row in spared)
            model.linear(dict(zip(scope, factors, strict=True)), "<=", total)
            rows = {row for row in rows if exact_sum(factors, row) <= total}
        due[last].append((scope, rows))
    return model, domains, due, {v: dice.randrange(-2, 3) for v in domains}


def by_windows(domains, due, prices):
    """The count and the least cost, by dynamic programming over the last few values."""
    level = {(): (1, 0)}
    for v, domain in domains.items():
        above, level = level, {}
        for (window, (ways, cost)), value in itertools.product(above.items(), domain):
            seen = (*window, value)
            if all(tuple(seen[u - v - 1] for u in scope) in rows for scope, rows in due[v]):
                more, least = level.get(seen[-BAND:], (0, math.inf))
                level[seen[-BAND:]] = ways + more, min(least, cost + prices[v] * value)
    return sum(ways for ways, _ in level.values()), min(cost for _, cost in level.values())


@pytest.mark.parametrize("seed", range(6))
def test_random_models_with_hundreds_of_variables(seed):
    model, domains, due, prices = long_model(seed)
    count, least = by_windows(domains, due, prices)
    options = {"engine": "python", "workers": 1, "max_nodes": 200_000}
    assert clew.count(model, **options) == count
    model.minimize(prices)
    best = clew.best(model, **options)
    assert best.cost == least
    found = [best.solution, *clew.sample(model, 1, seed, **options)]
    for form in model, model.ladder()["propagation"]:
        found += itertools.islice(clew.solutions(form, **options), 3)
    for solution, (scope, rows) in itertools.product(found, itertools.chain(*due.values())):
        assert tuple(map(solution.get, scope)) in rows
    model.project([0])
    assert canonical(clew.solutions(model, **options)) == [((0, x),) for x in sorted(domains[0])]


@pytest.mark.parametrize("size", [255, 256, 257, 260, 520])
def test_tables_over_many_variables_of_few_values(size):
    model = clew.Constraints(dict.fromkeys(range(size), (0, 1)))
    for at in range(size - 2):
        model.require(lambda a, b, c: c == a ^ b, range(at, at + 3))
    model.project([0, size - 1])
    ends = {(a, (a, b, a ^ b)[(size - 1) % 3]) for a in (0, 1) for b in (0, 1)}
    assert sorted(tuple(s.values()) for s in clew.solutions(model)) == sorted(ends)


def test_a_sum_over_values_that_tie():
    model = clew.Constraints({"a": [False, 0, 2], "b": [0, 1, True, 3]})
    model.linear({"a": 1, "b": 1}, "==", 3)
    assert {clew.count(form) for form in [model, *model.ladder().values()]} == {4}


def test_the_plain_hooks_agree():
    for seed in range(40):
        model, expected, _ = random_model(seed)
        plain = model.ladder()["in the order given"]
        assert canonical(clew.solutions(plain)) == canonical(expected)


def queens(n, copies=1):
    model = clew.Constraints({(k, row): range(n) for k in range(copies) for row in range(n)})
    for k in range(copies):
        model.all_different([(k, row) for row in range(n)])
        for i, j in itertools.combinations(range(n), 2):
            model.require(lambda a, b, gap=j - i: abs(a - b) != gap, [(k, i), (k, j)])
    return model


def mixed():
    """Every kind of rule that compiles, with negative values and a domain of several words."""
    model = clew.Constraints({**dict.fromkeys("abcd", range(-3, 4)), "e": range(-100, 100, 3)})
    model.all_different("abcd")
    model.linear({"a": 9, "b": -7, "d": 2, "e": 1}, "<", 4)
    model.linear({"c": 20, "e": -1}, "<=", 30)
    model.require(lambda a, b, c: (a * b + c) % 3)
    model.require(lambda d, e: e % 4 != d)
    everything = itertools.product(itertools.permutations(range(-3, 4), 4), range(-100, 100, 3))
    return model, [
        dict(zip("abcde", (a, b, c, d, e), strict=True))
        for (a, b, c, d), e in everything
        if 9 * a - 7 * b + 2 * d + e < 4 and 20 * c - e <= 30 and (a * b + c) % 3 and e % 4 != d
    ]


def test_compiled_propagation():
    model, expected = mixed()
    options = {"engine": "compiled", "workers": 2}
    search = clew.Search(model.ladder()["propagation"], **options)
    assert canonical(search.solutions()) == canonical(expected)
    assert search.stats.walker == "compiled"
    model.minimize({"a": 3, "e": -1})
    assert clew.best(model, **options).cost == min(3 * s["a"] - s["e"] for s in expected)
    model.project("ce")
    views = {(s["c"], s["e"]) for s in expected}
    assert clew.count(model, engine="python", workers=1) == len(views)


def test_independent_parts_multiply():
    assert clew.count(queens(8, copies=5)) == 92**5
    assert clew.count(clew.Constraints(dict.fromkeys(range(100), range(10)))) == 10**100


def test_best_and_sample_take_the_parts_separately():
    one, five = queens(7), queens(7, copies=5)
    for model in one, five:
        model.minimize({name: name[1] % 3 - 1 for name in model.variables.names})
    least = min(sum(x * (row % 3 - 1) for (_, row), x in s.items()) for s in clew.solutions(one))
    assert clew.best(five, max_nodes=1000).cost == 5 * least
    [drawn] = clew.sample(five, seed=1, max_nodes=10_000)
    boards = [tuple(s.values()) for s in clew.solutions(one)]
    assert all(tuple(drawn[k, row] for row in range(7)) in boards for k in range(5))


def test_best_of_a_knapsack():
    dice = random.Random(1)
    weights, worths = ([dice.randrange(10, 40) for _ in range(40)] for _ in range(2))
    most = [0] * 401
    for weight, worth in zip(weights, worths, strict=True):
        most = [*most[:weight], *map(max, most[weight:], [m + worth for m in most])]
    model = clew.Constraints(dict.fromkeys(range(40), (0, 1)))
    model.linear(dict(enumerate(weights)), "<=", 400)
    model.minimize({item: -worth for item, worth in enumerate(worths)})
    assert clew.best(model, max_nodes=100).cost == -most[400]


def test_of_two_hard_parts_the_later_has_no_solution(monkeypatch):
    monkeypatch.setattr(separating, "GLANCE", 1)
    monkeypatch.setattr(separating, "LOOKS", (1, 2000))
    names = [f"pigeon {number}" for number in range(7)]
    model = clew.Constraints(dict.fromkeys(range(6), range(12)) | dict.fromkeys(names, range(6)))
    model.require(lambda *values: sum(values) >= 12 and values[0] == values[-1], range(6))
    add_pigeons(model, names)
    assert clew.solve(model, max_nodes=5000) is None


def test_max_nodes_stops_the_look_at_each_part():
    flocks = [[f"{kind} {number}" for number in range(13)] for kind in ("pigeon", "dove")]
    model = clew.Constraints(dict.fromkeys(flocks[0] + flocks[1], range(12)))
    for names in flocks:
        add_pigeons(model, names)
    with pytest.raises(clew.Incomplete, match="max_nodes at 3,000") as stop:
        clew.solve(model, max_nodes=3000, engine="python")
    assert stop.value.found is None


def test_equations_are_combined():
    lines = [range(r, r + 4) for r in range(0, 16, 4)] + [range(c, 16, 4) for c in range(4)]
    model = clew.Constraints(dict.fromkeys(range(16), range(3)))
    for line in *lines, (0, 5, 10, 15), (3, 6, 9, 12):
        model.linear(dict.fromkeys(line, 2), "==", 6)
    [center] = elimination.implied(
        model.rules, [0, 3, 5, 6, 9, 10, 12, 15, 1, 2, 4, 7, 8, 11, 13, 14]
    )
    assert (sorted(center.scope), center.low / center.factors[0]) == ([5, 6, 9, 10], 3)
    assert clew.count(model.ladder()["propagation"], engine="python") == clew.count(model) > 0


@pytest.mark.usefixtures("method")
def test_random_equations():
    for seed in range(25):
        dice, model = random.Random(seed), clew.Constraints(dict.fromkeys(range(5), (-1, 0, 2)))
        rows = list(itertools.product((-1, 0, 2), repeat=5))
        planted = dice.choice(rows)
        for _ in range(dice.randrange(2, 6)):
            terms = {v: dice.randrange(-2, 3) for v in dice.sample(range(5), 4)}
            total = sum(factor * planted[v] for v, factor in terms.items()) + (seed % 9 == 0)
            model.linear(terms, "==", total)
            rows = [row for row in rows if sum(f * row[v] for v, f in terms.items()) == total]
        assert sorted(tuple(s.values()) for s in clew.solutions(model)) == rows


def test_wide_predicates_and_objectives_compile():
    model = clew.Constraints({**dict.fromkeys("abc", range(70)), "unused": [(1, 2)]})
    model.require(lambda a, b, c: c * c == a * a + b * b and c // a < 2)
    model.linear({"a": 1}, ">", 0)
    model.minimize(lambda a, b: b / a - a * b)
    search = clew.Search(model, engine="compiled", workers=1)
    assert search.best() == ({"a": 52, "b": 39, "c": 65, "unused": (1, 2)}, 39 / 52 - 52 * 39)
    assert search.stats.walker == "compiled"


def test_limits_span_the_parts():
    search = clew.Search(queens(8), workers=1)
    search.count()
    with pytest.raises(clew.Incomplete, match="max_nodes") as stop:
        clew.count(queens(8, copies=3), max_nodes=search.stats.nodes + 50, workers=1)
    assert (stop.value.found, stop.value.stats.nodes) == (0, search.stats.nodes + 50)


def test_narrow_models_have_counts_of_any_size():
    path = clew.Constraints(dict.fromkeys(range(70), "rgb"))
    for at in range(69):
        path.require(operator.ne, [at, at + 1])
    assert clew.count(path) == 1770887431076116955136
    coins = clew.Constraints(dict.fromkeys(range(100), (0, 1)))
    coins.linear(dict.fromkeys(range(100), 1), "==", 50)
    assert clew.count(coins) == math.comb(100, 50)
    assert sum(clew.sample(coins, seed=1)[0].values()) == 50


def test_wide_domains():
    model = clew.Constraints(dict.fromkeys("abc", range(0, 3000, 3)))
    model.linear({"a": 1, "b": 2, "c": 3}, "==", 9000)
    model.linear({"a": 1, "b": -1}, ">=", 2400)
    model.all_different()
    rows = [
        (a, b, (9000 - a - 2 * b) // 3) for b in range(0, 600, 3) for a in range(b + 2400, 3000, 3)
    ]
    rows = [row for row in rows[::7] if row[2] % 3 == 0 and len(set(row)) == 3]
    model.table("abc", [*rows, (0, 3, 6), (2997, 0, 0)])
    assert sorted(tuple(found.values()) for found in clew.solutions(model)) == sorted(rows) != []


def test_a_chain_is_settled_without_search():
    model = clew.Constraints(dict.fromkeys(range(40), range(40)))
    for at in range(39):
        model.require(operator.gt, [at, at + 1])
    assert clew.solve(model, max_nodes=100) == {at: 39 - at for at in range(40)}


@pytest.mark.usefixtures("method")
def test_the_first_solutions_arrive_at_once():
    model = clew.Constraints(dict.fromkeys(range(12), range(10)))
    assert len(list(itertools.islice(clew.solutions(model, max_nodes=1000), 5))) == 5


@pytest.mark.usefixtures("method")
def test_a_predicate_may_raise_on_values_that_another_rejects():
    model = clew.Constraints(dict.fromkeys("abc", range(4)))
    model.require(lambda a, b: a % b == 0)
    model.require(lambda b: 6 // b > 0)
    for verb in clew.count, lambda model: list(clew.solutions(model)):
        with pytest.raises(ZeroDivisionError):
            verb(model)
    model.require(lambda b, c: b > c)
    assert clew.count(model) == len(list(clew.solutions(model))) == 4 + 2 * 2 + 2 * 3


def test_sums_with_negative_values():
    model = clew.Constraints(dict.fromkeys("ab", (-1, 0, 1)))
    model.linear({"a": 1, "b": 1}, "==", 0)
    assert clew.count(model) == 3


def test_projection():
    model = clew.Constraints(dict.fromkeys("xyz", (False, True)))
    model.require(lambda x, y: x == y)
    assert clew.count(model) == 4
    model.project(["x", "y"])
    assert list(clew.solutions(model)) == [{"x": False, "y": False}, {"x": True, "y": True}]


class Divides:
    def __call__(self, a, b):
        return a // b > 0


@pytest.mark.parametrize(
    "arguments",
    [
        [lambda a, b: a // b > 0],
        [lambda b, a, least=0: a // b > least],
        [lambda b, *, a: a // b > 0],
        [lambda x, y: x // y > 0, ["a", "b"]],
        [lambda *values: values[0] // values[2] > 0, ["a", "a", "b"]],
        [operator.floordiv, ["a", "b"]],
        [functools.partial(lambda least, a, b: a // b > least, 0)],
        [Divides()],
    ],
)
def test_each_way_to_give_a_predicate(arguments):
    model = clew.Constraints(dict.fromkeys("ab", (1, 2, 4)))
    model.require(*arguments)
    assert canonical(clew.solutions(model)) == [
        (("a", a), ("b", b)) for a in (1, 2, 4) for b in (1, 2, 4) if a >= b
    ]


@pytest.mark.usefixtures("method")
def test_values_of_any_type_come_back_as_they_are():
    token, row = object(), [1]
    model = clew.Constraints({"a": [token, row, row, None], "b": [[1], token], "c": [0, False]})
    model.all_different("ab")
    model.table("ac", [(token, 0), ([1], 0)])
    model.require(lambda c: c is False)
    first, second = sorted(clew.solutions(model), key=lambda solution: solution["a"] is row)
    assert (first["a"], second["b"]) == (token, token)
    assert second["a"] is row


def test_a_cost_of_any_type_prunes():
    model = clew.Constraints({"word": ["pear", "fig", "apple"], **dict.fromkeys(range(20), "xyz")})
    model.minimize(lambda word: (len(word), word))
    assert clew.best(model, max_nodes=1000).cost == (3, "fig")
    model.minimize("word")
    assert clew.best(model, max_nodes=1000).cost == "apple"


def test_a_later_constraint_leaves_a_search_under_way_alone():
    model = clew.Constraints(dict.fromkeys("ab", range(3)))
    found = clew.solutions(model)
    model.all_different()
    model.project("a")
    assert (len(canonical(found)), clew.count(model)) == (9, 3)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m: m.require(lambda p: p["a"]), "parameter 'p' of <lambda> is not a variable"),
        (lambda m: m.require(lambda p: p, "ab"), "one argument for each of its 2 variables"),
        (lambda m: m.require(lambda *values: True), "list its variables"),
        (lambda m: m.require(lambda a, b=1: True), "has a default and is also a variable"),
        (lambda m: m.require("a < b"), "is not a function"),
        (lambda m: m.all_different(["a", "z"]), "no variable named 'z'"),
        (lambda m: m.all_different("aa"), "'a' is named twice"),
        (lambda m: m.linear({"a": 1}, "=", 1), "relation must be one of"),
        (lambda m: m.linear({"a": 1}, "==", "b"), "must be a number"),
        (lambda m: m.table("ab", [[1]]), "not a list of 2 values"),
        (lambda m: m.table("ab", [{"a": 1, "c": 1}]), "not a list of 2 values"),
        (lambda m: m.table("ab", [{1, 2}]), "a set has no order"),
        (lambda m: m.table({"a", "b"}, [[1, 2]]), "a set has no order"),
        (lambda m: m.require(operator.lt, {"a", "b"}), "a set has no order"),
        (lambda m: m.linear({"a": "b"}, "<", 1), "a coefficient must be a number"),
        (lambda m: clew.Constraints({"a": "x"}).minimize({"a": 1}), "cannot be added"),
        (lambda m: m.project("about"), "no variable named 'about'"),
        (lambda m: m.project(7), "no variable named 7"),
        (lambda m: m.minimize("z"), "no variable named 'z'"),
        (clew.best, "nothing to minimize"),
        (lambda m: clew.Constraints({"a": 3}), "collection of values"),
        (lambda m: clew.Constraints({"a": itertools.count()}), "limit of 1,000,000 values"),
        (lambda m: clew.Constraints({"a": range(10**30)}), "more than 2..60 values"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(clew.InputError, match=message):
        mistake(clew.Constraints(dict.fromkeys("ab", range(3))))


@pytest.mark.parametrize("name", ["dedispersion", "gemm", "hotspot"])
def test_real_tuning_spaces(corpus, name):
    space = json.loads((corpus / "spaces" / f"{name}.json").read_text())
    model = clew.Constraints(space["parameters"])
    for text in space["constraints"]:
        model.require(eval(f"lambda {', '.join(compile(text, '', 'eval').co_names)}: {text}"))
    assert clew.count(model) == space["valid_count"]
    assert len({tuple(s.values()) for s in clew.solutions(model)}) == space["valid_count"]


def add_pigeons(model, names):
    for pair in itertools.combinations(names, 2):
        model.require(operator.ne, pair)


def test_limits_reach_the_hidden_variables():
    model = clew.Constraints({"shown": range(2), **dict.fromkeys(range(15), range(14))})
    add_pigeons(model, range(15))
    model.project(["shown"])
    assert list(model.ladder()) == ["propagation"]
    for verb in clew.count, clew.solve:
        for limit in {"timeout": 0.05}, {"max_nodes": 10}:
            with pytest.raises(clew.Incomplete):
                verb(model, engine="python", workers=1, **limit)


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_long_search_among_hidden_variables(engine):
    model = clew.Constraints({"holes": range(4, 8), **dict.fromkeys(range(6), range(7))})
    add_pigeons(model, range(6))
    for pigeon in range(6):
        model.require(operator.lt, [pigeon, "holes"])
    model.project(["holes"])
    assert list(clew.solutions(model, engine=engine)) == [{"holes": 6}, {"holes": 7}]


def test_a_retracted_stretch_of_that_search_can_be_taken_again():
    model = clew.Constraints(dict.fromkeys(range(7), range(6)))
    add_pigeons(model, range(7))
    model.project([])
    problem = model.for_verb("solve")
    state, length = problem.start(), 0
    while choices := list(problem.choices(state)):
        first = problem.extend(state, *choices)
        problem.retract(state, *choices)
        state, length = problem.extend(state, *choices), length + 1
        assert state == first
    assert length > 3
    assert not problem.is_solution(state)


@pytest.mark.parametrize("pigeons", [7, 8])
def test_a_later_part_with_no_solution_is_searched_once(pigeons):
    names = [f"pigeon {number}" for number in range(pigeons)]
    model = clew.Constraints(
        dict.fromkeys(range(6), range(10)) | dict.fromkeys(names, range(pigeons - 1))
    )
    model.all_different(range(6))
    add_pigeons(model, names)
    model.minimize(names[0])
    options = {"max_nodes": 20_000, "engine": "python", "workers": 1}
    assert clew.solve(model, **options) is clew.best(model, **options) is None
    assert list(clew.solutions(model, **options)) == []


@pytest.mark.parametrize("verb", [clew.count, clew.solutions])
def test_timeout_does_not_wait_for_preparation(verb):
    released = threading.Event()
    model = clew.Constraints({"a": [0]})
    model.require(lambda a: released.wait(30))
    with pytest.raises(clew.Incomplete, match="while preparing"):
        verb(model, timeout=0.01)
    released.set()


def test_a_sparse_table_over_wide_domains():
    model = clew.Constraints(dict.fromkeys("ab", range(10_000)))
    model.table("ab", [(a, a * a) for a in range(10_000)])
    assert clew.count(model) == 100
    model.minimize({"a": 1, "b": -1})
    assert clew.best(model, engine="python").solution == {"a": 99, "b": 9801}


def test_rows_by_name():
    model = clew.Constraints(dict.fromkeys("ab", range(3)))
    model.table("ab", [{"b": 1, "a": 2}])
    assert list(clew.solutions(model)) == [{"a": 2, "b": 1}]


def test_numpy_coefficients_do_not_wrap():
    model = clew.Constraints(dict.fromkeys("ab", (1, 100)))
    terms = dict.fromkeys("ab", np.int8(2))
    model.linear(terms, ">", np.int16(150))
    model.minimize(terms)
    assert (clew.count(model), clew.best(model).cost) == (3, 202)


@pytest.mark.parametrize("total", [2.5, 3.0, -0.5, math.inf, math.nan])
@pytest.mark.parametrize("relation", RELATIONS)
def test_a_total_that_is_a_float(relation, total):
    model = clew.Constraints(dict.fromkeys("ab", range(-3, 4)))
    model.linear({"a": 1, "b": 2}, relation, total)
    sums = [a + 2 * b for a, b in itertools.product(range(-3, 4), repeat=2)]
    expected = sum(RELATIONS[relation](value, total) for value in sums)
    assert {clew.count(form) for form in [model, *model.ladder().values()]} == {expected}


def triples():
    model = clew.Constraints(dict.fromkeys("abcde", range(1, 7)))
    model.linear({"a": 1, "b": 1, "c": -1}, "==", 0)
    model.require(operator.lt, "de")
    model.minimize({"a": 2, "b": -1, "e": 1})
    return model


@pytest.mark.parametrize("method", ["in the order given", "propagation", "sweep"])
def test_each_method_can_be_asked_for(method):
    search = clew.Search(triples(), method=method)
    assert (search.count(), search.stats.method) == (225, method)
    found = sorted(map(str, search.solutions()))
    assert found == sorted(map(str, clew.solutions(triples())))
    assert {*map(str, search.sample(5))} <= {*found}


@pytest.mark.parametrize("method", ["branch and bound", "part by part"])
def test_each_method_of_best_can_be_asked_for(method):
    search = clew.Search(triples(), method=method)
    assert (search.best().cost, search.stats.method) == (-1, method)


def test_the_statistics_name_the_method():
    model = triples()
    search = clew.Search(model)
    for verb in search.count, search.solve, search.solutions, search.sample:
        verb()
        assert search.stats.method == "sweep"
    search.best()
    assert search.stats.method == "part by part"
    model.project("abde")
    assert (search.count(), search.stats.method) == (225, "sweep and propagation")


def test_variables_may_share_an_iterator():
    model = clew.Constraints(dict.fromkeys("ab", itertools.permutations(range(3), 2)))
    assert clew.count(model) == 36


def test_a_tuple_is_one_name_unless_it_is_a_list_of_names():
    model = clew.Constraints({(0, 1): range(3), (0, 2): range(3), 0: range(2), 2: range(2)})
    model.require(lambda cell: cell > 1, (0, 1))
    model.require(lambda a, b: a < b, (0, 2))
    assert clew.count(model) == 3


def test_a_predicate_with_no_return_is_refused():
    def differ(a, b):
        print(a != b)

    with pytest.raises(clew.InputError, match="differ can only return None or False"):
        clew.Constraints({"a": "xy", "b": "xy"}).require(differ)
    with pytest.raises(clew.InputError, match="allows can only return None or False"):
        clew.Sequences("ab", 2, allows=differ)
    model = clew.Constraints({"a": range(3), "b": range(3)})
    model.require(lambda a, b: a < b or None)
    assert clew.count(model) == 3


@pytest.mark.filterwarnings("error")
def test_a_predicate_that_uses_a_loops_variable_is_named():
    model, least = clew.Constraints(dict.fromkeys(range(4), range(4))), 1
    for i, j in itertools.combinations(range(4), 2):
        model.require(lambda a, b, gap=j - i: abs(a - b) >= least and abs(a - b) != gap, [i, j])
    assert clew.count(model) == 2
    with pytest.warns(UserWarning, match="gap=gap") as caught:
        for gap in 1, 2:
            model.require(lambda a, b: a - b != gap, [0, gap])  # noqa: B023
    assert [warning.filename for warning in caught] == [__file__]


def test_check_says_nothing_of_the_speed_of_hooks_that_no_verb_runs():
    model = clew.Constraints({"a": range(3), "b": range(3)})
    model.require(lambda a, b: a < b)
    report = clew.check(model)
    assert (report.nodes, report.not_compiled, report.no_lanes) == (7, None, None)
