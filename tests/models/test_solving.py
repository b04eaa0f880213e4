"""The solvers of `Constraints`, against brute force."""

import copy
import itertools
import math
import operator
import pickle
import random
import sys
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest
from test_constraints import exact_sum, queens, random_model

import clew
from clew.models.constraints import ordering, planning
from clew.models.constraints.linear import RELATIONS
from clew.models.constraints.solving import flat, flattening, knapsack, layout, learning, solvers
from clew.puzzles import Queens
from clew.search.options import Options
from clew.search.run import Run

PYTHON = {"method": "learning", "engine": "python"}
COMPILED = {"method": "learning", "engine": "compiled"}
CPSAT = {"engine": "cpsat", "workers": 1}
each_solver = pytest.mark.parametrize(
    "options", [PYTHON, COMPILED, CPSAT], ids=["python", "compiled", "cpsat"]
)


@pytest.fixture(autouse=True)
def _restless(monkeypatch):
    """Small models restart, halve their domains, and are not left to a sweep."""
    monkeypatch.setattr(learning, "FIRST_PATIENCE", 1)
    monkeypatch.setattr(ordering, "MAX_STATES", -1)
    monkeypatch.setattr(solvers, "WARNING_SECONDS", math.inf)


def without_tables(monkeypatch):
    monkeypatch.setattr(flattening, "MAX_PAIRS", 0)
    monkeypatch.setattr(flattening, "MAX_TABLE", 0)


def total(factors, row):
    return sum(map(operator.mul, factors.values(), row.values()))


def check(model, expected, cost, options):
    """Hold `solve` and `best` to a list of all the solutions."""
    found = clew.solve(model, **options)
    assert found in expected if expected else found is None
    best = clew.best(model, **options)
    assert (best and best.cost) == min(map(cost, expected), default=None)
    assert not best or (best.solution in expected and cost(best.solution) == best.cost)


@each_solver
@pytest.mark.parametrize("way", ["tables", "no tables", "no words"])
def test_random_models(options, way, monkeypatch):
    if way == "no tables":
        without_tables(monkeypatch)
    if way == "no words":
        monkeypatch.setattr(layout, "MAX_SPAN", 0)
    answered = 0
    for seed in range(150):
        model, expected, dice = random_model(seed)
        terms = {name: dice.randrange(-2, 3) for name in model.variables.names}
        model.minimize(terms)
        kind = type((clew.best(model, engine="python") or clew.Best(0, 0)).cost)
        try:
            check(
                model,
                expected,
                lambda s, t=terms, kind=kind: kind(exact_sum(t.values(), map(s.get, t))),
                options,
            )
            answered += 1
        except clew.InputError:  # for 10**30, or fractions with no table
            continue
    assert answered > 100


