"""`tally`, `stop_at_solutions = False` and `max_cost`, held to the plain walk."""

import itertools
import math
import random
import warnings
from collections import Counter
from contextlib import suppress
from enum import Enum
from fractions import Fraction

import pytest
from everyday import BitQueens, Digits, ListQueens
from layered import Bounded, Layered, Priced, Weighted
from specification import Expected, each_engine, totals

import clew
from clew.puzzles import Change, Coloring, Cycles, Maze

pytestmark = pytest.mark.filterwarnings("error::clew.SlowSearchWarning")


def plain_tally(p, key):
    found = Counter()

    def walk(state, weight):
        if p.is_solution(state):
            found[key(state)] += weight
            if p.stop_at_solutions:
                return
        for choice in list(p.choices(state)):
            if p.allows(state, choice):
                below = weight * p.weight(state, choice)
                walk(p.extend(state, choice), below)
                p.retract(state, choice)

    walk(p.start(), 1)
    return +found


def made(cls, seed, merge=False, stops=True):
    problem = cls(seed, merge)
    problem.stop_at_solutions = stops
    return problem


class Subsets(clew.Problem):
    """A state is the next item, how many are taken, and their sum."""

    stop_at_solutions = False

    def __init__(self, n, merge=False):
        self.n, self.merge = n, merge

    def start(self):
        return 0, 0, 0

    def choices(self, state):
        return range(state[0], self.n)

    def extend(self, state, item):
        return item + 1, state[1] + 1, state[2] + item

    def is_solution(self, state):
        return True

    def size(self, state):
        return state[1]

    def cost(self, state):
        return abs(state[2] - 7)


class Rooks(clew.Problem):
    """Any number of rooks that do not attack, on a board that changes in place."""

    stop_at_solutions = False

    def __init__(self, n):
        self.n, self.columns = n, set()

    def start(self):
        return 0

    def choices(self, row):
        return [(r, c) for r in range(row, self.n) for c in range(self.n) if c not in self.columns]

    def extend(self, row, cell):
        self.columns.add(cell[1])
        return cell[0] + 1

    def retract(self, row, cell):
        self.columns.remove(cell[1])

    def is_solution(self, row):
        return True

    def rooks(self, state):
        return len(self.columns)

    def solution(self, path):
        return sorted(self.columns)


@each_engine
@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("stops", [True, False])
@pytest.mark.parametrize("cls", [Layered, Weighted])
def test_a_tally_is_that_of_the_plain_walk(cls, stops, merge, options):
    for seed in 0, 1, 3:
        problem = made(cls, seed, merge, stops)
        search = clew.Search(problem, **options)
        expected = plain_tally(problem, lambda state: state)
        assert search.tally(lambda state: state) == expected
        assert type(search.stats.solutions) is int
        assert search.stats.solutions == search.count() == expected.total()
        assert merge or totals(search.stats) == Expected(problem).totals


@pytest.mark.usefixtures("short_slices", "soon_compiling")
@pytest.mark.parametrize("problem", [Subsets(9), Rooks(4)])
def test_no_node_is_counted_twice_at_a_hand_over(problem):
    def key(state):
        return hash(state) % 5

    assert clew.tally(problem, key, workers=3) == plain_tally(problem, key)


@pytest.mark.usefixtures("eager_processes")
def test_worker_processes_send_their_tallies_back():
    search = clew.Search(Subsets(14), engine="python", workers=2)
    assert search.tally("size") == {k: math.comb(14, k) for k in range(15)}


@each_engine
def test_a_key_may_read_the_board(options):
    found = clew.tally(problem := Rooks(5), problem.rooks, **options)
    assert [*found.items()] == [(k, math.comb(5, k) ** 2 * math.factorial(k)) for k in range(6)]


@pytest.mark.parametrize(
    ("problem", "walker"),
    [(Subsets(22), "batched"), (Subsets(70, merge=True), "merged"), (Subsets(0), "interpreted")],
)
def test_the_binomial_coefficients(problem, walker):
    search, n = clew.Search(problem, engine="compiled"), problem.n
    assert search.tally("size") == {k: math.comb(n, k) for k in range(n + 1)}
    assert search.stats.walker == walker or not n


class Parity(Enum):
    EVEN, ODD = 0, 1


