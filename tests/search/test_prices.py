"""Dominance, shortest routes, dead states and good answers early, each against brute force."""

import heapq
import json
import random
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layered import CELLS, DEPTH, WAYS, Bounded, Layered, Priced
from test_best import brute_force

import clew

engines = pytest.mark.parametrize("engine", ["python", "compiled"])
seeds = st.integers(0, 10**6)
RUNS = ("python", 1), ("compiled", 1), ("compiled", 3)
few = settings(max_examples=12)


def cost_of(problem, path):
    state = problem.start()
    for choice in path:
        assert choice in problem.choices(state)
        assert problem.allows(state, choice)
        state = problem.extend(state, choice)
    assert problem.is_solution(state)
    return problem.cost(state)


def stopped(problem, **options):
    with pytest.raises(clew.Incomplete) as caught:
        clew.best(problem, **options)
    return caught.value


@pytest.fixture
def narrow(monkeypatch):
    """Small problems then take several passes, are cut by samples, and are shared."""
    monkeypatch.setattr("clew.search.verbs.widening.FIRST_WIDTH", 1)
    monkeypatch.setattr("clew.engine.walkers.beam.SAMPLE", 2)
    monkeypatch.setattr("clew.engine.walkers.beam_compiled.WORTH_SHARING", 0)


# Dominance


class Fueled(Bounded):
    """Each step also burns some of several fuels, of which there is only so much."""

    def __init__(self, seed, fuels):
        super().__init__(seed)
        dice = random.Random(seed)
        self.fuels, self.burn = fuels, [*dice.choices(range(4), k=CELLS * WAYS + 2), 0, 3]

    def start(self):
        return 0, 0, 0, 0, 0

    def extend(self, state, way):
        edge = self.edge(state, way)
        one, other = self.burn[edge] * (self.fuels > 0), self.burn[edge + 1] * (self.fuels > 1)
        return *super().extend(state, way), state[3] + one, state[4] + other

    def choices(self, state):
        return range(WAYS if state[0] < DEPTH and max(state[3:]) < 9 else 0)

    def dominance(self, state):
        return state[:2], state[2 : 3 + self.fuels]


class Unbounded(Fueled):
    bound = clew.Problem.bound


class Wordy(Fueled):
    """Its keys are packed, and its costs are floats."""

    def cost(self, state):
        return state[2] / 4

    def bound(self, state):
        return super().bound(state) / 4

    def dominance(self, state):
        return ("ab"[state[0] % 2] * state[0], frozenset({state[1], -1})), [*state[2:]]


class Tracked(Fueled):
    """It changes a list in place."""

    def start(self):
        self.spent = [0]
        return super().start()

    def extend(self, state, way):
        child = super().extend(state, way)
        self.spent.append(child[2])
        return child

    def retract(self, state, way):
        self.spent.pop()

    def dominance(self, state):
        return state[:2], (self.spent[-1], state[3], state[4])


class Overwritten(Fueled):
    """It has no `retract`, yet its state is not all that matters."""

    def start(self):
        self.spent = [0] * (DEPTH + 1)
        return super().start()

    def extend(self, state, way):
        self.spent[state[0] + 1] = self.spent[state[0]] + self.price[self.edge(state, way)]
        return super().extend(state, way)

    def cost(self, state):
        return self.spent[state[0]]


KINDS = [(Fueled, 0), (Fueled, 1), (Fueled, 2), (Unbounded, 1), (Wordy, 2)]


@pytest.mark.parametrize(("kind", "fuels"), [*KINDS, (Tracked, 2)])
def test_dominance_finds_one_of_the_cheapest_whoever_searches(kind, fuels, narrow):
    for seed in range(6 if kind in (Wordy, Tracked) else 25):
        expected = brute_force(kind(seed, fuels))
        found = [clew.best(kind(seed, fuels), engine=e, workers=w) for e, w in RUNS]
        assert found[0] == found[1] == found[2], seed
        assert (found[0] and found[0].cost) == (expected and expected[1]), seed
        assert not expected or cost_of(kind(seed, fuels), found[0].solution) == expected[1]


def test_data_that_is_only_overwritten_keeps_the_search_depth_first():
    for seed in range(40):
        assert clew.best(Overwritten(seed, 1)) == brute_force(Overwritten(seed, 1))


