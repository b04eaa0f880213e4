"""Any hashable state is a key in compiled code. Where the compiled walker enters as many nodes as
the interpreter, it has taken just the same states to be equal."""

import enum
import math
import os
import random
import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import pytest

import clew
from clew.engine.data.workspace import Workspace
from clew.engine.keyed import KeyedProgram
from clew.engine.walkers.moves import MoveGenerator


class Pair(NamedTuple):
    left: Any
    right: Any


@dataclass(frozen=True)
class Frozen:
    left: Any
    right: Any


Color = enum.Enum("Color", "RED GREEN BLUE")
SCALARS = [  # each made from a number from 0 to 2
    "{0}",
    "100 - 90 * {0}",
    "{0} - 1 << 62",
    "{0} << 70",
    "{0} == 1",
    "(0, True, 1)[{0}]",
    "({0} - 1) * 0.0",
    "(0.5, -math.inf, 2)[{0}]",
    "(None, 0, -7)[{0}]",
    "(None, 0.5, 'a')[{0}]",
    "(3, (1, 2), None)[{0}]",
    "({0} - 1) * -1j",
    "('a', '', 'xyz')[{0}]",
    "(Color.RED, None, Color.BLUE)[{0}]",
    "'ab'[:{0}] + '\\U0001f600' * ({0} // 2)",
]


def random_part(rng, depth):
    """Source text that makes a part of a state from a number, and that changes one by a number."""
    kinds = ["record", "optional", "window", "mapped", "set"] if depth else ["scalar"]
    if (kind := rng.choice(kinds)) == "scalar":
        make = f"({rng.choice(SCALARS)})".format
        return make, lambda old, n: f"({make(n)} if {n} != 1 else {old})"
    make, change = random_part(rng, rng.randrange(depth))
    if kind == "record":
        cls = rng.choice(["", "Pair", "Frozen"])
        other, alter = random_part(rng, depth - 1)
        left, right = (".left", ".right") if cls else ("[0]", "[1]")
        return (
            lambda n: f"{cls}({make(n)}, {other(n)})",
            lambda old, n: f"{cls}({change(old + left, n)}, {alter(old + right, f'(2 - {n})')})",
        )
    if kind == "optional":
        return (
            lambda n: f"(({make(n)},) if {n} else None)",
            lambda old, n: f"(None if {n} == 2 else ({make(n)} if {old} is None else {old}[0],))",
        )
    if kind == "set":
        return (
            lambda n: f"frozenset([{make(n)}, {make(f'({n} // 2)')}])",
            lambda old, n: f"({old} ^ frozenset([{make(n)}]))",
        )
    item = f"x{depth}"
    changed = {
        "window": lambda old, n: f"({old}[1:] if {n} == 1 else ({old} + ({make(n)},))[-3:])",
        "mapped": lambda old, n: (
            f"(tuple([{change(item, n)} for {item} in {old}[-2:]]) + ({make(n)},))"
        ),
    }
    return lambda n: f"tuple([{make(n)} for _ in range({n})])", changed[kind]


def random_problem(seed, **flags):
    """Six steps of three choices, with a state of a random shape."""
    rng = random.Random(seed)
    make, change = random_part(rng, rng.randrange(1, 4))
    source = f"lambda n: {make('n')}, lambda old, n: {change('old', 'n')}"
    made, changed = eval(f"[{source}]", globals())

    class Random(clew.Problem):
        def start(self):
            return 0, 0, made(2)

        def choices(self, state):
            return range(3 * (state[0] < 6))

        def extend(self, state, n):
            return state[0] + 1, (state[1] + n) % 2, changed(state[2], n)

        def is_solution(self, state):
            return state[0] == 6 and state[1] == 1

    vars(problem := Random()).update(flags)
    return problem


def assert_agree(problem, verb, *args, walker="compiled", **options):
    plain = clew.Search(problem, engine="python", workers=1)
    compiled = clew.Search(problem, engine="compiled", **options)
    answer = getattr(plain, verb)(*args)
    assert repr(getattr(compiled, verb)(*args)) == repr(answer)
    assert compiled.stats.walker == walker
    return plain.stats, compiled.stats


def assert_merges(problem, **options):
    plain, compiled = assert_agree(problem, "count", walker="merged", **options)
    assert compiled.nodes == plain.nodes


def states_of(problem):
    """Those that can be reached, in breadth-first order, as far as the first solution."""
    states = {problem.start(): None}
    for state in (queue := [*states]):
        for choice in problem.choices(state):
            if problem.allows(state, choice):
                if (child := problem.extend(state, choice)) not in states:
                    states[child] = queue.append(child)
                if problem.is_solution(child):
                    return queue
    return queue


def assert_visits(problem, **options):
    _, compiled = assert_agree(problem, "best", **options)
    assert compiled.nodes == len(states_of(problem))


