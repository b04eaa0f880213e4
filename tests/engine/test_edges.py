"""Natural code that sits close to the engine's own names and assumptions."""

import subprocess
import sys
from dataclasses import dataclass
from itertools import permutations, repeat

import pytest

import clew
from clew.problem import FLAGS, HOOKS

ORDERS = list(permutations(range(4)))


class Orders(clew.Problem):
    n = 4

    def start(self):
        return 0

    def choices(self, used):
        return [item for item in range(self.n) if not used >> item & 1]

    def extend(self, used, item):
        return used | 1 << item

    def is_solution(self, used):
        return used == (1 << self.n) - 1


@pytest.mark.parametrize("value", [[3, 5], 0, 7, None])
@pytest.mark.parametrize("name", HOOKS + FLAGS)
def test_a_field_may_have_the_name_of_a_hook(name, value):
    problem = Orders()
    setattr(problem, name, value)
    assert clew.count(problem) == 24
    assert list(clew.solutions(problem)) == ORDERS
    assert clew.sample(problem, 3, seed=1) == clew.sample(Orders(), 3, seed=1)


@pytest.mark.parametrize("name", sorted({*HOOKS, *FLAGS} - clew.Problem.__abstractmethods__))
def test_a_helper_may_have_the_name_of_a_hook(name):
    scope = {"Orders": Orders}
    exec(
        f"class Mine(Orders):\n def {name}(self, a, b, c): return a | b << c\n"
        f" def extend(self, used, item): return self.{name}(used, 1, item)",
        scope,
    )
    assert clew.count(scope["Mine"]()) == 24
    assert list(clew.solutions(scope["Mine"]())) == ORDERS


@dataclass
class Knapsack(clew.Problem):
    weight: list
    cost: list
    bound: int

    def start(self):
        self.solution = []
        return 0, 0

    def choices(self, state):
        return [take for take in (0, 1) if state[1] + take * self.weight[state[0]] <= self.bound]

    def extend(self, state, take):
        return state[0] + 1, state[1] + take * self.weight[state[0]]

    def is_solution(self, state):
        return state[0] == len(self.weight)


class Route(Orders):
    def __init__(self):
        self.cost = [[(3 * a + b * b) % 7 for b in range(4)] for a in range(4)]
        self.start = 0, 0, 0

    def weight(self, a, b):
        return self.cost[a][b]

    def factors(self):
        return [2, 3]

    def start(self):
        return self.start

    def choices(self, state):
        return super().choices(state[0])

    def extend(self, state, city):
        return state[0] | 1 << city, city, state[2] + self.weight(state[1], city)

    def is_solution(self, state):
        return state[0] == 15

    def cost(self, state):
        return state[2]


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_shared_names_on_each_engine(engine):
    problem = Knapsack([2, 3, 4], [1, 1, 1], 5)
    assert clew.count(problem, engine=engine) == 5
    assert list(clew.solutions(problem, engine=engine))[-1] == (1, 1, 0)
    route = Route()
    lengths = {order: sum(map(route.weight, (0, *order), order)) for order in ORDERS}
    assert clew.count(route, engine=engine) == 24
    assert tuple(clew.best(route, engine=engine)) == min(lengths.items(), key=lambda pair: pair[1])


def test_shared_names_in_check_and_the_explorer():
    route = Route()
    route.picture = route.label = route.ladder = "mine"
    assert clew.check(route).complete
    assert clew.explore(route) is not None


def test_a_weight_that_other_hooks_call_is_still_a_weight():
    class Doubled(Orders):
        def weight(self, used, item):
            return 2

        def allows(self, used, item):
            return self.weight(used, item) > 0

    assert clew.count(Doubled()) == 24 * 16


def test_a_hook_with_the_wrong_parameters_is_not_ignored():
    class Slip(Orders):
        def allows(self, item):
            return item > 0

    with pytest.raises(TypeError, match="allows"):
        clew.count(Slip())


def test_mistakes_are_named_beside_a_shared_name():
    class Leaky(Orders):
        def __init__(self):
            self.weight, self.taken = [1], []

        def choices(self, used):
            return [item for item in range(4) if item not in self.taken]

        def extend(self, used, item):
            self.taken.append(item)
            return used | 1 << item

    with pytest.raises(clew.ProblemError, match=r"self\.taken"):
        clew.count(Leaky())


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_solutions_searches_the_problem_as_it_was(engine):
    problem = Orders()
    found = clew.solutions(problem, engine=engine)
    problem.n = 3
    first = next(found)
    problem.n = 5
    assert [first, *found] == ORDERS


EMPTY = object()


class Seats(Orders):
    """The orders again, kept in place."""

    def __init__(self):
        self.taken = []

    def choices(self, depth):
        return [item for item in range(4) if self.is_free(item)]

    def is_free(self, item):
        return item not in self.taken

    def extend(self, depth, item):
        self.taken.append(item)
        return depth + 1

    def retract(self, depth, item):
        self.taken.pop()

    def is_solution(self, depth):
        return depth == 4