@pytest.mark.parametrize(
    "key",
    [
        lambda s: None,
        lambda s: -s[2],
        lambda s: s[2] / 4,
        lambda s: s[2] << 40,
        lambda s: s[2] > 9,
        lambda s: (s[1], s[2] % 3 == 0),
        lambda s: "odd" if s[2] % 2 else "even",
        lambda s: Parity.ODD if s[2] % 2 else Parity.EVEN,
        lambda s: s[1] or None,
        sum,
        lambda s: "x" * s[1],
        lambda s: "abc"[s[1] % 3],
        lambda s: f"{s[1]}é",
        lambda s: tuple(n for n in s if n % 2),
        lambda s: frozenset(n % 4 for n in s),
    ],
)
@pytest.mark.parametrize("merge", [False, True])
def test_keys_that_compile(key, merge):
    found, expected = (
        clew.tally(Subsets(13, merge), key, engine="compiled"),
        plain_tally(Subsets(13), key),
    )
    assert {*map(repr, found.items())} == {*map(repr, expected.items())}


@pytest.mark.usefixtures("eager_compiling")
@pytest.mark.filterwarnings("ignore::clew.SlowSearchWarning")
@pytest.mark.parametrize(
    "key", [lambda s: "x" * s[2], lambda s: Fraction(s[2], 3), lambda s: 3 ** s[2]]
)
def test_any_other_value_is_a_key_too(key):
    assert clew.tally(Subsets(11), key) == plain_tally(Subsets(11), key)