pytestmark = pytest.mark.filterwarnings("error::clew.SlowSearchWarning")
SEEDS = range(24 if os.environ.get("CI") else 4)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_states_merge(seed):
    assert_merges(random_problem(seed, merge=True))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_states_are_visited(seed):
    assert_visits(random_problem(100 + seed, revisit=False))


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_python_makes_the_keys_that_compiled_code_does(seed):
    """Sampling looks up the states that Python makes."""
    assert_agree(random_problem(200 + seed, merge=True), "sample", 20, seed, walker="merged")


@pytest.mark.parametrize("seed", range(12))
def test_keys_are_equal_just_when_states_are(seed):
    problem = random_problem(300 + seed, revisit=False)
    keyed, states = KeyedProgram(Workspace(problem), "moves"), [problem.start()]
    for state in states:
        states += [problem.extend(state, n) for n in problem.choices(state) if state[0] < 4]
    pairs = {(state, keyed.key(state)) for state in states}
    assert len(pairs) == len({*states}) == len({key for _, key in pairs})
    assert all(keyed.state(memoryview(key)) == state for state, key in pairs)


class Rooks(clew.Problem):
    """Slides the pieces on a board's diagonal to the left, a square at a time."""

    revisit = False

    def __init__(self, size, row_type):
        self.size, self.row_type = size, row_type

    def start(self):
        squares = range(self.size)
        return tuple(self.row_type("#" if r == c < 5 else "." for c in squares) for r in squares)

    def choices(self, board):
        return [r for r, row in enumerate(board) if "#" in row[1:]]

    def extend(self, board, r):
        return board[:r] + (board[r][1:] + board[r][:1],) + board[r + 1 :]  # noqa: RUF005

    def is_solution(self, board):
        return all(row[0] == "#" for row in board[:5])


@pytest.mark.parametrize("row_type", [tuple, "".join], ids=["tuples", "strings"])
def test_a_large_board_takes_less_than_a_byte_a_square(row_type):
    assert_visits(problem := Rooks(15, row_type))
    assert 8 * KeyedProgram(Workspace(problem), "moves").key_cells < 15 * 15 / 2


class Turning(clew.Problem):
    """Turns a row of numbers, or swaps its first two. Far on, something else may happen."""

    def __init__(self, low, surprise=(), **flags):
        self.low, self.surprise = low, surprise
        vars(self).update(flags)

    def start(self):
        return 0, tuple(self.low + 3 * (n == 8) for n in range(30))

    def choices(self, state):
        return range(2 * (state[0] < 260))

    def extend(self, state, choice):
        depth, row = state
        if depth == 250 and self.surprise:
            return depth + 1, row[1:] + self.surprise
        return depth + 1, row[1:] + row[:1] if choice else row[1:2] + row[:1] + row[2:]

    def is_solution(self, state):
        return state[0] == 260 and state[1][3] > state[1][4]


@pytest.mark.parametrize("low", [-1, 1 << 20])
def test_a_row_that_keeps_its_range_needs_no_varints(low):
    assert_visits(problem := Turning(low, revisit=False))
    samples = MoveGenerator(problem, problem.start()).wander()
    keyed = KeyedProgram(Workspace(problem), "moves", samples=samples)
    assert keyed.packer.fields[1].inner.width == 2
    assert all(keyed.state(memoryview(keyed.key(one))) == one for one in samples)


@pytest.mark.parametrize("surprise", [(4,), (-1,), (0, 0), (1 << 64,)], ids=str)
def test_a_lost_bet_on_a_row_changes_no_answer(surprise):
    assert_visits(Turning(0, surprise, revisit=False))


def test_bets_on_rows_are_won_and_lost_while_merging():
    assert_merges(Turning(0, (4,), merge=True))
    assert_agree(Turning(5, merge=True), "sample", 5, 0, walker="merged")


def test_rows_that_change_places_are_packed_alike():
    class Swapping(Turning):
        def start(self):
            return 0, (0, 1, 1, 0, 0, 1), (8, 9, 9, 8, 8, 8)

        def extend(self, state, choice):
            depth, one, other = state
            if depth == 250:
                return depth + 1, other, one
            return depth + 1, one[choice:] + one[:choice], other[1 - choice :] + other[: 1 - choice]

        def is_solution(self, state):
            return state[0] == 260 and state[1][0] == 9

    assert_visits(Swapping(0, revisit=False))


class Growing(clew.Problem):
    """Words that grow by a long syllable, of which only the sorted letters matter."""

    def __init__(self, length, **flags):
        self.length = length
        vars(self).update(flags)

    def start(self):
        return ""

    def choices(self, word):
        if len(word) < 5 * self.length:
            for letter in "az\u20ac":
                yield (word + letter)[-1] * 5

    def extend(self, word, syllable):
        at = word.find(syllable[0]) if syllable[0] in word else 0
        return word[:at] + syllable + word[at:]

    def is_solution(self, word):
        return len(word) == 5 * self.length and word.count("a") == word.count("z") == 10