def tied(problem):
    taken, index = problem.taken, problem.taken.count

    def absent(item):
        return item not in taken

    rules = (lambda item: absent(item),)
    return [
        lambda item: item not in problem.taken,
        lambda item, taken=taken: item not in taken,
        lambda item: not index(item),
        lambda item: all(rule(item) for rule in rules),
        absent,
    ]


@pytest.mark.parametrize("which", range(5))
def test_a_function_in_a_field_sees_the_copy_that_is_searched(which):
    problem = Seats()
    problem.is_free = tied(problem)[which]
    assert list(clew.solutions(problem)) == ORDERS
    assert problem.taken == []


def test_a_bound_method_in_a_field_changes_the_copy():
    class Quick(Seats):
        def __init__(self):
            self.taken = []
            self.push = self.taken.append

        def extend(self, depth, item):
            self.push(item)
            return depth + 1

    assert clew.count(Quick()) == 24


def test_a_sentinel_keeps_its_identity():
    class Slots(Seats):
        def __init__(self):
            self.slots = [EMPTY] * 4

        def is_free(self, item):
            return self.slots[item] is EMPTY

        def extend(self, depth, item):
            self.slots[item] = depth
            return depth + 1

        def retract(self, depth, item):
            self.slots[item] = EMPTY

    assert clew.count(Slots()) == 24


class Plan:
    def __init__(self, seats):
        self.seats = seats

    def __iter__(self):
        return iter(self.seats)


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("wrap", [Plan, iter, lambda seats: (seat for seat in seats)])
def test_a_solution_does_not_change_with_the_board(wrap, engine):
    class Shown(Seats):
        def solution(self, path):
            return wrap(self.taken)

    assert [*map(tuple, list(clew.solutions(Shown(), engine=engine)))] == ORDERS


def test_a_cost_does_not_change_with_the_board():
    class Ranked(Seats):
        def choices(self, depth):
            return super().choices(depth)[::-1]

        def cost(self, depth):
            return self.taken

    assert tuple(clew.best(Ranked())) == ((0, 1, 2, 3), [0, 1, 2, 3])


def test_a_bound_that_only_rounds_up_is_explained():
    class Rounded(Orders):
        def cost(self, used):
            return 0.3

        def bound(self, used):
            return 0.1 + 0.2

    with pytest.raises(clew.ProblemError, match="floats round"):
        clew.best(Rounded())


def test_merging_a_board_that_is_not_in_the_state_is_named():
    class Apart(Seats):
        merge = True

        def allows(self, depth, item):
            return not self.taken or abs(self.taken[-1] - item) > 1

    with pytest.raises(clew.ProblemError, match="state must hold all"):
        clew.count(Apart())


def test_endless_states_stop_at_max_memory_in_the_interpreter():
    script = """if True:
        import clew
        class Up(clew.Problem):
            revisit = False
            start = lambda self: 0
            choices = lambda self, state: [1]
            extend = lambda self, state, step: state + step
            is_solution = lambda self, state: False
        try:
            clew.best(Up(), engine="python", max_memory=10**6, max_nodes=10**6)
        except clew.Incomplete as stop:
            print(stop.limit)
    """  # in a fresh process, which has no freed memory to use up first
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "max_memory\n"


def test_endless_choices_are_named_before_they_fill_the_memory():
    class Endless(Orders):
        def choices(self, used):
            return repeat(0)

    with pytest.raises(clew.ProblemError, match="give them an end"):
        clew.solve(Endless())


class City:
    pass


CITIES = [City() for _ in range(4)]
CAPITAL = CITIES[2]


class Trips(clew.Problem):
    def __init__(self):
        self.cities = CITIES

    def start(self):
        return ()

    def choices(self, trip):
        return [city for city in self.cities if city not in trip]

    def allows(self, trip, city):
        return bool(trip) or city is CAPITAL

    def extend(self, trip, city):
        return (*trip, city)

    def is_solution(self, trip):
        return len(trip) == 4


def test_objects_known_by_identity_stay_the_callers():
    assert clew.count(Trips()) == 6
    assert clew.solve(Trips()) == (CAPITAL, *CITIES[:2], CITIES[3])


def test_a_forgotten_return_is_named():
    class Forgetful(Trips):
        def allows(self, trip, city):  # noqa: RET503
            if city is CAPITAL:
                return False

    with pytest.raises(clew.ProblemError, match="allows can only return None or False"):
        clew.count(Forgetful())


def test_a_negative_mask_is_reported_with_its_path():
    class Unmasked(Trips):
        def choices(self, trip):
            return clew.bits(-1 if trip == (2, 1) else 3 * (len(trip) < 2))

        def allows(self, trip, bit):
            return True

    with pytest.raises(ValueError, match="never ends") as caught:
        clew.count(Unmasked(), engine="python")
    assert caught.value.__notes__ == ["clew: raised on the path (2, 1)"]


def test_a_trusted_problem_may_share_a_name_in_one_object_only():
    class Pairs(clew.Sequences, clew.Trusted):
        pass

    named = Pairs("ab", 2)
    named.weight = [3, 5]
    assert clew.count(Pairs("ab", 2)) == clew.count(named) == 4