class Tour(clew.Problem):
    """As a newcomer writes it."""

    def __init__(self, size, seed=0):
        dice = random.Random(seed)
        self.size, self.far = size, [dice.choices(range(1, 99), k=size) for _ in range(size)]

    def start(self):
        return frozenset(range(1, self.size)), 0, 0

    def choices(self, state):
        return sorted(state[0])

    def extend(self, state, city):
        return state[0] - {city}, city, state[2] + self.far[state[1]][city]

    def is_solution(self, state):
        return not state[0]

    def cost(self, state):
        return state[2] + self.far[state[1]][0]

    def bound(self, state):
        return state[2] + len(state[0])

    def shortest(self):
        rounds = ((0, *order, 0) for order in permutations(range(1, self.size)))
        return min(sum(self.far[a][b] for a, b in zip(r, r[1:], strict=False)) for r in rounds)  # noqa: RUF007


class Dominated(Tour):
    def dominance(self, state):
        return state[:2], (state[2],)


def test_threads_that_share_wide_levels_do_the_work_of_one():
    searches = [clew.Search(Dominated(14), engine="compiled", workers=w) for w in (1, 2, 3)]
    assert len({(search.best(), search.stats.nodes) for search in searches}) == 1
    assert searches[2].stats.workers == 3


@pytest.mark.parametrize("seed", range(3))
def test_a_full_table_prunes_less_and_stays_exact(seed, narrow, monkeypatch):
    monkeypatch.setattr("clew.engine.walkers.beam.SMALLEST_LEVEL", 8)
    problem, found = Dominated(8, seed), []
    for engine, workers in RUNS:
        search = clew.Search(problem, engine=engine, workers=workers, max_memory=5000)
        found.append(search.best())
        assert found[-1].cost == cost_of(problem, found[-1].solution) == problem.shortest()
    assert found[1] == found[2]


@engines
def test_a_state_that_dominates_its_own_child_does_not_drop_it(engine):
    class Skipping(clew.Problem):
        start, choices = lambda self: (0, 0), lambda self, state: (0, 1)
        extend = lambda self, state, take: (state[0] + 1, state[1] + take)  # noqa: E731
        is_solution, cost = lambda self, state: state[0] == 5, lambda self, state: state[1]

        def dominance(self, state):
            return None, state

    assert clew.best(Skipping(), engine=engine) == ((0,) * 5, 0)


@engines
def test_a_stopped_beam_has_a_solution_and_a_bound(engine):
    stop = stopped(problem := Dominated(14), engine=engine, max_nodes=20_000)
    assert stop.found.cost == cost_of(problem, stop.found.solution)
    assert 14 <= stop.bound == stop.found.bound <= clew.best(problem).cost <= stop.found.cost


def test_a_deep_tree_soon_has_a_best_so_far():
    class Deep(clew.Problem):
        start, choices = lambda self: (0, 0), lambda self, state: (0, 1)
        extend = lambda self, state, take: (state[0] + 1, state[1] + take)  # noqa: E731
        is_solution, cost = lambda self, state: state[0] == 3000, lambda self, state: state[1]

        def dominance(self, state):
            return state, ()

    assert stopped(Deep(), engine="python", max_nodes=10_000).found


def test_a_checkpoint_keeps_the_beam_from_pass_to_pass(tmp_path, cli):
    problem, file = Dominated(10), tmp_path / "run"
    first = stopped(problem, checkpoint=file, max_nodes=3000)
    assert stopped(problem, checkpoint=file, max_nodes=1).found == first.found
    assert json.loads(cli("status --json", file).out)["cost"] == str(first.found.cost)
    assert clew.best(problem, checkpoint=file) == clew.best(problem)
    assert clew.best(problem, checkpoint=file, max_nodes=1) == clew.best(problem)


class Forgetful(Dominated):
    def dominance(self, state):
        return state[0], (state[2],)


def test_check_holds_dominance_against_real_costs():
    with pytest.raises(clew.ProblemError, match="dominance has the path"):
        clew.check(Forgetful(6))
    assert clew.check(Dominated(6)).complete