@pytest.mark.parametrize("merge", [False, True])
def test_more_keys_than_one_table_holds(merge):
    class Numbers(Digits):
        def start(self):
            return 0, 0

        def extend(self, state, digit):
            return state[0] + 1, 10 * state[1] + digit

        def is_solution(self, state):
            return state[0] == self.length

    problem = Numbers(5)
    problem.merge = merge
    found = clew.tally(problem, lambda state: state[1] // 2, engine="compiled")
    assert found == dict.fromkeys(range(50_000), 2)


@pytest.mark.parametrize("stops", [True, False])
def test_a_fault_in_compiled_code_counts_nothing_twice(stops):
    class Growing(Subsets):
        stop_at_solutions = stops

        def choices(self, state):
            return [item for item in range(state[0], self.n) if 7 ** state[2] % 11 < 9]

        def is_solution(self, state):
            return state[2] % 3 == 1

    assert clew.tally(Growing(12), "size", engine="compiled") == plain_tally(
        Growing(12), lambda state: state[1]
    )


def test_mistakes_in_a_key_are_named():
    with pytest.raises(clew.ProblemError, match=r"key of a tally gave \[0, 0, 0\]"):
        clew.tally(Subsets(3), list)
    with pytest.raises(ZeroDivisionError):
        clew.tally(Subsets(12), lambda state: 1 // (state[2] - 60), engine="compiled")
    with pytest.raises(clew.InputError, match="no method 'length' to tally by: it has cost, size"):
        clew.tally(Subsets(3), "length")
    with pytest.raises(TypeError, match="function of the state"):
        clew.tally(Subsets(3), 1)


@pytest.mark.parametrize(
    "model",
    [clew.Sequences("ab", 3), clew.Constraints({"a": "xy"}), clew.ExactCover([[1]]), Change(5)],
)
def test_a_function_of_private_states_gets_a_warning(model):
    with pytest.warns(UserWarning, match=r"are private: .* Counter\(map"):
        assert clew.tally(model, lambda state: 0) == {0: clew.count(model)}


def test_a_key_that_is_too_large_to_compile_is_not_called_an_exception():
    problem = made(Layered, 0, True, True)
    with pytest.warns(clew.SlowSearchWarning, match="larger key"):
        found = clew.tally(problem, lambda state: state[1] << 70, engine="compiled")
    assert found == plain_tally(problem, lambda state: state[1] << 70)


def test_a_stopped_tally_has_what_it_found():
    with pytest.raises(clew.Incomplete) as stop:
        clew.tally(Subsets(30), "size", max_nodes=100)
    assert isinstance(stop.value.found, Counter)
    assert stop.value.found.total() == 100


@each_engine
@pytest.mark.parametrize("problem", [Subsets(7), Rooks(3), made(Priced, 1, True, False)])
def test_every_verb_goes_on_past_solutions(problem, options):
    search, expected = clew.Search(problem, **options), Expected(problem).solutions
    assert [*search.solutions()] == expected
    assert (search.count(), search.solve()) == (len(expected), expected[0])
    dice = random.Random(3)
    assert search.sample(5, 3) == [expected[dice.randrange(len(expected))] for _ in range(5)]


@each_engine
def test_the_best_may_lie_below_a_solution(options):
    assert clew.best(Subsets(7), **options) == ((0, 1, 2, 4), 0)


def test_the_fewest_choices_are_the_problems_own():
    class Nearest(Digits):
        revisit = stop_at_solutions = False

    assert clew.best(Nearest(3)) == ((0, 0, 0), 3)


@pytest.mark.parametrize("stops", [True, False])
def test_a_key_may_read_flags_in_lanes(stops):
    class Marks(Digits):
        stop_at_solutions = stops

        def choices(self, place):
            return range(self.base if place < self.length else 0)

        def allows(self, place, item):
            return not self.used[item]

        def extend(self, place, item):
            self.used[item] = True
            return place + 1

        def retract(self, place, item):
            self.used[item] = False

        def is_solution(self, place):
            return place == self.length or not stops

        def key(self, state):
            return self.used[0] + 2 * self.used[5]

    problem = Marks(5)
    problem.used = [False] * 10
    assert clew.tally(problem, "key", engine="compiled") == plain_tally(problem, problem.key)


def test_the_other_tools_go_on_past_solutions(tmp_path):
    assert clew.check(Subsets(6)).complete
    guess = clew.estimate(Subsets(40), seed=1).solutions
    assert guess.low < 2**40 < guess.high * 1000 and guess.value > 2**20
    assert sum("A solution" in line for line in clew.explore(Subsets(3)).sentences()) == 8


@each_engine
@pytest.mark.parametrize("stops", [True, False])
@pytest.mark.parametrize("cls", [Priced, Bounded])
def test_max_cost_leaves_out_just_the_dearer_solutions(cls, stops, options):
    for seed in 0, 1, 3:
        problem = made(cls, seed, merge=seed % 2 == 0, stops=stops)
        paths = Expected(problem).solutions
        costs = [
            problem.cost([*itertools.accumulate(path, problem.extend, initial=(0, 0, 0))][-1])
            for path in paths
        ]
        limit = min(costs) + seed - 1
        expected = [path for path, cost in zip(paths, costs, strict=True) if cost <= limit]
        search = clew.Search(problem, max_cost=limit, **options)
        assert [*search.solutions()] == expected
        assert search.count() == len(expected)
        assert search.solve() == next(iter(expected), None)
        assert {*search.sample(9, seed)} <= {*expected}
        assert search.tally("cost") == Counter(cost for cost in costs if cost <= limit)


def test_max_cost_prunes_by_the_bound():
    searches = [clew.Search(cls(1), max_cost=-15) for cls in (Priced, Bounded)]
    assert searches[0].count() == searches[1].count()
    assert searches[1].stats.nodes < searches[0].stats.nodes / 2


def test_max_cost_needs_a_cost():
    with pytest.raises(clew.InputError, match="BitQueens has no cost"):
        clew.count(BitQueens(4), max_cost=3)
    with pytest.raises(clew.InputError, match="best takes no max_cost"):
        clew.best(Priced(0), max_cost=3)


@pytest.mark.parametrize("limit", ["3", (3,), {}, math.nan])
def test_a_max_cost_of_the_wrong_type_is_named(limit):
    problems = [Priced(0), Bounded(0), Change(30), Maze([[1, 1]]), Coloring(colors=3)]
    for objective in "a", {"a": 0.1}, lambda a, b: b / a:
        problems.append(clew.Constraints(dict.fromkeys("ab", range(3))))
        problems[-1].minimize(objective)
    for problem, verb in itertools.product(problems, [clew.count, clew.solve]):
        with pytest.raises(clew.InputError, match=r"^max_cost "):
            verb(problem, max_cost=limit)


def test_costs_may_be_strings():
    class Spelled(Priced):
        def cost(self, state):
            return "odd" if state[2] % 2 else "even"

    assert clew.count(Spelled(0), max_cost="f") == clew.tally(Spelled(0), "cost")["even"] > 0


FIGURES, READ = Counter(), {}


class Logging(Digits):
    def is_solution(self, state):
        FIGURES[state] += 1
        return state == self.length


class Reading(Digits):
    def is_solution(self, state):
        READ[state] = READ.get(state, 0) + 1
        return state == self.length


def test_a_global_tally_is_right_after_the_plain_walk():
    FIGURES.clear()
    assert clew.count(Logging(3), workers=1) == FIGURES[3] == 1000


@pytest.mark.usefixtures("eager_processes")
@pytest.mark.parametrize(("problem", "name"), [(Logging(4), "FIGURES"), (Reading(2), "READ")])
def test_a_global_tally_that_is_wrong_is_named(problem, name):
    with pytest.warns(UserWarning, match=rf"hooks add to {name}, .* clew\.tally") as caught:
        assert clew.count(problem, workers=2) == 10**problem.length
    assert caught[0].filename == __file__


def in_stages(problem, file, key, nodes, **options):
    for stops, engine in zip(range(99), itertools.cycle(["python", "compiled"])):
        with suppress(clew.Incomplete):
            options |= {"checkpoint": file, "max_nodes": nodes, "engine": engine}
            return clew.tally(problem, key, **options), stops
    raise AssertionError("it makes no progress")


@pytest.mark.parametrize(("problem", "nodes"), [(Subsets(10), 200), (Subsets(30, True), 15_000)])
def test_a_tally_in_stages(problem, nodes, tmp_path):
    def key(state):
        return (state[1], Parity.ODD if state[2] % 2 else Parity.EVEN)

    found, stops = in_stages(problem, tmp_path / "run", key, nodes)
    assert stops > 2
    assert found == clew.tally(problem, key)
    assert in_stages(problem, tmp_path / "run", key, 1) == (found, 0)


@pytest.mark.parametrize(
    ("verb", "key", "options", "message"),
    [
        ("tally", ["cost"], {}, "its key differs"),
        ("tally", [lambda state: state[1] + 1], {}, "its key differs"),
        ("tally", ["size"], {"max_cost": 3}, "not of tally with max_cost 3"),
        ("count", [], {}, "holds a run of tally"),
    ],
)
def test_a_checkpoint_is_for_one_question(verb, key, options, message, tmp_path):
    clew.tally(Subsets(5), "size", checkpoint=tmp_path / "run")
    with pytest.raises(clew.InputError, match=message):
        getattr(clew, verb)(Subsets(5), *key, checkpoint=tmp_path / "run", **options)


def test_a_checkpoint_notices_an_edit_to_the_key(tmp_path, monkeypatch):
    clew.tally(Subsets(5), "size", checkpoint=tmp_path / "run")
    monkeypatch.setattr(Subsets, "size", lambda self, state: state[2])
    with pytest.raises(clew.InputError, match="its `size` differs"):
        clew.tally(Subsets(5), "size", checkpoint=tmp_path / "run")


@pytest.mark.parametrize(
    ("problem", "key", "options"),
    [(Maze(), "length", {}), (Maze(), "length", {"max_cost": 11}), (Change(30), "cost", {})],
)
def test_the_catalogs_tallies_resume(problem, key, options, tmp_path):
    with suppress(clew.Incomplete), warnings.catch_warnings(action="ignore"):
        clew.tally(problem, key, checkpoint=tmp_path / "run", max_nodes=5, **options)
    for _ in range(2):
        found = clew.tally(problem, key, checkpoint=tmp_path / "run", **options)
        assert found == clew.tally(problem, key, **options)


def test_a_checkpoint_notices_where_branches_end(tmp_path):
    clew.count(problem := ListQueens(5), checkpoint=tmp_path / "run")
    problem.stop_at_solutions = False
    with pytest.raises(clew.InputError, match="another problem"):
        clew.count(problem, checkpoint=tmp_path / "run")


def random_maze(seed):
    return Maze.generate(4, 5, seed=seed, loops=seed)


@pytest.mark.parametrize("seed", range(9))
def test_maze_paths_by_length(seed):
    routes = [*clew.solutions(maze := random_maze(seed))]
    lengths = Counter(route.moves for route in routes)
    assert clew.tally(maze, "length") == clew.tally(maze, "cost") == lengths
    assert clew.tally(maze, "length", method="as written") == lengths
    for limit in -1, min(lengths) - 1, min(lengths), min(lengths) + 4.5, math.inf:
        short = [route for route in routes if route.moves <= limit]
        assert [*clew.solutions(maze, max_cost=limit)] == short
        assert clew.tally(maze, "length", max_cost=limit) == Counter(r.moves for r in short)


def test_the_shortest_paths_of_a_large_grid():
    assert clew.count(Maze([[1] * 40] * 40), max_cost=78) == math.comb(78, 39)


@pytest.mark.parametrize("method", [None, "look ahead", "as written"])
def test_cycles_by_length(method):
    complete = Cycles([*itertools.permutations(range(7), 2)])
    expected = {k: math.comb(7, k) * math.factorial(k - 1) for k in range(2, 8)}
    assert clew.tally(complete, complete.length, method=method) == expected


def test_a_subclass_keeps_its_own_key():
    class Halved(Cycles):
        def length(self, state):
            return super().length(state) // 2

    problem = Halved([*itertools.permutations(range(4), 2)])
    assert clew.tally(problem, "length") == {1: 14, 2: 6}
    with pytest.raises(clew.InputError, match="Halved has its own 'length'"):
        clew.tally(problem, "length", method="look ahead")


def test_max_cost_leaves_a_key_its_meaning():
    class Doubled(Maze):
        def length(self, state):
            return 2 * super().length(state)

        def row(self, state):
            return state[0]

    class Anywhere(Maze):
        def allows(self, state, choice):
            return super().allows(state, choice)

    assert clew.tally(Anywhere(), lambda cell: cell, max_cost=11) == {(4, 5): 1}
    assert clew.tally(Doubled(), "length", max_cost=11) == {22: 1}
    assert clew.tally(Doubled(), "row", max_cost=15) == {4: 2}


def test_a_count_within_a_cost_does_not_mind_how_solutions_are_shown():
    class Terse(Change):
        def solution(self, path):
            return path

    assert clew.count(Terse(30), max_cost=3) == 2


def test_one_puzzle_may_be_told_to_go_on():
    maze = Maze("S.E\n..E")
    maze.stop_at_solutions = False
    assert clew.count(maze) == clew.count(maze, max_cost=9) == 8


@each_engine
@pytest.mark.parametrize("revisits", [True, False])
def test_a_bound_need_only_hold_below_a_solution(revisits, options):
    class Strict(Subsets):
        revisit = revisits

        def cost(self, state):
            return 9 - state[1]

        def bound(self, state):
            return 0 if state[0] < self.n else 99

    assert clew.best(Strict(4), **options) == ((0, 1, 2, 3), 5)


def test_a_helper_with_the_name_of_a_hook_is_a_key():
    class Words(Subsets):
        def weight(self, state):
            return state[1]

        def is_solution(self, state):
            return self.weight(state) < 2

    assert clew.tally(Words(4), "weight") == {0: 1, 1: 4}


def test_change_by_the_number_of_coins():
    coins = {way: sum(number for _, number in way) for way in clew.solutions(Change(130))}
    assert clew.tally(Change(130), "cost") == Counter(coins.values())
    assert [*clew.solutions(Change(130), max_cost=9)] == [w for w in coins if coins[w] <= 9]
    assert clew.tally(Change(130), "cost", max_cost=4) == {3: 1, 4: 2}


def test_colorings_within_a_cost():
    assert clew.count(Coloring(), max_cost=3) == clew.count(Coloring(colors=5), max_cost=3) == 18
    assert clew.count(Coloring(colors=3), max_cost=9) == 18
    assert clew.solve(Coloring(), max_cost=2) is None


@pytest.mark.parametrize(
    "objective",
    ["a", {"a": 2, "b": -3}, {"a": 0.1, "b": 1 / 3, "c": 0.2}, lambda a, c: (a - c) ** 2 / 3],
)
def test_all_the_optima_of_a_model(objective):
    model = clew.Constraints(dict.fromkeys("abc", range(5)))
    model.all_different()
    model.minimize(objective)
    least, optima = clew.best(model).cost, []
    for solution in clew.solutions(model):
        fixed = clew.Constraints({name: [value] for name, value in solution.items()})
        fixed.minimize(objective)
        optima += [solution] * (clew.best(fixed).cost == least)
    assert [*clew.solutions(model, max_cost=least)] == optima
    assert clew.count(model, max_cost=least) == len(optima) > 0
    assert clew.solve(model, max_cost=least - 0.001) is None


def test_the_command_line(cli):
    assert cli("tally cycles --by length").out.split("\n") == [
        "length  solutions",
        "     3          3",
        "     4          1",
        "     5          1",
        " total          5",
        "",
    ]
    assert cli("tally change 30 --by cost --max-cost 6 --b-file").out == "2 1\n3 1\n4 1\n5 1\n6 2\n"
    assert cli("tally maze --by length --b-file").out.count(" 0\n") > 0
    assert (
        '{"tally": [[3, 3], [4, 1], [5, 1]], "complete": true'
        in cli("tally cycles --by length --json").out
    )
    assert cli("count maze --max-cost 11").out == "1\n"
    assert "it has cost, length" in cli("tally maze --by width").err
