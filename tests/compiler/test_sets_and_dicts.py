"""Random programs on sets and dicts give Python's results and order, in every layout."""

import collections
import itertools
import random
import warnings
from dataclasses import dataclass

import pytest
from differential import Calls, assert_calls_compile, digest, function_of, walk

import clew
from clew.compiler.layouts import layout_of
from clew.engine.build import Build


@dataclass(frozen=True)
class Spot:
    x: int
    y: int


NAMES = [f"name{n}" for n in range(40)]
# How to make a key from a number below 40, and how to get a number back
KEYS = {
    "ints": ("n * 3 - 20", "k"),
    "pairs": ("(n % 7 - 3, n // 7)", "k[0] + 7 * k[1]"),
    "triples": ("(n % 2, n // 2, n * 1000)", "k[2]"),
    "names": ("NAMES[n]", "NAMES.index(k)"),
    "records": ("Spot(n % 5, n // 5)", "k.x + 5 * k.y"),
    "floats": ("n / 4 - 3", "int(4 * k)"),
    "tuples": ("tuple(range(n % 4, n // 4))", "digest(k)"),
    "frozensets": ("frozenset((n % 5, 5 + n // 5))", "sum(x * x for x in k)"),
    "ints and None": ("n or None", "k or 0"),
    "letters": ("chr(n + 60)", "ord(k)"),
    "complex": ("complex(n % 7 - 3, n // 7)", "int(k.real + 7 * k.imag)"),
    "built strings": ("str(n)", "int(k)"),
}
INPUTS = list(itertools.product((0, 1, 3, 5, 8, 13, 22, 39), (1, 2, 7, 11, 30)))
KEY = ["key(a)", "key(b)", "key((a + b) % 40)", "key(7)"]
MANY = [
    "[key(n) for n in range(a)]",
    "[key(n * 7 % 40) for n in range(b)]",
    "{key(n * 11 % 40) for n in range(a + b)}",
    "{key(n): 0 for n in range(b, 40, 3)}",
    "{key(a), key(b)}",
    *("KNOWN", "FROZEN", "SOME[a % 3]", "x", "y", "x", "y"),
]
ON_SETS = [
    *("{s}.add({k})", "{s}.discard({k})", "{s}.update({m})", "{s}.difference_update({m})"),
    *("{s}.intersection_update({m})", "{s}.symmetric_difference_update({m})", "{s} = set({m})"),
    *("{s} = x | y", "{s} = y - x", "{s} = x - y", "{s} = x & y", "{s} = x ^ y", "{s} = y.copy()"),
    *("{s} = x.union({m})", "{s} = x.intersection({m})", "{s} = y.difference({m}, {m})"),
    *("{s} = y.symmetric_difference({m})", "{s} = set(frozenset({m}) - {{{k}}})"),
    "for n in range(a): {s}.discard(key(n * 3 % 40))",
    "if a == b: {s}.clear()",
    "told.append(({k} in {s}) + 2 * (x <= y) + 4 * {s}.isdisjoint({m}) + 8 * (x == y))",
    "told.append({s}.issubset({m}) + 2 * {s}.issuperset({m}) + 4 * (x > y))",
]
ON_DICTS = [
    *("{s}[{k}] = a", "{s}[{k}] = {s}.get({k}, 0) + 1", "told.append({s}.pop({k}, 9))"),
    *("told.append({s}.setdefault({k}, b))", "{s} = dict(y)", "{s} = x | y", "{s}.update(TABLE)"),
    *("told.append(TABLE.get({k}, 3))", "told.append(TABLES[a % 2].get({k}, 3))"),
    *("for n in range(a): {s}.pop(key(n * 3 % 40), 0)", "if a == b: {s}.clear()"),
    "for n in range(b): {s}[key(n * 7 % 40)] = n",
]


def scope_for(kind):
    scope = {"NAMES": NAMES, "Spot": Spot, "digest": digest}
    exec("key, number = (lambda n: {}), (lambda k: {})".format(*KEYS[kind]), scope)
    keys = [*map(scope["key"], range(40))]
    worn = {*keys}
    worn -= {*keys[3:30]}
    worn.discard(keys[31])
    return scope | {
        "KNOWN": worn,
        "FROZEN": frozenset(keys[::-3]),
        "SOME": [{*keys[:5]}, {*keys[::2]}, set()],
        "TABLE": {key: at for at, key in enumerate(keys[::4])},
        "TABLES": [dict.fromkeys(keys[:9], 1), dict.fromkeys(keys[5:], 2)],
    }


def program(rng, first, steps, last):
    lines = [
        rng.choice(steps).format(s=rng.choice("xy"), k=rng.choice(KEY), m=rng.choice(MANY))
        for _ in range(4)
    ]
    return "\n".join(["told = [0]", *first, *lines, f"return digest(told + {last})"])


def check(kind, seed, *parts):
    rng, scope = random.Random(f"{kind}{seed}"), scope_for(kind)
    assert_calls_compile([function_of(program(rng, *parts), scope) for _ in range(2)], INPUTS)


SETS = ["x = {key(n) for n in range(a)}", "y = {key(39 - n) for n in range(b)}"]
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1,))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KEYS)
def test_sets_have_pythons_members(kind, seed):
    last = "[len(x), len(y), sum(map(number, x)), sum(map(number, y))]"
    if kind in ("ints", "pairs", "letters"):
        last += " + [number(k) for k in sorted(x)]"
    check(kind, seed, SETS, ON_SETS, last)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "kind", [kind for kind in KEYS if kind not in ("letters", "built strings")]
)
def test_sets_have_pythons_order(kind, seed):
    steps = [*ON_SETS, "if {s}: told.append(number({s}.pop()))"]
    check(kind, seed, SETS, steps, "[number(k) for k in x] + [number(k) for k in y]")