@engines
def test_mistakes_in_dominance_are_named(engine):
    class Bare(Tour):
        def dominance(self, state):
            return state[:2], state[2]

    class Failing(Tour):
        def dominance(self, state):
            return state[:2], (1 // (state[1] - 3),)

    with pytest.warns(clew.SlowSearchWarning, match="not a key and a tuple of amounts"):
        assert clew.best(Bare(5), engine=engine) == clew.best(Tour(5))
    with pytest.raises(ZeroDivisionError, match=r"on the path \(3,\)"):
        clew.best(Failing(5), engine=engine)


def test_the_name_dominance_may_mean_something_else():
    class Field(Tour):
        dominance = 3

    class Helper(Forgetful):
        def allows(self, state, city):
            return bool(self.dominance(state))

    class Score(Tour):
        def dominance(self, state):
            return 0.5

    class OfPlayers(Tour):
        def dominance(self, player):
            return player.wins

    for kind in Field, Helper, Score, OfPlayers:
        assert clew.best(kind(7)) == clew.best(Tour(7))


# Shortest routes


class Roads(clew.Problem):
    """A graph with cycles. The length so far is in the state, so there is no end of states."""

    def __init__(self, seed, size=12):
        dice = random.Random(seed)
        self.size, self.length = size, [*dice.choices(range(2, 6), k=3 * size), 2, 5]
        self.to = [*dice.choices(range(size), k=3 * size), 0, size - 1]
        self.to[2::3] = [min(town + 1, size - 1) for town in range(size)]

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(3)

    def extend(self, state, way):
        return self.to[3 * state[0] + way], state[1] + self.length[3 * state[0] + way]

    def is_solution(self, state):
        return state[0] == self.size - 1

    def cost(self, state):
        return state[1]

    def bound(self, state):
        return state[1] + state[0] % 3  # which is not consistent

    def first_of_the_shortest(self):
        waiting = [(0, (), self.start())]
        while not self.is_solution(state := waiting[0][2]):
            path = heapq.heappop(waiting)[1]
            for way in range(3):
                child = self.extend(state, way)
                heapq.heappush(waiting, (child[1], (*path, way), child))
        return waiting[0][1], state[1]


class RoadsOnce(Roads):
    revisit = False


class RoadsDominated(Roads):
    def dominance(self, state):
        return state[0], (state[1],)


class RoadsByStar(RoadsDominated):
    revisit = False


class Fractional(Roads):
    def bound(self, state):
        return state[1] + 0.5


@pytest.mark.parametrize("kind", [Roads, Fractional, RoadsOnce, RoadsDominated, RoadsByStar])
def test_a_tree_without_end_gives_its_optimum(kind):
    for seed in range(8):
        path, cost = Roads(seed).first_of_the_shortest()
        found = [clew.best(kind(seed), engine=e, workers=w, max_depth=300) for e, w in RUNS]
        assert found[0] == found[1] == found[2], seed
        assert found[0].cost == cost_of(kind(seed), found[0].solution) == cost
        assert found[0].solution == path or issubclass(kind, RoadsDominated)


@engines
@pytest.mark.parametrize("kind", [Roads, RoadsOnce, RoadsByStar])
def test_it_needs_no_limit_and_takes_a_checkpoint(kind, engine, tmp_path):
    problem = kind(5)
    problem.to[0] = 0  # The first choice goes round for ever.
    for file in None, tmp_path / "run", tmp_path / "run":
        search = clew.Search(problem, engine=engine, checkpoint=file)
        assert search.best().cost == problem.first_of_the_shortest()[1]


@engines
def test_a_star_ends_where_there_is_no_route(engine):
    problem = RoadsByStar(1)
    problem.to = [town % 11 for town in problem.to]
    assert clew.best(problem, engine=engine) is None


@engines
def test_a_stopped_route_has_a_solution_and_a_bound(engine):
    class Once(Tour):
        revisit = False

    stop = stopped(Once(14), engine=engine, max_nodes=30_000)
    assert 14 <= stop.bound <= clew.best(Dominated(14)).cost <= stop.found.cost
    assert stopped(Once(14), engine=engine, max_memory=100_000).limit == "max_memory"


class Hills(clew.Problem):
    """The cheapest way across a square, with no bound."""

    revisit = False

    def __init__(self, side, seed=0):
        dice = random.Random(seed)
        self.side, self.toll = side, [dice.uniform(1, 9) for _ in range(side * side)]

    def start(self):
        return 0, 0.0

    def choices(self, state):
        side, (row, column) = self.side, divmod(state[0], self.side)
        near = (row - 1, column), (row, column - 1), (row + 1, column), (row, column + 1)
        return [side * r + c for r, c in near if 0 <= r < side and 0 <= c < side]

    def extend(self, state, cell):
        return cell, state[1] + self.toll[cell]

    def is_solution(self, state):
        return state[0] == self.side**2 - 1

    def cost(self, state):
        return state[1]

    def dominance(self, state):
        return state[0], (state[1],)

    def by_dijkstra(self):
        waiting, seen = [(0.0, 0)], set()
        while (nearest := heapq.heappop(waiting))[1] != self.side**2 - 1:
            for cell in () if nearest[1] in seen else Hills.choices(self, nearest[::-1]):
                heapq.heappush(waiting, (nearest[0] + self.toll[cell], cell))
            seen.add(nearest[1])
        return nearest[0]


class BoundedHills(Hills):
    bound = Hills.cost


class TrackedHills(BoundedHills):
    def start(self):
        self.trail = []
        return super().start()

    def extend(self, state, cell):
        self.trail.append(cell)
        return super().extend(state, cell)

    def retract(self, state, cell):
        self.trail.pop()


@dataclass(frozen=True)
class Spot:
    cell: int
    paid: float = field(compare=False)

    def __getitem__(self, at):
        return self.paid if at else self.cell


class SpotHills(BoundedHills):
    """Two states are equal though one has cost more."""

    dominance = None

    def start(self):
        return Spot(0, 0.0)

    def extend(self, state, cell):
        return Spot(cell, state.paid + self.toll[cell])


def test_a_route_with_no_bound_takes_polynomial_time():
    found = [clew.best(Hills(40), engine=e, max_nodes=200_000) for e in ("python", "compiled")]
    assert found[0] == found[1]
    assert found[0].cost == Hills(40).by_dijkstra()


@pytest.mark.parametrize(("kind", "side", "tries"), [(TrackedHills, 4, 3), (SpotHills, 6, 40)])
def test_routes_with_unusual_states(kind, side, tries):
    for seed in range(tries):
        assert clew.best(kind(side, seed), timeout=60).cost == Hills(side, seed).by_dijkstra()


@engines
def test_a_star_goes_on_when_its_table_is_full(engine):
    class Once(Dominated):
        revisit = False

    found = clew.best(Once(9), engine=engine, max_memory=30_000)
    assert found.cost == cost_of(Once(9), found.solution) == Once(9).shortest()


class Gate(clew.Problem):
    """A corridor with a gate that opens late. To be early is no worse, since one can wait."""

    revisit = False

    def __init__(self, opens):
        self.opens = opens

    def start(self):
        return 0, 0

    def choices(self, state):
        return (0, 1) if state[0] != 3 or state[1] >= self.opens else (0,)

    def extend(self, state, step):
        return state[0] + step, state[1] + 1

    def is_solution(self, state):
        return state[0] == 6

    def cost(self, state):
        return state[1]

    bound = cost

    def dominance(self, state):
        return state[0], (state[1],)


@engines
def test_a_wait_that_pays_off_is_not_dropped(engine):
    assert clew.best(Gate(20), engine=engine).cost == 23


def test_a_wait_may_outlast_the_second_look(monkeypatch):
    monkeypatch.setattr("clew.search.verbs.routing.SECOND_LOOK", 100)
    assert clew.best(Gate(2000), engine="python").cost == 2003


class Pacing(Gate):
    """No move stays in place, so to wait is to go back and forth. The long way round costs more."""

    def choices(self, state):
        at, time = state
        return [-1] * (at > 0) + [1] * (at != 3 or time >= self.opens) + [6] * (at == 0)

    def extend(self, state, step):
        return state[0] + step, state[1] + (1000 if step == 6 else 1)


class Trip(NamedTuple):
    at: int
    time: int


class PacingOn(Pacing):
    """Its states are named tuples, which the search holds inside its own."""

    stop_at_solutions = False

    def start(self):
        return Trip(0, 0)

    def choices(self, state):
        return super().choices(state) if state.at < 6 else []

    def extend(self, state, step):
        return Trip(*super().extend(state, step))


class Punctual(Pacing):
    """Only the cost looks at the time."""

    def choices(self, state):
        return (-1, 1) if state[0] else (1,)

    def cost(self, state):
        return state[1] + 5 * max(24 - state[1], 0)


@pytest.mark.parametrize("kind", [Pacing, PacingOn, Punctual])
def test_to_go_round_in_a_circle_may_be_a_wait(kind):
    assert clew.best(kind(20)).cost == 24


def test_a_wait_that_pays_takes_back_what_a_star_had_proved():
    assert clew.best(Pacing(20), engine="compiled").cost == 24
    assert stopped(Pacing(500), engine="python", max_nodes=500).bound <= 504


def test_a_wait_that_pays_needs_a_bound():
    class Aimless(Pacing):
        bound = clew.Problem.bound

    with pytest.warns(UserWarning, match="waiting can pay here"):
        clew.best(Aimless(20))


@pytest.mark.parametrize("arrival", [lambda t: t + 1, lambda t: max(t, 9) + 1, lambda t: t | 7])
def test_a_star_still_ends_where_to_be_late_gains_nothing(arrival):
    class Closing(Gate):
        def choices(self, state):
            return [-1] * (state[0] > 0) + [1] * (state[0] < 2 or state[1] < 2)

        def extend(self, state, step):
            return state[0] + step, arrival(state[1])

    assert clew.best(Closing(0), max_nodes=1000) is None


@pytest.mark.parametrize("revisit", [True, False])
def test_costs_and_amounts_of_any_type_need_no_bound(revisit):
    class Paired(Unbounded):
        def is_solution(self, state):
            return state[0] > 1 and state[1] % 3 == 0

        def cost(self, state):
            return state[2], state[0]

        def dominance(self, state):
            return state[:2], ((state[2],), state[3])

    Paired.revisit = revisit
    for seed in range(20):
        expected, found = brute_force(Paired(seed, 1)), clew.best(Paired(seed, 1))
        assert (found and found.cost) == (expected and expected[1])


def test_both_engines_break_ties_alike_with_no_bound():
    class Once(Unbounded):
        revisit = False

    for seed in range(20):
        one, other = (clew.best(Once(seed, 1), engine=e) for e in ("python", "compiled"))
        assert one == other
        assert (one and one.cost) == (brute_force(Once(seed, 1)) or [None, None])[1]


def test_a_cost_that_is_a_tuple_is_named_as_what_does_not_compile():
    class Paired(Dominated):
        cost = bound = lambda self, state: (Tour.cost(self, state) * (not state[0]), 0)

    assert clew.best(Paired(6)).cost == (Paired(6).shortest(), 0)
    assert "return one number as the cost" in clew.check(Paired(4)).not_compiled


# Dead states


@pytest.fixture
def eager_remembering(monkeypatch):
    monkeypatch.setattr("clew.search.verbs.remembering.FIRST_PATIENCE", 2)
    monkeypatch.setattr("clew.search.verbs.remembering.gain_needed", lambda nodes: 0)
    monkeypatch.setattr("clew.search.executors.local.Inline.slice_seconds", 0)


@pytest.mark.parametrize("kind", [Priced, Bounded])
def test_remembering_keeps_the_first(kind, eager_remembering):
    for seed in range(25):
        plain = Layered(seed)
        first = next(clew.solutions(plain), None)
        for engine, workers in RUNS:
            options = {"engine": engine, "workers": workers}
            assert clew.best(kind(seed, merge=True), **options) == brute_force(kind(seed))
            assert clew.solve(Layered(seed, merge=True), **options) == first


class Parity(clew.Problem):
    """Only its very last choice at the root can make the total odd."""

    merge = True

    def __init__(self, total):
        self.total = total

    def start(self):
        return 0, 0

    def choices(self, state):
        return (0, 2, 1) if state[0] == 0 else (0, 2, 4) if state[0] < 40 else ()

    def extend(self, state, step):
        return state[0] + 1, state[1] + step

    def is_solution(self, state):
        return state[0] == 40 and state[1] >= self.total and state[1] % 2 == 1

    def cost(self, state):
        return state[1]


@engines
def test_solve_and_best_remember_dead_states(engine):
    first = (1, *[0] * 36, 2, 4, 4)
    assert clew.solve(Parity(11), engine=engine, timeout=30) == first
    assert clew.best(Parity(11), engine=engine, timeout=30) == (first, 11)
    assert clew.solve(Parity(999), engine=engine, timeout=30) is None


def test_the_catalog_remembers_dead_states():
    from clew.puzzles import Coloring, Polyomino

    board = [(r, c) for r in range(10) for c in range(10) if 0 < r + c < 18]
    assert clew.solve(Polyomino(board, "##", repeat=True), max_nodes=10**6) is None
    whole = Polyomino((6, 8), "##\n#\n\n###", repeat=True)
    assert clew.solve(whole, method="remembered dead ends") == next(clew.solutions(whole))
    # Each diamond gives its two tips one color, and an edge joins the ends of the chain.
    diamond = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]
    edges = [(3 * at + a, 3 * at + b) for at in range(40) for a, b in diamond] + [(0, 120)]
    found = clew.best(Coloring(edges), max_nodes=10**6)
    assert found.cost == len({*found.solution.values()}) == 4
    assert all(found.solution[a] != found.solution[b] for a, b in edges)
    assert clew.solve(Coloring(edges, 3), max_nodes=10**6) is None