def tight_model(seed):
    """One that takes some failures, with its solutions."""
    dice, size = random.Random(seed), 7
    first = dice.choice([0, -2, 29])
    pool = range(first, first + dice.choice([6, 7, 8]))
    domains = {v: dice.sample(pool, dice.choice([4, 5, 6])) for v in range(size)}
    model = clew.Constraints(domains)
    model.all_different(dice.sample(range(size), dice.choice([4, 6, 6])))
    for _ in range(dice.randrange(2, 9)):
        scope = dice.sample(range(size), dice.choice([2, 2, 3, 4]))
        rows = [*itertools.product(*map(domains.get, scope))]
        if dice.random() < 0.6:
            model.table(scope, dice.sample(rows, len(rows) * dice.choice([5, 7, 9]) // 10))
        else:
            terms = {v: dice.choice([-3, -1, 1, 1, 2]) for v in scope}
            total = exact_sum(terms.values(), dice.choice(rows))
            model.linear(terms, dice.choice(["<=", "==", "!=", ">="]), total)
    terms = {v: dice.randrange(-9, 10) for v in domains}
    model.minimize(terms)
    expected = list(clew.solutions(model, engine="python", workers=1))
    return model, expected, lambda s: exact_sum(terms.values(), s.values())


@pytest.mark.parametrize("seed", range(0, 60, 15))
def test_python_and_machine_code_take_the_same_steps(seed, monkeypatch):
    for model, expected, cost in map(tight_model, range(seed, seed + 15)):
        check(model, expected, cost, PYTHON)
        slow, fast = clew.Search(model, **PYTHON), clew.Search(model, **COMPILED)
        monkeypatch.setattr(learning, "SLICES", (7, 1000))
        assert (slow.best(), slow.stats.nodes) == (fast.best(), fast.stats.nodes)


FORMS = """
{}+{}; {}-{}; {}*{}; -{}; abs({}); max({},{}); min([{},{},{}]); {}//3; {}%4; {}**2; {}//(1+abs({}));
{}<{}; {}<={}; {}=={}; {}!={}; {}>{}>={}; {} and {}; {} or {}; not {}; {} if {} else {};
({}<{})&({}>{}); ({}<{})|({}=={}); {} in (1,{}); sum(x*2 for x in ({},{})); 7%(1+abs({}));
all([{},{}]); ({},{})<({},{}); sorted([{},{}])[0]; divmod({},2)[1]
"""


def expression(dice, depth):
    if not depth:
        return dice.choice(["a", "b", "c", "a", "b", "k", str(dice.randrange(-3, 6))])
    form = dice.choice(FORMS.split(";"))
    parts = (expression(dice, dice.randrange(depth)) for _ in range(form.count("{}")))
    return f"({form.format(*parts)})"


@each_solver
def test_random_formulas(options, monkeypatch):
    """With no tables, a solver can take these only by tracing them."""
    without_tables(monkeypatch)
    monkeypatch.setattr(learning.Learning, "ask", None)
    for seed in range(120):
        dice = random.Random(seed)
        pools = range(-4, 5), range(-4, 5), [0, 1], [False, True], [3], [-900, 2, 5000]
        domains = {name: dice.choice(pools) for name in "abc"}
        test, cost = (eval(f"lambda a, b, c, k=2: {expression(dice, 3)}") for _ in range(2))
        model = clew.Constraints(domains)
        model.require(test)
        model.minimize(cost)
        rows = (dict(zip("abc", row, strict=True)) for row in itertools.product(*domains.values()))
        check(model, [s for s in rows if test(**s)], lambda s, cost=cost: cost(**s), options)


SEVEN = 7


def catches(a, b):
    try:
        return [1, 0, 1][a] and b
    except Exception:
        return False


@pytest.mark.parametrize(
    "test",
    [
        lambda a, b: type(a) is int and a > b,
        lambda a, b: isinstance(a, int) and a > b,
        lambda a, b: a is SEVEN or operator.is_(b, SEVEN),
        lambda a, b: str(a) == "3" or f"{b}" == "4",
        lambda a, b: a in {1, 2} and b in {3: 4},
        lambda a, b: a.bit_length() > b,
        lambda a, b: a / 2 == b + 0.5,
        lambda a, b: a & 6 == b | 2,
        catches,
    ],
)
def test_a_predicate_that_could_tell_is_not_traced(test, monkeypatch):
    without_tables(monkeypatch)
    for a, b in itertools.product(range(9), repeat=2):
        model = clew.Constraints({"a": range(9), "b": range(9)})
        model.require(test)
        model.linear({"a": 9, "b": 1}, "==", 9 * a + b)
        assert bool(clew.solve(model, **PYTHON)) == bool(test(a, b))


def test_only_the_same_constants_share_a_table():
    model = clew.Constraints(dict.fromkeys("abcd", (0, 1)) | {"e": (False, True)})
    for name, wanted in zip("abce", (1, True, 1.0, 1), strict=True):
        model.require(lambda x, d, y=wanted: x == (type(x) is type(y)), [name, "d"])
    model.minimize("d")
    assert [*clew.solve(model, **PYTHON).values()][:3] == [1, 0, 0]
    assert clew.best(model, **PYTHON).solution["e"] is False


@each_solver
def test_a_predicate_may_raise_on_values_that_another_rejects(options):
    model = clew.Constraints(dict.fromkeys("ab", range(4)))
    model.require(lambda a, b: a % b == 1)
    model.minimize("b")
    with pytest.raises(ZeroDivisionError):
        clew.best(model, **options)
    model.require(lambda a, b: b > a)
    assert clew.best(model, **options) == ({"a": 1, "b": 2}, 2)


@each_solver
def test_an_answer_is_checked_against_the_model(options):
    model, calls = clew.Constraints(dict.fromkeys("ab", range(3))), itertools.count()
    model.require(lambda a, b: next(calls) < 9)
    with pytest.raises(clew.ProblemError, match="'a', 'b' rejects"):
        clew.solve(model, **options)


@each_solver
@pytest.mark.parametrize(
    "objective",
    [
        {"a": 0.1, "b": -0.2},
        {"a": Fraction(1, 3), "c": 1},
        {"c": Decimal("0.7")},
        "word",
        "c",
        lambda word, a: (len(word), -a),
        lambda a, c: math.sin(a) * c,
        lambda: 3,
    ],
)
def test_costs_of_any_type(objective, options):
    domains = {"a": range(5), "b": range(4), "c": [2, Fraction(1, 2), 1], "word": ["fig", "ab"]}
    model = clew.Constraints(domains)
    model.all_different(["a", "b", "c", "word"])
    model.minimize(objective)
    model.project("ab")
    found, expected = clew.best(model, **options), clew.best(model)
    assert (repr(found.cost), [*found.solution]) == (repr(expected.cost), ["a", "b"])


@pytest.mark.parametrize("options", [PYTHON, COMPILED], ids=["python", "compiled"])
@pytest.mark.parametrize("room", [knapsack.MAX_CELLS, 6])
def test_random_knapsacks(options, room, monkeypatch):
    monkeypatch.setattr(knapsack, "MAX_CELLS", room)
    for seed in range(200):
        dice = random.Random(seed)
        top, pool = dice.choice([3, 30, 10**7, 10**14]), dice.choice([[0, 1], [-2, 0, 1, 5]])
        domains = {v: dice.sample(pool, dice.choice([1, 2, 2, len(pool)])) for v in range(6)}
        weights, prices = ({v: dice.randrange(-top // 3, top) for v in domains} for _ in range(2))
        rows = [dict(enumerate(row)) for row in itertools.product(*domains.values())]

        relation, limit = (
            dice.choice(["<=", "==", ">="]),
            total(weights, dice.choice(rows)) + seed % 2,
        )
        model = clew.Constraints(domains)
        model.linear(weights, relation, limit)
        model.minimize(prices)
        expected = [row for row in rows if RELATIONS[relation](total(weights, row), limit)]
        check(model, expected, partial(total, prices), options)


def test_a_large_knapsack():
    dice = random.Random(1)
    weights = [dice.randint(1, 300) for _ in range(300)]
    most = [0] * 2001
    for weight in weights:
        most = [*most[:weight], *map(max, most[weight:], [m + weight + 30 for m in most])]
    model = clew.Constraints(dict.fromkeys(range(300), (0, 1)))
    model.linear(dict(enumerate(weights)), "<=", 2000)
    model.minimize({item: -weight - 30 for item, weight in enumerate(weights)})
    assert clew.best(model, max_nodes=3000).cost == -most[-1]


def test_a_value_with_one_place_left_goes_there():
    model = clew.Constraints({v: [v, 30] for v in range(30)} | {30: [30, 0], 31: [0, 1, 31]})
    model.all_different()
    model.linear({31: 1, 0: 31}, "<=", 31)
    search = clew.Search(model, **PYTHON)
    assert ([*search.solve().values()], search.stats.nodes) == ([*range(32)], 0)


@pytest.mark.parametrize("bits", [3, 26])
def test_sums_of_numbers_that_no_word_holds(bits, monkeypatch):
    monkeypatch.setattr(flat, "ROUGH_BITS", bits)
    for seed in range(100):
        dice = random.Random(seed)
        domains = {v: dice.sample(range(-2, 4), dice.choice([1, 2, 3])) for v in range(6)}
        sizes = [10**25, 10**25 + 1, -(3**50), 2, 0, dice.getrandbits(80)]
        weights, prices = ({v: dice.choice(sizes) for v in domains} for _ in range(2))
        rows = [dict(enumerate(row)) for row in itertools.product(*domains.values())]
        model, limit = clew.Constraints(domains), total(weights, dice.choice(rows))
        model.linear(weights, relation := dice.choice(["<", "==", ">="]), limit)
        model.minimize(prices)
        expected = [row for row in rows if RELATIONS[relation](total(weights, row), limit)]
        check(model, expected, partial(total, prices), PYTHON)


def test_a_stopped_search_has_a_true_lower_bound():
    stops = 0
    for model, expected, cost in map(tight_model, range(40)):
        for nodes in 4, 8, 16:
            run = Run(model, Options(max_nodes=nodes, **PYTHON))
            run.priced = True
            with suppress(clew.Incomplete):
                model.solver("best", run.options).answer(run)
            if run.found:
                assert run.meter.bound <= min(map(cost, expected)) <= run.found.cost
                stops += 1
    assert stops > 10


def one_machine(durations, horizon):
    """Jobs that may not overlap, and the earliest end."""
    model = clew.Constraints(dict.fromkeys([*range(len(durations)), "end"], range(horizon)))
    for (one, a), (other, b) in itertools.combinations(enumerate(durations), 2):
        model.require(lambda x, y, a=a, b=b: x + a <= y or y + b <= x, [one, other])
    for job, duration in enumerate(durations):
        model.linear({"end": 1, job: -1}, ">=", duration)
    model.minimize("end")
    return model


@each_solver
def test_ranges_of_any_width(options):
    durations = [123_456_789, 10**9, 5, 77_777_777]
    assert clew.best(one_machine(durations, 10**12), **options).cost == sum(durations)
    domains = {
        "a": range(10**7 - 4, 0, -7),
        "b": range(-(10**9), 10**9),
        "c": range(300),
        "d": "xy",
    }
    model = clew.Constraints(domains)
    model.table("ad", [(6, "x"), (13.0, "y"), (20, "y"), (21, "x"), ("absent", "x")])
    model.require(lambda a, b: b == a * a + 100)
    model.require(lambda c: str(c).endswith("69"))
    model.linear({"b": 1, "c": -1}, "<=", 120)
    model.all_different("abc")
    model.linear({"a": 1}, ">", 6)
    model.minimize({"c": -1})
    for twin in model, copy.deepcopy(model):
        assert clew.best(twin, **options) == ({"a": 13, "b": 269, "c": 169, "d": "y"}, -169)


@pytest.mark.parametrize("seed", range(25))
def test_a_wide_range_that_sums_narrow_is_counted(seed):
    def model(span):
        dice = random.Random(seed)
        step, factor = dice.choice([1, 3]), dice.choice([-2, -1, 1, 3])
        wide = range(-span * step, span * step, step)
        made = clew.Constraints({"t": wide, "a": range(-4, 5), "h": [0.5, 1.5], "u": wide[::-1]})
        made.linear({"a": dice.randint(-5, 5), "t": factor}, "==", dice.randint(-9, 9))
        made.linear({"u": 2, "t": -1}, "<=", 7)
        made.linear({"u": -1, "a": 1}, "<", 9)
        made.linear({"h": 0.1, "a": 1}, ">", -3)
        made.all_different("tau")
        made.table("uh", [(u, h) for u in range(-9, 9) for h in (0.5, 1.5) if dice.random() < 0.8])
        made.require(lambda t, u: (t + u) % 5)
        made.minimize({"h": 0.1, "u": 1})
        return made

    expected, wide = [*clew.solutions(model(60))], model(10**9)
    assert sorted(map(str, clew.solutions(wide))) == sorted(map(str, expected))
    assert clew.count(wide) == len(expected)
    costs = [clew.best(one, method="branch and bound") for one in (wide, model(60))]
    assert len({found and found.cost for found in costs}) == 1


def test_wide_domains_are_not_counted():
    model = pickle.loads(pickle.dumps(clew.Constraints({"a": range(10**12)})))
    assert clew.solve(model) == {"a": 0}
    for verb in clew.count, clew.solutions, clew.sample:
        with pytest.raises(clew.InputError, match="limit of 1,000,000 values"):
            verb(model)


def test_large_models_learn_unless_the_search_is_saved(tmp_path):
    model = queens(12)
    model.minimize({(0, 0): 1, (0, 1): -1})
    search = clew.Search(model)
    assert (search.best().cost, search.stats.method) == (-11, "learning")
    assert {str(clew.solve(model, workers=n)) for n in (1, 2)} == {str(search.solve())}
    search = clew.Search(model, checkpoint=tmp_path / "run")
    assert (search.best().cost, search.stats.method) == (-11, "part by part")


def test_predicates_that_only_python_knows_are_left_to_the_compiler(monkeypatch):
    monkeypatch.setattr(solvers, "MAX_ASKED", 100)
    model = clew.Constraints(dict.fromkeys("abcd", range(60)))
    model.require(lambda a, b, c, d: (a ^ b) + (c ^ d) == 70)
    search = clew.Search(model)
    assert search.solve() == clew.solve(model, method="propagation")
    assert search.stats.method == "propagation"


def test_a_subclass_keeps_its_own_hooks():
    class Rows(clew.Constraints):
        def solution(self, path):
            return [*super().solution(path).values()]

    class Odd(Rows):
        def allows(self, path, literal):
            return self.variables.values[literal] % 2 and super().allows(path, literal)

    rows, odd = (cls(dict.fromkeys(range(9), range(20))) for cls in (Rows, Odd))
    for model, at in itertools.product([rows, odd], range(8)):
        model.require(operator.lt, [at, at + 1])
    assert clew.solve(rows) == [*range(9)]
    assert len(set(clew.solve(rows, **CPSAT))) == 9
    assert clew.solve(odd) == [*range(1, 18, 2)]
    with pytest.raises(clew.InputError, match="no hooks of its own"):
        clew.solve(odd, **CPSAT)


@pytest.mark.parametrize(
    "options",
    [
        {"max_nodes": 500, "engine": "python"},
        {"timeout": 1, "engine": "python"},
        CPSAT | {"timeout": 2},
    ],
)
def test_a_limit_leaves_the_best_so_far(options):
    model = one_machine([10**6 + at * at for at in range(22)], 10**8)
    with pytest.raises(clew.Incomplete) as stop:
        clew.best(model, **options)
    assert stop.value.limit in options
    assert not stop.value.found.proved
    assert stop.value.found.cost == stop.value.found.solution["end"]


def test_a_slow_search_mentions_cpsat_once(monkeypatch):
    monkeypatch.setattr(solvers, "WARNING_SECONDS", 0)
    with pytest.warns(clew.SlowSearchWarning, match="cpsat") as warnings:
        clew.solve(queens(20))
    assert [warning.filename for warning in warnings] == [__file__]


def test_what_cpsat_cannot_do(monkeypatch, tmp_path):
    model = clew.Constraints(dict.fromkeys("abc", range(100)))
    model.require(lambda a, b, c: a ^ b == c)
    for verb in clew.count, clew.solutions, clew.sample, clew.estimate:
        with pytest.raises(clew.InputError, match="only solve and best"):
            verb(model, **CPSAT)
    with pytest.raises(clew.InputError, match="only a Constraints model"):
        clew.solve(Queens(4), **CPSAT)
    with pytest.raises(clew.InputError, match="cannot honor checkpoint"):
        clew.best(model, checkpoint=tmp_path / "run", **CPSAT)
    with pytest.raises(clew.InputError, match="the rule on 'a', 'b', 'c'"):
        clew.solve(model, **CPSAT)
    with pytest.raises(clew.InputError, match=r"beyond 2\*\*48"):
        clew.solve(clew.Constraints({"a": range(2**57, 2**57 + 3)}), **CPSAT)
    monkeypatch.delitem(sys.modules, "clew.models.constraints.solving.cpsat")
    monkeypatch.setitem(sys.modules, "ortools.sat.python", None)
    with pytest.raises(clew.InputError, match=r"clew\[cpsat\]"):
        clew.solve(model, **CPSAT)


def test_a_conflict_has_no_spare_rule():
    for seed in range(120):
        model, expected, _ = random_model(seed)
        conflict = model.conflict(engine="python")
        assert (conflict is None) == bool(expected)
        for spare in [None, *conflict] if conflict else ():
            trial = copy.copy(model)
            spans = (model.stated[one.number][1:] for one in conflict if one is not spare)
            trial.rules = [rule for span in spans for rule in model.rules[slice(*span)]]
            assert bool(clew.count(trial, engine="python")) == bool(spare)


def test_a_conflict_among_many_rules():
    model = queens(12)
    model.linear({(0, 3): 1, (0, 5): -1}, "==", 2)
    assert model.conflict() == [(32, "require", ((0, 3), (0, 5))), (67, "linear", ((0, 3), (0, 5)))]


def test_any_number_of_predicates_compile(monkeypatch):
    monkeypatch.setattr(planning, "MAX_TABLE", 0)

    def apart(gap, banned):
        return lambda a, b, scale=gap % 2 + 1: abs(a - b) * scale != gap and (a, b) != banned

    model, tests = clew.Constraints(dict.fromkeys(range(6), range(5))), {}
    for at, pair in enumerate(itertools.combinations(range(6), 2)):
        tests[pair] = apart(at % 4, (at % 5, 1)) if at % 3 else eval(f"lambda a, b: a * b != {at}")
        model.require(tests[pair], pair)
    rows = itertools.product(range(5), repeat=6)
    count = sum(all(test(row[a], row[b]) for (a, b), test in tests.items()) for row in rows)
    assert clew.count(model, engine="compiled") == clew.count(model, engine="python") == count > 0
