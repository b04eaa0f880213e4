"""Hooks that leave a trace on a rare path get an error or the walk's answer, and no other."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial

import numpy
import pytest
from specification import Expected

import clew

pytestmark = [
    pytest.mark.usefixtures("eager_processes"),
    pytest.mark.filterwarnings("ignore::clew.SlowSearchWarning"),
]
crews = pytest.mark.parametrize(
    "options",
    [{"engine": e, "workers": w} for e in ("python", "compiled") for w in (1, 2)],
    ids=str,
)
RARE = [4, 3, 2, 1]


class Orders(clew.Problem):
    def __init__(self, used):
        self.used, self.path = used, []

    def start(self):
        return 0

    def choices(self, place):
        return range(7)

    def allows(self, place, item):
        return self.used[item] == 0

    def extend(self, place, item):
        self.used[item] += 1
        self.path.append(item)
        return place + 1

    def retract(self, place, item):
        self.used[item] -= 1
        self.path.pop()

    def is_solution(self, place):
        return place == 7


class Forgets(Orders):
    def retract(self, place, item):
        self.used[item] -= self.path != RARE
        self.path.pop()


class ForgetsABit(Orders):
    def allows(self, place, item):
        return not self.used >> item & 1

    def extend(self, place, item):
        self.used |= 1 << item
        self.path.append(item)
        return place + 1

    def retract(self, place, item):
        self.used ^= (self.path != RARE) << item
        self.path.pop()


@crews
@pytest.mark.parametrize(
    "problem",
    [
        *map(Forgets, [[0] * 7, Counter(), dict.fromkeys(range(7), 0), numpy.zeros(7, int)]),
        ForgetsABit(0),
    ],
    ids=["list", "Counter", "dict", "array", "int"],
)
def test_a_retract_that_fails_on_one_path_is_named(problem, options):
    with pytest.raises(clew.ProblemError, match=r"retract leaves self\.used changed"):
        clew.count(problem, **options)


class Bans(Orders):
    """One node bans another far away, which random paths are unlikely to meet."""

    def __init__(self):
        super().__init__([0] * 7)
        self.banned = False

    def allows(self, place, item):
        return self.used[item] == 0 and not (self.banned and self.path == [6, 5, 4, 3, 2, 0])

    def extend(self, place, item):
        self.banned |= self.path == [0, 2, 4, 6, 1, 3]
        return super().extend(place, item)


class Drifts(Orders):
    """Floats that are added and taken away again do not quite come back."""

    def __init__(self):
        super().__init__([0] * 7)
        self.length = 0.0

    def extend(self, place, item):
        self.length += (item - 3.1) * (place * 0.37 - 1)
        return super().extend(place, item)

    def retract(self, place, item):
        self.length -= (item - 3.1) * (place * 0.37 - 1)
        super().retract(place, item)

    def cost(self, place):
        return self.length

    def solution(self, path):
        return path, self.length


@crews
@pytest.mark.usefixtures("short_slices")
def test_a_trace_that_shows_on_no_random_path_gets_the_walks_answer(options):
    expected = Expected(Bans())
    assert expected.count == 5039
    assert clew.count(Bans(), **options) == 5039
    assert list(clew.solutions(Bans(), **options)) == expected.solutions


@crews
@pytest.mark.usefixtures("short_slices")
def test_a_drifting_cost_is_the_walks_to_the_last_digit(options):
    (path, cost) = min(Expected(Drifts()).solutions, key=lambda pair: pair[1])
    found = clew.best(Drifts(), **options)
    assert (found.solution[0], found.cost) == (path, cost)


def test_a_drifting_cost_can_still_have_a_checkpoint(tmp_path):
    with pytest.raises(clew.Incomplete):
        clew.best(Drifts(), checkpoint=tmp_path / "run", max_nodes=5000)
    found = clew.best(Drifts(), checkpoint=tmp_path / "run")
    assert found.cost == pytest.approx(clew.best(Drifts()).cost)


class Overwrites(Orders):
    def __init__(self):
        self.board, self.calls = [0] * 7, 0

    def allows(self, place, item):
        return item not in self.board[:place]

    def extend(self, place, item):
        self.board[place] = item
        self.calls += item == place == 6
        return place + 1

    retract = clew.Problem.retract


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.usefixtures("short_slices")
def test_a_board_that_is_overwritten_and_a_tally_are_still_shared(engine):
    search = clew.Search(Overwrites(), engine=engine, workers=2)
    assert (search.count(), search.stats.workers) == (5040, 2)


def test_check_names_it_too():
    with pytest.raises(clew.ProblemError, match=r"retract leaves self\.used changed"):
        clew.check(Forgets([0] * 7))
    assert "One worker searches it" in str(clew.check(Bans()))


class Guests(clew.Problem):
    """Its `retract` frees a guest whom an earlier choice also blocked, which heals further up."""

    def __init__(self):
        self.blocked, self.enemies = [False] * 24, [[] for _ in range(24)]
        self.enemies[1] = self.enemies[9] = [23]

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(state[1], 24)

    def allows(self, state, guest):
        return not self.blocked[guest]

    def extend(self, state, guest):
        for enemy in self.enemies[guest]:
            self.blocked[enemy] = True
        return state[0] + 1, guest + 1

    def retract(self, state, guest):
        for enemy in self.enemies[guest]:
            self.blocked[enemy] = False

    def is_solution(self, state):
        return state[0] == 4


class GuestsByChoices(Guests):
    allows = clew.Problem.allows

    def choices(self, state):
        return [guest for guest in range(state[1], 24) if not self.blocked[guest]]


@crews
@pytest.mark.usefixtures("short_slices")
@pytest.mark.parametrize("cls", [Guests, GuestsByChoices])
def test_a_retract_that_undoes_too_much_gets_no_third_number(cls, options, monkeypatch):
    monkeypatch.setattr("clew.engine.audit.DIVES", 0)  # which might be lucky
    assert clew.count(cls(), **options) == Expected(cls()).count


def test_a_saved_run_refuses_hooks_that_remember_other_paths(tmp_path):
    class Distinct(Orders):
        def __init__(self):
            super().__init__([0] * 7)
            self.seen = set()

        def allows(self, place, item):
            if place == 5 and self.path[:3] == [3, 1, 4] and not self.used[item]:
                is_new, _ = item not in self.seen, self.seen.add(item)
                return is_new
            return not self.used[item]

    with pytest.raises(clew.ProblemError, match=r"self\.seen"):
        clew.count(Distinct(), checkpoint=tmp_path / "run")


class Marks(clew.Problem):
    """Its `extend` marks a list that an earlier `extend` made, and nothing takes that back."""

    def start(self):
        return 0, [0] * 6

    def choices(self, state):
        return range(6)

    def allows(self, state, item):
        return not state[1][item]

    def extend(self, state, item):
        depth, marks = state
        if depth == 3 and item == 2:
            marks[5] = 1
        return depth + 1, [0] * 6

    def is_solution(self, state):
        return state[0] == 5


def test_a_change_to_a_parents_state_gets_no_third_number(monkeypatch):
    monkeypatch.setattr("clew.engine.audit.DIVES", 0)
    assert clew.count(Marks(), engine="compiled") == Expected(Marks()).count == 6**4 * 5


class Priced(Orders):
    def cost(self, place):
        return self.path[0] + self.path[3]


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.usefixtures("short_slices")
def test_a_counter_that_is_only_looked_in_is_shared_for_best(engine):
    search = clew.Search(Priced(Counter()), engine=engine, workers=2)
    assert (search.best().cost, search.stats.workers) == (1, 2)
    assert search.stats.walker == {"python": "interpreted"}.get(engine, engine)


class Trail(clew.Problem):
    """Its rules need only the state, but its solution is a list that changes in place."""

    merge = True

    def __init__(self):
        self.steps = []

    def start(self):
        return 0

    def choices(self, height):
        return [step for step in (1, 2) if height + step <= 12]

    def extend(self, height, step):
        self.steps.append(step)
        return height + step

    def retract(self, height, step):
        self.steps.pop()

    def is_solution(self, height):
        return height == 12

    def solution(self, path):
        return self.steps


@pytest.mark.parametrize("engine", ["python", "auto"])
def test_a_merged_sample_shows_the_board_of_its_own_path(engine):
    assert {*map(sum, clew.sample(Trail(), 20, seed=1, engine=engine))} == {12}


def test_breadth_first_shows_the_data_of_its_own_path():
    class Shortest(Trail):
        merge, revisit, retract = False, False, clew.Problem.retract

        def extend(self, height, step):
            self.last = height + step
            return self.last

        def solution(self, path):
            return self.last

    assert clew.best(Shortest()) == (12, 6)


def test_merging_by_rules_that_read_a_field_is_named():
    class Mirrored(Orders):
        merge = True

        def extend(self, mask, item):
            super().extend(mask, item)
            return mask | 1 << item

        def is_solution(self, mask):
            return mask == 127

    with pytest.raises(clew.ProblemError, match="state must hold all"):
        clew.count(Mirrored([0] * 7))


class BesideATable(Orders):
    """Its heap is mostly constants, which walkers neither save nor compare."""

    def __init__(self, forgets):
        super().__init__([0] * 7)
        self.table, self.forgets = [[n, n + 1] for n in range(2000)], forgets

    def allows(self, place, item):
        return self.used[item] < self.table[place][1] - place

    def retract(self, place, item):
        self.used[item] -= not (self.forgets and self.path == RARE)
        self.path.pop()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_large_constant_table_hides_no_trace(workers):
    assert clew.count(BesideATable(False), engine="compiled", workers=workers) == 5040
    with suppress(clew.ProblemError):
        count = clew.count(BesideATable(True), engine="compiled", workers=workers)
        assert count == Expected(BesideATable(True)).count


class OldestKey(clew.Problem):
    """`retract` puts a key back at the end, and `is_solution` reads the first."""

    def __init__(self):
        self.left = {key: key for key in range(8)}

    def start(self):
        return 0

    def choices(self, depth):
        return sorted(self.left) if depth < 6 else ()

    def extend(self, depth, key):
        del self.left[key]
        return depth + 1

    def retract(self, depth, key):
        self.left[key] = key

    def is_solution(self, depth):
        return depth == 6 and next(iter(self.left)) % 2 == 0


def count_by_recursion(problem, depth=0):
    total = int(problem.is_solution(depth))
    for key in problem.choices(depth):
        total += count_by_recursion(problem, problem.extend(depth, key))
        problem.retract(depth, key)
    return total


@pytest.mark.parametrize("engine", ["python", "compiled", "auto"])
def test_a_count_sees_a_dict_in_the_order_that_recursion_leaves(engine):
    assert clew.count(OldestKey(), engine=engine, workers=2) == count_by_recursion(OldestKey())


class Remembering(clew.Problem):
    """Its data holds more of the past than its rules can see."""

    def __init__(self):
        self.path, self.length = [], 0.0
        self.bonus, self.sevens = defaultdict(int), defaultdict(lambda: 7)
        self.free, self.rows = {0, 8, 16, 24, 32}, [{0, 8, 16, 24, 32}]
        self.left, self.placed = dict.fromkeys(range(0, 40, 8)), {}
        self.counts, self.lists = Counter(), defaultdict(list)

    def start(self):
        return 0

    def choices(self, depth):
        return [item for item in range(0, 40, 8) if item not in self.path]

    def extend(self, depth, item):
        self.path.append(item)
        self.do(depth, item)
        return depth + 1

    def retract(self, depth, item):
        self.undo(depth, self.path.pop())

    def is_solution(self, depth):
        return depth == 3

    def cost(self, depth):
        return abs(self.path[0] - 24) + abs(self.path[1] - 8) - self.path[2]


def remembering(do, undo, show, compiles):
    text = f"({show})" if compiles else f"f'{{0.5:.{{len(path)}}f}}', ({show})"
    source = f"""class Case(Remembering):
        def do(self, depth, item): {do}
        def undo(self, depth, item): {undo}
        def solution(self, path): return {text}"""
    exec(source, scope := {"Remembering": Remembering, "__name__": __name__})
    return scope["Case"]()


SET = "self.free.remove(item)", "self.free.add(item)"
DICT = "del self.left[item]", "self.left[item] = None"
COUNTER = "self.counts[item] += 1", "self.counts[item] -= 1"
LISTS = "self.lists[item].append(depth)", "self.lists[item].pop()"
PASTS = {
    "keys that were read": ("self.bonus[item + depth]", "pass", "len(self.bonus)"),
    "their order": ("self.bonus[-item]", "pass", "list(self.bonus)"),
    "one of them": ("self.bonus[item]", "pass", "32 in self.bonus"),
    "keys of a lambda": ("self.sevens[item]", "pass", "len(self.sevens)"),
    "empty lists": (*LISTS, "sorted(self.lists)"),
    "zeros": (*COUNTER, "len(self.counts)"),
    "one zero": (*COUNTER, "32 in self.counts"),
    "a tie": (*COUNTER, "self.counts.most_common()[0][0]"),
    "a set": (*SET, "list(self.free)"),
    "an inner set": ("self.rows[0].remove(item)", "self.rows[0].add(item)", "[*self.rows[0]]"),
    "a new set": (
        "self.free = self.free - {item}",
        "self.free = self.free | {item}",
        "[*self.free]",
    ),
    "a dict": (*DICT, "list(self.left)"),
    "a copy of an order": (
        f"{DICT[0]}; self.placed[depth] = next(iter(self.left))",
        f"{DICT[1]}; del self.placed[depth]",
        "self.placed",
    ),
    "rounding": ("self.length += item / 7.3", "self.length -= item / 7.3", "self.length"),
}


@pytest.mark.parametrize("compiles", [False, True])
@pytest.mark.parametrize("past", PASTS)
def test_a_solution_sees_what_other_paths_have_left(past, compiles):
    problem = remembering(*PASTS[past], compiles)
    expected = [*map(repr, clew.solutions(problem, engine="python", workers=1))]
    for workers in 1, 2:
        assert [*map(repr, clew.solutions(problem, engine="compiled", workers=workers))] == expected
    for verb in clew.best, partial(clew.sample, k=3, seed=1):
        assert verb(problem, engine="compiled") == verb(problem, engine="python", workers=1)


@pytest.mark.parametrize(
    ("do", "undo", "show", "compiles"),
    [
        (*SET, "sorted(self.free), len(self.free), 8 in self.free", False),
        (*SET, "sum(self.free), [item in self.free for item in path]", True),
        (*DICT, "sorted(self.left), self.path", False),
        (*COUNTER, "self.counts[8], self.path", False),
        (*LISTS, "self.path", False),
        ("self.bonus[item]", "pass", "self.bonus[8], self.path", False),
        ("self.placed[item] = depth", "del self.placed[item]", "self.placed", False),
    ],
)
def test_a_solution_that_cannot_see_the_past_leaves_the_search_compiled(do, undo, show, compiles):
    problem = remembering(do, undo, show, compiles)
    search = clew.Search(problem, engine="compiled")
    assert search.best() == clew.best(problem, engine="python", workers=1)
    assert search.stats.walker == "compiled"


@pytest.mark.parametrize("past", ["a set", "a dict", "keys that were read"])
def test_solve_compiles_a_solution_that_no_replay_would_serve(past):
    problem = remembering(*PASTS[past], compiles=True)
    type(problem).is_solution = lambda self, depth: self.path == [32, 8, 24]
    search = clew.Search(problem, engine="compiled")
    assert search.solve() == clew.solve(problem, engine="python", workers=1)
    assert search.stats.walker == "compiled"


@pytest.mark.usefixtures("soon_compiling", "short_slices")
@pytest.mark.parametrize("compiles", [False, True])
@pytest.mark.parametrize("past", PASTS)
def test_the_past_outlasts_a_move_from_the_interpreter(past, compiles):
    problem = remembering(*PASTS[past], compiles)
    expected = [*map(repr, clew.solutions(problem, engine="python", workers=1))]
    assert [*map(repr, clew.solutions(problem, workers=2))] == expected


class OldestInnerKey(clew.Problem):
    """Like `OldestKey`, with a dict that the first choice puts inside an empty one."""

    def __init__(self):
        self.rooms = {}

    def start(self):
        return -1

    def choices(self, depth):
        return [0] if depth < 0 else sorted(self.rooms[0]) if depth < 4 else ()

    def extend(self, depth, key):
        if depth < 0:
            self.rooms[0] = {key: key for key in range(8)}
        else:
            del self.rooms[0][key]
        return depth + 1

    def retract(self, depth, key):
        if depth < 0:
            del self.rooms[0]
        else:
            self.rooms[0][key] = key

    def is_solution(self, depth):
        return depth == 4 and next(iter(self.rooms[0])) % 2 == 0


class OldestLateKey(OldestInnerKey):
    """The dict is there from the start, but is empty whenever the search is at the root."""

    def extend(self, depth, key):
        if depth < 0:
            self.rooms.update({key: key for key in range(8)})
        else:
            del self.rooms[key]
        return depth + 1

    def choices(self, depth):
        return [0] if depth < 0 else sorted(self.rooms) if depth < 4 else ()

    def retract(self, depth, key):
        if depth < 0:
            self.rooms.clear()
        else:
            self.rooms[key] = key

    def is_solution(self, depth):
        return depth == 4 and next(iter(self.rooms)) % 2 == 0


class OldestKeyOfState(clew.Problem):
    """The dict is part of the state, and the first choice makes it."""

    def start(self):
        return -1, {}

    def choices(self, state):
        return [0] if state[0] < 0 else sorted(state[1]) if state[0] < 4 else ()

    def extend(self, state, key):
        depth, left = state
        if depth < 0:
            return 0, {key: key for key in range(8)}
        del left[key]
        return depth + 1, left

    def retract(self, state, key):
        if state[0] >= 0:
            state[1][key] = key

    def is_solution(self, state):
        return state[0] == 4 and next(iter(state[1])) % 2 == 0


class ForgetsInItsState(OldestKeyOfState):
    """On one rare path, `retract` leaves a mark in a list that the first choice has made."""

    def choices(self, state):
        return [0] if state[0] < 0 else range(8) if state[0] < 4 else ()

    def extend(self, state, item):
        depth, used = state
        if depth < 0:
            return 0, [0] * 9
        used[item] += depth + 1
        return depth + 1, used

    def retract(self, state, item):
        depth, used = state
        if depth >= 0:
            used[8] += used[:4] == [1, 2, 3, 4]
            used[item] -= depth + 1

    def is_solution(self, state):
        return state[0] == 4 and not state[1][8]


@pytest.mark.usefixtures("short_slices")
@crews
def test_a_trace_in_a_state_that_the_search_has_made(options):
    problem = ForgetsInItsState()
    assert count_by_recursion(problem, problem.start()) == 0o123 + 1
    with suppress(clew.ProblemError):
        assert clew.count(problem, **options) == 0o123 + 1  # the paths up to 0, 1, 2, 3


@pytest.mark.usefixtures("short_slices")
@crews
@pytest.mark.parametrize("kind", [OldestInnerKey, OldestLateKey, OldestKeyOfState])
def test_a_count_sees_the_order_of_a_dict_that_the_search_has_filled(kind, options):
    assert clew.count(kind(), **options) == count_by_recursion(kind(), kind().start())


@pytest.mark.parametrize("kind", [OldestKey, OldestInnerKey, OldestLateKey, OldestKeyOfState])
def test_a_checkpoint_is_refused_where_a_count_sees_that_order(kind, tmp_path):
    with pytest.raises(clew.InputError, match="order of a set or dict"):
        clew.count(kind(), checkpoint=tmp_path / "run")