@pytest.mark.parametrize("verb", ["best", "solve"])
def test_keys_grow_and_choices_are_built(verb):
    assert_agree(Growing(16, revisit=False), verb)


@pytest.mark.parametrize("options", [{"workers": 1}, {"workers": 3}], ids=str)
def test_keys_grow_while_merging(options, monkeypatch):
    monkeypatch.setattr("clew.engine.walkers.merged_compiled.WORTH_SHARING", 16)
    monkeypatch.setattr("clew.engine.walkers.merged_compiled.THIN", 64)
    assert_merges(Growing(16, merge=True), **options)


def test_a_large_level_is_merged_in_rounds(monkeypatch):
    monkeypatch.setattr("clew.engine.walkers.merged_compiled.AMPLE", 0)
    monkeypatch.setattr("clew.engine.walkers.merged_compiled.THIN", 64)
    assert_merges(Growing(16, merge=True), workers=1)


def test_a_large_table_grows_by_half(monkeypatch):
    monkeypatch.setattr("clew.engine.walkers.once.LARGE_TABLE", 0)
    assert_visits(Turning(0, revisit=False))


def test_keys_grow_while_levels_are_split():
    assert_agree(Growing(14, merge=True), "count", walker="merged", max_memory=1)


def test_visited_keys_stop_at_max_memory():
    with pytest.raises(clew.Incomplete, match="max_memory"):
        clew.best(Growing(200, revisit=False), engine="compiled", max_memory=1 << 20)


@pytest.mark.parametrize(
    ("verb", "flags"), [("count", {"merge": True}), ("best", {"revisit": False})]
)
@pytest.mark.parametrize(
    "engines", [("compiled", "python"), ("python", "compiled"), ("compiled", "compiled")], ids=str
)
def test_packed_states_are_saved_and_resumed(verb, flags, engines, tmp_path):
    problem, answer = Growing(16, **flags), []
    for stop in range(40):
        options = {"engine": engines[stop % 2], "checkpoint": tmp_path / "saved"}
        try:
            answer.append(getattr(clew, verb)(problem, max_nodes=1000 * stop + 300, **options))
            break
        except clew.Incomplete:
            continue
    assert stop >= 2
    assert answer == [getattr(clew, verb)(problem, engine="python")]


class Tours(clew.Problem):
    """Orders of some numbers, with no two neighbors side by side."""

    merge = True

    def start(self):
        return 0, frozenset(range(1, 9))

    def choices(self, state):
        return state[1]

    def allows(self, state, number):
        return abs(number - state[0]) != 1

    def extend(self, state, number):
        return number, state[1] - {number}

    def is_solution(self, state):
        return not state[1]


def test_a_count_takes_choices_from_a_frozenset():
    assert_merges(Tours())


def test_a_string_that_may_lie_in_two_ways_is_refused():
    class Mixed(Tours):
        def start(self):
            return 0, frozenset({1, 2}), 3

        def extend(self, state, number):
            return *super().extend(state, number), (3, "a", (1, 2), "ab"[:number])[
                number + state[0] % 2
            ]

    with pytest.raises(clew.NotCompilable, match="whose values may be equal"):
        clew.count(Mixed(), engine="compiled")


def test_weights_go_with_packed_keys():
    class Weighted(Tours):
        def weight(self, state, number):
            return number + state[0] << 20

    assert_merges(Weighted())


def test_a_frozenset_whose_order_is_seen_is_refused():
    class Ordered(Tours):
        merge, revisit = False, False

    with pytest.raises(clew.NotCompilable, match="order of a"):
        clew.solve(Ordered(), engine="compiled")


class Swinging(clew.Problem):
    """Reaches zero with either sign."""

    revisit = False

    def __init__(self, goal):
        self.goal = goal

    def start(self):
        return 1.0

    def choices(self, x):
        return -x if x else 2.0, x * 0

    def extend(self, x, choice):
        return choice * -1 if choice == 0 else choice

    def is_solution(self, x):
        return self.goal(x)


def test_zeros_are_one_state():
    assert_visits(Swinging(lambda x: x > 2))


@pytest.mark.parametrize(
    "goal",
    [
        lambda x: x == 0,
        lambda x: x == 0 and math.copysign(1, x) < 0,
        lambda x: x == 0 and math.atan2(x, -1) < 0,
        lambda x: str(x) == "-0.0",
    ],
)
def test_the_sign_of_a_zero_is_pythons_or_refused(goal):
    class Late(Swinging):
        """Looks at a state only once it has been a key."""

        def start(self):
            return 1.0, False

        def choices(self, state):
            return super().choices(state[0])

        def extend(self, state, choice):
            return super().extend(state[0], choice), self.goal(state[0])

        def is_solution(self, state):
            return state[1]

    warnings.simplefilter("ignore", clew.SlowSearchWarning)
    try:
        found = clew.best(Late(goal), engine="compiled")
    except clew.NotCompilable:
        assert not goal(0.0)
    else:
        assert repr(found) == repr(clew.best(Late(goal), engine="python"))