@pytest.mark.parametrize("kind", KEYS)
def test_dicts_have_pythons_items_and_order(kind):
    first = ["x = {key(n): n for n in range(a)}", "y = {key(b): 1}"]
    check(kind, 0, first, ON_DICTS, "[number(k) + v for d in (x, y) for k, v in d.items()]")


@pytest.mark.parametrize(
    ("source", "layout"),
    [
        ("len({a, b} | {1})", "bits"),
        ("sum(x * y for x, y in {(a, b), (b, a)})", "bits"),
        ("len({NAMES[a], NAMES[b]})", "bits"),
        ("len({(a, b, a), (b, a, b)})", "hashed"),
        ("len({a / 2, b / 2})", "hashed"),
        ("min({a, b}, key=lambda x: x % 2)", "slots"),
    ],
)
def test_a_set_has_the_quickest_layout_that_is_exact(source, layout):
    types = Build(Calls([function_of(source, {"NAMES": NAMES})], [(1, 2)])).program.types
    assert {layout_of(r) for r in types.sites.values() if r.type is set} == {layout}


def test_large_tables_are_searched_in_compiled_code():
    scope = {
        "WORDS": {f"w{n}" for n in range(0, 30_000, 3)},
        "CUBES": {n**3: n for n in range(20_000)},
        "ROWS": [{(n, n * n, row) for n in range(3000)} for row in range(2)],
        "Counter": collections.Counter,
    }
    sources = [
        *("f'w{a * b}' in WORDS", "CUBES.get(a**3 + b // 7, -1)", "(a, a * a, b) in ROWS[a % 2]"),
        "Counter((n % 997, n % 2) for n in range(100 * a))[b, 1]",
    ]
    assert_calls_compile([function_of(source, scope) for source in sources], INPUTS)


class Coloring(clew.Problem):
    """Picks the next vertex by a key that often ties, from a set that is changed in place."""

    def __init__(self, names):
        self.left, self.colors = set(names), {}
        self.near = {v: {names[at - 1], names[at - 3]} for at, v in enumerate(names)}

    def start(self):
        return 0

    def choices(self, depth):
        vertex = max(self.left, key=lambda v: sum(other in self.colors for other in self.near[v]))
        return [(vertex, color) for color in range(3)]

    def allows(self, depth, choice):
        return all(self.colors.get(other) != choice[1] for other in self.near[choice[0]])

    def extend(self, depth, choice):
        self.left.remove(choice[0])
        self.colors[choice[0]] = choice[1]
        return depth + 1

    def retract(self, depth, choice):
        self.left.add(choice[0])
        del self.colors[choice[0]]

    def is_solution(self, depth):
        return not self.left


@pytest.mark.parametrize("names", [[n * n for n in range(9)], NAMES[:9]])
def test_a_set_that_changes_in_place_keeps_the_order_of_its_history(names):
    search = clew.Search(Coloring(names), engine="compiled", workers=2)
    assert [*search.solutions()] == [*walk(Coloring(names), 0)]
    assert search.stats.walker == "compiled"


def test_such_a_search_is_not_compiled_for_a_checkpoint(tmp_path):
    with pytest.raises(clew.NotCompilable, match="order of a set"):
        clew.count(Coloring([*range(9)]), engine="compiled", checkpoint=tmp_path / "saved")


class Sums(clew.Problem):
    """Subsets whose sums all differ. Those soon outgrow a bit set, and then a small hash."""

    def __init__(self, scale):
        self.scale = scale

    def start(self):
        return 0, 0, frozenset([0])

    def choices(self, state):
        return range(state[1] + 1, 20)

    def allows(self, state, n):
        return state[2].isdisjoint(total + n * self.scale ** state[0] for total in state[2])

    def extend(self, state, n):
        size, _, totals = state
        return size + 1, n, totals | {total + n * self.scale**size for total in totals}

    def is_solution(self, state):
        return state[0] == 4


@pytest.mark.parametrize("scale", [1, 7, 1 << 20])
def test_a_lost_bet_on_keys_is_translated_again(scale, no_trial_of_merging):
    search = clew.Search(problem := Sums(scale), engine="compiled", workers=2)
    assert search.count() == len([*walk(problem, problem.start())])
    assert search.stats.walker == "compiled"
    assert "compiled" in clew.check(problem).walkers


def test_a_value_that_retract_leaves_in_a_dict_for_a_while_is_noticed():
    class Leaky(clew.Problem):
        def start(self):
            self.used = dict.fromkeys(range(7), 0)
            return 0, 0

        def choices(self, state):
            return range(7)

        def allows(self, state, n):
            return not self.used[n]

        def extend(self, state, n):
            self.used[n] = 1
            return state[0] + 1, 7 * state[1] + n

        def retract(self, state, n):
            self.used[n] = 0
            if (state, n) in (((4, 1108), 0), ((3, 158), 2)):
                self.used[5] = int(n == 0)

        def is_solution(self, state):
            return state[0] == 5

    problem = Leaky()
    expected = len([*walk(problem, problem.start())])
    with warnings.catch_warnings(action="ignore"):
        assert clew.count(Leaky(), engine="compiled") == expected == 2519