@few
@given(seeds)
def test_colorings_on_a_frontier_are_the_fewest(seed):
    from clew.puzzles import Coloring

    dice = random.Random(seed)
    edges = [dice.sample(range(10), 2) for _ in range(dice.randrange(5, 35))]
    found = clew.best(Coloring(edges), method="fewest on a frontier")
    assert found.cost == len({*found.solution.values()}) == clew.best(Coloring(edges)).cost
    assert all(found.solution[a] != found.solution[b] for a, b in edges)


# Good answers early


class Assignment(clew.Problem):
    """It changes a set in place, and its first choices are its worst."""

    def __init__(self, size, seed=0):
        self.size, self.far, self.used = size, Tour(size, seed).far, [False] * size

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(self.size)

    def allows(self, state, job):
        return not self.used[job]

    def extend(self, state, job):
        self.used[job] = True
        return state[0] + 1, state[1] + self.far[state[0]][job] // 9

    def retract(self, state, job):
        self.used[job] = False

    def is_solution(self, state):
        return state[0] == self.size

    def cost(self, state):
        return state[1]

    def bound(self, state):
        return state[1]


@pytest.mark.parametrize(("engine", "workers"), RUNS)
def test_scouts_do_not_change_the_answer(engine, workers, monkeypatch):
    monkeypatch.setattr("clew.search.verbs.scouting.is_long", lambda main: True)
    monkeypatch.setattr("clew.search.verbs.scouting.SMALL_SHARE", 1)
    monkeypatch.setattr("clew.search.executors.local.Executor.slice_seconds", 0)
    monkeypatch.setattr("clew.search.executors.local.Inline.slice_seconds", 0)
    for seed in range(3):
        expected = brute_force(Assignment(6, seed))
        assert clew.best(Assignment(6, seed), engine=engine, workers=workers) == expected


@engines
def test_a_stopped_search_is_near_the_optimum(engine):
    seen, problem = [], Assignment(24)
    limit = {"max_nodes": 20_000_000} if engine == "compiled" else {"timeout": 1.5}
    stop = stopped(problem, engine=engine, progress=seen.append, **limit)
    assert stop.found.cost == cost_of(Assignment(24), stop.found.solution) < 30
    assert 0 <= stop.bound <= stop.found.cost
    assert all(
        p.bound <= stop.bound and p.cost >= stop.found.cost for p in seen if p.cost and p.bound
    )


@engines
def test_the_bound_of_a_stopped_search_is_never_above_the_optimum(engine):
    for seed in range(20):
        expected = brute_force(Bounded(seed))
        for nodes in 3, 10, 30:
            try:
                clew.best(Bounded(seed), engine=engine, max_nodes=nodes)
            except clew.Incomplete as stop:
                assert stop.bound >= -3 * DEPTH
                assert not expected or stop.bound <= expected[1]


def test_the_command_line_shows_the_bound(cli):
    status, out, err = cli("best --json --max-nodes 5000", f"{__file__}:Dominated", 14)
    assert status == 3
    assert f"none below {json.loads(out)['bound']}" in err
